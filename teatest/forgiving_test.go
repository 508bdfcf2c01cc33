package teatest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"forage/teatest/fake"
)

// In these, PAGE and OTHER stand for URLs. No reply may hold "FAILED" or "ignored".
var sloppyCalls = []struct{ tool, arguments, want string }{
	{"search", `{"query":"tides"}`, "results via searxng"},
	{"search", `{"query":"tides","providers":[],"recency":"","domains":"","merge":"","max_bytes":0}`, "via searxng"},
	{"search", `{"query":"tides","providers":"Brave","max_results":"2.5","fresh":"true"}`, "2 results via brave"},
	{"search", `{"query":"tides","providers":"[\"brave\", \"exa\"]"}`, "Results from exa"},
	{"search", `{"query":"tides","provider":"brave","providers":null,"recency":" Week","merge":[]}`, "via brave"},
	{"search", `{"query":"tides","providers":["brave"],"max_results":100}`, "limit of 20"},
	{"search", `{"query":"tides","providers":["brave"],"max_results":-3,"max_bytes":1e9}`, "1 result via brave"},
	{"fetch", `{"url":"PAGE","max_bytes":10,"links":" ","full":null}`, "High water"},
	{"fetch", `{"url":"PAGE#fees","offset":"","find":[],"outline":"false"}`, "Starts at #fees"},
	{"fetch", `{"url":"PAGE","offset":"-10"}`, ">\nMooring is free.\n<"},
	{"fetch", `{"url":[],"urls":"[\"PAGE\",\"OTHER\"]"}`, "Zebras"},
	{"fetch", `{"urls":"PAGE","find":"mooring"}`, "**Match 1"},
	{"fetch", `{"url":"PAGE","find":"[\"mooring\",\"high water\"]"}`, "**Q2 Match 1"},
	{"fetch", `{"url":"PAGE","find":"[1, 2]"}`, "Use berths [1, 2]"},
	{"fetch", `{"url":"PAGE","find":["a","b","c","d","e","f","g","h","i"]}`, "only the first 8"},
	{"search", `{"query":404,"providers":"[]","domains":"[]","fresh":"True"}`, "results via searxng"},
	{"fetch", `{"url":["PAGE#fees"],"offset":" ","find":"[]"}`, "Starts at #fees"},
	{"fetch", `{"url":"PAGE","questions":["mooring",null,2]}`, `Q2 "2"`},
	{"fetch", `{"url":"PAGE","find":["mooring",null]}`, "**Match 1"},
	{"fetch", `{"url":"PAGE","prompt":"mooring"}`, "**Match 1"},
	{"fetch", `{"url":"PAGE","question":"mooring","find":""}`, "**Match 1"},
	{"codex_search", `{"queries":"tides","freshness":"","search_context_size":"low "}`, "The answer to tides"},
	{"codex_search", `{"queries":"[\"a\",\"b\"]"}`, "The answer to b"},
	{"codex_standalone_web", `{"urls":"https://example.org/t","lineno":-1,"find":[{}],"finance":[{"type":""}]}`,
		"Slack water.\n</page "},
	{"codex_standalone_web", `{"find":"[{\"url\":\"https://example.org/t\",\"pattern\":\"Slack\"}]"}`, "Slack water."},
}

