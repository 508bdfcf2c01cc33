package codexpane

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"forage/codex"
	"forage/engine"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/openpages"
)

// drain runs a command and all that follow from it, as the program would.
func drain(p *Pane, cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case nil:
	case tea.BatchMsg:
		for _, cmd := range msg {
			drain(p, cmd)
		}
	default:
		drain(p, p.Update(msg))
	}
}

func citedProse(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "## Point %d\n\n"+
			"The **tide** turns about every six hours, and `spring` tides follow the new and the full moon by a day or two. "+
			"([site.org](https://site.org/%d?utm_source=openai))\n\n- Neap tides are the weakest.\n"+
			"- See [the table](https://site.org/table) for today.\n\n", i, i%20)
	}
	return text.String()
}

// BenchmarkStreamedPiece is the pane's whole work for one more piece of an answer: numbering its
// citations, laying out and styling it, and drawing the list and the reader. It should not grow with the answer.
func BenchmarkStreamedPiece(b *testing.B) {
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	lipgloss.SetColorProfile(termenv.TrueColor)
	const pieceSize = 24
	more := citedProse(16 << 10)
	for _, size := range []int{4 << 10, 64 << 10, 1 << 20} {
		b.Run(fmt.Sprintf("after-%dKiB", size>>10), func(b *testing.B) {
			var p *Pane
			stream := func(text string) {
				drain(p, p.thread.apply(p.thread.selected(), engine.AskEvent{Progress: codex.Progress{Text: text}}))
			}
			for rest := ""; b.Loop(); rest = rest[pieceSize:] {
				if len(rest) < pieceSize {
					b.StopTimer()
					p, rest = New(nil, engine.Caller{}, openpages.New(&browser.Web{Engine: engine.New(settings.Env{})}, nil)), more
					p.thread.entries = []*entry{newEntry(question{text: "tides"}), newEntry(question{text: "moons"})}
					p.thread.shown = true
					drain(p, p.Resize(160, 43))
					stream(citedProse(size))
					b.StartTimer()
				}
				stream(rest[:pieceSize])
				if !strings.Contains(p.View(), "weakest") {
					b.Fatal("the answer is not in view")
				}
			}
		})
	}
}
