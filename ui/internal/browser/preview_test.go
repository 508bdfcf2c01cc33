package browser

import (
	"context"
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers"
	"forage/ui/internal/widgets"
)

func sheets(first, last int) providers.Page {
	var text strings.Builder
	for n := first; n <= last; n++ {
		fmt.Fprintf(&text, "<!-- page %d -->\n\n## Sheet %d\n\n%s", n, n,
			strings.Repeat(fmt.Sprintf("Text of sheet %d.\n\n", n), 8))
	}
	return providers.Page{Title: "Atlas", Text: text.String()}
}

// previewing is a browser that shows pages 30 to 37 of 90, and is still reading the rest.
func previewing(t *testing.T) *Browser {
	b := New(new(Web), nil)
	b.Load(Destination{Job: func(context.Context, func(Result)) (Result, error) { return Result{}, nil }})
	t.Cleanup(func() { b.Cancel() })
	b.frame = widgets.Box{Width: 80, Height: 12}
	runCommand(b, b.reader.SetSize(76, 10))
	runCommand(b,
		b.receive(progress{page: previewPage(&providers.Preview{Page: sheets(30, 37), Done: 45, Total: 90}, Destination{})}))
	return b
}

func runCommand(b *Browser, cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, each := range msg {
			runCommand(b, each)
		}
	case nil:
	default:
		next, _ := b.Update(msg)
		runCommand(b, next)
	}
}

func expectScreen(t *testing.T, b *Browser, texts ...string) {
	t.Helper()
	screen := ansi.Strip(b.View(true) + "\n" + b.Status())
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			t.Errorf("no %q in:\n%s", text, screen)
		}
	}
}

func TestWholeDocumentTakesThePlaceOfItsPreview(t *testing.T) {
	whole := Result{Content: contentOf(sheets(1, 90), "")}
	whole.Offset = strings.Index(whole.Content.Text, "<!-- page 70 ")

	unmoved := previewing(t)
	expectScreen(t, unmoved, "Sheet 30", "page 30 of 90", "██████████░░░░░░░░░░  45 of 90 pages read")
	finish(unmoved, whole)
	expectScreen(t, unmoved, "Sheet 70", "page 70 of 90")

	moved := previewing(t)
	runCommand(moved, moved.reader.ScrollTo(strings.Index(sheets(30, 37).Text, "## Sheet 33")))
	finish(moved, whole)
	expectScreen(t, moved, "Sheet 33", "page 33 of 90")
}

func TestCancelledPreviewSaysThatItIsAPart(t *testing.T) {
	b := previewing(t)
	b.Update(tea.KeyMsg{Type: tea.KeyEsc})
	expectScreen(t, b, "Sheet 30", "Only a few pages were read. Press r")
	if b.Loading() || !b.Page().Excerpt {
		t.Error("the load goes on, or its part counts as the page")
	}
}

// finish does what the end of a job does.
func finish(b *Browser, whole Result) {
	b.task.Cancel()
	runCommand(b, b.receive(progress{page: whole, done: true}))
}
