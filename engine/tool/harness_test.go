package tool_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/engine"
	"forage/engine/tool"
	"forage/settings"
	"forage/teatest/fake"
)

type object = map[string]any

// These are for the fake services only: direct would really dial them.
var (
	tides    = fake.Hit{Title: "Tides", URL: "https://example.org/t", Snippet: "High water is at six."}
	currents = fake.Hit{Title: "Currents", URL: "https://example.org/c"}
)

// world is an engine in this process, with a scratch home, for which every service is a fake.
type world struct {
	t      *testing.T
	web    *fake.Services
	engine *engine.Engine
}

func newWorld(t *testing.T) *world {
	web, home := fake.Start(t), t.TempDir()
	env := append(web.Env(), "HOME="+home, "FORAGE_DATA_DIR="+home, "FORAGE_KEYRING=off", "FORAGE_ALLOW_HOSTS=127.0.0.1")
	w := &world{t, web, engine.New(settings.NewEnv(env))}
	t.Cleanup(func() { _ = w.engine.Close() })
	return w
}

func (w *world) configure(config string) {
	path := w.engine.Env().ConfigPath()
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(config), 0o600) != nil {
		w.t.Fatal("the config was not written")
	}
}

func (w *world) wantRequests(provider string, want int) {
	w.t.Helper()
	if got := len(w.web.Service(provider).Requests()); got != want {
		w.t.Errorf("%s had %d requests, not %d", provider, got, want)
	}
}

// result is a tool's, as a host reads it.
type result struct{ tool.Result }

func (w *world) tool(name string, arguments object) (got result) {
	call := tool.Call{Name: name, Arguments: []byte(marshal(w.t, arguments)), Caller: engine.Caller{Agent: true}}
	if err := json.Unmarshal([]byte(marshal(w.t, tool.Run(w.t.Context(), w.engine, call))), &got); err != nil {
		w.t.Fatal(err)
	}
	return got
}

func (r result) text() string { return r.Text() }
func (r result) kind() any    { return r.detail("failure", "kind") }

// detail follows keys and list indexes into the details.
func (r result) detail(path ...any) any {
	var value any = object(r.Details)
	for _, step := range path {
		if index, isIndex := step.(int); isIndex {
			value = value.([]any)[index]
		} else {
			value = value.(object)[step.(string)]
		}
	}
	return value
}

func searchFor(query string, providers ...string) object {
	return object{"query": query, "providers": providers}
}

func marshal(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func excludes(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			t.Errorf("%q is in:\n%s", bad, text)
		}
	}
}
