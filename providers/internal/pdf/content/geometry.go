package content

import (
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

type point struct{ x, y float64 }

// matrix is an affine transformation, in PDF's order: a b c d e f.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func matrixOf(v syntax.Value) (m matrix) {
	if v.Len() != len(m) {
		return identity
	}
	for i := range m {
		m[i] = v.Index(i).Float()
	}
	return m
}

// then is m followed by n.
func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) apply(x, y float64) point {
	return point{x*m[0] + y*m[2] + m[4], x*m[1] + y*m[3] + m[5]}
}

// moved is m with its origin at its own (x, y).
func (m matrix) moved(x, y float64) matrix {
	origin := m.apply(x, y)
	m[4], m[5] = origin.x, origin.y
	return m
}

func (m matrix) applyBox(b layout.Box) layout.Box {
	return boxOf(m.apply(float64(b.X0), float64(b.Y0)), m.apply(float64(b.X1), float64(b.Y1)))
}

func boxOf(a, b point) layout.Box {
	return layout.Box{
		X0: float32(min(a.x, b.x)), Y0: float32(min(a.y, b.y)), X1: float32(max(a.x, b.x)), Y1: float32(max(a.y, b.y)),
	}
}

// views holds, for text that runs right, up, left and down, the transform from the page's coordinates
// to those of a reader of that text.
type views [4]matrix

func viewsOf(page layout.Box) views {
	left, bottom, right, top := float64(page.X0), float64(page.Y0), float64(page.X1), float64(page.Y1)
	return views{
		{1, 0, 0, -1, -left, top}, {0, 1, 1, 0, -bottom, -left}, {-1, 0, 0, 1, right, -bottom}, {0, -1, -1, 0, top, right},
	}
}

// inverse undoes a view, which only turns, mirrors and moves.
func (m matrix) inverse() matrix {
	return matrix{1, 0, 0, 1, -m[4], -m[5]}.then(matrix{m[0], m[2], m[1], m[3], 0, 0})
}
