package codexpane

import (
	"fmt"
	"slices"
	"strings"

	"forage/codex"
	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
)

// question is what the user asks: a lookup, or else a turn of a conversation.
type question struct {
	text   string
	lookup codex.Action
	// previous is the answer that it follows up on, and about the text sent with it. Either may be nil.
	previous *engine.CodexOutcome
	about    *library.Quote
}

// entry is a lookup, or a conversation up to its latest question, and what has come of that.
type entry struct {
	question
	// title is the first question.
	title string
	// earlier is the turns before the question, and opening that with the question's own heading.
	earlier sources.Conversation
	opening string

	steps  []codex.SearchCall
	answer *codex.Numbered
	// outcome is nil while the entry is running, and if it was cancelled.
	outcome   *engine.CodexOutcome
	cancelled bool
	// finished is the document, once the entry has stopped running.
	finished reader.Content
	// offset is where the user stopped reading.
	offset int
}

func newEntry(q question) *entry {
	q.text = clean.Line(q.text)
	e := &entry{question: q, title: q.text, earlier: sources.ConversationUpTo(q.previous, true)}
	if q.previous != nil {
		e.title = clean.Line(q.previous.Turns()[0].Query)
	}
	e.opening = e.earlier.Turns + sources.Question(q.text, q.about, q.previous != nil)
	e.answer, e.offset = e.earlier.Numbers.Next(), e.turnStart()
	return e
}

// storedEntry is a conversation from the library.
func storedEntry(last *engine.CodexOutcome) *entry {
	e := newEntry(question{text: last.Query, previous: last.Previous, about: last.About})
	e.finish(*last)
	return e
}

func (e *entry) running() bool  { return e.outcome == nil && !e.cancelled }
func (e *entry) answered() bool { return e.outcome != nil && e.outcome.Err == nil }

// stored reports whether the entry was read from the library, not asked in this run.
func (e *entry) stored() bool { return e.answered() && !e.outcome.AskedAt.IsZero() }

// readable reports whether there is text to show, finished or not.
func (e *entry) readable() bool {
	return e.answered() || e.previous != nil || e.running() && e.answer.Markdown() != ""
}

// lastTurn is what a follow-up would go on from, or nil.
func (e *entry) lastTurn() *engine.CodexOutcome {
	if e.lookup == nil && e.answered() && e.outcome.Text != "" {
		return e.outcome
	}
	return e.previous
}

// audience says who may see the conversation, given the texts that it has quoted.
func (e *entry) audience() wire.Audience {
	if e.about == nil {
		return e.previous.Audience()
	}
	return e.previous.Audience().And(e.about.Audience)
}

// turnStart is the offset of the latest question in the document.
func (e *entry) turnStart() int { return len(e.earlier.Turns) }

func (e *entry) progress(step codex.Progress) {
	if step.Restart {
		e.answer = e.earlier.Numbers.Next()
	}
	if step.Text != "" {
		e.answer.Add(step.Text)
	}
	if call := step.Call; call != nil {
		e.steps = append(slices.DeleteFunc(e.steps, func(known codex.SearchCall) bool {
			return known.ID == call.ID && known.ActionType == ""
		}), *call)
	}
}

func (e *entry) cancel() {
	e.cancelled = true
	e.dropAnswer("Cancelled.")
}

// dropAnswer leaves the earlier turns, and says under the question why it has no answer.
func (e *entry) dropAnswer(why string) {
	e.answer = e.earlier.Numbers.Next()
	e.finished = e.earlier.Document(fmt.Sprintf("%s**No answer.** %s Press %s to ask again.", e.opening[e.turnStart():],
		markdown.Escape(why), markdown.Escape(againKey.Label())))
}

func (e *entry) finish(outcome engine.CodexOutcome) {
	e.outcome = &outcome
	if outcome.Err != nil {
		e.dropAnswer(outcome.Err.Message)
		return
	}
	switch action := e.lookup.(type) {
	case nil:
		whole := sources.ConversationUpTo(e.outcome, e.previous != nil)
		e.answer, e.finished = whole.Numbers, whole.Document("")
	case codex.Screenshot:
		const text = "Codex looked at page %d of the PDF, but it returns no image. " +
			"To read the PDF's text, give its URL in the box above."
		e.finished = reader.Content{Title: e.title, Document: markdown.Parse(fmt.Sprintf(text, action.Page+1))}
	default:
		// A lookup's lines are rows, which Markdown would run together.
		e.finished = reader.Content{Title: e.title, Document: markdown.Parse(strings.ReplaceAll(outcome.Text, "\n", "\n\n"))}
	}
}

func (e *entry) document() reader.Content {
	if !e.running() {
		return e.finished
	}
	text := e.answer.Markdown()
	if text == "" {
		text = "*" + markdown.Escape(e.activity()) + "…*"
	}
	return reader.Content{Title: e.title, Document: markdown.Parse(e.opening + text), Audience: e.audience()}
}

// cited is where a link of an answer leads: the page, at the passage behind the sentence that cites it.
func (e *entry) cited(target string) *browser.Destination {
	to := &browser.Destination{}
	to.URL, to.Passage = e.answer.Cited(target)
	for _, source := range e.answer.Sources() {
		if source.URL == to.URL {
			to.Title = source.Title
		}
	}
	return to
}

// activity is what a running entry is doing now.
func (e *entry) activity() string {
	switch {
	case e.answer.Markdown() != "":
		return "Writing the answer"
	case len(e.steps) > 0:
		return e.steps[len(e.steps)-1].String()
	}
	return "Asking Codex"
}

// preview is the start of what there is to say about the latest question, as plain words.
func (e *entry) preview() (text string) {
	if e.previous != nil {
		text = "↳ " + e.text + " — "
	}
	switch {
	case e.cancelled:
		return text + "Cancelled"
	case e.outcome != nil && e.outcome.Err != nil:
		return text + e.outcome.Err.Message
	case e.lookup != nil && e.answered():
		return clean.Line(e.finished.Text)
	case e.answered() || e.answer.Markdown() != "":
		return text + e.answer.Opening()
	}
	return text + e.activity() + "…"
}
