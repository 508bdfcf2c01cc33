package library

import (
	"context"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// EditNote changes a pin's note from the text that the person began with to the one that they left.
// If another process has changed it meanwhile, both texts are kept, and merged says so.
// What the note no longer says leaves the file soon after.
func (s Pins) EditNote(ctx context.Context, pin int64, before, after string) (merged bool, err error) {
	after = clean.Paragraphs(after)
	err = s.store.writeAndScrub(ctx, func(w *txn) {
		note, stored := after, w.item(pin).Note
		merged = stored != before && stored != after
		if merged && (after == before || after == "") {
			note = stored
		} else if merged {
			note = markdown.Join(stored, after)
		}
		w.setNote(pin, note)
		w.markUnscrubbed(Pin)
	})
	return merged, err
}

// addNote joins a note to the one that a pin has, unless it is a part of that already.
func (w *txn) addNote(pin int64, note string) {
	kept, _ := w.head(pin)
	separator := " · "
	if strings.Contains(kept.Note+note, "\n") {
		separator = "\n\n"
	}
	if note != "" && !strings.Contains(separator+kept.Note+separator, separator+note+separator) {
		w.setNote(pin, strings.TrimPrefix(kept.Note+separator+note, separator))
	}
}

func (w *txn) setNote(id int64, note string) {
	pin := w.item(id)
	pin.Note = note
	w.exec(`UPDATE items SET note = ? WHERE id = ?`, note, id)
	w.unindex(pin)
	w.index(pin)
}
