package typeset

import (
	"iter"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// PlainText returns pieces without their Markdown: a paragraph on one line, code and formulas as
// written, and tabs between the cells of a table.
func PlainText(pieces iter.Seq[*Piece]) string {
	var out strings.Builder
	var before *Piece
	for p := range pieces {
		continues := before != nil && p.block == before.block
		switch {
		case before == nil:
		case continues && p.Offset == before.End: // a long line was cut
			if !p.IsCode() {
				out.WriteString(" ")
			}
		case p.gap && !continues:
			out.WriteString("\n\n")
		default:
			out.WriteString("\n")
		}
		first, rest := p.plainMargins()
		out.WriteString(first + strings.ReplaceAll(p.plainText(continues), "\n", "\n"+rest))
		before = p
	}
	return out.String()
}

// Code is the text of a piece of code, with its tabs.
func (p *Piece) Code() string { return clean.Text(p.source) }

// Extension is that of a file in the language of a piece of code, without its dot.
func (p *Piece) Extension() string {
	if languages()[p.lead] {
		if names := lexers.Get(p.lead).Config().Filenames; len(names) > 0 && strings.HasPrefix(names[0], "*.") {
			return names[0][len("*."):]
		}
	}
	return "txt"
}

func (p *Piece) plainText(continues bool) string {
	switch p.kind {
	case markdown.Fenced:
		return p.Code()
	case markdown.Rule:
		return "---"
	case markdown.Table:
		rows := p.cells
		if continues {
			rows = rows[p.headerRows:]
		}
		lines := make([]string, len(rows))
		for i, cells := range rows {
			values := make([]string, len(cells))
			for j, runs := range cells {
				if len(runs) > 0 {
					values[j] = strings.ReplaceAll(p.asWritten(runs[0].at, runs[len(runs)-1].end), "\n", " ")
				}
			}
			lines[i] = strings.Join(values, "\t")
		}
		return strings.Join(lines, "\n")
	}
	return p.asWritten(0, len(p.Text))
}

// plainMargins keeps the markers of lists, which are part of what the text says.
func (p *Piece) plainMargins() (first, rest string) {
	for _, level := range p.nest {
		if level.marker == quoted || level.marker == described {
			continue
		}
		mark := strings.TrimSpace(level.marker) + " "
		under := strings.Repeat(" ", len(mark))
		if !level.first {
			mark = under
		}
		first, rest = first+mark, rest+under
	}
	return first, rest
}
