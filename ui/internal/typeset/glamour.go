package typeset

import (
	"strconv"
	"strings"
	"sync"

	"forage/providers/markdown"

	glamour "github.com/charmbracelet/glamour/ansi"
	"github.com/muesli/termenv"
	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Span is text in one style.
type Span struct {
	Text string
	// Style is the escape sequences that start it.
	Style string
	// At is its position in the piece's Text, or -1 if it is not the page's own.
	At int
	// Link counts from 1 in the piece's Links.
	Link int
	// Figure, counted likewise, is set if the span is a line of that link's picture. Text then has its own styles.
	Figure int
}

// Styled is a piece that glamour has rendered, not yet wrapped.
type Styled struct {
	piece *Piece
	*decorations
	cells [][][]Span
}

// A piece's text holds no control characters, so these are free to mark each run on its way through
// glamour, and to stand in for the characters that glamour would decode again.
const runStart, runEnd = "\x01", "\x02"

var (
	protect = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("&", "\x03", `\`, "\x04", "\n", "\x05")
	})
	restore = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("\x03", "&", "\x04", `\`, "\x05", "\n")
	})
)

type styler struct {
	glamour renderer.Renderer
	// highlighter is for code alone. It is nil without colour, and once it has stalled.
	highlighter renderer.Renderer
	decorations *decorations
	plain       bool
}

// newStyler sets glamour up without margins or wrapping. Its own wrapping is quadratic in the length
// of a word, leaves Chinese unwrapped and cuts the cells of tables short.
func newStyler(look Look, config glamour.StyleConfig) *styler {
	for _, block := range []*glamour.StyleBlock{
		&config.Document, &config.Paragraph, &config.Heading, &config.CodeBlock.StyleBlock,
	} {
		block.Indent, block.Margin, block.BlockPrefix, block.BlockSuffix = nil, nil, "", ""
	}
	options := glamour.Options{Styles: config, ColorProfile: look.profile}
	switch look.profile {
	case termenv.TrueColor:
		options.ChromaFormatter = "terminal16m"
	case termenv.ANSI:
		options.ChromaFormatter = "terminal16"
	}
	newRenderer := func() renderer.Renderer {
		return renderer.NewRenderer(renderer.WithNodeRenderers(util.Prioritized(glamour.NewRenderer(options), 0)))
	}
	s := &styler{glamour: newRenderer(), decorations: look.decorations(config), plain: look.profile == termenv.Ascii}
	if !s.plain {
		s.highlighter = newRenderer()
	}
	return s
}

func (s *styler) style(p *Piece) *Styled {
	styled := &Styled{piece: p, decorations: s.decorations}
	if p.kind == markdown.Fenced {
		styled.cells = [][][]Span{{s.code(p)}}
	}
	for _, row := range p.cells {
		cells := make([][]Span, len(row))
		for i, runs := range row {
			if len(runs) > 0 {
				cells[i] = s.prose(p, runs)
			}
		}
		styled.cells = append(styled.cells, cells)
	}
	return styled
}

// render returns glamour's output for one block. It is empty if a style file's template fails.
func (s *styler) render(with renderer.Renderer, block ast.Node, source []byte) []Span {
	var out strings.Builder
	if err := with.Render(&out, source, within(ast.NewDocument(), block)); err != nil {
		return nil
	}
	var spans []Span
	style := ""
	for rest := out.String(); rest != ""; {
		words, after, _ := strings.Cut(rest, termenv.CSI)
		if words != "" {
			spans = append(spans, Span{Text: words, Style: style, At: -1})
		}
		var parameters string
		parameters, rest, _ = strings.Cut(after, "m")
		if parameters == termenv.ResetSeq {
			style = ""
		} else if !s.plain && parameters != "" {
			style += termenv.CSI + parameters + "m"
		}
	}
	return spans
}

func within(parent, child ast.Node) ast.Node {
	parent.AppendChild(parent, child)
	return parent
}

func (s *styler) prose(p *Piece, runs cell) []Span {
	var block ast.Node = ast.NewParagraph()
	if p.Level > 0 {
		block = ast.NewHeading(p.Level)
	}
	var source []byte
	// sent has a span for each run, then each link number, in the order that they come back.
	var sent []Span
	send := func(span Span, style marks, linked bool) {
		start := len(source)
		source = append(source, runStart+protect().Replace(span.Text)+runEnd...)
		block.AppendChild(block, wrapInStyleNodes(ast.NewTextSegment(text.NewSegment(start, len(source))), style, linked))
		sent = append(sent, span)
	}
	for i, r := range runs {
		if p.Level > 0 && !s.plain {
			r.marks &^= code // a heading keeps one colour
		}
		if p.kind == markdown.Table && s.plain && (len(runs) == 1 || r.marks&strong != 0) {
			r.marks &^= code // in a header, or around a whole cell, backticks would only cost the column room
		}
		span := Span{Text: p.Text[r.at:r.end], At: r.at, Link: r.link}
		if r.marks&(strong|code) == strong|code && !s.plain {
			span.Style = termenv.CSI + termenv.BoldSeq + "m" // glamour's code ignores the emphasis around it
		}
		if p.IsLabel() && !s.plain {
			span.Style = s.decorations.alertInk(p.label) + termenv.CSI + termenv.BoldSeq + "m"
		}
		send(span, r.marks, r.link > 0 && p.Level == 0)
		if r.link == 0 || i+1 < len(runs) && runs[i+1].link == r.link {
			continue
		}
		if link := p.Links[r.link-1]; link.Number > 0 && !link.Footnote {
			send(Span{Text: "[" + strconv.Itoa(link.Number) + "]", At: -1, Link: r.link}, 0, false)
		}
	}

	var spans []Span
	next := 0
	for _, out := range s.render(s.glamour, block, source) {
		for rest := out.Text; rest != ""; {
			added, after, found := strings.Cut(rest, runStart)
			added = strings.ReplaceAll(added, "\n", "")
			if added != "" {
				spans = append(spans, Span{Text: added, Style: out.Style, At: -1})
			}
			if !found || next == len(sent) {
				break
			}
			span := sent[next]
			span.Text, rest, _ = strings.Cut(after, runEnd)
			span.Text, span.Style = restore().Replace(span.Text), out.Style+span.Style
			if span.At < 0 && p.Level != 1 {
				span.Style = s.decorations.muted
			}
			spans = append(spans, span)
			next++
		}
	}
	if next < len(sent) {
		return sent
	}
	return spans
}

// wrapInStyleNodes wraps words in the nodes for their style, in the order in which glamour combines them.
func wrapInStyleNodes(node ast.Node, style marks, linked bool) ast.Node {
	switch {
	case style&code != 0 && !linked:
		node = within(ast.NewCodeSpan(), node)
	case style&struck != 0:
		node = within(extast.NewStrikethrough(), node)
	}
	for _, weight := range []marks{emphasis, strong} {
		if style&weight != 0 {
			node = within(ast.NewEmphasis(int(weight)), node)
		}
	}
	if linked {
		link := ast.NewLink()
		link.Destination = []byte("#") // glamour prints any other target
		node = within(link, node)
	}
	return node
}
