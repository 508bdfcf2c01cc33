package library

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"forage/providers/wire"
)

const selectPins = `SELECT ` + entryColumns + ` FROM items i CROSS JOIN entries e ON e.item = i.id
	CROSS JOIN sessions s ON s.id = e.session WHERE i.kind = 'pin' `

// Ordered lists pins and notes by session, the current one first, and within each in the person's order.
func (s Pins) Ordered(ctx context.Context, limit int) ([]Entry, error) {
	return read(ctx, s.store, func(w *txn) []Entry {
		return list(w, (*Entry).fields, selectPins+`ORDER BY s.chosen_at DESC, s.id, i.rank, i.id LIMIT ?`, limit)
	})
}

func (w *txn) pinsOf(session int64) []Entry {
	return list(w, (*Entry).fields, selectPins+`AND e.session = ? ORDER BY i.rank, i.id`, session)
}

// Reorder swaps a pin with the next (1) or previous (-1) among some of its session's, and reports whether there is one.
func (s Pins) Reorder(ctx context.Context, pin int64, step int, among []int64) (moved bool, err error) {
	err = s.store.writeThrough(ctx, func(w *txn) {
		pins := w.pinsOf(w.latestEntry(w.item(pin).ID).Session.ID)
		from := slices.IndexFunc(pins, func(e Entry) bool { return e.Item.ID == pin })
		to := from + step
		for to >= 0 && to < len(pins) && !slices.Contains(among, pins[to].Item.ID) {
			to += step
		}
		moved = from >= 0 && to >= 0 && to < len(pins)
		if !moved {
			return
		}
		pins[from], pins[to] = pins[to], pins[from]
		for i, entry := range pins {
			w.exec(`UPDATE items SET rank = ?1 WHERE id = ?2 AND rank != ?1`, i+1, entry.Item.ID)
		}
	})
	return moved, err
}

// Move puts a pin last in the person's session of that name, starting it if it is new. If that
// session has the same pin, the two become one, with both notes.
func (s Pins) Move(ctx context.Context, id int64, name string) (moved Entry, err error) {
	err = s.store.writeThrough(ctx, func(w *txn) {
		pin, from, to := w.item(id), w.latestEntry(id), w.ownSession(w.checkName(name))
		switch {
		case pin.Kind != Pin:
			w.fail(wire.Fail(wire.Schema, "Only a pin or a note can be moved."))
		case from.Session.ID == to.ID:
			w.fail(wire.Fail(wire.Schema, "That is already in %s. Give another session's name.", to.Name))
		}
		key := pinKey(to.ID) + strings.TrimPrefix(pin.Key, pinKey(from.Session.ID))
		same := w.number(`SELECT id FROM items WHERE key = ? AND digest = ? AND kind = 'pin'`, key, pin.digest)
		if same != 0 {
			w.addNote(same, pin.Note)
			w.erase([]Item{pin})
			moved = w.latestEntry(same)
			return
		}
		w.removeEntries(id, 0)
		w.exec(`UPDATE items SET key = ? WHERE id = ?`, key, id)
		w.rankLast(id, to.ID)
		w.insertEntry(to.ID, Entry{Item: pin, At: from.At})
		moved = w.latestEntry(id)
	})
	return moved, err
}

// pinKey makes a pin its session's own.
func pinKey(session int64) string { return "pin " + strconv.FormatInt(session, 10) }

func (w *txn) rankLast(pin, session int64) {
	last := w.number(`SELECT max(i.rank) FROM items i CROSS JOIN entries e ON e.item = i.id
		WHERE i.kind = 'pin' AND e.session = ?`, session)
	w.exec(`UPDATE items SET rank = ? WHERE id = ?`, last+1, pin)
}
