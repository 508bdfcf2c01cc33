// Package blocks is the second stage of extraction: it cuts a normalised page into runs of text,
// and describes each with the features from which the next stage decides. Training uses the same code.
package blocks

import (
	"context"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
)

// Block is a run of text between block-level tags. A code block is one, and so is a table's row.
type Block struct {
	// First and Last are the siblings that it runs between.
	First, Last *html.Node
	// Box is the element that they are in.
	Box int32
	// Topics are those that the names of its inline elements have.
	Topics Topics
	// Words counts its words, Linked those in links, and Offsite those in links to other sites.
	Words, Linked, Offsite int32
	// Bytes is its size, white space aside.
	Bytes int32

	// Hash is the same for blocks with the same words.
	Hash uint32

	counts
	// words and names are ranges of the page's hashes.
	words, names span
	ending       rune
}

type counts struct {
	links, images, bold, italic, code, appeals                  int32
	stops, numbers, capitals, shouted, commas, sentences, money int32
	// opening and closing are the words before its first link and after its last.
	opening, closing int32
}

type span struct{ from, to int32 }

// Box is a block-level element that holds text or a picture.
type Box struct {
	Node *html.Node
	// Tag is what it means, after normalising.
	Tag atom.Atom
	// Parent is -1 for the body. Its blocks are those from First up to End.
	Parent, First, End int32
	// Kind is the same for the elements that one template made, and Path for those whose two ancestors are alike too.
	Kind, Path uint32
	Topics     Topics
	// Hidden says that no visitor sees it.
	Hidden bool
	// Named says that it has a class.
	Named bool
	// Folded says that a visitor sees it after a click.
	Folded bool

	depth int16
	names span
}

// Body is a page's blocks, and its boxes with each before its children.
type Body struct {
	Blocks []Block
	Boxes  []Box
	Facts  *normalise.Facts

	// Headline is the heading that is most like the title, or -1.
	Headline int32

	words, names, title []uint32
}

// Prose is the number of a block's unlinked words if they are enough for a sentence, or else zero.
func (b *Block) Prose() int32 {
	const sentence = 12
	if b.Words-b.Linked < sentence {
		return 0
	}
	return b.Words - b.Linked
}

// EndsSentence reports a block whose last sign is a full stop or the like.
func (b *Block) EndsSentence() bool { return endingClass(b.ending) <= 2 }

// EndsWithColon reports a block that leads into the next.
func (b *Block) EndsWithColon() bool { return b.ending == ':' || b.ending == '：' }

// HasNumber reports a block with a digit.
func (b *Block) HasNumber() bool { return b.numbers > 0 }

// IsPrice reports a block that is little but a sum of money.
func (b *Block) IsPrice() bool {
	return b.money > 0 && b.numbers > 0 && b.Words <= 3*b.numbers && b.Words <= 12
}

// IsAppeal reports a block with a link and several words such as "follow" and "subscribe".
func (b *Block) IsAppeal() bool { return b.Linked > 0 && b.appeals >= 2 && b.Words <= 12*b.appeals }

// WordsOf gives the hashes of a block's words, as AppendWords makes them.
func (p *Body) WordsOf(block int) []uint32 {
	words := p.Blocks[block].words
	return p.words[words.from:words.to]
}

// IsNumbered reports a block that starts with a word and a number, such as "Figure 2".
func (p *Body) IsNumbered(block int) bool {
	words := p.WordsOf(block)
	return len(words) > 2 && !isNumber(words[0]) && isNumber(words[1])
}

// Split cuts a page into blocks. It fails only when ctx ends.
func Split(ctx context.Context, source *normalise.Parsed) (*Body, error) {
	elements := 1
	dom.Walk(source.Body, func(n *html.Node) bool {
		if dom.IsBlock(n) {
			elements++
		}
		return n.DataAtom != atom.Tr
	})
	facts := source.Facts
	s := splitter{ctx: ctx, Body: Body{
		Facts: &facts, Boxes: make([]Box, 0, elements), Blocks: make([]Block, 0, elements*3/4),
		words: make([]uint32, 0, elements*8), names: make([]uint32, 0, elements*3),
	}}
	s.box(source.Body, -1, style{})
	s.findHeadline()
	return &s.Body, ctx.Err()
}

type splitter struct {
	Body
	ctx context.Context
}

