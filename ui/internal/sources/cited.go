package sources

import (
	"fmt"
	"strings"

	"forage/codex"
	"forage/providers/clean"
	"forage/ui/internal/pane"
)

// Cited is the section that follows an answer and lists its sources by number.
func Cited(answer *codex.Numbered) string {
	var out strings.Builder
	for i, source := range answer.Sources() {
		if i == 0 {
			out.WriteString("\n\n## Sources\n")
		}
		site := pane.Site(source.URL)
		label := pane.Joined(source.Title, site)
		if source.Title == site {
			label = site
		}
		fmt.Fprintf(&out, "\n- [[%d]](<%s>) %s", i+1, source.URL, clean.Inline(label))
	}
	return out.String()
}
