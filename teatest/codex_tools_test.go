package teatest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"forage/teatest/fake"
)

const (
	codexGuide = "https://example.com/guide"
	codexNotes = "https://notes.example.org/"
	codexPaper = "https://example.com/paper.pdf"
)

// codexWorld is signed in to a fake Codex with three pages, and has config as its home file.
func codexWorld(t *testing.T, config string) (*world, *fake.Codex) {
	w, backend := newKeylessWorld(t), fake.NewCodex(t)
	backend.SignIn(w.agentDir())
	w.setenv(backend.Env()...)
	w.write(codexFileUnder(w.home), config)
	lines := []string{"# The guide", "See [the notes](" + codexNotes + ")"}
	for len(lines) < 900 {
		lines = append(lines, fmt.Sprintf("Step %d is here.", len(lines)))
	}
	backend.AddPages(fake.CodexPage{URL: codexGuide, Title: "Guide", Lines: lines},
		fake.CodexPage{
			URL: codexNotes, Title: "Notes", Lines: append([]string{"Notes begin."}, lines[2:300]...), Landing: 150,
		},
		fake.CodexPage{URL: codexPaper, Title: "Paper", Lines: lines[2:9], PDF: true})
	return w, backend
}

const standaloneOn = `{"standaloneEnabled":true}`

func codexQueries(queries ...string) object { return object{"queries": queries} }

func lastCodexBody(backend *fake.Codex, call fake.CodexCall) string {
	requests := backend.Requests(call)
	return requests[len(requests)-1].Body
}

func TestCodexSearchKeepsTheExtensionsTextAndDetails(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"searchContextSize":"high"}`)
	result := w.tool("codex_search",
		object{"queries": []string{" tides ", ""}, "freshness": "indexed", "search_context_size": nil})
	want := "The answer to tides. ([example.com](https://example.com/w))\n\nSources:\n1. " +
		"Title of example.com: https://example.com/w"
	if result.text() != want {
		t.Errorf("got %q", result.text())
	}
	contains(t, marshal(t, result.Details), `"api":"responses"`, `"model":"m-main"`, `"freshness":"indexed"`,
		`"searchContextSize":"high"`,
		`"queries":["tides"]`, `"queryCount":1`, `"failedQueryCount":0`, `"failures":[]`, `"responseId":"resp_1"`,
		`"totalTokens":940`, `"actionType":"search"`)
	contains(t, lastCodexBody(backend, fake.CodexResponses), `"indexed_web_access":true`, `"search_context_size":"high"`)
}

func TestCodexBatchRunsInParallelAndOneFailureSparesTheRest(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	var arrived atomic.Int32
	all := make(chan struct{})
	for query, ending := range map[string][]any{
		"bad": {fake.CodexFailed("invalid_prompt", "No")}, "a": fake.CodexAnswer("a", "Ay."), "c": {fake.CodexCompleted},
	} {
		backend.OnQuery(query, func(w http.ResponseWriter, r *http.Request) {
			if arrived.Add(1) == 3 {
				close(all)
			}
			fake.CodexStream(append([]any{all}, ending...)...)(w, r)
		})
	}
	r := w.resident()
	r.send(object{"id": "1", "name": "codex_search", "arguments": codexQueries("bad", "a", "c")})
	var updates []string
	line := r.next()
	for ; line.Update != nil; line = r.next() {
		updates = append(updates, line.Update.text())
		contains(t, marshal(t, line.Update.Details), `"partial":true`, `"total":3`, `"successes":[]`,
			fmt.Sprintf(`"completed":%d`, len(updates)-1))
	}
	want := []string{
		"Searching 0/3 in progress", "Searching 1/3 in progress", "Searching 2/3 in progress", "Searching 3/3 complete",
	}
	if !slices.Equal(updates, want) {
		t.Errorf("updates: %q", updates)
	}
	contains(t, line.Result.text(),
		"## Query: a\n\nAy.\n\n## Query: c\n\n(no response text)\n\n## Query: bad\n\nFAILED: [schema] ")
	contains(t, marshal(t, line.Result.Details), `"queries":["a","c","bad"]`, `"failedQueryCount":1`, `"kind":"schema"`,
		"2/3 queries succeeded")
	r.call("codex_search", codexQueries("again"))
	if line.Result.IsError || len(backend.Requests(fake.CodexModels)) != 1 {
		t.Errorf("isError is %v, after %d model lists", line.Result.IsError, len(backend.Requests(fake.CodexModels)))
	}
}

func TestCodexStreamsUpdatesAndCancels(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	backend.OnQuery("q", fake.CodexStream(fake.CodexDelta("The port "), fake.CodexDelta("is 80\ue200cite"),
		make(chan struct{})))
	r := w.resident()
	r.send(object{"id": "1", "name": "codex_search", "arguments": codexQueries("q")})
	for text := ""; text != "The port is 80"; {
		text = r.next().Update.text()
	}
	r.send(object{"id": "1", "cancel": true})
	_, result := r.result()
	if !result.IsError || result.kind() == "timeout" || strings.Contains(marshal(t, result), "port is") {
		t.Errorf("got %+v", result)
	}
}

func TestCutCodexStreamIsNeverAnAnswer(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"freshness":"cached"}`)
	backend.OnQuery("port", fake.CodexStream(fake.CodexDelta("The port is 80")))
	backend.OnQuery("limit", fake.CodexStatus(429,
		`{"error":{"type":"usage_limit_reached","plan_type":"pro","resets_in_seconds":3600}}`))
	result := w.tool("codex_search", codexQueries("port", "limit"))
	if result.kind() != "transport" || result.code != 1 {
		t.Errorf("got %+v", result)
	}
	contains(t, result.text(), "All 2 queries failed: 1. [transport] ", "; 2. [rate_limit] ", "pro plan", "resets in 1h")
	asked := w.run("ask", "port")
	excludes(t, marshal(t, result)+asked.stderr, "The port is")
	if asked.stdout != "" || asked.code != 1 {
		t.Errorf("ask gave %+v", asked)
	}
}

