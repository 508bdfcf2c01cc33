package keymap

import (
	"testing"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

var (
	down  = Action("reader.down", "j", "down", "j")
	pin   = Action("reader.pin", "P", "pin", "P")
	erase = Command("library.erase", "delete everything")
)

func typed(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)} }

func remap(t *testing.T, wanted map[string][]string) {
	t.Cleanup(func() { _ = Remap(nil) })
	if err := Remap(wanted); err != nil {
		t.Fatal(err)
	}
}

func TestLettersOfOtherLayoutsStandForTheKeysInTheirPlaces(t *testing.T) {
	for _, layout := range layouts {
		if utf8.RuneCountInString(layout[0]) != len(layout[1]) {
			t.Errorf("%s does not pair with %s", layout[0], layout[1])
		}
	}
	if !Matches(typed("о"), down) || !Matches(typed("ξ"), down) || !Matches(typed("З"), pin) || !Matches(typed("Π"), pin) {
		t.Error("a letter did not work")
	}
	if MatchesWhile(true, typed("о"), down) || Matches(typed("з"), pin) {
		t.Error("text, or the other case, was taken for a key")
	}
	remap(t, map[string][]string{"reader.pin": {"о"}})
	if Matches(typed("о"), down) || !Matches(typed("о"), pin) {
		t.Error("the config's own use of a letter did not win")
	}
}

func TestCommandRunsWithoutAKeyAndCanBeGivenOne(t *testing.T) {
	press := erase.Press()
	if !MatchesWhile(true, press, erase) || Matches(press, down, erase.When(false)) || len(press.Runes) > 0 {
		t.Error("its press is not its own")
	}
	if got := erase.How(); got != "ctrl+k “delete everything”" || erase.Enabled() || !erase.Hint().Enabled() {
		t.Errorf("got %s", got)
	}
	remap(t, map[string][]string{"library.erase": {"D"}})
	if !Matches(typed("D"), erase) || erase.How() != "D" {
		t.Errorf("got %s", erase.How())
	}
}
