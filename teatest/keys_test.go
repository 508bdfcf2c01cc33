package teatest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"forage/teatest/fake"
)

// wantInNoFile fails if any file under the home folder holds secret.
func (w *world) wantInNoFile(secret string) {
	w.t.Helper()
	_ = filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(w.read(path), secret) {
			w.t.Errorf("%s holds the key", path)
		}
		return nil
	})
}

func (w *world) wantKeyState(provider, state string) {
	w.t.Helper()
	list := w.succeed("keys", "list")
	if !regexp.MustCompile(`(?m)^` + provider + ` .*  ` + state + `  `).MatchString(list) {
		w.t.Errorf("%s is not %q in:\n%s", provider, state, list)
	}
}

func TestKeysAreSetListedAndCleared(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.wantKeyState("brave", "needs a key")
	w.wantKeyState("tavily", "keyless")
	w.setenv("BRAVE_API_KEY=from-the-shell")
	w.wantKeyState("brave", "environment")
	key := w.web.Service("brave").Key()
	for _, pasted := range []string{key, "\ufeff " + key + "\r\n", `export BRAVE_API_KEY="` + key + "\"\n"} {
		w.write(w.configPath(), `{"apiKeys":{"gone":"old"},"future":true}`)
		out := w.pipe(pasted, "keys", "set", "Brave")
		contains(t, out.stdout, "Stored the brave key in ~/.pi/agent/extensions/pi-search/config.json")
		excludes(t, out.stdout+out.stderr, key)
		w.awaitJSON(w.configPath(), marshal(t, object{"apiKeys": object{"gone": "old", "brave": key}, "future": true}))
	}
	w.wantKeyState("brave", "stored in the file")
	w.succeed("search", "-p", "brave", "tides")
	contains(t, w.succeed("keys", "clear", "brave"), "Cleared", "BRAVE_API_KEY is used")
	contains(t, w.succeed("keys", "clear", "brave"), "No brave key was stored")
	w.wantInNoFile(key)
}

func TestKeysRefusesMisuseWithoutRepeatingTheKey(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	for _, row := range [][3]string{
		{"", "set brave SECRET-1", "never from an argument"},
		{"", "set SECRET-1", "Name one of: tavily"},
		{"", "SECRET-1", "list, set, clear"},
		{"SECRET-1", "set direct", "Name one of"},
		{" \n", "set brave", "empty"},
		{"SECRET-1\nSECRET-2", "set brave", "line break"},
		{strings.Repeat("SECRET-1", 4000), "set brave", "16 KiB"},
	} {
		out := w.pipe(row[0], strings.Fields("keys "+row[1])...)
		if out.code != 2 || !strings.Contains(out.stderr, row[2]) || strings.Contains(out.stdout+out.stderr, "SECRET") {
			t.Errorf("keys %s: got %+v", row[1], out)
		}
	}
	w.wantNoFile(w.configPath())
}

func TestKeysCheckSpendsNothingUnasked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	out := w.run("keys", "check")
	contains(t, out.stdout, "tavily", " ms  900 credits left", "searxng")
	contains(t, out.stderr, "anysearch, jina, exa, brave", "--yes")
	alone := w.run("keys", "check", "exa")
	if out.code != 0 || alone.code != 2 || len(w.web.Service("exa").Requests()) > 0 {
		t.Errorf("got %+v and %+v", out, alone)
	}
	w.web.Service("exa").Behave(fake.BadKey)
	out = w.run("keys", "check", "--yes", "exa", "brave")
	contains(t, out.stdout, "exa    auth", "forage keys set exa", "1,200 searches left")
	if out.code != 1 {
		t.Errorf("exited %d", out.code)
	}
}

func TestARefusedKeyIsInNoOutputOrFile(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.setenv("SERPAPI_API_KEY=CANARY-77", "FORAGE_DEBUG_LOG="+filepath.Join(w.home, "debug.log"))
	for _, command := range []string{
		"keys check serpapi", "search -p serpapi tides", `--tool search {"query":"tides","providers":["serpapi"]}`,
	} {
		w.web.Service("serpapi").Next(fake.Drop)
		out := w.run(strings.Fields(command)...)
		contains(t, out.stdout+out.stderr, "refused the key")
		excludes(t, out.stdout+out.stderr, "CANARY")
	}
	w.wantInNoFile("CANARY")
}

func TestASilentKeyringCostsOneShortWait(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	dir, err := os.MkdirTemp(buildDir, "") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	bus, err := net.Listen("unix", filepath.Join(dir, "bus")) // it connects, and never says a word
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	w.setenv("FORAGE_KEYRING=", "DBUS_SESSION_BUS_ADDRESS=unix:path="+bus.Addr().String())
	w.write(w.configPath(), `{"keyring":{"brave":"2026-01-01T00:00:00Z"}}`)
	agent := w.resident()
	// Only the first search waits.
	for _, why := range []string{"within the limit", "an earlier request"} {
		got := agent.call("search", braveSearch(fmt.Sprint("tides ", agent.calls)))
		contains(t, got.text(), "Tide tables 1")
		contains(t, marshal(t, got), "the keyring did not answer "+why)
	}
	excludes(t, marshal(t, agent.call("search", object{"query": "tides", "providers": []string{"exa"}})), "keyring")
}

