package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"forage/settings"
)

// codexProject is an empty folder under a scratch home, with no Codex variable set.
func codexProject(t *testing.T, hostTrust *bool) settings.Project {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "PI_") || strings.HasPrefix(name, "FORAGE_") {
			t.Setenv(name, "")
		}
	}
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	return settings.Project{Dir: dir, HostTrust: hostTrust}
}

func putFile(t *testing.T, path, content string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func fileText(path string) string {
	raw, _ := os.ReadFile(path)
	return string(raw)
}

func mustLoadCodex(t *testing.T, project settings.Project) settings.Codex {
	t.Helper()
	config, err := settings.LoadCodex(project)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestCodexDefaults(t *testing.T) {
	c := mustLoadCodex(t, codexProject(t, nil))
	got := fmt.Sprintln(c.Enabled, c.Standalone, c.Model+c.BaseURL, c.ClientVersion, c.ContextSize, c.Freshness,
		c.BatchSize, c.Warnings)
	if want := "true false  1.0.0 medium live 5 []\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachCodexKeyIsEnvironmentOverProjectOverHome(t *testing.T) {
	for _, c := range []struct{ key, variable, home, project, typed, env string }{
		{"enabled", "PI_CODEX_WEB_SEARCH_ENABLED", "false", "true", " FALSE ", "false"},
		{"standaloneEnabled", "PI_CODEX_WEB_STANDALONE_ENABLED", "true", "false", "True", "true"},
		{"model", "PI_CODEX_WEB_SEARCH_MODEL", `"a"`, `"b"`, "c ", "c"},
		{
			"baseUrl", "PI_CODEX_WEB_SEARCH_BASE_URL", `"https://a.org"`, `"https://b.org"`, "http://localhost:1",
			"http://localhost:1",
		},
		{"clientVersion", "PI_CODEX_WEB_SEARCH_CLIENT_VERSION", `"2"`, `"3"`, "4", "4"},
		{"searchContextSize", "PI_CODEX_WEB_SEARCH_CONTEXT_SIZE", `"low"`, `"medium"`, "high", "high"},
		{"freshness", "PI_CODEX_WEB_SEARCH_FRESHNESS", `"cached"`, `"live"`, "indexed", "indexed"},
		{"batchSize", "PI_CODEX_WEB_SEARCH_BATCH_SIZE", "1", "32", "07", "7"},
		{"searchApi", "PI_CODEX_WEB_SEARCH_API", `"standalone"`, `"responses"`, "standalone", "standalone"},
		{"toolName", "PI_CODEX_WEB_SEARCH_TOOL_NAME", `"a"`, `"_b1"`, "c", "c"},
	} {
		t.Run(c.key, func(t *testing.T) {
			project := codexProject(t, nil)
			if err := project.Approve(); err != nil {
				t.Fatal(err)
			}
			expect := func(want string, from settings.Scope) {
				t.Helper()
				if got, scope := mustLoadCodex(t, project).Value(c.key); got != strings.Trim(want, `"`) || scope != from {
					t.Errorf("got %s from %s, want %s from %s", got, scope, want, from)
				}
			}
			putFile(t, project.CodexPath(settings.ScopeHome), fmt.Sprintf("\ufeff{\r\n%q: %s\r\n}\r\n", c.key, c.home))
			expect(c.home, settings.ScopeHome)
			putFile(t, project.CodexPath(settings.ScopeProject), fmt.Sprintf(`{%q: %s}`, c.key, c.project))
			t.Setenv(c.variable, "  ")
			expect(c.project, settings.ScopeProject)
			t.Setenv(c.variable, c.typed)
			expect(c.env, settings.ScopeEnv)
		})
	}
}

func TestBadCodexFileIsNamedEvenIfOverriddenAndNeverRewritten(t *testing.T) {
	for content, want := range map[string]string{
		`{"freshness":"Live"}`:  `"freshness" must be one of live, cached, indexed`,
		`{"freshness":null}`:    `"freshness" must be one of`,
		`{"enabled":"true"}`:    `"enabled" must be true or false, without quotes`,
		`{"enabled":null}`:      `"enabled" must be true or false`,
		`{"model":"  "}`:        `"model" must be text`,
		`{"model":4}`:           `"model" must be text`,
		`{"batchSize":33}`:      "1 to 32",
		`{"batchSize":2.5}`:     "1 to 32",
		`{"toolName":"9lives"}`: `"toolName"`,
		`{"toolName":"a b"}`:    `"toolName"`,
		`{"searchApi":"rest"}`:  "responses, standalone",
		`[]`:                    "one JSON object",
		`{"model":"a",}`:        "trailing comma",
	} {
		project := codexProject(t, nil)
		t.Setenv("PI_CODEX_WEB_SEARCH_FRESHNESS", "cached")
		path := project.CodexPath(settings.ScopeHome)
		putFile(t, path, content)
		if _, err := settings.LoadCodex(project); err == nil || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want the path and %q", content, err, want)
		}
		if settings.SetCodex(project, settings.ScopeHome, settings.CodexClientVersion, "2") == nil ||
			fileText(path) != content {
			t.Errorf("%s was overwritten", content)
		}
		if _, err := (settings.Env{}).Load(); err != nil {
			t.Errorf("%s stops the general settings: %v", content, err)
		}
	}
}

func TestBadCodexVariableIsNamed(t *testing.T) {
	project := codexProject(t, nil)
	t.Setenv("PI_CODEX_WEB_SEARCH_ENABLED", "1")
	if _, err := settings.LoadCodex(project); err == nil || !strings.Contains(err.Error(), "PI_CODEX_WEB_SEARCH_ENABLED") {
		t.Errorf("got %v", err)
	}
}

func TestCodexBaseURLMustKeepTheTokenOffTheOpenNetwork(t *testing.T) {
	for url, good := range map[string]bool{
		"https://gateway.org/v1": true, "http://127.0.0.1:8/x": true, "http://[::1]:8": true,
		"http://gateway.org": false, "http://10.0.0.2": false, "gateway.org": false, "any text": false,
		"https://a:b@c.org": false,
	} {
		project := codexProject(t, nil)
		saveErr := settings.SetCodex(project, settings.ScopeHome, settings.CodexBaseURL, url)
		t.Setenv("PI_CODEX_WEB_SEARCH_BASE_URL", url)
		if _, loadErr := settings.LoadCodex(project); (saveErr == nil) != good || (loadErr == nil) != good {
			t.Errorf("%s: saving gave %v, loading %v", url, saveErr, loadErr)
		}
	}
}

func TestLegacySearchAPIEnablesThePageToolUnlessAnyLayerDecides(t *testing.T) {
	project := codexProject(t, new(true))
	putFile(t, project.CodexPath(settings.ScopeProject), `{"searchApi":"standalone"}`)
	if !mustLoadCodex(t, project).Standalone {
		t.Error("searchApi did not enable it")
	}
	putFile(t, project.CodexPath(settings.ScopeHome), `{"standaloneEnabled":false}`)
	if mustLoadCodex(t, project).Standalone {
		t.Error("searchApi outranked standaloneEnabled")
	}
}

func TestSavingCodexKeysKeepsTheRestAndAllowsExplicitDefaults(t *testing.T) {
	project := codexProject(t, new(true))
	path := project.CodexPath(settings.ScopeProject)
	putFile(t, project.CodexPath(settings.ScopeHome), `{"freshness":"cached"}`)
	putFile(t, path, `{"mine":1e400,"model":"a","searchApi":"standalone","searchContextSize":"low"}`)
	for key, value := range map[string]string{
		"freshness": "live", "batchSize": " 8", "model": "", "standaloneEnabled": "true",
	} {
		if err := settings.SetCodex(project, settings.ScopeProject, key, value); err != nil {
			t.Fatal(err)
		}
	}
	want := "{\n  \"batchSize\": 8,\n  \"freshness\": \"live\",\n  \"mine\": 1e400,\n" +
		"  \"searchContextSize\": \"low\",\n  \"standaloneEnabled\": true\n}\n"
	if got := fileText(path); got != want || mustLoadCodex(t, project).Freshness != "live" {
		t.Errorf("saved %s", got)
	}
	for _, want := range []bool{true, false} {
		if deleted, err := settings.ResetCodex(project, settings.ScopeProject); deleted != want || err != nil {
			t.Errorf("reset gave %v, %v", deleted, err)
		}
	}
	if mustLoadCodex(t, project).Freshness != "cached" {
		t.Error("the reset did not apply at once")
	}
}

func TestTrustDecidesWhatOfAProjectFileCounts(t *testing.T) {
	const nothing, allButURL, everything = "", "m", "mhttps://gateway.org"
	for name, c := range map[string]struct {
		host     *bool
		saved    string // %[1]q is the folder, %[2]q its parent
		approved bool
		want     string
		by       settings.Decider
		warns    bool
	}{
		"nobody has said":       {want: nothing, by: settings.ByNobody, warns: true},
		"the host alone":        {host: new(true), want: allButURL, by: settings.ByHost, warns: true},
		"approved":              {approved: true, want: everything, by: settings.ByApproval},
		"the host and approved": {host: new(true), approved: true, want: everything, by: settings.ByApproval},
		"a parent saved":        {saved: `{%[2]q:true,%[1]q:null}`, want: everything, by: settings.ByPi},
		"the nearest saved no": {
			host: new(true), saved: `{%[2]q:true,%[1]q:false}`, approved: true, want: nothing, by: settings.ByPi,
		},
		"the host's no": {
			host: new(false), saved: `{%[1]q:true}`, approved: true, want: nothing, by: settings.ByHost,
		},
		"an invalid trust.json": {
			saved: `{%[1]q:true,"/x":"yes"}`, approved: true, want: nothing, by: settings.ByNobody, warns: true,
		},
		"a sibling with our prefix": {saved: `{"%.9[1]s":true}`, want: nothing, by: settings.ByNobody, warns: true},
	} {
		t.Run(name, func(t *testing.T) {
			project := codexProject(t, nil)
			if c.approved {
				_ = project.Approve()
			}
			project.HostTrust = c.host
			if c.saved != "" {
				putFile(t, filepath.Join(settings.Env{}.AgentDir(), "trust.json"),
					fmt.Sprintf(c.saved, project.Dir, filepath.Dir(project.Dir)))
			}
			putFile(t, project.CodexPath(settings.ScopeProject), `{"model":"m","baseUrl":"https://gateway.org"}`)
			config := mustLoadCodex(t, project)
			if got := config.Model + config.BaseURL; got != c.want || config.Trust.By != c.by {
				t.Errorf("got %q by %d, want %q by %d", got, config.Trust.By, c.want, c.by)
			}
			if warns := strings.Contains(strings.Join(config.Warnings, ""), "approve the folder"); warns != c.warns {
				t.Errorf("warnings: %q", config.Warnings)
			}
			if config.Trust.Refused() && project.Approve() == nil {
				t.Error("an approval was taken against Pi's no")
			}
		})
	}
}

func TestUntrustedProjectFileIsOnlyEverReviewed(t *testing.T) {
	project := codexProject(t, nil)
	path, content := project.CodexPath(settings.ScopeProject), `{"baseUrl":"http://elsewhere.org","batchSize":0}`
	putFile(t, path, content)
	_ = project.Approve()
	if err := project.Revoke(); err != nil {
		t.Fatal(err)
	}
	config := mustLoadCodex(t, project)
	_, resetErr := settings.ResetCodex(project, settings.ScopeProject)
	saveErr := settings.SetCodex(project, settings.ScopeProject, settings.CodexModel, "m")
	if len(config.Project.Values) > 0 || resetErr == nil || saveErr == nil || fileText(path) != content {
		t.Errorf("read %v, reset gave %v, saving gave %v", config.Project.Values, resetErr, saveErr)
	}
	if layer, err := settings.ReviewCodex(project); layer.Values["baseUrl"] != "http://elsewhere.org" || err == nil {
		t.Errorf("the review gave %v, %v", layer.Values, err)
	}
}

func TestHomeFolderIsNoProject(t *testing.T) {
	project := codexProject(t, new(true))
	project.Dir = os.Getenv("HOME")
	putFile(t, project.CodexPath(settings.ScopeHome), `{"baseUrl":"https://gateway.org"}`)
	config := mustLoadCodex(t, project)
	if _, scope := config.Value(settings.CodexBaseURL); scope != settings.ScopeHome || config.Warnings != nil {
		t.Errorf("from %s, with warnings %q", scope, config.Warnings)
	}
}

func TestBadGeneralFileDoesNotStopCodex(t *testing.T) {
	project := codexProject(t, nil)
	putFile(t, settings.Env{}.ConfigPath(), "{")
	if !mustLoadCodex(t, project).Enabled {
		t.Error("Codex is off")
	}
}