// style is the inline formatting that a text inherits.
type style struct{ linked, offsite, bold, italic, code bool }

func (s *splitter) box(n *html.Node, parent int32, around style) {
	index, namesBefore := int32(len(s.Boxes)), len(s.names)
	s.Boxes = append(s.Boxes, s.describe(n, parent))
	if n.Data == "a" {
		around = s.within(n, around)
	}
	if n.DataAtom == atom.Tr || n.DataAtom == atom.Pre {
		around.code = n.DataAtom == atom.Pre
		s.block(n.FirstChild, n.LastChild, index, around)
	} else if s.ctx.Err() == nil {
		s.runs(n, index, around)
	}
	box := &s.Boxes[index]
	box.End = int32(len(s.Blocks))
	if box.End == box.First && parent >= 0 {
		s.Boxes, s.names = s.Boxes[:index], s.names[:namesBefore]
	}
}

// runs takes the children of a box. Two line breaks in a row end a run as a block would.
func (s *splitter) runs(parent *html.Node, box int32, around style) {
	var first *html.Node
	breaks := 0
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case dom.IsBlock(n):
			s.block(first, n.PrevSibling, box, around)
			s.box(n, box, around)
			first, breaks = nil, 0
			continue
		case n.DataAtom == atom.Br:
			breaks++
		case n.Type == html.ElementNode || dom.HasText(n):
			if breaks > 1 {
				s.block(first, n.PrevSibling, box, around)
				first = nil
			}
			breaks = 0
			if first == nil {
				first = n
			}
		}
	}
	s.block(first, parent.LastChild, box, around)
}

func (s *splitter) block(first, last *html.Node, box int32, around style) {
	if first == nil {
		return
	}
	b := Block{
		First: first, Last: last, Box: box, words: span{from: int32(len(s.words))}, names: span{from: int32(len(s.names))},
	}
	for n := first; n != last.NextSibling; n = n.NextSibling {
		s.inline(&b, n, around)
	}
	if b.Bytes == 0 && b.images == 0 {
		s.names = s.names[:b.names.from]
		return
	}
	b.words.to, b.names.to = int32(len(s.words)), int32(len(s.names))
	for _, word := range s.words[b.words.from:] {
		b.Hash = mix(b.Hash, word)
	}
	s.Blocks = append(s.Blocks, b)
}

func (s *splitter) inline(b *Block, n *html.Node, around style) {
	if n.Type == html.TextNode {
		s.count(b, n.Data, around)
		return
	}
	switch n.DataAtom {
	case atom.A:
		b.links++
		around = s.within(n, around)
	case atom.Img:
		b.images++
	case atom.B, atom.Strong, atom.Th:
		around.bold = true
	case atom.I, atom.Em:
		around.italic = true
	case atom.Code:
		around.code = true
	}
	const mostNames = 12
	if !around.code && len(s.names)-int(b.names.from) < mostNames {
		b.Topics |= s.name(n)
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		s.inline(b, child, around)
	}
}

func (s *splitter) within(link *html.Node, around style) style {
	if href := dom.Attr(link, "href"); href != "" {
		around.linked, around.offsite = true, !s.Facts.OnSite(href)
	}
	return around
}

func (s *splitter) describe(n *html.Node, parent int32) Box {
	// Later classes tell states, such as "odd" or "accepted", and digits tell one post from the next.
	class := strings.TrimSpace(dom.Attr(n, "class"))
	if end := strings.IndexAny(class, " \n0123456789"); end >= 0 {
		class = class[:end]
	}
	box := Box{
		Node: n, Tag: n.DataAtom, Parent: parent, First: int32(len(s.Blocks)), Kind: mix(hashOf(n.Data), hashOf(class)),
		Named:  class != "",
		Hidden: dom.HasAttr(n, "hidden"), Folded: dom.HasAttr(n, normalise.Folded), names: span{from: int32(len(s.names))},
	}
	box.Topics = s.name(n)
	box.names.to, box.Path = int32(len(s.names)), box.Kind
	if parent >= 0 {
		outer := &s.Boxes[parent]
		box.Hidden, box.Folded, box.depth = box.Hidden || outer.Hidden, box.Folded || outer.Folded, outer.depth+1
		box.Path = mix(box.Kind, outer.Kind)
		if outer.Parent >= 0 {
			box.Path = mix(box.Path, s.Boxes[outer.Parent].Kind)
		}
	}
	return box
}
