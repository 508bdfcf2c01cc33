package teatest

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/teatest/fake"
	"forage/ui"
)

func (a *app) search(query string) {
	a.typeText(query)
	a.press("enter")
}

// pick ticks providers in the open picker, and leaves it open.
func (a *app) pick(names ...string) {
	a.t.Helper()
	for _, name := range names {
		a.see("] " + name)
		for range 20 {
			a.settle()
			if strings.Contains(a.screen(), "▌ [ ] "+name+" ") {
				break
			}
			a.press("down")
		}
		a.press(" ")
		a.see("[x] " + name)
	}
}

func TestSearchReadAndComeBack(t *testing.T) {
	t.Parallel()
	a := newWorld(t).app(80, 24, ui.Options{})
	a.sweep("What do you want to know?")
	a.search("quit? tides/q")
	a.sweep("› quit? tides/q", "searxng ✓", "5 results", "▌ Tide tables 1")
	a.press("j", "enter")
	a.sweep("─ Tide tables 2", "t outline")
	a.lose("5 results")
	a.press("f2")
	a.see("Read any page")
	a.press("alt+1", "esc")
	a.see("▌ Tide tables 2", "✓ read")

	a.resize(160, 45)
	a.see("5 results", "─ Tide tables 2")
	a.press("j")
	a.see("Preview", "/articles/3")
	a.press("?")
	a.sweep("Get around", "More keys here, in Search")
	a.press("esc")
	a.lose("Get around")
}

func TestResultsAppearAsProvidersAnswer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	release := make(chan struct{})
	w.web.Service("tavily").SetHits(currents, tides)
	w.web.Service("brave").SetHits(tides, fake.Hit{Title: "Moon", URL: "https://example.org/m"})
	w.web.Service("brave").Behave(fake.Until(release))
	w.web.Service("exa").Behave(fake.OutOfQuota)
	a := w.app(80, 24, ui.Options{})
	a.typeText("tides")
	a.press("ctrl+t")
	a.pick("tavily", "brave", "exa")
	a.sweep("Providers and filters")
	a.press("enter")
	a.see("tavily ✓", "exa ✗ out of quota", "2 results, merged", "▌ Currents")
	a.press("j", "k")
	close(release)
	a.see("brave ✓", "3 results, merged", "example.org/t · tavily brave", "▌ Currents", "2/3")
	a.press("]", "]")
	a.see("2 results from brave", "▌ Tides")
	a.press("]")
	a.sweep("exa failed")
	a.press("]")
	a.see("merged")
}

func TestCancellingOneProviderKeepsWhatTheOthersSaid(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Service("exa").Behave(fake.OutOfQuota)
	w.web.Service("brave").Behave(fake.Stall)
	a := w.app(80, 24, ui.Options{})
	a.typeText("tides")
	a.press("ctrl+t")
	a.pick("exa", "brave")
	a.press("enter")
	a.see("exa ✗")
	a.press("esc")
	a.see("Search cancelled", "brave – cancelled")
	a.press("]")
	a.see("exa failed", "Exa is out of quota")
}

func TestFiltersAreChosenInThePane(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.web.SetHits(tides)
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.see("1 result")
	a.press("ctrl+t")
	a.pick("tavily")
	a.see("brave", "not set up")
	a.press("g", "up")
	a.typeText("example.org/q")
	a.press("enter")
	a.see("cannot have a path")
	a.press("backspace", "backspace", "up", " ", "up", " ", " ", "enter")
	a.see("tavily ✓", "tavily · past week · 3 each · example.org")
	contains(t, marshal(t, w.web.Service("tavily").Requests()[0].Fields), `"time_range":"week"`,
		`"include_domains":["example.org"]`, `"max_results":3`)
}

func TestEarlierQueriesAreRecalledAcrossRuns(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.succeed("search", "from", "the", "shell")
	a := w.app(80, 24, ui.Options{})
	a.search("first")
	a.see("5 results")
	a.press("/")
	a.typeText("draft")
	a.see("› draft")
	a.press("up")
	a.see("› first")
	eventually(t, func() error {
		a.press("up")
		return lacking(a.screen(), "› from the shell")
	})
	a.press("down", "down")
	a.see("› draft")
}

