package reader

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"forage/providers/markdown"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
)

// Print renders Markdown for a terminal of a given width, as the reader shows it.
func Print(out io.Writer, text string, width int) error {
	p := NewPrinter(out, width)
	p.text.WriteString(text)
	return p.Close()
}

// Printer renders Markdown as it arrives, writing each block once it is complete. The targets of
// links are listed at the end of each section, unwrapped, so that the terminal can open them.
type Printer struct {
	out   io.Writer
	width int
	look  typeset.Look
	text  strings.Builder
	next  typeset.Cursor
	// targets are the lines for the links printed since the last list.
	targets []string
}

// NewPrinter returns a Printer, which must be closed.
func NewPrinter(out io.Writer, width int) *Printer {
	return &Printer{out: out, width: max(width, 2), look: typeset.CurrentLook()}
}

// Write takes the next part of the text, which may end anywhere.
func (p *Printer) Write(part []byte) (int, error) {
	p.text.Write(part)
	if !strings.Contains(string(part), "\n") {
		return len(part), nil
	}
	text := p.text.String()
	text = text[:strings.LastIndexByte(text, '\n')+1]
	var held *typeset.Piece
	for piece := range typeset.Parse(markdown.Parse(text), p.next,
		typeset.Options{KeepReferences: true, Numbered: p.isListed}) {
		if held != nil {
			if err := p.print(held); err != nil {
				return 0, err
			}
		}
		held = piece
	}
	if held != nil && !held.IsCode() && held.Text != "" && strings.HasSuffix(text, "\n\n") {
		return len(part), p.print(held)
	}
	return len(part), nil
}

// Close prints the rest.
func (p *Printer) Close() error {
	text := p.text.String()
	options := typeset.Options{KeepReferences: p.next != typeset.Cursor{}, Numbered: p.isListed}
	for piece := range typeset.Parse(markdown.Parse(text), p.next, options) {
		if err := p.print(piece); err != nil {
			return err
		}
	}
	_, err := io.WriteString(p.out, p.takeTargets())
	return err
}

// isListed is false of a link into the text itself, and of a bare URL that stays on one row of a list.
func (p *Printer) isListed(label, target string) bool {
	return !strings.HasPrefix(target, "#") && (label != target || len(target) > min(p.width, typeset.MaxProseWidth)-4)
}

func (p *Printer) print(piece *typeset.Piece) error {
	var out strings.Builder
	styled, warning := p.look.Style(piece)
	if warning != nil {
		out.WriteString(theme.Warn.Render(warning.Error()) + "\n\n")
	}
	if piece.Level > 0 {
		out.WriteString(p.takeTargets())
	}
	for _, row := range styled.Layout(p.width, false).Rows {
		out.WriteString(row.String() + "\n")
	}
	for _, link := range piece.Links {
		line := theme.Muted.Render(fmt.Sprintf("[%d] %s", link.Number, link.Target))
		if link.Number > 0 && (!link.Footnote || !slices.Contains(p.targets, line)) {
			p.targets = append(p.targets, line)
		}
	}
	p.next = piece.Next
	_, err := io.WriteString(p.out, out.String())
	return err
}

func (p *Printer) takeTargets() (lines string) {
	if len(p.targets) > 0 {
		lines, p.targets = "\n"+strings.Join(p.targets, "\n")+"\n", nil
	}
	return lines
}
