package reader

import (
	"strings"
	"testing"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/typeset"
)

const (
	sleepTerm = "**`sleep(delay)`**\n\nBlocks for a while.\n\nIt always suspends."
	sizesHead = "| Name | Size |\n|---|---|\n"
	sizes     = "**Table 2. Sizes**\n\n" + sizesHead + "| ant | 1 |\n| bee | 2 |\n| cat | 3 |"
	sample    = "```go\nwait()\n```"
	reference = "# Guide\n\n## Waiting\n\nFirst words.\n\n" + sample + "\n\n" + sleepTerm +
		"\n\nAfterwards, pipes deadlock.\n\n" + sizes + "\n\n## End\n\nLast."
)

func showReference(t *testing.T, height int) *host {
	start := strings.Index(reference, sleepTerm)
	h := newHost(t, 76, height)
	h.run(h.Reset(Content{URL: pageURL, Document: &markdown.Document{
		Text: reference, Definitions: [][2]int{{start, start + len(sleepTerm)}},
	}}, 0))
	return h
}

func (h *host) pinHint() string {
	for _, key := range h.Keys() {
		if key.Name() == PinKey.Name() {
			return key.Does()
		}
	}
	return ""
}

func TestAPinTakesWhatIsMarkedAndSaysSoBeforehand(t *testing.T) {
	watchClipboard(t)
	for _, c := range []struct{ keys, hint, text, place string }{
		{"", "page", "", ""},
		{"/ suspends enter", "passage", "It always suspends.", "sleep"},
		{"/ blocks enter", "passage", "**`sleep(delay)`**\n\nBlocks for a while.", "sleep"},
		{"/ blocks enter )", "passage", "Blocks for a while.", "sleep"},
		{"/ suspends enter esc", "page", "", ""},
		{"/ suspends enter reader.pin_page", "passage", "", ""},
		{"/ deadlock enter", "passage", "Afterwards, pipes deadlock.", "Waiting"},
		{"c y", "code", sample, "Waiting"},
		{"/ suspends enter c y", "code", sample, "Waiting"},
		{"c y / suspends enter", "passage", "It always suspends.", "sleep"},
		{"t sleep enter", "definition", sleepTerm, "sleep"},
		{"/ delay enter v", "definition", sleepTerm, "sleep"},
		{"t waiting enter", "section", "## Waiting\n\nFirst words.\n\n" + sample, "Waiting"},
		{"/ sizes enter", "table", sizes, "Table 2. Sizes"},
		{"/ bee enter", "rows", sizesHead + "| bee | 2 |", "Table 2. Sizes"},
		{"/ bee enter ) J", "rows", sizesHead + "| bee | 2 |\n| cat | 3 |", "Table 2. Sizes"},
	} {
		h := showReference(t, 40)
		h.keys(strings.Fields(c.keys)...)
		equal(t, "the hint after "+c.keys, h.pinHint(), "pin "+c.hint)
		h.keys("p")
		pin := all[pane.PinMsg](h.sent)[0]
		equal(t, "the text after "+c.keys, pin.Text, c.text)
		if c.text != "" {
			equal(t, "the place after "+c.keys, pin.Locate().String(), c.place)
		}
	}
}

func TestASearchsPassageIsPinnedOnlyWhileItIsInView(t *testing.T) {
	h := show(t, pipesText, 76, 10)
	h.run(h.ShowMatches("why do full pipes deadlock the child process"))
	h.wantStatus("p pin passage")
	h.keys("p")
	equal(t, "the pin", last[pane.PinMsg](h, h.sent).Text, "A full pipe makes the child deadlock.")
	h.keys("g", "p")
	equal(t, "the pin", last[pane.PinMsg](h, h.sent).Kind, "page")

	h.keys("/", "deadlock pipes", "enter", "p")
	equal(t, "a find's passage", last[pane.PinMsg](h, h.sent).Text, "A full pipe makes the child deadlock.")
}

func TestTheSectionIsNotATermWhoseDefinitionIsOver(t *testing.T) {
	h := showReference(t, 4)
	for find, want := range map[string]string{"suspends": "sleep", "deadlock": "Waiting", "bee": "Waiting"} {
		h.keys("/", find, "enter")
		equal(t, "the section of "+find, h.Section(), want)
	}
}

