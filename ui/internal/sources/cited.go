package sources

import (
	"strings"

	"forage/codex"
	"forage/providers/markdown"
	"forage/ui/internal/widgets"
)

// Cited is the section that follows an answer and lists its sources by number, under a heading of that level.
func Cited(answer *codex.Numbered, level int) string {
	var out strings.Builder
	for i, source := range answer.Sources() {
		if i == 0 {
			out.WriteString("\n\n" + markdown.Heading(level, "Sources") + "\n")
		}
		site := widgets.Site(source.URL)
		label := widgets.Joined(source.Title, site)
		if source.Title == site {
			label = site
		}
		out.WriteString("\n" + markdown.Bullet + markdown.Footnote(i+1, source.URL) + " " + markdown.Escape(label))
	}
	return out.String()
}
