package teatest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"forage/providers/wire"
	"forage/teatest/fake"
)

func piSearch(provider, query string) fake.Turn {
	return fake.Call("search", fmt.Sprintf(`{"query":%q,"providers":[%q]}`, query, provider))
}

// pointExtensionAt changes where the installed extension looks for forage.
func (p *pi) pointExtensionAt(path string) {
	p.write(p.extensionPath("forage.ts"), strings.Replace(p.read(p.extensionPath("forage.ts")), binary(p.t), path, 1))
}

// runForageThrough makes the extension run a shell script in forage's place.
func (p *pi) runForageThrough(commands string) {
	script := filepath.Join(p.home, "my tools", "forage")
	p.write(script, "#!/bin/sh\n"+commands+"\n")
	if err := os.Chmod(script, 0o700); err != nil {
		p.t.Fatal(err)
	}
	p.pointExtensionAt(script)
}

// logStarts records "pid arguments" for each start of forage, and returns a reader of those lines.
func (p *pi) logStarts() func() []string {
	log := filepath.Join(p.home, "starts")
	p.write(log, "")
	p.runForageThrough(fmt.Sprintf("echo $$ \"$@\" >> '%s'\nexec '%s' \"$@\"", log, binary(p.t)))
	return func() []string { return strings.FieldsFunc(p.read(log), func(r rune) bool { return r == '\n' }) }
}

func startedPID(start string) int {
	pid, _ := strconv.Atoi(strings.Fields(start)[0])
	return pid
}

func TestPiSearchesAndFetchesThroughOneProcess(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	starts := p.logStarts()
	p.setenv("FORAGE_ALLOW_HOSTS=127.0.0.1")
	page := p.web.Site.Serve("/notes", "text/markdown", "# Tides\n\nHigh water\u2028is at six. 潮")
	p.web.Service("exa").Behave(fake.BadKey)
	run := p.prompt(
		fake.Call("search",
			`{"query":"tides","provider":"brave","recency":"","domains":[],"max_results":"2","max_bytes":0,"merge":null}`),
		fake.Call("fetch", fmt.Sprintf(`{"url":%q,"providers":["direct"]}`, page)),
		piSearch("exa", "tides"),
		fake.Calls(fake.ToolCall{Name: "search", Arguments: `{"query":"a","providers":["tavily"]}`},
			fake.ToolCall{Name: "search", Arguments: `{"query":"b","providers":["serper"]}`}),
	)
	contains(t, run.result(0).text(), "*2 results via brave*", "Tide tables 1")
	contains(t, run.result(1).text(), "High water", "is at six. 潮")
	failed := run.result(2)
	if !failed.IsError || failed.kind() != "auth" || failed.detail("providers", 0, "name") != "exa" {
		t.Errorf("the failure lost its details: %+v", failed)
	}
	contains(t, strings.Join(p.lastRequest().Results, "\n"), "via brave", "High water", "FAILED: [auth]",
		"via tavily", "via serper")
	requests := p.model.Requests()
	if fmt.Sprint(requests[0].System, requests[0].Tools) != fmt.Sprint(p.lastRequest().System, p.lastRequest().Tools) {
		t.Error("the prompt changed though no setting did")
	}
	if len(starts()) != 1 || run.stderr != "" {
		t.Fatalf("starts: %q; stderr: %s", starts(), run.stderr)
	}
	awaitExit(t, startedPID(starts()[0]))
}

func TestPiOutlivesAKilledForage(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	starts := p.logStarts()
	brave := p.web.Service("brave")
	brave.Next(fake.Stall)
	go func() {
		for len(brave.Requests()) == 0 && t.Context().Err() == nil {
			_ = wire.Sleep(t.Context(), 5*time.Millisecond)
		}
		if t.Context().Err() == nil {
			process, _ := os.FindProcess(startedPID(starts()[0]))
			_ = process.Signal(syscall.SIGKILL)
		}
	}()
	run := p.prompt(piSearch("brave", "first"), piSearch("brave", "second"))
	if killed := run.result(0); !killed.IsError || killed.kind() != "transport" {
		t.Errorf("the call under way gave %+v", killed)
	}
	contains(t, run.result(0).text(), "FAILED", "SIGKILL", "try again")
	contains(t, run.result(1).text(), "results via brave")
	if len(starts()) != 2 {
		t.Errorf("starts: %q", starts())
	}
}

