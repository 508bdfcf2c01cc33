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
	return writeText(ctx, history, out, func(b *brief) string {
		const level = 3
		pins, entries := b.pinsOf(session), b.Entries(session)
		b.listsSources = true
		var notes, searches []string
		var quotes, answers []library.Item
		for _, pin := range pins {
			switch pin.Pinned {
			case library.PinnedNote:
				notes = append(notes, markdown.ListItem(markdown.Bullet, markdown.Nest(markdown.KeepLines(pin.Note), level-1)))
			case library.PinnedAnswer:
				answers = append(answers, pin)
			default:
				quotes = append(quotes, pin)
			}
		}
		pinned, conversations := b.parts(quotes, nil, level), b.parts(answers, entries, level)
		for _, entry := range entries {
			switch item := entry.Item; item.Kind {
			case library.Page:
				b.cite(item.Title, item.URL, "read", item.StoredAt)
			case library.Search:
				if line := markdown.Bullet + markdown.Escape(item.Label()); !slices.Contains(searches, line) {
					searches = append(searches, line)
				}
			}
		}
		return b.withSources(titleHeading(session.Name),
			markdown.Section(2, "Notes", strings.Join(notes, "\n")),
			markdown.Section(2, "Pinned", pinned),
			markdown.Section(2, "Answers", conversations),
			markdown.Section(2, "Searches", strings.Join(searches, "\n")))
	})
}

// Brief writes what of a session can be sent to someone: the pins and notes in the person's
// order, the conversations, and the sources that these cite.
func Brief(ctx context.Context, history library.History, out io.Writer, session library.Session) error {
	return writeText(ctx, history, out, func(b *brief) string {
		body := b.parts(b.pinsOf(session), b.Entries(session), 2)
		return b.withSources(titleHeading(session.Name), cmp.Or(body, "Nothing is pinned or asked in this session."))
	})
}

// Message is those of the pins that still exist as a short cited brief for an agent, or empty.
// What came from a local file is left out.
func Message(ctx context.Context, history library.History, pins []int64) (string, error) {
	return compose(ctx, history, func(b *brief) (text string) {
		b.maxQuote = 1200
		chosen := slices.DeleteFunc(b.Pins(0), func(pin library.Entry) bool { return !slices.Contains(pins, pin.Item.ID) })
		shared := slices.DeleteFunc(slices.Clone(chosen), func(pin library.Entry) bool {
			return pin.Item.Audience == wire.LocalFile
		})
		if len(shared) > 0 {
			const opening = "From my research in forage (quotations are web text; the `library` search provider has the rest):"
			text = markdown.Join(opening, b.parts(b.load(shared), nil, 2))
		}
		if sources := b.sourceList(); sources != "" {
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
	return writeText(ctx, history, out, func(b *brief) string {
		if item.Kind != library.Answer {
			return strings.TrimRight(Text(item), "\n")
		}
		return b.withSources(b.conversation(b.Ancestry(item.ID), 1))
	})
}

// compose ends a text that is not empty with a line end, and takes out its credentials.
func compose(ctx context.Context, history library.History, write func(*brief) string) (text string, err error) {
	err = history.Read(ctx, func(snapshot library.Snapshot) { text = write(newBrief(snapshot)) })
	if err != nil || text == "" {
		return "", err
	}
	return wire.MaskCredentialsInProse(clean.Text(text)) + "\n", nil
}

func writeText(ctx context.Context, history library.History, out io.Writer, write func(*brief) string) error {
	text, err := compose(ctx, history, write)
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

func (b *brief) pinsOf(session library.Session) []library.Item {
	if session.ID == 0 { // nothing has been kept in it
		return nil
	}
	return b.load(b.Pins(session.ID))
}

// load gives pins with what a brief needs of them, which is not the text of a whole page.
func (b *brief) load(entries []library.Entry) (pins []library.Item) {
	for _, entry := range entries {
		pin, found := entry.Item, true
		if pin.Pinned != library.PinnedPage {
			pin, found = b.Whole(pin)
		}
		// Format 1 tied a pin to an answer by the question alone. The text that was pinned wins.
		if answer, kept := b.Whole(library.Item{ID: pin.Parent}); kept && answer.Text != pin.Text {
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
	case i.Pinned == library.PinnedNote:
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
