// Package keymap declares each key once, for dispatch, help and the switcher, and applies the user's own keys.
package keymap

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Switcher opens the switcher, which is the way to every command without a key.
var Switcher = Action("app.switcher", "ctrl+k", "go to a page or a command", "ctrl+k")

// Binding ties keys to what they do. Dispatch, the footer, help and the switcher all read it.
type Binding struct {
	// name is empty for a fixed key.
	name        string
	label, does string
	keys        []string
	disabled    bool
}

// Key declares keys that cannot be remapped, such as enter in a text box. The label is how help spells them.
func Key(label, does string, keys ...string) Binding {
	return Binding{label: label, does: does, keys: keys}
}

// Action declares a command that the switcher lists and the config can remap, by its name: "scope.verb".
// Call it once for each name, in a package-level declaration.
func Action(name, label, does string, keys ...string) Binding {
	b := Binding{name: name, label: label, does: does, keys: keys}
	actions = append(actions, b)
	return b
}

// Command declares an Action that is too rare for a key of its own.
// The switcher runs it, and the config may give it one.
func Command(name, does string) Binding { return Action(name, "", does) }

// Named is the action of that name, which must have been declared.
func Named(name string) Binding {
	return actions[slices.IndexFunc(actions, func(b Binding) bool { return b.name == name })]
}

// Pair is one hint for two actions that mirror each other.
func Pair(first, second Binding, does string) Binding {
	short := func(b Binding) string { return b.Label()[strings.LastIndexByte(b.Label(), '/')+1:] }
	return Key(short(first)+"/"+short(second), does, slices.Concat(first.Keys(), second.Keys())...).
		When(first.Enabled() && second.Enabled())
}

// Name is the action's name in the config, or "" for a fixed key.
func (b Binding) Name() string { return b.name }

func (b Binding) Does() string { return b.does }

// Keys are those in force, as Bubble Tea names them.
func (b Binding) Keys() []string {
	if keys, ok := remapped(b.name); ok {
		return keys
	}
	return b.keys
}

// IsRemapped reports whether the config gives the action other keys.
func (b Binding) IsRemapped() bool {
	_, ok := remapped(b.name)
	return ok
}

// Label is how help and messages spell the keys in force.
func (b Binding) Label() string {
	keys, ok := remapped(b.name)
	if !ok {
		return b.label
	}
	labels := make([]string, min(len(keys), 2))
	for i := range labels {
		labels[i] = keyName(keys[i])
	}
	return strings.Join(labels, "/")
}

// Described returns the binding with another description.
func (b Binding) Described(does string) Binding {
	b.does = does
	return b
}

// When returns the binding, disabled unless works is true.
func (b Binding) When(works bool) Binding {
	b.disabled = b.disabled || !works
	return b
}

// Works reports whether the binding does something now, with a key or from the switcher.
func (b Binding) Works() bool { return !b.disabled }

// Enabled reports whether the binding works now and has at least one key.
func (b Binding) Enabled() bool { return b.Works() && b.Label() != "" }

// Enabled keeps the bindings that a hint can show.
func Enabled(bindings []Binding) []Binding {
	return slices.DeleteFunc(slices.Clone(bindings), func(b Binding) bool { return !b.Enabled() })
}

// Hint is the binding or, if it has no key, a hint that leads to it through the switcher.
func (b Binding) Hint() Binding {
	if b.Label() != "" {
		return b
	}
	return Key(Switcher.Label(), "“"+b.does+"”").When(b.Works())
}

// How says in a message what to press: `r`, or `ctrl+k “delete everything”`.
func (b Binding) How() string {
	if b.Label() != "" {
		return b.Label()
	}
	return Switcher.Label() + " “" + b.does + "”"
}

// firstCommandKey is below all of Bubble Tea's own key types.
const firstCommandKey tea.KeyType = -1000

// Press is a key that only this action matches and that no text box takes. The switcher runs an action by it.
func (b Binding) Press() tea.KeyMsg {
	index := slices.IndexFunc(actions, func(action Binding) bool { return action.name == b.name })
	return tea.KeyMsg{Type: firstCommandKey - tea.KeyType(index)}
}

// IsCommand reports whether a key is an action's Press.
func IsCommand(msg tea.KeyMsg) bool { return msg.Type <= firstCommandKey }

// Matches reports whether a key is one of any of the bindings'.
func Matches(msg tea.KeyMsg, bindings ...Binding) bool {
	if IsCommand(msg) {
		name := actions[firstCommandKey-msg.Type].name
		return slices.ContainsFunc(bindings, func(b Binding) bool { return b.Works() && b.name == name })
	}
	pressed := Pressed(msg)
	return slices.ContainsFunc(bindings, func(b Binding) bool { return b.Works() && slices.Contains(b.Keys(), pressed) })
}

// MatchesWhile is Matches for a key that also works in a text box,
// where it must not take a character if it is remapped to one.
func MatchesWhile(typing bool, msg tea.KeyMsg, bindings ...Binding) bool {
	isText := (msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace) && !msg.Alt
	return (!typing || !isText) && Matches(msg, bindings...)
}
