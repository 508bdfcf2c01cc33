package library

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"forage/engine/library/internal/match"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Query is a full-text search. Its Text has no operators, but words in quotes must stand together.
type Query struct {
	Text  string
	Limit int
	// SnippetBytes is about how long each snippet is.
	SnippetBytes int
	// Searches includes earlier searches, found by their query and results.
	Searches bool
	// Loose reads the text as a question: what holds only some of its words follows what holds them all.
	Loose bool
	// Respell tries the nearest spelling of a word that is nowhere, if nothing matches.
	Respell bool
	// ExtraPins lists up to twice Limit of pins besides, for a caller that merges those of one page.
	ExtraPins bool
	// Collections, if any, are the only ones whose pages are searched.
	Collections []int64
	// Accept, if set, chooses among the items. It is not shown their Body.
	Accept func(Item) bool
	// Embed, if set, has pages ranked by meaning too. It is called only if the words are not sure, and may fail.
	Embed Embed
}

// Hit is an item that matches, with who used it last and when. A kept page may have had no use.
type Hit struct {
	Entry
	Snippet string
	// MatchOffset is where the snippet's match is in the item's text.
	MatchOffset int
	// Heading is the path of the section that matches best, and Fragment opens the page there.
	Heading, Fragment string
	// Partial says that it holds only some of the words.
	Partial bool
	// Respelled is the text that it matches in place of the query's, if that was misspelled.
	Respelled string
	// Closest says that it is listed for its meaning, at the passage that is closest, and Weak that this is not close.
	Closest, Weak bool

	// row is the index's row that matched the terms, and score its share of the best one's.
	row   int64
	terms match.Query
	score float64
}

// URL opens the hit's page at its section.
func (h Hit) URL() string {
	if h.Item.URL == "" {
		return ""
	}
	return markdown.Location{Fragment: h.Fragment}.URL(h.Item.URL)
}

// Section is the last name of Heading.
func (h Hit) Section() string {
	names := strings.Split(h.Heading, headingSeparator)
	return names[len(names)-1]
}

// Marks gives the parts of a line that match a query's text.
func Marks(query, line string) []markdown.Range { return match.Parse(query).Marks(line) }

// Find lists what matches: pins and notes, then matches in a title or heading, then in a
// text, then searches. Each group is ranked whole. A page is listed once, at its best section.
// Where that is not sure, pages are ranked again with those that are closest in meaning.
func (s History) Find(ctx context.Context, query Query) ([]Hit, error) {
	terms := match.Parse(query.Text)
	if len(terms) == 0 {
		return nil, nil
	}
	if err := s.store.finishIndexing(ctx); err != nil {
		return nil, s.store.explain(err)
	}
	return read(ctx, s.store, func(w *txn) []Hit {
		f := finder{txn: w, query: query, limit: query.Limit, seen: map[int64]bool{}, listed: map[string]bool{}}
		if len(query.Collections) > 0 {
			f.within = w.jsonOf(list(w, scalar[int64], `SELECT id FROM items
				WHERE collection IN (SELECT value FROM json_each(?))`, w.jsonOf(query.Collections)))
		}
		f.collectWhole(terms)
		// In a sentence, a word that the library lacks is more often the asker's own than a slip.
		if !terms.IsSentence() {
			f.respell(terms)
		}
		question := f.question(terms)
		if terms.IsSentence() && question == nil {
			f.respell(terms)
		}
		switch {
		case question != nil:
			f.collectClosest(terms, question)
		// A match of every word of a long question may be by chance, so partial matches are added.
		case query.Loose && (len(f.hits) == 0 || len(terms.WithoutStopWords()) > 2 && f.hits[0].Respelled == ""):
			f.collectPartial(terms, withARareWord)
		}
		for i := range f.hits {
			f.quote(&f.hits[i])
		}
		return f.hits
	})
}

type finder struct {
	*txn
	query Query
	// limit is how many hits to collect.
	limit int
	// within is a JSON list of the only items to look in, or empty.
	within  string
	terms   match.Query
	partial bool
	seen    map[int64]bool
	listed  map[string]bool
	hits    []Hit
	// extra counts the hits that the limit does not.
	extra int
	// foundAsTyped says that a heading has every word that was typed, or a text has them in that order.
	foundAsTyped bool
}

func (f *finder) full() bool { return len(f.hits)-f.extra >= f.limit }

func (f *finder) respell(typed match.Query) {
	if len(f.hits) == 0 && f.query.Respell {
		f.collectRespelled(typed)
	}
}

