package teatest

import (
	"os"
	"testing"

	"forage/teatest/fake"
)

func TestAKeyAddedInSlashSearchIsOfferedInTheNextRequest(t *testing.T) {
	t.Parallel()
	p := newKeylessWorld(t).pi()
	term := p.interactive(80, 40)
	term.submit("Hello.")
	term.see(fake.ModelAnswer)
	excludes(t, p.lastRequest().Tools["search"], "brave")

	term.submit("/search")
	term.see("Providers", "needs a key")
	term.typeText("brave")
	term.lose("serper")
	term.press("Enter")
	term.see("Add a key")
	term.press("Enter")
	term.see("Paste the Brave key")
	term.typeText(p.web.Service("brave").Key())
	term.press("Enter")
	term.see("Stored the brave key")
	term.press("C-c")
	term.see(fake.ModelAnswer)

	p.model.Script(piSearch("brave", "tides"))
	term.submit("Look up tides.")
	term.see("brave ✓")
	contains(t, p.model.Requests()[1].Tools["search"], `"brave"`)
}

func TestSlashForageLendsTheTerminalAndBringsBackWhatWasPinned(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	term := p.interactive(100, 50)
	term.submit("/forage --tide 'tables' $HOME")
	term.see("F1 Search", "--tide 'tables' $HOME", "Tide tables 1")
	term.press("p")
	term.see("Pinned")
	term.press("C-c")
	term.see("forage.ts", "Sources:")
	term.submit("Summarise this.")
	term.see(fake.ModelAnswer)
	contains(t, string(p.lastRequest().Body), "High water at harbour 1", "/articles/1", "Summarise this.")

	term.submit("/forage")
	term.see("F1 Search")
	term.press("C-c")
	term.see(fake.ModelAnswer)
}

func TestCodexSettingsCommandOpensReportsAndResets(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.signIn()
	p.write(codexFileUnder(p.home), `{"enabled":false}`)
	term := p.interactive(120, 80)
	term.submit("/codex-search-settings")
	term.see("Config scope", "Standalone web tool")
	term.press("Escape")
	term.see("forage.ts")

	term.submit("/codex-search-settings status")
	term.see("Sources (env > project > home)")

	term.submit("/codex-search-settings reset")
	term.see("Delete which")
	term.press("Down", "Enter")
	term.see("Delete this file?")
	term.press("Enter")
	term.see("Deleted")
	if _, err := os.Stat(codexFileUnder(p.home)); err == nil {
		t.Error("the file is still there")
	}
	p.model.Script(fake.Call("codex_search", `{"queries":["tides"]}`))
	term.submit("Ask Codex.")
	term.see("1 source")
}

func TestANewPiSessionGetsANewProcessAndEndsTheOld(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	starts := p.logStarts()
	term := p.interactive(100, 50)
	for i, step := range [][2]string{{"/new", "New session"}, {"/reload", "Reloaded"}} {
		p.model.Script(piSearch("brave", "tides"))
		term.submit("Look up tides.")
		term.see("brave ✓", fake.ModelAnswer)
		term.submit(step[0])
		term.see(step[1])
		awaitExit(t, startedPID(starts()[i]))
	}
	p.model.Script(piSearch("tavily", "tides"))
	term.submit("And again.")
	term.see("tavily ✓")
	if len(starts()) != 3 {
		t.Errorf("starts: %q", starts())
	}
}

func TestPisToolAllowlistCoversOurTools(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.start("--tools", "read,fetch", "Hello.")
	if tools := p.lastRequest().Tools; len(tools) != 2 || tools["fetch"] == "" {
		t.Errorf("tools: %v", tools)
	}
}
