package library

import (
	"slices"
)

// A pin leads the pages that match no better than it does. A pinned page is ranked by its sections, as any page is:
// taken whole, it would have the words of many a query by chance.

const (
	// pinnedPageWeight puts a page that is pinned, or has a pin that matches, ahead of those that match about as well.
	pinnedPageWeight = 1.2
	// A pin with only some of the words is compared with so many pages, and otherwise follows them all.
	pagesAgainstAPin = 5
)

func (w *txn) pinnedPages() map[int64]int64 {
	pinned := map[int64]int64{}
	for _, ids := range list(w, idPair, `SELECT page.id, pin.id
		FROM items pin CROSS JOIN items page ON page.url_key = pin.url_key
		WHERE pin.kind = 'pin' AND pin.pinned = 'page' AND page.kind = 'page'
		AND (page.id = pin.source OR page.collection IS NOT NULL OR EXISTS (SELECT 1 FROM entries WHERE item = page.id))
		ORDER BY pin.stored_at`) {
		pinned[ids[0]] = ids[1]
	}
	return pinned
}

func (f *finder) quotesMatching(expr string) map[int64][]int64 {
	quotes := map[int64][]int64{}
	for _, ids := range list(f.txn, idPair, `SELECT page.id, pin.id FROM pin_words
		CROSS JOIN items pin ON pin.id = pin_words.rowid >> 16 CROSS JOIN items page ON page.url_key = pin.url_key
		WHERE pin_words MATCH ?1 AND pin.pinned != 'page' AND page.kind = 'page'
		AND (?2 = '' OR pin.id IN (SELECT value FROM json_each(?2)))`, expr, f.within) {
		quotes[ids[0]] = append(quotes[ids[0]], ids[1])
	}
	return quotes
}

func idPair(ids *[2]int64) []any { return []any{&ids[0], &ids[1]} }

// addQuotes has a page bring its pins along, if they match too.
func (f *finder) addQuotes(row int64) {
	for _, pin := range f.quotes[row>>sectionBits] {
		f.consider(pin<<sectionBits, anyItem)
	}
}

// collectPinHeads finds pins by their note, title and address.
func (f *finder) collectPinHeads(expr string) { f.collect(pinWords, "head: ("+expr+")") }

// collectPinTexts finds pins by what they quote too.
func (f *finder) collectPinTexts(expr string) { f.collectOnly(pinWords, expr, isNoWholePage) }

func isNoWholePage(pin Item) bool { return pin.Pinned != PinnedPage }

// collectPinsWithoutPages finds the pinned pages that this search cannot find as pages.
func (f *finder) collectPinsWithoutPages(expr string) {
	f.collectOnly(pinWords, expr, func(pin Item) bool { return pin.Source == 0 || f.query.Kind == Pin })
}

// placePartialPins puts each pin that has some of the words before the first page that has no more of them.
func (f *finder) placePartialPins() {
	pages, limit := slices.Clone(f.hits), f.limit
	f.limit += len(f.pages)
	f.collectPinTexts(f.terms.AnyExpr())
	pins := slices.Clone(f.hits[len(pages):])
	for i := range pins {
		pins[i].score = 0 // that of another index says nothing beside a page's
	}
	f.hits = nil
	words := map[int64]int{}
	if len(pins) > 0 {
		f.countWords(words, pinWords, pins)
		f.countWords(words, textWords, pages[:min(len(pages), pagesAgainstAPin)])
	}
	slices.SortStableFunc(pins, func(a, b Hit) int { return words[b.row] - words[a.row] })
	for i, page := range pages {
		for len(pins) > 0 && i < pagesAgainstAPin && words[pins[0].row] >= words[page.row] {
			f.hits, pins = append(f.hits, pins[0]), pins[1:]
		}
		f.hits = append(f.hits, page)
	}
	if len(pages) < limit {
		f.hits = append(f.hits, pins...)
	}
	f.keepFirst(len(f.hits))
	f.limit = limit
}

// countWords adds up how many of the terms each hit's row has.
func (f *finder) countWords(words map[int64]int, in index, hits []Hit) {
	rows := make([]int64, len(hits))
	for i, hit := range hits {
		rows[i] = hit.row
	}
	for _, term := range f.terms {
		for _, row := range list(f.txn, scalar[int64], `SELECT rowid FROM `+in.name+` WHERE `+in.name+` MATCH ?
			AND rowid IN (SELECT value FROM json_each(?))`, term.Expr(), f.jsonOf(rows)) {
			words[row]++
		}
	}
}

// showPin lists a page that is pinned as its pin, which opens at the match.
func (f *finder) showPin(hit *Hit) {
	page := hit.Item.ID
	if f.pinned[page] == 0 || f.query.Kind == Page {
		return
	}
	if pin := f.latestEntry(f.pinned[page]); pin.Item.ID != 0 && f.accepts(pin.Item) {
		hit.Entry = pin
		hit.Item.Source = page
	}
}
