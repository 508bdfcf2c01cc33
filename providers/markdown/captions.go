package markdown

import (
	"slices"
	"sort"
	"strings"

	"forage/providers/internal/lazy"
)

// numberedTitle starts as "Example 5.1. " or "Figure B-2: " does.
var numberedTitle = lazy.Regexp(`^\p{L}+\.?[ \x{a0}](?:[A-Z][.-])?\d[\d.-]*[.:][ \x{a0}]`)

// IsCaptionOf reports a bold line that names the next block. It is numbered or, above a table, reads as prose,
// which a term whose definition starts with a table does not.
func (b Block) IsCaptionOf(next Block) bool {
	if !b.IsBoldLine() || next.Kind == Header || next.Kind == PageMark {
		return false
	}
	title := plainTitle(b.Text)
	name, _, _ := strings.Cut(title, "(")
	isProse := strings.Contains(strings.TrimSpace(name), " ") && !strings.HasPrefix(b.Text, "**`")
	return numberedTitle().MatchString(title) || next.Kind == Table && isProse
}

// addCaption takes the offset from which an anchor may be the caption's.
func (c *Contents) addCaption(title string, caption, named Block, from int) {
	entry := Entry{Title: title, Offset: caption.Offset, Body: caption.End(), End: named.End()}
	entry.Fragment = c.anchorFor(entry, from)
	c.captions = append(c.captions, entry)
}

// Cite is Locate for a quote. A caption names only its own block, and the text after that is its section's.
func (c *Contents) Cite(offset int) Location {
	entry := c.EntryAt(offset)
	last := sort.Search(len(c.captions), func(i int) bool { return c.captions[i].Offset > offset }) - 1
	if last < 0 {
		return c.locate(offset, entry)
	}
	caption := c.captions[last]
	if entry >= 0 && c.Entries[entry].description == 0 &&
		slices.ContainsFunc(c.captions, func(other Entry) bool { return other.Offset == c.Entries[entry].Offset }) {
		entry = c.Entries[entry].Parent
	}
	location := c.locate(offset, entry)
	if offset < caption.End && (entry < 0 || c.Entries[entry].Offset != caption.Offset) {
		location.Path = append(location.Path, caption.Title)
		if caption.Fragment != "" && location.Page == 0 {
			location.Fragment = caption.Fragment
		}
	}
	return location
}
