package content

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"forage/providers/internal/pdf/font"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

// Rendering modes.
const filled, fillAndStroke, invisible, firstClipping = 0, 2, 3, 4

func (p *painter) doText(operator []byte, operands []syntax.Token, n [6]float64, r *resources) {
	switch string(operator) {
	case "BT":
		p.text, p.line = identity, identity
	case "Tm":
		p.text, p.line = n, n
	case "Td":
		p.newLine(n[0], n[1])
	case "TD":
		p.leading = -n[1]
		p.newLine(n[0], n[1])
	case "T*":
		p.newLine(0, -p.leading)
	case "Tf":
		if len(operands) > 0 {
			p.setFont(operands[0].Bytes, r)
			p.size = n[1]
		}
	case "Tc":
		p.charSpace = n[0]
	case "Tw":
		p.wordSpace = n[0]
	case "Tz":
		p.scale = n[0] / 100
	case "TL":
		p.leading = n[0]
	case "Ts":
		p.rise = n[0]
	case "Tr":
		p.mode = int(n[0])
	case "Tj", "TJ":
		p.show(operands)
	case `"`:
		p.wordSpace, p.charSpace, operands = n[0], n[1], operands[min(2, len(operands)):]
		fallthrough
	case "'":
		p.newLine(0, -p.leading)
		p.show(operands)
	}
}

func (p *painter) newLine(x, y float64) {
	p.line = p.line.moved(x, y)
	p.text = p.line
}

func (p *painter) setFont(name []byte, r *resources) {
	p.font = r.fonts[string(name)]
	const costOfFont = 16 << 10
	if p.font == nil && p.spend(costOfFont) {
		p.font = p.document.font(r.Key("Font").Key(string(name)))
		r.fonts[string(name)] = p.font
	}
}

var plainFont = sync.OnceValue(func() *font.Font { return font.Load(syntax.Value{}) })

// show draws strings, moved apart by the numbers between them.
func (p *painter) show(operands []syntax.Token) {
	if p.font == nil {
		p.font, p.size = plainFont(), cmp.Or(p.size, 12)
	}
	p.roughClip = p.roughClip || p.mode >= firstClipping
	toPage := p.text.then(p.ctm)
	// along is one unit of text space in the direction of writing.
	scale, along := p.scale, point{toPage[0], toPage[1]}
	if p.font.Vertical {
		scale, along = 1, point{-toPage[2], -toPage[3]}
	}
	direction, level := directionOf(point{along.x * p.size * scale, along.y * p.size * scale})
	toView := toPage.then(p.words.views[direction])
	origin, unit, height := toView.apply(0, p.rise), toView[0], toView[3]
	if p.font.Vertical {
		unit, height = -toView[2], toView[1]
	}
	g := glyph{
		direction: direction, y: origin.y, size: math.Abs(height * p.size * p.font.Em), style: p.style(), heading: p.heading,
	}
	words, moved := p.collector(), 0.0
	if level && words == &p.words && p.isUnseen(&g, origin.x) {
		words = &p.unseen
	}
	// Spaced-out letters are still one word. But some writers space out two or three to make the gaps between words.
	tracking := 0.0
	if math.Abs(p.charSpace) < 0.3*math.Abs(p.size) &&
		(len(operands) > 3 || slices.ContainsFunc(operands, func(t syntax.Token) bool { return len(t.Bytes) > 4 })) {
		tracking = p.charSpace
	}
	for _, operand := range operands {
		if p.font.Vertical {
			operand.Number = -operand.Number
		}
		moved -= operand.Number / 1000 * p.size * scale
		for text := operand.Bytes; len(text) > 0 && operand.Kind == syntax.String; {
			next, length := p.font.Next(text)
			width := next.Width * p.size
			if p.font.Vertical {
				width = p.size
			}
			g.text, g.x0 = next.Text, origin.x+moved*unit
			g.x1 = g.x0 + (width+tracking)*scale*unit
			start := moved
			moved += (width + p.charSpace) * scale
			if length == 1 && text[0] == ' ' {
				moved += p.wordSpace * scale
			}
			text = text[length:]
			if !level {
				on := func(distance float64) point {
					return point{toPage[4] + distance*along.x, toPage[5] + distance*along.y}
				}
				words.addSlanted(&g, on(start), on(moved), math.Abs(p.size)*math.Hypot(along.x, along.y))
				continue
			}
			g.style &^= layout.Struck
			if p.struck != nil && p.struck.cross(&g) {
				g.style |= layout.Struck
			}
			words.add(&g)
		}
	}
	if p.font.Vertical {
		p.text = p.text.moved(0, -moved)
	} else {
		p.text = p.text.moved(moved, 0)
	}
}

func (p *painter) collector() *wordCollector {
	switch {
	case p.off:
		return &p.layered
	case p.mode == invisible:
		return &p.unpainted
	case p.stamping:
		return &p.stamped
	}
	return &p.words
}

// directionOf gives the nearest of the four directions, and says whether text is level with it.
func directionOf(v point) (direction int, level bool) {
	x, y := math.Abs(v.x), math.Abs(v.y)
	switch {
	case x >= y && v.x < 0:
		direction = 2
	case x < y && v.y > 0:
		direction = 1
	case x < y:
		direction = 3
	}
	return direction, min(x, y) < 0.2*max(x, y)
}

func (p *painter) style() (style layout.Style) {
	if p.font.Bold || p.mode == fillAndStroke {
		style |= layout.Bold
	}
	if p.font.Italic {
		style |= layout.Italic
	}
	if p.font.Monospaced {
		style |= layout.Mono
	}
	if p.font.Math {
		style |= layout.Math
	}
	return style
}
