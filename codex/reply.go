package codex

import (
	"fmt"
	"strings"

	"forage/codex/internal/pagetext"
)

// Reply is what one action returned: a window of a page, or a lookup's text.
type Reply struct {
	action Action
	// refID is the URL or ref that was sent; empty for a lookup.
	refID  string
	window pagetext.Window
}

// Answer is the reply as a model reads it, with line numbers to go on from and link ids to click.
func (r Reply) Answer() Answer {
	call := SearchCall{Status: "completed", ActionType: r.action.command().actionType, RefID: r.refID}
	if r.refID == "" {
		call.Query = r.action.Label()
	}
	remark := r.remark()
	answer := Answer{
		Query: r.action.Label(), Text: strings.TrimSpace(r.text() + "\n\n" + remark), Remark: remark,
		Citations: []Citation{}, SearchCalls: []SearchCall{call}, RefIDs: map[string]string{},
	}
	if r.window.URL != "" {
		answer.Citations = append(answer.Citations, Citation{Title: r.window.Title, URL: r.window.URL})
	}
	if r.window.Ref != "" {
		answer.RefIDs[r.window.Ref] = r.window.Ref
	}
	return answer
}

// remark is what forage adds to the text.
func (r Reply) remark() string {
	w := r.window
	switch action := r.action.(type) {
	case Screenshot:
		return fmt.Sprintf("Codex looked at page %d (counted from 0) of the PDF, but returns no image. "+
			"To read that page, open the PDF: its lines are the ones marked @P%[1]d.", action.Page)
	case Finance:
		if strings.Contains(w.Note, "%)") {
			return "The change in brackets is a fraction, despite its % sign: -0.02 is a fall of 2%."
		}
	}
	if len(w.Lines) == 0 || w.Total <= 0 {
		return ""
	}
	first, last := w.Lines[0].Number, w.Lines[len(w.Lines)-1].Number
	remark := fmt.Sprintf("Lines %d to %d of %d.", first, last, w.Total)
	if last+1 < w.Total {
		remark += fmt.Sprintf(" To read on, open the page with lineno %d.", last+1)
	}
	return remark
}

func (r Reply) text() string {
	if _, isScreenshot := r.action.(Screenshot); isScreenshot {
		return ""
	}
	w := r.window
	var out strings.Builder
	if w.Title != "" {
		fmt.Fprintf(&out, "%s\n", w.Title)
	}
	if w.Published != "" {
		fmt.Fprintf(&out, "Published: %s\n", w.Published)
	}
	out.WriteString("\n" + strings.TrimLeft(w.Note+"\n", "\n"))
	for _, line := range w.Lines {
		text := line.Format(numberedLink)
		if text != "" && line.PDFPage != "" {
			fmt.Fprintf(&out, "L%d@P%s: %s\n", line.Number, line.PDFPage, text)
		} else if text != "" {
			fmt.Fprintf(&out, "L%d: %s\n", line.Number, text)
		}
	}
	return strings.TrimSpace(out.String())
}

func numberedLink(link pagetext.Span) string {
	return fmt.Sprintf("[%s](%s)", link.Text, strings.TrimSuffix(fmt.Sprintf("link %d, %s", link.Link, link.Host), ", "))
}
