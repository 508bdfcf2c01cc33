package typeset

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/engine/page"
)

// MaxProseWidth is the longest line of prose. Code and tables may use the whole width.
const MaxProseWidth = 100

// Row is one line of the screen.
type Row []Span

// String gives the row with its styles, each ended.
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

// Contains reports whether the row shows a position.
func (r Row) Contains(at int) bool {
	return slices.ContainsFunc(r, func(span Span) bool { return span.At >= 0 && span.At <= at && at < span.At+len(span.Text) })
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

// Rows lays the piece out in at least one row. It is quick enough for the update loop.
func (s *Styled) Rows(width int) []Row {
	first, rest, above := s.margins(width / 2)
	room := max(width-first.width(), 1)
	var body []Row
	switch s.piece.kind {
	case page.Rule:
		body = []Row{{decoration(strings.Repeat("─", min(room, MaxProseWidth)), s.faint)}}
	case page.Fenced:
		body = s.codeRows(room)
	case page.Table:
		body = s.tableRows(room)
	default:
		body = wrap(s.cells[0][0], min(room, MaxProseWidth), false)
	}
	rows := make([]Row, 0, len(body)+1)
	if s.piece.gap || len(body) == 0 {
		rows = append(rows, above)
	}
	for _, row := range body {
		if len(first) > 0 {
			row, first = slices.Concat(first, row), rest
		}
		rows = append(rows, row)
	}
	return rows
}

// margins draws the quotes and lists around a piece: for its first row, for the rest, and for the gap
// above. Outer levels give way when they would leave too little room.
func (s *Styled) margins(limit int) (first, rest, above Row) {
	for _, level := range s.piece.nest {
		mark := decoration(level.marker+" ", s.mark)
		if token, found := s.markers[level.marker]; found {
			mark.Text = token
		}
		under := spaces(ansi.StringWidth(mark.Text))
		if level.marker == quoted {
			mark.Style = s.faint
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
	return first, rest, above
}

// codeRows indents code, and marks each row that goes on from the one above.
func (s *Styled) codeRows(width int) []Row {
	if width < 8 {
		return wrap(s.cells[0][0], width, true)
	}
	rows := wrap(s.cells[0][0], width-2, true)
	for i, row := range rows {
		margin := spaces(2)
		if at := row.Start(); at > 0 && s.piece.Text[at-1] != '\n' {
			margin = decoration("↪ ", s.faint)
		}
		rows[i] = slices.Concat(Row{margin}, row)
	}
	return rows
}
