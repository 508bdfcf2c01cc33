package library

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/engine/library/internal/sketch"
	"forage/engine/meaning"
	"forage/providers"
)

// word is the nth most common word of a made-up language.
func word(n uint64) string {
	var out []byte
	for n += 400; n > 0; n /= 100 {
		out = append(out, "bcdfghjklmnprstvwxyz"[n%20], "aeiou"[n/20%5])
	}
	return string(out)
}

// prose is seeded text whose words follow Zipf's law, as real ones do.
func prose(seed, count int) string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(uint64(seed), 1)), 1.1, 2, 100_000)
	var text strings.Builder
	for range count {
		text.WriteString(word(zipf.Uint64()) + " ")
	}
	return text.String()
}

// article is a page of 1,000 words under five headings.
func article(seed int) string {
	var text strings.Builder
	for part := range 5 {
		fmt.Fprintf(&text, "## %s\n\n%s\n\n", heading(5*seed+part), prose(5*seed+part, 200))
	}
	return text.String()
}

func heading(seed int) string { return strings.Join(keywords(prose(-seed-1, 60), 3), " ") }

// grammar is how many of the commonest words do the work of "the" and "of", which nobody searches by.
// They are half of all text.
const grammar = 100

// keywords takes the first words of a text that are not grammar.
func keywords(text string, count int) []string {
	rest := slices.DeleteFunc(strings.Fields(text), func(w string) bool { return slices.Contains(grammarWords(), w) })
	return rest[:min(count, len(rest))]
}

var grammarWords = sync.OnceValue(func() (all []string) {
	for n := range uint64(grammar) {
		all = append(all, word(n))
	}
	return all
})

var benchDir = flag.String("library", "",
	"a folder in which BenchmarkScale also builds, once, a library of 100,000 pages")

// ofSize fills a library up to that many pages: 1,000 of history, 20 to a session with a pin each,
// and the rest in collections of 5,000.
func ofSize(b *testing.B, dir string, pages int) *Store {
	const history, batch = 1000, 200
	s := openIn(b, dir)
	stored := int(must(read(ctx, s, func(w *txn) int64 {
		return w.number(`SELECT count(*) FROM items WHERE kind = 'page'`)
	})))
	for ; stored < min(history, pages); stored++ {
		s.Append(Who{Agent: true, Session: fmt.Sprint(stored / 20)},
			pageEntry(fmt.Sprint(stored), heading(-stored), article(stored)))
		if stored%20 == 0 {
			must(s.Pin(ctx, Item{Pinned: PinnedPassage, URL: site(fmt.Sprint(stored)), Body: Body{Text: prose(stored, 40)}}))
		}
	}
	for stored < pages {
		manual := must(s.Collections.Add(ctx, Collection{Name: fmt.Sprint("manual-", stored)}))
		crawl := must(s.Collections.StartCrawl(ctx, manual.ID, manual.Rules))
		for end := min(stored+5000, pages); stored < end; {
			var results []CrawlResult
			for ; len(results) < batch && stored < end; stored++ {
				results = append(results, keptPage(fmt.Sprint(stored), heading(-stored), article(stored)))
			}
			must(crawl.Save(ctx, results))
		}
		must(crawl.Commit(ctx, true))
	}
	makeUpVectors(b, s)
	check(b, s.Close(context.Background(), nil))
	return openIn(b, dir)
}

// makeUpVectors gives each page that lacks them 30 units, as many as real text of its size has.
func makeUpVectors(b *testing.B, s *Store) {
	var vectors []meaning.Vector
	for n := range uint64(4096) {
		vectors = append(vectors, randomVector(n))
	}
	for _, unread := range must(s.unreadPages(ctx, 0)) {
		page := must(read(ctx, s, func(w *txn) Item { page, _ := w.head(unread.id); return page }))
		made := new(sketch.Page)
		for n := range 30 {
			made.Add(n*unread.bytes/30, vectors[rand.N(len(vectors))])
		}
		_, err := s.saveVectors(ctx, page, pageVectors{0, made.Summary(page.ID), made.Units})
		check(b, err)
	}
}

