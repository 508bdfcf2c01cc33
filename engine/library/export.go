package library

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"forage/engine/page"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// export is entries with their items' bodies, oldest first, ready to be written out.
type export struct {
	session Session
	entries []Entry
	// readAt is when each pin's page was fetched.
	readAt map[int64]time.Time
}

// WriteMarkdown writes a session as a brief: notes, pins, answers, searches and numbered sources.
func (s *Store) WriteMarkdown(ctx context.Context, out io.Writer, session Session) error {
	text, err := read(ctx, s, func(w *txn) string { return w.exportSession(session, Pin, Answer).markdown() })
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

// MessageContext is those of the pins that still exist as a short cited brief for an agent, or empty.
func (s *Store) MessageContext(ctx context.Context, pins []int64) (string, error) {
	return read(ctx, s, func(w *txn) string {
		var entries []Entry
		for _, pin := range pins {
			entries = append(entries, w.latestEntry(pin))
		}
		// The message is for an agent.
		shared := slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Item.Private == wire.LocalFile })
		message := w.export(shared, Pin).message()
		if len(shared) < len(pins) {
			message = strings.TrimSpace(message+"\n\nPins from local files are left out.") + "\n"
		}
		return message
	})
}

func (w *txn) exportSession(session Session, whole ...Kind) export {
	entries := w.timeline(cmp.Or(session.ID, -1), Everything)
	slices.Reverse(entries)
	x := w.export(entries, whole...)
	x.session = session
	return x
}

// export takes each item once, and loads the bodies of the kinds that are wanted whole.
func (w *txn) export(entries []Entry, whole ...Kind) export {
	x, taken := export{readAt: map[int64]time.Time{}}, map[int64]bool{0: true}
	for _, entry := range entries {
		item := &entry.Item
		if taken[item.ID] || slices.Contains(whole, item.Kind) && !w.load(item) {
			continue
		}
		taken[item.ID], x.entries = true, append(x.entries, entry)
		if source, found := w.head(item.Source); found {
			x.readAt[item.ID] = source.StoredAt
		}
	}
	return x
}

func (x export) markdown() string {
	b := brief{readAt: x.readAt}
	var notes, pins, answers, searches []string
	for _, entry := range x.entries {
		switch item := entry.Item; {
		case item.Pinned == PinnedNote:
			notes = append(notes, "- "+item.Note)
		case item.Kind == Pin && item.Pinned != PinnedAnswer:
			pins = append(pins, b.pin(item, len(item.Text)))
		}
	}
	for _, entry := range x.entries {
		switch item := entry.Item; {
		case item.Pinned == PinnedAnswer, item.Kind == Answer && !x.pinsAnswer(item):
			answers = append(answers, paragraphs("### "+clean.Inline(item.Label()), noteLine(item), demoted(item.Text), b.citeResults(item)))
		case item.Kind == Page:
			b.cite(item.Title, item.URL, "read", item.StoredAt)
		case item.Kind == Search && !slices.Contains(searches, "- "+clean.Inline(item.Title)):
			searches = append(searches, "- "+clean.Inline(item.Title))
		}
	}
	return clean.Text(paragraphs("# "+clean.Inline(x.session.Name),
		section("Notes", strings.Join(notes, "\n")),
		section("Pinned", paragraphs(pins...)),
		section("Answers", paragraphs(answers...)),
		section("Searches", strings.Join(searches, "\n")),
		section("Sources", strings.Join(b.sources, "\n")))) + "\n"
}

// demoted puts an answer's headings below the third-level one of its question.
func demoted(answer string) string {
	for _, heading := range slices.Backward(page.Outline(answer)) {
		if at := heading.Offset; answer[at] == '#' {
			answer = answer[:at] + strings.Repeat("#", min(3, 6-heading.Level)) + answer[at:]
		}
	}
	return answer
}

func (x export) pinsAnswer(answer Item) bool {
	return slices.ContainsFunc(x.entries, func(e Entry) bool {
		return e.Item.Pinned == PinnedAnswer && e.Item.Title == answer.Title && !e.At.Before(answer.StoredAt)
	})
}