func TestASearchCanBeCancelledAndALateReplyIsDropped(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(), `{"auto":{"search":["searxng"]}}`)
	w.web.Service("searxng").Next(fake.Stall, fake.Empty)
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.sweep("Searching", "esc  cancel")
	awaitRequests(t, w.web.Service("searxng"), 1)
	a.press("esc")
	a.sweep("Search cancelled")
	a.press("r")
	a.sweep("No results", "“tides”")
	a.press("r")
	a.see("5 results")
}

func TestWithNoNetworkTheAppSaysWhatToDo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	gone := httptest.NewServer(http.NotFoundHandler())
	gone.Close()
	w.setenv("FORAGE_SEARXNG_URL=", "FORAGE_TAVILY_URL="+gone.URL, "FORAGE_ANYSEARCH_URL="+gone.URL)
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.sweep("No connection", "Check your network", "Library (F4)", "search again")
}

func TestABadSettingsFileIsNamedInThePane(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.configPath(), `{"defaults":{"max_results":99}}`)
	w.app(160, 45, ui.Options{Input: "tides"}).see("The search failed", `"defaults.max_results"`)
}

func TestAPagesControlsNeverReachTheScreen(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := w.web.Site.Serve("/hostile", "text/markdown", "a &#27;]0;X&#7; b ~~&**#27;**[2J~~ end")
	w.web.SetHits(fake.Hit{Title: "Raw\x1b[2J\rtitle\u202e", URL: url, Snippet: "\x1b]52;c;aGk=\x07snippet"})
	a := w.app(160, 45, ui.Options{Input: "q"})
	for _, shown := range []string{"snippet", "end"} {
		a.see("Raw title", shown)
		excludes(t, *a.frame.Load(), "\x1b]", "\x1b[2J", "\a", "\r", "\u202e")
		a.press("enter")
	}
}

func TestTheMouseSwitchesPanesAndOpensResults(t *testing.T) {
	t.Parallel()
	a := newWorld(t).app(80, 24, ui.Options{Input: "tides"})
	click := func(x, y int) {
		a.send(tea.MouseMsg{X: x, Y: y, Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
	}
	a.see("5 results")
	click(10, 8)
	a.see("─ Tide tables 2")
	click(15, 0)
	a.see("Read any page")
}

// The harness fails on any frame that overflows, and a panic ends the program.
func TestNoKeySequenceAtAnySizeBreaksTheApp(t *testing.T) {
	keys := strings.Fields(
		`f1 f1 f2 f3 f4 enter enter enter esc esc tab shift+tab up down left right pgdown pgup home end backspace
		ctrl+o ctrl+t ctrl+g ? / i f r e [ ] j k g G t v n N p P 1 2 a d 語 ctrl+k . , x X R z m`)
	w := newWorld(t)
	w.write(w.configPath(), `{"auto":{"fetch":["jina"]}}`) // random text may be an address, which must not be dialled
	t.Chdir(w.dir)                                         // some keys save files
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.see("5 results")
	random := rand.New(rand.NewPCG(1, 2))
	// Enter in a box could send random letters out as an address, which the box then says.
	mayEnter := func() bool {
		a.resize(70+random.IntN(100), 6+random.IntN(44))
		a.settle()
		return strings.Contains(a.screen(), " F2 Fetch ") && !strings.Contains(a.screen(), "enter open the page")
	}
	steps := 2500
	if raceEnabled {
		steps /= 10
	}
	for range steps {
		switch random.IntN(15) {
		case 0:
			a.resize(random.IntN(170), random.IntN(50))
		case 1:
			a.paste("pasted\ntext 語")
		case 2:
			a.send(tea.MouseMsg{X: random.IntN(170), Y: 1 + random.IntN(50), Button: tea.MouseButton(random.IntN(6))})
		default:
			if name := keys[random.IntN(len(keys))]; name != "enter" || mayEnter() {
				a.press(name)
			}
		}
	}
	a.press("esc", "esc", "f1")
	a.sweep("F1 Search")
}
