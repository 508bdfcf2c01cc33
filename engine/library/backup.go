package library

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
)

// maxBackup bounds the memory of a Backup, and the one write that restores it. Pins and notes are always taken.
const maxBackup = 16 << 20

// Backup is what a deletion is about to remove. It lives in memory only, so the text still leaves the file.
type Backup struct {
	// Partial says that some pages were left out for their size.
	Partial bool

	items    map[int64]savedItem
	bytes    int
	entries  []Entry
	sessions map[int64]savedSession
}

type savedItem struct {
	Item
	rank int64
	// pins are those that have it as their Source, and children the items that have it as their Parent.
	pins, children []int64
}

type savedSession struct {
	agent, name     sql.NullString
	folder, title   string
	chosenAt, place sql.NullInt64
	placeOffset     int
}

// BackUp saves what Delete would remove for each id.
func (s History) BackUp(ctx context.Context, ids ...int64) (*Backup, error) {
	return read(ctx, s.store, func(w *txn) *Backup {
		var entries []Entry
		for _, id := range ids {
			for _, item := range w.everyCopy(id) {
				entries = append(entries, list(w, (*Entry).fields, selectEntries+`WHERE e.item = ?`, item.ID)...)
			}
		}
		return w.backUp(entries)
	})
}

// BackUpSession saves what DeleteSession would remove.
func (s History) BackUpSession(ctx context.Context, id int64) (*Backup, error) {
	return read(ctx, s.store, func(w *txn) *Backup {
		b := w.backUp(list(w, (*Entry).fields, selectEntries+`WHERE e.session = ?
			ORDER BY i.kind != 'pin', i.kind = 'page', e.at DESC`, id))
		w.saveSession(b, id)
		return b
	})
}

// backUp takes entries in order, until the Backup is full.
func (w *txn) backUp(entries []Entry) *Backup {
	b := &Backup{items: map[int64]savedItem{}, sessions: map[int64]savedSession{}}
	for _, entry := range entries {
		if w.saveItem(b, entry.Item) {
			b.entries = append(b.entries, entry)
			w.saveSession(b, entry.Session.ID)
		}
		if source, found := w.head(entry.Item.Source); found {
			w.saveItem(b, source)
		}
	}
	return b
}

func (w *txn) saveItem(b *Backup, item Item) bool {
	if _, saved := b.items[item.ID]; saved {
		return true
	}
	if item.Kind != Pin && b.bytes > maxBackup {
		b.Partial = true
		return false
	}
	if !w.load(&item) {
		return false
	}
	b.bytes += item.size()
	b.items[item.ID] = savedItem{
		Item: item, rank: w.number(`SELECT rank FROM items WHERE id = ?`, item.ID),
		pins:     list(w, scalar[int64], `SELECT id FROM items WHERE source = ?`, item.ID),
		children: list(w, scalar[int64], `SELECT id FROM items WHERE parent = ?`, item.ID),
	}
	return true
}

func (w *txn) saveSession(b *Backup, id int64) {
	s, saved := b.sessions[id]
	const query = `SELECT agent, name, folder, title, chosen_at, place, place_position FROM sessions WHERE id = ?`
	if !saved && w.row([]any{&s.agent, &s.name, &s.folder, &s.title, &s.chosenAt, &s.place, &s.placeOffset}, query, id) {
		b.sessions[id] = s
	}
}

// Restore undoes a deletion. Things get their ids and their places back, and join any that were made again meanwhile.
func (s History) Restore(ctx context.Context, b *Backup) error {
	return s.store.writeThrough(ctx, func(w *txn) {
		items, sessions := map[int64]int64{}, map[int64]int64{}
		for _, id := range slices.Sorted(maps.Keys(b.items)) {
			items[id] = w.restoreItem(b.items[id])
		}
		for id, saved := range b.items {
			for _, pin := range saved.pins {
				w.exec(`UPDATE items SET source = ? WHERE id = ? AND source IS NULL`, items[id], cmp.Or(items[pin], pin))
			}
			for _, child := range saved.children {
				w.exec(`UPDATE items SET parent = ?1 WHERE id = ?2 AND id > ?1`, items[id], cmp.Or(items[child], child))
			}
		}
		for id, saved := range b.sessions {
			sessions[id] = w.restoreSession(id, saved, items[saved.place.Int64])
		}
		for _, entry := range b.entries {
			entry.Item.ID = items[entry.Item.ID]
			w.insertEntry(sessions[entry.Session.ID], entry)
		}
	})
}

func (w *txn) restoreItem(saved savedItem) int64 {
	if _, present := w.head(saved.ID); present {
		return saved.ID
	}
	saved.Source, saved.restoring = 0, true // its page may be restored after it
	id := w.insertItem(saved.Item, saved.StoredAt)
	if id == saved.ID {
		w.exec(`UPDATE items SET rank = ? WHERE id = ?`, saved.rank, id)
	}
	w.addNote(id, saved.Note)
	return id
}

func (w *txn) restoreSession(id int64, s savedSession, place int64) int64 {
	present := w.number(`SELECT id FROM sessions WHERE id = ? OR agent = ? OR name = ? ORDER BY id
		LIMIT 1`, id, s.agent, s.name)
	if present != 0 {
		id = present
	} else {
		w.exec(`INSERT INTO sessions (id, agent, name, folder, title, chosen_at, active_at)
			VALUES (?, ?, ?, ?, ?, ?, 0)`, id, s.agent, s.name, s.folder, s.title, s.chosenAt)
	}
	w.exec(`UPDATE sessions SET place = nullif(?, 0), place_position = ?
		WHERE id = ? AND place IS NULL`, place, s.placeOffset, id)
	return id
}
