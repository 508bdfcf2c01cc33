// Package hosted runs one pane in a test, with the open pages and the write queue that the app would give it.
package hosted

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/ui/internal/browser"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/panetest"
	"forage/ui/internal/writequeue"
)

// Host is what a pane is made with.
type Host struct {
	Engine *engine.Engine
	Pages  *openpages.Set
	Writes *writequeue.Queue

	t testing.TB
}

// New returns a host whose engine is [panetest.Engine].
func New(t testing.TB, variables ...string) Host {
	e, writes := panetest.Engine(t, variables...), new(writequeue.Queue)
	t.Cleanup(writes.Drain)
	return Host{Engine: e, Pages: openpages.New(&browser.Web{Engine: e}, writes), Writes: writes, t: t}
}

// Pane is one that shows pages.
type Pane interface {
	pane.Pane
	Window() (w *openpages.Window, reading bool)
}

// Run sizes the pane, and returns the loop that drives it.
func (h Host) Run(p Pane, width, height int) *panetest.Loop {
	p.Resize(width, height)
	return panetest.New(h.t, func(msg tea.Msg) tea.Cmd {
		cmd := p.Update(msg)
		if _, isKey := msg.(tea.KeyMsg); !isKey {
			cmd = tea.Batch(cmd, h.Pages.Update(msg), h.Writes.Update(msg))
		}
		window, reading := p.Window()
		arranged, _ := window.Arrange(reading, width, height)
		return tea.Batch(cmd, arranged)
	}, p.View)
}