// The script stands in for forage on Windows: any signal ends it at once, before it can record a clean exit.
func TestPiStopsForageOnWindowsWithoutASignal(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	exit := filepath.Join(p.home, "exit")
	p.write(exit, "killed")
	p.runForageThrough(fmt.Sprintf("'%s' \"$@\"\necho $? > '%s'", binary(t), exit))
	// Extensions are told of the shutdown in the order of their names.
	p.write(p.extensionPath("a-windows.ts"),
		`export default (pi) => pi.on("session_shutdown", () => void Object.defineProperty(process, "platform", `+
			`{ value: "win32" }))`)
	brave := p.web.Service("brave")
	brave.Next(fake.Stall)
	p.model.Script(piSearch("brave", "tides"))
	command := exec.CommandContext(t.Context(), piProgram, "--mode", "json", "--model", fake.ModelName, "Look it up.")
	command.Env, command.Dir = p.env, p.dir
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() error { return lacking(fmt.Sprint(brave.Requests()), "tides") })
	_ = command.Process.Signal(syscall.SIGTERM)
	_ = command.Wait()
	if got := p.read(exit); got != "0\n" {
		t.Errorf("forage's exit: %q", got)
	}
}

func TestPiOffersAnAdapterAsSoonAsItIsSaved(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.setenv("WIKI_API_KEY=wiki-key-123", "WIKI_URL="+p.serveWiki("wiki-key-123"))
	run := p.prompt(
		func(request fake.ModelRequest) []fake.ToolCall {
			excludes(t, request.Tools["search"], "wiki")
			p.write(p.adapterPath("wiki.ts"), p.documentedAdapter())
			p.write(p.adapterPath("broken.ts"), `import fs from "node:fs"; export default fs`)
			return piSearch("brave", "tides")(request)
		},
		piSearch("wiki", "failover"),
	)
	contains(t, p.lastRequest().Tools["search"], `"wiki"`, "internal runbooks")
	contains(t, run.result(1).text(), "*1 result via wiki*", "[Runbook: failover](https://wiki.example.org/1)")
	if strings.Count(run.stderr, "broken.ts was skipped") != 1 {
		t.Errorf("want one warning, got: %s", run.stderr)
	}
}

func TestPiCarriesOnWhenForageHasMoved(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	gone := filepath.Join(p.home, "gone", "forage")
	p.pointExtensionAt(gone)
	node, _ := exec.LookPath("node")
	bin := filepath.Join(p.home, "bin")
	if err := errors.Join(os.Mkdir(bin, 0o700), os.Symlink(node, filepath.Join(bin, "node"))); err != nil {
		t.Fatal(err)
	}
	p.setenv("PATH=" + bin)
	run := p.start("/search", "Hello.")
	contains(t, run.stderr, gone, "forage pi install")
	contains(t, run.stdout, fake.ModelAnswer)
	if tools := p.lastRequest().Tools; tools["search"] != "" || tools["read"] == "" {
		t.Errorf("tools: %v", tools)
	}

	if err := os.Symlink(binary(t), filepath.Join(bin, "forage")); err != nil {
		t.Fatal(err)
	}
	contains(t, p.prompt(piSearch("brave", "tides")).result(0).text(), "via brave")
}

func TestPiCarriesOnWhenForageCannotRun(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.runForageThrough("echo 'not JSON'; echo null; echo 'a broken build' >&2; exit 3")
	run := p.prompt()
	contains(t, run.stderr, "exit 3", "a broken build")
	contains(t, run.stdout, fake.ModelAnswer)
}

