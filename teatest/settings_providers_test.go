package teatest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
)

func (w *world) keySentTo(provider string) string {
	w.t.Helper()
	requests := w.web.Service(provider).Requests()
	if len(requests) == 0 {
		w.t.Fatalf("%s received nothing", provider)
	}
	return requests[len(requests)-1].Key
}

func braveSearch(query string) object { return object{"query": query, "providers": []string{"brave"}} }

func TestAPastedKeyIsTrimmedMaskedAndUsedAtOnce(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.web.Service("brave").SetKey("test-q?/key")
	agent := w.resident()
	if got := agent.call("search", braveSearch("before")); got.kind() != "auth" {
		t.Fatalf("got %+v", got)
	}
	a := w.settingsScreen("providers")
	a.findRow("brave")
	a.press("enter")
	a.seeRow("Add a key", "needs a key")
	a.press("enter", "enter")
	a.see("it is empty")
	a.paste("one\ntwo")
	a.see("several lines")
	a.paste(" test-q?/key\n")
	a.sweep("› " + strings.Repeat("•", len("test-q?/key")) + " ")
	a.lose("test-q")
	a.press("enter")
	a.see("Stored the brave key in ~/.pi/agent", "FORAGE_KEYRING is off")
	a.seeRow("Replace the key", "stored in the file")
	w.awaitJSON(w.configPath(), `{"apiKeys":{"brave":"test-q?/key"}}`)
	if info, _ := os.Stat(w.configPath()); info.Mode().Perm() != 0o600 {
		t.Errorf("the file's mode is %v", info.Mode())
	}
	if got := agent.call("search", braveSearch("after")); got.IsError {
		t.Errorf("got %+v", got)
	}

	a.press("enter")
	a.typeText("q?/typed")
	a.see("› ••••••••")
	a.press("enter")
	w.awaitJSON(w.configPath(), `{"apiKeys":{"brave":"q?/typed"}}`)
	a.see("Clear the key")
	a.findRow("Move to the keyring")
	a.press("enter")
	a.see("The brave key stays in the file")
	a.findRow("Clear the key")
	a.press("enter")
	a.see("(y/n)")
	a.press("y")
	a.see("Cleared the stored brave key")
	w.awaitJSON(w.configPath(), `{}`)
}

func TestAKeyPastedOnTheListGoesBehindTheMask(t *testing.T) {
	t.Parallel()
	a := newKeylessWorld(t).settingsScreen("providers")
	a.see("Search order", "Fetch order")
	a.paste("tvly-secret")
	a.see("Tavily key", "•••••••••••")
	a.lose("secret")
}

func TestCheckingAllAsksBeforeTheBilledOnes(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.web.Service("exa").Behave(fake.OutOfQuota)
	w.web.Service("brave").Behave(fake.Stall)
	a := w.settingsScreen("providers")
	a.findRow("Check all")
	a.press("enter", "ctrl+u")
	a.see("anysearch, jina, exa, brave", "(y/n)")
	a.press("n", "ctrl+u")
	a.see(" ms  900 credits left", "240 searches left")
	a.lose("checking")
	if got := w.web.Service("exa").Requests(); len(got) > 0 {
		t.Fatalf("a billed check was made: %+v", got)
	}
	a.findRow("Check all")
	a.press("enter")
	a.see("(y/n)")
	a.press("y", "ctrl+u")
	a.sweep("✗ out of quota", "checking")
	a.press("esc")
	a.lose("checking")
	a.findRow("exa")
	a.see("Exa is out of quota")
}

func TestABaseURLIsCheckedSavedAndUsed(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("FORAGE_SEARXNG_URL=")
	a := w.settingsScreen("searxng")
	a.seeRow("Base URL", "not set")
	a.enterValue("http://example.org")
	a.see("Use https")
	a.press("esc")
	address := w.web.Service("searxng").URL
	a.enterValue(address + "/")
	a.seeRow("Base URL", address+" ")
	w.awaitJSON(w.configPath(), marshal(t, object{"baseUrls": object{"searxng": address}}))
	a.press("down", "enter")
	a.seeRow("Check", "✓")
	a.press("up")
	a.enterValue("")
	a.lose("✓")
	w.awaitJSON(w.configPath(), `{}`)
}

