package teatest

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	charmtest "github.com/charmbracelet/x/exp/teatest"

	"forage/engine"
	"forage/settings"
	"forage/ui"
)

// app is the real app, running in this process.
type app struct {
	t       testing.TB
	program *charmtest.TestModel
	engine  *engine.Engine
	frame   atomic.Pointer[string]
}

// recorder keeps the latest frame, and fails the test on any frame that overflows the window.
type recorder struct {
	tea.Model
	app  *app
	size tea.WindowSizeMsg
}

// barrier is closed when the update loop reaches it, so all sent before it has been drawn.
type barrier chan struct{}

func (r recorder) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case barrier:
		close(msg)
		return r, nil
	case tea.WindowSizeMsg:
		r.size = msg
	}
	var cmd tea.Cmd
	r.Model, cmd = r.Model.Update(msg)
	return r, cmd
}

func (r recorder) View() string {
	frame := r.Model.View()
	r.app.frame.Store(&frame)
	lines := strings.Split(frame, "\n")
	for _, line := range lines {
		if ansi.StringWidth(line) > r.size.Width || len(lines) > max(r.size.Height, 1) {
			r.app.t.Errorf("the frame overflows %dx%d:\n%s", r.size.Width, r.size.Height, frame)
			break
		}
	}
	return frame
}

// app starts the app in this world. What forage reads from the process itself (PATH, the working folder,
// the adapters' variables) needs enter first.
func (w *world) app(width, height int, options ui.Options) *app {
	if options.Caller.Project.Dir == "" {
		options.Caller.Project.Dir = w.dir
	}
	w.started = true
	if w.proxied {
		w.t.Fatal("an app in this process has no proxy, and would dial a public URL itself: use terminal")
	}
	a := &app{t: w.t, engine: engine.New(settings.NewEnv(w.env))}
	a.frame.Store(new(""))
	a.program = charmtest.NewTestModel(w.t, recorder{Model: ui.New(a.engine, options), app: a},
		charmtest.WithInitialTermSize(width, height))
	w.t.Cleanup(a.quit)
	a.see("F1")
	return a
}

func (a *app) quit() {
	_ = a.program.Quit()
	a.program.WaitFinished(a.t, charmtest.WithFinalTimeout(waitLimit))
	_ = a.engine.Close()
}

func (a *app) send(msgs ...tea.Msg) {
	for _, msg := range msgs {
		a.program.Send(msg)
	}
}

// settle returns once everything sent so far has been handled and drawn. Commands may still be running.
func (a *app) settle() {
	a.t.Helper()
	reached := make(barrier)
	a.send(reached)
	eventually(a.t, func() error {
		select {
		case <-reached:
			return nil
		default:
			return fmt.Errorf("the app has stopped:\n%s", a.screen())
		}
	})
}

// keyNamed makes the key that Bubble Tea spells so: "enter", "f2", "ctrl+o", "alt+1", "j", " ".
func keyNamed(name string) tea.KeyMsg {
	name, alt := strings.CutPrefix(name, "alt+")
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind == tea.KeySpace && name == " " {
			return tea.KeyMsg{Type: kind, Runes: []rune{' '}, Alt: alt}
		}
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind, Alt: alt}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name), Alt: alt}
}

func (a *app) press(keys ...string) {
	for _, name := range keys {
		a.send(keyNamed(name))
	}
}

func (a *app) typeText(text string) { a.press(strings.Split(text, "")...) }

// command runs what the switcher finds first for some words.
func (a *app) command(words string) {
	a.press("ctrl+k")
	a.search(words)
}

func (a *app) paste(text string) {
	a.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
}

func (a *app) resize(width, height int) { a.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// screen is the latest frame without its styles.
func (a *app) screen() string { return ansi.Strip(*a.frame.Load()) }

// see waits until one frame shows all of texts.
func (a *app) see(texts ...string) {
	a.t.Helper()
	a.settle()
	eventually(a.t, func() error { return lacking(a.screen(), texts...) })
}

// lose waits until a frame shows none of texts.
func (a *app) lose(texts ...string) {
	a.t.Helper()
	a.settle()
	eventually(a.t, func() error { return holding(a.screen(), texts...) })
}

// sweep draws the present state at awkward sizes, then at 80x24, where it must show texts.
func (a *app) sweep(texts ...string) {
	a.t.Helper()
	for _, size := range [][2]int{
		{0, 0}, {1, 1}, {8, 2}, {5, 40}, {20, 5}, {40, 12}, {200, 3}, {109, 30}, {110, 30}, {160, 45}, {300, 90}, {80, 24},
	} {
		a.resize(size[0], size[1])
	}
	a.see(texts...)
}
