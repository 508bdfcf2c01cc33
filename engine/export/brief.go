package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"forage/codex"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
)

// brief writes pins and conversations as one document, numbering sources as they are first cited.
type brief struct {
	library.Snapshot
	// maxQuote bounds the characters of each quote and answer.
	maxQuote int
	// listsSources ends each answer with all its sources' numbers, not only those that its text lacks.
	listsSources bool

	numbers map[string]int
	sources []string
	// written holds the turns that the document has, and turnNotes what the person wrote on each.
	written   map[int64]bool
	turnNotes map[int64][]library.Item
}

func newBrief(snapshot library.Snapshot) *brief {
	return &brief{
		Snapshot: snapshot, maxQuote: math.MaxInt, numbers: map[string]int{}, written: map[int64]bool{},
		turnNotes: map[int64][]library.Item{},
	}
}

// parts writes pins in their order, each part under a heading of the given level, and then those
// conversations of the timeline that no pin has placed. A source's quotes stand where its first does.
func (b *brief) parts(pins []library.Item, timeline []library.Entry, level int) string {
	conversations := b.conversationsOf(timeline)
	bySource := map[string][]library.Item{}
	for _, pin := range pins {
		if pin.Pinned == library.PinnedAnswer {
			b.turnNotes[pin.Parent] = append(b.turnNotes[pin.Parent], pin)
		} else if pin.Pinned != library.PinnedNote {
			bySource[sourceKey(pin)] = append(bySource[sourceKey(pin)], pin)
		}
	}
	var parts []string
	afterNote := false
	for _, pin := range pins {
		var part string
		switch pin.Pinned {
		case library.PinnedNote:
			part = markdown.Nest(markdown.KeepLines(pin.Note), level)
			if !afterNote {
				part = markdown.Section(level, "Notes", part)
			}
		case library.PinnedAnswer:
			part = b.pinnedAnswer(pin, conversations, level)
		default:
			part = b.source(bySource[sourceKey(pin)], level)
			delete(bySource, sourceKey(pin))
		}
		if part != "" {
			parts, afterNote = append(parts, part), pin.Pinned == library.PinnedNote
		}
	}
	for _, turns := range conversations {
		parts = append(parts, b.conversation(turns, level))
	}
	return markdown.Join(parts...)
}

// sourceKey is the same for the pins of one page, or the passages of one answer.
func sourceKey(pin library.Item) string { return cmp.Or(providers.URLKey(pin.URL), pin.Title) }

// source writes the pins of one page under its title.
func (b *brief) source(pins []library.Item, level int) string {
	if len(pins) == 0 {
		return ""
	}
	first, number := pins[0], ""
	if read, kept := b.Head(first.Source); kept && first.URL != "" {
		number = fmt.Sprintf(" [%d]", b.cite(first.Title, first.URL, "read", read.StoredAt))
	} else if first.URL != "" {
		number = fmt.Sprintf(" [%d]", b.cite(first.Title, first.URL, "pinned", first.StoredAt))
	}
	parts := []string{markdown.Heading(level, markdown.Escape(first.Label())+number)}
	for _, pin := range pins {
		switch pin.Pinned {
		case library.PinnedPassage:
			parts = append(parts, b.quote(library.Quote{
				URL: pin.URL, Title: pin.Title, Text: pin.Text, Format: pin.Page().Format(), Place: pin.Place,
			}, pin.StoredAt))
		case library.PinnedResult:
			parts = append(parts, markdown.QuotePassage(markdown.Parse(clean.Cut(pin.Text, b.maxQuote)), pin.URL))
		}
		parts = append(parts, noteOf(pin, level))
	}
	return markdown.Join(parts...)
}

// quote writes a passage, and under it the link that opens its page there.
func (b *brief) quote(q library.Quote, at time.Time) string {
	q.Text = clean.Cut(q.Text, b.maxQuote)
	text := markdown.QuotePassage(q.Document(), q.URL)
	if q.URL == "" {
		return text
	}
	target := q.Place.URL(q.URL)
	if q.Place.Fragment == "" {
		target += q.Document().TextFragment()
	}
	return fmt.Sprintf("%s\n\n— %s [%d]", text, markdown.Link(cmp.Or(q.Place.String(), q.Title), target),
		b.cite(q.Title, q.URL, "read", at))
}

