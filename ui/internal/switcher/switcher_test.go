package switcher

import (
	"slices"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func noRows(string) []Row { return nil }

func TestWholeWordsComeBeforeAddressesAndScatteredLetters(t *testing.T) {
	rows := []Row{
		{Kind: OpenPage, Title: "Streams that end a message", Detail: "example.org/streams"},
		{Kind: OpenPage, Title: "Coroutines", Detail: "example.org/task"},
		{Kind: RecentPage, Title: "The moon and its kin"},
		{Kind: RecentPage, Title: "Task groups"},
		{Kind: Command, Title: "reload", Detail: "page.reload", Synonyms: "refresh"},
	}
	for typed, want := range map[string][]string{
		"TASK":       {"Task groups", "Coroutines"},
		"groups tas": {"Task groups"},
		"rld":        {"reload"},
		"refr":       {"reload"},
		"zebra":      nil,
	} {
		var got []string
		s := New(rows, noRows)
		s.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(typed)})
		for _, row := range s.shown {
			got = append(got, row.Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}

func TestRowsThatComeLateDoNotMoveTheSelection(t *testing.T) {
	s := New([]Row{{Kind: OpenPage, Title: "Tides"}, {Kind: Command, Title: "reload"}}, noRows)
	s.Update(tea.KeyMsg{Type: tea.KeyDown})
	s.Add([]Row{{Kind: RecentPage, Title: "Currents"}})
	if chosen, closed := s.Update(tea.KeyMsg{Type: tea.KeyEnter}); !closed || chosen.Title != "reload" {
		t.Errorf("chose %v", chosen)
	}
}
