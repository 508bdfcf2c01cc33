package content

import (
	"bytes"
	"math"
	"slices"

	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

func (p *painter) drawImage() {
	if !p.off {
		p.imageArea += math.Abs(p.ctm[0]*p.ctm[3] - p.ctm[1]*p.ctm[2])
		p.shapes.addGround(p.ctm.applyBox(layout.Box{X1: 1, Y1: 1}))
		add(&p.pictures, p.ctm.applyBox(layout.Box{X1: 1, Y1: 1}).Intersection(p.clip))
	}
}

// skipInlineImage finds the EI that ends an image's bytes: the first that plain text follows, past
// any end that its entries give.
func skipInlineImage(s *syntax.Scanner, entries []syntax.Token) {
	has := func(names ...string) bool {
		return slices.ContainsFunc(entries, func(t syntax.Token) bool { return slices.Contains(names, string(t.Bytes)) })
	}
	if has("A85", "ASCII85Decode") {
		data, _, _ := bytes.Cut(s.Data[s.Offset:], []byte("~"))
		s.Offset += len(data)
	} else if !has("F", "Filter") {
		s.Offset += int(min(leastBytes(entries), float64(len(s.Data)-s.Offset)))
	}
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

// leastBytes is the size of an image that is not compressed, if it has one component.
func leastBytes(entries []syntax.Token) float64 {
	width, height, bits := 0.0, 0.0, 1.0
	for i := 1; i < len(entries); i++ {
		switch value := min(max(entries[i].Number, 0), maxContent); string(entries[i-1].Bytes) {
		case "W", "Width":
			width = value
		case "H", "Height":
			height = value
		case "BPC", "BitsPerComponent":
			bits = value
		}
	}
	return math.Ceil(width*bits/8) * height
}
