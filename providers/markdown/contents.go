package markdown

import (
	"cmp"
	"net/url"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"forage/providers/clean"
)

const (
	// TermLevel puts a defined term below every heading.
	TermLevel = 7
	// maxTitle bounds the Markdown that is read for one title. Links make a heading far longer than it reads.
	maxTitle = 2000
)

// Entry is a heading, a defined term such as a function's signature, or a definition or a value in a File.
type Entry struct {
	Level int
	// Title is one line of plain text.
	Title  string
	Offset int
	// End is where its section ends, after the entries nested in it.
	End int
	// Depth counts the entries that it is nested in.
	Depth int
	// Fragment opens the page here. A term has one only if the page gave it an anchor.
	Fragment string

	// Parent is an index into the entries, or -1.
	Parent int
	// Body is the offset just past its title.
	Body int
	// Signature is the opening lines of a definition in a source file, below its comments and decorators.
	Signature Range
	// description is where a term's description starts, if the page records its definition.
	description int
}

// IsTerm reports a defined term.
func (e Entry) IsTerm() bool { return e.Level >= TermLevel }

// Name is the title, less the parameters of a signature.
func (e Entry) Name() string {
	if name, _, _ := strings.Cut(e.Title, "("); e.IsTerm() && strings.TrimSpace(name) != "" {
		return strings.TrimSpace(name)
	}
	return e.Title
}

// Location says where in a page an offset lies.
type Location struct {
	// Path holds the names of the entries above it, outermost first.
	Path []string
	// Fragment opens the page at that section or, in a PDF, at that page. It is unescaped, and may be empty.
	Fragment string
	// Page is the page of a PDF, or 0.
	Page int
}

// URL is a page's address with this location's fragment.
func (l Location) URL(address string) string {
	if l.Fragment == "" {
		return address
	}
	address, own, _ := strings.Cut(address, "#")
	if strings.HasPrefix(own, "/") || strings.HasPrefix(own, "!") {
		return address + "#" + own // a route names the page itself
	}
	return address + "#" + (&url.URL{Fragment: l.Fragment}).EscapedFragment()
}

// Contents is the structure of a page: its headings, defined terms and page marks.
type Contents struct {
	// Entries is in page order.
	Entries []Entry

	document *Document
	length   int
	anchors  anchors
	pages    []pageMark
	// captions are in page order. Each ends with the block that it names.
	captions []Entry
}

type anchor struct {
	id     string
	offset int
}

// anchors is in page order.
type anchors []anchor

func (d *Document) sortedAnchors() anchors {
	return d.anchors.get(func() (all anchors) {
		for id, offset := range d.Anchors {
			if lineOfAnchor(id) == 0 {
				all = append(all, anchor{id, RuneStart(d.Text, offset)})
			}
		}
		slices.SortFunc(all, func(a, b anchor) int { return cmp.Or(a.offset-b.offset, strings.Compare(a.id, b.id)) })
		return all
	})
}

// upTo counts the anchors at or before an offset.
func (a anchors) upTo(offset int) int {
	return sort.Search(len(a), func(i int) bool { return a[i].offset > offset })
}

type pageMark struct{ number, offset int }

// Contents gives the page's structure.
func (d *Document) Contents() *Contents { return d.contents.get(d.findContents) }

func (d *Document) findContents() *Contents {
	c := &Contents{document: d, length: len(d.Text), anchors: d.sortedAnchors()}
	if d.File().IsCode() {
		c.Entries = d.fileEntries(d.File())
		return c
	}
	slugs := map[string]int{}
	var previous Block
	var beforePrevious int
	for block := range d.BlocksFrom(0) {
		if block.Kind == PageMark {
			c.pages = append(c.pages, pageMark{block.PageNumber(), block.Offset})
		}
		last := len(c.Entries) - 1
		afterTerm := last >= 0 && c.Entries[last].IsTerm() && c.Entries[last].Body == previous.End()
		if previous.IsCaptionOf(block) {
			c.addCaption(plainTitle(previous.Text), previous, block, beforePrevious)
			if afterTerm && block.Kind == Table {
				c.Entries = c.Entries[:last]
			}
		}
		c.addFootnotes(previous, block, beforePrevious)
		if entry := d.entryOf(block, afterTerm); entry.Title != "" {
			entry.Fragment = c.anchorFor(entry, previous.End())
			switch {
			case entry.IsTerm():
			case entry.Fragment == "":
				entry.Fragment = uniqueSlug(entry.Title, slugs, d.Anchors)
			default:
				slugs[slugOf(entry.Title)]++ // a repeat of it is still the second
			}
			c.Entries = append(c.Entries, entry)
		}
		previous, beforePrevious = block, previous.End()
	}
	c.endDefinitions()
	c.nest(d.Text)
	return c
}

