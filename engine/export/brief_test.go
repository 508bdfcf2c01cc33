package export

import (
	"strings"
	"testing"

	"forage/engine/library"
	"forage/providers"
)

func pinPassage(t *testing.T, s *library.Store, name, text, passage, note string) int64 {
	t.Helper()
	return must(s.Pin(ctx, library.Item{
		Pinned: library.PinnedPassage, URL: site(name), Offset: strings.Index(text, passage), Note: note,
		Body: library.Body{Text: passage},
	})).Item.ID
}

const wantedPins = `# Why?

## Conclusion

Nest them.

## Evidence

### [Locks, p. 223](https://example.org/manual#page=223) [1]

> Locks nest.

### [Usage](https://example.org/guide#usage-1) [2]

> Second usage.

Note: line one  
line two

### Note

#### Plan

Do it.

### [From example.org](https://example.org/guide#:~:text=Opening%20words%2C%20well%2Dchosen.) [2]

> Opening words, well-chosen.

### Codex's answer

Because. [[3]](https://example.org/why)

#### Detail

More. [[2]](https://example.org/guide#usage)

#### Follow-up: And this?

Note: the one

> Locks nest.

— [p. 223](https://example.org/manual#page=223) [1]

It is so.

*Codex made no search for this answer.*

## Sources

1. [Manual](https://example.org/manual) (read DATE)
2. [Guide](https://example.org/guide) (read DATE)
3. [Why](https://example.org/why) (cited DATE)
4. [Survey](https://example.org/survey) (read DATE)

   Note: background
`

func TestTheBriefOpensWithTheQuestionAndNamesEachSourceOnce(t *testing.T) {
	s := fresh(t)
	const guide = "Opening words, well-chosen.\n\n## Usage\n\nFirst usage.\n\n## Usage\n\nSecond usage."
	const manual = "<!-- page 222 -->\n\n# Locks\n\n<!-- page 223 -->\n\nLocks nest."
	s.Append(person, pageEntry("guide", "Guide", guide))
	s.Append(person, pageEntry("manual", "Manual", manual))
	s.Append(person, pageEntry("uncited", "Uncited", "Read, and no more."))
	first := answer(s, 0, "Why?", library.Body{
		Text: "Because. ([example.org](" + site("why") + "))\n\n# Detail\n\nMore. ([example.org](" +
			site("guide#usage") + "))",
		Results: []providers.Result{{Title: "Why", URL: site("why")}, {Title: "Guide", URL: site("guide#usage")}},
	})
	second := answer(s, first, "And this?", library.Body{
		Text: "It is so.", NoSearch: true, About: &library.Quote{
			URL: site("manual"), Text: "Locks nest.", Place: library.Place{Fragment: "page=223", Page: 223},
		},
	})
	s.Append(person, pageEntry("survey", "Survey", "All of it."))
	usage := pinPassage(t, s, "guide", guide, "Second usage.", "line one\r\nline two\n")
	must(s.Pin(ctx, library.Item{Pinned: library.PinnedPage, URL: site("survey"), Note: "background"}))
	must(s.Pin(ctx, library.Item{Pinned: library.PinnedConclusion, Note: "Nest them."}))
	locks := pinPassage(t, s, "manual", manual, "Locks nest.", "")
	must(s.Pin(ctx, library.Item{Pinned: library.PinnedNote, Note: "# Plan\n\nDo it."}))
	pinPassage(t, s, "guide", guide, "Opening words, well-chosen.", "")
	must(s.Pin(ctx, library.Item{Pinned: library.PinnedAnswer, Title: "And this?", Parent: second, Note: "the one"}))
	quotes := []int64{usage, locks}
	if !must(s.Pins.Reorder(ctx, locks, -1, quotes)) || must(s.Pins.Reorder(ctx, locks, -1, quotes)) {
		t.Error("a pin moves up once, to the top")
	}
	session := must(s.Sessions.Current(ctx))
	if got := undated(exported(Brief, s, session)); got != wantedPins {
		t.Errorf("got:\n%s", got)
	}
	if all := exported(Markdown, s, session); !strings.Contains(all, "[Uncited]") || strings.Count(all, "It is so.") != 1 {
		t.Errorf("the export of everything is:\n%s", all)
	}
}

func TestAQuoteKeepsItsPlaceWhenItsPageIsDeleted(t *testing.T) {
	s := fresh(t)
	const text = "# Top\n\n## Part\n\nWords."
	page := s.Append(person, pageEntry("a", "A", text)).ItemID(ctx)
	pinPassage(t, s, "a", text, "Words.", "")
	check(t, s.History.Delete(ctx, page))
	got := exported(Brief, s, must(s.Sessions.Current(ctx)))
	if !strings.Contains(got, "[Part](https://example.org/a#part)") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAPinnedAnswerKeepsItsOwnText(t *testing.T) {
	s := fresh(t)
	later := answer(s, 0, "Why?", library.Body{Text: "The second answer."})
	must(s.Pin(ctx, library.Item{
		Pinned: library.PinnedAnswer, Title: "Why?", Parent: later, Body: library.Body{Text: "The first answer."},
	}))
	got := exported(Brief, s, must(s.Sessions.Current(ctx)))
	if !strings.Contains(got, "The first answer.\n\n### Codex's answer\n\nThe second") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTheQuestionIsTheFirstSearchUntilOneIsWritten(t *testing.T) {
	s := fresh(t)
	want := func(brief string) {
		t.Helper()
		if got := exported(Brief, s, must(s.Sessions.Current(ctx))); got != brief {
			t.Errorf("got %q, want %q", got, brief)
		}
	}
	want("# Research notes\n")
	for _, query := range []string{"neap *tides*", "spring tides", "neap *tides*"} {
		s.Append(person, library.Entry{Item: library.Item{Kind: library.Search, Key: query, Title: query}})
	}
	want("# neap \\*tides\\*\n")
	must(s.Pin(ctx, library.Item{Pinned: library.PinnedQuestion, Note: "When can we sail?"}))
	want("# When can we sail?\n")
}
