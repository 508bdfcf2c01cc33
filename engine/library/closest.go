package library

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"forage/engine/library/internal/match"
	"forage/engine/library/internal/sketch"
	"forage/engine/meaning"
	"forage/engine/passages"
	"forage/providers/markdown"
)

const (
	// The units of so many pages are compared with a question: those that its words find, and the closest as wholes.
	pagesByWords, pagesByMeaning = 50, 200
	// What the best match by words adds to a page's closeness, and what having every word adds to that.
	wordsWeight, everyWordWeight = 0.1, 0.08
	// A page probably has no answer if it is under weakPage as a whole, and its best unit is under weakUnit.
	weakPage, weakUnit = 0.4, 0.5
	// Among fewer than largeLibrary pages less is close by chance, so those fall by sizeWeight times the logarithm of
	// how many times fewer there are.
	largeLibrary, sizeWeight = 1500, 0.014
	// So many pages that have some of the words, and no vectors yet, are judged on the spot by their best section.
	pagesOnTheSpot = 3
	// minCloseness is what a page needs to be listed for its meaning alone.
	minCloseness = 0.2
)

// isSure reports that the words have found what was meant. A sentence can have all its words in a section by chance.
func (f *finder) isSure(typed match.Query) bool {
	return len(f.hits) > 0 && (f.foundAsTyped || !typed.IsSentence())
}

// question is nil if the search must go by words alone.
func (f *finder) question(typed match.Query) *meaning.Vector {
	isLiteral := typed.IsLiteral() || passages.IsMostlyNames(f.query.Text)
	if f.query.Embed == nil || f.isSure(typed) || isLiteral || !meaning.IsReadable(f.query.Text) ||
		f.number(`SELECT 1 FROM page_vectors WHERE edition = ? AND summary IS NOT NULL LIMIT 1`, edition) == 0 {
		return nil
	}
	return f.vectorOf(f.query.Text)
}

// vectorOf is nil with no model. Then the words answer.
func (f *finder) vectorOf(text string) *meaning.Vector {
	vectors, err := f.query.Embed(f.ctx, []string{text})
	if err != nil {
		f.fail(f.ctx.Err())
		return nil
	}
	return &vectors[0]
}

