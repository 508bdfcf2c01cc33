package library

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// Pin keeps something in the person's current session, and returns once it is safe from a crash.
// The caller sets Pinned, URL, Title, Text, Offset, Place, Note, Source or SourceCopy, and for an answer Parent.
// Pinning the same again keeps one pin, and a new note joins the one that it has.
func (s *Store) Pin(ctx context.Context, pin Item) (pinned Entry, err error) {
	pin.Kind, pin.StoredAt = Pin, time.Now()
	pin.URL, pin.Title, pin.Text, pin.Note = clean.Line(pin.URL), clean.Line(pin.Title), clean.Text(pin.Text),
		clean.Paragraphs(pin.Note)
	if pin.URL == "" && pin.Note == "" && pin.Parent == 0 && strings.TrimSpace(pin.Text) == "" {
		return Entry{}, wire.Fail(wire.Schema, "There is nothing to pin. Select a result or a passage, or write a note.")
	}
	err = s.writeThrough(ctx, func(w *txn) {
		pin, session := pin, w.sessionOf(Who{})
		pin.Key = pinKey(session)
		if pin.Pinned == PinnedNote {
			pin.Key += " " + strconv.FormatInt(pin.StoredAt.UnixNano(), 10) // tells notes apart
		}
		w.attach(&pin, session)
		w.locate(&pin)
		pin.ID = w.insertItem(pin, pin.StoredAt)
		w.addNote(pin.ID, pin.Note)
		if w.number(`SELECT rank FROM items WHERE id = ?`, pin.ID) == 0 {
			w.rankLast(pin.ID, session)
		}
		w.insertEntry(session, Entry{Item: pin, At: pin.StoredAt})
		pinned = w.latestEntry(pin.ID)
	})
	return pinned, err
}

// attach ties a pin to the stored page or answer that it came from.
func (w *txn) attach(pin *Item, session int64) {
	if pin.Pinned == PinnedAnswer {
		w.attachAnswer(pin)
	}
	if pin.URL == "" {
		return
	}
	if pin.SourceCopy != nil {
		pin.Source = w.insertItem(*pin.SourceCopy, pin.StoredAt)
	}
	page, _ := w.lastSeen(session, pin.URL, anyItem)
	if pin.Source != 0 {
		page, _ = w.head(pin.Source)
	} else if pin.Pinned == PinnedPassage {
		page = w.copyWithPassage(*pin, page)
	}
	pin.Source, pin.Audience, pin.Title = page.ID, pin.Audience.And(page.Audience), cmp.Or(pin.Title, page.Title)
	if pin.Pinned == PinnedPage && pin.Text == "" && w.load(&page) {
		pin.Text = page.Text
	}
}

// attachAnswer gives a pin its answer's sources. A caller that has no id names the answer by its question and text.
func (w *txn) attachAnswer(pin *Item) {
	if pin.Parent == 0 && pin.Results == nil {
		pin.Parent = w.number(`SELECT max(id) FROM items CROSS JOIN bodies ON item = id
			WHERE collection IS NULL AND kind = 'answer' AND title = ? AND text = ?`, pin.Title, pin.Text)
	}
	if answer, found := w.head(pin.Parent); found && w.load(&answer) {
		pin.Text, pin.Audience, pin.About, pin.NoSearch = cmp.Or(pin.Text, answer.Text), pin.Audience.And(answer.Audience),
			answer.About, answer.NoSearch
		if pin.Results == nil {
			pin.Results = answer.Results
		}
	}
}

// copyWithPassage finds the copy of a page that has the passage in its place: providers extract differently.
func (w *txn) copyWithPassage(passage, likely Item) Item {
	for _, page := range slices.Insert(w.copies(Page, providers.URLKey(passage.URL)), 0, likely) {
		if w.load(&page) && passage.Offset >= 0 && passage.Offset <= len(page.Text) &&
			strings.HasPrefix(page.Text[passage.Offset:], passage.Text) {
			return page
		}
	}
	return likely
}

func (w *txn) latestEntry(item int64) (entry Entry) {
	w.row(entry.fields(), selectEntries+`WHERE e.item = ? ORDER BY +e.at DESC LIMIT 1`, item)
	return entry
}

// Passages lists the passages of a page that are pinned in any session, each with its Text and Offset.
// It gives none if the library cannot be read.
func (s Pins) Passages(ctx context.Context, url string) (pins []Item) {
	s.store.readBestEffort(ctx, func(w *txn) {
		for _, pin := range w.items(`WHERE url_key = ? AND kind = 'pin'`, providers.URLKey(url)) {
			if pin.Pinned == PinnedPassage && w.load(&pin) {
				pins = append(pins, pin)
			}
		}
	})
	return pins
}
