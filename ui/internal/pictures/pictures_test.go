package pictures

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"forage/engine"
)

func attached(term string) (*Terminal, *strings.Builder) {
	terminal, screen := new(Terminal), new(strings.Builder)
	terminal.Attach(screen, func(name string) string { return map[string]string{"TERM": term}[name] })
	return terminal, screen
}

func TestOnlyATerminalThatNamesItselfGetsPlaceholders(t *testing.T) {
	for name, want := range map[string]bool{
		"kitty(0.28.0)": true, "kitty(1.0.0)": true, "ghostty 1.1.3": true, "kitty(0.26.5)": false, "Zellij(4100)": false,
	} {
		terminal, _ := attached("xterm-kitty")
		terminal.Ask()
		typed := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("a")}
		if _, taken := terminal.TakeReply(typed); taken {
			t.Errorf("%s: a key before the reply was lost", name)
		}
		for i, part := range []string{"P", ">", "|" + name, `\`} {
			if _, taken := terminal.TakeReply(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(part), Alt: i%3 == 0}); !taken {
				t.Errorf("%s: %q was left as a key", name, part)
			}
		}
		if _, taken := terminal.TakeReply(typed); taken || terminal.graphics.Load() != want {
			t.Errorf("%s: next key taken %v, graphics %v", name, taken, terminal.graphics.Load())
		}
	}
	if terminal, _ := attached("xterm-256color"); terminal.Ask() != nil {
		t.Error("another terminal was asked")
	}
}

// settle runs a command and those that follow from it.
func settle(g *Gallery, cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	msg := cmd()
	batch, _ := msg.(tea.BatchMsg)
	for _, next := range append(batch, g.Update(msg)) {
		settle(g, next)
	}
}

func TestTheTerminalHoldsABoundedNumberOfPicturesAndNoneAfterClose(t *testing.T) {
	terminal, screen := attached("xterm-kitty")
	terminal.graphics.Store(true)
	g := New(func(context.Context, engine.PictureRequest) (engine.Picture, error) {
		return engine.Picture{Image: image.NewRGBA(image.Rect(0, 0, 30, 30))}, nil
	}, terminal)
	held := func() int { return strings.Count(screen.String(), "a=T") - strings.Count(screen.String(), "a=d") }
	for n := range 2 * colors {
		request := Request{URL: fmt.Sprint(n), Room: image.Pt(40, 10)}
		g.Want([]Request{request}, nil)
		settle(g, g.Work())
		if got := g.Get(request); len(got.Lines) == 0 || ansi.StringWidth(got.Lines[0]) != got.Width {
			t.Fatalf("picture %d: %+v", n, got)
		}
	}
	if held() != maxKept {
		t.Errorf("the terminal holds %d", held())
	}
	g.Close()
	if held() != 0 {
		t.Errorf("the terminal still holds %d", held())
	}
}

func TestWhatIsDrawnOnNothingStandsOutFromItsBackdrop(t *testing.T) {
	for _, ink := range []color.Color{color.Black, color.White} {
		source := image.NewRGBA(image.Rect(0, 0, 2, 1))
		source.Set(0, 0, ink)
		if got := opaque(source); got.At(0, 0) == got.At(1, 0) {
			t.Errorf("%v is lost", ink)
		}
	}
}

func TestBlocksUseOnlyTheTerminalsColours(t *testing.T) {
	source := image.NewRGBA(image.Rect(0, 0, 1, 2))
	source.Set(0, 0, color.RGBA{R: 255, A: 255})
	source.Set(0, 1, color.White)
	for profile, want := range map[termenv.Profile]string{
		termenv.TrueColor: "\x1b[38;2;255;0;0;48;2;255;255;255m▀\x1b[m", termenv.ANSI256: "\x1b[38;5;196;48;5;231m▀\x1b[m",
		termenv.ANSI: "\x1b[91;107m▀\x1b[m", termenv.Ascii: "▓",
	} {
		if got := (blocks{profile, true}).draw(t.Context(), source, image.Pt(9, 9)).Lines[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
