package library

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"forage/engine/library/internal/sketch"
	"forage/engine/meaning"
	"forage/engine/passages"
	"forage/providers/markdown"
	"forage/providers/wire"
)

const (
	// openingUnits of every page are read before the rest of any.
	openingUnits = 5
	// The model is given batchUnits at a time.
	batchUnits = 32
	// Past one vector for so many bytes, units of a section share one, so that short lines cannot swell the library.
	bytesPerVector = 3 * sketch.UnitBytes
)

// saveEvery is about how much work a kill can lose.
var saveEvery = 2 * time.Second

// Indexing is how far MakeVectors has come.
type Indexing struct {
	// Pages lacked some vectors when it began. Done and Total are bytes of their text.
	Pages, Done, Total int
	// Left is zero until it can be told.
	Left time.Duration
}

// Share is how much is done, as a percentage.
func (i Indexing) Share() string { return fmt.Sprint(100*i.Done/max(i.Total, 1), "%") }

// String is the share done and the time left, in few words.
func (i Indexing) String() string {
	switch {
	case i.Left == 0:
		return i.Share()
	case i.Left < 55*time.Second:
		return fmt.Sprintf("%s · %.0f s left", i.Share(), 5*math.Ceil(i.Left.Seconds()/5))
	}
	return fmt.Sprintf("%s · %.0f min left", i.Share(), i.Left.Minutes())
}

// unreadPage is one of whose text so many bytes have no vectors.
type unreadPage struct {
	id    int64
	bytes int
	begun bool
}

// unreadPages lists those of a collection, or for zero of the library, newest first.
func (s *Store) unreadPages(ctx context.Context, collection int64) ([]unreadPage, error) {
	return read(ctx, s, func(w *txn) []unreadPage {
		return list(w, func(p *unreadPage) []any { return []any{&p.id, &p.bytes, &p.begun} },
			`SELECT id, coalesce(unread, (SELECT octet_length(text) FROM bodies WHERE item = id)), unread IS NOT NULL
			FROM items i LEFT JOIN page_vectors v ON v.item = id AND edition = ?1
			WHERE unread IS NOT 0 AND kind = 'page' AND ?2 IN (0, collection) AND `+inUse+` ORDER BY id DESC`,
			edition, collection)
	})
}

// LacksVectors reports whether MakeVectors has pages to read.
func (s History) LacksVectors(ctx context.Context) bool {
	pages, _ := s.store.unreadPages(ctx, 0)
	return len(pages) > 0
}

// MakeVectors has the model read what it has not, of one collection or for zero of every page.
// If it is stopped, any process can go on. progress may be nil.
func (s History) MakeVectors(
	ctx context.Context, collection int64, embed Embed, progress func(Indexing),
) (Indexing, error) {
	if s.Size() == 0 {
		return Indexing{}, nil
	}
	if err := s.store.dropUnusableVectors(ctx); err != nil {
		return Indexing{}, err
	}
	job := indexer{store: s.store, embed: embed, progress: progress, start: time.Now(), unread: map[int64]int{}}
	for {
		pages, err := s.store.unreadPages(ctx, collection)
		if err != nil {
			return job.Indexing, err
		}
		job.overtaken = false
		if err := job.readAll(ctx, pages); err != nil || !job.overtaken {
			return job.Indexing, err
		}
		// What is left is in other hands, unless that process has ended.
		if err := wire.Sleep(ctx, saveEvery); err != nil {
			return job.Indexing, err
		}
	}
}

// indexer is one run of MakeVectors. It takes no lock, so none can be left behind:
// when another process saves the same work first, this one turns to other pages.
type indexer struct {
	Indexing
	store    *Store
	embed    Embed
	progress func(Indexing)
	start    time.Time
	// unread has the bytes of each page that are not yet counted as Done.
	unread    map[int64]int
	overtaken bool
}

