package reader

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/markdown"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
)

func TestScrolling(t *testing.T) {
	h := show(t, numbered("- line %d\n", 100), 40, 10)
	for _, step := range [][2]string{
		{"k", "1"}, {"j", "2"}, {"jjj", "5"}, {"f", "14"}, {"d", "19"}, {"u", "14"}, {"b", "5"}, {"G", "91"}, {"f", "91"},
		{"up", "90"}, {"g", "1"},
	} {
		h.keys(step[0])
		equal(t, "the top after "+step[0], h.topLine(), "• line "+step[1])
	}
	h.send(tea.MouseMsg{Button: tea.MouseButtonWheelDown})
	equal(t, "the top after the wheel", h.topLine(), "• line 4")
	equal(t, "percent", h.Percent(), 11)
}

func TestKeysPressedBeforeTheFirstFrameCount(t *testing.T) {
	h := newHost(t, 40, 10)
	h.queue(h.Reset(Content{Document: markdown.Parse(numbered("- line %d\n", 2000))}, 0))
	for range 50 {
		h.send(keyMsg("f"))
	}
	h.run(nil)
	equal(t, "the top", h.topLine(), "• line 451")
}

func TestResizeKeepsThePassageInView(t *testing.T) {
	h := show(t, numbered("Line %d has words enough to wrap when the window is narrow.\n\n", 300), 40, 12)
	resize := func() {
		for _, size := range [][2]int{{8, 2}, {0, 0}, {100, 30}} {
			h.run(h.SetSize(size[0], size[1]))
			h.wantFit()
		}
	}
	h.keys("G")
	resize()
	h.wantOnScreen("Line 300 has words enough to wrap when the window is narrow.")
	h.keys("b", "b", "j")
	before := h.View()
	resize()
	equal(t, "the view", h.View(), before)
}

func TestResizeNeedsNoCommandAndKeepsTheWordAtTheTop(t *testing.T) {
	h := show(t, numbered("word%d ", 900), 80, 10)
	h.keys("f", "f")
	word := strings.Fields(h.topLine())[0]
	h.SetSize(37, 10)
	if !strings.Contains(h.topLine(), word) || strings.Contains(h.screen(), "…") {
		t.Fatalf("want %s at the top, rewrapped:\n%s", word, h.screen())
	}
}

func TestOffsetResumesAtTheSameRow(t *testing.T) {
	text := numbered("[word%d](https://example.org/) ", 900)
	h := show(t, text, 60, 10)
	h.keys("f", "f", "f")
	again := newHost(t, 60, 10)
	again.run(again.Reset(Content{Document: markdown.Parse(text)}, h.Offset()))
	equal(t, "the view", again.View(), h.View())
}

func TestTheFirstScreenWaitsForLittleOfAnyDocument(t *testing.T) {
	for name, text := range map[string]string{
		"manual":     manual(1 << 20),
		"deep quote": strings.Repeat("> ", 100) + "deep\n\n" + manual(1<<20),
		"no spaces":  strings.Repeat("x", 50<<10),
		"long table": "| a | b |\n|---|---|\n" + numbered("| row %d | some words in a cell |\n", 2000),
		"long code":  "```go\n" + numbered("x := %d // and a comment\n", 5000),
		"long item":  "- top\n" + numbered("  - nested item %d\n", 5000),
	} {
		h := newHost(t, 80, 24)
		h.untilShown(h.Reset(Content{Document: markdown.Parse(text)}, 0))
		styled := 0
		for _, p := range h.index.styled {
			styled += p.End - p.Offset
		}
		if styled > 9<<10 || len(h.frame.lines) != 24 || h.index.whole {
			t.Errorf("%s: %d rows after styling %d bytes; all parsed: %v", name, len(h.frame.lines), styled, h.index.whole)
		}
	}
}

func TestFindCoversTheWholeDocument(t *testing.T) {
	filler := numbered("Filler paragraph %d.\n\n", 3000)
	h := newHost(t, 24, 8)
	h.untilShown(h.Reset(Content{
		Document: markdown.Parse(filler + "It ends with the Quick **brown**\n[fox](/f) here.\n\n" + filler +
			"quick brown fox\n"),
	}, 0))
	for _, name := range []string{"/", "quick brown fox", "enter"} {
		h.send(keyMsg(name))
	}
	h.run(nil)
	equal(t, "event", last[FindEvent](h, h.events), FindEvent{Text: "quick brown fox", Matches: 2})
	h.wantStatus("1 of 2")
	view := h.View()
	if !strings.Contains(view, "\x1b[1;4;7mQuick\x1b[m\n") || !strings.Contains(view, "\x1b[1;4;7mbrown fox\x1b[m here") {
		t.Fatalf("the wrapped phrase is not highlighted: %q", view)
	}
	for _, step := range [][2]string{{"n", "2 of 2"}, {"n", "1 of 2"}, {"N", "2 of 2"}} {
		h.keys(step[0])
		h.wantStatus(step[1])
		h.wantOnScreen("brown fox")
	}
	h.keys("esc")
	equal(t, "status", h.Status(), "")
}