// An installed extension is not rewritten by an upgrade, so whatever a released one sends must go on
// working. Add to this test; change nothing in it.
func TestWhatReleasedExtensionsSendStillWorks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	host := w.resident()
	context := `"context":{"cwd":` + marshal(t, w.dir) + `,"session":"s1","projectTrusted":true,"activeModel":"m"}`
	host.send(`{"id":"1","name":"list",` + context + `}`)
	id, listing := host.result()
	for _, field := range []string{"name", "label", "description", "promptSnippet", "promptGuidelines", "parameters"} {
		if id != "1" || listing.Tools[0][field] == nil {
			t.Errorf("reply %v lacks %s", id, field)
		}
	}
	host.send(`{"id":"1","cancel":true}`)
	host.send(`{"id":"2","name":"search","arguments":{"query":"tides","providers":["brave"]},` + context + `}`)
	if id, result := host.result(); id != "2" || result.IsError || result.detail("summary") == nil {
		t.Errorf("reply %v: %+v", id, result)
	}
	for _, command := range []string{
		"keys list", "settings status", "settings status codex", "settings reset home --yes", "settings reset project --yes",
		"--brief=b settings providers", "--brief=b settings codex",
	} {
		w.succeed(strings.Fields("--session=s1 --project-trusted=true " + command)...)
	}
	for _, command := range []string{"--brief=b", "--brief=b open -- --tool"} {
		contains(t, w.run(strings.Fields("--session=s1 --project-trusted=true "+command)...).stderr, "needs a terminal")
	}
}

func TestPiWarnsOfExtensionsThatHoldOurNames(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	const tool = `pi.registerTool({ name: %q, label: "x", description: "x", parameters: { type: "object" }, execute: ` +
		`async () => ({ content: [] }) })`
	// Extensions load in the order of their names, so these fall on both sides of forage.ts.
	for name, body := range map[string]string{
		"a-early.js":   `pi.on("session_start", () => ` + fmt.Sprintf(tool, "codex_search") + `)`,
		"z-at-load.js": fmt.Sprintf(tool, "fetch"),
		"z-command.js": `pi.registerCommand("codex-search-settings", { handler: async () => {} })`,
		"z-other.js":   fmt.Sprintf(tool, "unrelated"),
	} {
		p.write(p.extensionPath(name), "export default function (pi) { "+body+" }")
	}
	run := p.prompt()
	contains(t, run.stderr, "a-early.js also registers codex_search", "z-at-load.js also registers fetch",
		"z-command.js also registers /codex-search-settings")
	if strings.Count(run.stderr, "also registers") != 3 {
		t.Errorf("want three warnings, got: %s", run.stderr)
	}
}

func TestPiCommandsPrintAStatusWithoutATerminal(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	starts := p.logStarts()
	run := p.start("--no-approve", "/search", "/codex-search-settings", "/forage tides", "/codex-search-settings reset",
		"/codex-search-settings what")
	contains(t, run.stderr, "BRAVE_API_KEY", "freshness", "forage settings reset", "takes status or reset")
	host := "--session=" + run.session + " --project-trusted=false "
	contains(t, strings.Join(starts(), "\n"), host+"keys list", host+"settings status codex")
	if len(p.model.Requests()) != 0 {
		t.Error("a command reached the model")
	}
}

func TestDefaultToolsAddLittleToAModelRequest(t *testing.T) {
	t.Parallel()
	const budget = 3800
	for name, world := range map[string]func(testing.TB) *world{"no keys": newKeylessWorld, "every key": newWorld} {
		t.Run(name, func(t *testing.T) {
			p := world(t).pi()
			p.prompt()
			with := p.lastRequest()
			p.succeed("pi", "uninstall")
			p.prompt()
			without := p.lastRequest()
			added := len(with.Body) - len(without.Body)
			t.Logf("%d bytes", added)
			if added > budget || len(with.Tools) != len(without.Tools)+3 {
				t.Errorf("%d tools add %d bytes; the budget for three is %d", len(with.Tools)-len(without.Tools), added, budget)
			}
			contains(t, with.System, "- search: ", "- fetch: ", "- codex_search: ")
			contains(t, with.Tools["fetch"], "auto", "direct", "offset", "find")
		})
	}
}

func TestPiTellsTheUserOnceOfALibraryInTrouble(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.dataDir(), "library.db"), strings.Repeat("not a database\n", 500))
	search := fake.Call("search", `{"query":"tides","providers":["brave"]}`)
	run := w.pi().prompt(search, search)
	contains(t, run.result(1).text(), "5 results via brave")
	if strings.Count(run.stderr, "is damaged") != 1 {
		t.Errorf("stderr: %s", run.stderr)
	}
}