func (x *indexer) readAll(ctx context.Context, pages []unreadPage) error {
	for _, page := range pages {
		if _, counted := x.unread[page.id]; !counted {
			x.unread[page.id] = page.bytes
			x.Pages, x.Total = x.Pages+1, x.Total+page.bytes
		}
	}
	unopened := slices.DeleteFunc(slices.Clone(pages), func(page unreadPage) bool { return page.begun })
	if err := x.readEach(ctx, unopened, openingUnits); err != nil {
		return err
	}
	return x.readEach(ctx, pages, math.MaxInt)
}

func (x *indexer) readEach(ctx context.Context, pages []unreadPage, units int) error {
	for i := range pages {
		kept, err := x.read(ctx, pages[i].id, units)
		if err != nil {
			return err
		}
		if !kept {
			x.overtaken = true
			rest := pages[i+1:]
			rand.Shuffle(len(rest), func(a, b int) { rest[a], rest[b] = rest[b], rest[a] })
		}
	}
	return nil
}

// read makes the vectors of a page's first units, and reports false if that work was in vain.
func (x *indexer) read(ctx context.Context, id int64, count int) (kept bool, _ error) {
	var page Item
	var stored pageVectors
	var begun, wanted bool
	err := x.store.readWithRetries(ctx, func(w *txn) {
		page, wanted = w.head(id)
		stored, begun = w.vectors(page)
		wanted = wanted && (!begun || stored.unread > 0) && w.load(&page)
	})
	if err != nil || !wanted {
		x.advance(id, 0)
		return true, err
	}
	units, made := unitsOf(page.Page().Document()), sketch.Resume(stored.units)
	next, count := 0, min(count, len(units))
	for begun && next < len(units) && len(page.Text)-units[next].Start > stored.unread {
		next++
	}
	for savedAt := time.Now(); ; {
		batch := units[next:max(next, min(next+batchUnits, count))]
		if err := x.add(ctx, made, batch); err != nil {
			return false, err
		}
		next += len(batch)
		unread := 0
		if next < len(units) {
			unread = len(page.Text) - units[next].Start
		}
		x.advance(id, unread)
		if next < count && time.Since(savedAt) < saveEvery {
			continue
		}
		saved, err := x.store.saveVectors(ctx, page, pageVectors{unread, made.Summary(id), made.Units})
		if !saved || err != nil || next >= count {
			return saved, err
		}
		savedAt = time.Now()
	}
}

func (x *indexer) add(ctx context.Context, to *sketch.Page, units []passages.Unit) error {
	texts := make([]string, len(units))
	for i, unit := range units {
		texts[i] = unit.Text
	}
	vectors, err := x.embed(ctx, texts)
	if err != nil {
		return err
	}
	for i, unit := range units {
		to.Add(unit.Start, vectors[i])
	}
	return nil
}

// advance notes that so many bytes of a page are left.
func (x *indexer) advance(id int64, unread int) {
	x.Done += x.unread[id] - unread
	x.unread[id] = unread
	if spent := time.Since(x.start); spent > saveEvery && x.Done > 0 {
		x.Left = time.Duration(float64(spent) * float64(x.Total-x.Done) / float64(x.Done))
	}
	if x.progress != nil {
		x.progress(x.Indexing)
	}
}

// unitsOf is what the model reads of a page: nothing, unless it is in English.
func unitsOf(page *markdown.Document) (units []passages.Unit) {
	if !meaning.IsReadable(markdown.Unmask(page.Masked())) {
		return nil
	}
	all, titleAt := passages.Units(page), page.Contents().EntryAt
	for _, unit := range all {
		switch last := len(units) - 1; {
		case unit.IsLinks:
		case last > unit.End/bytesPerVector && titleAt(units[last].Start) == titleAt(unit.Start):
			units[last].Text += " " + unit.Text
		default:
			units = append(units, unit)
		}
	}
	// A page that is only links needs one, to be told from a page that the model cannot read.
	if len(units) == 0 {
		return all[:min(len(all), 1)]
	}
	return units
}
