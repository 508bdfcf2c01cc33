package passages

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/engine/meaning"
	"forage/engine/meaning/meaningtest"
	"forage/providers/markdown"
)

const guestHouse = `# The guest house

## Meals

Breakfast is served in the garden room from seven until ten. Tell the cook of any allergy the night before.

## Animals

Dogs and cats are welcome in the rooms on the ground floor, if they are kept on a lead in the hall.

## Vehicles

There is a garage behind the house with space for six cars. It is locked at midnight.

## Leaving

Rooms must be vacated by eleven. A booking that is cancelled with a week's notice is refunded in full.
`

func refined(t *testing.T, query string, texts ...string) *Ranking {
	t.Helper()
	var sources []*markdown.Document
	for _, text := range texts {
		sources = append(sources, markdown.Parse(text))
	}
	r := Rank(query, sources...)
	if err := Refine(t.Context(), meaningtest.Folder(t), r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAQuestionInOtherWordsFindsItsSentence(t *testing.T) {
	for query, want := range map[string]string{
		"Can I bring my puppy?":                           "Dogs and cats",
		"Where do I park?":                                "There is a garage",
		"When can I get something to eat in the morning?": "Breakfast is served",
		"Will I get my money back if I change my mind?":   "A booking that is cancelled",
	} {
		r := refined(t, query, guestHouse)
		if got := r.Hits[0].Of(guestHouse); r.Match != ByMeaning || !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %q, by %s", query, got, r.Match)
		}
	}
}

func TestTheModelTellsAnAnswerFromNone(t *testing.T) {
	for query, weak := range map[string]bool{
		"Is a pet allowed to stay with me?": false, "How do I renew my passport?": true, "kubernetes ingress": true,
	} {
		if r := refined(t, query, guestHouse); r.Weak != weak {
			t.Errorf("%q: weak is %v", query, r.Weak)
		}
	}
}

func TestWordsAloneRankWhatTheModelCannotRead(t *testing.T) {
	german := strings.Repeat("Hunde und Katzen sind in den Zimmern im Erdgeschoss willkommen, wenn sie leise sind.\n\n", 9)
	var log, code strings.Builder
	for i := range 60 {
		fmt.Fprintf(&log, "2026-01-02T10:00:%02d WARN pool=db-%d connection refused retry=%d\n", i, i, i)
		fmt.Fprintf(&code, "# Tell the cook of an allergy if it is in the list.\nif guest in table_%d: cook(guest)\n", i)
	}
	for _, c := range []struct{ query, text string }{
		{"Darf mein Welpe mit ins Zimmer, oder nur Katzen?", german},
		{"why was the connection dropped by the firewall", log.String()},
		{"who makes dinner for a guest", markdown.Fence(code.String(), "python")},
		{"犬を連れて行けますか", guestHouse},
		{"garage locked", guestHouse},
		{"zebra", guestHouse},
		{"garage_size", guestHouse},
		{"GARAGE COOK HALL", guestHouse},
		{"anything at all", ""},
	} {
		got, want := refined(t, c.query, c.text), Rank(c.query, markdown.Parse(c.text))
		if got.Match != ByWords || !reflect.DeepEqual(got.Passages(Selection{}), want.Passages(Selection{})) {
			t.Errorf("%q was ranked by %s", c.query, got.Match)
		}
	}
}

func TestWithoutAModelTheWordsStand(t *testing.T) {
	r := Rank("Can I bring a puppy into the hall?", markdown.Parse(guestHouse))
	if err := Refine(t.Context(), meaning.In(t.TempDir()), r); err != nil || r.Match != ByWords || !r.Weak || !r.Unsure {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestALongPageIsSkimmedForWhatToRead(t *testing.T) {
	var page strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&page, "## Invoice %d\n\nThe sum of invoice %d is due on the first of the month.\n\n", i, i)
		if i == 2500 {
			page.WriteString(guestHouse + "\n")
		}
	}
	r := refined(t, "Can I bring my puppy?", "Nothing much is here.", page.String())
	if hit := r.Hits[0]; hit.Source != 1 || !strings.HasPrefix(hit.Of(page.String()), "Dogs and cats") {
		t.Errorf("got %+v", hit)
	}
}

func TestAWrappedSentenceAndNestedCodeAreQuotedWhole(t *testing.T) {
	filler := strings.Repeat("  The sum of the invoice is due on the first of the month.\n", 7)
	const sentence = "Dogs and cats are welcome in the rooms,\n  unless they are\n  noisy at night."
	const code = "```sh\n  feed --dog. Rex\n  walk --dog Rex\n  ```"
	page := "- Rules.\n" + filler + "  " + sentence + "\n" + filler + "\n  " + code
	var found []string
	for _, hit := range refined(t, "Can I bring my puppy?", page).Hits {
		found = append(found, strings.TrimSpace(hit.Of(page)))
	}
	if found[0] != sentence || !strings.Contains(strings.Join(found, "|"), code) {
		t.Errorf("got %q", found)
	}
}

func TestRankingByMeaningCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := Rank("Can I bring my puppy?", markdown.Parse(guestHouse))
	if err := Refine(ctx, meaningtest.Folder(t), r); !errors.Is(err, context.Canceled) || r.Match != ByWords {
		t.Errorf("got %v, by %s", err, r.Match)
	}
}

