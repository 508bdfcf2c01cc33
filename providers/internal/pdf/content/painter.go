package content

import (
	"context"
	"slices"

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
	maxForms    = 24
)

// state is the part of the graphics state that bears on text and lines.
type state struct {
	ctm  matrix
	font *font.Font
	// The text state, under the standard's names Tfs, Tc, Tw, Th, Tl, Trise and Tmode.
	size, charSpace, wordSpace, scale, leading, rise float64
	mode                                             int
	// clip bounds what can be seen, in the page's coordinates.
	clip layout.Box
	// roughClip says that clip is only the bounds of some other shape.
	roughClip    bool
	fill, stroke colour
	// These are the ways in which what is painted may let through what is under it.
	faint, blends, masked, inFaintGroup bool
	lineWidth                           float64
}

func newState(ctm matrix) state {
	const far = 1e6
	return state{ctm: ctm, scale: 1, clip: layout.Box{X0: -far, Y0: -far, X1: far, Y1: far}}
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
	// mark is the innermost open sequence of marked content, and marks are those around it.
	mark
	marks []mark
	// headings holds a level for each marked-content id.
	headings []uint8
	struck   strikes

	// Each glyph goes to one of these: as it is seen, is not painted, is painted but not seen, is in a layer that
	// is off, or is in a stamp or a note that lies over the page.
	words, unpainted, unseen, layered, stamped wordCollector
	stamping                                   bool
	shapes                                     shapeCollector
	pictures                                   []layout.Box
	links                                      []layout.Link
	fields                                     []answer
	unread                                     []string
	omitted                                    []layout.Omitted
	// imageArea is in square points, and spent counts the bytes of content that were run.
	imageArea float64
	spent     int
	// compared counts the times that a word was tested for being painted over.
	compared int
	// cutShort says that a limit kept some content from being run.
	cutShort bool
}

// mark is an open sequence of marked content.
type mark struct {
	heading  uint8
	replaces bool
	// off says that it is in a layer that is not shown.
	off bool
}

// resources are those of one content stream.
type resources struct {
	syntax.Value
	fonts map[string]*font.Font
	// forms are the object numbers of the forms that are being drawn.
	forms []int
}

func newPainter(ctx context.Context, d *File, bounds layout.Box, headings []uint8, struck strikes) *painter {
	empty := wordCollector{views: viewsOf(bounds)}
	return &painter{
		ctx: ctx, document: d, bounds: bounds, headings: headings, struck: struck, state: newState(identity),
		text: identity, line: identity, words: empty, unpainted: empty, unseen: empty, layered: empty, stamped: empty,
	}
}

// spend reports whether the page's limit leaves room for work of this cost.
func (p *painter) spend(cost int) bool {
	p.spent += cost
	p.cutShort = p.cutShort || p.spent > maxContent
	return p.spent <= maxContent
}

func (p *painter) run(data []byte, r *resources) {
	const costOfStream = 256
	if !p.spend(len(data) + costOfStream) {
		return
	}
	s := syntax.Scanner{Data: data}
	r.fonts = map[string]*font.Font{}
	var operands []syntax.Token
	for count := 0; count%4096 != 0 || p.ctx.Err() == nil; count++ {
		switch token := s.Next(); {
		case token.Kind == syntax.End:
			return
		case token.Kind != syntax.Keyword:
			if len(operands) < maxOperands {
				operands = append(operands, token)
			} else {
				p.cutShort = true
			}
		case token.Is("ID"):
			skipInlineImage(&s, operands)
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
	case "g", "rg", "k", "sc", "scn", "cs", "G", "RG", "K", "SC", "SCN", "CS":
		p.setColour(operator, operands, r)
	case "gs":
		if len(operands) > 0 {
			p.setTransparency(r.Key("ExtGState").Key(string(operands[0].Bytes)))
		}
	case "sh":
		p.shapes.addGround(p.clip)
	case "w":
		p.lineWidth = n[0]
	case "Do":
		if len(operands) > 0 {
			p.drawObject(r.Key("XObject").Key(string(operands[0].Bytes)), r)
		}
	case "BMC", "BDC":
		p.beginMark(operands, r)
	case "EMC":
		p.endMark()
	case "m", "l", "c", "v", "y", "h", "re", "S", "s", "f", "F", "f*", "B", "B*", "b", "b*", "n":
		if p.off {
			break
		}
		if cover := p.shapes.do(operator, n, &p.state); cover.Height() > 0 {
			p.paintOver(cover)
		}
	case "W", "W*":
		p.clipTo(p.shapes.bounds())
		p.roughClip = p.roughClip || !p.shapes.isRectangle()
	default:
		p.doText(operator, operands, n, r)
	}
}

// clipTo takes an empty box for one that is not known.
func (p *painter) clipTo(box layout.Box) {
	if box.Width() > 0 && box.Height() > 0 {
		p.clip = p.clip.Intersection(box)
	}
}

func (p *painter) drawObject(object syntax.Value, r *resources) {
	outer, saved, wasOff := p.state, p.saved, p.off
	p.off = p.off || p.document.isOff(object.Key("OC"))
	switch {
	case object.Key("Subtype").String() == "Image":
		p.drawImage()
	case object.ID != 0 && slices.Contains(r.forms, object.ID): // it draws itself
	case len(r.forms) == maxForms:
		p.cutShort = true
	case p.spend(0):
		inner := &resources{Value: object.Key("Resources"), forms: append(slices.Clip(r.forms), object.ID)}
		if !inner.Exists() {
			inner.Value = r.Value
		}
		data, whole := object.Decode()
		p.cutShort = p.cutShort || !whole && object.Exists()
		p.ctm, p.saved = matrixOf(object.Key("Matrix")).then(p.ctm), nil
		p.clipTo(p.ctm.applyBox(rectangle(object.Key("BBox"))))
		// A group is as transparent as it was begun, whatever it sets within.
		p.inFaintGroup = !p.isOpaque()
		p.run(data, inner)
	}
	p.state, p.saved, p.off = outer, saved, wasOff
}

func (p *painter) beginMark(operands []syntax.Token, r *resources) {
	if len(p.marks) == maxOperands {
		return
	}
	p.marks, p.replaces = append(p.marks, p.mark), false
	for i := 1; i < len(operands); i++ {
		switch key, value := string(operands[i-1].Bytes), operands[i]; {
		case key == "MCID" && value.Number >= 0 && value.Number < float64(len(p.headings)):
			p.heading = p.headings[int(value.Number)]
		case key == "ActualText" && value.Kind == syntax.String:
			p.replaces = p.words.beginReplacement(syntax.DecodeText(string(value.Bytes)))
		case key == "OC" && i == 1:
			p.off = p.off || p.document.isOff(r.Key("Properties").Key(string(value.Bytes)))
		}
	}
}

func (p *painter) endMark() {
	if p.replaces {
		p.words.endReplacement()
	}
	if last := len(p.marks) - 1; last >= 0 {
		p.mark, p.marks = p.marks[last], p.marks[:last]
	}
}