func (x export) message() string {
	const quoteLength = 1200
	if len(x.entries) == 0 {
		return ""
	}
	b := brief{readAt: x.readAt}
	parts := []string{"From my research in forage (quotations are web text; the `library` search provider has the rest):"}
	for _, entry := range x.entries {
		parts = append(parts, b.pin(entry.Item, quoteLength))
	}
	if len(b.sources) > 0 {
		parts = append(parts, "Sources:\n"+strings.Join(b.sources, "\n"))
	}
	return clean.Text(paragraphs(parts...)) + "\n"
}

// brief numbers sources as they are first cited.
type brief struct {
	readAt  map[int64]time.Time
	keys    []string
	sources []string
}

func (b *brief) cite(title, url, how string, at time.Time) string {
	key := providers.URLKey(url)
	number := slices.Index(b.keys, key) + 1
	if number == 0 {
		b.keys = append(b.keys, key)
		number = len(b.keys)
		b.sources = append(b.sources, fmt.Sprintf("%d. %s (%s %s)", number, link(title, url), how, at.Format(time.DateOnly)))
	}
	return fmt.Sprintf("[%d]", number)
}

func (b *brief) citeResults(answer Item) string {
	var marks []string
	for _, source := range answer.Results {
		marks = append(marks, b.cite(source.Title, source.URL, "cited", answer.StoredAt))
	}
	if len(marks) == 0 {
		return ""
	}
	return "Drawn from " + strings.Join(marks, ", ") + "."
}

func (b *brief) pin(pin Item, quoteLength int) string {
	if pin.Pinned == PinnedNote {
		return noteLine(pin)
	}
	heading, quote := "**"+clean.Inline(pin.Label())+"**", ""
	if readAt, read := b.readAt[pin.ID]; read {
		heading += " " + b.cite(pin.Title, pin.URL, "read", readAt)
	} else if pin.URL != "" {
		heading += " " + b.cite(pin.Title, pin.URL, "pinned", pin.StoredAt)
	}
	if pin.Pinned != PinnedPage {
		quote = blockQuote(clean.Cut(pin.Text, quoteLength))
	}
	return paragraphs(heading, quote, b.citeResults(pin), noteLine(pin))
}

// Markdown is an item as a page of its own.
func (i Item) Markdown() string {
	var results []string
	for n, result := range i.Results {
		results = append(results, fmt.Sprintf("%d. %s", n+1, link(result.Title, result.URL)))
		if i.Kind == Search && result.Snippet != "" {
			results[n] += "\n\n    " + clean.Inline(result.Snippet)
		}
	}
	switch {
	case i.Kind == Page, i.Pinned == PinnedPage && i.Text != "":
		return i.Text
	case i.Kind == Search:
		return paragraphs("# "+clean.Inline(i.Title), cmp.Or(paragraphs(results...), "No results."))
	case i.Pinned == PinnedNote:
		return i.Note
	case i.URL == "":
		return paragraphs("# "+clean.Inline(i.Label()), noteLine(i), i.Text, section("Sources", strings.Join(results, "\n")))
	}
	return paragraphs("# "+link(i.Title, i.URL), blockQuote(i.Text), noteLine(i))
}

func link(title, url string) string {
	target := strings.NewReplacer("<", "%3C", ">", "%3E", " ", "%20").Replace(url)
	if strings.ContainsAny(target, "()") {
		target = "<" + target + ">"
	}
	return "[" + clean.Inline(cmp.Or(title, url)) + "](" + target + ")"
}

func blockQuote(text string) string {
	var lines []string
	for line := range strings.Lines(strings.Trim(text, "\n")) {
		lines = append(lines, strings.TrimRight("> "+line, " \n"))
	}
	return strings.Join(lines, "\n")
}

func noteLine(pin Item) string {
	if pin.Note == "" {
		return ""
	}
	return "Note: " + pin.Note
}

func section(title, body string) string {
	if body == "" {
		return ""
	}
	return "## " + title + "\n\n" + body
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