// withoutMarks drops a permalink's sign and a footnote's number. After a short word that is a power, as in m².
func withoutMarks(title string) string {
	const shortestWord = 4
	title = strings.TrimRight(title, " ¶")
	bare := strings.TrimRight(title, "⁰¹²³⁴⁵⁶⁷⁸⁹")
	if len(bare)-len(strings.TrimRightFunc(bare, unicode.IsLetter)) >= shortestWord {
		return bare
	}
	return title
}

// entryOf has no Title unless the block is a heading or a defined term.
func (d *Document) entryOf(block Block, afterTerm bool) Entry {
	entry := Entry{Offset: block.Offset, End: len(d.Text), Body: block.End()}
	switch {
	case block.Kind == Header:
		level, title := block.Heading()
		entry.Level, entry.Title = level, withoutMarks(plainTitle(title[:RuneStart(title, maxTitle)]))
	case block.Kind == Verbatim:
		entry.Level, _ = Block{Text: block.Text[len(block.Text)-1:]}.Heading()
		entry.Title = clean.Cut(clean.Line(underlinedTitle(block.Text)), maxTitle)
	case d.IsTerm(block, afterTerm):
		entry.Level, entry.Title = TermLevel, plainTitle(block.Text)
	}
	return entry
}

// anchorFor picks among the ids on an entry's title, or in the gap before it: the one that spells it,
// else one that an author chose.
func (c *Contents) anchorFor(entry Entry, from int) (best string) {
	bestRank := 0
	for _, anchor := range c.anchors[c.anchors.upTo(from-1):] {
		if anchor.offset >= entry.Body {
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
			c.Entries[open].End = min(c.Entries[open].End, entry.Offset)
			open = c.Entries[open].Parent
		}
		entry.Parent = open
		if open >= 0 {
			entry.Depth, entry.End = c.Entries[open].Depth+1, min(entry.End, c.Entries[open].End)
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
	return entry.IsTerm() && next.IsTerm() && strings.TrimSpace(text[entry.Body:next.Offset]) == ""
}

// contains decides whether a later entry is nested in e. Markdown does not show how terms nest,
// but the page's record of them does, or else their anchors: Task.done belongs to Task.
func (e Entry) contains(later Entry) bool {
	if e.description > 0 {
		return later.IsTerm() && e.description <= later.Offset && later.Offset < e.End
	}
	if e.IsTerm() && later.IsTerm() {
		return e.Fragment != "" && !isGenerated(e.Fragment) && strings.HasPrefix(later.Fragment, e.Fragment+".")
	}
	return later.Level > e.Level
}

// EntryAt is the index of the innermost entry that holds an offset, or -1.
func (c *Contents) EntryAt(offset int) int {
	i := c.entriesUpTo(offset) - 1
	for i >= 0 && c.Entries[i].End <= min(offset, c.length-1) { // a definition may end before the next starts
		i = c.Entries[i].Parent
	}
	return i
}

func (c *Contents) entriesUpTo(offset int) int {
	return sort.Search(len(c.Entries), func(i int) bool { return c.Entries[i].Offset > offset })
}

// Locate tells the headings above an offset, its page in a PDF, and the fragment that opens there.
func (c *Contents) Locate(offset int) Location { return c.locate(offset, c.EntryAt(offset)) }

func (c *Contents) locate(offset, entry int) (location Location) {
	for i := entry; i >= 0; i = c.Entries[i].Parent {
		location.Path = append(location.Path, c.Entries[i].Name())
		location.Fragment = cmp.Or(location.Fragment, c.Entries[i].Fragment)
	}
	slices.Reverse(location.Path)
	if location.Fragment == "" && c.document.File().IsCode() && offset >= c.document.File().Body.Start {
		location.Fragment = "L" + strconv.Itoa(c.document.Line(offset))
	}
	// A page with no headings may still have anchors.
	if i := c.anchors.upTo(offset) - 1; location.Fragment == "" && i >= 0 {
		location.Fragment = c.anchors[i].id
	}
	if after := sort.Search(len(c.pages), func(i int) bool { return c.pages[i].offset > offset }); after > 0 {
		location.Page = c.pages[after-1].number
		location.Fragment = "page=" + strconv.Itoa(location.Page)
	}
	return location
}

func (c *Contents) sectionEnd(offset int) int {
	if at := slices.IndexFunc(c.pages, func(mark pageMark) bool { return mark.offset == offset }); at >= 0 {
		if at+1 < len(c.pages) {
			return c.pages[at+1].offset
		}
		return c.length
	}
	if i := c.EntryAt(offset); i >= 0 {
		return c.Entries[i].End
	}
	if next := c.entriesUpTo(offset); next < len(c.Entries) {
		return c.Entries[next].Offset
	}
	return c.length
}
