package teatest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
)

var tides = fake.Hit{Title: "Tides", URL: "https://example.org/t", Snippet: "High water is at six."}
var currents = fake.Hit{Title: "Currents", URL: "https://example.org/c"}

func searchFor(query string, providers ...string) object {
	return object{"query": query, "providers": providers}
}

func TestWhenAllFailTheResultSaysSoAndKeepsItsDetails(t *testing.T) {
	w := newWorld(t)
	w.web.Behave(fake.BadKey)
	result := w.tool("search", searchFor("tides", "exa", "brave"))
	contains(t, result.text(), "FAILED: [auth] All providers failed: exa: ", "; brave: ")
	excludes(t, marshal(t, result), fake.RawText)
	if !result.IsError || result.code != 1 || result.kind() != "auth" || result.detail("providers", 1, "ok") != false {
		t.Errorf("got %+v", result)
	}
}

func TestArgumentsAsModelsWriteThem(t *testing.T) {
	w := newWorld(t)
	for _, arguments := range []string{
		`{"query":" tides ","providers":["brave"],"max_results":2,"recency":"","domains":[],"merge":null,"unknown":1}`,
		`{"query":"tides","provider":"Brave","max_results":"2"}`,
		"\ufeff" + `{"query":"tides","providers":"brave","provider":"","max_results":2.7}` + "\r\n",
	} {
		contains(t, w.pipe(arguments, "--tool", "search").stdout, "*2 results via brave*")
	}
	contains(t, w.succeed("--session", "s", "--tool", "search", `{"query":"tides","providers":["exa"]}`), "via exa")
}

func TestBadArgumentsAreRefusedBeforeAnyRequest(t *testing.T) {
	w := newKeylessWorld(t)
	for arguments, want := range map[string]string{
		`{"providers":["tavily"]}`:            `\"query\" is required`,
		`{"query":{},"providers":["tavily"]}`: "must be a string",
		`{"query":"q","providers":["tavily","bing"]}`: `no provider named \"bing\". ` +
			`Usable for search: auto, tavily, anysearch`,
		`{"query":"q","providers":["tavily","brave"]}`: "[auth] brave needs an API key. " +
			"Run `forage keys set brave`",
		`{"query":"q","providers":["jina"]}`:                         "jina cannot search",
		`{"query":"q","providers":["tavily","tavily"]}`:              "named twice",
		`{"query":"q","providers":["auto","tavily"]}`:                "stands alone",
		`{"query":"q","providers":["tavily"],"provider":"tavily"}`:   "not both",
		`{"query":"q","providers":["tavily"],"max_results":"x"}`:     "must be a number",
		`{"query":"q","providers":["tavily"],"recency":"hour"}`:      "day, week, month or year",
		`{"query":"q","providers":["tavily"],"domains":["a.org/x"]}`: "cannot have a path",
		`{"queries":["q"],"providers":["tavily"]}`:                   `\"queries\" is not an argument`,
		`["q"]`:                      "one JSON object",
		`{"query":"q",`:              "not valid JSON",
		strings.Repeat("[", 100_000): "not valid JSON",
		`{"query":"` + strings.Repeat("q", 1<<20) + `"}`: "1 MiB limit",
	} {
		out := w.pipe(arguments, "--tool", "search")
		contains(t, out.stdout, `"text":"FAILED: [`, `"isError":true`, want)
		if out.code != 2 || out.stderr != "" || strings.Count(out.stdout, "\n") != 1 {
			t.Errorf("%.60s gave %+v", arguments, out)
		}
	}
	contains(t, w.tool("serch", nil).text(), `no tool named "serch"`)
	if asked := w.web.Service("tavily").Requests(); len(asked) > 0 {
		t.Errorf("asked %v", asked)
	}
}

func TestTheListOffersOnlyUsableProviders(t *testing.T) {
	w := newKeylessWorld(t)
	w.setenv("FORAGE_SEARXNG_URL=")
	offered := func(tool int) string {
		return fmt.Sprint(dig(w.tool("list", nil).Tools[tool], "parameters", "properties", "providers", "items", "enum"))
	}
	contains(t, offered(0), "[auto tavily anysearch exa firecrawl duckduckgo stackexchange library]")
	contains(t, offered(1), "[auto tavily anysearch jina exa firecrawl direct]")
	w.write(w.configPath(), `{"apiKeys":{"serpapi":"stored-key","serper":" "}}`)
	w.setenv("BRAVE_API_KEY=from-environment")
	contains(t, offered(0), "[auto tavily anysearch exa firecrawl brave serpapi duckduckgo stackexchange library]")
}

func TestAStoredKeyComesBeforeTheEnvironments(t *testing.T) {
	w := newWorld(t)
	w.web.Service("brave").SetKey("stored-brave-key")
	w.write(w.configPath(), "\ufeff{\r\n  \"apiKeys\": {\"brave\": \" stored-brave-key \"}\r\n}\r\n")
	contains(t, w.tool("search", searchFor("tides", "brave")).text(), "5 results via brave")

	const trailingComma = "{\n  \"apiKeys\": {\"brave\": \"stored-brave-key\"},\n}\n"
	w.write(w.configPath(), trailingComma)
	result := w.tool("search", searchFor("tides", "brave"))
	contains(t, result.text(), w.configPath()+", line 2: a trailing comma")
	contains(t, fmt.Sprint(w.tool("list", nil).Warnings), "trailing comma")
	if result.code != 2 || w.read(w.configPath()) != trailingComma {
		t.Errorf("exit %d, and the file is %q", result.code, w.read(w.configPath()))
	}
}

func TestAKeyInAURLIsInNoOutputOrFile(t *testing.T) {
	w := newWorld(t)
	log := filepath.Join(w.home, "debug.log")
	w.setenv("SERPAPI_API_KEY=CANARY-77", "FORAGE_DEBUG_LOG="+log)
	serpapi := w.web.Service("serpapi")
	serpapi.SetKey("CANARY-77")
	w.succeed("search", "-p", "serpapi", "works")
	serpapi.Behave(fake.BadKey)
	for _, args := range [][]string{
		{"search", "-p", "serpapi", "tides"}, {"--tool", "search", `{"query":"tides","providers":["serpapi"]}`},
	} {
		serpapi.Next(fake.Drop)
		out := w.run(args...)
		contains(t, out.stdout+out.stderr, "forage keys set serpapi")
		excludes(t, out.stdout+out.stderr, "CANARY")
	}
	contains(t, w.read(log), "api_key=[redacted]", "status=401", "took=")
	_ = filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, _ error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "CANARY") {
			t.Errorf("the key is in %s", path)
		}
		return nil
	})
}