// collectClosest ranks pages by their meaning and their words together.
func (f *finder) collectClosest(typed match.Query, vector *meaning.Vector) {
	question := sketch.NewQuestion(*vector)
	var closest []int64
	var ordering errgroup.Group
	ordering.Go(func() (err error) {
		closest, err = f.closestPages(question)
		return err
	})
	f.collectAnyWords(typed)
	byWords := len(f.hits)
	f.limit = len(f.pages) + max(f.query.Limit, pagesByMeaning)
	f.fail(ordering.Wait())
	for _, id := range closest {
		if f.full() || f.err != nil {
			break
		}
		f.consider(id<<sectionBits, anyItem)
	}
	slack := sizeWeight * math.Log(largeLibrary/float64(min(max(len(closest), 5), largeLibrary)))
	var ranked []Hit
	var unjudged []int
	onTheSpot := 0
	for i, hit := range f.hits {
		closeness, judged := f.closenessOf(hit, question)
		if !judged && i < byWords && hit.Partial && hit.Item.Kind == Page && onTheSpot < pagesOnTheSpot {
			onTheSpot++
			closeness, judged = f.closenessOfSection(hit, vector)
		}
		switch {
		case judged:
			hit.judge(closeness, slack)
			if i < byWords || hit.score >= minCloseness {
				ranked = append(ranked, hit)
			}
		case i < byWords:
			unjudged = append(unjudged, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	ranked = f.withUnjudged(ranked, unjudged)
	// Guesses are worth nothing beside a whole match, or when they have not one word in common with the query.
	if len(ranked) > 0 && (!ranked[0].Partial || byWords == 0) {
		ranked = slices.DeleteFunc(ranked, func(hit Hit) bool { return hit.Weak })
	}
	f.hits = ranked
}

// collectAnyWords adds the pages that match best by some of the words.
func (f *finder) collectAnyWords(typed match.Query) {
	f.limit = max(f.limit, pagesByWords)
	f.collectPartial(typed, withAnyUncommonWord)
	if !f.full() {
		return
	}
	// The pages that are left out match nearly as well as the last, so words count only for what they add to that.
	least := f.hits[len(f.hits)-1].score
	for i := range f.hits {
		f.hits[i].score = max(f.hits[i].score-least, 0)
	}
}

// withAnyUncommonWord does not favour the rarest, which in a person's own words is often there by chance.
func withAnyUncommonWord(pieces []countedPhrase) string {
	var uncommon match.Query
	for i, piece := range pieces {
		if i == 0 || piece.sections < manySections {
			uncommon = append(uncommon, piece.Phrase)
		}
	}
	return uncommon.AnyExpr()
}

// closenessOf reports false for what the model has not read: a pin, a page in another language, or one whose words
// match where the model may not have come yet.
func (f *finder) closenessOf(hit Hit, question *sketch.Question) (_ sketch.Closeness, judged bool) {
	v, _ := f.vectors(hit.Item)
	if len(v.units) == 0 || v.unread > 0 && !hit.Partial {
		return sketch.Closeness{}, false
	}
	return question.Compare(v.units), true
}

// closenessOfSection has the model read the section that matches. A few words in common must not put a page first.
func (f *finder) closenessOfSection(hit Hit, question *meaning.Vector) (_ sketch.Closeness, judged bool) {
	text := markdown.Unmask(f.quote(&hit))
	if !meaning.IsReadable(text) {
		return sketch.Closeness{}, false
	}
	vector := f.vectorOf(hit.Section() + ": " + text)
	if vector == nil {
		return sketch.Closeness{}, false
	}
	cosine := float64(vector.Dot(question))
	return sketch.Closeness{Page: cosine, Unit: cosine, Offset: hit.MatchOffset}, true
}

// judge scores a hit by its meaning too.
func (hit *Hit) judge(closeness sketch.Closeness, slack float64) {
	hit.score = closeness.Page + wordsWeight*hit.score
	if hit.Partial {
		hit.Closest, hit.MatchOffset = true, closeness.Offset
		hit.Weak = closeness.Page < weakPage-slack && closeness.Unit < weakUnit-slack
	} else {
		hit.score += everyWordWeight
	}
}

// withUnjudged puts some hits back in the places that their words gave them.
func (f *finder) withUnjudged(ranked []Hit, places []int) []Hit {
	hasClosePage := len(ranked) > 0 && !ranked[0].Weak
	for _, place := range places {
		hit := f.hits[place]
		// A pin that has only some of the words is no better than that page.
		if hasClosePage && hit.Item.Kind == Pin && hit.Partial {
			place++
		}
		ranked = slices.Insert(ranked, min(place, len(ranked)), hit)
	}
	return ranked
}

// closestPages orders every page by its summary. It uses a txn of its own, so that it can run beside the words.
func (f *finder) closestPages(question *sketch.Question) (ids []int64, _ error) {
	// Having SQLite join them is quicker than reading each row.
	query := `SELECT CAST(group_concat(summary, '') AS BLOB) FROM page_vectors WHERE octet_length(summary) = ?`
	args := []any{sketch.SummaryBytes}
	if f.within != "" {
		query, args = query+` AND item IN (SELECT value FROM json_each(?))`, append(args, f.within)
	}
	var summaries []byte
	w := txn{ctx: f.ctx, db: f.db}
	w.row([]any{&summaries}, query, args...)
	return question.Order(summaries), w.err
}

// rowAt is the section in which an offset of an item lies.
func (w *txn) rowAt(item int64, offset int) int64 {
	first := item << sectionBits
	return max(first, w.number(`SELECT max(id) FROM sections WHERE id BETWEEN ? AND ? AND start <= ?`,
		first, first+maxSections, offset))
}