func TestFindTakesKeysAsTextAndCancelsBackToItsStart(t *testing.T) {
	h := show(t, numbered("- line %d\n", 100)+"- q? end\n", 40, 10)
	h.keys("f", "/", "q", "?", " ", "end")
	h.wantOnScreen("q? end")
	equal(t, "typing", h.Typing(), true)
	h.keys("x")
	h.wantStatus("no matches")
	h.keys("backspace", "esc")
	equal(t, "the top", h.topLine(), "• line 10")
}

func TestOutlineFiltersAndJumps(t *testing.T) {
	h := show(t, manual(40<<10), 60, 12)
	h.keys("}", "}")
	equal(t, "the top", h.topLine(), "Section 3")
	h.keys("t")
	h.wantOnScreen("▌ Section 3")
	h.keys("4", " ", "sec", "down", "enter")
	equal(t, "the top", h.topLine(), "Section 14")
	h.keys("{")
	equal(t, "the top", h.topLine(), "Section 13")
	h.keys("t", "zzz")
	h.wantOnScreen("No heading matches")

	h = show(t, "No headings here.", 60, 12)
	h.keys("t")
	h.wantNotice("no headings")
}

func TestLinksAreChosenByTabOrNumber(t *testing.T) {
	h := show(t, manual(20<<10)+"[mail](mailto:a@example.org) [ref][r]\n\n[r]: /by-reference\n", 80, 12)
	h.wantOnScreen("raises TimeoutError, which")
	for _, step := range []struct {
		keys []string
		want string
	}{
		{[]string{"tab"}, "https://example.org/docs/errors#e1"},
		{[]string{"tab", "tab", "tab"}, "https://example.org/guide/2"},
		{[]string{"2"}, "https://example.org/guide/2"},
		{[]string{"esc", "g", "tab", "shift+tab"}, "https://example.org/by-reference"},
		{[]string{"shift+tab"}, "mailto:a@example.org"},
	} {
		h.keys(step.keys...)
		h.wantStatus(step.want)
		h.keys("enter")
		equal(t, "followed", last[FollowEvent](h, h.events).URL, step.want)
	}
	h.keys("1", "j", "999")
	h.wantStatus("No link 999")
}

func TestCitationsKeepTheirOwnNumbers(t *testing.T) {
	h := show(t, "Blue.[[2]](cite:a) Green.[[2]](cite:b)\n\n[Source](https://example.org/s)", 60, 10)
	h.wantOnScreen("Blue.[2] Green.[2]")
	h.keys("2", "tab", "enter")
	equal(t, "followed", last[FollowEvent](h, h.events).URL, "cite:b")
}

func TestFragmentsStayInThePage(t *testing.T) {
	h := show(t, "[a](#section-7) [b](page#section-9) [c](#nowhere)\n\n"+manual(10<<10), 60, 12)
	h.keys("1", "enter")
	equal(t, "the top", h.topLine(), "Section 7")
	h.keys("esc", "tab", "enter")
	equal(t, "the top", h.topLine(), "Section 9")
	h.keys("h", "3", "enter")
	h.wantNotice("#nowhere")
	equal(t, "events", len(all[FollowEvent](h.events))+len(all[MovedEvent](h.events)), 0)
}

func TestOffsetOf(t *testing.T) {
	doc := Content{Document: &markdown.Document{
		Text: "x\n\n# Use `it`!\n\n# Use it\n\n# 語\n\n<a name=\"old\"></a>", Anchors: map[string]int{"own": 38},
	}}
	for fragment, want := range map[string]int{
		"own": 38, "#use-it": 3, "Use_it": 3, "use-it-1": 16, "%E8%AA%9E": 26, "old": 33, "none": 0, "": 0,
	} {
		equal(t, fragment, doc.OffsetOf(fragment), want)
	}
}

