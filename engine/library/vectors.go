package library

import (
	"context"
	"fmt"
	"hash/crc32"

	"forage/engine/meaning"
)

// Embed gives the vector of each text.
type Embed func(ctx context.Context, texts []string) ([]meaning.Vector, error)

// edition tells vectors that can be used from stale ones. Raise its number with any change to the units that
// the model reads, or to how they are stored.
var edition = crc32.ChecksumIEEE([]byte(meaning.Revision + " 1"))

// pageVectors is what the model has made of a page so far, as package sketch writes it.
type pageVectors struct {
	// unread is how many bytes at the end of the text have none yet.
	unread         int
	summary, units []byte
}

func (v pageVectors) checksum(page Item) uint32 {
	hash := crc32.NewIEEE()
	fmt.Fprint(hash, v.unread)
	for _, part := range [][]byte{page.digest, v.summary, v.units} {
		hash.Write(part)
	}
	return hash.Sum32()
}

// vectors finds none if they are stale or damaged.
func (w *txn) vectors(page Item) (_ pageVectors, found bool) {
	const query = `SELECT CAST(unread AS INTEGER), summary, units, CAST(checksum AS INTEGER)
		FROM page_vectors JOIN unit_vectors USING (item) WHERE item = ? AND edition = ?`
	var v pageVectors
	var checksum int64
	if !w.row([]any{&v.unread, &v.summary, &v.units, &checksum}, query, page.ID, edition) ||
		checksum != int64(v.checksum(page)) {
		return pageVectors{}, false
	}
	return v, true
}

// saveVectors reports false if the page has gone, or another process has read as far in it.
func (s *Store) saveVectors(ctx context.Context, page Item, v pageVectors) (saved bool, err error) {
	err = s.write(ctx, func(w *txn) {
		w.quiet = true
		stored, found := w.vectors(page)
		saved = (!found || stored.unread > v.unread) &&
			w.number(`SELECT 1 FROM items WHERE id = ? AND digest = ?`, page.ID, page.digest) == 1
		if !saved {
			return
		}
		w.exec(`INSERT INTO page_vectors (item, edition, unread, summary) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET edition = ?2, unread = ?3, summary = ?4`, page.ID, edition, v.unread, v.summary)
		w.exec(`REPLACE INTO unit_vectors (item, checksum, units) VALUES (?, ?, ?)`, page.ID, v.checksum(page), v.units)
	})
	return saved, err
}

// dropUnusableVectors has those that are stale or damaged made again. It reads them all, so a process does it once.
func (s *Store) dropUnusableVectors(ctx context.Context) error {
	if s.vectorsChecked.Load() {
		return nil
	}
	unusable, err := read(ctx, s, func(w *txn) (ids []int64) {
		fields := func(page *Item) []any { return []any{&page.ID, &page.digest} }
		for _, page := range list(w, fields, `SELECT id, digest FROM page_vectors JOIN items ON id = item`) {
			if _, usable := w.vectors(page); !usable {
				ids = append(ids, page.ID)
			}
		}
		return ids
	})
	if err == nil && len(unusable) > 0 {
		err = s.explain(s.writeInSteps(ctx, nil, func(w *txn) int {
			w.exec(`DELETE FROM page_vectors WHERE item IN (SELECT item FROM page_vectors
				WHERE item IN (SELECT value FROM json_each(?)) LIMIT ?)`, w.jsonOf(unusable), w.stepPages())
			return int(w.number(`SELECT changes()`))
		}))
	}
	s.vectorsChecked.Store(err == nil)
	return err
}