func TestTheAutoOrdersCanBeEdited(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.settingsScreen("providers")
	a.findRow("Search order")
	a.press("enter", " ")
	a.seeRow("searxng", "not used")
	a.findRow("brave")
	a.press("enter", "alt+up", "alt+up", "alt+up")
	a.seeRow("brave", "1")
	w.awaitJSON(w.configPath(), `{"auto":{"search":["brave","tavily","anysearch"]}}`)
	a.sweep("Search order")
	a.press("f1")
	a.typeText("tides")
	a.press("enter")
	a.see("Tide tables 1")
	w.keySentTo("brave")

	a.press("f5")
	a.findRow("Use the default")
	a.press("enter", "esc")
	w.awaitJSON(w.configPath(), `{}`)
	a.findRow("Fetch order")
	a.press("enter")
	a.see("search results only", "any public URL")
	for _, name := range []string{"jina", "tavily", "anysearch"} {
		a.findRow(name)
		a.press("enter")
		if name == "jina" { // the others do not come with it
			w.awaitJSON(w.configPath(), `{"auto":{"fetch":["direct","browser","jina"]}}`)
		}
	}
	w.awaitJSON(w.configPath(), `{"auto":{"fetch":["direct","browser","jina","tavily","anysearch"]}}`)
	for _, name := range []string{"jina", "tavily", "anysearch", "browser", "direct"} {
		a.findRow(name)
		a.press("enter")
	}
	a.see("at least one provider")
	w.awaitJSON(w.configPath(), `{"auto":{"fetch":["direct"]}}`)
	a.findRow("Use the default")
	a.press("enter")
	w.awaitJSON(w.configPath(), `{}`)
}

func TestJoiningAutoLeavesTheFetchOrderAlone(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.settingsScreen("providers")
	a.findRow("exa")
	a.press("enter")
	a.findRow("Add to auto")
	a.press("enter")
	w.awaitJSON(w.configPath(), `{"auto":{"search":["exa","searxng","tavily","anysearch"]}}`)
}

func TestEveryGeneralRowSavesAndClears(t *testing.T) {
	w := newKeylessWorld(t)
	w.write(w.configPath(), `{"defaults":{"mine":1}}`)
	a := w.settingsScreen("general")
	const untouched = `"defaults":{"mine":1}`
	for _, row := range []struct{ label, bad, why, typed, shown, saved string }{
		{"Result count", "21", "from 1 to 20", "12", "12 ", `"defaults":{"mine":1,"max_results":12}`},
		{
			"Allowed private hosts", "http://wiki", "no scheme or port", "wiki.corp,10.0.0.0/8", "wiki.corp, 10.0.0.0/8",
			untouched + `,"allowHosts":["wiki.corp","10.0.0.0/8"]`,
		},
		{"Search cache", "soon", "whole number", "0", "0 min ", untouched + `,"library":{"searchCacheMinutes":0}`},
		{"Page cache", "-1", "from 0 to", "60 min", "60 min ", untouched + `,"library":{"pageCacheMinutes":60}`},
		{"Library size", "0", "from 1 to", "2000", "2000 MB", untouched + `,"library":{"maxMegabytes":2000}`},
	} {
		a.findRow(row.label)
		a.enterValue(row.bad)
		a.see("Not saved", row.why)
		a.press("esc")
		a.enterValue(row.typed)
		a.seeRow(row.label, row.shown)
		w.awaitJSON(w.configPath(), "{"+row.saved+"}")
		a.enterValue("")
		w.awaitJSON(w.configPath(), "{"+untouched+"}")
	}
	for _, step := range [][3]string{
		{"Theme", "dark", `,"theme":"dark"`}, {"Theme", "light", `,"theme":"light"`}, {"Theme", "auto (default)"},
		{"History", "false", `,"library":{"history":false}`}, {"History", "true (default)"},
	} {
		a.findRow(step[0])
		a.press("enter")
		a.seeRow(step[0], step[1])
		w.awaitJSON(w.configPath(), "{"+untouched+step[2]+"}")
	}
}

func TestANewKeyIsCheckedAndOfferedAPlaceInAuto(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	a := w.settingsScreen("providers")
	a.findRow("brave")
	a.paste("a-wrong-key")
	a.see("spends one")
	a.press("enter")
	a.see("Brave refused the key. Paste a key here")
	a.lose("forage keys", "auto does not use it")
	a.paste(w.web.Service("brave").Key())
	a.press("enter")
	a.sweep("1,200 searches left", "“Add to auto” to put it first")
	a.findRow("Add to auto")
	a.press("enter")
	a.lose("auto does not use it")
	w.awaitJSON(w.configPath(),
		`{"apiKeys":{"brave":"fake-brave-key"},"auto":{"search":["brave","searxng","tavily","anysearch"]}}`)
}

func TestTheReviewShowsTheValueThatWouldApply(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("PI_CODEX_WEB_SEARCH_FRESHNESS=indexed")
	w.write(filepath.Join(w.dir, ".pi", "pi-codex-search.json"), `{"freshness":"cached"}`)
	a := w.settingsScreen("codex")
	a.press("ctrl+t", "enter")
	a.seeRow("freshness", "indexed (from env)")
	a.see("file: cached", "PI_CODEX_WEB_SEARCH_FRESHNESS outranks")
}

func TestTheHomeFolderIsMentionedOnce(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.dir = w.home
	a := w.settingsScreen("codex")
	a.see("home folder")
	if strings.Count(a.screen(), "This is your") != 1 {
		t.Errorf("the screen is:\n%s", a.screen())
	}
}
