package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/installer"
	"forage/ui/internal/keymap"
)

func TestEveryActionHasItsOwnNameAKnownScopeAndRealKeys(t *testing.T) {
	named := map[string]bool{}
	for _, action := range keymap.Actions() {
		if named[action.Name()] || scopes[action.Scope()] == "" && action.Scope() != "app" {
			t.Errorf("%s is declared twice, or in an unknown scope", action.Name())
		}
		named[action.Name()] = true
		for _, name := range action.Keys() {
			if press, ok := keymap.ParseKey(name); !ok || !keymap.Matches(press, action) {
				t.Errorf("%q is no key, for %s", name, action.Name())
			}
		}
	}
}

func TestAKeyInTheConfigIsTakenFromTheActionThatHadIt(t *testing.T) {
	t.Cleanup(func() { _ = keymap.Remap(nil) })
	if err := keymap.Remap(map[string][]string{"app.switcher": {"ctrl+x"}}); err != nil {
		t.Fatal(err)
	}
	if got := keymap.Switcher.Label(); got != "ctrl+x" || installer.Key.Enabled() {
		t.Errorf("the switcher has %s, and the model %v", got, installer.Key.Keys())
	}
}

func TestSynonymsAreOfRealActions(t *testing.T) {
	for name := range synonyms {
		if !slices.ContainsFunc(keymap.Actions(), func(b keymap.Binding) bool { return b.Name() == name }) {
			t.Errorf("there is no %s", name)
		}
	}
}

func TestHelpOpensOnTwentyKeysWholeAt80By24(t *testing.T) {
	screen, count := ansi.Strip(new(help).render(80, 22)), 0
	for _, column := range dailyKeys() {
		for _, group := range column {
			for _, key := range group.keys {
				if count++; !strings.Contains(screen, key.Label()+" ") || !strings.Contains(screen, key.Does()) {
					t.Errorf("%s, %s, is not in:\n%s", key.Label(), key.Does(), screen)
				}
			}
		}
	}
	if count != 20 {
		t.Errorf("there are %d", count)
	}
}
