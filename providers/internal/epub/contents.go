package epub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/archive"
	"forage/providers/internal/extract/dom"
)

// entry is a line of the book's own contents. Depth counts from 1.
type entry struct {
	title, member, id string
	depth             int
}

func newEntry(title, from, reference string, depth int) entry {
	member, id := archive.Resolve(from, reference)
	return entry{strings.Join(strings.Fields(title), " "), member, id, depth}
}

// readContents reads the navigation document of EPUB 3, or else the NCX of EPUB 2.
func (b *book) readContents() (entries []entry) {
	isNav := func(i item) bool { return slices.Contains(strings.Fields(i.Properties), "nav") }
	if at := slices.IndexFunc(b.Items, isNav); at >= 0 {
		entries = b.readNav(b.Items[at].Href)
	}
	at := slices.IndexFunc(b.Items, func(i item) bool { return i.Type == "application/x-dtbncx+xml" })
	if len(entries) > 0 || at < 0 {
		return entries
	}
	var ncx struct {
		Points []navPoint `xml:"navMap>navPoint"`
	}
	_ = b.Decode(b.Items[at].Href, &ncx) // the text can be read without its contents
	return appendPoints(nil, ncx.Points, b.Items[at].Href, 1)
}

func (b *book) readNav(member string) (entries []entry) {
	body := b.parse(member)
	if body == nil {
		return nil
	}
	isContents := func(n *html.Node) bool { return slices.Contains(strings.Fields(dom.Attr(n, "epub:type")), "toc") }
	nav := cmp.Or(dom.Find(body, isContents), dom.Find(body, dom.Tag(atom.Nav)), body)
	for _, link := range dom.FindAll(nav, dom.Tag(atom.A)) {
		depth := 0
		for outer := range link.Ancestors() {
			if outer.DataAtom == atom.Li {
				depth++
			}
		}
		entries = append(entries, newEntry(dom.Text(link), member, dom.Attr(link, "href"), max(depth, 1)))
	}
	return entries
}

type navPoint struct {
	Labels  []string `xml:"navLabel>text"`
	Content struct {
		Source string `xml:"src,attr"`
	} `xml:"content"`
	Points []navPoint `xml:"navPoint"`
}

func appendPoints(entries []entry, points []navPoint, from string, depth int) []entry {
	for _, point := range points {
		entries = append(entries, newEntry(cmp.Or(point.Labels...), from, point.Content.Source, depth))
		entries = appendPoints(entries, point.Points, from, depth+1)
	}
	return entries
}

// outline is where a chapter's ids stand among its blocks of text.
type outline struct {
	blocks []*html.Node
	// place is the index of the block that has each id, or that follows it.
	place map[string]int
	// listed has the places that the contents lead to.
	listed map[int]bool
	// start is what the chapter began with before it was given any heading.
	start *html.Node
}

func outlineOf(body *html.Node) *outline {
	o := &outline{place: map[string]int{"": 0, dom.Attr(body, "id"): 0}, listed: map[int]bool{}, start: body.FirstChild}
	var visit func(n, block *html.Node)
	visit = func(n, block *html.Node) {
		if (dom.IsBlock(n) || n.DataAtom == atom.Svg) && !dom.IsHeading(block) {
			block = n
		}
		at := len(o.blocks)
		if at > 0 && o.blocks[at-1] == block {
			at--
		}
		for _, a := range n.Attr {
			if _, known := o.place[a.Val]; !known && isID(n, a) {
				o.place[a.Val] = at
			}
		}
		if n.Type == html.TextNode && !dom.Blank(n.Data) && at == len(o.blocks) {
			o.blocks = append(o.blocks, block)
		}
		for child := range n.ChildNodes() {
			visit(child, block)
		}
	}
	visit(body, body)
	return o
}

// headingAt finds the heading at a place, which may follow a number or an epigraph.
func (o *outline) headingAt(place int) *html.Node {
	const reach = 3
	for at := place; at < min(place+reach, len(o.blocks)) && (at == place || !o.listed[at]); at++ {
		if dom.IsHeading(o.blocks[at]) {
			return o.blocks[at]
		}
	}
	return nil
}

// addHeadings gives a heading to each place in the contents that has none.
func (b *book) addHeadings(entries []entry) {
	outlines := map[*chapter]*outline{}
	for _, c := range b.chapters {
		outlines[c] = outlineOf(c.body)
	}
	var found []entry
	for _, e := range entries {
		o := outlines[b.byMember[e.member]]
		if o == nil || e.title == "" {
			continue
		}
		if place, known := o.place[e.id]; known {
			o.listed[place] = true
			found = append(found, e)
		}
	}
	// A new heading takes the level that the book gives to others of its depth.
	var untitled []entry
	levels := map[int]int{}
	for _, e := range found {
		o := outlines[b.byMember[e.member]]
		if heading := o.headingAt(o.place[e.id]); heading != nil {
			levels[e.depth] = cmp.Or(levels[e.depth], dom.HeadingLevel(heading))
		} else {
			untitled = append(untitled, e)
		}
	}
	for _, e := range untitled {
		levels[e.depth] = cmp.Or(levels[e.depth], max(levels[e.depth-1]+1, e.depth))
		c := b.byMember[e.member]
		outlines[c].addHeading(c.body, e, min(levels[e.depth], 6))
	}
}

// addHeading makes a heading of the paragraph that has an entry's words, or else puts one before the text.
func (o *outline) addHeading(body *html.Node, e entry, level int) {
	tag, place := atom.Lookup([]byte("h"+strconv.Itoa(level))), o.place[e.id]
	var block *html.Node
	if place < len(o.blocks) {
		block = o.blocks[place]
	}
	switch {
	case block != nil && isTitle(block, e.title):
		block.DataAtom, block.Data = tag, tag.String()
	case place == 0:
		body.InsertBefore(dom.Element(tag, dom.TextNode(e.title)), o.start)
	case block != nil && block != body && dom.Closest(block, dom.Tag(atom.Table, atom.Ul, atom.Ol)) == nil:
		block.Parent.InsertBefore(dom.Element(tag, dom.TextNode(e.title)), block)
	}
}

func isTitle(block *html.Node, title string) bool {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !dom.IsWordRune(r) }), "")
	}
	longest := 2 * len(title)
	return (dom.Tag(atom.P, atom.Div)(block) || dom.IsHeading(block)) && dom.Size(block, longest) < longest &&
		dom.Find(block, dom.IsBlock) == nil && strings.EqualFold(words(dom.Text(block)), words(title))
}
