package markdown

import "strings"

// Excerpt is a part of the text that reads alone as it does in place: a table's rows come under its header,
// and lines of code after their fence.
func (d *Document) Excerpt(r Range) string {
	lead, text := d.leadAt(r.Start), r.Of(d.Text)
	if lead == quoteLead && !strings.Contains(text, "\n") {
		return text
	}
	return lead + text
}

// quoteLead is for an excerpt whose later lines have the marks of a quote.
const quoteLead = "> "

// FindExcerpt undoes Excerpt. The text may have changed since the excerpt started at that offset.
func (d *Document) FindExcerpt(excerpt string, offset int) (r Range, found bool) {
	offset = RuneStart(d.Text, max(offset, 0))
	if own := strings.TrimPrefix(excerpt, d.leadAt(offset)); strings.HasPrefix(d.Text[offset:], own) {
		return Range{offset, offset + len(own)}, true
	}
	offset = strings.Index(d.Text, excerpt)
	return Range{offset, offset + len(excerpt)}, offset >= 0
}

// leadAt is what text that starts at an offset lacks of the opening of its block.
func (d *Document) leadAt(offset int) string {
	for block := range d.BlocksFrom(0) {
		switch {
		case block.Offset >= offset:
			return ""
		case block.End() <= offset:
		case block.Kind == Table && offset > block.TableHeader().End:
			return block.TableHeader().Of(d.Text) + "\n"
		case block.Kind == Fenced && offset > block.Code().Opening.End:
			return block.Code().Opening.Of(d.Text) + "\n"
		case block.Kind == Quote && d.Text[offset-1] != '\n':
			return quoteLead
		}
	}
	return ""
}
