// Package layout finds the structure of a document in its positioned text and lines, and writes
// it as Markdown. It knows nothing of PDF's syntax.
//
// Lengths are in points, from the top left corner of the page as it is read.
package layout

import "strings"

// Sheet is what is drawn on one page.
type Sheet struct {
	// Number counts from 1.
	Number int
	Height float32
	// Spans is the upright text, in the order in which it was drawn.
	Spans []Span
	// Sideways is the text at right angles to that: a phrase each, with X0 and Y at its middle.
	Sideways []Span
	// Rules are horizontal and vertical lines, without their thickness.
	Rules []Box
	// Drawings are the bounds of curves and slanted lines.
	Drawings []Box
	Links    []Link
}

// Span is a word, or as much of one as is in one style.
type Span struct {
	Text string
	// X0 and X1 are its ends, and Y is its baseline.
	X0, X1, Y float32
	Size      float32
	Style     Style
	// Spaced says that a space was drawn before it.
	Spaced bool
	// Heading is the level that the document's tags give it, or 0.
	Heading uint8

	link *Link
}

// Style is a set of font styles.
type Style uint8

const (
	Bold Style = 1 << iota
	Italic
	Mono
)

// Box is a rectangle, whose Y0 is its top.
type Box struct{ X0, Y0, X1, Y1 float32 }

// Link is an area that leads to a URL, or to "#page=N".
type Link struct {
	Box
	Target string
}

// IsPageLink reports a target within the document.
func IsPageLink(target string) bool {
	number, ok := strings.CutPrefix(target, "#page=")
	return ok && strings.Trim(number, "0123456789") == ""
}

// Bookmark is an entry of the document's own outline.
type Bookmark struct {
	Title string
	// Level and Page count from 1.
	Level, Page int
}

func (b Box) width() float32   { return b.X1 - b.X0 }
func (b Box) height() float32  { return b.Y1 - b.Y0 }
func (b Box) middleX() float32 { return (b.X0 + b.X1) / 2 }
func (b Box) middleY() float32 { return (b.Y0 + b.Y1) / 2 }

func (b Box) contains(x, y float32) bool { return x >= b.X0 && x <= b.X1 && y >= b.Y0 && y <= b.Y1 }

func (b Box) grown(by float32) Box { return Box{b.X0 - by, b.Y0 - by, b.X1 + by, b.Y1 + by} }

func (b Box) touches(o Box) bool { return b.X0 <= o.X1 && o.X0 <= b.X1 && b.Y0 <= o.Y1 && o.Y0 <= b.Y1 }

// Union is the least box that holds both.
func (b Box) Union(o Box) Box {
	return Box{min(b.X0, o.X0), min(b.Y0, o.Y0), max(b.X1, o.X1), max(b.Y1, o.Y1)}
}

// overlapX is the width that two boxes share, or minus the gap between them.
func (b Box) overlapX(o Box) float32 { return min(b.X1, o.X1) - max(b.X0, o.X0) }

// box reaches from the top of the capitals to a little below the baseline.
func (s *Span) box() Box { return Box{s.X0, s.Y - 0.75*s.Size, s.X1, s.Y + 0.2*s.Size} }

func abs(x float32) float32 { return max(x, -x) }
