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

const noteSeparator = " · "

// PinContext keeps something in the person's current session, and returns once it is safe from a crash.
// The caller sets Pinned, URL, Title, Text, Offset and Note, and for an answer Parent.
// Pinning the same again keeps one pin,
// and a new note joins the one that it has.
func (s *Store) PinContext(ctx context.Context, pin Item) (pinned Entry, err error) {
	pin.Kind, pin.StoredAt = Pin, time.Now()
	pin.URL, pin.Title, pin.Text, pin.Note = clean.Line(pin.URL), clean.Line(pin.Title), clean.Text(pin.Text), clean.Line(pin.Note)
	if pin.URL == "" && pin.Note == "" && pin.Parent == 0 && strings.TrimSpace(pin.Text) == "" {
		return Entry{}, wire.Fail(wire.Schema, "There is nothing to pin. Select a result or a passage, or write a note.")
	}
	err = s.writeThrough(ctx, func(w *txn) {
		pin, session := pin, w.sessionOf(Who{})
		// The key makes a pin its session's own, and tells notes apart.
		if pin.Key = "pin " + strconv.FormatInt(session, 10); pin.Pinned == PinnedNote {
			pin.Key += " " + strconv.FormatInt(pin.StoredAt.UnixNano(), 10)
		}
		w.attach(&pin, session)
		pin.ID = w.insertItem(pin, pin.StoredAt)
		if kept, _ := w.head(pin.ID); pin.Note != "" && !slices.Contains(strings.Split(kept.Note, noteSeparator), pin.Note) && kept.Note != pin.Note {
			w.annotate(pin.ID, strings.TrimPrefix(kept.Note+noteSeparator+pin.Note, noteSeparator))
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
	page, _ := w.lastSeen(session, pin.URL, anyItem)
	if pin.Source != 0 {
		page, _ = w.head(pin.Source)
	} else if pin.Pinned == PinnedPassage {
		page = w.copyWithPassage(*pin, page)
	}
	pin.Source, pin.Private, pin.Title = page.ID, cmp.Or(pin.Private, page.Private), cmp.Or(pin.Title, page.Title)
	if pin.Pinned == PinnedPage && pin.Text == "" && w.load(&page) {
		pin.Text = page.Text
	}
}

// attachAnswer gives a pin its answer's sources. A caller that has no id names the answer by its question and text.
func (w *txn) attachAnswer(pin *Item) {
	if pin.Parent == 0 && pin.Results == nil {
		pin.Parent = w.number(`SELECT max(id) FROM items CROSS JOIN bodies ON item = id WHERE collection IS NULL AND kind = 'answer' AND title = ? AND text = ?`, pin.Title, pin.Text)
	}
	if answer, found := w.head(pin.Parent); found && pin.Results == nil && w.load(&answer) {
		pin.Results, pin.Text = answer.Results, cmp.Or(pin.Text, answer.Text)
	}
}

// copyWithPassage finds the copy of a page that has the passage in its place: providers extract differently.
func (w *txn) copyWithPassage(passage, likely Item) Item {
	for _, page := range slices.Insert(w.copies(Page, providers.URLKey(passage.URL)), 0, likely) {
		if w.load(&page) && passage.Offset >= 0 && passage.Offset <= len(page.Text) && strings.HasPrefix(page.Text[passage.Offset:], passage.Text) {
			return page
		}
	}
	return likely
}

func (w *txn) latestEntry(item int64) (entry Entry) {
	w.row(entry.fields(), selectEntries+`WHERE e.item = ? ORDER BY +e.at DESC LIMIT 1`, item)
	return entry
}

func (w *txn) annotate(id int64, note string) {
	pin := w.item(id)
	pin.Note = note
	w.exec(`UPDATE items SET note = ? WHERE id = ?`, note, id)
	w.unindex(pin)
	w.index(pin)
}

// AnnotateContext replaces a pin's note. The old one leaves the file soon after.
func (s *Store) AnnotateContext(ctx context.Context, pin int64, note string) error {
	return s.writeAndScrub(ctx, func(w *txn) {
		w.annotate(pin, clean.Line(note))
		w.markUnscrubbed(Pin)
	})
}

// PinsContext lists every session's pins and notes, newest first.
func (s *Store) PinsContext(ctx context.Context, limit int) ([]Entry, error) {
	return read(ctx, s, func(w *txn) []Entry {
		return list(w, (*Entry).fields, `SELECT `+entryColumns+` FROM items i CROSS JOIN entries e ON e.item = i.id CROSS JOIN sessions s ON s.id = e.session
			WHERE i.kind = 'pin' ORDER BY i.stored_at DESC LIMIT ?`, limit)
	})
}
