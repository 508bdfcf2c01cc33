package codex

import (
	"strings"
	"testing"
	"unicode/utf8"

	"forage/providers/markdown"
)

const cited = "Première phrase.\n\n日本語の文。 ([a](https://a.org/x_(y)?utm_source=openai)) Next **one** is v1.2 here. " +
	"([b](https://b.org/#top), [a](https://a.org/x_(y)))\n" +
	"- First (really). See [the docs](https://c.org/) for `[code](https://no.org)`. Last.\n\n([d](https://d.org))\n\n" +
	"```\n[e](https://no.org)\n```\nEnd."

func TestLinksBecomeSourceNumbersThatKnowTheirSentence(t *testing.T) {
	n := Answer{
		Text: cited, Citations: []Citation{
			{URL: "https://b.org/#top", Title: "Bee"}, {URL: "https://e.org", Span: &Span{Start: 9, End: 15}},
		},
	}.Number(false)
	wantWords(t, n.Markdown(), "の文。 [[1]](https://a.org/x_(y)) Next",
		"here. [[2]](https://b.org/#top)[[1]](https://a.org/x_(y)#:~:cite=3)\n",
		"See the docs [[3]](https://c.org/) for `[code](https://no.org)`", "```\n[e](https://no.org)\n```")
	if sources := n.Sources(); len(sources) != 5 || sources[0].Title != "a" || sources[1].Title != "Bee" {
		t.Errorf("sources: %v", sources)
	}
	for target, want := range map[string]string{
		"https://a.org/x_(y)":           "https://a.org/x_(y) 日本語の文",
		"https://a.org/x_(y)#:~:cite=3": "https://a.org/x_(y) Next one is v1.2 here.",
		"https://c.org/":                "https://c.org/ See the docs for [code](https://no.org).",
		"https://d.org":                 "https://d.org Last.",
		"https://e.org":                 "https://e.org Première phrase.",
		"https://other.org":             "https://other.org ",
	} {
		if url, claim := n.Cited(target); url+" "+claim != want {
			t.Errorf("%s gave %s, %q", target, url, claim)
		}
	}
}

func TestNumberingIsTheSameHoweverTheTextArrives(t *testing.T) {
	var n Numbered
	for _, r := range cited {
		n.Add(string(r))
	}
	if want := (Answer{Text: cited}).Number(false).Markdown(); n.Markdown() != want {
		t.Errorf("got %q, want %q", n.Markdown(), want)
	}
}

func FuzzNumberedOnlyGrowsAndEveryCitationResolves(f *testing.F) {
	f.Add(cited[:60], cited[60:])
	f.Fuzz(func(t *testing.T, first, second string) {
		var n Numbered
		n.Add(Tidy(first))
		before := n.Markdown()
		n.Add(Tidy(second))
		if !strings.HasPrefix(n.Markdown(), before) || !utf8.ValidString(n.Markdown()) {
			t.Errorf("%q became %q", before, n.Markdown())
		}
		for target := range n.sites {
			url, claim := n.Cited(target)
			if !strings.HasPrefix(target, markdown.Target(url)) || strings.Contains(claim, "\x00") {
				t.Errorf("%q gave %q, %q", target, url, claim)
			}
		}
	})
}
