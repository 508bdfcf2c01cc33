package reader

import (
	"fmt"
	"strings"
	"testing"

	"forage/providers/markdown"

	"github.com/charmbracelet/x/ansi"
)

func TestEachHeadingLevelHasItsOwnStyleAndNoHashes(t *testing.T) {
	distinct := func(levels int) {
		seen := map[string]bool{}
		for level := 1; level <= levels; level++ {
			out := printed(t, strings.Repeat("#", level)+" Title", 40)
			if strings.Contains(out, "#") || seen[out] || out == printed(t, "Title", 40) || out == printed(t, "**Title**", 40) {
				t.Errorf("level %d is not told apart by style: %q", level, out)
			}
			seen[out] = true
		}
	}
	distinct(5)
	inColour(t)
	distinct(6)
}

func TestADescriptionIsIndentedUnderItsTerm(t *testing.T) {
	const text = "**Task**\n\n**Job**\n\nSome work.\n\n- a point\n\n**done**\n\nTrue at the end.\n\n" +
		"More of Task.\n\nOutside."
	at := func(part string) int { return strings.Index(text, part) }
	h := newHost(t, 40, 20)
	h.run(h.Reset(Content{Document: &markdown.Document{
		Text: text, Definitions: [][2]int{{0, at("\n\nOutside")}, {at("**done"), at("\n\nMore")}},
	}}, 0))
	equal(t, "the view", h.screen(), " Task\n\n Job\n    Some work.\n\n    • a point\n\n    done\n"+
		"       True at the end.\n\n    More of Task.\n\n Outside.")
	h.keys("t")
	h.wantOnScreen("▌ Task\n  Job\n    done")
}

func TestDefinitionsAreInferredFromSignatures(t *testing.T) {
	h := show(t, "**`wait(x)`**\n\nWaits.\n\n**Returns:**\n\nNothing.\n\n**A caption**\n\nProse.\n\n**`f()`**\n\n"+
		"Runs.\n\n### Next\n\nProse.", 40, 20)
	equal(t, "the view", h.screen(),
		" `wait(x)`\n    Waits.\n\n    Returns:\n\n    Nothing.\n\n A caption\n\n Prose.\n\n `f()`\n    Runs.\n\n"+
			" Next ───\n\n Prose.")
}

func TestTheOutlineChoosesTheTermThatIsNamed(t *testing.T) {
	filler := numbered("Filler %d.\n\n", 20)
	h := show(t, "## Waiting\n\n**`awaitable gather(wait)`**\n\n"+filler+"**`asyncio.wait_for(aw)`**\n\n"+filler+
		"**`asyncio.wait(aws)`**\n\n"+filler, 60, 12)
	h.keys("t", "wait", "enter")
	equal(t, "the top", h.topLine(), "`asyncio.wait(aws)`")
	h.keys("t", "wait_for", "enter")
	equal(t, "the top", h.topLine(), "`asyncio.wait_for(aw)`")
	h.keys("t")
	h.send(click(5, listTop))
	equal(t, "the top after a click", h.topLine(), "Waiting")
}

// pdfText is the pages from one number to another, with a chapter on every third. They differ only in their last lines.
func pdfText(from, to int) string {
	var out strings.Builder
	for page := from; page <= to; page++ {
		fmt.Fprintf(&out, "<!-- page %d -->\n\n", page)
		if page%3 == 1 {
			fmt.Fprintf(&out, "## Chapter %c\n\n", 'A'+page/3)
		}
		fmt.Fprintf(&out, "%sEnd of sheet %d.\n\n", numbered("The same line %d on every page.\n\n", 15), page)
	}
	return out.String()
}

func wantPage(h *host, current, count int) {
	h.t.Helper()
	gotCurrent, gotCount := h.Page()
	equal(h.t, "the page and the count", [2]int{gotCurrent, gotCount}, [2]int{current, count})
}

