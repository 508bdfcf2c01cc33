package page

import (
	"cmp"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// termLevel puts a defined term below every heading.
const termLevel = 7

// Range is the bytes of a text from Start up to End.
type Range struct{ Start, End int }

// Entry is a heading, or a defined term such as a function's signature.
type Entry struct {
	Heading
	// End is where its section ends, after the entries nested in it.
	End int
	// Depth counts the entries that it is nested in.
	Depth int
	// Fragment opens the page here. A term has one only if the page gave it an anchor.
	Fragment string

	// parent is an index into the entries, or -1.
	parent int
	// body is the offset just past its title.
	body int
}

// IsTerm reports a defined term.
func (e Entry) IsTerm() bool { return e.Level >= termLevel }

// Name is the title, less the parameters of a signature.
func (e Entry) Name() string {
	if name, _, _ := strings.Cut(e.Title, "("); e.IsTerm() && strings.TrimSpace(name) != "" {
		return strings.TrimSpace(name)
	}
	return e.Title
}

// Place says where in a page an offset lies.
type Place struct {
	// Path holds the names of the entries above it, outermost first.
	Path []string
	// Fragment opens the page at that section or, in a PDF, at that page. It is unescaped, and may be empty.
	Fragment string
	// Page is the page of a PDF, or 0.
	Page int
}

// URL is a page's address with this place's fragment.
func (p Place) URL(address string) string {
	if p.Fragment == "" {
		return address
	}
	address, own, _ := strings.Cut(address, "#")
	if strings.HasPrefix(own, "/") || strings.HasPrefix(own, "!") {
		return address + "#" + own // a route names the page itself
	}
	return address + "#" + (&url.URL{Fragment: p.Fragment}).EscapedFragment()
}

// Contents is the structure of a page. Make it once to ask about many offsets.
type Contents struct {
	// Entries is in page order.
	Entries []Entry

	length  int
	anchors []anchor
	pages   []pageMark
}

type anchor struct {
	id     string
	offset int
}

type pageMark struct{ number, offset int }

// PageNumber reads the block with which each page of a PDF starts.
func PageNumber(block string) (number int, ok bool) {
	rest, ok := strings.CutPrefix(block, "<!-- page ")
	if !ok {
		return 0, false
	}
	digits, ok := strings.CutSuffix(strings.TrimSpace(rest), " -->")
	number, err := strconv.Atoi(digits)
	return number, ok && err == nil
}

// ContentsOf reads a page's headings, defined terms and page marks. anchors may be nil.
func ContentsOf(text string, anchors map[string]int) *Contents {
	c := &Contents{length: len(text), anchors: make([]anchor, 0, len(anchors))}
	for id, offset := range anchors {
		c.anchors = append(c.anchors, anchor{id, RuneStart(text, offset)})
	}
	slices.SortFunc(c.anchors, func(a, b anchor) int { return cmp.Or(a.offset-b.offset, strings.Compare(a.id, b.id)) })

	slugs := map[string]int{}
	var previous Block
	for block := range Blocks(text) {
		if number, ok := PageNumber(lineAt(block.Text, 0)); ok {
			c.pages = append(c.pages, pageMark{number, block.Offset})
		}
		if last := len(c.Entries) - 1; block.Kind == Table && last >= 0 && c.Entries[last].body == previous.End() && c.Entries[last].IsTerm() && isCaption(c.Entries[last].Title) {
			c.Entries = c.Entries[:last]
		}
		if heading, ok := titleOf(block); ok {
			entry := Entry{Heading: heading, End: len(text), body: block.End()}
			switch entry.Fragment = c.anchorFor(entry, previous.End()); {
			case entry.IsTerm():
			case entry.Fragment == "":
				entry.Fragment = uniqueSlug(heading.Title, slugs, anchors)
			default:
				slugs[slugOf(heading.Title)]++ // a repeat of it is still the second
			}
			c.Entries = append(c.Entries, entry)
		}
		previous = block
	}
	c.nest(text)
	return c
}

// titleOf reads a heading, or a defined term: one line that is all bold, and not a label such as "Returns:".
func titleOf(block Block) (heading Heading, ok bool) {
	switch {
	case block.Kind == Header:
		heading = headingOf(block)
	case isBoldLine(block) && !strings.HasSuffix(block.Text, ":**"):
		heading = Heading{Level: termLevel, Title: strings.Join(strings.Fields(withoutMarkup(block.Text)), " "), Offset: block.Offset}
	}
	return heading, heading.Title != ""
}

func isBoldLine(block Block) bool {
	line := block.Text
	return block.Kind == Paragraph && len(line) > 4 && len(line) < maxTitle && strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") &&
		!strings.Contains(line, "\n") && (line[2] == '`' || strings.Count(line, "**") == 2)
}

// isCaption tells a table's caption from a term whose definition starts with a table: it reads as prose.
func isCaption(title string) bool {
	name, _, _ := strings.Cut(title, "(")
	return strings.Contains(strings.TrimSpace(name), " ")
}

// anchorFor picks among the ids on an entry's title, or in the gap before it: the one that spells it, else one that an author chose.
func (c *Contents) anchorFor(entry Entry, from int) (best string) {
	bestRank := 0
	for _, anchor := range c.anchors[c.anchorsUpTo(from-1):] {
		if anchor.offset >= entry.body {
			break
		}
		rank := 2
		if isGenerated(anchor.id) {
			rank = 1
		} else if strings.HasSuffix(lettersOf(anchor.id), lettersOf(entry.Name())) {
			rank = 3
		}
		if rank > bestRank {
			best, bestRank = anchor.id, rank
		}
	}
	return best
}

// anchorsUpTo counts the anchors at or before an offset.
func (c *Contents) anchorsUpTo(offset int) int {
	return sort.Search(len(c.anchors), func(i int) bool { return c.anchors[i].offset > offset })
}

// uniqueSlug numbers a repeat, as in usage-1. used counts the uses of each slug.
func uniqueSlug(title string, used, anchors map[string]int) string {
	base := slugOf(title)
	for slug := base; base != ""; {
		if _, taken := anchors[slug]; !taken && used[slug] == 0 {
			used[slug]++
			return slug
		}
		used[base] = max(used[base], 1)
		slug = base + "-" + strconv.Itoa(used[base])
		used[base]++
	}
	return ""
}

// nest gives each entry its parent and its end.
func (c *Contents) nest(text string) {
	open := -1
	for i := range c.Entries {
		entry := &c.Entries[i]
		for open >= 0 && !c.Entries[open].contains(*entry) {
			c.Entries[open].End = entry.Offset
			open = c.Entries[open].parent
		}
		if entry.parent = open; open >= 0 {
			entry.Depth = c.Entries[open].Depth + 1
		}
		open = i
	}
	// Terms in a row share the definition after the last of them.
	for i := len(c.Entries) - 2; i >= 0; i-- {
		if c.sharesDefinition(text, i) {
			c.Entries[i].End = max(c.Entries[i].End, c.Entries[i+1].End)
		}
	}
}

// sharesDefinition reports that term i is directly followed by another.
func (c *Contents) sharesDefinition(text string, i int) bool {
	entry, next := c.Entries[i], c.Entries[i+1]
	return entry.IsTerm() && next.IsTerm() && strings.TrimSpace(text[entry.body:next.Offset]) == ""
}

// contains decides whether a later entry is nested in e. Markdown does not show how terms nest,
// but their anchors do: Task.done belongs to Task.
func (e Entry) contains(later Entry) bool {
	if e.IsTerm() && later.IsTerm() {
		return e.Fragment != "" && !isGenerated(e.Fragment) && strings.HasPrefix(later.Fragment, e.Fragment+".")
	}
	return later.Level > e.Level
}

// entryAt is the index of the innermost entry that holds an offset, or -1.
func (c *Contents) entryAt(offset int) int {
	return sort.Search(len(c.Entries), func(i int) bool { return c.Entries[i].Offset > offset }) - 1
}

// PlaceOf tells the headings above an offset, its page in a PDF, and the fragment that opens there.
func (c *Contents) PlaceOf(offset int) (place Place) {
	for i := c.entryAt(offset); i >= 0; i = c.Entries[i].parent {
		place.Path = append(place.Path, c.Entries[i].Name())
		place.Fragment = cmp.Or(place.Fragment, c.Entries[i].Fragment)
	}
	slices.Reverse(place.Path)
	// A page with no headings may still have anchors, as a source file has for its lines.
	if i := c.anchorsUpTo(offset) - 1; place.Fragment == "" && i >= 0 {
		place.Fragment = c.anchors[i].id
	}
	if after := sort.Search(len(c.pages), func(i int) bool { return c.pages[i].offset > offset }); after > 0 {
		place.Page = c.pages[after-1].number
		place.Fragment = "page=" + strconv.Itoa(place.Page)
	}
	return place
}

// SectionEnd is where the section that holds an offset ends. From a PDF's page mark, it is the end of that page.
func (c *Contents) SectionEnd(offset int) int {
	if at := slices.IndexFunc(c.pages, func(mark pageMark) bool { return mark.offset == offset }); at >= 0 {
		if at+1 < len(c.pages) {
			return c.pages[at+1].offset
		}
		return c.length
	}
	if i := c.entryAt(offset); i >= 0 {
		return c.Entries[i].End
	}
	if len(c.Entries) > 0 {
		return c.Entries[0].Offset
	}
	return c.length
}
