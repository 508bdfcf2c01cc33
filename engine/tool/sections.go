package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forage/engine/page"
	"forage/providers/clean"
)

// findText lists the sections that best match, each under its heading path and offset.
func findText(text, query string) string {
	var parts []string
	for i, section := range page.Find(text, query) {
		path := cmp.Or(strings.Join(section.Path, " > "), "Start of the page")
		parts = append(parts, fmt.Sprintf("**Match %d: %s** (offset %d)\n\n%s", i+1, path, section.Offset, strings.TrimRight(section.Text, "\n")))
	}
	if len(parts) == 0 {
		return outlineText(text) + fmt.Sprintf("No section matches %q. Try other words, or read the page (%d bytes) without find.", query, len(text))
	}
	return strings.Join(parts, "\n\n---\n\n")
}

// outlineText lists a page's headings with their offsets, ending in a blank line. To fit, it drops
// the deepest levels, and then takes headings at even steps so that the whole page is covered.
func outlineText(text string) string {
	const maxHeadings, room = resumeLines - 10, resumeBytes - 400
	headings := page.Outline(text)
	if len(headings) < 2 {
		return ""
	}
	for level := 6; level > 1 && len(headings) > maxHeadings; level-- {
		if shallower := slices.DeleteFunc(slices.Clone(headings), func(h page.Heading) bool { return h.Level >= level }); len(shallower) >= 8 {
			headings = shallower
		}
	}
	for step := (len(headings)-1)/maxHeadings + 1; ; step++ {
		var out strings.Builder
		out.WriteString("Outline (offset, heading):\n")
		for i := 0; i < len(headings); i += step {
			fmt.Fprintf(&out, "%d %s %s\n", headings[i].Offset, strings.Repeat("#", headings[i].Level), clean.Cut(headings[i].Title, 60))
		}
		if out.Len() < room {
			return out.String() + "\n"
		}
	}
}
