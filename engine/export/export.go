// Package export writes what the library holds for use elsewhere: as Markdown, as a cited brief, or as JSON.
package export

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Markdown writes all of a session: notes, pins, conversations, searches, and every page read as a numbered source.
func Markdown(ctx context.Context, history library.History, out io.Writer, session library.Session) error {
	return writeText(ctx, history, out, func(w *writer) string {
		const level = 3
		pins, entries := w.pinsOf(session), w.Entries(session)
		w.listsSources = true
		var notes, searches []string
		var quotes, answers []library.Item
		for _, pin := range pins {
			switch {
			case pin.Pinned.IsNote():
				notes = append(notes, markdown.ListItem(markdown.Bullet, markdown.Nest(markdown.KeepLines(pin.Note), level-1)))
			case pin.Pinned == library.PinnedAnswer:
				answers = append(answers, pin)
			default:
				quotes = append(quotes, pin)
			}
		}
		pinned, conversations := Join(w.evidence(quotes, nil, level)), Join(w.evidence(answers, entries, level))
		for _, entry := range entries {
			switch item := entry.Item; item.Kind {
			case library.Page:
				w.cite(item.Title, item.URL, "read", item.StoredAt)
			case library.Search:
				if line := markdown.Bullet + markdown.Escape(item.Label()); !slices.Contains(searches, line) {
					searches = append(searches, line)
				}
			}
		}
		return w.withSources(titleHeading(session.Name),
			markdown.Section(2, "Notes", strings.Join(notes, "\n")),
			markdown.Section(2, "Pinned", pinned),
			markdown.Section(2, "Answers", conversations),
			markdown.Section(2, "Searches", strings.Join(searches, "\n")))
	})
}

// Message is those of the pins that still exist as a short cited brief for an agent, or empty.
// What came from a local file is left out.
func Message(ctx context.Context, history library.History, pins []int64) (string, error) {
	return compose(ctx, history, func(w *writer) (text string) {
		w.maxQuote = 1200
		chosen := slices.DeleteFunc(w.Pins(0), func(pin library.Entry) bool { return !slices.Contains(pins, pin.Item.ID) })
		shared := slices.DeleteFunc(slices.Clone(chosen), func(pin library.Entry) bool {
			return pin.Item.Audience == wire.LocalFile
		})
		if len(shared) > 0 {
			const opening = "From my research in forage (quotations are web text; the `library` search provider has the rest):"
			text = markdown.Join(opening, Join(w.evidence(w.load(shared), nil, 2)))
		}
		if sources := Join(w.sources); sources != "" {
			text += "\n\nSources:\n" + sources
		}
		if len(shared) < len(chosen) {
			text = markdown.Join(text, "Pins from local files are left out.")
		}
		return text
	})
}

// Item writes one item as a page of its own. An answer comes with the turns that led to it.
func Item(ctx context.Context, history library.History, out io.Writer, item library.Item) error {
	return writeText(ctx, history, out, func(w *writer) string {
		if item.Kind != library.Answer {
			return strings.TrimRight(Text(item), "\n")
		}
		return w.withSources(w.conversation(w.Ancestry(item.ID), 1).Text)
	})
}

// compose ends a text that is not empty with a line end, and takes out its credentials.
func compose(ctx context.Context, history library.History, write func(*writer) string) (text string, err error) {
	err = history.Read(ctx, func(snapshot library.Snapshot) { text = write(newWriter(snapshot)) })
	if err != nil || text == "" {
		return "", err
	}
	return safe(text) + "\n", nil
}

func safe(text string) string { return wire.MaskCredentialsInProse(clean.Text(text)) }

func writeText(ctx context.Context, history library.History, out io.Writer, write func(*writer) string) error {
	text, err := compose(ctx, history, write)
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

func (w *writer) pinsOf(session library.Session) []library.Item {
	if session.ID == 0 { // nothing has been kept in it
		return nil
	}
	return w.load(w.Pins(session.ID))
}

// load gives pins with what a brief needs of them, which is not the text of a whole page.
func (w *writer) load(entries []library.Entry) (pins []library.Item) {
	for _, entry := range entries {
		pin, found := entry.Item, true
		if pin.Pinned != library.PinnedPage {
			pin, found = w.Whole(pin)
		}
		// Format 1 tied a pin to an answer by the question alone. The text that was pinned wins.
		if answer, kept := w.Whole(library.Item{ID: pin.Parent}); kept && answer.Text != pin.Text {
			pin.Parent = 0
		}
		if found {
			pins = append(pins, pin)
		}
	}
	return pins
}

// Text is a whole item as a page of its own.
func Text(i library.Item) string {
	var results []string
	for n, result := range i.Results {
		results = append(results, markdown.Numbered(n+1)+markdown.Link(result.Title, result.URL))
		if i.Kind == library.Search && result.Snippet != "" {
			results[n] += "\n\n    " + markdown.EscapeParagraph(result.Snippet)
		}
	}
	switch {
	case i.Kind == library.Page, i.Pinned == library.PinnedPage && i.Text != "":
		return i.Text
	case i.Kind == library.Search:
		return markdown.Join(titleHeading(i.Label()), cmp.Or(markdown.Join(results...), "No results."))
	case i.Pinned.IsNote():
		return markdown.KeepLines(i.Note)
	case i.URL == "":
		return markdown.Join(titleHeading(i.Label()), noteOf(i, 1), i.Text,
			markdown.Section(2, "Sources", strings.Join(results, "\n")))
	}
	var place string
	if i.Place != (library.Place{}) {
		place = "— " + markdown.Link(cmp.Or(i.Place.String(), i.Title), i.Place.URL(i.URL))
	}
	return markdown.EscapeHTML(markdown.Join(markdown.Heading(1, markdown.Link(i.Title, i.URL)),
		markdown.QuotePassage(i.Page().Document(), i.URL), place, noteOf(i, 1)))
}
