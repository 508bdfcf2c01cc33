package openpages

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/markdown"
	"forage/ui/internal/browser"
	"forage/ui/internal/panetest"
	"forage/ui/internal/reader"
	"forage/ui/internal/writequeue"
)

type fixture struct {
	*panetest.Loop
	set    *Set
	window *Window
	site   string
	width  int
	left   bool
}

func start(t testing.TB, text func(name string) string) *fixture {
	writes := new(writequeue.Queue)
	f := &fixture{set: New(&browser.Web{Engine: panetest.Engine(t)}, writes), width: 80}
	t.Cleanup(writes.Drain)
	f.site, f.window = panetest.Site(t, func(path string) string { return text(path[1:]) }), f.set.NewWindow()
	f.Loop = panetest.New(t, func(msg tea.Msg) (cmd tea.Cmd) {
		switch msg.(type) {
		case tea.KeyMsg, tea.MouseMsg:
			cmd, f.left = f.window.Update(msg)
		default:
			cmd = tea.Batch(writes.Update(msg), f.set.Update(msg))
		}
		f.window.Resize(f.width, 40)
		arranged, _ := f.window.Arrange(true, f.width, 40)
		return tea.Batch(cmd, arranged)
	}, func() string { return f.window.View(true) })
	return f
}

func (f *fixture) open(name string) {
	f.Run(f.window.Open(browser.Destination{URL: f.site + "/" + name}, nil))
	f.Send(struct{}{})
	f.See("Start of " + name + ".")
}

func shortPage(name string) string {
	if name == "gone" {
		return ""
	}
	return "Start of " + name + ". See [more](/" + name + "-link).\n\n" + strings.Repeat("Filler.\n\n", 60) +
		"End of " + name + "."
}

func TestEachPageKeepsItsPlaceAndHistoryThroughClosingAndReopening(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.Press("1", "enter")
	f.See("Start of a-link.")
	f.Press("G")
	f.See("End of a-link.")
	f.open("b")
	f.Press(".")
	f.See("End of a-link.", "1/2 open")
	f.Press("x")
	f.See("Start of b.", "Press X to reopen")
	f.Press("X")
	f.See("End of a-link.")
	f.Press("h")
	f.See("Start of a.")
	f.Press("x", "x")
	if !f.left || !f.window.Empty() {
		t.Error("closing the last page did not leave the window")
	}
}

func TestALinkOpensBehindAsTheNextPage(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.open("b")
	f.Press(",")
	f.Send(BehindKey.Press())
	f.See("Choose a link first")
	f.Press("tab")
	f.Send(BehindKey.Press())
	f.See("Start of a.", "1/3 open")
	f.Press(".")
	f.See("Start of a-link.", "2/3 open")
}

func TestAPageIsOpenOnceAndOneThatFailedIsNotKept(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.open("b")
	f.open("a")
	f.Run(f.window.Open(browser.Destination{URL: f.site + "/gone"}, nil))
	f.See("The page did not load")
	f.Press("esc")
	if len(f.set.open) != 2 {
		t.Errorf("%d pages are open", len(f.set.open))
	}
}

