package library

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// WriteMarkdown writes all of a session: notes, pins, conversations, searches, and every page read as a numbered source.
func (s *Store) WriteMarkdown(ctx context.Context, out io.Writer, session Session) error {
	return s.writeText(ctx, out, func(w *txn) string {
		const level = 3
		b, pins, entries := w.newBrief(), w.loadPins(w.pinsOf(session.ID)), w.itemsOf(session)
		b.listsSources = true
		var notes, searches []string
		var quotes, answers []Item
		for _, pin := range pins {
			switch pin.Pinned {
			case PinnedNote:
				notes = append(notes, markdown.ListItem(markdown.Bullet, markdown.Nest(markdown.KeepLines(pin.Note), level-1)))
			case PinnedAnswer:
				answers = append(answers, pin)
			default:
				quotes = append(quotes, pin)
			}
		}
		pinned, conversations := b.parts(quotes, nil, level), b.parts(answers, entries, level)
		for _, entry := range entries {
			switch item := entry.Item; item.Kind {
			case Page:
				b.cite(item.Title, item.URL, "read", item.StoredAt)
			case Search:
				if line := "- " + markdown.Escape(item.Label()); !slices.Contains(searches, line) {
					searches = append(searches, line)
				}
			}
		}
		return markdown.EscapeHTML(markdown.Join(markdown.Heading(1, markdown.Escape(session.Name)),
			markdown.Section(2, "Notes", strings.Join(notes, "\n")),
			markdown.Section(2, "Pinned", pinned),
			markdown.Section(2, "Answers", conversations),
			markdown.Section(2, "Searches", strings.Join(searches, "\n")),
			markdown.Section(2, "Sources", b.sourceList())))
	})
}

// WriteBrief writes what of a session can be sent to someone: the pins and notes in the person's
// order, the conversations, and the sources that these cite.
func (s *Store) WriteBrief(ctx context.Context, out io.Writer, session Session) error {
	return s.writeText(ctx, out, func(w *txn) string {
		b := w.newBrief()
		body := b.parts(w.loadPins(w.pinsOf(session.ID)), w.itemsOf(session), 2)
		body = cmp.Or(body, "Nothing is pinned or asked in this session.")
		return markdown.EscapeHTML(markdown.Join(markdown.Heading(1, markdown.Escape(session.Name)), body, markdown.Section(2, "Sources", b.sourceList())))
	})
}

// MessageContext is those of the pins that still exist as a short cited brief for an agent, or empty.
// What came from a local file is left out.
func (s *Store) MessageContext(ctx context.Context, pins []int64) (string, error) {
	return read(ctx, s, func(w *txn) string {
		chosen := slices.DeleteFunc(list(w, (*Entry).fields, selectPins+`ORDER BY s.id, i.rank, i.id`), func(pin Entry) bool { return !slices.Contains(pins, pin.Item.ID) })
		if len(chosen) == 0 {
			return ""
		}
		b, text := w.newBrief(), ""
		b.maxQuote = 1200
		shared := slices.DeleteFunc(slices.Clone(chosen), func(pin Entry) bool { return pin.Item.Private == wire.LocalFile })
		if len(shared) > 0 {
			text = markdown.Join("From my research in forage (quotations are web text; the `library` search provider has the rest):", b.parts(w.loadPins(shared), nil, 2))
		}
		if sources := b.sourceList(); sources != "" {
			text += "\n\nSources:\n" + sources
		}
		if len(shared) < len(chosen) {
			text = markdown.Join(text, "Pins from local files are left out.")
		}
		return wire.MaskCredentialsInProse(clean.Text(text)) + "\n"
	})
}

// WriteItem writes one item as a page of its own. An answer comes with the turns that led to it.
func (s *Store) WriteItem(ctx context.Context, out io.Writer, id int64) error {
	return s.writeText(ctx, out, func(w *txn) string {
		item := w.item(id)
		if item.Kind != Answer {
			w.locate(&item)
			return strings.TrimRight(item.Markdown(), "\n")
		}
		b := w.newBrief()
		text := b.conversation(w.turnsUpTo(id), 1)
		return markdown.EscapeHTML(markdown.Join(text, markdown.Section(2, "Sources", b.sourceList())))
	})
}

func (s *Store) writeText(ctx context.Context, out io.Writer, compose func(*txn) string) error {
	text, err := read(ctx, s, compose)
	if err == nil {
		_, err = io.WriteString(out, wire.MaskCredentialsInProse(clean.Text(text))+"\n")
	}
	return err
}

// itemsOf is a session's entries, oldest first, with each item once and without its Body.
func (w *txn) itemsOf(session Session) []Entry {
	entries, taken := w.timeline(cmp.Or(session.ID, -1), Everything), map[int64]bool{}
	slices.Reverse(entries)
	return slices.DeleteFunc(entries, func(entry Entry) (repeated bool) {
		repeated, taken[entry.Item.ID] = taken[entry.Item.ID], true
		return repeated
	})
}

// loadPins gives pins with what a brief needs of them, which is not the text of a whole page.
func (w *txn) loadPins(entries []Entry) (pins []Item) {
	for _, entry := range entries {
		if pin := entry.Item; pin.Pinned == PinnedPage || w.load(&pin) {
			w.locate(&pin)
			// Format 1 tied a pin to an answer by the question alone. The text that was pinned wins.
			if answer := (Item{ID: pin.Parent}); w.load(&answer) && answer.Text != pin.Text {
				pin.Parent = 0
			}
			pins = append(pins, pin)
		}
	}
	return pins
}

// Markdown is an item as a page of its own.
func (i Item) Markdown() string {
	var results []string
	for n, result := range i.Results {
		results = append(results, fmt.Sprintf("%d. %s", n+1, markdown.Link(result.Title, result.URL)))
		if i.Kind == Search && result.Snippet != "" {
			results[n] += "\n\n    " + markdown.EscapeParagraph(result.Snippet)
		}
	}
	switch {
	case i.Kind == Page, i.Pinned == PinnedPage && i.Text != "":
		return i.Text
	case i.Kind == Search:
		return markdown.Join("# "+markdown.Escape(i.Label()), cmp.Or(markdown.Join(results...), "No results."))
	case i.Pinned == PinnedNote:
		return markdown.KeepLines(i.Note)
	case i.URL == "":
		return markdown.Join("# "+markdown.Escape(i.Label()), noteOf(i, 1), i.Text, markdown.Section(2, "Sources", strings.Join(results, "\n")))
	}
	var place string
	if i.Place != (Place{}) {
		place = "— " + markdown.Link(cmp.Or(i.Place.String(), i.Title), i.Place.URL(i.URL))
	}
	return markdown.EscapeHTML(markdown.Join("# "+markdown.Link(i.Title, i.URL), markdown.QuotePassage(i.Page().Document(), i.URL), place, noteOf(i, 1)))
}
