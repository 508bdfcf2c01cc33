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
	// Sideways is the text at an angle to that: a phrase each, with X0 and Y at its place.
	Sideways []Span
	// Rules are horizontal and vertical lines, without their thickness.
	Rules []Box
	// Drawings are the bounds of curves and slanted lines.
	Drawings []Box
	// Fills are the rectangles of colour, and Pictures the images.
	Fills, Pictures []Box
	Links           []Link
	// Unread names what is on the page and could not be read, such as "scan".
	Unread  []string
	Omitted []Omitted
	// OCR says that its words were recognised in a picture of it.
	OCR bool
}

// Omitted is text that a viewer does not show on the page, and that only the full text has.
type Omitted struct{ Noun, Text string }

// The texts of a box in a form.
const EmptyBox, TickedBox = "☐", "☒"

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

	// rewritten says that it was a fraction, and is now on one line.
	rewritten bool
	// stacked says that it is over or under another part of a formula.
	stacked bool
	link    *Link
}

// Style is a set of font styles.
type Style uint8

const (
	Bold Style = 1 << iota
	Italic
	Mono
	// Math is a font for formulas.
	Math
	Struck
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

func (b Box) Width() float32   { return b.X1 - b.X0 }
func (b Box) Height() float32  { return b.Y1 - b.Y0 }
func (b Box) MiddleX() float32 { return (b.X0 + b.X1) / 2 }
func (b Box) MiddleY() float32 { return (b.Y0 + b.Y1) / 2 }

func (b Box) Contains(x, y float32) bool { return x >= b.X0 && x <= b.X1 && y >= b.Y0 && y <= b.Y1 }

func (b Box) Grown(by float32) Box { return Box{b.X0 - by, b.Y0 - by, b.X1 + by, b.Y1 + by} }

func (b Box) Touches(o Box) bool { return b.X0 <= o.X1 && o.X0 <= b.X1 && b.Y0 <= o.Y1 && o.Y0 <= b.Y1 }

// Encloses reports whether all of another box is within it.
func (b Box) Encloses(o Box) bool { return b.Union(o) == b }

// Union is the least box that holds both.
func (b Box) Union(o Box) Box {
	return Box{min(b.X0, o.X0), min(b.Y0, o.Y0), max(b.X1, o.X1), max(b.Y1, o.Y1)}
}

// Intersection is what two boxes share. It has no area if that is nothing.
func (b Box) Intersection(o Box) Box {
	x, y := max(b.X0, o.X0), max(b.Y0, o.Y0)
	return Box{x, y, max(x, min(b.X1, o.X1)), max(y, min(b.Y1, o.Y1))}
}

// misalignment is how far two boxes are from sharing their left edge, their right edge or their middle.
func (b Box) misalignment(o Box) float32 {
	return min(abs(b.X0-o.X0), abs(b.X1-o.X1), abs(b.MiddleX()-o.MiddleX()))
}

// overlapX is the width that two boxes share, or minus the gap between them.
func (b Box) overlapX(o Box) float32 { return min(b.X1, o.X1) - max(b.X0, o.X0) }

// Box reaches from the top of the capitals to a little below the baseline.
func (s *Span) Box() Box { return Box{s.X0, s.Y - 0.75*s.Size, s.X1, s.Y + 0.2*s.Size} }

// Middle is the centre of its small letters.
func (s *Span) Middle() (x, y float32) { return (s.X0 + s.X1) / 2, s.Y - 0.33*s.Size }

func abs(x float32) float32 { return max(x, -x) }
