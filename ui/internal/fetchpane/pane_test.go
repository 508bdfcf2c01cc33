package fetchpane

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/browser"
	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
	"forage/ui/internal/panetest"
)

func TestEachTypedURLStaysOpenAndBackReturnsToTheOneBefore(t *testing.T) {
	e, writes := panetest.Engine(t), new(pane.WriteQueue)
	t.Cleanup(writes.Drain)
	site, pages := panetest.Site(t, func(path string) string { return "The text of " + path }), openpages.New(&browser.Web{Engine: e}, writes)
	p := New(e, pages)
	p.Resize(120, 20)
	loop := panetest.New(t, func(msg tea.Msg) tea.Cmd {
		cmd := p.Update(msg)
		if _, isKey := msg.(tea.KeyMsg); !isKey {
			cmd = tea.Batch(cmd, pages.Update(msg))
		}
		window, reading := p.Window()
		arranged, _ := window.Arrange(reading, 120, 20)
		return tea.Batch(cmd, arranged)
	}, p.View)

	for _, path := range []string{"/one", "/two"} {
		loop.Type(site + path)
		loop.Press("enter")
		loop.See("The text of "+path, "direct ✓")
		loop.Press("i")
	}
	loop.Press("esc", "h")
	loop.See("› "+site+"/one", "The text of /one", "1/2 open")
	loop.Press("l")
	loop.See("The text of /two")
	if loop.Press("x", "x"); !p.Typing() {
		t.Error("with no page left, the box does not have the keys")
	}
}