func TestPageMarksAreCountedAndNotShown(t *testing.T) {
	doc := Content{Document: &markdown.Document{Text: pdfText(1, 12), Anchors: map[string]int{"page=13": 0}}}
	out := printed(t, doc.Text, 60)
	if strings.Contains(out, "page 1") || strings.Contains(out, "\n\n\n") || strings.HasPrefix(out, "\n") {
		t.Fatalf("a mark or its blank lines were printed:\n%s", out)
	}
	h := newHost(t, 60, 12)
	h.run(h.Reset(doc, doc.OffsetOf("page=7")))
	equal(t, "the top", h.topLine(), "Chapter C")
	wantPage(h, 7, 13)
	h.keys("k", "k")
	wantPage(h, 6, 13)
	h.keys("t")
	h.wantOnScreen("▌ Chapter B" + strings.Repeat(" ", 48) + "4")
	h.keys("esc", ":", "11", "enter")
	wantPage(h, 11, 13)
	wantPage(show(t, "Not a PDF.", 60, 12), 0, 0)
}

func TestAPDFWithoutHeadingsListsItsPages(t *testing.T) {
	h := show(t, strings.ReplaceAll(pdfText(1, 9), "## ", ""), 60, 12)
	h.keys("t", "down", "down")
	h.wantOnScreen("▌ Page 3  The same line 1")
	h.keys("enter")
	wantPage(h, 3, 9)
}

func TestADocumentThatGrowsAtEitherEndKeepsThePlace(t *testing.T) {
	for _, keys := range []string{"", "j", "f f f j"} {
		h := show(t, pdfText(20, 24), 60, 12)
		h.keys(strings.Fields(keys)...)
		start := strings.Index(h.doc().Text, "The same line 3")
		h.SetMarks(Pinned, []Range{{Start: start, End: start + 10}})
		want := h.View()
		page, _ := h.Page()
		for _, text := range []string{
			pdfText(20, 30), pdfText(11, 30), strings.ReplaceAll(pdfText(1, 40), "## Chapter A", "# Preface"),
		} {
			h.queue(h.Replace(Content{Document: markdown.Parse(text)}))
			for len(h.pending) > 0 {
				h.step(0)
				equal(t, "the text meanwhile", strings.ReplaceAll(h.View(), "┃", " "), strings.ReplaceAll(want, "┃", " "))
			}
			equal(t, "the view after "+keys, h.View(), want)
		}
		wantPage(h, page, 40)
	}
}

func TestAReloadKeepsThePlaceWhenTextAboveItHasChanged(t *testing.T) {
	text := numbered("Paragraph %d.\n\n", 100)
	h := show(t, text, 60, 12)
	h.run(h.Replace(Content{Document: markdown.Parse("News.\n\n" + text)}))
	equal(t, "the top", h.topLine(), "News.")
	h.keys("f", "f", "f")
	want := h.View()
	h.run(h.Replace(Content{Document: markdown.Parse(numbered("Other news %d.\n\n", 50) + text)}))
	equal(t, "the view", h.View(), want)
}

func TestMarksShowInTheGutterAndStayWithTheirDocument(t *testing.T) {
	text := "One.\n\nTwo.\n\nThree.\n\nname|value\n-|-\n[first](https://example.org/a/long/target)|1\nsecond|2\n" +
		"third|3\n\n" + numbered("Filler %d.\n\n", 50) + "Last."
	between := func(from, to string) Range {
		return Range{Start: strings.Index(text, from), End: strings.Index(text, to) + len(to)}
	}
	h := show(t, text, 40, 12)
	h.SetMarks(Received, []Range{between("One", "Three."), between("second", "|2")})
	h.SetMarks(Pinned, []Range{between("Two", "Two."), between("Last", "Last.")})
	h.run(h.Open(Content{Document: markdown.Parse("One.")}, 0))
	equal(t, "another page", h.screen(), " One.")
	h.keys("esc")
	h.wantOnScreen("┆One.\n┆\n┃Two.\n┆\n┆Three.\n\n name")
	h.wantOnScreen("\n first  │ 1\n┆second │ 2\n third")
	h.keys("reader.next_mark", "reader.next_mark", "reader.next_mark")
	h.wantOnScreen("┃Last.")
}

