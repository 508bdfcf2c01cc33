package settings_test

import (
	"fmt"
	"os"
	"testing"

	"forage/settings"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// The fixtures hold every key of the first release, and are never edited.
func TestTheFirstReleasesFilesOpenWhole(t *testing.T) {
	env, c := loadFrom(t, fixture(t, "v1/config.json"))
	searxng, _ := c.BaseURL("searxng", "FORAGE_SEARXNG_URL")
	key, _ := c.Key(t.Context(), "brave", "BRAVE_API_KEY")
	got := fmt.Sprintln(c.AllowHosts, c.FetchOrder, c.SearchOrder, c.MaxResults, c.History, c.LibraryMB, c.PageMinutes,
		c.SearchMinutes, c.Theme, searxng, key, c.Warnings)
	if want := "[wiki.corp 10.0.0.0/8] [direct jina] [brave tavily] 8 false 200 60 5 light https://search.example.org " +
		"brave-key-1 []\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if source := c.KeySource("exa", "EXA_API_KEY"); source != settings.InKeyring {
		t.Errorf("Exa's key is from %v", source)
	}

	project := settings.Project{Dir: t.TempDir(), Env: env}
	putFile(t, project.CodexPath(settings.ScopeHome), fixture(t, "v1/pi-codex-search.json"))
	x, err := settings.LoadCodex(project)
	got = fmt.Sprintln(x.BaseURL, x.BatchSize, x.ClientVersion, x.Enabled, x.Freshness, x.Model, x.ContextSize,
		x.Standalone, x.Warnings, err)
	if want := "https://gateway.example.org/backend-api 3 1.2.3 true cached m-1 high true [] <nil>\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
