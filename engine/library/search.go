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
	Text string
	Filter
	// Limit counts pages: the pins of one page, and that page itself, count once.
	Limit int
	// SnippetBytes is about how long each snippet is.
	SnippetBytes int
	// Searches adds earlier searches of the web after the rest, found by their query and results.
	Searches bool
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

// Find lists what matches: in a title or heading, then in a text, then by some of the words, then earlier searches.
// Each group is ranked whole, and led by the pins that belong to it. A page is listed once, at its best section.
// Where the words are not sure, pages are ranked again with those that are closest in meaning.
func (s History) Find(ctx context.Context, query Query) ([]Hit, error) {
	terms := match.Parse(query.Text)
	if len(terms) == 0 {
		return nil, nil
	}
	if err := s.store.finishIndexing(ctx); err != nil {
		return nil, s.store.explain(err)
	}
	return read(ctx, s.store, func(w *txn) []Hit {
		f := finder{
			txn: w, query: query, limit: query.Limit, within: w.idsIn(query.Filter), pinned: w.pinnedPages(),
			seen: map[int64]bool{}, listed: map[string]bool{}, pages: map[string]bool{},
		}
		f.collectAll(terms)
		f.keepFirst(query.Limit)
		if query.Searches {
			f.collectSearches(terms.WithoutStopWords())
		}
		for i := range f.hits {
			f.quote(&f.hits[i])
			f.showPin(&f.hits[i])
		}
		return f.hits
	})
}

type finder struct {
	*txn
	query Query
	// limit is how many pages to collect.
	limit int
	// within is a JSON list of the only items to look in, or empty.
	within string
	// pinned has the latest pin of each page that is pinned whole, by the id of each copy of the page.
	pinned map[int64]int64
	// quotes has the other pins that have every word, in the same way.
	quotes  map[int64][]int64
	terms   match.Query
	partial bool
	seen    map[int64]bool
	listed  map[string]bool
	hits    []Hit
	// pages has the pageKey of each hit.
	pages map[string]bool
	// foundAsTyped says that a heading has every word that was typed, or a text has them in that order.
	foundAsTyped bool
}

// hitsPerPage bounds a list whose pages have many pins.
const hitsPerPage = 3

func (f *finder) full() bool { return len(f.pages) >= f.limit || len(f.hits) >= hitsPerPage*f.limit }

// keepFirst cuts the list to so many pages.
func (f *finder) keepFirst(limit int) {
	all := f.hits
	f.limit, f.hits, f.pages = limit, nil, map[string]bool{}
	for _, hit := range all {
		if !f.full() || f.pages[hit.pageKey()] && len(f.hits) < hitsPerPage*limit {
			f.add(hit)
		}
	}
}

func (f *finder) add(hit Hit) { f.hits, f.pages[hit.pageKey()] = append(f.hits, hit), true }

func (h Hit) pageKey() string { return cmp.Or(h.Item.urlKey(), Address(h.Item.ID)) }

func (f *finder) collectAll(typed match.Query) {
	if typed.IsSentence() {
		f.limit = max(f.limit, pagesByWords) // so that the order by meaning does not depend on how many are asked for
	}
	f.collectWhole(typed)
	// In a sentence, a word that the library lacks is more often the asker's own than a slip.
	if len(f.hits) == 0 && !typed.IsSentence() {
		f.collectRespelled(typed)
	}
	if question := f.question(typed); question != nil {
		f.collectClosest(typed, question)
		return
	}
	if len(f.hits) == 0 && typed.IsSentence() {
		f.collectRespelled(typed)
	}
	// A match of every word of a long question may be by chance, so partial matches are added.
	if len(f.hits) == 0 || len(typed.WithoutStopWords()) > 2 && f.hits[0].Respelled == "" {
		f.collectPartial(typed, withARareWord)
	}
}

// collectWhole finds what has every word. Each step is stricter and cheaper than the next, and may fill the list.
func (f *finder) collectWhole(typed match.Query) {
	f.terms = typed.WithoutStopWords()
	all := f.terms.AllExpr()
	f.quotes = f.quotesMatching(all)
	f.collectPinHeads(all)
	var named []scoredRow
	if len(typed) > 1 && !typed.IsSentence() {
		named = f.rank(textWords, f.inHeadings(), entriesCompared)
	}
	f.collectEntries(named)
	f.foundAsTyped = f.collect(headingWords, typed.AllExpr())
	if len(typed) > len(f.terms) {
		f.collect(headingWords, all)
	}
	if len(named) > 0 {
		f.collect(textWords, f.inHeadings())
	}
	if len(typed) > 1 {
		f.collectPinTexts(typed.PhraseExpr())
		f.foundAsTyped = f.collect(textWords, typed.PhraseExpr()) || f.foundAsTyped
	}
	f.collectPinTexts(all)
	f.collect(textWords, all)
	f.collectPinsWithoutPages(all)
	if len(f.hits) == 0 && (len(f.terms) < 3 || !typed.IsSentence()) {
		f.collectBegun()
	}
}

