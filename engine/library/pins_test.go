package library

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"forage/providers/markdown"
)

func note(s *Store, text string) int64 {
	return must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: text})).Item.ID
}

func pinsInOrder(s *Store) string {
	var pins []string
	for _, pin := range must(s.Pins.Ordered(ctx, Everything)) {
		pins = append(pins, pin.Session.Name+":"+pin.Item.Note)
	}
	return strings.Join(pins, " ")
}

func TestTwoProcessesEditingOneNoteLoseNeitherText(t *testing.T) {
	dir := t.TempDir()
	one, other := openIn(t, dir), openIn(t, dir)
	id := note(one, "base")
	for _, c := range []struct {
		store               *Store
		before, after, want string
		merged              bool
	}{
		{one, "base", "mine\n  indented", "mine\n  indented", false},
		{other, "base", "theirs", "mine\n  indented\n\ntheirs", true},
		{other, "base", "", "mine\n  indented\n\ntheirs", true},
		{one, "mine\n  indented\n\ntheirs", "agreed", "agreed", false},
	} {
		if merged, got := must(c.store.Pins.EditNote(ctx, id, c.before, c.after)),
			must(one.History.Item(ctx, id)).Note; merged != c.merged || got != c.want {
			t.Errorf("%q to %q gave %q, merged: %v", c.before, c.after, got, merged)
		}
	}
}

func TestAPinMovesToTheEndOfAnotherSession(t *testing.T) {
	s := fresh(t)
	result := func(note string) int64 {
		return must(s.Pin(ctx, Item{Pinned: PinnedResult, URL: site("a"), Note: note})).Item.ID
	}
	a, b, first := note(s, "a"), note(s, "b"), result("x")
	for _, id := range []int64{b, first, a} {
		must(s.Pins.Move(ctx, id, "later"))
	}
	note(s, "c")
	must(s.Pins.Move(ctx, result("y"), "LATER"))
	if got := pinsInOrder(s); got != "general:c later:b later:x · y later:a" {
		t.Errorf("got %s", got)
	}
	current, later := must(s.Sessions.Current(ctx)), must(s.Sessions.Named(ctx, "later"))
	if current.Name != FirstSession || current.Entries != 1 || later.Entries != 3 {
		t.Errorf("%+v, %+v", current, later)
	}
	s.Append(agent, pageEntry("p", "P", "text"))
	for _, name := range []string{"later", " ", agent.Session} {
		if _, err := s.Pins.Move(ctx, a, name); err == nil {
			t.Errorf("moved to %q", name)
		}
	}
	checkIntegrity(t, s)
}

func TestEveryDeletionCanBeUndone(t *testing.T) {
	s := fresh(t)
	pins := research(t, s)
	must(s.Pins.Reorder(ctx, pins[2], -1, pins))
	answer(s, answer(s, answer(s, 0, "one", Body{Text: "1"}), "two", Body{Text: "2"}), "three", Body{Text: "3"})
	session := must(s.Sessions.Current(ctx))
	state := func() string {
		now := must(s.Sessions.Current(ctx))
		return fmt.Sprint(contentsOf(s, now), now.Entries, now.Place, pinsInOrder(s), found(s, "timeout"))
	}
	want := state()
	undo := func(what string, backup *Backup) {
		check(t, s.History.Restore(ctx, backup))
		if state() != want {
			t.Fatalf("after restoring %s:\n%s\nwant:\n%s", what, state(), want)
		}
	}
	for _, entry := range must(s.History.Timeline(ctx, session.ID, Everything)) {
		backup := must(s.History.BackUp(ctx, entry.Item.ID))
		check(t, s.History.Delete(ctx, entry.Item.ID))
		if state() == want {
			t.Fatalf("%s was not deleted", entry.Item.Label())
		}
		undo(entry.Item.Label(), backup)
	}
	backup := must(s.History.BackUpSession(ctx, session.ID))
	check(t, s.DeleteSession(ctx, session.ID, nil))
	undo("the session", backup)
	undo("it again", backup)
	checkIntegrity(t, s)
}

func TestAConversationClosesOverADeletedTurn(t *testing.T) {
	s := fresh(t)
	one := answer(s, 0, "one", Body{Text: "1"})
	two := answer(s, one, "two", Body{Text: "2"})
	answer(s, 0, "apart", Body{Text: "x"})
	answer(s, two, "three", Body{Text: "3"})
	check(t, s.History.Delete(ctx, two))
	var got []string
	check(t, s.History.Read(ctx, func(stored Snapshot) {
		for _, turn := range stored.Ancestry(stored.LatestDescendant(one)) {
			got = append(got, turn.Title)
		}
	}))
	if strings.Join(got, " ") != "one three" {
		t.Errorf("got %q", got)
	}
}

func TestAnEntryGathersWhatItsAgentReceived(t *testing.T) {
	s := fresh(t)
	who := Who{Agent: true, Session: "s", Folder: "/src/app", Title: "Fix\nit"}
	read, unquoted := s.Append(who, pageEntry("a", "A", "0123456789")), s.Append(who, pageEntry("b", "B", "text"))
	read.AddReceived([]markdown.Range{{Start: 6, End: 8}, {Start: 0, End: 2}})
	unquoted.AddReceived(nil)
	check(t, s.Flush())
	read.AddReceived([]markdown.Range{{Start: 2, End: 4}})
	s.Append(Who{Agent: true, Session: "s"}, pageEntry("c", "C", "text"))
	session := must(s.Sessions.Named(ctx, "fix it"))
	entries := must(s.History.Timeline(ctx, session.ID, Everything))
	if len(entries) != 3 || entries[0].Received != nil || entries[1].Received == nil ||
		!slices.Equal(entries[2].Received, Received{{Start: 0, End: 4}, {Start: 6, End: 8}}) {
		t.Errorf("got %+v", entries)
	}
	if session.Folder != "/src/app" || must(s.Sessions.Named(ctx, "agent-1")).ID != session.ID {
		t.Errorf("got %+v", session)
	}
}

func TestPinBringsBackAPageThatWasTrimmed(t *testing.T) {
	s := fresh(t)
	read := s.Append(person, pageEntry("a", "A", "The whole page."))
	check(t, s.History.Delete(ctx, read.ItemID(ctx)))
	pin := must(s.Pin(ctx, Item{
		Pinned: PinnedPassage, URL: site("a"), SourceCopy: read.Copy(), Offset: 4, Body: Body{Text: "whole"},
	}))
	if page := must(s.History.Item(ctx, pin.Item.Source)); page.Text != "The whole page." {
		t.Errorf("the pin has %+v", page)
	}
	checkIntegrity(t, s)
}

func TestAPlaceKeepsTheRouteThatNamesItsPage(t *testing.T) {
	for _, c := range []struct{ address, fragment, want string }{
		{"https://example.com/a#old", "new", "https://example.com/a#new"},
		{"https://example.com/a#old", "", "https://example.com/a"},
		{"https://example.com/#/guide", "usage", "https://example.com/#/guide"},
		{"https://example.com/#!guide", "", "https://example.com/#!guide"},
	} {
		if got := (Place{Fragment: c.fragment}).URL(c.address); got != c.want {
			t.Errorf("%q at %q: got %q, want %q", c.address, c.fragment, got, c.want)
		}
	}
}