func TestHistoryKeepsEachPosition(t *testing.T) {
	h := show(t, manual(30<<10), 60, 12)
	h.keys("f", "f", "f", "f", "j")
	first := h.View()
	h.run(h.Open(Content{Title: "Second", Document: markdown.Parse(numbered("- other %d\n", 50))}, 0))
	h.keys("d", "esc")
	equal(t, "the first page", h.View(), first)
	h.keys("right")
	equal(t, "the top", h.topLine(), "• other 7")
	equal(t, "moves", len(all[MovedEvent](h.events)), 2)
	h.keys("left", "esc")
	last[LeaveEvent](h, h.events)
}

func TestPinning(t *testing.T) {
	h := show(t, "# Title\n\nOne *fact*.\n\n- a point\n\nLast.", 60, 12)
	h.keys("v", "j", "J")
	h.wantOnScreen("▌One fact.\n▌\n▌• a point\n\n Last.")
	h.keys("P")
	pin := last[pane.PinMsg](h, h.sent)
	equal(t, "the place", pin.Locate().URL(pin.URL), pageURL+"#title")
	pin.Locate = nil
	equal(t, "pin", fmt.Sprint(pin), fmt.Sprint(pane.PinMsg{
		Kind: "passage", URL: pageURL, Title: "The Page", Text: "One *fact*.\n\n- a point", Offset: 9, WithNote: true,
	}))
	h.keys("p")
	equal(t, "pin", fmt.Sprint(last[pane.PinMsg](h, h.sent)),
		fmt.Sprint(pane.PinMsg{Kind: "page", URL: pageURL, Title: "The Page"}))
}

func TestRevealMarksTheBlock(t *testing.T) {
	text := numbered("Paragraph %d.\n\n", 900)
	h := newHost(t, 60, 12)
	h.queue(h.Reset(Content{Document: markdown.Parse(text)}, 0))
	h.run(h.Reveal(strings.Index(text, "700")))
	h.wantOnScreen("▌Paragraph 700.")
}

func TestARevealedBlockStaysInViewWhenTheWindowShrinks(t *testing.T) {
	text := numbered("Paragraph %d.\n\n", 900)
	h := show(t, text, 60, 90)
	h.run(h.Reveal(strings.Index(text, "700")))
	h.run(h.SetSize(60, 12))
	h.wantOnScreen("▌Paragraph 700.")
}

func TestAStreamIsFollowedUntilTheUserScrollsUp(t *testing.T) {
	h := show(t, "", 40, 10)
	h.Follow(true)
	grow := func(lines int) { h.run(h.Replace(Content{Document: markdown.Parse(numbered("- line %d\n", lines))})) }
	grow(3)
	h.keys("k")
	grow(30)
	equal(t, "the top", h.topLine(), "• line 21")
	h.keys("k")
	grow(40)
	equal(t, "the top", h.topLine(), "• line 20")
	h.keys("f", "f")
	grow(50)
	equal(t, "the top", h.topLine(), "• line 41")
}

func TestMoreTextIsAskedForOnceAndDoesNotMoveTheView(t *testing.T) {
	h := show(t, numbered("- line %d\n", 200), 40, 10)
	equal(t, "events at the top", len(h.events), 0)
	h.keys("G", "k")
	equal(t, "events at the end", len(all[NearEndEvent](h.events)), 1)
	h.keys("G")
	h.run(h.Replace(Content{Document: markdown.Parse(numbered("- line %d\n", 400))}))
	equal(t, "the top", h.topLine(), "• line 191")
	h.keys("G")
	equal(t, "events at the new end", len(all[NearEndEvent](h.events)), 2)
}

func TestAStreamEndsAsTheWholeTextLooksAndNeverBlanks(t *testing.T) {
	text := "Title\n=====\n\nso [ref][r]:\na | b\n--|--\n1 | 2\n\n1. one\n\n   more\n1. two\n\n" +
		manual(1500) + "[r]: /late\n"
	want := show(t, text, 50, 200).View()
	for seed := range uint64(10) {
		random, h := rand.New(rand.NewPCG(seed, 1)), show(t, text[:1], 50, 200)
		for end := 1; end < len(text); {
			end = min(end+1+random.IntN(12), len(text))
			h.queue(h.Replace(Content{Document: markdown.Parse(text[:end])}))
			for n := random.IntN(4); n > 0 && len(h.pending) > 0; n-- {
				h.step(random.IntN(len(h.pending)))
			}
			h.wantOnScreen("T")
		}
		h.run(nil)
		equal(t, "the view", h.View(), want)
	}
}