// collectBegun takes each word for the start of one, as it is while it is being typed.
func (f *finder) collectBegun() {
	f.collectPinHeads(f.terms.PrefixExpr(pinWords.minPrefix))
	f.collect(headingWords, f.terms.PrefixExpr(headingWords.minPrefix))
	f.collectPinTexts(f.terms.PrefixExpr(pinWords.minPrefix))
	f.collect(textWords, f.terms.PrefixExpr(textWords.minPrefix))
}

func (f *finder) collectSearches(terms match.Query) {
	f.terms, f.partial = terms, false
	// A search of the library keeps no results, and would only find itself.
	ofTheWeb := func(search Item) bool { return search.Provider != "library" }
	f.collectOnly(searchWords, terms.AllExpr(), ofTheWeb)
	f.collectOnly(searchWords, terms.PrefixExpr(searchWords.minPrefix), ofTheWeb)
}

// collect ranks every match of an expression, takes the best until the list is full, and reports whether it took any.
func (f *finder) collect(in index, expr string) bool { return f.collectOnly(in, expr, anyItem) }

// collectOnly leaves the items that are not wanted to a later step.
func (f *finder) collectOnly(in index, expr string, wanted func(Item) bool) bool {
	before, best := len(f.hits), 0.0
	// Most sections lose to a better one of their own page, so many more are taken than are listed.
	for limit := 16 * f.limit; !f.full(); limit *= 16 {
		rows := f.rank(in, expr, limit)
		for _, row := range rows {
			if !f.full() && f.consider(row.id, wanted) {
				best = max(best, row.score)
				f.hits[len(f.hits)-1].score = row.score / best
				f.addQuotes(row.id)
			}
		}
		if len(rows) < limit {
			break
		}
	}
	return len(f.hits) > before
}

type scoredRow struct {
	id    int64
	score float64
}

// rank gives the best rows of an index that match.
func (f *finder) rank(in index, expr string, limit int) []scoredRow {
	rows := list(f.txn, func(r *scoredRow) []any { return []any{&r.id, &r.score} },
		`SELECT rowid, -bm25(`+in.name+`, `+in.weights+`) AS score FROM `+in.name+` WHERE `+in.name+` MATCH ?1
		AND (?2 = '' OR `+itemOfRow+` IN (SELECT value FROM json_each(?2)))
			ORDER BY score DESC, rowid DESC LIMIT ?3`, expr, f.within, limit)
	for i, row := range rows {
		if page := row.id >> sectionBits; f.pinned[page] != 0 || len(f.quotes[page]) > 0 {
			rows[i].score *= pinnedPageWeight
		}
	}
	slices.SortStableFunc(rows, func(a, b scoredRow) int { return cmp.Compare(b.score, a.score) })
	return rows
}

// manySections is how many sections a question's rarest words may bring in to be ranked.
const manySections = 2000

// collectPartial finds what has only some of the words. exprOf chooses among them, rarest first.
func (f *finder) collectPartial(typed match.Query, exprOf func([]countedPhrase) string) {
	f.terms, f.partial = typed.Pieces(), true
	if f.full() {
		return
	}
	whole := len(f.hits)
	present := slices.DeleteFunc(f.byRarity(f.terms), func(piece countedPhrase) bool { return piece.sections == 0 })
	if len(present) > 0 {
		f.collect(textWords, exprOf(present))
	}
	if whole == 0 {
		f.placePartialPins()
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
func (f *finder) consider(row int64, wanted func(Item) bool) (listed bool) {
	id := row >> sectionBits
	if f.seen[id] {
		return false
	}
	item, found := f.head(id)
	if found && !wanted(item) {
		return false
	}
	f.seen[id] = true
	identity := string(item.Kind) + " " + cmp.Or(item.urlKey(), item.Title)
	if !found || item.Kind != Pin && f.listed[identity] || !f.accepts(item) {
		return false
	}
	used := f.latestEntry(id)
	if used.Item.ID == 0 && item.Collection == 0 && f.pinned[id] == 0 {
		return false
	}
	f.listed[identity] = true
	if item.Pinned == PinnedPage {
		f.listed[string(Page)+" "+item.urlKey()] = true
	}
	if pin := f.pinned[id]; pin != 0 {
		f.seen[pin] = true // showPin lists it
	}
	entry := Entry{Item: item, Session: used.Session, At: cmp.Or(used.At, item.StoredAt)}
	f.add(Hit{Entry: entry, Partial: f.partial, row: row, terms: f.terms})
	return true
}

func (f *finder) accepts(item Item) bool { return f.query.Accept == nil || f.query.Accept(item) }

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
		if first := markdown.FirstBlock(section.Of(page.Text)); first.Kind == markdown.Fenced { // its language is no text
			section.Start += first.Offset + first.Code().Opening.Len()
		}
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
