package tool

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers"
	"forage/providers/markdown"
	"forage/providers/wire"
)

func randomPage(random *rand.Rand) string {
	blocks := []string{
		"## Tides and " + strings.Repeat("currents ", random.IntN(9)), "**`moor(boat, slack=True)`**",
		"**Table 1. Depths**\n\n| Place | Depth |\n|---|---|" + strings.Repeat("\n| the bar | 2 fathoms |", 30),
		"The [tide](https://example.org/tide) ebbs. ![A chart](https://example.org/a.png) " +
			strings.Repeat("Boats wait for it. ", 1+random.IntN(200)),
		"```go\n" + strings.Repeat("tides[i](ebb)\n", 1+random.IntN(300)) + "```", strings.Repeat("潮", 1+random.IntN(900)),
		"- Check the tide.",
	}
	var text []string
	for range 5 + random.IntN(40) {
		text = append(text, blocks[random.IntN(len(blocks))])
	}
	return strings.Join(append(text, "The end."), "\n\n")
}

func reportOf(text, fragment string) engine.FetchReport {
	return engine.FetchReport{URL: "https://example.org/a#" + fragment, Fragment: fragment,
		Outcomes: engine.Outcomes[providers.Page]{{
			Status: engine.Status{Provider: "direct", Done: true, Notes: []string{strings.Repeat("A note. ", 40)}},
			Value: providers.Page{
				URL: "https://example.org/b", Title: strings.Repeat("A title ", 40), ContentType: "text/html", Text: text,
			},
		}}}
}

func TestMaxBytesBoundsEveryKindOfReply(t *testing.T) {
	t.Parallel()
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		text, budget := randomPage(random), wholeBudget.atMost(minBytes<<random.IntN(4))
		find := []string{
			"tide ebbs", "fathoms at the bar", "ebb", "moor slack", "boats wait for volcanoes to erupt", "潮潮", "zebra",
		}[seed%7:]
		if seed%2 == 0 {
			find = find[:1]
		}
		check := func(name string, answer reply) {
			if !budget.holds(answer.text) || !utf8.ValidString(answer.text) || answer.details["fullOutputPath"] != nil {
				t.Errorf("seed %d, %s: %d bytes of %d:\n%s", seed, name, len(answer.text), budget.bytes, answer.text)
			}
			outside, _ := SplitFences(t, answer.text)
			if strings.Contains(outside, "Boats wait") && name != "results" && !strings.Contains(outside, "Snippet") {
				t.Errorf("seed %d, %s: text outside its fence:\n%s", seed, name, answer.text)
			}
		}
		for _, view := range []View{
			{}, {useFragment: true}, {Outline: true}, {NoLinks: true}, {Find: find}, {Find: find, Outline: true},
			{Offset: -3000},
		} {
			view.bounded = true
			answer := pageReply(newReading(reportOf(text, "nowhere"), view), budget)
			check(fmt.Sprintf("%+v", view), answer)
			if len(view.Find) == 1 && !view.Outline && len(passages.Rank(find[0], markdown.Parse(text)).Hits) > 0 &&
				(!strings.Contains(answer.text, "**Match 1") || strings.Count(answer.text, "```")%2 != 0) {
				t.Errorf("seed %d: no sound match in:\n%s", seed, answer.text)
			}
		}

		search := engine.SearchReport{
			Find: find, Fallback: true,
			Outcomes: engine.Outcomes[providers.Results]{{Status: engine.Status{Provider: "tavily", Done: true}}},
		}
		for i := range 12 {
			search.Outcomes[0].Value.Hits = append(search.Outcomes[0].Value.Hits,
				providers.Result{Title: "A result", URL: fmt.Sprint("https://example.org/", i), Snippet: text})
		}
		check("results", reply{text: resultsWithin(search, false, budget)})
		hits := search.Merged()
		search.Reading = &engine.ReadReport{
			Pages: []engine.ResultPage{
				{Hit: hits[0], Status: engine.Status{Done: true}, Page: providers.Page{Text: text}},
				{Hit: hits[1], Status: engine.Status{Done: true, Err: wire.Fail(wire.Timeout, "It was slow.")}},
			}}
		for _, question := range find {
			search.Reading.Rankings = append(search.Reading.Rankings,
				passages.Rank(question, markdown.Parse(text), markdown.Parse("")))
		}
		check("passages", passagesReply(search, budget, true, true))
	}
}

func TestSmallPartsRejoinAndNeverEndOnAHeadingOrACaption(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 2))
		text, view := randomPage(random), View{bounded: true, NoLinks: seed%2 == 0}
		var joined strings.Builder
		for more := true; more; {
			answer := pageReply(newReading(reportOf(text, ""), view), wholeBudget.atMost(900+random.IntN(2000)))
			_, pages := SplitFences(t, answer.text)
			part := pages[0]
			next, _ := answer.details["nextOffset"].(int)
			more = next > 0
			if more {
				part, _, _ = strings.Cut(part, "\n\nOutline (offset")
				lines := strings.Split(strings.TrimSpace(part), "\n")
				isLeadIn := func(line string) bool {
					return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "**") || line == "|---|---|"
				}
				if next <= view.Offset || isLeadIn(lines[len(lines)-1]) && !isLeadIn(lines[0]) {
					t.Fatalf("seed %d: from %d to %d:\n%s", seed, view.Offset, next, part[max(len(part)-200, 0):])
				}
			}
			joined.WriteString(part)
			view.Offset = next
		}
		if view.NoLinks {
			text = strings.NewReplacer("[tide](https://example.org/tide)", "tide", "![A chart](https://example.org/a.png)", "").
				Replace(text)
		}
		if joined.String() != text {
			t.Fatalf("seed %d: the parts do not rejoin", seed)
		}
	}
}
