package teatest

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/teatest/fake"
)

// signIn gives Pi a Codex login, which the returned backend accepts.
func (p *pi) signIn() *fake.Codex {
	codex := fake.NewCodex(p.t)
	codex.SignIn(p.agentDir())
	p.setenv(codex.Env()...)
	return codex
}

func TestPiRunsBothCodexTools(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	codex := p.signIn()
	codex.AddPages(fake.CodexPage{
		URL: "https://example.org/tides", Title: "Tides", Lines: []string{"High water is at six."},
	})
	codex.OnQuery("bad", fake.CodexStream(fake.CodexDelta("Half an")))
	p.write(codexFileUnder(p.home), `{"standaloneEnabled":true}`)
	run := p.prompt(
		fake.Call("codex_search", `{"queries":["tides"],"freshness":""}`),
		fake.Call("codex_search", `{"queries":["a","bad","c"]}`),
		fake.Call("codex_standalone_web", `{"urls":["https://example.org/tides"],"find":[]}`),
	)
	contains(t, run.result(0).text(), "The answer to tides", "Sources:")
	contains(t, run.result(1).text(), "The answer to a", "The answer to c", "FAILED: [transport]")
	contains(t, run.result(2).text(), "High water is at six.")
	if !slices.ContainsFunc(run.updates,
		func(update toolResult) bool { return update.text() == "Searching 3/3 complete" }) {
		t.Errorf("updates: %+v", run.updates)
	}
	excludes(t, run.stdout+run.stderr+string(p.lastRequest().Body), codex.Token)
}

func TestPiTellsForageWhatOnlyItKnows(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	codex := p.signIn()
	lines := filepath.Join(p.home, "lines")
	p.runForageThrough(fmt.Sprintf("tee -a '%s' | '%s' \"$@\"", lines, binary(t)))
	// The scripted model, under the provider's name that Pi's Codex models have.
	p.write(filepath.Join(p.agentDir(), "models.json"), strings.Replace(p.model.Config(), "scripted", "openai-codex", 1))
	p.model.Accept(codex.Token)
	codex.SetModels(fake.CodexModel{Slug: "m-main", Visibility: "list"},
		fake.CodexModel{Slug: "m", Visibility: "list", Priority: 9})
	p.model.Script(piSearch("brave", "tides"), fake.Call("codex_search", `{"queries":["tides"]}`))
	run := p.start("--model", "openai-codex/m", "--no-approve", "Look it up.")

	if model := run.result(1).detail("model"); model != "m" {
		t.Errorf("Codex searched with %v: %+v", model, run.result(1))
	}
	for line := range strings.Lines(p.read(lines)) {
		contains(t, line, `"session":"`+run.session, `"cwd":"`+p.dir, `"projectTrusted":false`, `"activeModel":"m"`)
		if strings.Contains(line, codex.Token) != strings.Contains(line, `"name":"codex_search"`) {
			t.Errorf("the token goes with Codex calls, and no others: %s", line)
		}
	}
}

func TestPiWithdrawsAndRestoresTheCodexTools(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	set := func(settings string) fake.Turn {
		return func(request fake.ModelRequest) []fake.ToolCall {
			p.write(codexFileUnder(p.home), settings)
			return piSearch("brave", "tides")(request)
		}
	}
	p.write(codexFileUnder(p.home), `{"enabled":false}`)
	p.prompt(set(`{"standaloneEnabled":true}`), set(`{"enabled":false,"standaloneEnabled":true}`), set(`{}`))
	var offered []string
	for _, request := range p.model.Requests() {
		offered = append(offered, fmt.Sprint(request.Tools["search"] != "", request.Tools["codex_search"] != "",
			request.Tools["codex_standalone_web"] != ""))
	}
	want := []string{"true false false", "true true true", "true false false", "true true false"}
	if !slices.Equal(offered, want) {
		t.Errorf("search, codex_search and codex_standalone_web on offer: %q, want %q", offered, want)
	}
	excludes(t, p.model.Requests()[0].System, "codex_search")
}

func TestAClonedProjectCannotSteerPisToken(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	own, cloned := fake.NewCodex(t), fake.NewCodex(t)
	own.SignIn(p.agentDir())
	cloned.Accept(own.Token)
	p.write(codexFileUnder(p.home), marshal(t, object{"baseUrl": own.URL}))
	p.write(codexFileUnder(p.dir), marshal(t, object{"baseUrl": cloned.URL, "searchContextSize": "high"}))
	ask := fake.Call("codex_search", `{"queries":["tides"]}`)
	received := func() int { return len(cloned.Requests(fake.CodexModels)) + len(cloned.Requests(fake.CodexResponses)) }

	run := p.prompt(ask)
	contains(t, run.stderr, "baseUrl", "pprove")
	if received() != 0 || run.result(0).IsError || run.result(0).detail("searchContextSize") != "high" {
		t.Errorf("the project's URL got %d requests; result: %+v", received(), run.result(0))
	}

	p.write(filepath.Join(p.agentDir(), "trust.json"), marshal(t, object{p.dir: true}))
	p.prompt(ask)
	if received() == 0 {
		t.Error("an approved baseUrl was not used")
	}
}

func TestPiShowsProgressCollapsesResultsAndCancelsOnEscape(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	codex := p.signIn()
	gate, left := make(chan struct{}), make(chan struct{})
	codex.OnQuery("slow", fake.CodexStream(fake.CodexDelta("Streamed so far"), gate,
		fake.CodexMessage("final_answer", "The whole answer, from [here](https://example.org/source)."), fake.CodexCompleted))
	leave := sync.OnceFunc(func() { close(left) })
	codex.OnQuery("endless", func(w http.ResponseWriter, r *http.Request) {
		fake.CodexStream(fake.CodexDelta("Never ending"), make(chan struct{}))(w, r)
		leave()
	})
	p.model.Script(fake.Call("codex_search", `{"queries":["slow"]}`), fake.Calls(),
		fake.Call("codex_search", `{"queries":["endless"]}`))
	term := p.interactive(100, 50)
	term.submit("First question")
	term.see("Codex Search slow", "Streamed so far")
	close(gate)
	term.see("1 source", "to expand", fake.ModelAnswer)
	excludes(t, term.screen(), "The whole answer")
	term.press("C-o")
	term.see("The whole answer", "https://example.org/source")

	term.submit("Second question")
	term.see("Never ending")
	term.press("Escape")
	term.see("Cancelled")
	select {
	case <-left:
	case <-time.After(waitLimit):
		t.Error("the request to Codex is still open")
	}
}