// collectWhole finds what has every word. Each step is stricter and cheaper than the next, and may fill the list.
func (f *finder) collectWhole(typed match.Query) {
	f.terms = typed
	if f.query.Loose {
		f.terms = typed.WithoutStopWords()
	}
	all := f.terms.AllExpr()
	prefixes := func(in index) {
		if expr := f.terms.PrefixExpr(in.minPrefix); expr != all && (!f.query.Loose || len(f.hits) == 0 && len(f.terms) < 3) {
			f.collect(in, expr)
		}
	}
	f.collect(pinWords, all)
	prefixes(pinWords)
	f.foundAsTyped = f.collect(headingWords, typed.AllExpr())
	if len(typed) > len(f.terms) {
		f.collect(headingWords, all)
	}
	if len(typed) > 1 && f.collect(textWords, typed.PhraseExpr()) {
		f.foundAsTyped = true
	}
	f.collect(textWords, all)
	prefixes(headingWords)
	prefixes(textWords)
	if len(f.hits) == 0 && len(f.terms) > 1 && !f.query.Loose {
		f.collectScattered()
	}
	if f.query.Searches {
		f.collect(searchWords, all)
		prefixes(searchWords)
	}
}

// collect ranks every match of an expression, takes the best until the list is full, and reports whether it took any.
func (f *finder) collect(in index, expr string) bool {
	type scoredRow struct {
		id    int64
		score float64
	}
	before, best := len(f.hits), 0.0
	// Most sections lose to a better one of their own page, so many more are taken than are listed.
	for limit := 16 * f.limit; !f.full(); limit *= 16 {
		rows := list(f.txn, func(r *scoredRow) []any { return []any{&r.id, &r.score} },
			`SELECT rowid, -bm25(`+in.name+`, `+in.weights+`) AS score FROM `+in.name+` WHERE `+in.name+` MATCH ?1
			AND (?2 = '' OR `+itemOfRow+` IN (SELECT value FROM json_each(?2)))
				ORDER BY score DESC, rowid DESC LIMIT ?3`, expr, f.within, limit)
		for _, row := range rows {
			if !f.full() && f.consider(row.id) {
				best = max(best, row.score)
				f.hits[len(f.hits)-1].score = row.score / best
			}
		}
		if len(rows) < limit {
			break
		}
	}
	return len(f.hits) > before
}

// collectScattered finds the pages that have every word, though in different sections.
func (f *finder) collectScattered() {
	narrowed := *f
	for _, piece := range f.byRarity(f.terms) {
		items := list(f.txn, scalar[int64], `SELECT DISTINCT `+itemOfRow+` FROM text_words WHERE text_words MATCH ?1
			AND (?2 = '' OR `+itemOfRow+` IN (SELECT value FROM json_each(?2)))`, piece.Expr(), narrowed.within)
		narrowed.within = f.jsonOf(items)
		if len(items) == 0 {
			return
		}
	}
	narrowed.collect(textWords, f.terms.WithoutStopWords().AnyExpr())
	f.hits = narrowed.hits
}

// manySections is how many sections a question's rarest words may bring in to be ranked.
const manySections = 2000

// collectPartial finds what has only some of the words. exprOf chooses among them, rarest first.
func (f *finder) collectPartial(typed match.Query, exprOf func([]countedPhrase) string) {
	f.terms, f.partial = typed.Pieces(), true
	if f.full() {
		return
	}
	if len(f.hits) == 0 {
		f.collect(pinWords, f.terms.AnyExpr())
	}
	present := slices.DeleteFunc(f.byRarity(f.terms), func(piece countedPhrase) bool { return piece.sections == 0 })
	if len(present) > 0 {
		f.collect(textWords, exprOf(present))
	}
}

// withARareWord ranks, by all the words, the sections that have one of the rarer ones. A section
// with only common words could not win.
func withARareWord(pieces []countedPhrase) string {
	var rare, rest match.Query
	sections := 0
	for _, piece := range pieces {
		sections += piece.sections
		if sections < manySections || len(rare) == 0 {
			rare = append(rare, piece.Phrase)
		} else {
			rest = append(rest, piece.Phrase)
		}
	}
	if len(rest) == 0 {
		return rare.AnyExpr()
	}
	return "(" + rare.AnyExpr() + ") AND (" + slices.Concat(rare, rest).AnyExpr() + ")"
}

type countedPhrase struct {
	match.Phrase
	// sections is how many have it, up to manySections; reach is how far into the index that count went.
	sections int
	reach    int64
}

