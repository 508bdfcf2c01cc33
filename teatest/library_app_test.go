package teatest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/teatest/fake"
	"forage/ui"
)

var onLibrary = ui.Options{Pane: "library"}

// answerPrompt types into the footer's prompt, in place of what it offers.
func (a *app) answerPrompt(label, text string) {
	a.t.Helper()
	a.see(label + " ›")
	a.press("ctrl+u")
	a.typeText(text)
	a.press("enter")
}

// runAction runs an action from the switcher, by its name.
func (a *app) runAction(name string) {
	a.t.Helper()
	a.press("ctrl+k")
	a.typeText(name)
	a.press("enter")
}

func TestLibraryPaneFollowsTheAgentAndOpensWhatItSaw(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	a := w.app(160, 45, onLibrary)
	a.sweep("Nothing here yet")
	agent := w.resident("--session", "pi")
	agent.call("search", searchFor("harbour tides", "brave"))
	a.see("harbour tides", "agent-1 · brave")
	a.resize(160, 45)
	a.see("High water at harbour 1")
	agent.call("fetch", fetchOf(site.URL))
	a.see("agent-1 read this", "twenty minutes")

	site.text.Store(new("# Almanac\n\nRewritten.\n"))
	w.succeed("fetch", "--fresh", site.URL)
	site.Close()
	a.see("You read this", "Rewritten.")
	a.press("down", "down", "enter")
	a.see("agent-1 read this", "twenty minutes")
	a.sweep("twenty minutes")
}

func TestLibraryPaneSearchesAsYouTypeAndOpensAtTheMatch(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	site.text.Store(new("# Almanac\n\n" + strings.Repeat("Filler.\n\n", 200) + "Written in C++ near 東京, quickly.\n"))
	w.succeed("fetch", site.URL)
	site.Close()
	a := w.app(80, 24, onLibrary)
	a.typeText("quick")
	a.sweep("1 match", "near 東京, quickly")
	a.typeText(` "zebra`)
	a.see("With some of the words")
	a.press("esc")
	a.typeText("zebra")
	a.sweep("Nothing in the library matches")
	a.press("esc")
	a.typeText("c++ 東京")
	a.press("enter")
	a.see("You read this", "Written in C++")
}

func TestPinsAndNotesFromAnyPaneCanBeEditedExportedAndDeleted(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	a := w.app(100, 30, ui.Options{Input: "tides"})
	a.see("Tide tables 2")
	a.press("P")
	a.answerPrompt("Note", "first thought")
	a.see("Pinned the result and your note in general")

	a.press("f4", "tab", "]")
	a.see("Pins and notes", "first thought")
	a.press("P")
	a.answerPrompt("Note", "second thought")
	a.see("second thought ·")
	a.runAction("library.add_note")
	a.answerPrompt("Note", "zqx alone")
	a.sweep("note   zqx alone")

	brief := filepath.Join(w.dir, "brief.md")
	a.runAction("export all of the session")
	a.answerPrompt("json)", brief)
	a.see("Exported general")
	contains(t, w.read(brief), "- zqx alone", "Note: second thought", "1. [Tide tables 1]")
	a.runAction("export all of the session")
	a.answerPrompt("json)", brief)
	a.see("exists. Replace it?")
	a.press("n", "D")
	a.see("Delete the note “zqx alone”?")
	a.press("y")
	a.see("Deleted.", "second thought")
	a.lose("zqx")
	a.runAction("delete everything")
	a.see("Delete everything")
	a.press("y")
	a.sweep("No pins yet")
}

func TestASecondNoteOnAPinJoinsTheFirst(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	a := w.app(100, 30, ui.Options{Input: "tides"})
	a.see("Tide tables 2")
	for _, note := range []string{"one", "two", "one"} {
		a.press("P")
		a.answerPrompt("Note", note)
		a.see("Pinned the result")
	}
	contains(t, w.succeed("library", "export", "--pins"), "Note: one · two\n")
}

