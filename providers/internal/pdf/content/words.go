package content

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"forage/providers/internal/pdf/font"
	"forage/providers/internal/pdf/layout"
)

// glyph is one drawn character, as seen by a reader of text in its direction.
type glyph struct {
	text            string
	direction       int
	x0, x1, y, size float64
	style           layout.Style
	// heading is the level of the tag that is open.
	heading uint8
}

// wordCollector joins glyphs into spans.
type wordCollector struct {
	views views
	// spans and letters are by direction.
	spans   [4][]layout.Span
	letters [4]int
	// slanted are phrases in the page's own coordinates. The last ends at slantedEnd.
	slanted    []layout.Span
	slantedEnd point

	// open is the span being built, from text; last is its last glyph.
	open   layout.Span
	text   []byte
	last   glyph
	spaced bool
	// replacement, if set, is the text that the file gives for the glyphs being drawn; it grows to cover them.
	replacement *glyph

	count, glyphs, unknown int
}

// Distances in ems.
const (
	maxKern     = 0.11
	maxBackstep = 0.35
)

func (c *wordCollector) add(g *glyph) {
	if r := c.replacement; r != nil {
		if r.size == 0 {
			text := r.text
			*r = *g
			r.text = text
		}
		r.x1 = max(r.x1, g.x1)
		return
	}
	c.glyphs++
	switch g.text {
	case " ":
		c.flush()
		c.spaced = true
		return
	case font.Unknown:
		c.unknown++
	case "":
		return
	}
	gap := g.x0 - c.last.x1
	sameLine := len(c.text) > 0 && g.direction == c.last.direction && math.Abs(g.y-c.last.y) < 0.4*g.size
	overlaps := gap < -0.15*g.size && g.x1 > c.last.x0 ||
		(c.last.text == negation || c.last.text == "↦") && gap < 0.5*g.size
	if sameLine && overlaps && c.overstrike(g) {
		return
	}
	if !sameLine || gap > maxKern*g.size || gap < -maxBackstep*g.size || g.style != c.open.Style ||
		math.Abs(g.y-c.last.y) > 0.1*g.size || math.Abs(g.size-c.last.size) > 0.05*g.size ||
		isBracket(g.text) != isBracket(c.last.text) || isBoxGlyph(g.text) || isBoxGlyph(c.last.text) {
		c.flush()
		c.open = layout.Span{
			X0: float32(g.x0), Y: float32(g.y), Size: float32(g.size), Style: g.style, Spaced: c.spaced, Heading: g.heading,
		}
		c.spaced = false
	}
	c.text, c.last = append(c.text, g.text...), *g
}

// isBracket reports a bracket, where a link may end within what looks like one word.
func isBracket(text string) bool {
	return len(text) == 1 && (text[0] == '[' || text[0] == ']' || text[0] == '(' || text[0] == ')')
}

// isBoxGlyph reports a box, in which a tick may be drawn.
func isBoxGlyph(text string) bool {
	return len(text) == 3 && text[0] == 0xe2 && isOneOf(text, emptyBoxes)
}

// negation is the slash that TeX draws before a sign, with no width of its own.
const negation = "\u0338"

// accents maps the accents that typesetters print over a letter to the marks that combine with it.
var accents = map[string]string{
	"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
	"¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
	"◯": "\u20dd",
}

// builtSigns are those that TeX makes of two glyphs that overlap.
var builtSigns = map[string]string{
	"c◯": "©", "◯c": "©", "∈/": "∉", "/∈": "∉", "↦→": "↦", "↪→": "↪", "←↩": "↩", "=⇒": "⟹", "⇐=": "⟸", "⇐⇒": "⟺",
	"-→": "⟶", "←-": "⟵", "∼=": "≅",
}

func accentOf(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	if size == len(text) && (r >= 0x300 && r <= 0x36f || r >= 0x20d0 && r <= 0x20dc) {
		return text
	}
	return accents[text]
}

// overstrike handles a glyph drawn over the last: again, to look bold, or as a letter and its accent, or as one sign.
func (c *wordCollector) overstrike(g *glyph) bool {
	letter, accent := *g, accentOf(c.last.text)
	if accent == "" {
		letter, accent = c.last, accentOf(g.text)
	}
	switch sign := builtSigns[c.last.text+g.text]; {
	case sign != "":
		letter = *g
		letter.text = sign
	case accent == "":
		return g.text == c.last.text && math.Abs(g.x0-c.last.x0) < 0.1*g.size
	default:
		letter.text = norm.NFC.String(strings.ReplaceAll(letter.text, "ı", "i") + accent)
	}
	c.open.X0 = min(c.open.X0, float32(letter.x0))
	c.text, c.last = append(c.text[:len(c.text)-len(c.last.text)], letter.text...), letter
	return true
}

func (c *wordCollector) flush() {
	if len(c.text) > 0 && c.count < maxSpans {
		c.open.Text, c.open.X1 = string(c.text), max(float32(c.last.x1), c.open.X0)
		if strings.Contains(c.open.Text, "\xcb") { // an accent over nothing stands for the sign that looks like it
			c.open.Text = strings.ReplaceAll(strings.ReplaceAll(c.open.Text, "˜", "~"), "ˆ", "^")
		}
		c.spans[c.last.direction] = append(c.spans[c.last.direction], c.open)
		c.letters[c.last.direction] += len(c.text)
		c.count++
	}
	c.text = c.text[:0]
}

// beginReplacement takes a short text in place of the glyphs that follow: a ligature, say. A long
// one describes them, and would lose their places.
func (c *wordCollector) beginReplacement(text string) bool {
	text, named := font.Tidy(text)
	if c.replacement != nil || !named || utf8.RuneCountInString(text) > 8 {
		return false
	}
	c.replacement = &glyph{text: text}
	if text != "" && strings.TrimSpace(text) == "" {
		c.replacement.text = " "
	}
	return true
}

func (c *wordCollector) endReplacement() {
	g := c.replacement
	c.replacement = nil
	if g.size > 0 {
		c.add(g)
	}
}

// absorb takes over all that another collector has.
func (c *wordCollector) absorb(other *wordCollector) {
	other.flush()
	for direction := range c.spans {
		c.spans[direction] = append(other.spans[direction], c.spans[direction]...)
		c.letters[direction] += other.letters[direction]
	}
	c.slanted = append(c.slanted, other.slanted...)
	c.count, c.glyphs, c.unknown = max(c.count, other.count), c.glyphs+other.glyphs, c.unknown+other.unknown
	*other = wordCollector{}
}

func (c *wordCollector) mainDirection() (main int) {
	c.turnStacks()
	for direction, letters := range c.letters {
		if letters > c.letters[main] {
			main = direction
		}
	}
	return main
}

// finish gives the spans as seen in the upright direction, and apart those that are off the page or too small to see.
func (c *wordCollector) finish(upright int, page layout.Box) (spans, sideways, unseen []layout.Span) {
	isUnseen := func(s layout.Span) bool {
		seen := s.X1 >= page.X0 && s.X0 <= page.X1 && s.Y >= page.Y0 && s.Y-s.Size <= page.Y1 && s.Size > 0.5 &&
			s.Size < 1e4 && s.X1-s.X0 < 1e5
		if !seen {
			unseen = append(unseen, s)
		}
		return !seen
	}
	sideways = slices.DeleteFunc(c.sideways(upright), isUnseen)
	spans = slices.Clone(slices.DeleteFunc(c.spans[upright], isUnseen))
	return spans, sideways, unseen
}
