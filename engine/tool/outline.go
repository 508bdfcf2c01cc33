package tool

import (
	"fmt"
	"slices"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// The bounds of the outline that follows a page's first part, or a guess.
const briefOutlineBytes, briefOutlineHeadings = 3600, 60

type outlineDetails struct {
	Title    string `json:"title"`
	Depth    int    `json:"depth"`
	Fragment string `json:"fragment,omitempty"`
	Page     int    `json:"page,omitempty"`
	Label    string `json:"label,omitempty"`
	Offset   int    `json:"offset"`
	Bytes    int    `json:"bytes"`
}

// briefOutline lists a page's headings with their offsets. To fit, it drops
// the deepest levels, and then takes headings at even steps so that the whole page is covered, and says so.
// A page with few headings has its defined terms listed too.
func briefOutline(contents *markdown.Contents, space room) string {
	const usualLine = 80
	// A level is dropped if enough entries are left, which is fewer where few fit.
	enough := min(max(space.bytes/usualLine, 3), 8)
	entries := contents.Entries
	list := func(entries []markdown.Entry, step int) string {
		var out strings.Builder
		out.WriteString("Outline (offset, heading):\n")
		for i := 0; i < len(entries); i += step {
			fmt.Fprintf(&out, "%d %s %s\n", entries[i].Offset, marker(entries[i]), clean.Cut(entries[i].Name(), 60))
		}
		if step > 1 {
			fmt.Fprintf(&out, "(%d of %d)\n", (len(entries)+step-1)/step, len(entries))
		}
		return strings.TrimSuffix(out.String(), "\n")
	}
	above := func(level int) []markdown.Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e markdown.Entry) bool { return e.Level >= level })
	}
	headings := above(markdown.TermLevel)
	if len(headings) >= enough || len(headings) > 2 && len(entries) > briefOutlineHeadings {
		entries = headings
	}
	for level := markdown.TermLevel - 1; level > 1 &&
		(len(entries) > briefOutlineHeadings || !space.holds(list(entries, 1))); level-- {
		if shallower := above(level); len(shallower) >= enough {
			entries = shallower
		}
	}
	// A sample of only two headings would tell nothing of the page.
	for step := (len(entries)-1)/briefOutlineHeadings + 1; step < len(entries) &&
		(step == 1 || 2*step < len(entries)); step += 1 + step/4 {
		if text := list(entries, step); space.holds(text) {
			return text
		}
	}
	return ""
}

func marker(entry markdown.Entry) string {
	if entry.IsTerm() {
		return "-"
	}
	return strings.TrimSpace(markdown.Heading(entry.Level, ""))
}

// outline lists the part's headings and defined terms. To fit, it drops the deepest levels, and then the end.
// The footer, which starts with a blank line, says so.
func (p *pageView) outline(budget room) (text, footer string) {
	contents := p.document.Contents()
	entries := slices.DeleteFunc(slices.Clone(contents.Entries), func(e markdown.Entry) bool {
		return e.Offset < p.part.Start || e.Offset >= p.part.End
	})
	p.shown.outline = []outlineDetails{}
	if len(entries) == 0 {
		return "", fmt.Sprintf("\n\nThere are no headings or defined terms in these %d bytes. Use find, or read them.",
			p.part.Len())
	}
	line := func(e markdown.Entry) string {
		pdfPage := contents.Locate(e.Offset).Page
		label := p.document.Label(pdfPage)
		p.shown.outline = append(p.shown.outline,
			outlineDetails{e.Title, e.Depth, e.Fragment, pdfPage, label, e.Offset, e.End - e.Offset})
		text := strings.TrimSpace(fmt.Sprintf("%d %d %s %s %s", e.Offset, e.End-e.Offset, marker(e), clean.Cut(e.Name(), 100),
			markdown.Location{Fragment: e.Fragment}.URL("")))
		if label != "" {
			text += fmt.Sprintf(" (page %d, printed %s)", pdfPage, label)
		} else if pdfPage > 0 {
			text += fmt.Sprintf(" (page %d)", pdfPage)
		}
		return text
	}
	const heading = "Outline (offset, bytes, heading or term, fragment):"
	lineEnd, omitted := "\n", ""
	if p.view.forPerson {
		lineEnd = "  \n" // or Markdown would run them together
	}
	list := func(space room) (text string, count int) {
		var out strings.Builder
		p.shown.outline = p.shown.outline[:0]
		for space = space.less(heading); count < len(entries); count++ {
			next := lineEnd + line(entries[count])
			space = space.less(next)
			if space.bytes < 0 || space.lines < 1 {
				break
			}
			out.WriteString(next)
		}
		p.shown.outline = p.shown.outline[:count]
		return heading + out.String(), count
	}
	for all := len(entries); ; {
		if text, count := list(budget.less(omitted)); count == len(entries) {
			return text, omitted
		}
		deepest := slices.MaxFunc(entries, func(a, b markdown.Entry) int { return a.Depth - b.Depth }).Depth
		shallower := slices.DeleteFunc(slices.Clone(entries), func(e markdown.Entry) bool { return e.Depth == deepest })
		if len(shallower) < 4 {
			break
		}
		entries, omitted = shallower,
			fmt.Sprintf("\n\n[%d deeper entries are left out. Outline a #fragment for its own.]", all-len(shallower))
	}
	resume := func(next int) string { return fmt.Sprintf("\n\n[The outline goes on at %s.]", p.resumeAt(next)) }
	text, count := list(budget.less(resume(len(p.Text)), omitted))
	p.shown.next = entries[count].Offset
	return text, omitted + resume(p.shown.next)
}
