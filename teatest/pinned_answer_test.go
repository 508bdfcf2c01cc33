package teatest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

func TestPinCitesItsOwnAnswerWhenTheQuestionWasAskedAgain(t *testing.T) {
	t.Parallel()
	w, backend := codexWorld(t, `{"freshness":"live"}`)
	citing := func(source string) {
		backend.OnQuery("Which?",
			fake.CodexStream(fake.CodexAnswer("which", "That one. ([docs](https://example.org/"+source+"))")...))
	}
	citing("first")
	a := w.app(100, 30, ui.Options{Pane: "codex", Input: "Which?"})
	a.see("That one. [1]", "1 source")
	citing("second")
	contains(t, w.succeed("ask", "Which?"), "example.org/second")
	a.press("p")
	a.see("Pinned the answer")
	eventually(t, func() error {
		for line := range strings.Lines(w.succeed("library", "list", "general", "--json")) {
			var entry struct {
				ID   int64
				Kind string
			}
			if json.Unmarshal([]byte(line), &entry) == nil && entry.Kind == "pin" {
				pin := w.succeed("library", "show", fmt.Sprint(entry.ID))
				return errors.Join(lacking(pin, "example.org/first"), holding(pin, "example.org/second"))
			}
		}
		return errors.New("there is no pin")
	})
}