func TestANoteThatCannotBeSavedIsOfferedAgain(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.write(w.libraryPath(), strings.Repeat("not a database ", 99))
	a := w.app(80, 24, ui.Options{Input: "tides"})
	a.see("Tide tables 2")
	a.press("P")
	a.answerPrompt("Note", "hard won")
	a.sweep("Not kept.", "damaged", "Note › hard won")
}

func TestANoteBeingTypedSurvivesAQuit(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	term := w.terminal(80, 24, binary(t), "open", "tides")
	term.see("Tide tables 2")
	term.press("P")
	term.see("Note ›")
	term.typeText("half a tho")
	term.see("half a tho")
	pid := term.panePID()
	term.press("C-c")
	awaitExit(t, pid)
	contains(t, w.succeed("library", "export", "--pins"), "Note: half a tho")
}

func TestASearchOfSeveralProvidersIsOneRow(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.web.Service("exa").SetHits(currents)
	w.web.Service("brave").SetHits(tides)
	w.succeed("search", "-p", "exa,brave", "water")
	a := w.app(160, 45, onLibrary)
	a.see("Currents", "Tides")
	if rows := strings.Count(a.screen(), "search water"); rows != 1 {
		t.Errorf("%d rows:\n%s", rows, a.screen())
	}
	a.press("down", "D")
	a.see("Delete the search")
	a.press("y")
	a.see("Nothing here yet")
}

func TestSessionResumesAtItsPageAndPlace(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	var text strings.Builder
	for n := range 200 {
		fmt.Fprintf(&text, "Paragraph %d.\n\n", n)
	}
	site.text.Store(new(text.String()))
	term := w.terminal(80, 24, binary(t), "library")
	term.see("Nothing here yet")
	term.press("C-k")
	term.typeText("library.new_session")
	term.press("Enter")
	term.see("Session name")
	term.typeText("the moon")
	term.press("Enter")
	term.see("session: the moon")
	term.press("F2")
	term.typeText(site.URL)
	term.press("Enter")
	term.see("Paragraph 1.")
	term.press("G")
	term.see("Paragraph 199.")
	pid := term.panePID()
	term.press("C-c")
	awaitExit(t, pid)
	site.Close()

	a := w.app(80, 24, onLibrary)
	a.see("session: the moon")
	a.runAction("library.new_session")
	a.answerPrompt("Session name", "other")
	a.see("session: other", "Nothing in other yet")
	a.press("esc")
	a.sweep("other ● current", "the moon")
	a.press("j")
	a.runAction("library.resume")
	a.see("session: the moon", "Where you left the moon", "Paragraph 198.")
}

func TestLibraryPaneSaysWhyItCannotBeRead(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.write(w.libraryPath(), strings.Repeat("not a database ", 99))
	a := w.app(80, 24, onLibrary)
	a.sweep("The library cannot be read", "still work")
	a.press("esc", "P")
	a.answerPrompt("Note", "words")
	a.see("Not kept.")
}

func TestNoKeysUpsetTheLibraryPane(t *testing.T) {
	w := libraryWorld(t)
	t.Chdir(w.dir)
	w.succeed("search", "-p", "brave", "tides")
	w.tool("fetch", fetchOf(w.web.Site.URL+"/articles/1", "find", "neap"))
	w.pinNow(library.Item{
		Pinned: library.PinnedPassage, URL: w.web.Site.URL + "/articles/1", Offset: 1 << 20, Note: strings.Repeat("語", 300),
		Body: library.Body{Text: "moved"},
	})
	a, random := w.app(80, 24, onLibrary), rand.New(rand.NewPCG(6, 6))
	keys := strings.Fields("enter enter esc esc tab ] ] [ down up j k G / t i D p P a r v y backspace U " +
		"alt+up alt+down ctrl+t right")
	for range 600 {
		switch random.IntN(12) {
		case 0:
			a.resize(random.IntN(170), random.IntN(40))
		case 1:
			a.send(tea.MouseMsg{
				X: random.IntN(170), Y: 1 + random.IntN(12), Action: tea.MouseActionPress, Button: tea.MouseButtonLeft,
			})
		default:
			a.press(keys[random.IntN(len(keys))])
		}
		a.settle()
	}
	a.sweep("F4 Library")
}

