package ui

import (
	"testing"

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

func TestTheModelsKeyIsFreeToTake(t *testing.T) {
	t.Cleanup(func() { _ = keymap.Remap(nil) })
	if err := keymap.Remap(map[string][]string{"app.switcher": {"ctrl+x"}}); err != nil {
		t.Fatal(err)
	}
	if got := keymap.Switcher.Label(); got != "ctrl+x" || installer.Key.Enabled() {
		t.Errorf("the switcher has %s, and the model %v", got, installer.Key.Keys())
	}
}
