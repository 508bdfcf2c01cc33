package services_test

import (
	"fmt"
	"slices"
	"testing"

	"forage/providers"
	"forage/teatest/fake"
)

// allResults follows a search to its end.
func allResults(t *testing.T, s subject, query providers.Query) (urls []string) {
	t.Helper()
	for range 30 {
		results, err := s.Search(t.Context(), s.access, query)
		if err != nil || len(results.Hits) > query.Count {
			t.Fatalf("after %d results: got %+v, %v", len(urls), results, err)
		}
		for _, hit := range results.Hits {
			urls = append(urls, hit.URL)
		}
		query.After = results.More
		if query.After == nil {
			return urls
		}
	}
	t.Fatal("the results never end")
	return nil
}

func urlsOf(hits []fake.Hit) (urls []string) {
	for _, hit := range hits {
		urls = append(urls, hit.URL)
	}
	return urls
}

func TestEveryProviderGivesItsNextPageWithoutRepeats(t *testing.T) {
	eachService(t, "search", func(t *testing.T, s subject) {
		hits := manyHits(33)
		s.SetHits(hits...)
		if most := s.MostResults; most > 0 {
			hits = hits[:min(most, len(hits))]
		}
		for _, count := range []int{4, 7, 20} {
			if got := allResults(t, s, providers.Query{Text: "tides", Count: count}); !slices.Equal(got, urlsOf(hits)) {
				t.Errorf("by %d: got %v", count, got)
			}
		}
		stored := providers.CursorAfter([]providers.Result{{URL: hits[0].URL}, {URL: hits[1].URL}})
		if got := allResults(t, s, providers.Query{Text: "tides", Count: 5, After: stored}); !slices.Equal(got,
			urlsOf(hits[2:])) {
			t.Errorf("after a stored page: got %v", got)
		}
	})
}

func TestHitsThatWerePaidForAreNotBoughtAgain(t *testing.T) {
	s := start(t, "serper")
	s.SetHits(manyHits(20)...)
	allResults(t, s, providers.Query{Text: "tides", Count: 5})
	if got := len(s.Requests()); got != 3 {
		t.Errorf("two pages and the empty one took %d requests", got)
	}
}

func TestLaterPagesKeepTheQueryThatGaveTheFirst(t *testing.T) {
	s := start(t, "searxng")
	s.SetHits(manyHits(15)...)
	s.Next(fake.Empty)
	got := allResults(t, s, providers.Query{Text: "tides", Count: 10, Include: []string{"example.org"}})
	for _, request := range s.Requests()[1:] {
		if request.Query != "tides" || len(got) != 15 {
			t.Errorf("asked for %q, and got %d in all", request.Query, len(got))
		}
	}
}

func TestSerpApiStartsWhereItsVendorSays(t *testing.T) {
	s := start(t, "serpapi")
	s.SetHits(manyHits(30)...)
	s.Next(fake.Reply(200, `{"organic_results":[{"link":"https://a.org/"}],`+
		`"serpapi_pagination":{"next":"https://serpapi.com/search.json?q=tides&start=8"}}`))
	allResults(t, s, providers.Query{Text: "tides", Count: 10})
	var starts []any
	for _, request := range s.Requests() {
		starts = append(starts, request.Fields["start"])
	}
	if got := fmt.Sprint(starts); got != "[<nil> 8 18 28]" {
		t.Errorf("started at %s", got)
	}
}
