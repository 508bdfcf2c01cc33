package library

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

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

// BenchmarkScale runs each read at 1,000 and at 10,000 pages of 1,000 words, 20 to a session.
func BenchmarkScale(b *testing.B) {
	dir, stored := b.TempDir(), 0
	s := openIn(b, dir)
	for _, pages := range []int{1_000, 10_000} {
		for ; stored < pages; stored++ {
			s.Append(Who{Agent: true, Session: fmt.Sprint(stored / 20)}, pageEntry(fmt.Sprint(stored), prose(-stored, 6), prose(stored, 1000)))
			if stored%20 == 0 {
				must(s.PinContext(ctx, Item{Pinned: PinnedPassage, URL: site(fmt.Sprint(stored)), Body: Body{Text: prose(stored, 40)}}))
			}
		}
		check(b, s.Close())
		s = openIn(b, dir)
		b.Logf("%d pages take %d MB", pages, s.Size()>>20)
		run := func(name string, do func()) {
			b.Run(fmt.Sprintf("%s/pages=%d", name, pages), func(b *testing.B) {
				for b.Loop() {
					do()
				}
			})
		}
		for _, c := range [][2]string{
			{"commonest", word(0)}, {"common", word(150)}, {"two", word(150) + " " + word(400)}, {"rare", word(3000)},
			{"phrase", `"` + word(5) + " " + word(9) + `"`}, {"begun", word(150)[:3]},
		} {
			run("search-"+c[0], func() {
				if len(must(s.FindContext(ctx, Query{Text: c[1], Limit: 30, SnippetBytes: 160, Searches: true}))) == 0 {
					b.Fatal("nothing found")
				}
			})
		}
		run("list", func() { must(s.SessionsContext(ctx, 50)); must(s.TimelineContext(ctx, 0, 100)) })
		run("open", func() {
			s := New(dir)
			must(s.CurrentContext(ctx))
			must(s.TimelineContext(ctx, 0, 100))
			check(b, s.Close())
		})
		run("delete", func() { check(b, s.DeleteContext(ctx, must(s.TimelineContext(ctx, 0, 1))[0].Item.ID)) })
	}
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
		s.RecallContext(ctx, Search, query, anyItem)
		s.AccountContext(ctx, "tavily", "").Reserve(b.Context())
		s.Append(agent, Entry{Item: Item{Kind: Search, Key: query, Title: query, Body: Body{Results: results}}})
	}
}