func TestReadersIgnoreEachOthersMessages(t *testing.T) {
	one, other := show(t, "One", 40, 5), newHost(t, 40, 5)
	one.send(other.Reset(Content{Document: markdown.Parse("Other")}, 0)())
	equal(t, "the top", one.topLine(), "One")
}

func TestAChangeOfThemeRendersAgain(t *testing.T) {
	inColour(t)
	t.Cleanup(func() { theme.Use("dark") })
	h := show(t, "```go\nfunc main() {}\n```", 40, 5)
	dark := h.View()
	theme.Use("light")
	h.send(pane.SettingsChangedMsg{})
	equal(t, "the view meanwhile", h.View(), dark)
	h.run(nil)
	if h.View() == dark || h.screen() != ansi.Strip(dark) {
		t.Fatalf("want the same code in other colours: %q", h.View())
	}
}

func TestGlamourStyleIsHonoured(t *testing.T) {
	inColour(t)
	t.Setenv("GLAMOUR_STYLE", "pink")
	show(t, "## Heading", 40, 5).wantOnScreen("▌ Heading")
	t.Setenv("GLAMOUR_STYLE", t.TempDir()+"/missing.json")
	h := show(t, "## Heading", 40, 5)
	h.wantOnScreen(" Heading ──")
	h.wantNotice("GLAMOUR_STYLE is ignored")
}

func TestNoKeySequenceAtAnySizePanicsOrOverflows(t *testing.T) {
	inColour(t)
	texts := []string{"", "-", "<!-- -->", manual(3000), manual(9000), "[a](#section-2)\n\n" + manual(2000),
		strings.Repeat("語", 3000), hostile,
		strings.Repeat("> - ", 30) + "deep [link](x)", lockTable, pdfText(3, 9)}
	names := strings.Fields("j k f b d u g G { } / n N t v J K p P y s h l 1 2 0 e Sec 語 c C H L # : ( ) ) ctrl+r tab " +
		"reader.copy_all reader.wrap reader.list_matches reader.copy_plain reader.next_mark " +
		"tab shift+tab enter enter esc backspace up down /e")
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 2))
		h := newHost(t, 80, 24)
		for range 250 {
			text := texts[random.IntN(len(texts))]
			doc := Content{
				URL: pageURL, Document: &markdown.Document{
					Format: markdown.Format(random.IntN(6) / 5), Text: text[:len(text)-random.IntN(2)*random.IntN(len(text)+1)],
				},
			}
			switch random.IntN(40) {
			case 0:
				h.queue(h.Reset(doc, random.IntN(9000)-100))
			case 1:
				h.queue(h.Open(doc, random.IntN(3000)))
			case 2, 3:
				h.queue(h.Replace(doc))
			case 4, 5:
				h.queue(h.SetSize(random.IntN(1+random.IntN(160)), random.IntN(1+random.IntN(50))))
			case 6:
				h.queue(h.Reveal(random.IntN(9000)))
			case 7:
				h.Follow(random.IntN(2) == 0)
			case 8:
				h.queue(h.Find("o"))
			case 10:
				h.Release()
				if h.index != nil && is[reading](h.mode) && random.IntN(2) == 0 {
					h.reindex() // as a large document is
				}
			case 11:
				h.queue(h.ShowMatches("deadline event loop"))
			case 12:
				h.SetMarks(Pinned, []Range{{Start: random.IntN(3000), End: random.IntN(9000)}})
			case 13:
				h.send(click(random.IntN(80)-2, random.IntN(30)-2))
			case 9:
				h.send(tea.MouseMsg{Button: tea.MouseButtonWheelDown})
			default:
				h.send(keyMsg(names[random.IntN(len(names))]))
			}
			for n := random.IntN(5); n > 0 && len(h.pending) > 0; n-- {
				h.step(random.IntN(len(h.pending)))
			}
			h.wantFit()
			wantInert(t, h.View()+h.Status())
			if percent, offset := h.Percent(), h.Offset(); percent < 0 || percent > 100 || offset < 0 {
				t.Fatalf("seed %d: at %d%%, offset %d", seed, percent, offset)
			}
		}
		h.run(h.SetSize(80, 24))
		if h.index != nil && !h.frame.upToDate {
			t.Fatalf("seed %d: the view is still waiting, with nothing under way", seed)
		}
	}
}
