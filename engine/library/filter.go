package library

import (
	"context"
	"strings"
	"time"
)

// Filter narrows a search or a list. Its zero value leaves nothing out.
type Filter struct {
	Kind Kind
	// Site is any part of a host's name.
	Site string
	// Collections, if any, are the only ones whose pages, and the pins of those, are wanted.
	Collections []int64
	// Since leaves out what has not been used or kept since then.
	Since time.Time
	// Opened keeps what the person opened, searched, asked or pinned. It leaves out an agent's work,
	// and the pages that only find or a crawl read.
	Opened bool
}

const (
	afterScheme = `substr(i.url, instr(i.url, '://') + 3) || '/'`
	hostOfItem  = `lower(substr(` + afterScheme + `, 1, instr(` + afterScheme + `, '/') - 1))`
	// wasInReader is the condition for a page that the person has had on the screen, whoever fetched it.
	wasInReader = `EXISTS (SELECT 1 FROM places WHERE item = i.id)`
	wasOpened   = `(` + wasInReader + ` OR EXISTS (SELECT 1 FROM entries e CROSS JOIN sessions s ON s.id = e.session
		WHERE e.item = i.id AND e.find = '' AND s.agent IS NULL))`
)

// condition is the filter in SQL, on "items i". It is empty if the filter leaves nothing out.
func (w *txn) condition(f Filter) (condition string, args []any) {
	var all []string
	add := func(wanted bool, clause string, values ...any) {
		if wanted {
			all, args = append(all, clause), append(args, values...)
		}
	}
	collections := w.jsonOf(f.Collections)
	const inCollections = `collection IN (SELECT value FROM json_each(?))`
	add(f.Kind != "", `i.`+f.Kind.condition())
	add(f.Site != "", `instr(`+hostOfItem+`, ?) > 0`, strings.ToLower(f.Site))
	add(len(f.Collections) > 0, `(i.`+inCollections+` OR i.source IN (SELECT id FROM items WHERE `+inCollections+`))`,
		collections, collections)
	add(!f.Since.IsZero(), `i.used_at >= ?`, f.Since.UnixMicro())
	add(f.Opened, wasOpened)
	return strings.Join(all, " AND "), args
}

// idsIn is a JSON list of the items that a filter keeps, or empty if it keeps all.
func (w *txn) idsIn(f Filter) (ids string) {
	if condition, args := w.condition(f); condition != "" {
		w.row([]any{&ids}, `SELECT json_group_array(id) FROM items i WHERE `+condition, args...)
	}
	return ids
}

// List lists what a filter keeps, the latest first, each item with its last use. A kept page may have had none.
func (s History) List(ctx context.Context, f Filter, limit int) ([]Entry, error) {
	return read(ctx, s.store, func(w *txn) (entries []Entry) {
		condition, args := w.condition(f)
		if condition != "" {
			condition += " AND "
		}
		const listed = `(i.collection IS NOT NULL OR EXISTS (SELECT 1 FROM entries WHERE item = i.id))`
		for _, item := range w.items(`WHERE `+condition+listed+` ORDER BY used_at DESC LIMIT ?`, append(args, limit)...) {
			entry := w.latestEntry(item.ID)
			if entry.Item.ID == 0 {
				entry = Entry{Item: item, At: item.StoredAt}
			}
			entries = append(entries, entry)
		}
		return entries
	})
}

// RecentPages lists the pages that someone opened, the latest first, without those that only find or a crawl read.
func (s History) RecentPages(ctx context.Context, limit int) ([]Entry, error) {
	return read(ctx, s.store, func(w *txn) []Entry {
		return list(w, (*Entry).fields, selectEntries+`WHERE i.kind = 'page' AND (e.find = '' OR `+wasInReader+`)
			ORDER BY e.at DESC LIMIT ?`, limit)
	})
}
