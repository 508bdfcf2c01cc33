package pane

import (
	"strings"
	"testing"

	"forage/ui/internal/keymap"

	tea "github.com/charmbracelet/bubbletea"
)

var (
	testPinKey    = keymap.Action("reader.test_pin", "p", "pin", "p")
	testReloadKey = keymap.Action("page.test_reload", "r", "reload", "r")
	testExportKey = keymap.Action("library.test_export", "e", "export", "e")
)

func key(t *testing.T, name string) tea.KeyMsg {
	t.Helper()
	msg, ok := keymap.ParseKey(name)
	if !ok {
		t.Fatalf("%q is not a key", name)
	}
	return msg
}

func TestRemap(t *testing.T) {
	t.Cleanup(func() { _ = keymap.Remap(nil) })
	type remapping = map[string][]string
	for name, c := range map[string]struct {
		remapping   remapping
		pin, reload string
		problem     string
	}{
		"as people write keys":   {remapping{"reader.test_pin": {" Ctrl+P ", "space"}}, "ctrl+p/space", "r", ""},
		"a swap":                 {remapping{"reader.test_pin": {"r"}, "page.test_reload": {"p"}}, "r", "p", ""},
		"a key of another place": {remapping{"reader.test_pin": {"e"}}, "e", "r", ""},
		"no key":                 {remapping{"reader.test_pin": {}}, "", "r", ""},
		"another's usual key":    {remapping{"reader.test_pin": {"r"}}, "r", "", ""},
		"a clash": {
			remapping{"reader.test_pin": {"x"}, "page.test_reload": {"x"}}, "p", "x",
			"reader.test_pin and page.test_reload both have the key x",
		},
		"an unknown action": {
			remapping{"reader.test_pn": {"x"}, "page.test_reload": {"R"}}, "p", "R",
			`"reader.test_pn"; the nearest is reader.test_pin`,
		},
		"a name like no action's": {remapping{"nope.x": {"x"}}, "p", "r", `no action "nope.x". The switcher`},
		"an unknown key": {
			remapping{"reader.test_pin": {"ctrl+banana"}}, "p", "r", `reader.test_pin: "ctrl+banana" is not a key`,
		},
		"the way out": {remapping{"reader.test_pin": {"ctrl+c"}}, "p", "r", "ctrl+c cannot be given"},
	} {
		err := keymap.Remap(c.remapping)
		if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s: got %v, want %q", name, err, c.problem)
		}
		if testPinKey.Label() != c.pin || testReloadKey.Label() != c.reload || testExportKey.Label() != "e" {
			t.Errorf("%s: the keys are %q and %q", name, testPinKey.Label(), testReloadKey.Label())
		}
		if keymap.Matches(key(t, "p"), testPinKey) != (c.pin == "p") || testPinKey.Enabled() != (c.pin != "") {
			t.Errorf("%s: dispatch and help disagree", name)
		}
	}
}

func TestAPaneIsNamedWithTheKeyInForce(t *testing.T) {
	t.Cleanup(func() { _ = keymap.Remap(nil) })
	if err := keymap.Remap(map[string][]string{"app.settings": {"f9"}, "app.fetch": {}}); err != nil {
		t.Fatal(err)
	}
	for id, want := range map[ID]string{Search: "Search (F1)", Fetch: "Fetch", Settings: "Settings (F9)"} {
		if got := id.WithKey(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALetterIsTextInABoxWhateverItIsMappedTo(t *testing.T) {
	if keymap.MatchesWhile(true, key(t, "p"), testPinKey) || !keymap.MatchesWhile(false, key(t, "p"), testPinKey) ||
		!keymap.MatchesWhile(true, key(t, "ctrl+k"), keymap.Switcher) {
		t.Error("only a key that is no character works in a box")
	}
}
