package export

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"forage/codex"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
)

// writer writes pins and conversations as one document, numbering sources as they are first cited.
type writer struct {
	library.Snapshot
	// maxQuote bounds the characters of each quote and answer.
	maxQuote int
	// listsSources ends each answer with all its sources' numbers, not only those that its text lacks.
	listsSources bool

	numbers map[string]int
	sources []Part
	// question is the document's title, which a conversation's heading does not repeat.
	question string
	// written holds the turns that the document has, and turnNotes what the person wrote on each.
	written   map[int64]bool
	turnNotes map[int64][]library.Item
}

func newWriter(snapshot library.Snapshot) *writer {
	return &writer{
		Snapshot: snapshot, maxQuote: math.MaxInt, numbers: map[string]int{}, written: map[int64]bool{},
		turnNotes: map[int64][]library.Item{},
	}
}

// evidence writes pins in their order, each under a heading of the given level, and then those
// conversations of the timeline that no pin has placed. A pinned page has no quote, so it goes among the sources.
func (w *writer) evidence(pins []library.Item, timeline []library.Entry, level int) (parts []Part) {
	conversations := w.conversationsOf(timeline)
	for _, pin := range pins {
		if pin.Pinned == library.PinnedAnswer {
			w.turnNotes[pin.Parent] = append(w.turnNotes[pin.Parent], pin)
		}
	}
	var pages []library.Item
	var lastHeading string
	for _, pin := range pins {
		part, ownHeading := Part{Item: pin}, ""
		switch {
		case pin.Pinned.IsNote():
			part.Text = markdown.Section(level, "Note", markdown.Nest(markdown.KeepLines(pin.Note), level))
		case pin.Pinned == library.PinnedAnswer:
			part = w.pinnedAnswer(pin, conversations, level)
			part.Item = pin
		case pin.Pinned == library.PinnedPage && pin.URL != "":
			pages = append(pages, pin)
		default:
			// Quotes from one place in a row share its heading.
			heading, body := w.pinnedQuote(pin, level)
			if part.Text = body; heading != lastHeading || body == "" {
				part.Text = markdown.Join(heading, body)
			}
			ownHeading = heading
		}
		if part.Text != "" {
			part.Group, lastHeading = Evidence, ownHeading
			parts = append(parts, part)
		}
	}
	for _, turns := range conversations {
		if part := w.conversation(turns, level); part.Text != "" {
			parts = append(parts, part)
		}
	}
	for _, pin := range pages {
		w.pinnedPage(pin)
	}
	return parts
}

// pinnedQuote writes a quote with its note, and a heading that links to its place. Only the sources name its page.
func (w *writer) pinnedQuote(pin library.Item, level int) (heading, body string) {
	q := library.Quote{URL: pin.URL, Title: pin.Title, Text: pin.Text, Place: pin.Place}
	heading = markdown.Escape(pin.Label())
	if pin.Pinned == library.PinnedPassage {
		q.Format = pin.Page().Format()
	}
	if pin.URL != "" {
		target := pin.URL
		if pin.Pinned == library.PinnedPassage {
			target = targetOf(q)
		}
		heading = fmt.Sprintf("%s [%d]", markdown.Link(placeOf(q), target), w.citePin(pin))
	}
	return markdown.Heading(level, heading), markdown.Join(w.quote(q), noteOf(pin, level))
}

// pinnedPage lists a page among the sources, with its note.
func (w *writer) pinnedPage(pin library.Item) {
	listed := len(w.sources)
	number := w.citePin(pin)
	source := &w.sources[number-1]
	if number > listed {
		source.Group = Pages
	}
	if source.Item.ID == 0 {
		source.Item = pin
	}
	indent := strings.Repeat(" ", len(markdown.Numbered(number)))
	if note := noteOf(pin, 2); note != "" {
		source.Text = markdown.Join(source.Text, markdown.Indent(note, indent))
	}
}

func (w *writer) quote(q library.Quote) string {
	q.Text = clean.Cut(q.Text, w.maxQuote)
	return markdown.QuotePassage(q.Document(), q.URL)
}

// placeOf names where a quote stands, by its site if its heading would only repeat the page's title.
func placeOf(q library.Quote) string {
	if isTitle := strings.HasPrefix(q.Title, q.Place.Heading); isTitle && q.Place.Page > 0 {
		q.Place.Heading = ""
	} else if isTitle {
		return "From " + originOf(q.URL)
	}
	return q.Place.String()
}

// originOf is a page's site, or a file's name.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "a page"
	}
	return cmp.Or(strings.TrimPrefix(u.Hostname(), "www."), path.Base(u.Path))
}

// targetOf opens a quote's page at its place.
func targetOf(q library.Quote) string {
	if q.Place.Fragment == "" {
		return q.Place.URL(q.URL) + q.Document().TextFragment()
	}
	return q.Place.URL(q.URL)
}

// conversationsOf gives each conversation of a timeline as far as it went there, in the order of their first turns.
func (w *writer) conversationsOf(timeline []library.Entry) (all [][]library.Item) {
	followed := map[int64]bool{}
	for _, entry := range timeline {
		if entry.Item.Kind == library.Answer {
			followed[entry.Item.Parent] = true
		}
	}
	for _, entry := range timeline {
		if entry.Item.Kind != library.Answer || followed[entry.Item.ID] {
			continue
		}
		if turns := w.Ancestry(entry.Item.ID); len(turns) > 0 {
			all = append(all, turns)
		}
	}
	slices.SortStableFunc(all, func(x, y []library.Item) int { return cmp.Compare(x[0].ID, y[0].ID) })
	return all
}