func TestAKillInMidSaveLeavesAValidFile(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	ballast := strings.Repeat("x", 2<<20) // so that the write lasts long enough to be hit
	w.write(w.configPath(), marshal(t, object{"apiKeys": object{"exa": "kept"}, "ballast": ballast}))
	halfWritten := func() []string {
		paths, _ := filepath.Glob(w.configPath() + "?*")
		return paths
	}
	eventually(t, func() error {
		saver := w.command("keys", "set", "brave")
		saver.Stdin = strings.NewReader("new-key")
		if err := saver.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- saver.Wait() }()
		for len(ended) == 0 && len(halfWritten()) == 0 {
		}
		_ = saver.Process.Kill()
		<-ended
		if len(halfWritten()) == 0 {
			return fmt.Errorf("every save finished before its kill")
		}
		return nil
	})
	var config struct {
		APIKeys map[string]string
		Ballast string
	}
	if err := json.Unmarshal([]byte(w.read(w.configPath())), &config); err != nil || config.APIKeys["exa"] != "kept" ||
		config.Ballast != ballast {
		t.Fatalf("got keys %v, %v", config.APIKeys, err)
	}
	if info, _ := os.Stat(halfWritten()[0]); info.Mode().Perm() != 0o600 {
		t.Errorf("the unfinished file's mode is %v", info.Mode())
	}
	contains(t, w.succeed("keys", "clear", "exa"), "Cleared")
}

// noPrograms makes what is shown the same whatever the machine has installed.
var noPrograms = []string{"PATH=/nowhere", "FORAGE_CHROME=/nowhere/chromium"}

func TestSettingsStatusGivesValuesAndOrigins(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.piDecides(true)
	for _, entry := range w.web.KeylessEnv() {
		name, _, _ := strings.Cut(entry, "=")
		w.setenv(name + "=") // the services' ports vary, and nothing is called
	}
	w.setenv("PI_CODEX_WEB_SEARCH_MODEL=m-env", "FORAGE_ALLOW_HOSTS=wiki.corp")
	w.setenv(noPrograms...)
	w.write(codexFileUnder(w.dir), `{"freshness":"cached","batchSize":9}`)
	w.write(codexFileUnder(w.home), `{}`)
	w.write(w.configPath(),
		"\ufeff{\r\n\"defaults\": {\"max_results\": 8},\r\n\"baseUrls\": {\"searxng\": \"http://localhost:8888\"}}\r\n")
	status := w.succeed("settings", "status")
	golden.RequireEqual(t, []byte(regexp.MustCompile(`account = .*`).ReplaceAllString(status, "account = …")))
	if piped := w.succeed("settings"); piped != status {
		t.Errorf("in a pipe, got:\n%s", piped)
	}
	w.write(w.configPath(), "{")
	if codex := w.succeed("settings", "status", "codex"); !strings.HasPrefix(status, codex) {
		t.Errorf("for Codex alone, got:\n%s", codex)
	}
	if out := w.run("settings", "stats"); out.code != 2 || !strings.Contains(out.stderr, "status, reset") {
		t.Errorf("got %+v", out)
	}
}

func TestABadSettingsFileIsNamedAndNeverOverwritten(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	const broken = "{\n  \"apiKeys\": {\"exa\": \"SECRET-1\"},\n}\n"
	w.write(w.configPath(), broken)
	for _, command := range []string{"settings status", "keys list", "keys set brave", "keys clear exa"} {
		out := w.pipe("new-key", strings.Fields(command)...)
		contains(t, out.stderr, w.configPath()+", line 2", "trailing comma")
		if out.code != 2 || w.read(w.configPath()) != broken || strings.Contains(out.stdout+out.stderr, "SECRET") {
			t.Errorf("%s: got %+v", command, out)
		}
	}
}

func TestResetFromAScriptMustNameItsFile(t *testing.T) {
	t.Parallel()
	w := newKeylessWorld(t)
	w.write(codexFileUnder(w.home), `{not even JSON`)
	for _, command := range []string{"settings reset", "settings reset home", "settings reset --yes"} {
		if out := w.pipe("y\n", strings.Fields(command)...); out.code != 2 {
			t.Errorf("%s: got %+v", command, out)
		}
	}
	contains(t, w.succeed("settings", "reset", "home", "--yes"), "Deleted "+codexFileUnder(w.home))
	contains(t, w.succeed("settings", "reset", "home", "--yes"), "no home file")
}
