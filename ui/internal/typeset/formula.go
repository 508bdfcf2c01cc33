package typeset

import (
	"strings"

	"forage/providers/markdown"
	"forage/ui/internal/typeset/tex"
)

// rewrite is a stretch of a piece's text that stands for what was written otherwise, such as TeX.
type rewrite struct {
	at, end int
	written string
}

// formula shows TeX as Unicode where that says the same, and otherwise as code.
func (in *inline) formula(f *markdown.Formula) {
	written := f.Written
	if strings.HasPrefix(written, "$`") {
		written = f.TeX
	}
	written = strings.Join(strings.Fields(written), " ")
	if text, ok := tex.Unicode(f.TeX); ok {
		in.write(text)
		in.rewrites = append(in.rewrites, rewrite{len(in.text) - len(text), len(in.text), written})
		return
	}
	before := in.marks
	in.marks |= code
	in.write(written)
	in.marks = before
}

// asWritten gives a part of Text with its rewrites undone.
func (p *Piece) asWritten(at, end int) string {
	var out strings.Builder
	for _, f := range p.rewrites {
		if f.at >= at && f.end <= end {
			out.WriteString(p.Text[at:f.at] + f.written)
			at = f.end
		}
	}
	return out.String() + p.Text[at:end]
}