func TestEveryHostForgivesTheSameSlips(t *testing.T) {
	t.Parallel()
	for host, callAll := range map[string]func(*world, []fake.ToolCall) []string{
		"headless": func(w *world, calls []fake.ToolCall) (texts []string) {
			resident := w.resident()
			for _, call := range calls {
				texts = append(texts, resident.call(call.Name, json.RawMessage(call.Arguments)).text())
			}
			return texts
		},
		"MCP": func(w *world, calls []fake.ToolCall) (texts []string) {
			client := w.mcp(nil, "")
			for _, call := range calls {
				var arguments object
				_ = json.Unmarshal([]byte(call.Arguments), &arguments)
				text, _ := client.call(call.Name, arguments)
				texts = append(texts, text)
			}
			return texts
		},
		"Pi": func(w *world, calls []fake.ToolCall) []string {
			var turns []fake.Turn
			for _, call := range calls {
				turns = append(turns, fake.Calls(call))
			}
			p := w.pi()
			p.prompt(turns...)
			return p.lastRequest().Results
		},
	} {
		t.Run(host, func(t *testing.T) {
			w, codex := newWorld(t), fake.NewCodex(t)
			codex.SignIn(w.agentDir())
			codex.AddPages(fake.CodexPage{URL: "https://example.org/t", Title: "Tides", Lines: []string{"Slack water."}})
			w.setenv(append(codex.Env(), "FORAGE_ALLOW_HOSTS=127.0.0.1")...)
			w.write(codexFileUnder(w.home), `{"standaloneEnabled":true}`)
			urls := strings.NewReplacer(
				"PAGE", w.web.Site.Serve("/a.md", "text/markdown",
					"## Tides\n\nHigh water is at six.\n\n## Fees\n\nUse berths [1, 2].\n\nMooring is free."),
				"OTHER", w.web.Site.Serve("/b.md", "text/markdown", "Zebras cross here."))
			var calls []fake.ToolCall
			for _, call := range sloppyCalls {
				calls = append(calls, fake.ToolCall{Name: call.tool, Arguments: urls.Replace(call.arguments)})
			}
			texts := callAll(w, calls)
			for i, call := range sloppyCalls {
				if text := texts[i]; !strings.Contains(text, call.want) || strings.Contains(text, "FAILED") ||
					strings.Contains(text, "ignored") {
					t.Errorf("%s %s gave:\n%s", call.tool, call.arguments, text)
				}
			}
		})
	}
}

const signedOut = "Nobody is signed in"

func TestPiSaysThatNobodyIsSignedInUntilSomeoneIs(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.write(codexFileUnder(p.home), `{"standaloneEnabled":true}`)
	p.prompt(func(request fake.ModelRequest) []fake.ToolCall {
		fake.NewCodex(t).SignIn(p.agentDir())
		return piSearch("brave", "tides")(request)
	})
	for _, name := range []string{"codex_search", "codex_standalone_web"} {
		contains(t, p.model.Requests()[0].Tools[name], signedOut, "/login openai-codex")
		excludes(t, p.lastRequest().Tools[name], signedOut)
	}
}

func TestATokenThatOnlyPiHasCountsAsSignedIn(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.write(p.agentDir()+"/models.json", strings.Replace(p.model.Config(), "scripted", "openai-codex", 1))
	p.start("--model", "openai-codex/m", "Hello.")
	contains(t, p.lastRequest().Tools["codex_search"], "queries")
	excludes(t, p.lastRequest().Tools["codex_search"], signedOut)
}

func TestMCPSaysThatNobodyIsSignedInUntilSomeoneIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	client := w.mcp(nil, "")
	list := func() string {
		tools, err := client.ListTools(t.Context(), nil)
		return fmt.Sprint(marshal(t, tools), err)
	}
	contains(t, list(), signedOut, "codex login")
	fake.NewCodex(t).SignIn(w.agentDir())
	contains(t, list(), "codex_search")
	excludes(t, list(), signedOut)
}

func TestAPrivateSitesErrorReplyReachesOnlyThoseWhoMayReadIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	site := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		http.Error(out, `{"error":"since must be a date"}`, http.StatusUnprocessableEntity)
	}))
	defer site.Close()
	contains(t, w.run("fetch", site.URL).stderr, "HTTP 422", `The site replied: {"error":"since must be a date"}`)
	refused := w.tool("fetch", object{"url": site.URL})
	contains(t, refused.text(), "FAILED: [refused]")
	excludes(t, marshal(t, refused), "must be a date")
}
