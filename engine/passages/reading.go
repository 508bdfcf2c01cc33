package passages

import (
	"strings"

	"forage/providers/markdown"
)

// maxTitleBytes bounds each title that leads a unit.
const maxTitleBytes = 80

// Unit is a paragraph, a list item, a table's row or a code block, or a piece of a long one.
type Unit struct {
	markdown.Range
	// Text is what the model reads: its last two titles and its words, without markup.
	Text string
	// IsLinks marks one that is only links, as in a table of contents.
	IsLinks bool
}

// Units cuts a page as Rank cuts prose. A vector for each line of a log, or each value, would be too many.
func Units(page *markdown.Document) []Unit {
	d := &rankedPage{Document: page, blocks: page.Blocks()}
	d.addBlocks(newQuery(""), func(markdown.Block) bool { return false })
	units := make([]Unit, len(d.units))
	for i := range d.units {
		u := &d.units[i]
		units[i] = Unit{u.Range, d.titlesOver(u) + d.plain(u.Range), d.linkFactor(u.Range) <= 0.5}
	}
	return units
}

func (d *rankedPage) plain(r markdown.Range) string { return markdown.Unmask(r.Of(d.Masked())) }

func (d *rankedPage) titlesOver(u *unit) string {
	if d.File().IsCode() {
		return ""
	}
	var titles strings.Builder
	path := d.Contents().Locate(u.Start).Path
	for _, title := range path[max(len(path)-2, 0):] {
		titles.WriteString(title[:markdown.RuneStart(title, maxTitleBytes)] + ": ")
	}
	return titles.String()
}