// BenchmarkScale runs each read at 1,000 and at 10,000 pages of 1,000 words, and with -library at 100,000.
func BenchmarkScale(b *testing.B) {
	dir := b.TempDir()
	for _, pages := range []int{1_000, 10_000, 100_000} {
		if *benchDir != "" {
			dir = filepath.Join(*benchDir, fmt.Sprint(pages))
		} else if pages > 10_000 {
			return
		}
		b.Run(fmt.Sprint("pages=", pages), func(b *testing.B) { benchmarkReads(b, ofSize(b, dir, pages), pages) })
	}
}

func benchmarkReads(b *testing.B, s *Store, pages int) {
	b.Logf("%d pages take %d MB", pages, s.History.Size()>>20)
	// Each query is made of some page's own words, so common words come up as often as they do in text.
	fromText := func(count int) func(int) string {
		return func(n int) string { return strings.Join(keywords(prose(n*7919%(5*pages), 200), count), " ") }
	}
	kinds := []struct {
		name  string
		query func(n int) string
	}{
		{"word", fromText(1)}, {"two", fromText(2)}, {"three", fromText(3)}, {"question", func(n int) string {
			return fromText(4)(n) + " " + fromText(2)(n+1)
		}},
		{"heading", func(n int) string { return heading(n * 7919 % (5 * pages)) }},
		{"unfinished", func(n int) string { text := fromText(2)(n); return text[:len(text)-1] }},
	}
	// Pins would fill the list for a common word, and hide what its pages cost.
	isPage := func(item Item) bool { return item.Kind == Page }
	var embed Embed
	search := func(name string, query func(int) string) {
		b.Run("search-"+name, func(b *testing.B) {
			var took []time.Duration
			for n := 0; b.Loop(); n++ {
				text, start := query(n), time.Now()
				hits := must(s.History.Find(ctx, Query{
					Text: text, Limit: 10, SnippetBytes: 300, Accept: isPage, Embed: embed,
				}))
				took = append(took, time.Since(start))
				if len(hits) == 0 {
					b.Fatal("nothing found for ", text)
				}
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		})
	}
	search("mixed", func(n int) string { return kinds[n%len(kinds)].query(n) })
	for _, kind := range kinds {
		search(kind.name, kind.query)
	}
	search("every-section", func(int) string { return word(0) })
	embed = new(fakeModel).embed
	search("meaning", func(n int) string { return "how is " + fromText(4)(n) + " in " + fromText(2)(n+1) })
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			must(s.Sessions.List(ctx, 50))
			must(s.History.Timeline(ctx, 0, 100))
			must(s.Collections.List(ctx))
		}
	})
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s := New(filepath.Dir(s.path))
			must(s.Sessions.Current(ctx))
			s.History.Recent(ctx, Search)
			check(b, s.Close(context.Background(), nil))
		}
	})
	// The text is scrubbed behind the reply, while the next is deleted.
	b.Run("delete", func(b *testing.B) {
		for n := 0; b.Loop(); n++ {
			b.StopTimer()
			id := s.Append(person, pageEntry("deleted", "Deleted", article(n))).ItemID(ctx)
			b.StartTimer()
			check(b, s.History.Delete(ctx, id))
		}
	})
}

// BenchmarkSearchCall is the library's whole share of an uncached search, the write behind the reply included.
func BenchmarkSearchCall(b *testing.B) {
	s := fresh(b)
	s.Limit(500 << 20)
	results := make([]providers.Result, 5)
	for i := range results {
		results[i] = providers.Result{Title: prose(i, 6), URL: site(fmt.Sprint(i)), Snippet: prose(i, 30)}
	}
	for n := 0; b.Loop(); n++ {
		query := fmt.Sprint("query ", n)
		s.History.Recall(ctx, Search, query, anyItem)
		s.Limits(ctx, "tavily")
		s.Append(agent, Entry{Item: Item{Kind: Search, Key: query, Title: query, Body: Body{Results: results}}})
	}
}
