package content

import (
	"math"

	"forage/providers/internal/pdf/syntax"
)

// The lightness of a colour that does not show on white, and of one that only tints it.
const white, pale = 0.99, 0.8

// colour is as much of a filling or a stroking colour as tells whether it can be seen.
type colour struct {
	// lightness runs from 0 for black to 1 for white. It is 0 where it is not known.
	lightness float64
	// hasHue says that it is no grey.
	hasHue bool
	// space is the family of a colour space that was set by name.
	space string
}

// setColour runs an operator for the fill, in lower case, or for the stroke.
func (p *painter) setColour(operator []byte, operands []syntax.Token, r *resources) {
	c := &p.fill
	if operator[0] < 'a' {
		c = &p.stroke
	}
	switch operator[0] | 0x20 {
	case 'c':
		*c = colour{}
		if len(operands) > 0 {
			c.space = r.spaceOf(string(operands[0].Bytes))
		}
		return
	case 'g', 'r', 'k':
		c.space = ""
	}
	c.lightness, c.hasHue = 1, len(operands) >= 3 && math.Abs(operands[0].Number-operands[1].Number)+
		math.Abs(operands[1].Number-operands[2].Number) > 0.1
	for _, component := range operands {
		switch {
		case component.Kind != syntax.Number, c.space == "Indexed", c.space == "Lab", c.space == "Pattern":
			c.lightness = 0
		case len(operands) == 4, c.space == "Separation", c.space == "DeviceN": // amounts of ink
			c.lightness = min(c.lightness, 1-component.Number)
		default:
			c.lightness = min(c.lightness, component.Number)
		}
	}
}

func (r *resources) spaceOf(name string) string {
	if name == "Pattern" {
		return name
	}
	space := r.Key("ColorSpace").Key(name)
	if space.Len() > 0 {
		return space.Index(0).String()
	}
	return space.String()
}

// setTransparency notes whether what is filled from now on lets anything show through.
func (p *painter) setTransparency(settings syntax.Value) {
	if alpha := settings.Key("ca"); alpha.IsNumber() {
		p.faint = alpha.Float() < 1
	}
	if mode := settings.Key("BM"); mode.Exists() {
		p.blends = mode.String() != "Normal" && mode.String() != "Compatible"
	}
	if mask := settings.Key("SMask"); mask.Exists() {
		p.masked = mask.IsDict()
	}
}

func (s *state) isOpaque() bool {
	return !s.faint && !s.blends && !s.masked && !s.inFaintGroup && s.fill.space != "Pattern"
}
