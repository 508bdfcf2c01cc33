package reader

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"forage/engine/passages"
	"forage/providers/markdown"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
)

// host runs a reader's commands as a program would, but one at a time.
type host struct {
	*Model
	t       testing.TB
	pending []tea.Cmd
	events  []Event
	// sent holds the messages meant for the root model.
	sent []tea.Msg
}

const pageURL = "https://example.org/docs/page"

func rankByWords(_ context.Context, query string, sources ...*markdown.Document) (*passages.Ranking, error) {
	return passages.Rank(query, sources...), nil
}

func newHost(t testing.TB, width, height int) *host {
	h := &host{Model: New(rankByWords), t: t}
	h.run(h.SetSize(width, height))
	return h
}

func show(t testing.TB, text string, width, height int) *host {
	h := newHost(t, width, height)
	h.run(h.Reset(Content{URL: pageURL, Title: "The Page", Document: markdown.Parse(text)}, 0))
	return h
}

func inColour(t testing.TB) {
	before := lipgloss.ColorProfile()
	lipgloss.SetColorProfile(termenv.TrueColor)
	t.Setenv("GLAMOUR_STYLE", "")
	t.Cleanup(func() { lipgloss.SetColorProfile(before) })
}

func (h *host) queue(cmd tea.Cmd) {
	if cmd != nil {
		h.pending = append(h.pending, cmd)
	}
}

func (h *host) send(msg tea.Msg) {
	cmd, event := h.Update(msg)
	h.queue(cmd)
	if event != nil {
		h.events = append(h.events, event)
	}
}

// step runs the ith pending command.
func (h *host) step(i int) {
	cmd := h.pending[i]
	h.pending = append(h.pending[:i], h.pending[i+1:]...)
	h.handle(cmd())
}

func (h *host) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.BatchMsg:
		h.pending = append(h.pending, msg...)
	case parsedMsg, styledMsg, resumeFindMsg, rankedMsg, slowRankingMsg, pipedMsg:
		h.send(msg)
	default:
		h.sent = append(h.sent, msg)
	}
}

// run runs a command and all that follows from it.
func (h *host) run(cmd tea.Cmd) {
	for h.queue(cmd); len(h.pending) > 0; {
		h.step(0)
	}
}

// untilShown runs only as much as the frame waits for.
func (h *host) untilShown(cmd tea.Cmd) {
	for h.queue(cmd); !h.frame.upToDate; {
		h.step(0)
	}
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "shift+tab": tea.KeyShiftTab,
	"backspace": tea.KeyBackspace,
	"up":        tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "pgdown": tea.KeyPgDown,
	"ctrl+r": tea.KeyCtrlR, "ctrl+o": tea.KeyCtrlO,
}

// keyMsg takes a key's name, an action's, or text.
func keyMsg(name string) tea.KeyMsg {
	if name == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune(name)}
	}
	if kind, found := namedKeys[name]; found {
		return tea.KeyMsg{Type: kind}
	}
	for _, action := range keymap.Actions() {
		if action.Name() == name {
			return action.Press()
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func click(x, y int) tea.MouseMsg {
	return tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonLeft, Action: tea.MouseActionPress}
}

func (h *host) keys(names ...string) {
	for _, name := range names {
		h.send(keyMsg(name))
		h.run(nil)
	}
}

func (h *host) screen() string { return ansi.Strip(h.View()) }

func (h *host) topLine() string {
	top, _, _ := strings.Cut(h.screen(), "\n")
	return strings.Trim(top, " ▌─")
}

func (h *host) wantOnScreen(text string) {
	h.t.Helper()
	if !strings.Contains(h.screen(), text) {
		h.t.Fatalf("%q is not on the screen:\n%s", text, h.screen())
	}
}

func (h *host) wantOffScreen(text string) {
	h.t.Helper()
	if strings.Contains(h.screen(), text) {
		h.t.Fatalf("%q is on the screen:\n%s", text, h.screen())
	}
}

func (h *host) wantStatus(text string) {
	h.t.Helper()
	if status := ansi.Strip(h.Status()); !strings.Contains(status, text) {
		h.t.Fatalf("the status is %q, want %q in it", status, text)
	}
}

func (h *host) wantFit() {
	h.t.Helper()
	lines := strings.Split(h.View(), "\n")
	if len(lines) > max(h.height, 1) || lipgloss.Width(h.View()) > h.width {
		h.t.Fatalf("the view does not fit %dx%d:\n%s", h.width, h.height, h.screen())
	}
}

func (h *host) wantNotice(text string) {
	h.t.Helper()
	if notice := last[pane.NoticeMsg](h, h.sent); !strings.Contains(notice.Text, text) {
		h.t.Fatalf("the notice is %q, want %q in it", notice.Text, text)
	}
}

func all[T, Any any](list []Any) (found []T) {
	for _, item := range list {
		if item, ok := any(item).(T); ok {
			found = append(found, item)
		}
	}
	return found
}

func last[T, Any any](h *host, list []Any) T {
	h.t.Helper()
	found := all[T](list)
	if len(found) == 0 {
		h.t.Fatalf("no %T among %v", found, list)
	}
	return found[len(found)-1]
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// numbered repeats a format, which uses %[1]d, for 1 to count.
func numbered(format string, count int) string {
	var out strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

const section = "## Section %[1]d\n\n" +
	"A task that runs **too long** raises [`TimeoutError`](errors#e%[1]d), which the *caller* may catch. " +
	"The deadline is kept by the event loop, and can be moved at any time before it passes, as the " +
	"[guide](https://example.org/guide/%[1]d) explains with several examples.\n\n" +
	"- First point of part %[1]d, with `code`\n- Second point\n  1. nested and numbered\n\n" +
	"```python\nasync def main():\n    async with asyncio.timeout(%[1]d):\n" +
	"        await work(\"now\")  # may be cancelled\n```\n\n" +
	"> A note, quoted for emphasis. 日本語の文もあります。\n\n" +
	"| Name | Default | Meaning |\n|---|--:|---|\n| delay | %[1]d | Seconds to wait |\n| loop | none | Where to run |\n\n"

// manual is a text of every kind of block, of about a size.
func manual(size int) string { return numbered(section, max(size/(len(section)-20), 1)) }
