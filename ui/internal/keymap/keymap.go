package keymap

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	tea "github.com/charmbracelet/bubbletea"
)

var (
	// actions is complete once the packages are initialised.
	actions []Binding
	inForce atomic.Pointer[map[string][]string]
)

// liveTogether lists the scopes whose keys work at the same time, and so must differ. "app" is live with every scope.
var liveTogether = [][]string{
	{"list", "results", "search", "pages"}, {"list", "library"}, {"list", "codex"},
	{"reader", "page", "pages", "search"}, {"reader", "page", "pages", "fetch"}, {"reader", "page", "pages", "codex"},
}

// Actions lists every action, in the order of declaration.
func Actions() []Binding { return slices.Clone(actions) }

// Scope is the part of an action's name that says where it works.
func (b Binding) Scope() string {
	scope, _, _ := strings.Cut(b.name, ".")
	return scope
}

func remapped(name string) (keys []string, ok bool) {
	if current := inForce.Load(); current != nil {
		keys, ok = (*current)[name]
	}
	return keys, ok
}

// Remap gives actions the keys that the config names, in place of their own. An action that had such a key
// loses it. An entry that is wrong is reported by name and left out; the rest apply.
func Remap(wanted map[string][]string) error {
	var problems []error
	accepted := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if keys, err := parseEntry(name, wanted[name]); err != nil {
			problems = append(problems, err)
		} else {
			accepted[name] = keys
		}
	}
	for name, err := firstClash(accepted); err != nil; name, err = firstClash(accepted) {
		problems = append(problems, err)
		delete(accepted, name)
	}
	maps.Copy(accepted, leftOver(accepted))
	inForce.Store(&accepted)
	return errors.Join(problems...)
}

func parseEntry(name string, written []string) (keys []string, err error) {
	if !slices.ContainsFunc(actions, func(b Binding) bool { return b.name == name }) {
		return nil, fmt.Errorf("There is no action %q%s. The switcher shows each command's name.", name, suggestAction(name))
	}
	for _, text := range written {
		msg, ok := ParseKey(text)
		switch {
		case !ok:
			return nil, fmt.Errorf("%s: %q is not a key. Write it as x, X, ctrl+x, alt+x, f6 or space.", name, text)
		case msg.Type == tea.KeyCtrlC || msg.Type == tea.KeyEsc && !msg.Alt:
			return nil, fmt.Errorf("%s: %s cannot be given to an action.", name, msg)
		}
		keys = append(keys, msg.String())
	}
	return keys, nil
}

// suggestAction names the action that name is probably a typo of, if any.
func suggestAction(name string) string {
	distance := func(b Binding) int { return levenshtein.ComputeDistance(strings.ToLower(name), b.name) }
	nearest := slices.MinFunc(actions, func(a, b Binding) int { return distance(a) - distance(b) })
	if distance(nearest) > len(name)/3 {
		return ""
	}
	return "; the nearest is " + nearest.name
}

// rival is the remapped action, if any, that has one of b's keys and is live at the same time.
// Two that share a key by default take turns with it.
func rival(b Binding, key string, accepted map[string][]string) (name string, found bool) {
	for _, other := range actions {
		byDefault := slices.Contains(b.keys, key) && slices.Contains(other.keys, key)
		if b.name != other.name && slices.Contains(accepted[other.name], key) && !byDefault &&
			overlap(b.Scope(), other.Scope()) {
			return other.name, true
		}
	}
	return "", false
}

// firstClash names an action to which the config gives a key that it also gives to a rival.
func firstClash(accepted map[string][]string) (string, error) {
	for _, b := range actions {
		for _, key := range accepted[b.name] {
			if other, found := rival(b, key, accepted); found {
				return b.name, fmt.Errorf("%s and %s both have the key %s, so %[1]s keeps its usual keys.", b.name, other,
					keyName(key))
			}
		}
	}
	return "", nil
}

// leftOver gives the keys that remain to each action that loses one to the config's choice for another.
func leftOver(accepted map[string][]string) map[string][]string {
	left := map[string][]string{}
	for _, b := range actions {
		keys := slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool {
			_, taken := rival(b, key, accepted)
			return taken
		})
		if _, moved := accepted[b.name]; !moved && len(keys) < len(b.keys) {
			left[b.name] = keys
		}
	}
	return left
}

func overlap(a, b string) bool {
	return a == b || a == "app" || b == "app" ||
		slices.ContainsFunc(liveTogether, func(scopes []string) bool {
			return slices.Contains(scopes, a) && slices.Contains(scopes, b)
		})
}

func keyName(key string) string {
	if modifier, ok := strings.CutSuffix(key, " "); ok {
		return modifier + "space"
	}
	if len(key) > 1 && key[0] == 'f' && unicode.IsDigit(rune(key[1])) {
		return strings.ToUpper(key)
	}
	return key
}

// ParseKey returns the press that a key's name stands for. Only a letter's case matters.
func ParseKey(name string) (msg tea.KeyMsg, ok bool) {
	const alt = "alt+"
	if len(name) > len(alt) && strings.EqualFold(name[:len(alt)], alt) {
		name, msg.Alt = name[len(alt):], true
	}
	if name == " " || strings.EqualFold(name, "space") {
		msg.Type, msg.Runes = tea.KeySpace, []rune{' '}
		return msg, true
	}
	name = strings.TrimSpace(name)
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) && unicode.IsGraphic(r) {
		msg.Type, msg.Runes = tea.KeyRunes, []rune{r}
		return msg, true
	}
	for key := tea.KeyF20; key <= tea.KeyBackspace; key++ {
		if name != "" && key != tea.KeyRunes && strings.EqualFold(key.String(), name) {
			msg.Type = key
			return msg, true
		}
	}
	return msg, false
}
