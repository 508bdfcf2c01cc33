package library

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"forage/providers/clean"
	"forage/providers/wire"
)

// Collection is a site or a folder that is kept whole. Its pages are in no timeline, and are never trimmed.
type Collection struct {
	ID   int64
	Name string
	// Root is the address that it was started from.
	Root  string
	Rules Rules
	// Audience says who may see it.
	Audience wire.Audience
	Pages    int
	// Bytes is the size of its pages' text.
	Bytes int64
	// UpdatedAt is when its last crawl ended or, if it is Unfinished, last kept a page.
	UpdatedAt  time.Time
	Unfinished bool
	// PreviousAt is the UpdatedAt of the version that UndoUpdate brings back. It is zero if there is none.
	PreviousAt time.Time
}

// Source is the Root as it may be shown.
func (c Collection) Source() string { return clean.Line(wire.MaskCredentials(c.Root)) }

// Extent is its pages and their size, in words.
func (c Collection) Extent() string {
	return fmt.Sprintf("%s %s (%s)", humanize.Comma(int64(c.Pages)), english.PluralWord(c.Pages, "page", ""),
		humanize.IBytes(uint64(c.Bytes)))
}

// Rules say which pages under its root a collection takes.
type Rules struct {
	Include  []string `json:"include,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
	MaxPages int      `json:"maxPages"`
	// FollowAll turns off the rules against links that go on without end.
	FollowAll bool `json:"followAll,omitempty"`
}

// takesSameLinks reports rules that differ at most in their limit.
func (r Rules) takesSameLinks(other Rules) bool {
	return slices.Equal(r.Include, other.Include) && slices.Equal(r.Exclude, other.Exclude) &&
		r.FollowAll == other.FollowAll
}

// The rules of an update that has not gone through are those to go on with.
const selectCollections = `SELECT id, name, root, coalesce(staged_rules, rules), private, pages, bytes, updated_at,
	unfinished OR EXISTS (SELECT 1 FROM collection_urls
	WHERE collection = c.id AND version = 1), nullif(previous_at, 0) FROM collections c `

func (c *Collection) fields() []any {
	return []any{
		&c.ID, &c.Name, &c.Root, jsonColumn{&c.Rules}, &c.Audience, &c.Pages, &c.Bytes, (*unixMicro)(&c.UpdatedAt),
		&c.Unfinished, (*unixMicro)(&c.PreviousAt),
	}
}

// List is sorted by name.
func (s Collections) List(ctx context.Context) (all []Collection, err error) {
	// Listing the tools calls this, and must not create the library.
	if s.store.History.Size() == 0 {
		return nil, nil
	}
	err = s.store.readWithRetries(ctx, func(w *txn) {
		all = list(w, (*Collection).fields, selectCollections+`ORDER BY name`)
	})
	return all, err
}

// Add starts a collection with no pages.
func (s Collections) Add(ctx context.Context, c Collection) (added Collection, err error) {
	err = s.store.write(ctx, func(w *txn) {
		added = w.collection(w.exec(`INSERT INTO collections (name, root, rules, updated_at)
			VALUES (?, ?, ?, ?)`, c.Name, c.Root, w.jsonOf(c.Rules), now()))
	})
	return added, err
}

func (w *txn) collection(id int64) (c Collection) {
	if !w.row(c.fields(), selectCollections+`WHERE id = ?`, id) {
		w.fail(wire.Fail(wire.NotFound, "The collection has been dropped. Keep it again to start anew."))
	}
	return c
}

// Drop removes a collection. Pages of it that were read or pinned stay, as history. progress may be nil.
func (s Collections) Drop(ctx context.Context, id int64, progress func(Progress)) error {
	err := s.store.eraseInSteps(ctx, progress, func(w *txn) int64 {
		return w.number(`SELECT pages FROM collections WHERE id = ?`, id)
	}, func(w *txn) int {
		// If it is stopped midway, an update makes the collection whole again.
		w.exec(`UPDATE collections SET unfinished = 1, previous_at = 0, run = 0 WHERE id = ?`, id)
		w.deleteVersion(id, stagedVersion)
		w.deleteVersion(id, previousVersion)
		items := w.batch(`WHERE collection = ?`, id)
		for _, item := range items {
			w.exec(`UPDATE collection_urls SET pending = 1, item = NULL WHERE item = ?`, item.ID)
			w.exec(`UPDATE items SET collection = NULL WHERE id = ?`, item.ID)
			w.eraseIfUnused(item.ID)
		}
		if len(items) > 0 {
			return len(items)
		}
		if urls := w.deleteURLs(`collection = ?`, id); urls > 0 {
			return urls
		}
		w.exec(`DELETE FROM collections WHERE id = ?`, id)
		return w.eraseUnused()
	})
	return s.store.explain(err)
}

// Pages lists a collection's pages in the order that they were found, which starts at its root.
func (s Collections) Pages(ctx context.Context, id int64, limit int) ([]Item, error) {
	return read(ctx, s.store, func(w *txn) []Item {
		return list(w, (*Item).fields, `SELECT `+itemColumns+` FROM collection_urls u CROSS JOIN items i ON i.id = u.item
			WHERE u.collection = ? AND version = 0 ORDER BY u.id LIMIT ?`, id, limit)
	})
}

// Kept gives the newest copy that accept takes of the page that a collection has under a crawl's key.
// Accept is not shown the Body.
func (s Collections) Kept(ctx context.Context, key string, accept func(Item) bool) (page Item, found bool) {
	if s.store.History.Size() == 0 {
		return page, false
	}
	s.store.readBestEffort(ctx, func(w *txn) {
		const query = `WITH RECURSIVE named(collection, item, same_as) AS (
				SELECT collection, item, same_as FROM collection_urls WHERE key = ? AND version = 0
				UNION SELECT u.collection, u.item, u.same_as FROM named
				CROSS JOIN collection_urls u ON u.key = named.same_as AND u.collection = named.collection AND version = 0
			) SELECT ` + itemColumns + ` FROM named CROSS JOIN items i ON i.id = named.item ORDER BY stored_at DESC`
		for _, page = range list(w, (*Item).fields, query, key) {
			found = accept(page) && w.load(&page)
			if found {
				return
			}
		}
	})
	return page, found
}
