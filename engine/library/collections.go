package library

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"forage/providers/wire"
)

// Collection is a site or a folder that is kept whole. Its pages are in no timeline, and are never trimmed.
type Collection struct {
	ID   int64
	Name string
	// Root is the address that it was started from.
	Root  string
	Rules Rules
	// Private is a private address that served some of it, if one did.
	Private string
	Pages   int
	// Bytes is the size of its pages' text.
	Bytes int64
	// UpdatedAt is when its last crawl ended or, if it is Unfinished, last kept a page.
	UpdatedAt  time.Time
	Unfinished bool
}

// Extent is its pages and their size, in words.
func (c Collection) Extent() string {
	return fmt.Sprintf("%s %s (%s)", humanize.Comma(int64(c.Pages)), english.PluralWord(c.Pages, "page", ""), humanize.IBytes(uint64(c.Bytes)))
}

// Rules say which pages under its root a collection takes.
type Rules struct {
	Include  []string `json:"include,omitempty"`
	Exclude  []string `json:"exclude,omitempty"`
	MaxPages int      `json:"maxPages"`
}

type storedRules Rules

func (r *storedRules) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), r)
}

const selectCollections = `SELECT id, name, root, rules, private, pages, bytes, updated_at, unfinished FROM collections `

func (c *Collection) fields() []any {
	return []any{&c.ID, &c.Name, &c.Root, (*storedRules)(&c.Rules), &c.Private, &c.Pages, &c.Bytes, (*unixMicro)(&c.UpdatedAt), &c.Unfinished}
}

// Collections lists them by name.
func (s *Store) Collections(ctx context.Context) (all []Collection, err error) {
	// Listing the tools asks, and must not be what creates the library.
	if s.Size() == 0 {
		return nil, nil
	}
	err = s.retryWhileLocked(ctx, func() error {
		return s.readNow(ctx, func(w *txn) { all = list(w, (*Collection).fields, selectCollections+`ORDER BY name`) })
	})
	return all, s.explain(err)
}

// SaveCollection starts a collection, or with an ID changes its rules.
func (s *Store) SaveCollection(ctx context.Context, c Collection) (saved Collection, err error) {
	err = s.write(ctx, func(w *txn) {
		id := c.ID
		if id == 0 {
			id = w.exec(`INSERT INTO collections (name, root, rules, updated_at) VALUES (?, '', '', ?)`, c.Name, now())
		}
		w.exec(`UPDATE collections SET root = ?, rules = ? WHERE id = ?`, c.Root, w.jsonOf(c.Rules), id)
		saved = w.collection(id)
	})
	return saved, err
}

func (w *txn) collection(id int64) (c Collection) {
	if !w.row(c.fields(), selectCollections+`WHERE id = ?`, id) {
		w.fail(wire.Fail(wire.NotFound, "The collection has been dropped. Keep it again to start anew."))
	}
	return c
}

// DropCollection removes a collection. Pages of it that were read or pinned stay, as history. progress may be nil.
func (s *Store) DropCollection(ctx context.Context, id int64, progress func(Progress)) error {
	err := s.eraseInSteps(ctx, progress, func(w *txn) int64 { return w.number(`SELECT pages FROM collections WHERE id = ?`, id) }, func(w *txn) int {
		// If it is stopped midway, an update makes the collection whole again.
		w.exec(`UPDATE collections SET unfinished = 1 WHERE id = ?`, id)
		items := w.batch(`WHERE collection = ?`, id)
		for _, item := range items {
			w.exec(`UPDATE collection_urls SET pending = 1 WHERE item = ?`, item.ID)
			w.erase(w.unkeep(item.ID))
		}
		if len(items) > 0 {
			return len(items)
		}
		urls := w.deleteURLs(`collection = ?`, id)
		if urls == 0 {
			w.exec(`DELETE FROM collections WHERE id = ?`, id)
		}
		return urls
	})
	return s.explain(err)
}

// unkeep takes a page out of its collection, and gives it if nothing else needs it.
func (w *txn) unkeep(item int64) []Item {
	w.exec(`UPDATE collection_urls SET item = NULL WHERE item = ?`, item)
	w.exec(`UPDATE items SET collection = NULL WHERE id = ?`, item)
	return w.ifUnused(item)
}

// CollectionPages lists a collection's pages in the order that they were found, which starts at its root.
func (s *Store) CollectionPages(ctx context.Context, id int64, limit int) ([]Item, error) {
	return read(ctx, s, func(w *txn) []Item {
		return list(w, (*Item).fields, `SELECT `+itemColumns+` FROM collection_urls u CROSS JOIN items i ON i.id = u.item WHERE u.collection = ? ORDER BY u.id LIMIT ?`, id, limit)
	})
}

// Kept gives the newest copy that accept takes of the page that a collection has under a crawl's key.
// Accept is not shown the Body.
func (s *Store) Kept(ctx context.Context, key string, accept func(Item) bool) (page Item, found bool) {
	if s.Size() == 0 {
		return page, false
	}
	s.readBestEffort(ctx, func(w *txn) {
		const query = `WITH RECURSIVE named(collection, item, same_as) AS (
				SELECT collection, item, same_as FROM collection_urls WHERE key = ?
				UNION SELECT u.collection, u.item, u.same_as FROM named CROSS JOIN collection_urls u ON u.key = named.same_as AND u.collection = named.collection
			) SELECT ` + itemColumns + ` FROM named CROSS JOIN items i ON i.id = named.item ORDER BY stored_at DESC`
		for _, page = range list(w, (*Item).fields, query, key) {
			if found = accept(page) && w.load(&page); found {
				return
			}
		}
	})
	return page, found
}
