package widgets

import (
	"slices"
	"strings"
	"testing"

	"forage/ui/internal/keymap"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

func key(t *testing.T, name string) tea.KeyMsg {
	t.Helper()
	msg, ok := keymap.ParseKey(name)
	if !ok {
		t.Fatalf("%q is not a key", name)
	}
	return msg
}

func TestHintsAreNeverCutInAWord(t *testing.T) {
	line := "3 of 12 matches  " +
		Hints(keymap.Key("n", "next match"), keymap.Key("shift+tab", "previous link"), keymap.Key("esc", "clear"))
	words := strings.Fields(ansi.Strip(line))
	for width := 16; width <= ansi.StringWidth(line); width++ {
		clipped := ansi.Strip(ClipHints(line, width))
		if ansi.StringWidth(clipped) > width {
			t.Errorf("%q is over %d", clipped, width)
		}
		for word := range strings.FieldsSeq(strings.TrimSuffix(clipped, "…")) {
			if !slices.Contains(words, word) {
				t.Errorf("at %d: %q", width, clipped)
			}
		}
	}
}

func TestTheQueryBoxRecallsAndKeepsTheDraft(t *testing.T) {
	box := NewQueryBox("")
	box.Remember("new")
	box.Receive(box.LoadStored(func() []string { return []string{"new", "old"} })())
	box.Receive(NewQueryBox("").LoadStored(func() []string { return []string{"another box's"} })())
	for _, step := range []struct {
		key, text string
		event     BoxEvent
	}{
		{"d", "d", Edited}, {"up", "new", Edited}, {"up", "old", Edited}, {"up", "old", Edited}, {"down", "new", Edited},
		{"down", "d", Edited}, {"down", "d", Left}, {"enter", "d", Submitted},
	} {
		if event := box.Press(key(t, step.key)); event != step.event || box.Text() != step.text {
			t.Fatalf("%s gave %v and %q, want %v", step.key, event, box.Text(), step)
		}
	}
}
