package content

import (
	"context"
	"image"
	"slices"
	"sync"

	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

// Painted is a page's content, with the reasons why it may have no text.
type Painted struct {
	layout.Sheet
	// Pictured is the share of it that images cover.
	Pictured float64
	// Unknown is the share of its glyphs whose fonts do not tell what they mean.
	Unknown float64
	// Damaged says that its content is missing, or was too large to be read to the end.
	Damaged bool
}

// spanBuffers collect a page's words, which are then copied to a slice of their own size.
var spanBuffers = sync.Pool{New: func() any { return new([]layout.Span) }}

// Page reads a page, counted from 1. It stops early if ctx ends.
func (d *File) Page(ctx context.Context, number int) Painted {
	v := d.pages[number-1]
	data, whole := contentOf(v)
	paint := func(struck strikes) (Painted, strikes) {
		p := newPainter(ctx, d, boundsOf(v), d.headingLevels(v), struck)
		buffer := spanBuffers.Get().(*[]layout.Span)
		defer spanBuffers.Put(buffer)
		p.words.spans[rightward] = (*buffer)[:0]
		p.run(data, &resources{Value: inherited(v, "Resources")})
		p.drawAnnotations(v)
		*buffer = p.words.spans[rightward]
		return p.finish()
	}
	page, struck := paint(nil)
	// A strike may end within a word, so the few pages that have one are painted again, glyph by glyph.
	if len(struck) > 0 {
		page, _ = paint(struck)
	}
	page.Number, page.Damaged = number, page.Damaged || !whole
	if number == 1 {
		page.Unread = append(page.Unread, d.unreadParts()...)
	}
	return page
}

func contentOf(page syntax.Value) (data []byte, whole bool) {
	contents := page.Key("Contents")
	whole = page.IsDict() && (contents.ID == 0 || contents.Exists())
	for _, part := range contents.All() {
		if len(data) < maxContent {
			decoded, sound := part.Decode()
			data, whole = append(append(data, decoded...), '\n'), whole && sound
		}
	}
	return data, whole
}

// Size is that of a page as a viewer shows it, in whole points.
func (d *File) Size(number int) image.Point {
	const largest = 1 << 20
	page := d.pages[number-1]
	bounds := boundsOf(page)
	size := image.Pt(max(int(min(bounds.Width(), largest)), 1), max(int(min(bounds.Height(), largest)), 1))
	if inherited(page, "Rotate").Int()%180 != 0 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

func boundsOf(page syntax.Value) layout.Box {
	for _, key := range []string{"CropBox", "MediaBox"} {
		if bounds := rectangle(inherited(page, key)); bounds.Width() > 0 && bounds.Height() > 0 {
			return bounds
		}
	}
	return layout.Box{X1: 612, Y1: 792}
}

// unreadParts names what a file holds beside its pages.
func (d *File) unreadParts() (nouns []string) {
	// The pages of such a form only ask for another viewer.
	if form := d.catalog.Key("AcroForm"); form.Key("XFA").Exists() && form.Key("Fields").Len() == 0 {
		nouns = append(nouns, "XFA form")
	}
	walk(d.catalog.Key("Names").Key("EmbeddedFiles"), func(leaf syntax.Value) {
		nouns = append(nouns, slices.Repeat([]string{attachedFile}, leaf.Key("Names").Len()/2)...)
	})
	return nouns
}

// finish turns the page so that most of its text is upright, whatever rotation the file asks for.
func (p *painter) finish() (Painted, strikes) {
	// Unpainted text is what OCR found in a scan. Beside more painted text it is not meant to be read.
	if p.unpainted.glyphs > p.words.glyphs && (p.imageArea > 0 || p.words.glyphs == 0) {
		p.words.absorb(&p.unpainted)
	}
	p.words.flush()
	p.words.strikeStacks(p.shapes.strokes)
	upright := p.words.mainDirection()
	view := p.words.views[upright]
	size := view.applyBox(p.bounds)
	turned := func(boxes []layout.Box) []layout.Box {
		for i := range boxes {
			boxes[i] = view.applyBox(boxes[i])
		}
		return boxes
	}
	page := Painted{
		Sheet: layout.Sheet{
			Height: size.Y1, Links: p.links, Rules: turned(p.shapes.rules), Drawings: turned(p.shapes.drawings),
			Fills: turned(p.shapes.fills), Pictures: turned(p.pictures), Unread: p.unread, Omitted: p.omitted,
		},
		Pictured: p.imageArea / float64(size.X1*size.Y1),
		Unknown:  float64(p.words.unknown) / float64(max(p.words.glyphs, 1)),
		Damaged:  p.cutShort || p.words.count >= maxSpans,
	}
	for i, link := range p.links {
		p.links[i].Box = view.applyBox(link.Box)
	}
	var outside []layout.Span
	page.Spans, page.Sideways, outside = p.words.finish(upright, size)
	if stamps := p.stamped.phrases(); len(stamps) > 0 {
		page.Sideways = append(page.Sideways, layout.Span{Text: textOf(stamps), Size: 1})
	}
	page.omit("hidden passage", slices.Concat(phrases(outside), p.unseen.phrases(), p.unpainted.phrases()))
	page.omit("hidden layer", p.layered.phrases())
	struck := page.takeStrikes(&p.shapes, view, upright)
	page.fillIn(p.answers(view), page.smallShapes(p.shapes.small, view))
	return page, struck
}

func (page *Painted) omit(noun string, phrases []layout.Span) {
	if len(phrases) > 0 {
		page.Omitted = append(page.Omitted, layout.Omitted{Noun: noun, Text: textOf(phrases)})
	}
}
