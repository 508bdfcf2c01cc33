package reader

import (
	"fmt"
	"io"
	"strings"

	"forage/ui/internal/reader/internal/typeset"
	"forage/ui/internal/theme"
)

// Print renders Markdown for a terminal of a given width, as the reader shows it.
func Print(out io.Writer, markdown string, width int) error {
	p := NewPrinter(out, width)
	p.text.WriteString(markdown)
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
	if p.text.Write(part); !strings.Contains(string(part), "\n") {
		return len(part), nil
	}
	text := p.text.String()
	text = text[:strings.LastIndexByte(text, '\n')+1]
	var held *typeset.Piece
	for piece := range typeset.Parse(text, p.next, typeset.Definitions{Shown: true}) {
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
	defined := typeset.DefinitionsOf(p.text.String())
	defined.Shown = p.next != typeset.Cursor{}
	for piece := range typeset.Parse(p.text.String(), p.next, defined) {
		if err := p.print(piece); err != nil {
			return err
		}
	}
	_, err := io.WriteString(p.out, p.takeTargets())
	return err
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
	for _, row := range styled.Rows(p.width) {
		out.WriteString(row.String() + "\n")
	}
	for _, link := range piece.Links {
		p.targets = append(p.targets, theme.Muted.Render(fmt.Sprintf("[%d] %s", link.Number, link.Target)))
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
