package pane

import (
	"errors"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

var (
	testPinKey    = Action("reader.test_pin", "p", "pin", "p")
	testReloadKey = Action("page.test_reload", "r", "reload", "r")
	testExportKey = Action("library.test_export", "e", "export", "e")
)

func key(t *testing.T, name string) tea.KeyMsg {
	t.Helper()
	msg, ok := ParseKey(name)
	if !ok {
		t.Fatalf("%q is not a key", name)
	}
	return msg
}

func TestRemap(t *testing.T) {
	t.Cleanup(func() { _ = Remap(nil) })
	type keymap = map[string][]string
	for name, c := range map[string]struct {
		keymap      keymap
		pin, reload string
		problem     string
	}{
		"as people write keys":    {keymap{"reader.test_pin": {" Ctrl+P ", "space"}}, "ctrl+p/space", "r", ""},
		"a swap":                  {keymap{"reader.test_pin": {"r"}, "page.test_reload": {"p"}}, "r", "p", ""},
		"a key of another place":  {keymap{"reader.test_pin": {"e"}}, "e", "r", ""},
		"no key":                  {keymap{"reader.test_pin": {}}, "", "r", ""},
		"a clash":                 {keymap{"reader.test_pin": {"r"}}, "p", "r", "reader.test_pin and page.test_reload both have the key r"},
		"a clash with the app":    {keymap{"reader.test_pin": {"ctrl+k"}}, "p", "r", "app.switcher"},
		"a clash that follows":    {keymap{"reader.test_pin": {"f1"}, "page.test_reload": {"p"}}, "p", "r", "page.test_reload and reader.test_pin"},
		"an unknown action":       {keymap{"reader.test_pn": {"x"}, "page.test_reload": {"R"}}, "p", "R", `"reader.test_pn"; the nearest is reader.test_pin`},
		"a name like no action's": {keymap{"nope.x": {"x"}}, "p", "r", `no action "nope.x". The switcher`},
		"an unknown key":          {keymap{"reader.test_pin": {"ctrl+banana"}}, "p", "r", `reader.test_pin: "ctrl+banana" is not a key`},
		"the way out":             {keymap{"reader.test_pin": {"ctrl+c"}}, "p", "r", "ctrl+c cannot be given"},
	} {
		err := Remap(c.keymap)
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s: got %v, want %q", name, err, c.problem)
		}
		if testPinKey.Label() != c.pin || testReloadKey.Label() != c.reload || testExportKey.Label() != "e" {
			t.Errorf("%s: the keys are %q and %q", name, testPinKey.Label(), testReloadKey.Label())
		}
		if Matches(key(t, "p"), testPinKey) != (c.pin == "p") || testPinKey.Enabled() != (c.pin != "") {
			t.Errorf("%s: dispatch and help disagree", name)
		}
	}
}

func TestAPaneIsNamedWithTheKeyInForce(t *testing.T) {
	t.Cleanup(func() { _ = Remap(nil) })
	if err := Remap(map[string][]string{"app.settings": {"f9"}, "app.fetch": {}}); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[ID]string{Search: "Search (F1)", Fetch: "Fetch", Settings: "Settings (F9)"} {
		if got := id.WithKey(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALetterIsTextInABoxWhateverItIsMappedTo(t *testing.T) {
	if MatchesWhile(true, key(t, "p"), testPinKey) || !MatchesWhile(false, key(t, "p"), testPinKey) || !MatchesWhile(true, key(t, "ctrl+k"), SwitcherKey) {
		t.Error("only a key that is no character works in a box")
	}
}

func TestHintsAreNeverCutInAWord(t *testing.T) {
	line := "3 of 12 matches  " + Hints(Key("n", "next match"), Key("shift+tab", "previous link"), Key("esc", "clear"))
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
	}{{"d", "d", Edited}, {"up", "new", Edited}, {"up", "old", Edited}, {"up", "old", Edited}, {"down", "new", Edited}, {"down", "d", Edited}, {"down", "d", Left}, {"enter", "d", Submitted}} {
		if event := box.Press(key(t, step.key)); event != step.event || box.Text() != step.text {
			t.Fatalf("%s gave %v and %q, want %v", step.key, event, box.Text(), step)
		}
	}
}

func TestWritesRunInOrderAndAreSeenThroughAtTheEnd(t *testing.T) {
	var queue WriteQueue
	var written, acted []string
	release := make(chan struct{})
	act := func(what string) func() tea.Cmd {
		return func() tea.Cmd {
			acted = append(acted, what)
			return nil
		}
	}
	queue.Add(func() Written {
		<-release
		written = append(written, "slow")
		return Written{Err: errors.New("full"), Then: act("wrong"), Otherwise: act("offered again")}
	})
	queue.Add(func() Written { panic("a bug") })
	queue.Add(func() Written {
		written = append(written, "quick")
		return Written{Then: func() tea.Cmd {
			return queue.Add(func() Written { return Written{Then: act("followed")} })
		}}
	})
	close(release)
	queue.Drain()
	if !slices.Equal(written, []string{"slow", "quick"}) || !slices.Equal(acted, []string{"offered again", "followed"}) || queue.Busy() {
		t.Errorf("wrote %v, then %v", written, acted)
	}
}
