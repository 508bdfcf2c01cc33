package pane

import (
	"fmt"
	"strings"

	"forage/ui/internal/keymap"
)

// ID names a pane, in tab order.
type ID int

const (
	Search ID = iota
	Fetch
	Codex
	Library
	Settings
)

// Names has the name of each pane, by its ID.
var Names = []string{"Search", "Fetch", "Codex", "Library", "Settings"}

// TabKeys has the key of each pane, by its ID.
var TabKeys = []keymap.Binding{tabKey(Search), tabKey(Fetch), tabKey(Codex), tabKey(Library), tabKey(Settings)}

func tabKey(id ID) keymap.Binding {
	name := Names[id]
	return keymap.Action("app."+strings.ToLower(name), fmt.Sprint("F", id+1), "go to "+name, fmt.Sprint("f", id+1),
		fmt.Sprint("alt+", id+1))
}

// WithKey names a pane in a message, with the key in force: "Settings (F5)".
func (id ID) WithKey() string {
	if !TabKeys[id].Enabled() {
		return Names[id]
	}
	return Names[id] + " (" + TabKeys[id].Label() + ")"
}

// TabHints is TabKeys for help: in one line, unless any is remapped.
func TabHints() []keymap.Binding {
	for _, b := range TabKeys {
		if b.IsRemapped() {
			return TabKeys
		}
	}
	return []keymap.Binding{keymap.Key("F1-F5", "switch pane (or alt+1-5)")}
}
