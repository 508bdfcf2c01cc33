package browser

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// previewPage is the few pages of a long PDF that show while the rest are read.
func previewPage(preview *providers.Preview, to Destination) Result {
	return Result{Content: contentOf(preview.Page, to.Title), Excerpt: true, preview: preview}
}

// completing reports whether the page in view is being read whole.
func (b *Browser) completing() bool {
	return b.Loading() && b.load.entry == sameEntry && b.load.visit == b.visit() && b.Page().preview != nil
}

// replacePreview shows the whole where the user has got to. If they have not moved, it opens
// where it would have opened without a preview.
func (b *Browser) replacePreview(l *load, whole Result) tea.Cmd {
	_, afterMark, _ := strings.Cut(l.visit.page.Content.Text, "\n\n")
	moved := b.reader.Offset() > len(l.visit.page.Content.Text)-len(afterMark) || b.reader.Typing()
	b.reader.ForgetClosest() // they were of the first pages alone
	cmd := b.reader.Replace(l.visit.take(whole))
	b.notice = whole.Notice
	if moved {
		return cmd
	}
	b.unseen = &whole
	return tea.Batch(cmd, b.reader.ScrollTo(whole.Offset))
}

func previewStatus(preview *providers.Preview) string {
	const barWidth = 20
	return theme.Accent.Render(widgets.Bar(preview.Done, preview.Total, barWidth)) +
		theme.Muted.Render(fmt.Sprintf("  %d of %d pages read  (esc cancels)", preview.Done, preview.Total))
}
