package reader

import (
	"strings"
	"testing"

	"forage/providers/markdown"
)

func TestFindTakesARegularExpressionOnRequest(t *testing.T) {
	h := show(t, "Error E17, or e\\d+.\n\n"+numbered("Filler paragraph %d of some length.\n\n", 5000)+"Last error: e4096.",
		60, 10)
	h.keys("/", `e\d+`)
	h.wantStatus("1 of 1")
	h.keys("ctrl+r")
	h.wantStatus("regexp 1 of 2")
	h.keys("(")
	h.wantStatus("missing closing )")
	h.keys("backspace", "enter", "n")
	equal(t, "event", last[FindEvent](h, h.events).Matches, 2)
	if !strings.Contains(h.View(), "\x1b[1;4;7me4096\x1b[m.") {
		t.Fatalf("the match is not highlighted whole: %q", h.View())
	}
	h.keys("/", "z*", "enter")
	h.wantStatus("no matches")
}

func TestFindRemembersAcrossPages(t *testing.T) {
	show(t, "One.", 60, 10).keys("/", "alpha", "enter", "/", "beta", "enter", "/", "dropped", "esc")
	h := show(t, "Only alpha.", 60, 10)
	h.keys("/", "up")
	h.wantStatus("beta")
	h.keys("up")
	h.wantStatus("1 of 1")
	h.keys("down", "down")
	h.wantStatus("find in this page")
}

func TestMatchesAreListedWithTheirSections(t *testing.T) {
	h := show(t, manual(20<<10), 76, 12)
	h.keys("/", "event loop", "tab", "j", "j")
	h.wantOnScreen("▌ …is kept by the event loop, and can be moved at any …            Section 3")
	h.keys("enter")
	h.wantStatus("3 of")
	h.wantOnScreen("part 3")
	h.keys("n", "reader.list_matches")
	h.wantOnScreen("4 of")
	h.keys("esc", "esc", "esc")
	last[LeaveEvent](h, h.events)
}

func TestAPageOpensAtThePassageThatMatchesAQuery(t *testing.T) {
	filler := numbered("Filler paragraph %d.\n\n", 300)
	text := "# Title\n\n" + filler + "A task is not cancelled by default.\n\n" + filler +
		"Shielding a task keeps it from being cancelled.\n\n" + filler
	open := func(query string) *host {
		h := newHost(t, 70, 12)
		h.queue(h.Reset(Content{Document: markdown.Parse(text)}, 0))
		for h.queue(h.ShowMatches(query)); h.query.jumping; h.step(0) {
			equal(t, "the view before the ranking", h.View(), "")
		}
		h.run(nil)
		return h
	}
	h := open("how to shield tasks from cancelling")
	if !strings.Contains(h.View(),
		"▌\x1b[7mShielding\x1b[m a \x1b[7mtask\x1b[m keeps it from being \x1b[7mcancelled\x1b[m.") {
		t.Fatalf("the passage is not marked and its words highlighted: %q", h.View())
	}
	h.wantStatus("Passage 1 of 2")
	h.keys("n")
	h.wantOnScreen("▌A task is not cancelled")
	h.keys("reader.list_matches", "k", "enter", "v")
	_, where, _ := h.Selection()
	equal(t, "the selection", text[where.Start:where.End], "Shielding a task keeps it from being cancelled.")
	h.keys("esc", "g")
	h.wantOnScreen("Title")
	equal(t, "the status", h.Status(), "")
	h.keys("esc")
	last[LeaveEvent](h, h.events)

	open("zebra migration").wantOnScreen("Title")
}
