package teatest

import (
	"path/filepath"
	"testing"

	"forage/teatest/fake"
)

func TestAKeyCommandRunsOnceAndOnlyForItsProvider(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	runs := filepath.Join(w.home, "runs")
	w.write(runs, "")
	w.web.Service("brave").SetKey("CANARY-$HOME;key")
	w.web.Service("brave").SetHits(fake.Hit{Title: "It repeats CANARY-$HOME;key", URL: "https://example.org/"})
	w.setenv("BRAVE_API_KEY=outranked")
	w.write(w.configPath(), marshal(t, object{"apiKeyCommands": object{
		"brave":  []string{"sh", "-c", `echo run >> runs; printf ' %s\r\nuser: me\n' "$0"`, "CANARY-$HOME;key"},
		"serper": []string{"sh", "-c", "echo CANARY-out; echo CANARY-err >&2; exit 3"},
	}}))
	contains(t, w.succeed("keys", "list"), "from a command")
	agent := w.resident()
	agent.call("search", searchFor("tides", "tavily"))
	if w.read(runs) != "" {
		t.Fatal("the command ran for another provider")
	}
	for _, query := range []string{"one", "two"} {
		contains(t, agent.call("search", braveSearch(query)).text(), "It repeats [redacted]")
	}
	if got := w.read(runs); got != "run\n" {
		t.Errorf("the command's log is %q", got)
	}
	failed := agent.call("search", searchFor("tides", "serper"))
	contains(t, failed.text(), "[auth]", "key command, sh,", "exit status 3")
	excludes(t, marshal(t, failed), "CANARY")
}