func TestTwoPagesStandSideBySideFrom140Columns(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.open("b")
	f.width = 139
	f.Send(struct{}{})
	f.Send(sideKey.Press())
	f.See("Two pages need 140 columns")
	f.width = 140
	f.Send(struct{}{})
	f.Send(sideKey.Press())
	f.See("Start of a.", "Start of b.")
	f.Press("G")
	f.See("Start of a.", "End of b.")
	f.Send(tea.MouseMsg{X: 60, Y: 20, Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
	f.Press("G")
	f.See("End of a.", "End of b.")
	f.Press("x")
	if strings.Contains(f.Screen(), "End of a.") || f.window.other != nil {
		t.Errorf("the closed side stays:\n%s", f.Screen())
	}
}

func TestThePageSeenLongestAgoClosesAtTheLimit(t *testing.T) {
	f := start(t, shortPage)
	for n := range maxOpen + 1 {
		page := browser.New(f.set.web, nil)
		page.Defer(browser.Destination{URL: fmt.Sprint(f.site, "/", n)})
		f.set.add(page)
		f.set.markSeen(page)
	}
	if len(f.set.open) != maxOpen || f.set.find(f.site+"/0", f.set.web) != nil {
		t.Errorf("%d pages are open", len(f.set.open))
	}
}

// BenchmarkSwitchAmongFiftyPages times a key to its drawn frame, with fifty pages of 200 KB open,
// and gives the heap that they hold.
func BenchmarkSwitchAmongFiftyPages(b *testing.B) {
	const pages = 50
	section := "## Section %d\n\n" + strings.Repeat("Prose with `code`, **weight** and [a link](/elsewhere) in it. ", 12) +
		"\n\n```python\nasync def main():\n    await asyncio.sleep(1)\n```\n\n| Name | Meaning |\n|---|---|\n" +
		"| ebb | the falling tide |\n\n"
	f := start(b, func(name string) string {
		var text strings.Builder
		for n := 0; text.Len() < 200<<10; n++ {
			fmt.Fprintf(&text, section, n)
		}
		return "Start of " + name + ".\n\n" + text.String() + "End of " + name + "."
	})
	f.width = 160
	for n := range pages {
		f.open(fmt.Sprint(n))
		f.Press("G")
		f.See(fmt.Sprintf("End of %d.", n))
	}
	var switching time.Duration
	for n := 0; b.Loop(); n++ {
		start := time.Now()
		f.Press(".")
		f.See(fmt.Sprintf("End of %d.", n%pages))
		switching += time.Since(start)
		// The layout that follows a switch is done in the background, between a person's keys.
		f.Press("g")
		f.See("Start of")
		f.Press("G")
		f.See("End of")
	}
	b.ReportMetric(float64(switching.Nanoseconds())/float64(b.N), "ns/op")
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapInuse)/1e6, "heap-MB")
	runtime.KeepAlive(f)
}

func TestTheNextAddressTakesThePlaceOfOneThatFailed(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.Run(f.window.Open(browser.Destination{URL: f.site + "/gone"}, nil))
	f.See("The page did not load")
	f.open("b")
	f.See("2/2 open")
}

func TestALinkFromAnExcerptToAnOpenPageLeavesThatOpenAtItsPlace(t *testing.T) {
	f := start(t, shortPage)
	f.open("a")
	f.Press("G")
	f.See("End of a.")
	excerpt := func(context.Context, func(browser.Result)) (browser.Result, error) {
		return browser.Result{
			Content: &reader.Content{Document: markdown.Parse("From [a](" + f.site + "/a#start).")}, Excerpt: true,
		}, nil
	}
	f.Run(f.window.Preview(browser.Destination{Job: excerpt}, nil))
	f.See("From a")
	f.Press("1", "enter")
	f.See("2/2 open")
	f.Press("esc")
	f.See("From a")
	f.Press(".")
	f.See("End of a.", "1/2 open")
}

func TestTheStripKeepsThePageInSightAndAClickChoosesFromIt(t *testing.T) {
	f := start(t, shortPage)
	for n := 1; n <= 12; n++ {
		f.open(fmt.Sprint("chapter-", n))
	}
	click := func(text string) {
		strip, _, _ := strings.Cut(f.Screen(), "\n")
		before, _, found := strings.Cut(strip, text)
		if !found || ansi.StringWidth(strip) != f.width {
			t.Fatalf("no %q in a whole row: %q", text, strip)
		}
		f.Send(tea.MouseMsg{X: ansi.StringWidth(before), Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
	}
	click("chapter-10")
	f.See("Start of chapter-10.", "[chapter-10]", "10/12 open")
	click("‹")
	f.See("Start of chapter-7.", "[chapter-7]")
	click("›")
	f.See("Start of chapter-12.")
	f.Press(".")
	f.See("[chapter-1]", "1/12 open")
	f.Send(onlyKey.Press())
	if len(f.set.open) != 1 || strings.Contains(f.Screen(), "/1 open") {
		t.Errorf("other pages or their strip stay:\n%s", f.Screen())
	}
}
