package codexpane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forage/codex"
	"forage/engine"
	"forage/providers/clean"
	"forage/ui/internal/browser"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
)

// entry is one question or lookup, and what has come of it.
type entry struct {
	question string
	// lookup is nil for a question.
	lookup codex.Action

	steps []codex.SearchCall
	text  *codex.Numbered
	// outcome is nil while the entry is running, and if it was cancelled.
	outcome   *engine.CodexOutcome
	cancelled bool
	// markdown is the finished answer with its sources.
	markdown string
	// offset is where the person stopped reading.
	offset int
}

func newEntry(question string, lookup codex.Action) *entry {
	return &entry{question: clean.Line(question), lookup: lookup, text: &codex.Numbered{}}
}

func (e *entry) running() bool  { return e.outcome == nil && !e.cancelled }
func (e *entry) answered() bool { return e.outcome != nil && e.outcome.Err == nil }

// readable reports that there is text to show, finished or not.
func (e *entry) readable() bool { return e.answered() || e.running() && e.text.Markdown() != "" }

func (e *entry) progress(step codex.Progress) {
	if step.Restart {
		e.text = &codex.Numbered{}
	}
	if step.Text != "" {
		e.text.Add(step.Text)
	}
	if call := step.Call; call != nil {
		e.steps = append(slices.DeleteFunc(e.steps, func(known codex.SearchCall) bool { return known.ID == call.ID && known.ActionType == "" }), *call)
	}
}

func (e *entry) cancel() { e.cancelled, e.text = true, &codex.Numbered{} }

func (e *entry) finish(outcome engine.CodexOutcome) {
	e.outcome, e.text = &outcome, outcome.Number(false)
	switch action := e.lookup.(type) {
	case nil:
		e.markdown = cmp.Or(e.text.Markdown(), "Codex gave no text.") + e.afterword()
	case codex.Screenshot:
		e.markdown = fmt.Sprintf("Codex looked at page %d of the PDF, but it returns no image. To read the PDF's text, give its URL in the box above.", action.Page+1)
	default:
		// A lookup's lines are rows, which Markdown would run together.
		e.markdown = strings.ReplaceAll(outcome.Text, "\n", "\n\n")
	}
}

// afterword lists the sources by number, and what Codex did to find them.
func (e *entry) afterword() string {
	var out strings.Builder
	out.WriteString(sources.Cited(e.text))
	var searched []string
	for _, call := range e.outcome.SearchCalls {
		if call.Query != "" {
			searched = append(searched, "“"+clean.Inline(call.Query)+"”")
		}
	}
	if len(searched) > 0 {
		out.WriteString("\n\n*Searched for " + strings.Join(searched, ", ") + "*")
	}
	return out.String()
}

func (e *entry) document() reader.Document {
	return reader.Document{Title: e.question, Markdown: cmp.Or(e.markdown, e.text.Markdown())}
}

// cited is where a link of the answer leads: the page, at the passage behind the sentence that cites it.
func (e *entry) cited(target string) *browser.Destination {
	to := &browser.Destination{}
	to.URL, to.Passage = e.text.Cited(target)
	for _, source := range e.text.Sources() {
		if source.URL == to.URL {
			to.Title = source.Title
		}
	}
	return to
}

// activity is what a running entry is doing now.
func (e *entry) activity() string {
	switch {
	case e.text.Markdown() != "":
		return "Writing the answer"
	case len(e.steps) > 0:
		return e.steps[len(e.steps)-1].String()
	}
	return "Asking Codex"
}

// preview is the start of what there is to say about the entry, as plain words.
func (e *entry) preview() string {
	switch {
	case e.cancelled:
		return "Cancelled"
	case e.outcome != nil && e.outcome.Err != nil:
		return e.outcome.Err.Message
	case e.lookup != nil && e.answered():
		return clean.Line(e.markdown)
	case e.readable():
		return e.text.Opening()
	}
	return e.activity() + "…"
}