// BenchmarkRefine shows that a page a hundred times as long costs little more.
func BenchmarkRefine(b *testing.B) {
	for _, copies := range []int{50, 5000} {
		page := markdown.Parse(strings.Repeat(guestHouse+"\n", copies))
		b.Run(fmt.Sprintf("%dKB", len(page.Text)/1000), func(b *testing.B) {
			for b.Loop() {
				if err := Refine(b.Context(), meaningtest.Folder(b), Rank("Can I bring my puppy?", page)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// checkEverySentence quotes each sentence that the model could choose.
func checkEverySentence(t *testing.T, page *markdown.Document) {
	t.Helper()
	Units(page)
	r := Rank("any", page)
	d := r.documents[0]
	r.Match, d.isProse = ByMeaning, true
	for _, s := range r.stretches() {
		for _, sentence := range d.sentencesToRead(&s) {
			if sentence.Start < s.Start || sentence.End > s.End || sentence.Len() <= 0 {
				t.Fatalf("%v is not within %v", sentence, s.Range)
			}
			d.penaltyOf(sentence, s.unit)
			hit := Hit{Range: sentence, unit: s.unit}
			if ranges := d.merge(r.rangesOf(hit, guessSize)); ranges != nil && !utf8.ValidString(d.quote(ranges, false)) {
				t.Fatalf("got %q", d.quote(ranges, false))
			}
		}
	}
}

func TestAnyPageCanBeCutIntoSentences(t *testing.T) {
	pieces := []string{
		"Some words ", "end here. ", "Why? ", "語。", "\n", "\n\n", "\n- ", "\n> ", "\n  ```\n", "`a. B` ", "\n## ",
		"| a |\n|---|\n| ",
		"[Ann Lee. Dr](https://a.org/x), ", "[two\nlines](b) ", "[" + strings.Repeat("long label ", 200) + "](c) ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var text strings.Builder
		for range 12 {
			text.WriteString(strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(2)*random.IntN(60)))
		}
		checkEverySentence(t, markdown.Parse(text.String()))
	}
}

func TestAnImageIsNoPassage(t *testing.T) {
	page := guestHouse + "\n![A puppy that I bring](https://a.org/puppy.png)\n"
	for _, passage := range refined(t, "May my young hound stay?", page).Passages(Selection{}) {
		if strings.TrimSpace(passage.Text) == "" || strings.Contains(passage.Ranges[0].Of(page), "![") {
			t.Errorf("got %+v", passage)
		}
	}
}