// conversationsOf gives each conversation of a timeline as far as it went there, in the order of their first turns.
func (b *brief) conversationsOf(timeline []library.Entry) (all [][]library.Item) {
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
		if turns := b.Ancestry(entry.Item.ID); len(turns) > 0 {
			all = append(all, turns)
		}
	}
	slices.SortStableFunc(all, func(x, y []library.Item) int { return cmp.Compare(x[0].ID, y[0].ID) })
	return all
}

// pinnedAnswer writes the conversation that a pinned answer is a turn of, or only the pin if that is gone.
func (b *brief) pinnedAnswer(pin library.Item, conversations [][]library.Item, level int) string {
	turns := b.Ancestry(pin.Parent)
	if len(turns) == 0 {
		return markdown.Join(markdown.Heading(level, markdown.Escape(pin.Label())), noteOf(pin, level), b.answer(pin, level))
	}
	for _, whole := range conversations {
		if len(whole) >= len(turns) && whole[len(turns)-1].ID == pin.Parent {
			return b.conversation(whole, level)
		}
	}
	return b.conversation(turns, level)
}

// conversation writes the turns that the document lacks: the first under a heading of the given level,
// the rest one deeper.
func (b *brief) conversation(turns []library.Item, level int) string {
	var parts []string
	for i, turn := range turns {
		if b.written[turn.ID] {
			continue
		}
		own, title := level, markdown.Escape(turn.Label())
		if len(parts) > 0 {
			own, title = level+1, "Follow-up: "+title
		} else if i > 0 {
			title = "Follow-up to “" + markdown.Escape(turns[i-1].Label()) + "”: " + title
		}
		b.written[turn.ID], parts = true, append(parts, markdown.Heading(own, title))
		for _, pin := range b.turnNotes[turn.ID] {
			parts = append(parts, noteOf(pin, own))
		}
		parts = append(parts, b.answer(turn, own))
	}
	return markdown.Join(parts...)
}

// answer writes what a question was about, and its answer with the document's numbers for citations.
func (b *brief) answer(turn library.Item, level int) string {
	var about, label string
	if q := turn.About; q != nil && !q.Whole {
		about = b.quote(*q, turn.StoredAt)
	} else if q != nil && q.URL != "" {
		about = fmt.Sprintf("Asked about %s [%d].", markdown.Link(q.Title, q.URL),
			b.cite(q.Title, q.URL, "read", turn.StoredAt))
	}
	if turn.NoSearch {
		label = "*" + codex.NoSearchNote + "*"
	}
	answer, linked := codex.Answer{Text: turn.Text}, map[string]bool{}
	for _, source := range turn.Results {
		answer.Citations = append(answer.Citations, codex.Citation{Title: source.Title, URL: source.URL})
	}
	if short := markdown.Cut(turn.Text, b.maxQuote, math.MaxInt); short != turn.Text {
		answer.Text = strings.TrimSpace(short) + " …"
	}
	text := answer.Rewrite(func(source codex.Citation) string {
		linked[source.URL] = !b.listsSources
		return markdown.Footnote(b.cite(source.Title, source.URL, "cited", turn.StoredAt), source.URL)
	})
	var rest []string
	for _, source := range turn.Results {
		mark := fmt.Sprintf("[%d]", b.cite(source.Title, source.URL, "cited", turn.StoredAt))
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
func (b *brief) cite(title, url, how string, at time.Time) int {
	key := providers.URLKey(url)
	if b.numbers[key] == 0 {
		address, _, _ := strings.Cut(url, "#")
		b.numbers[key] = len(b.sources) + 1
		b.sources = append(b.sources,
			fmt.Sprintf("%d. %s (%s %s)", b.numbers[key], markdown.Link(title, address), how, at.Format(time.DateOnly)))
	}
	return b.numbers[key]
}

func (b *brief) sourceList() string { return strings.Join(b.sources, "\n") }

// withSources makes a document of some blocks and the sources that they cite.
func (b *brief) withSources(blocks ...string) string {
	return markdown.EscapeHTML(markdown.Join(append(blocks, markdown.Section(2, "Sources", b.sourceList()))...))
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