func TestAClickFollowsALink(t *testing.T) {
	h := show(t, "語語 [one](/1) and [two](/2)\n\n[down](#section-3)\n\n"+manual(5000), 60, 12)
	h.send(click(2, 0))
	h.send(click(50, 0))
	equal(t, "events beside the links", len(h.events), 0)
	h.send(click(ansi.StringWidth(" 語語 one and t"), 0))
	equal(t, "followed", last[FollowEvent](h, h.events).URL, "https://example.org/2")
	h.send(click(1, 2))
	h.run(nil)
	equal(t, "the top", h.topLine(), "Section 3")
}

func TestAReleasedReaderShowsAtOnceAndGoesOn(t *testing.T) {
	for _, size := range []int{20 << 10, 150 << 10} {
		h := show(t, manual(size), 60, 12)
		h.keys("/", "section 20", "enter", "f", "j")
		view, offset, percent := h.View(), h.Offset(), h.Percent()
		h.Release()
		if len(h.index.styled) > h.height || size > 128<<10 && len(h.index.pieces) > 0 {
			t.Errorf("%d of %d pieces are still styled", len(h.index.styled), len(h.index.pieces))
		}
		h.queue(h.SetSize(60, 12))
		equal(t, "the view", h.View(), view)
		equal(t, "the offset", h.Offset(), offset)
		equal(t, "the percentage", h.Percent(), percent)
		h.keys("b", "f")
		equal(t, "the view after scrolling there and back", h.View(), view)
	}
}

func TestAKeyThatLooksAheadWaitsForParsing(t *testing.T) {
	h := newHost(t, 60, 12)
	h.untilShown(
		h.Reset(Content{Document: markdown.Parse(numbered("Filler [%d](/%[1]d).\n\n", 8000) + "```\nlate code\n```")}, 0))
	h.keys("ck")
	h.wantOnScreen("▌Filler 8000")

	h.keys("esc")
	h.Release()
	h.keys("tab")
	h.wantStatus("/7996 ")
}

func TestNoStatusIsCut(t *testing.T) {
	for _, keys := range []string{
		"v", "c", ")", "#", "/ deadline", "/ ctrl+r (", "/ deadline enter", "tab", "9 9 9", "reader.pipe",
	} {
		h := show(t, manual(3000), 76, 20)
		h.keys(strings.Fields(keys)...)
		if status := h.Status(); status == "" || ansi.StringWidth(status) > 76 {
			t.Errorf("after %s the status is %q", keys, status)
		}
	}
}

func TestAJumpNamesTheSectionAndPageOfItsTargetNotOfTheRowsAbove(t *testing.T) {
	filler := numbered("Filler %d.\n\n", 30)
	text := "<!-- page 1 -->\n\n## Before\n\n" + filler + "<!-- page 2 -->\n\n## After\n\nThe target.\n\n" + filler
	h := show(t, text, 60, 20)
	h.run(h.Reveal(strings.Index(text, "The target.")))
	h.wantOnScreen("Filler 2")
	equal(t, "section", h.Section(), "After")
	wantPage(h, 2, 2)
	h.keys("b", "b")
	equal(t, "section once the target is out of view", h.Section(), "Before")
	wantPage(h, 1, 2)
}

func TestPreformattedHTMLIsCodeAndACommentIsHidden(t *testing.T) {
	view := show(t, "<pre><code>\n# x\n\na[b](c) &lt; Vec<T>\n</code></pre>\n\n<!--\n\n# hidden\n--> After", 40, 10).View()
	if got := strings.Join(strings.Fields(ansi.Strip(view)), " "); got != "# x a[b](c) < Vec<T> After" {
		t.Errorf("got %q", got)
	}
}
