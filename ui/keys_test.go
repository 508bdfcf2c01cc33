package ui

import (
	"os"
	"regexp"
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

func TestTheChangelogsLinesBringTheOldKeysBack(t *testing.T) {
	t.Cleanup(func() { _ = keymap.Remap(nil) })
	changelog, err := os.ReadFile("../docs/changelog.md")
	lines := regexp.MustCompile(`(?m)^  "(\w+\.\w+)": "(.+)",?$`).FindAllStringSubmatch(string(changelog), -1)
	if err != nil || len(lines) == 0 {
		t.Fatalf("no lines: %v", err)
	}
	all := map[string][]string{}
	for _, line := range lines {
		all[line[1]] = line[2:]
		if err := keymap.Remap(map[string][]string{line[1]: line[2:]}); err != nil {
			t.Error(err)
		}
	}
	if err := keymap.Remap(all); err != nil {
		t.Error(err)
	}
}

// alike has the verbs of actions' names that mean the same to a user, each in its own pane.
var alike = []string{
	"top first", "end last", "keep keep_site", "find search new_search", "save export_brief", "note pin_with_note",
	"undo undo_update", "forward read", "follow read resume", "reload search_again ask_again update",
	"new new_question new_url search", "next_list next_provider", "previous_list previous_provider", "ask follow_up",
	"best_passages read_private", "filters options providers",
}

func TestAKeyHasOneMeaning(t *testing.T) {
	verbs := map[string][]string{}
	for _, action := range keymap.Actions() {
		_, verb, _ := strings.Cut(action.Name(), ".")
		for _, key := range action.Keys() {
			verbs[key] = append(verbs[key], verb)
		}
	}
	for key, all := range verbs {
		areAll := func(group string) bool {
			return !slices.ContainsFunc(all, func(verb string) bool { return !slices.Contains(strings.Fields(group), verb) })
		}
		if !areAll(all[0]) && !slices.ContainsFunc(alike, areAll) {
			t.Errorf("%s means %v", key, all)
		}
	}
}
