package library

import (
	"context"
	"path"
	"regexp"
	"strings"

	"forage/engine/library/internal/match"
	"forage/engine/words"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// An index is an FTS5 table. Pins and headings have their own, so that a common word cannot bury them.
type index struct {
	name string
	// weights are bm25's, one for each column.
	weights string
	// minPrefix is how many letters must be typed before a word matches those that it begins.
	minPrefix int
}

var (
	pinWords     = index{"pin_words", "4, 1", 2}
	searchWords  = index{"search_words", "4, 1", 3}
	headingWords = index{"heading_words", "3, 1, 0.3", 2}
	textWords    = index{"text_words", "4, 0.7, 1, 0.1", 3}

	indexesOf = map[Kind][]index{
		Pin: {pinWords}, Page: {headingWords, textWords}, Answer: {headingWords, textWords}, Search: {searchWords},
	}
)

// A row of an index is an item's id and a section's number. Number zero is the item as a whole.
const (
	sectionBits = 16
	maxSections = 1<<sectionBits - 1
	// itemOfRow is the same split in SQL.
	itemOfRow = `(rowid >> 16)`
)

const headingSeparator = " › "

// sectionNumber would make "13.3.4. Deadlocks" a long heading, and so a weak match.
var sectionNumber = regexp.MustCompile(`^(?:\d+|[A-Z])\.(?:\d+\.)* `)

func termsOf(texts ...string) string { return match.Index(words.Of(strings.Join(texts, " "))) }

// An indexRow is a statement that adds one section of an item to one table. Its first parameter is the row's id.
type indexRow struct {
	number int64
	insert string
	values []any
}

func (w *txn) index(item Item) { w.insertIndexRows(item.ID, indexRowsOf(item)) }

func (w *txn) insertIndexRows(item int64, rows []indexRow) {
	for _, row := range rows {
		w.exec(row.insert, append([]any{item<<sectionBits | row.number}, row.values...)...)
	}
}

func indexRowsOf(item Item) (rows []indexRow) {
	if item.Pinned == PinnedQuestion { // it would be the best answer to itself
		return nil
	}
	var number int64
	add := func(insert string, values ...any) { rows = append(rows, indexRow{number, insert, values}) }
	// A search by prefix could spell out a credential that was indexed.
	item.Title = wire.MaskCredentials(item.Title)
	_, address, _ := strings.Cut(wire.MaskCredentials(item.URL), "://")
	if item.Kind == Pin || item.Kind == Search {
		add(`INSERT INTO `+indexesOf[item.Kind][0].name+` (rowid, head, body)
			VALUES (?, ?, ?)`, termsOf(item.Note, item.Title, address), termsOf(item.searchable().Masked()))
		return rows
	}
	const insertHeading = `INSERT INTO heading_words (rowid, title, heading, other) VALUES (?, ?, ?, ?)`
	add(insertHeading, termsOf(item.Title), "", termsOf(address))
	pageName := item.Title + " " + strings.TrimSuffix(path.Base(address), path.Ext(address))
	page := item.searchable()
	sections, from := sectionsOf(page), 0
	for i, s := range sections {
		number++
		// A title with nothing under it is read with the section that follows.
		end := s.End
		if s.readable == 0 && i+1 < len(sections) {
			end = sections[i+1].End
		}
		add(`INSERT INTO sections (id, start, length, heading, fragment)
			VALUES (?, ?, ?, ?, ?)`, s.Start, end-s.Start, strings.Join(s.Path, headingSeparator), s.Fragment)
		switch name, parts := match.IndexApart(words.Of(sectionNumber.ReplaceAllString(s.name, ""))); {
		case name == "":
		case s.namesRow:
			add(insertHeading, "", "", name+parts)
		case len(s.Path) == 1:
			add(insertHeading, name, "", parts)
		default:
			add(insertHeading, "", name, parts)
		}
		if end > s.End {
			continue
		}
		own := max(len(s.Path)-1, 0)
		body, links := termsOf(page.Masked()[from:end]), ""
		from = end
		if s.isLinkList() {
			body, links = "", body
		}
		add(`INSERT INTO text_words (rowid, heading, context, body, links) VALUES (?, ?, ?, ?, ?)`,
			termsOf(s.Path[own:]...), termsOf(pageName, strings.Join(s.Path[:own], " ")), body, links)
	}
	return rows
}

func (w *txn) unindex(item Item) {
	first := item.ID << sectionBits
	rows := append([]int64{first},
		list(w, scalar[int64], `SELECT id FROM sections WHERE id BETWEEN ? AND ?`, first, first+maxSections)...)
	for _, index := range indexesOf[item.Kind] {
		for _, row := range rows {
			w.exec(`DELETE FROM `+index.name+` WHERE rowid = ?`, row)
		}
	}
	w.exec(`DELETE FROM sections WHERE id BETWEEN ? AND ?`, first, first+maxSections)
}

// searchable is the text that an item is found by, besides its title and note.
func (i Item) searchable() *markdown.Document {
	if i.Kind != Search {
		return i.Page().Document()
	}
	var text strings.Builder
	for _, result := range i.Results {
		text.WriteString(result.Title + ": " + result.Snippet + "\n")
	}
	return markdown.Parse(text.String())
}

// finishIndexing indexes what a migration left waiting, newest first.
func (s *Store) finishIndexing(ctx context.Context) error {
	const waiting = `SELECT unindexed FROM state`
	var last int64
	if err := s.readNow(ctx, func(w *txn) { last = w.number(waiting) }); err != nil || last == 0 {
		return err
	}
	return s.writeInSteps(forIndexOnly(ctx), nil, func(w *txn) int {
		items, left := w.batch(`WHERE id <= ? ORDER BY id DESC`, w.number(waiting)), int64(0)
		for _, item := range items {
			w.unindex(item)
			left = item.ID - 1
			if w.load(&item) {
				w.index(item)
			}
		}
		w.exec(`UPDATE state SET unindexed = ?`, left)
		return len(items)
	})
}
