package export

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Part is a stretch of a brief, with what it was written from, so that the brief can be edited part by part.
type Part struct {
	// Text is Markdown. It is empty for a conclusion that has not been written.
	Text string
	// Address is where a source on the web links to.
	Address string
	// Tight says that no blank line comes before it.
	Tight bool
	// Item is the pin or, for a conversation that has none, its last turn. A fixed heading has none.
	// A question or a conclusion that the person has not written has no ID.
	Item library.Item
	// Turns are all the answers and pins of a conversation.
	Turns []int64
	Group Group
}

// Group is the parts that the person can put in order among themselves.
type Group int

const (
	Fixed Group = iota
	Evidence
	// Pages are the sources that were pinned whole and that nothing cites.
	Pages
)

// Join is the document that some parts make.
func Join(parts []Part) string {
	var text strings.Builder
	for _, part := range parts {
		if part.Text != "" && text.Len() > 0 {
			text.WriteString("\n")
			if !part.Tight {
				text.WriteString("\n")
			}
		}
		text.WriteString(part.Text)
	}
	return text.String()
}

// Brief writes what of a session can be sent to someone: the question, the conclusion, the pins and notes
// in the person's order, the conversations, and the sources that these cite.
func Brief(ctx context.Context, history library.History, out io.Writer, session library.Session) error {
	parts, err := BriefParts(ctx, history, session)
	if err == nil {
		_, err = io.WriteString(out, Join(parts)+"\n")
	}
	return err
}

// BriefParts is Brief in parts. The first two are always the question and the conclusion.
func BriefParts(ctx context.Context, history library.History, session library.Session) (parts []Part, err error) {
	err = history.Read(ctx, func(snapshot library.Snapshot) { parts = newWriter(snapshot).brief(session) })
	for i := range parts {
		parts[i].Text = safe(markdown.EscapeHTML(withoutFolders(parts[i].Text)))
	}
	return parts, err
}

// withoutFolders keeps local paths from the recipient. A file's link then works if the file is sent along.
func withoutFolders(text string) string {
	return markdown.Parse(text).RewriteTargets(func(target string) string {
		if !providers.IsFileURL(target) {
			return target
		}
		file, _, _ := strings.Cut(target, "#")
		return markdown.Target("./" + path.Base(file) + target[len(file):])
	})
}

func (w *writer) brief(session library.Session) []Part {
	question, pins := take(w.pinsOf(session), library.PinnedQuestion)
	conclusion, pins := take(pins, library.PinnedConclusion)
	question.Note = cmp.Or(question.Note, w.defaultQuestion(session))
	w.question = clean.Line(question.Note)
	evidence := w.evidence(pins, w.Entries(session), 3)
	concluded := markdown.Section(2, "Conclusion", markdown.Nest(markdown.KeepLines(conclusion.Note), 2))
	return slices.Concat(
		[]Part{{Text: titleHeading(w.question), Item: question}, {Text: concluded, Item: conclusion}},
		section("Evidence", evidence), section("Sources", w.sources))
}

// take removes the pin of a kind from a list. If there is none it gives an empty one.
func take(pins []library.Item, kind library.PinKind) (taken library.Item, rest []library.Item) {
	at := slices.IndexFunc(pins, func(pin library.Item) bool { return pin.Pinned == kind })
	if at < 0 {
		return library.Item{Kind: library.Pin, Pinned: kind}, pins
	}
	taken = pins[at]
	return taken, slices.Delete(pins, at, at+1)
}

func (w *writer) defaultQuestion(session library.Session) string {
	if first := w.FirstQuery(session.ID); first != "" {
		return wire.MaskCredentialsInProse(first)
	}
	if session.Name == library.FirstSession {
		return "Research notes"
	}
	return cmp.Or(session.Title, session.Name)
}

func section(title string, parts []Part) []Part {
	if len(parts) == 0 {
		return nil
	}
	return slices.Concat([]Part{{Text: markdown.Heading(2, title)}}, parts)
}
