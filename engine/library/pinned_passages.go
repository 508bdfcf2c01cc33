package library

import (
	"context"

	"forage/providers"
)

// PinnedPassages lists the passages of a page that are pinned in any session, each with its Text and Offset.
// It gives none if the library cannot be read.
func (s *Store) PinnedPassages(ctx context.Context, url string) (pins []Item) {
	s.readBestEffort(ctx, func(w *txn) {
		for _, pin := range list(w, (*Item).fields, `SELECT `+itemColumns+` FROM items i WHERE url_key = ? AND kind = 'pin'`, providers.URLKey(url)) {
			if pin.Pinned == PinnedPassage && w.load(&pin) {
				pins = append(pins, pin)
			}
		}
	})
	return pins
}