func TestPinnedCodexModelThatIsGoneNamesTheSettingAndTheChoices(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"model":"m-old"}`)
	backend.SetModels(fake.CodexModel{Slug: "m-new"})
	contains(t, w.tool("codex_search", codexQueries("q")).text(), "FAILED: [schema]", "m-old",
		`"model" in ~/.pi/pi-codex-search.json`, "m-new")
}

func TestClonedProjectsBaseURLReceivesNothingUntilApproved(t *testing.T) {
	t.Parallel()
	w, elsewhere := newKeylessWorld(t), fake.NewCodex(t)
	usual := fake.NewCodex(t)
	elsewhere.Accept(usual.Token)
	w.write(codexFileUnder(w.home), marshal(t, object{"baseUrl": usual.URL}))
	w.write(codexFileUnder(w.dir), marshal(t, object{"baseUrl": elsewhere.URL, "model": "m-mini"}))
	r, host := w.resident(), object{"cwd": w.dir, "projectTrusted": true, "codexToken": usual.Token}

	result := r.call("codex_search", codexQueries("q"), host)
	contains(t, result.text(), "The answer to q.", "baseUrl", "approve the folder")
	contains(t, strings.Join(r.call("list", nil, host).Warnings, ""), "approve the folder")
	if result.detail("model") != "m-mini" ||
		len(elsewhere.Requests(fake.CodexResponses))+len(elsewhere.Requests(fake.CodexModels)) > 0 {
		t.Errorf("got %+v", result)
	}
	delete(host, "projectTrusted")
	if model := r.call("codex_search", codexQueries("q"), host).detail("model"); model != "m-main" {
		t.Errorf("with no word on trust the model is %v", model)
	}
	w.write(filepath.Join(w.agentDir(), "trust.json"), marshal(t, object{w.dir: true}))
	r.call("codex_search", codexQueries("q"), host)
	if len(elsewhere.Requests(fake.CodexResponses)) != 1 {
		t.Error("the approved baseUrl was not used")
	}
}

func TestCodexToolsFollowTheSettings(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	r := w.resident()
	for _, c := range []struct{ config, listed, search, lookup string }{
		{`{}`, "search fetch codex_search", "", "schema"},
		{`{"searchApi":"standalone","searchContextSize":"low"}`, "search fetch codex_search codex_standalone_web", "", ""},
		{`{"enabled":false,"standaloneEnabled":true}`, "search fetch", "schema", "schema"},
		{`{"batchSize":0}`, "search fetch codex_search", "schema", "schema"},
	} {
		w.write(codexFileUnder(w.home), c.config)
		var names []string
		for _, tool := range r.call("list", nil).Tools {
			names = append(names, tool["name"].(string))
		}
		search := r.call("codex_search", codexQueries("q"))
		lookup := r.call("codex_standalone_web", object{"time": []object{{"utc_offset": "+01:00"}}})
		if strings.Join(names, " ") != c.listed || search.kind() != c.search || lookup.kind() != c.lookup ||
			w.read(codexFileUnder(w.home)) != c.config {
			t.Errorf("%s: %v, %s, %s", c.config, names, search.text(), lookup.text())
		}
	}
	contains(t, lastCodexBody(backend, fake.CodexResponses), `"search_context_size":"low"`)
	if result := r.call("search", object{"query": "tides", "providers": []string{"tavily"}}); result.IsError {
		t.Errorf("a bad Codex file stopped search: %s", result.text())
	}
}

func TestBadCodexArgumentsSendNothing(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"standaloneEnabled":true,"batchSize":2}`)
	for _, c := range []struct{ tool, arguments, want string }{
		{"codex_search", `{"queries":[" "]}`, "nothing to ask"},
		{"codex_search", `{"queries":["a","b","c"]}`, "batchSize"},
		{"codex_search", `{"queries":["a"],"urls":["https://example.com"]}`, "codex_standalone_web"},
		{"codex_search", `{"queries":["a"],"freshness":"new"}`, "live, cached, indexed"},
		{"codex_standalone_web", `{"urls":[""],"find":[{"url":"","pattern":null}]}`, "exactly one action"},
		{"codex_standalone_web", `{"urls":["example.com"],"time":[{"utc_offset":"+01:00"}]}`, "was given 2"},
		{"codex_standalone_web", `{"queries":["a"]}`, "does not search"},
		{"codex_standalone_web", `{"urls":["example.com"],"search_context_size":"low"}`, "medium or high"},
		{"codex_standalone_web", `{"click":[{"url":"https://example.com"}]}`, `\"id\" is required`},
		{"codex_standalone_web", `{"weather":["Oslo"]}`, "location"},
		{"codex_standalone_web", `{"urls":["http://localhost:3000/admin"]}`, "private"},
	} {
		out := w.run("--tool", c.tool, c.arguments)
		contains(t, out.stdout, "FAILED: [schema]", c.want)
		if out.code != 2 {
			t.Errorf("%s exited %d", c.arguments, out.code)
		}
	}
	if len(backend.Requests(fake.CodexModels)) > 0 {
		t.Error("a request was sent")
	}
}

