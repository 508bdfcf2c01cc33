// Package panetest runs a part of the app in a test, without a terminal.
package panetest

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
)

// waitLimit bounds every wait. It is long because it only matters when a test fails.
const waitLimit = time.Minute

// Loop does Bubble Tea's job on the test's own goroutine, so that the test may look at the model between messages.
type Loop struct {
	t       testing.TB
	update  func(tea.Msg) tea.Cmd
	view    func() string
	replies chan tea.Msg
	notice  string
}

// New returns a loop around a model's update and view.
func New(t testing.TB, update func(tea.Msg) tea.Cmd, view func() string) *Loop {
	return &Loop{t: t, update: update, view: view, replies: make(chan tea.Msg)}
}

// Run starts a command. Its message is handled during a later wait.
func (l *Loop) Run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case l.replies <- cmd():
		case <-l.t.Context().Done():
		}
	}()
}

// Send handles a message now.
func (l *Loop) Send(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
		return
	case tea.BatchMsg:
		for _, cmd := range msg {
			l.Run(cmd)
		}
		return
	case pane.NoticeMsg:
		l.notice = msg.Text
	}
	l.Run(l.update(msg))
}

// Press sends keys by their names.
func (l *Loop) Press(names ...string) {
	l.t.Helper()
	for _, name := range names {
		msg, ok := keymap.ParseKey(name)
		if !ok {
			l.t.Fatalf("%q is not a key", name)
		}
		l.Send(msg)
	}
}

// Type sends text a key at a time.
func (l *Loop) Type(text string) { l.Press(strings.Split(text, "")...) }

// Screen is the view without its styles, and below it the latest notice.
func (l *Loop) Screen() string { return ansi.Strip(l.view()) + "\n" + l.notice }

// Until handles messages until a condition holds.
func (l *Loop) Until(what string, holds func() bool) {
	l.t.Helper()
	for deadline := time.After(waitLimit); !holds(); {
		select {
		case msg := <-l.replies:
			l.Send(msg)
		case <-deadline:
			l.t.Fatalf("waited in vain for %s:\n%s", what, l.Screen())
		}
	}
}

// See handles messages until the screen has every text.
func (l *Loop) See(texts ...string) {
	l.t.Helper()
	l.Until(strings.Join(texts, ", "), func() bool {
		screen := l.Screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// Engine has a home folder of its own and a hub with no model, and reads pages with direct alone.
func Engine(t testing.TB, variables ...string) *engine.Engine {
	home := t.TempDir()
	env := settings.NewEnv(append([]string{
		"HOME=" + home, "USERPROFILE=" + home, "FORAGE_DATA_DIR=" + filepath.Join(home, "data"), "FORAGE_KEYRING=off",
		"HF_ENDPOINT=" + Site(t, func(string) string { return "" }),
	}, variables...))
	for key, provider := range map[string]string{settings.KeyFetchOrder: "direct", settings.KeySearchOrder: "library"} {
		if err := env.Set(key, []string{provider}); err != nil {
			t.Fatal(err)
		}
	}
	e := engine.New(env)
	t.Cleanup(func() { _ = e.Close() })
	return e
}

// Site serves Markdown on loopback, and returns its URL. A path for which text gives "" is not found.
func Site(t testing.TB, text func(path string) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		markdown := text(r.URL.Path)
		if markdown == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/markdown")
		_, _ = w.Write([]byte(markdown))
	}))
	t.Cleanup(server.Close)
	return server.URL
}
