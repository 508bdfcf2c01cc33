package ui

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
)

// watched counts the messages that reach a model, and keeps its last view.
type watched struct {
	tea.Model
	messages atomic.Int64
	view     atomic.Value
}

func (w *watched) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	w.messages.Add(1)
	w.Model, cmd = w.Model.Update(msg)
	w.view.Store(w.View())
	return w, cmd
}

func TestAnIdleAppGetsNoMessageAndDrawsNoFrame(t *testing.T) {
	home := t.TempDir()
	file := filepath.Join(home, "tides.md")
	if err := os.WriteFile(file, []byte("High water"), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		e := engine.New(settings.NewEnv([]string{"HOME=" + home, "FORAGE_DATA_DIR=" + home, "FORAGE_KEYRING=off"}))
		defer e.Close()
		app := New(e, Options{Pane: "fetch", Input: file})
		defer app.finish()
		seen := &watched{Model: app}
		model := &idleModel{Model: seen}
		model.program = tea.NewProgram(model, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithoutSignalHandler())
		var running sync.WaitGroup
		running.Go(func() { _, _ = model.program.Run() })
		defer running.Wait()
		defer model.program.Quit()
		model.program.Send(tea.WindowSizeMsg{Width: 80, Height: 24})

		time.Sleep(time.Minute)
		before := seen.messages.Load()
		time.Sleep(time.Hour)
		model.mu.Lock()
		defer model.mu.Unlock()
		if woke := seen.messages.Load() - before; woke > 0 || model.ticker == nil || !model.lastView.IsZero() {
			t.Errorf("%d messages came, and the frame ticker is %v, last used at %v", woke, model.ticker, model.lastView)
		}
		if view := seen.view.Load().(string); !strings.Contains(view, "High water") {
			t.Errorf("the page is not shown:\n%s", view)
		}
	})
}
