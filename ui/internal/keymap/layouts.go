package keymap

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// layouts pairs each layout's letters with the Latin keys that are in the same places.
var layouts = [][2]string{
	{"йцукенгшщзхъфывапролджэячсмитьбю", "qwertyuiop[]asdfghjkl;'zxcvbnm,."},   // Russian
	{"ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ№", `QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>#`}, // with shift
	{"іїєўІЇЄЎ", `s]'oS}"O`}, // Ukrainian and Belarusian
	{"ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"}, // Greek
	{"ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ", "ERTYUIOPASDFGHJKLZXCVBNM"},
}

var latinKeys = func() map[rune]rune {
	keys := map[rune]rune{}
	for _, layout := range layouts {
		for i, letter := range []rune(layout[0]) {
			keys[letter] = rune(layout[1][i])
		}
	}
	return keys
}()

// Pressed names a key as bindings do. A Cyrillic or Greek letter stands for the Latin key in its place,
// unless the config gives that letter to an action.
func Pressed(msg tea.KeyMsg) string {
	if msg.Type != tea.KeyRunes || len(msg.Runes) != 1 {
		return msg.String()
	}
	if latin, ok := latinKeys[msg.Runes[0]]; ok && !isRemappedTo(msg.String()) {
		msg.Runes = []rune{latin}
	}
	return msg.String()
}

func isRemappedTo(key string) bool {
	return slices.ContainsFunc(actions, func(b Binding) bool { return slices.Contains(b.Keys(), key) })
}