func TestASelectionNarrowsToSentences(t *testing.T) {
	const text = "Use e.g. **this. Not** that. See [Dr. No. Yes](/a.b).[[1]](#n) `x. Y` ends (so.) 終わり。次。\n\n" +
		"> - One\n>   wraps. Two. Three\n>   too."
	for keys, want := range map[string]string{
		")":             "Use e.g. **this. Not** that.",
		") )":           "See [Dr. No. Yes](/a.b).[[1]](#n)",
		") ) ) J":       "`x. Y` ends (so.) 終わり。",
		"v (":           "次。",
		"( )":           "> One\n>   wraps.",
		"( ) )":         "Two.",
		"/ two enter )": "Two.",
		") j":           "> - One\n>   wraps. Two. Three\n>   too.",
	} {
		h := show(t, text, 76, 12)
		h.keys(append(strings.Fields(keys), "p")...)
		equal(t, keys, last[pane.PinMsg](h, h.sent).Text, want)
	}
	noted := show(t, "> **Note**\n>\n> Pipes deadlock. Mind that.", 76, 12)
	noted.run(noted.ShowMatches("deadlock pipes"))
	noted.keys(")", "p")
	equal(t, "a note's first sentence", last[pane.PinMsg](noted, noted.sent).Text, "Pipes deadlock.")

	h := show(t, "One *two*. Three four. Five.", 76, 12)
	h.keys(")", ")")
	h.wantStatus("1 sentence  p pin passage")
	equal(t, "the view", h.View(), "▌One two. \x1b[7mThree four.\x1b[m Five.")
}

func TestAPDFsPageIsGoneToAsItIsPrinted(t *testing.T) {
	text := pdfText(1, 9)
	at := func(page int) int { return strings.Index(text, markdown.MarkPage(page)) }
	h := newHost(t, 76, 12)
	h.run(h.Reset(Content{URL: pageURL, Document: &markdown.Document{Text: text, Anchors: map[string]int{
		markdown.LabelAnchor(2, "ii"): at(2), markdown.LabelAnchor(7, "3"): at(7),
	}}}, 0))
	for typed, want := range map[string]int{"ii": 2, "3": 7, "#3": 3, "8": 8} {
		h.keys(":", typed, "enter")
		wantPage(h, want, 9)
		h.keys("ctrl+o")
		wantPage(h, 1, 9)
	}
	h.keys(":", "40", "enter")
	h.wantNotice("no page 40")
	h.keys(":", "3", "enter", "p")
	place := last[pane.PinMsg](h, h.sent).Locate()
	equal(t, "the citation", place.String()+" "+place.URL(pageURL), "Chapter C, p. 3 "+pageURL+"#page=7")
}

func TestAPinOfAQuoteCitesThePageThatItIsFrom(t *testing.T) {
	const heading, quoted = "## From the guide\n\n", "Afterwards, pipes deadlock."
	guide, _ := showReference(t, 10).Content()
	h := newHost(t, 76, 10)
	h.run(h.Reset(Content{Document: markdown.Parse(heading + quoted), Quotes: []Quote{
		{Range: Range{Start: len(heading), End: len(heading + quoted)}, Page: guide, Text: quoted},
	}}, 0))
	h.keys("v", "p")
	pin := last[pane.PinMsg](h, h.sent)
	equal(t, "the text", pin.Text, quoted)
	equal(t, "the offset", pin.Offset, strings.Index(reference, quoted))
	equal(t, "the link", pin.Locate().URL(pin.URL), pageURL+"#waiting")
}

func FuzzSentencesLieInOrderWithinTheirBlock(f *testing.F) {
	for _, seed := range []string{
		reference, "> - A. B\n>   c. D[^1]\n\n[^1]: E. F.\n\n    G. H.", "a|b\n-|-\n\x1b[1m|\t。\n|",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, plain bool) {
		document := markdown.Parse(text)
		if plain {
			document.Format = markdown.FormatPlain
		}
		for p := range typeset.Parse(document, typeset.Cursor{}, typeset.Options{}) {
			from := p.Offset
			for _, part := range p.Parts(document) {
				if part.Source.Start < from || part.Source.Len() < 0 || part.Source.End > p.End || part.End > len(p.Text) {
					t.Fatalf("%+v is not within %d to %d", part, from, p.End)
				}
				from = part.Source.End
				document.Excerpt(part.Source)
				document.Contents().Cite(part.Source.Start)
			}
		}
	})
}

func TestAPinTypedAheadWaitsForItsMatchToShow(t *testing.T) {
	h := show(t, pipesText, 76, 10)
	for _, name := range []string{"/", "deadlock", "enter", "p"} {
		h.send(keyMsg(name))
	}
	h.run(nil)
	equal(t, "the pin", last[pane.PinMsg](h, h.sent).Text, "A full pipe makes the child deadlock.")
}
