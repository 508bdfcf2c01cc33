package settingspane

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/installer"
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
	for _, key := range []tea.KeyType{
		tea.KeyShiftTab, tea.KeyDown, tea.KeyEnter, tea.KeyEnter, tea.KeyDown, tea.KeyDown, tea.KeyEnter,
	} {
		p.Update(tea.KeyMsg{Type: key})
	}
	p.Finish()
	if config, err := (settings.Env{}).Load(); err != nil || config.Theme != "light" || config.History {
		t.Errorf("got %+v, %v", config, err)
	}
}
