package content

import (
	"bytes"
	"context"
	"math"

	"forage/providers/internal/pdf/font"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

// Limits for one page. Only a dense map or plot comes near them.
const (
	maxContent  = 128 << 20
	maxOperands = 1 << 16
	maxShapes   = 20_000
	maxSpans    = 50_000
	maxForms    = 12
)

// state is the part of the graphics state that bears on text and lines.
type state struct {
	ctm  matrix
	font *font.Font
	// The text state, under the standard's names Tfs, Tc, Tw, Th, Tl, Trise and Tmode.
	size, charSpace, wordSpace, scale, leading, rise float64
	mode                                             int
	whiteFill                                        bool
}

// painter runs content streams, and collects what they draw.
type painter struct {
	ctx      context.Context
	document *File
	bounds   layout.Box
	state
	saved []state
	// text and line are the text matrix, and that of the start of the line.
	text, line matrix
	// hidden collects the text that is not painted.
	words, hidden wordCollector
	shapes        shapeCollector
	marks         []mark
	// headings holds a level for each marked-content id.
	headings []uint8
	// imageArea is in square points, and spent counts the bytes of content that were run.
	imageArea float64
	spent     int
}

// mark is an open sequence of marked content.
type mark struct {
	heading  uint8
	replaces bool
}

// resources are those of one content stream.
type resources struct {
	syntax.Value
	fonts map[string]*font.Font
	depth int
}

func newPainter(ctx context.Context, d *File, bounds layout.Box, headings []uint8) *painter {
	return &painter{
		ctx: ctx, document: d, bounds: bounds, headings: headings, state: state{ctm: identity, scale: 1},
		text: identity, line: identity, words: wordCollector{views: viewsOf(bounds)},
		hidden: wordCollector{views: viewsOf(bounds)},
	}
}

func (p *painter) run(data []byte, available syntax.Value, depth int) {
	const costOfStream = 256
	p.spent += len(data) + costOfStream
	if p.spent > maxContent {
		return
	}
	s, r := syntax.Scanner{Data: data}, &resources{Value: available, fonts: map[string]*font.Font{}, depth: depth}
	var operands []syntax.Token
	for count := 0; count%4096 != 0 || p.ctx.Err() == nil; count++ {
		switch token := s.Next(); {
		case token.Kind == syntax.End:
			return
		case token.Kind != syntax.Keyword:
			if len(operands) < maxOperands {
				operands = append(operands, token)
			}
		case token.Is("ID"):
			skipInlineImage(&s)
			p.drawImage()
			operands = operands[:0]
		default:
			p.do(token.Bytes, operands, r)
			operands = operands[:0]
		}
	}
}

func (p *painter) do(operator []byte, operands []syntax.Token, r *resources) {
	var n [6]float64
	for i := range min(len(operands), len(n)) {
		n[i] = operands[i].Number
	}
	switch string(operator) {
	case "q":
		if len(p.saved) < maxOperands {
			p.saved = append(p.saved, p.state)
		}
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.ctm = matrix(n).then(p.ctm)
	case "g", "rg", "k", "sc", "scn":
		p.whiteFill = isWhite(n[:min(len(operands), 4)])
	case "Do":
		if len(operands) > 0 {
			p.drawObject(r.Key("XObject").Key(string(operands[0].Bytes)), r)
		}
	case "BMC", "BDC":
		p.beginMark(operands)
	case "EMC":
		p.endMark()
	case "m", "l", "c", "v", "y", "h", "re", "S", "s", "f", "F", "f*", "B", "B*", "b", "b*", "n":
		p.shapes.do(operator, n, &p.state)
	default:
		p.doText(operator, operands, n, r)
	}
}

// isWhite takes a colour as grey, RGB or CMYK, by its number of components.
func isWhite(colour []float64) bool {
	for _, component := range colour {
		if len(colour) == 4 && component > 0.01 || len(colour) < 4 && component < 0.99 {
			return false
		}
	}
	return true
}

func (p *painter) drawObject(object syntax.Value, r *resources) {
	if object.Key("Subtype").String() == "Image" {
		p.drawImage()
		return
	}
	if r.depth == maxForms || p.spent > maxContent {
		return
	}
	available := object.Key("Resources")
	if !available.Exists() {
		available = r.Value
	}
	outer, saved := p.state, p.saved
	p.ctm, p.saved = matrixOf(object.Key("Matrix")).then(p.ctm), nil
	p.run(object.Data(), available, r.depth+1)
	p.state, p.saved = outer, saved
}

func (p *painter) drawImage() { p.imageArea += math.Abs(p.ctm[0]*p.ctm[3] - p.ctm[1]*p.ctm[2]) }

// drawFilledFields draws what was typed into a form, or onto the page.
func (p *painter) drawFilledFields(page syntax.Value) {
	const hiddenFlag = 1 << 1
	for _, annotation := range page.Key("Annots").All() {
		typed := annotation.Key("Subtype").String() == "FreeText" || inherited(annotation, "V").String() != ""
		if look := annotation.Key("AP").Key("N"); typed && annotation.Key("F").Int()&hiddenFlag == 0 {
			place, own := rectangle(annotation.Key("Rect")), matrixOf(look.Key("Matrix")).applyBox(rectangle(look.Key("BBox")))
			p.state = state{ctm: identity.moved(float64(place.X0-own.X0), float64(place.Y0-own.Y0)), scale: 1}
			p.drawObject(look, &resources{})
		}
	}
}

// skipInlineImage finds the EI that ends an image's bytes: the first that plain text follows.
func skipInlineImage(s *syntax.Scanner) {
	for {
		next := bytes.Index(s.Data[s.Offset:], []byte("EI"))
		if next < 0 {
			s.Offset = len(s.Data)
			return
		}
		s.Offset += next + len("EI")
		after := s.Data[s.Offset:min(s.Offset+8, len(s.Data))]
		binary := bytes.ContainsFunc(after, func(r rune) bool { return r > '~' || r < '\t' })
		if len(after) == 0 || syntax.IsSpace(after[0]) && !binary {
			return
		}
	}
}

func (p *painter) beginMark(operands []syntax.Token) {
	m := mark{heading: p.words.heading}
	for i := 1; i < len(operands); i++ {
		switch key, value := string(operands[i-1].Bytes), operands[i]; {
		case key == "MCID" && value.Number >= 0 && value.Number < float64(len(p.headings)):
			m.heading = p.headings[int(value.Number)]
		case key == "ActualText" && value.Kind == syntax.String:
			m.replaces = p.words.beginReplacement(syntax.DecodeText(string(value.Bytes)))
		}
	}
	if len(p.marks) < maxOperands {
		p.marks, p.words.heading = append(p.marks, m), m.heading
	}
}

func (p *painter) endMark() {
	last := len(p.marks) - 1
	if last < 0 {
		return
	}
	if p.marks[last].replaces {
		p.words.endReplacement()
	}
	p.marks, p.words.heading = p.marks[:last], 0
	if last > 0 {
		p.words.heading = p.marks[last-1].heading
	}
}

// finish turns the page so that most of its text is upright, whatever rotation the file asks for.
func (p *painter) finish(links []layout.Link) Painted {
	// Hidden text is what OCR found in a scan. Beside more visible text it is not meant to be read.
	if p.hidden.glyphs > p.words.glyphs && (p.imageArea > 0 || p.words.glyphs == 0) {
		p.words = p.hidden
	}
	upright := p.words.mainDirection()
	view := p.words.views[upright]
	size := view.applyBox(p.bounds)
	page := Painted{
		Sheet:    layout.Sheet{Height: size.Y1, Links: links},
		Pictured: p.imageArea / float64(size.X1*size.Y1),
		Garbled:  2*p.words.unknown > p.words.glyphs,
		Damaged:  p.spent > maxContent || p.words.count >= maxSpans,
	}
	if !page.Garbled {
		page.Spans, page.Sideways = p.words.finish(upright, size)
	}
	page.Rules, page.Drawings = p.shapes.rules, p.shapes.drawings
	for _, boxes := range [][]layout.Box{page.Rules, page.Drawings} {
		for i := range boxes {
			boxes[i] = view.applyBox(boxes[i])
		}
	}
	for i := range links {
		links[i].Box = view.applyBox(links[i].Box)
	}
	return page
}
