package teatest

import (
	"path/filepath"
	"strings"
	"testing"

	"forage/engine/library"
	"forage/ui"
)

func TestTheBriefIsEditedInItsPreviewAndSavedAsTheCommandPrintsIt(t *testing.T) {
	t.Parallel()
	w, site := libraryWorld(t), startAlmanac(t)
	w.succeed("search", "-p", "brave", "slack water")
	w.succeed("fetch", site.URL)
	const moon, slack = "The moon pulls the sea.", "Slack water lasts twenty minutes."
	for _, text := range []string{moon, slack} {
		w.pinNow(library.Item{Pinned: library.PinnedPassage, URL: site.URL, Body: library.Body{Text: text}})
	}
	a := w.app(80, 24, ui.Options{Pane: "library"})
	a.press("tab", "]", "]")
	a.sweep("as it will be sent", "slack water", "Your conclusion goes here", moon)
	a.press("g", "enter")
	a.answerPrompt("Question", "When can we dive?")
	a.see("When can we dive?", "edit the question")
	a.press("j", "enter")
	a.answerPrompt("Conclusion", "At slack water.")
	a.lose("Your conclusion goes here")
	a.press("j", "j", "enter")
	a.answerPrompt("Note", "short")
	a.see("Note: short")

	order := func(first, second string) {
		t.Helper()
		eventually(t, func() error {
			_, rest, _ := strings.Cut(w.succeed("library", "export", "--pins"), first)
			return lacking(rest, second)
		})
	}
	a.press("alt+up")
	order(slack, moon)
	a.press("alt+up")
	a.see("no further")
	a.press("D")
	a.see("Remove this pin and your note")
	a.press("y")
	a.see("Press U to undo")
	a.lose(slack)
	a.press("U")
	a.see("▌ Note: short")
	order(slack, moon)

	path := filepath.Join(w.dir, "brief.md")
	a.press("s")
	a.answerPrompt("brief as", path)
	a.see("Exported the brief")
	brief := w.read(path)
	contains(t, brief, "# When can we dive?\n\n## Conclusion\n\nAt slack water.\n", "> "+slack+"\n\nNote: short\n")
	if brief != w.succeed("library", "export", "--pins") || strings.Count(brief, "Almanac") != 1 {
		t.Errorf("saved:\n%s", brief)
	}

	a.runAction("library.move_to_session")
	a.answerPrompt("session", "later")
	a.see("Moved to later.")
	contains(t, w.succeed("library", "export", "later", "--pins"), slack)
	a.press("g", "enter")
	a.answerPrompt("Question", "")
	a.lose("When can we dive?", slack)
	contains(t, w.succeed("library", "export", "--pins"), "# slack water\n")
}

func TestTheBriefNamesAFileWithoutItsPathAndALeadInComesWithItsCode(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(w.dir+"/tides.md", "# Tides\n\n## Use\n\nSee [more](more.md) ![a chart](chart.png), and run:\n\n"+
		"```sh\ngauge --neap\n```\n\nThat is all.\n")
	a := w.app(80, 24, ui.Options{Pane: "fetch", Input: w.dir + "/tides.md"})
	a.see("That is all.")
	for _, words := range []string{"and run", "is all"} {
		a.press("/")
		a.search(words)
		a.see("1 of 1")
		a.press("p")
		a.see("Pinned the passage")
	}
	a.press("B")
	a.see("as it will be sent", "gauge --neap")
	a.press("esc")
	a.see("[F2 Fetch]", "That is all.")
	a.quit()
	brief := w.succeed("library", "export", "--pins")
	contains(t, brief, "> gauge --neap", "> That is all.", "[Tides](./tides.md) (tides.md, read ")
	excludes(t, brief, "file:", w.dir)
	if strings.Count(brief, "### [Use](./tides.md#use)") != 1 {
		t.Errorf("got:\n%s", brief)
	}
}
