package librarypane

import (
	"strings"
	"testing"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/panetest"
	"forage/ui/internal/panetest/hosted"
	"forage/ui/internal/pins"
)

func TestTypingNarrowsTheListAndAHitOpensAtItsSection(t *testing.T) {
	host := hosted.New(t)
	site := panetest.Site(t, func(path string) string {
		return "# Harbour" + path + "\n\n" + strings.Repeat("Boats come and go.\n\n", 60) + "## Tides\n\nHigh water at " +
			path[1:] + " is at six."
	})
	p := New(host.Engine, host.Pages, pins.New(host.Engine, host.Writes), host.Writes)
	loop := host.Run(p, 80, 22)
	loop.Run(p.InFront(true))
	t.Cleanup(func() { p.InFront(false) })
	for _, port := range []string{"/brest", "/dover"} {
		if _, err := host.Engine.Fetch(t.Context(), engine.Caller{}, engine.FetchRequest{URL: site + port}, nil); err != nil {
			t.Fatal(err)
		}
	}
	loop.See("Harbour/brest", "Harbour/dover")

	loop.Type("water brest")
	loop.Until("only the match", func() bool {
		screen := loop.Screen()
		return strings.Contains(screen, "High water at brest") && !strings.Contains(screen, "Harbour/dover")
	})
	loop.Press("enter")
	loop.Until("the page", p.window.Page().Loaded)
	loop.See("High water at brest is at six.")
	if p.Typing() {
		t.Error("the box kept the keys")
	}
	loop.Press("esc", "esc", "j")
	if p.box.Text() != "water brest" {
		t.Errorf("one esc too many left %q of the search", p.box.Text())
	}
	loop.Press("esc")
	if p.box.Text() != "" {
		t.Error("a deliberate esc no longer clears the search")
	}
}

func TestGuessesDoNotDenyAnAnswerWhileTheLibraryIsIndexed(t *testing.T) {
	var p Pane
	p.list.rows = []row{{Hit: library.Hit{Weak: true}}}
	for total, want := range []string{"Probably not in the library", "Closest so far"} {
		p.indexer.latest.Total = total
		if got := p.listTitle(); got != want {
			t.Errorf("with %d pages to index, got %q", total, got)
		}
	}
}
