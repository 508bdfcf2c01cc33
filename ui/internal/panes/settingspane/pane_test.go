package settingspane

import (
	"os"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers/programs"
	"forage/settings"
	"forage/ui/internal/installer"
	"forage/ui/internal/pane"
	"forage/ui/internal/panetest"
)

func TestSearchRanksLabelsAsPiDoes(t *testing.T) {
	rows := New(nil, engine.Caller{}, nil, false).codexRows()
	for typed, want := range map[string]string{
		"se":       "Search context size, Base URL, Max batch size, Config scope, Standalone web tool, Freshness",
		"URL/base": "Base URL",
		"size max": "Max batch size",
		"zz":       "",
	} {
		var labels []string
		for _, r := range filterRows(rows, typed) {
			labels = append(labels, r.label)
		}
		if got := strings.Join(labels, ", "); got != want {
			t.Errorf("%q gives %s, want %s", typed, got, want)
		}
	}
}

func TestFinishSavesWhatWasTypedJustBeforeTheEnd(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "PI_CODING_AGENT_DIR", "CODEX_HOME", "FORAGE_DATA_DIR"} {
		t.Setenv(name, home)
	}
	e := engine.New(settings.Env{})
	defer e.Close()
	p := New(e, engine.Caller{}, installer.New(e), true)
	p.Show() // no command is ever run, as when the program has quit
	p.Update(pane.GoToMsg{Input: "general"})
	for _, key := range []tea.KeyType{
		tea.KeyDown, tea.KeyEnter, tea.KeyEnter, tea.KeyDown, tea.KeyDown, tea.KeyEnter,
	} {
		p.Update(tea.KeyMsg{Type: key})
	}
	p.Finish()
	if config, err := (settings.Env{}).Load(); err != nil || config.Theme != "light" || config.History {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestChromiumsRowSaysWhenItWillNotRun(t *testing.T) {
	program, err := os.Executable()
	if err != nil || os.Geteuid() != 0 {
		t.Skip("only root is refused")
	}
	env := panetest.Engine(t, "FORAGE_CHROME="+program).Env()
	for _, noSandbox := range []bool{false, true} {
		if err := env.Set(settings.KeyNoSandbox, noSandbox); err != nil {
			t.Fatal(err)
		}
		r := programRows(env)[slices.Index(programs.All(), programs.Chromium)]
		warned := strings.Contains(r.value, "will not run") && strings.Contains(r.about, "No sandbox")
		if warned == noSandbox {
			t.Errorf("with noSandbox %v: %s. %s", noSandbox, r.value, r.about)
		}
	}
}