func (f *finder) byRarity(terms match.Query) (counted []countedPhrase) {
	for _, phrase := range terms {
		c := countedPhrase{Phrase: phrase}
		f.row([]any{&c.sections, &c.reach}, `SELECT count(*), coalesce(max(rowid), 0)
			FROM (SELECT rowid FROM text_words WHERE text_words MATCH ?1
			AND (?2 = '' OR `+itemOfRow+` IN (SELECT value FROM json_each(?2)))
				LIMIT ?3)`, phrase.Expr(), f.within, manySections)
		counted = append(counted, c)
	}
	slices.SortStableFunc(counted, func(a, b countedPhrase) int {
		return cmp.Or(a.sections-b.sections, cmp.Compare(b.reach, a.reach))
	})
	return counted
}

// consider lists the item of an index's row, if it is new and wanted.
func (f *finder) consider(row int64) (listed bool) {
	id := row >> sectionBits
	if f.seen[id] {
		return false
	}
	f.seen[id] = true
	item, found := f.head(id)
	identity := string(item.Kind) + " " + cmp.Or(item.urlKey(), item.Title)
	if !found || item.Kind != Pin && f.listed[identity] || f.query.Accept != nil && !f.query.Accept(item) {
		return false
	}
	used := f.latestEntry(id)
	if used.Item.ID == 0 && item.Collection == 0 {
		return false
	}
	f.listed[identity] = true
	if item.Kind == Pin && f.query.ExtraPins && f.extra < 2*f.query.Limit {
		f.extra++
	}
	if item.Pinned == PinnedPage {
		f.listed[string(Page)+" "+item.urlKey()] = true
	}
	entry := Entry{Item: item, Session: used.Session, At: cmp.Or(used.At, item.StoredAt)}
	f.hits = append(f.hits, Hit{Entry: entry, Partial: f.partial, row: row, terms: f.terms})
	return true
}

// quote gives a hit its place and snippet, and returns the text that it took that from.
func (f *finder) quote(hit *Hit) string {
	closestAt := hit.MatchOffset
	if hit.Closest {
		hit.row, hit.terms = f.rowAt(hit.Item.ID, closestAt), nil
	}
	page, section := f.sectionOf(hit.row, hit)
	if hit.Closest {
		section.Start = min(section.Start+max(closestAt-hit.MatchOffset, 0), section.End)
		hit.MatchOffset = closestAt
	}
	text := section.Of(page.Masked())
	snippet := hit.terms.Snippet(text, f.query.SnippetBytes)
	hit.Snippet, hit.MatchOffset = snippet.Text, hit.MatchOffset+snippet.Offset
	// A snippet may start within a URL, where its credential could no longer be told.
	shown := markdown.Unmask(text)
	if safe := wire.MaskCredentialsInProse(shown); safe != shown {
		hit.Snippet = hit.terms.Snippet(safe, f.query.SnippetBytes).Text
	}
	hit.Snippet, hit.Heading = clean.Text(hit.Snippet), clean.Text(hit.Heading)
	return text
}

// sectionOf loads the text of an index's row, and tells the hit where that is.
func (f *finder) sectionOf(row int64, hit *Hit) (*markdown.Document, markdown.Range) {
	// A section may start inside a long block. The first one under its heading never does, so the text is read from there.
	const query = `SELECT start, heading, fragment, coalesce(extra ->> 'contentType', ''), origin,
			substr(CAST(text AS BLOB), origin + 1, start + length - origin)
		FROM bodies, (SELECT *, (SELECT start FROM sections WHERE id = 1 + coalesce(
			(SELECT id FROM sections WHERE id BETWEEN ?1 & ~?3 AND ?1 AND heading != s.heading ORDER BY id DESC LIMIT 1),
			?1 & ~?3)) AS origin FROM sections s WHERE id = ?1)
		WHERE item = ?2`
	item, origin := hit.Item, 0
	columns := []any{&hit.MatchOffset, &hit.Heading, &hit.Fragment, &item.ContentType, &origin, &item.Text}
	if f.row(columns, query, row, item.ID, maxSections) {
		return item.Page().Document().Around(markdown.Range{Start: hit.MatchOffset - origin, End: len(item.Text)})
	}
	f.load(&item)
	whole := item.searchable()
	return whole, whole.Whole()
}

func (w *txn) jsonOf(value any) string {
	encoded, err := json.Marshal(value)
	w.fail(err)
	return string(encoded)
}
