package library

import (
	"cmp"
	"context"
	"slices"

	"forage/engine/library/internal/words"
)

// ranked is how many of an index's newest matches are weighed. It keeps a search for a common
// word as quick in a large library as in a small one.
const ranked = 300

// Query is a full-text search. Its Text has no operators, but words in quotes must stand together.
type Query struct {
	Text  string
	Limit int
	// SnippetBytes is about how long each snippet is.
	SnippetBytes int
	// Searches includes earlier searches, found by their query and results.
	Searches bool
	// Loose falls back to what holds some of the words, if nothing holds them all.
	Loose bool
	// Accept, if set, chooses among the items. It is not shown their Body.
	Accept func(Item) bool
}

// Hit is an item that matches, with who used it last and when.
type Hit struct {
	Entry
	Snippet string
	// MatchOffset is where the snippet's match is in the item's text.
	MatchOffset int
	// Partial says that it holds only some of the words.
	Partial bool
}

// Span is a range of bytes.
type Span = words.Span

// Marks gives the parts of a line that match a query's text.
func Marks(query, line string) []Span { return words.Parse(query).Marks(line) }

// FindContext lists what matches: pins and notes, then matches in a title, then in a text, then searches.
// A page is listed once, however many copies there are.
func (s *Store) FindContext(ctx context.Context, query Query) ([]Hit, error) {
	terms := words.Parse(query.Text)
	if len(terms) == 0 {
		return nil, nil
	}
	return read(ctx, s, func(w *txn) []Hit {
		f := finder{txn: w, query: query, terms: terms, seen: map[int64]bool{}, listed: map[string]bool{}}
		indexes := []string{pinWords, titleWords, textWords}
		if query.Searches {
			indexes = append(indexes, searchWords)
		}
		for _, index := range indexes {
			f.collect(index, terms.All(), ranked)
			// Word beginnings cost more the more words they fit, so they only fill what room is left.
			if begun := terms.PrefixExpr(minPrefix[index]); begun != terms.All() {
				f.collect(index, begun, ranked)
			}
		}
		if f.terms = terms.WithoutStopWords(); query.Loose && len(f.hits) == 0 && len(terms) > 1 && len(f.terms) > 0 {
			f.partial = true
			f.collect(pinWords, f.terms.Any(), Everything)
			f.collect(textWords, f.terms.Any(), Everything)
		}
		return f.hits
	})
}

var minPrefix = map[string]int{pinWords: 2, titleWords: 2, textWords: 3, searchWords: 3}

type finder struct {
	*txn
	query   Query
	terms   words.Query
	partial bool
	seen    map[int64]bool
	listed  map[string]bool
	hits    []Hit
}

type candidate struct {
	id    int64
	score float64
}

func (f *finder) collect(index, expression string, limit int) {
	if len(f.hits) >= f.query.Limit {
		return
	}
	// Older matches are weighed only if the newer ones were turned down.
	for before := int64(1 << 62); ; {
		candidates := list(f.txn, func(c *candidate) []any { return []any{&c.id, &c.score} },
			`SELECT rowid, bm25(`+index+`, 4, 1) FROM `+index+` WHERE `+index+` MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?`, expression, before, limit)
		if len(candidates) > 0 {
			before = candidates[len(candidates)-1].id
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
		for _, c := range candidates {
			if f.consider(c.id); len(f.hits) >= f.query.Limit {
				return
			}
		}
		if len(candidates) != limit {
			return
		}
	}
}

func (f *finder) consider(id int64) {
	if f.seen[id] {
		return
	}
	f.seen[id] = true
	entry := f.latestEntry(id)
	item := &entry.Item
	identity := string(item.Kind) + " " + cmp.Or(item.urlKey(), item.Title)
	if item.ID == 0 || item.Kind != Pin && f.listed[identity] || f.query.Accept != nil && !f.query.Accept(*item) || !f.load(item) {
		return
	}
	f.listed[identity] = true
	if item.Pinned == PinnedPage {
		f.listed[string(Page)+" "+item.urlKey()] = true
	}
	snippet := f.terms.Snippet(item.searchable(), f.query.SnippetBytes)
	item.Body, entry.Find, entry.Offset, entry.Cached = Body{}, "", 0, false
	f.hits = append(f.hits, Hit{Entry: entry, Snippet: snippet.Text, MatchOffset: snippet.Offset, Partial: f.partial})
}