func TestPersonAndPiShareTheirResearch(t *testing.T) {
	t.Parallel()
	p, site := libraryWorld(t).pi(), startAlmanac(t)
	p.write(p.configPath(), `{"library":{"pageCacheMinutes":0}}`)
	person, agent := p.terminal(160, 45, binary(t), "library"), p.interactive(120, 40)
	person.see("Nothing here yet")
	turns := 0
	agentDoes := func(tool string, arguments object) string {
		p.model.Script(fake.Call(tool, marshal(t, arguments)))
		turns++
		agent.submit(fmt.Sprint("Step ", turns))
		eventually(t, func() error {
			if got := len(p.model.Requests()); got < 2*turns {
				return fmt.Errorf("the model has had %d requests:\n%s", got, agent.screen())
			}
			return nil
		})
		return p.lastRequest().Results[turns-1]
	}

	agentDoes("fetch", fetchOf(site.URL))
	person.see("agent-1 read this", "twenty minutes")
	site.Close()
	person.press("Enter", "v", "j", "j", "P")
	person.see("Note ›")
	person.typeText("plan the dive by this")
	person.press("Enter")
	person.see("Pinned the passage")
	contains(t, agentDoes("search", searchFor("dive", "library")), "Slack water lasts twenty minutes.",
		"plan the dive by this")
	contains(t, agentDoes("fetch", fetchOf(site.URL)), "The moon pulls the sea.", "older copy")

	agent.submit("/forage")
	agent.see("Timeline of agent-1", "agent-1 read this", "twenty minutes")
	agent.press("v", "j", "p")
	agent.see("Pinned the passage")
	agent.press("C-c")
	agent.see("From my research in forage", "> The moon pulls the sea.", "1. [Almanac]("+site.URL)
	excludes(t, agent.screen()[strings.Index(agent.screen(), "From my research"):], "plan the dive")
}

func TestEveryPinHasItsPageUnderASmallBound(t *testing.T) {
	t.Parallel()
	w := libraryWorld(t)
	w.write(w.configPath(), `{"library":{"maxMegabytes":1}}`)
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	const pages = 8
	for n := range pages {
		text := fmt.Sprintf("# Log %d\n\n", n)
		for word := 0; len(text) < 56_000; word++ {
			text += fmt.Sprintf("w%dx%d%s", n, word, []string{" ", " ", " ", ".\n\n"}[word%4])
		}
		a.paste(w.web.Site.Serve(fmt.Sprint("/log", n), "text/markdown", text+fmt.Sprint("The end of log ", n)))
		a.press("enter")
		a.see(fmt.Sprintf("w%dx0", n))
		_, _ = a.engine.Library().Sessions.Current(t.Context()) // waits for the write, which trimming follows
		a.press("p")
		a.see("Pinned the page")
	}
	a.quit()
	exported := w.succeed("library", "export", "--json")
	for n := range pages {
		contains(t, exported, fmt.Sprint("The end of log ", n))
	}
}

func TestFiltersNarrowTheLibraryAndItsBoxOpensAnAddress(t *testing.T) {
	t.Parallel()
	w, handbook, almanac := libraryWorld(t), startHandbook(t), startAlmanac(t)
	w.succeed("library", "keep", handbook.root)
	w.succeed("fetch", almanac.URL, "--find", "slack water")
	a := w.app(80, 24, onLibrary)
	a.typeText("deadlock")
	a.see("enter read the match below", "ctrl+t filters")
	a.press("ctrl+t", "right")
	a.sweep("what I opened", "Nothing passes the filters")
	a.press("right", "enter")
	a.see("1 match")
	a.press("enter")
	a.see(backsOut)
	a.press("esc", "esc", "esc", "ctrl+t", "right", "down", "right", "enter")
	a.see("what I opened · pages", "Locks", "1 match")
	a.lose("Almanac")
	a.press("esc")
	a.see("You and your agents", "search deadlock", "Almanac")
	contains(t, w.succeed("library", "export", "--pins"), "# deadlock\n")

	a.paste(almanac.URL)
	a.see("enter open the page at")
	a.press("enter")
	a.see("twenty minutes")
}
