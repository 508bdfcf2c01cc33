package typeset

import (
	"math"
	"slices"
	"strings"

	"forage/providers/markdown"

	"github.com/charmbracelet/x/ansi"
)

// MaxProseWidth is the longest line of prose. Code and tables may use the whole width.
const MaxProseWidth = 100

// Row is one line of the screen.
type Row []Span

// String returns the row with its styles, each ended.
func (r Row) String() string {
	var out strings.Builder
	style := ""
	for _, span := range r {
		if span.Style != style && style != "" {
			out.WriteString(ansi.ResetStyle)
		}
		if span.Style != style {
			out.WriteString(span.Style)
		}
		out.WriteString(span.Text)
		style = span.Style
	}
	if style != "" {
		out.WriteString(ansi.ResetStyle)
	}
	return out.String()
}

// Start is the position of the row's first word, or -1 if it has none of the page's.
func (r Row) Start() int {
	for _, span := range r {
		if span.At >= 0 {
			return span.At
		}
	}
	return -1
}

// End is the position just past the row's last word, or -1 if it has none of the page's.
func (r Row) End() int {
	for _, span := range slices.Backward(r) {
		if span.At >= 0 {
			return span.At + len(span.Text)
		}
	}
	return -1
}

// Contains reports whether the row shows a position.
func (r Row) Contains(at int) bool {
	return slices.ContainsFunc(r, func(span Span) bool {
		return span.At >= 0 && span.At <= at && at < span.At+len(span.Text)
	})
}

// Figure is that of a row of a picture, else 0.
func (r Row) Figure() int {
	if len(r) == 0 {
		return 0
	}
	return r[0].Figure
}

func (r Row) width() (cells int) {
	for _, span := range r {
		cells += ansi.StringWidth(span.Text)
	}
	return cells
}

func decoration(text, style string) Span { return Span{Text: text, Style: style, At: -1} }

func spaces(n int) Span { return decoration(strings.Repeat(" ", max(n, 0)), "") }

// Gap is 1 if the piece's rows start with a blank one, else 0.
func (p *Piece) Gap() int {
	if p.gap {
		return 1
	}
	return 0
}

// Layout is a piece as rows, at least one.
type Layout struct {
	Rows []Row
	// Overflow is nil if the rows fit.
	Overflow *Overflow
	// HeaderRows is how many rows after the gap are a table's header.
	HeaderRows int
}

// Layout sets the piece in a width. With mayScroll, code and tables that are wider stay so.
// It is quick enough for the update loop.
func (s *Styled) Layout(width int, mayScroll bool) (layout Layout) {
	first, rest, above := s.margins(width / 2)
	room := max(width-first.width(), 1)
	var body []Row
	switch s.piece.kind {
	case markdown.Rule:
		body = []Row{{decoration(strings.Repeat("─", min(room, MaxProseWidth)), s.faint)}}
	case markdown.Fenced:
		body, layout.Overflow = s.codeRows(room, mayScroll)
	case markdown.Table:
		layout = s.tableLayout(room, mayScroll)
		body = layout.Rows
	case markdown.Header:
		body = s.headingRows(min(room, MaxProseWidth))
	default:
		body = s.proseRows(min(room, MaxProseWidth))
	}
	if layout.Overflow != nil {
		layout.Overflow.indent(first.width())
	}
	layout.Rows = make([]Row, 0, len(body)+1)
	if s.piece.gap || len(body) == 0 {
		layout.Rows = append(layout.Rows, above)
	}
	for _, row := range body {
		if len(first) > 0 {
			row, first = slices.Concat(first, row), rest
		}
		layout.Rows = append(layout.Rows, row)
	}
	return layout
}

// proseRows hangs the rest of a long term further in than its description, as a signature is written.
func (s *Styled) proseRows(width int) []Row {
	const hang = 6
	rows := wrap(s.cells[0][0], width, false)
	if s.piece.Term && len(rows) > 1 && width > 4*hang && !strings.Contains(s.piece.Text, "\n") {
		rows = wrap(s.cells[0][0], width-hang, false)
		for i := 1; i < len(rows); i++ {
			rows[i] = slices.Concat(Row{spaces(hang)}, rows[i])
		}
	}
	return rows
}

// headingRows ends a heading with the rule of its level, if that has one.
func (s *Styled) headingRows(width int) []Row {
	const shortestRule = 3
	rule := s.headingRules[s.piece.Level]
	if rule == "" || width < 4*shortestRule {
		return wrap(s.cells[0][0], width, false)
	}
	rows := wrap(s.cells[0][0], width-shortestRule-1, false)
	last := &rows[len(rows)-1]
	length := width - last.width() - 1
	if s.piece.Level > 2 {
		length = shortestRule
	}
	*last = append(*last, decoration(" "+strings.Repeat(rule, length), s.faint))
	return rows
}

// margins draws the quotes and lists around a piece: for its first row, for the rest, and for the gap
// above. Outer levels are dropped when they would leave too little room.
func (s *Styled) margins(limit int) (first, rest, above Row) {
	for _, level := range s.piece.nest {
		mark := decoration(level.marker+" ", s.mark)
		if token, found := s.markers[level.marker]; found {
			mark.Text = token
		}
		under := spaces(ansi.StringWidth(mark.Text))
		if level.marker == quoted {
			mark.Style = s.faint
			if level.alert != "" {
				mark.Style = s.alertInk(level.alert)
			}
			under = mark
		}
		if !level.first {
			mark, above = under, append(above, under)
		}
		first, rest = append(first, mark), append(rest, under)
	}
	for first.width() > limit && len(first) > 0 {
		first, rest, above = first[1:], rest[1:], above[min(1, len(above)):]
	}
	if strings.TrimSpace(words(above)) == "" {
		above = nil
	}
	return first, rest, above
}

const codeIndent = 2

// codeRows indents code. A line that is too long scrolls if it may, or else goes on after a mark.
func (s *Styled) codeRows(width int, mayScroll bool) ([]Row, *Overflow) {
	code := s.cells[0][0]
	if width < 8 {
		return wrap(code, width, true), nil
	}
	if mayScroll && !s.piece.plain && !isMinified(s.piece.Text) {
		return s.unwrappedCode(width)
	}
	rows := wrap(code, width-codeIndent, true)
	for i, row := range rows {
		margin := spaces(codeIndent)
		if at := row.Start(); at > 0 && s.piece.Text[at-1] != '\n' {
			margin = decoration("↪ ", s.faint)
		}
		rows[i] = slices.Concat(Row{margin}, row)
	}
	return rows, nil
}

func (s *Styled) unwrappedCode(width int) ([]Row, *Overflow) {
	rows, widest := wrap(s.cells[0][0], math.MaxInt, true), 0
	for i, row := range rows {
		rows[i] = slices.Concat(Row{spaces(codeIndent)}, row)
		widest = max(widest, rows[i].width())
	}
	if widest <= width {
		return rows, nil
	}
	o := &Overflow{held: codeIndent, markStyle: s.mark}
	room := width - codeIndent - 1
	for from := codeIndent; from+room < widest; from += room / 2 {
		o.windows = append(o.windows, window{from, from + room})
	}
	o.windows = append(o.windows, window{widest - room, widest})
	return rows, o
}