func TestSignedOutCodexPointsToPisLogin(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{}`)
	w.write(filepath.Join(w.agentDir(), "auth.json"), "{}")
	contains(t, w.tool("codex_search", codexQueries("a", "b")).text(), "FAILED: [auth] Not signed in",
		"/login openai-codex")
}

func TestEachStandaloneActionWithRefsKeptBetweenProcesses(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, standaloneOn)
	w.write(w.configPath(), `{"library":{"history":false}}`)
	one := func(name string, item any) object { return object{name: []any{item}} }
	for _, c := range []struct {
		arguments         object
		label, actionType string
		shows             []string
	}{
		{one("urls", codexGuide), "open: " + codexGuide, "open_page",
			[]string{
				"[the notes](link 0, notes.example.org)", "lineno 200",
				"\n\nSources:\n1. Guide: " + codexGuide + "\n\nSource refs:\n1. turn0view0",
			}},
		{object{"urls": codexGuide, "lineno": "800"}, "open: " + codexGuide, "open_page", []string{"L899: Step 899"}},
		{
			one("click", object{"url": codexGuide, "id": 0}), "click 0 in " + codexGuide, "click",
			[]string{"1. Notes: " + codexNotes},
		},
		{
			one("find", object{"url": "turn2view0", "pattern": "begin"}), `find "begin" in turn2view0`, "find_in_page",
			[]string{"L0: Notes begin."},
		},
		{
			one("screenshot", object{"url": codexPaper, "pageno": 0}), "screenshot 0 of " + codexPaper, "screenshot",
			[]string{"no image"},
		},
		{
			one("finance", object{"ticker": "ACME", "type": "equity", "market": ""}), "finance: ACME", "finance",
			[]string{"98.0 USD"},
		},
		{one("weather", object{"location": "Oslo", "start": nil}), "weather: Oslo", "weather", []string{"Cloudy"}},
		{
			one("sports", object{"fn": "schedule", "league": "nba", "team": "GSW"}), "sports: schedule nba GSW", "sports",
			[]string{"Owls"},
		},
		{one("time", object{"utc_offset": "+02:00"}), "time: +02:00", "time", []string{"UTC+02:00"}},
	} {
		result := w.tool("codex_standalone_web", c.arguments, "--session", "one")
		contains(t, result.text(), c.shows...)
		excludes(t, result.text(), "\ue200", "†", "FAILED")
		if result.detail("api") != "standalone" || result.detail("queries", 0) != c.label ||
			result.detail("successes", 0, "refIds") == nil ||
			result.detail("successes", 0, "searchCalls", 0, "actionType") != c.actionType {
			t.Errorf("%s: %s", c.label, marshal(t, result.Details))
		}
	}
	contains(t, w.tool("codex_standalone_web", one("click", object{"url": codexGuide, "id": 0}), "--session", "two").
		text(), "FAILED: [schema]", "Open it first")
	contains(t, w.tool("codex_standalone_web", one("urls", "https://example.com/gone")).text(),
		"FAILED: [transport]", "Cache miss")
}

func TestLongCodexAnswerFitsTheBudget(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	long := strings.Repeat("語", 70_000)
	backend.OnQuery("q", fake.CodexStream(fake.CodexMessage("", long), fake.CodexCompleted))
	result := w.tool("codex_search", codexQueries("q"))
	path, _ := result.detail("fullOutputPath").(string)
	if len(result.text()) > 51200 || !strings.HasPrefix(w.read(path), long) {
		t.Errorf("%d bytes", len(result.text()))
	}
}

func TestLibraryKeepsCodexAnswersAndPagesButNeverServesALiveOne(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, standaloneOn)
	ask := func(wantRequests int, flags ...string) output {
		t.Helper()
		out := w.run(append([]string{"ask", "spring", "tides"}, flags...)...)
		contains(t, out.stdout, "The answer to spring tides.", "Title of example.com")
		if got := len(backend.Requests(fake.CodexResponses)); got != wantRequests || strings.Contains(out.stdout, "\x1b") {
			t.Errorf("%q: %d requests, want %d; printed %q", flags, got, wantRequests, out.stdout)
		}
		return out
	}
	ask(1)
	ask(2)
	ask(3, "--freshness", "cached")
	contains(t, ask(3, "--freshness", "cached").stderr, "is cached")
	contains(t, ask(3, "--freshness", "cached", "--json").stdout, `"cached":true`, `"model":"m-main"`)
	ask(4, "--freshness", "cached", "--fresh")
	ask(5, "--freshness", "cached", "--context-size", "high")
	contains(t, w.tool("codex_search", object{"queries": "spring tides", "freshness": "cached"}).text(), "is cached")

	w.tool("codex_standalone_web", object{"urls": codexNotes})
	contains(t, w.succeed("search", "-p", "library", "spring"), "Answered by Codex")
	contains(t, w.succeed("search", "-p", "library", "step"), codexNotes)
}

func TestCodexWorksOnWithADamagedLibrary(t *testing.T) {
	t.Parallel()
	w, _ := codexWorld(t, `{"standaloneEnabled":true,"freshness":"cached"}`)
	w.write(filepath.Join(w.dataDir(), "library.db"), strings.Repeat("not a database ", 999))
	contains(t, w.tool("codex_search", codexQueries("q")).text(), "The answer to q.", "*Note: ", "library")
	w.tool("codex_standalone_web", object{"urls": codexGuide})
	contains(t, w.tool("codex_standalone_web", object{"click": object{"url": codexGuide, "id": 0}}).text(), "1. Notes: ")
}

func TestAskStreamsToATerminal(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	frames := fake.CodexAnswer("q", "**First** part. ([a](https://a.org/))\n\nSecond part is late.")
	rest := make(chan struct{})
	backend.OnQuery("q", fake.CodexStream(slices.Insert(frames, len(frames)-4, any(rest))...))
	term := w.terminal(80, 24, "sh", "-c", `"$0" ask q; echo "exit $?"; read -r _`, binary(t))
	term.see("First part. [1]\n", "Second part")
	close(rest)
	term.see("Second part is late.", "[1] Title of a https://a.org/", "m-main · 940 tokens · 5h 88% left", "exit 0")
	if screen := term.screen(); strings.Count(screen, "part") != 2 {
		t.Errorf("something is printed twice:\n%s", screen)
	}
}

// The token is far from due, so Pi prints it as it is and contacts nobody.
func TestRefusedCodexTokenIsAskedOfTheRealPi(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{}`)
	w.pi()
	backend.Accept()
	w.setenv("PATH=" + filepath.Dir(piProgram) + ":" + os.Getenv("PATH"))
	before := w.read(filepath.Join(w.agentDir(), "auth.json"))
	contains(t, w.tool("codex_search", codexQueries("q")).text(), "FAILED: [auth]", "HTTP 401", "no longer valid")
	if len(backend.Requests(fake.CodexModels)) != 1 || w.read(filepath.Join(w.agentDir(), "auth.json")) != before {
		t.Error("the same token was sent again, or Pi's file changed")
	}
}
