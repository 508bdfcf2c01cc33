package reader

import (
	"context"
	"strings"
	"testing"

	"forage/engine/passages"
	"forage/providers/markdown"
	"forage/ui/internal/pane"
)

var pipesText = "# Title\n\n" + numbered("This is the text that comes before it, in part %d.\n\n", 100) +
	"A full pipe makes the child deadlock.\n\n" + numbered("And this is the rest of it, in part %d.\n\n", 100)

// byMeaning stands in for the model: whatever the question, it finds the passage about pipes.
func byMeaning(weak bool) Ranker {
	return func(_ context.Context, _ string, sources ...*markdown.Document) (*passages.Ranking, error) {
		result := passages.Rank("pipe deadlock", sources...)
		result.Match, result.Unsure, result.Weak, result.Hits[0].Coverage = passages.ByMeaning, true, weak, 0
		return result, nil
	}
}

func TestAFindWithNoMatchGoesToTheClosestPassage(t *testing.T) {
	h := show(t, pipesText, 80, 10)
	h.keys("/", "deadlock pipes")
	h.wantStatus("no matches")
	h.wantOffScreen("deadlock")
	h.keys("enter")
	h.wantOnScreen("▌A full pipe")
	h.wantStatus("/deadlock pipes  Passage 1 of 1 · matched by words")
	equal(t, "offers", len(all[pane.WordsFailedMsg](h.sent)), 0)
	h.keys("esc")
	equal(t, "the status", h.Status(), "")
	h.wantOffScreen("▌")

	h.keys("g", "/", "deadlock pipes", "tab")
	h.wantOnScreen("Passages for deadlock pipes · matched by words")
	h.keys("enter")
	h.wantOnScreen("▌A full pipe")

	h.keys("g", "/", "deadlock pipes", "ctrl+r", "enter")
	h.wantOffScreen("deadlock")
}

func TestAPassageIsListedByItsTextAndNotItsLabel(t *testing.T) {
	h := show(t, "# Title\n\n> **Note**\n>\n> A full pipe makes the child deadlock.\n", 80, 10)
	h.ranker = byMeaning(false)
	h.keys("/", "why freeze", "tab")
	h.wantOnScreen("▌ A full pipe makes")
}

func TestAGuessIsOfferedButNotGoneTo(t *testing.T) {
	h := show(t, pipesText, 80, 10)
	h.ranker = byMeaning(true)
	h.keys("/", "why freeze", "enter")
	h.wantOnScreen("Title")
	h.wantStatus("no matches · probably not here  n nearest")
	h.keys("n")
	h.wantOnScreen("▌A full pipe")
	h.wantStatus("Passage 1 of 1 · probably not here")
}

func TestAFindWhoseWordsFailedIsAskedAgainWithTheModel(t *testing.T) {
	h := show(t, pipesText, 80, 10)
	h.keys("/", "why does my script freeze", "enter")
	last[pane.WordsFailedMsg](h, h.sent)
	h.wantOnScreen("Title")
	h.ranker = byMeaning(false)
	h.send(pane.ModelInstalledMsg{})
	h.run(nil)
	h.wantOnScreen("▌A full pipe")
	h.wantStatus("closest by meaning")
}

// stall leaves the next ranking under way, and long enough for the reader to say so. It returns its context.
func (h *host) stall(start func()) (ranking context.Context) {
	started := make(chan context.Context)
	h.ranker = func(ctx context.Context, _ string, _ ...*markdown.Document) (*passages.Ranking, error) {
		started <- ctx
		<-ctx.Done()
		return nil, ctx.Err()
	}
	start()
	for ranking == nil {
		done := make(chan struct{})
		cmd := h.pending[0]
		h.pending = h.pending[1:]
		var msg any
		go func() {
			defer close(done)
			msg = cmd()
		}()
		select {
		case ranking = <-started:
		case <-done:
			h.handle(msg)
		}
	}
	h.run(nil)
	return ranking
}

func TestASlowRankingSaysSoAndCanBeCancelled(t *testing.T) {
	for name, cancel := range map[string]func(*host){
		"esc":          func(h *host) { h.keys("esc") },
		"a new find":   func(h *host) { h.keys("/") },
		"another page": func(h *host) { h.run(h.Open(Content{Document: markdown.Parse("Other.")}, 0)) },
		"its host":     func(h *host) { h.StopRanking() },
	} {
		t.Run(name, func(t *testing.T) {
			h := show(t, pipesText, 80, 10)
			h.keys("/", "why freeze")
			ranking := h.stall(func() { h.send(keyMsg("enter")) })
			h.wantStatus("no matches · looking for the closest…  esc cancel")
			cancel(h)
			if ranking.Err() == nil || strings.Contains(h.Status(), "looking") || len(all[LeaveEvent](h.events)) > 0 {
				t.Errorf("the ranking's error is %v, the status %q and the events %v", ranking.Err(), h.Status(), h.events)
			}
		})
	}
}

func TestAPageShowsWhileItsQueryIsSlowToRank(t *testing.T) {
	h := newHost(t, 80, 10)
	h.queue(h.Reset(Content{Document: markdown.Parse(pipesText)}, 0))
	ranking := h.stall(func() { h.queue(h.ShowMatches("why freeze")) })
	h.wantOnScreen("Title")
	h.wantStatus("Looking for the passage closest to why freeze")
	h.keys("esc")
	equal(t, "the ranking's error", ranking.Err(), context.Canceled)
	equal(t, "the status", h.Status(), "")
}

func TestAFindOfAMissingNameGivesTheNearest(t *testing.T) {
	h := show(t, "# Title\n\nSet `exist_ok` first.\n", 80, 10)
	h.keys("/", "exists_okay", "enter")
	h.wantStatus("no matches · nearest: exist_ok")
}
