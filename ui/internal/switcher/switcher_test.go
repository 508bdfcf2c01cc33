package switcher

import (
	"slices"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestWholeWordsComeBeforeAddressesAndScatteredLetters(t *testing.T) {
	rows := []Row{
		{Kind: OpenPage, Title: "Streams that end a message", Detail: "example.org/streams"},
		{Kind: OpenPage, Title: "Coroutines", Detail: "example.org/task"},
		{Kind: RecentPage, Title: "The moon and its kin"},
		{Kind: RecentPage, Title: "Task groups"},
		{Kind: Command, Title: "reload", Detail: "page.reload"},
	}
	for typed, want := range map[string][]string{
		"TASK":       {"Task groups", "Coroutines", "The moon and its kin"},
		"groups tas": {"Task groups"},
		"rld":        {"reload"},
		"zebra":      nil,
	} {
		var got []string
		for _, row := range filter(rows, typed) {
			got = append(got, row.Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}

func TestRowsThatComeLateDoNotMoveTheSelection(t *testing.T) {
	s := New([]Row{{Kind: OpenPage, Title: "Tides"}, {Kind: Command, Title: "reload"}})
	s.Update(tea.KeyMsg{Type: tea.KeyDown})
	s.Add([]Row{{Kind: RecentPage, Title: "Currents"}})
	if chosen, closed := s.Update(tea.KeyMsg{Type: tea.KeyEnter}); !closed || chosen.Title != "reload" {
		t.Errorf("chose %v", chosen)
	}
}
