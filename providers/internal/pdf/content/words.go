package content

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"forage/providers/clean"
	"forage/providers/internal/pdf/font"
	"forage/providers/internal/pdf/layout"
)

// glyph is one drawn character, as seen by a reader of text in its direction.
type glyph struct {
	text            string
	direction       int
	x0, x1, y, size float64
	style           layout.Style
}

// wordCollector joins glyphs into spans.
type wordCollector struct {
	views views
	// spans and letters are by direction.
	spans   [4][]layout.Span
	letters [4]int
	// heading is the level of the tag that is open.
	heading uint8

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
			*r = glyph{r.text, g.direction, g.x0, g.x1, g.y, g.size, g.style}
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
	if sameLine && gap < -0.15*g.size && g.x1 > c.last.x0 && c.overstrike(g) {
		return
	}
	if !sameLine || gap > maxKern*g.size || gap < -maxBackstep*g.size || g.style != c.open.Style ||
		math.Abs(g.y-c.last.y) > 0.1*g.size || math.Abs(g.size-c.last.size) > 0.05*g.size ||
		isPunctuation(g.text) != isPunctuation(c.last.text) {
		c.flush()
		c.open = layout.Span{
			X0: float32(g.x0), Y: float32(g.y), Size: float32(g.size), Style: g.style, Spaced: c.spaced, Heading: c.heading,
		}
		c.spaced = false
	}
	c.text, c.last = append(c.text, g.text...), *g
}

// isPunctuation reports a bracket, where a link may end within what looks like one word.
func isPunctuation(text string) bool {
	return len(text) == 1 && (text[0] == '[' || text[0] == ']' || text[0] == '(' || text[0] == ')')
}

// accents maps the accents that typesetters print over a letter to the marks that combine with it.
var accents = map[string]string{
	"`": "\u0300", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "¯": "\u0304", "˘": "\u0306", "˙": "\u0307",
	"¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
	"\u0338": "\u0338", "◯": "\u20dd",
}

// overstrike handles a glyph drawn over the last: again, to look bold, or as a letter and its accent.
func (c *wordCollector) overstrike(g *glyph) bool {
	letter, accent := *g, accents[c.last.text]
	if accent == "" {
		letter, accent = c.last, accents[g.text]
	}
	if accent == "" {
		return g.text == c.last.text && math.Abs(g.x0-c.last.x0) < 0.1*g.size
	}
	letter.text = norm.NFC.String(strings.ReplaceAll(letter.text, "ı", "i") + accent)
	if letter.text == "c\u20dd" {
		letter.text = "©"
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
	if c.replacement != nil || text == "" || utf8.RuneCountInString(text) > 8 {
		return false
	}
	c.replacement = (&glyph{text: norm.NFKC.String(clean.Line(text))})
	if strings.TrimSpace(text) == "" {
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

func (c *wordCollector) mainDirection() (main int) {
	c.flush()
	for direction, letters := range c.letters {
		if letters > c.letters[main] {
			main = direction
		}
	}
	return main
}

// finish returns the spans that lie on the page, as seen in the upright direction.
func (c *wordCollector) finish(upright int, page layout.Box) (spans, sideways []layout.Span) {
	visible := func(s layout.Span) bool {
		return s.X1 >= page.X0 && s.X0 <= page.X1 && s.Y >= page.Y0 && s.Y-s.Size <= page.Y1 && s.Size > 0.5 &&
			s.Size < 1e4 && s.X1-s.X0 < 1e5
	}
	spans = slices.DeleteFunc(c.spans[upright], func(s layout.Span) bool { return !visible(s) })
	for direction := range c.spans {
		if direction == upright {
			continue
		}
		turn := c.views[direction].inverse().then(c.views[upright])
		for _, s := range phrases(c.spans[direction]) {
			middle := turn.apply(float64(s.X0+s.X1)/2, float64(s.Y-s.Size/3))
			s.X0, s.X1, s.Y = float32(middle.x), float32(middle.x), float32(middle.y)
			if visible(s) {
				sideways = append(sideways, s)
			}
		}
	}
	return spans, sideways
}

// phrases joins the spans that follow each other on a line.
func phrases(spans []layout.Span) (joined []layout.Span) {
	for _, s := range spans {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			gap := s.X0 - last.X1
			if math.Abs(float64(s.Y-last.Y)) < 1 && gap > -s.Size && gap < s.Size && len(last.Text) < 500 {
				if s.Spaced || gap > maxKern*s.Size {
					last.Text += " "
				}
				last.Text, last.X1 = last.Text+s.Text, s.X1
				continue
			}
		}
		joined = append(joined, s)
	}
	return joined
}
