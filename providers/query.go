package providers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/clean"
	"forage/providers/wire"
)

// pageSize is about how many hits the services that page put on one.
const pageSize = 10

// hit is one result under any of the names that services give its parts.
type hit struct {
	Title, URL, Link              text
	Snippet, Description, Content text
	Highlights                    []text
	Date, PublishedDate, Age      text
	Published                     text `json:"published_date"`
	PageAge                       text `json:"page_age"`
}

// found gathers the hits of a service that applied the recency filter itself.
func found(hits []hit) Results {
	results := Results{RecencyApplied: true}
	for _, h := range hits {
		var highlights []string
		for _, highlight := range h.Highlights {
			highlights = append(highlights, string(highlight))
		}
		results.Hits = append(results.Hits, Result{
			Title:       string(h.Title),
			URL:         string(cmp.Or(h.URL, h.Link)),
			Snippet:     cmp.Or(string(cmp.Or(h.Snippet, h.Description, h.Content)), strings.Join(highlights, " … ")),
			PublishedAt: string(cmp.Or(h.Date, h.PublishedDate, h.Published, h.PageAge, h.Age)),
		})
	}
	return results
}

// shorten cuts the snippets of a service that may send whole pages in their place.
func (r Results) shorten() Results {
	for i, hit := range r.Hits {
		r.Hits[i].Snippet = clean.Cut(safeLine(hit.Snippet), 600)
	}
	return r
}

// paged asks for page 0, 1, … until the query has its count, a page runs short or limit pages are read.
func (q Query) paged(limit int, read func(page int) ([]hit, error)) (Results, error) {
	results := found(nil)
	for page := range max(limit, 1) {
		hits, err := read(page)
		if err != nil && page > 0 && !errors.Is(err, context.Canceled) {
			results.Notes = append(results.Notes, "Further results are missing: "+wire.AsError(err).Message)
			break
		}
		if err != nil {
			return Results{}, err
		}
		results.Hits = append(results.Hits, found(hits).Hits...)
		if len(hits) < pageSize/2 || len(q.sift(results).Hits) >= q.Count {
			break
		}
	}
	return results, nil
}

// billedPages is the fewest pages that can hold the count: a page more would cost the user a credit.
func (q Query) billedPages() int { return (q.Count + pageSize - 1) / pageSize }

// withOperators is the query's text with its domain filters as site: operators.
func (q Query) withOperators() string {
	words := []string{q.Text}
	if len(q.Include) == 1 {
		words = append(words, "site:"+q.Include[0])
	} else if len(q.Include) > 1 {
		words = append(words, "(site:"+strings.Join(q.Include, " OR site:")+")")
	}
	for _, domain := range q.Exclude {
		words = append(words, "-site:"+domain)
	}
	return strings.Join(words, " ")
}

// spell writes r as a prefix and its first letter (qdr:w, pw), as most services do.
func (r Recency) spell(prefix string) string {
	if r == "" {
		return ""
	}
	return prefix + string(r[:1])
}

// fit cuts a query to a service's limits, with a note if it had to.
func fit(query string, characters, words int) (fitted string, notes []string) {
	all := strings.Fields(query)
	runes := []rune(strings.Join(all[:min(len(all), words)], " "))
	if len(all) <= words && len(runes) <= characters {
		return query, nil
	}
	runes = runes[:min(len(runes), characters)]
	return string(runes), []string{fmt.Sprintf("The query is too long for this provider, which saw only its first %d characters.", len(runes))}
}

// remaining describes what is left of a quota; a nil count means that the service did not say.
func remaining(count *float64, unit string) string {
	if count == nil {
		return ""
	}
	return humanize.Comma(int64(max(*count, 0))) + " " + unit + " left"
}

// checkBySearch is the check of a service that has no cheaper call.
func checkBySearch(ctx context.Context, searcher Searcher, access Access) (string, error) {
	_, err := searcher.Search(ctx, access, Query{Text: "example", Count: 1})
	return "", err
}