// pinnedAnswer writes the conversation that a pinned answer is a turn of, or only the pin if that is gone.
func (w *writer) pinnedAnswer(pin library.Item, conversations [][]library.Item, level int) Part {
	turns := w.Ancestry(pin.Parent)
	if len(turns) == 0 {
		heading := markdown.Heading(level, w.asked(pin))
		return Part{Text: markdown.Join(heading, noteOf(pin, level), w.answer(pin, level))}
	}
	for _, whole := range conversations {
		if len(whole) >= len(turns) && whole[len(turns)-1].ID == pin.Parent {
			return w.conversation(whole, level)
		}
	}
	return w.conversation(turns, level)
}

// conversation writes the turns that the document lacks: the first under a heading of the given level,
// the rest one deeper.
func (w *writer) conversation(turns []library.Item, level int) (part Part) {
	var blocks []string
	for i, turn := range turns {
		if w.written[turn.ID] {
			continue
		}
		own, title := level, w.asked(turn)
		if len(blocks) > 0 {
			own, title = level+1, "Follow-up: "+markdown.Escape(turn.Label())
		} else if i > 0 {
			title = "Follow-up to “" + markdown.Escape(turns[i-1].Label()) + "”: " + markdown.Escape(turn.Label())
		}
		w.written[turn.ID], blocks = true, append(blocks, markdown.Heading(own, title))
		for _, pin := range w.turnNotes[turn.ID] {
			blocks, part.Turns = append(blocks, noteOf(pin, own)), append(part.Turns, pin.ID)
		}
		blocks, part.Turns = append(blocks, w.answer(turn, own)), append(part.Turns, turn.ID)
		part.Item = turn
	}
	part.Text = markdown.Join(blocks...)
	return part
}

// asked is the heading of a conversation. In a brief it says whose words follow, since the rest is the sender's.
func (w *writer) asked(turn library.Item) string {
	switch w.question {
	case "":
		return markdown.Escape(turn.Label())
	case turn.Label():
		return "Codex's answer"
	}
	return "Codex: " + markdown.Escape(turn.Label())
}

// answer writes what a question was about, and its answer with the document's numbers for citations.
func (w *writer) answer(turn library.Item, level int) string {
	var about, label string
	if q := turn.About; q != nil && !q.Whole {
		about = w.quote(*q)
		if q.URL != "" {
			about += fmt.Sprintf("\n\n— %s [%d]", markdown.Link(placeOf(*q), targetOf(*q)),
				w.cite(q.Title, q.URL, "read", turn.StoredAt))
		}
	} else if q != nil && q.URL != "" {
		about = "Asked about " + markdown.Footnote(w.cite(q.Title, q.URL, "read", turn.StoredAt), q.URL) + "."
	} else if q != nil && q.Title != "" {
		about = "Asked about " + markdown.Escape(q.Title) + "."
	}
	if turn.NoSearch {
		label = "*" + codex.NoSearchNote + "*"
	}
	answer, linked := codex.Answer{Text: turn.Text}, map[string]bool{}
	for _, source := range turn.Results {
		answer.Citations = append(answer.Citations, codex.Citation{Title: source.Title, URL: source.URL})
	}
	if short := markdown.Cut(turn.Text, w.maxQuote, math.MaxInt); short != turn.Text {
		answer.Text = strings.TrimSpace(short) + " …"
	}
	text := answer.Rewrite(func(source codex.Citation) string {
		linked[source.URL] = !w.listsSources
		return markdown.Footnote(w.cite(source.Title, source.URL, "cited", turn.StoredAt), source.URL)
	})
	var rest []string
	for _, source := range turn.Results {
		mark := fmt.Sprintf("[%d]", w.cite(source.Title, source.URL, "cited", turn.StoredAt))
		if !linked[source.URL] && !slices.Contains(rest, mark) {
			rest = append(rest, mark)
		}
	}
	if len(rest) > 0 {
		label = markdown.Join("Drawn from "+strings.Join(rest, ", ")+".", label)
	}
	return markdown.Join(about, markdown.Nest(text, level), label)
}

// cite gives a source's number, listing it if it is new.
func (w *writer) cite(title, address, how string, at time.Time) int {
	key := providers.URLKey(address)
	if w.numbers[key] == 0 {
		w.numbers[key] = len(w.sources) + 1
		page, source := providers.WithoutPlace(address), Part{Tight: len(w.sources) > 0}
		if providers.IsFileURL(address) {
			name := originOf(address)
			if title = cmp.Or(strings.TrimPrefix(title, address), name); title != name {
				how = markdown.Escape(name) + ", " + how
			}
		} else {
			source.Address = safe(page)
		}
		source.Text = fmt.Sprintf("%s%s (%s %s)", markdown.Numbered(w.numbers[key]), markdown.Link(title, page), how,
			at.Format(time.DateOnly))
		w.sources = append(w.sources, source)
	}
	return w.numbers[key]
}

func (w *writer) citePin(pin library.Item) int {
	if read, kept := w.Head(pin.Source); kept {
		return w.cite(pin.Title, pin.URL, "read", read.StoredAt)
	}
	return w.cite(pin.Title, pin.URL, "pinned", pin.StoredAt)
}

// withSources makes a document of some blocks and the sources that they cite.
func (w *writer) withSources(blocks ...string) string {
	return markdown.EscapeHTML(markdown.Join(append(blocks, markdown.Section(2, "Sources", Join(w.sources)))...))
}

func titleHeading(title string) string { return markdown.Heading(1, markdown.Escape(title)) }

// noteOf is a pin's note, for under a heading of the given level.
func noteOf(pin library.Item, level int) string {
	note := markdown.Nest(markdown.KeepLines(pin.Note), level)
	for first := range markdown.Blocks(note) {
		if first.Kind == markdown.Paragraph {
			return "Note: " + note
		}
		return "Note:\n\n" + note
	}
	return ""
}
