package services

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// rawHit is one result under any of the names that services give its parts.
type rawHit struct {
	Title, URL, Link              looseString
	Snippet, Description, Content looseString
	Text                          looseString
	Highlights                    []looseString
	Date, PublishedDate, Age      looseString
	Published                     looseString `json:"published_date"`
	PageAge                       looseString `json:"page_age"`
}

// toResults gathers the hits of a service that applied the recency filter itself.
func toResults(hits []rawHit) providers.Results {
	results := providers.Results{RecencyApplied: true}
	for _, h := range hits {
		var highlights []string
		for _, highlight := range h.Highlights {
			highlights = append(highlights, string(highlight))
		}
		results.Hits = append(results.Hits, providers.Result{
			Title: string(h.Title),
			URL:   string(cmp.Or(h.URL, h.Link)),
			Snippet: cmp.Or(string(cmp.Or(h.Snippet, h.Description, h.Content)), strings.Join(highlights, " … "),
				string(h.Text)),
			PublishedAt: string(cmp.Or(h.Date, h.PublishedDate, h.Published, h.PageAge, h.Age)),
		})
	}
	return results
}

// truncateSnippets cuts the snippets of a service that may send whole pages in their place.
func truncateSnippets(r providers.Results) providers.Results {
	for i, hit := range r.Hits {
		r.Hits[i].Snippet = clean.Cut(wire.Redact(clean.Line(hit.Snippet)), 600)
	}
	return r
}

// withOperators is the query's text with its domain filters as site: operators.
func withOperators(q providers.Query) string {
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

// abbreviate writes r as a prefix and its first letter (qdr:w, pw), as most services do.
func abbreviate(r providers.Recency, prefix string) string {
	if r == "" {
		return ""
	}
	return prefix + string(r[:1])
}

// truncateQuery cuts a query to a service's limits, with a note if it had to.
func truncateQuery(query string, characters, words int) (fitted string, notes []string) {
	all := strings.Fields(query)
	runes := []rune(strings.Join(all[:min(len(all), words)], " "))
	if len(all) <= words && len(runes) <= characters {
		return query, nil
	}
	limit := fmt.Sprint(characters, " characters")
	if len(runes) <= characters {
		limit = fmt.Sprint(words, " words")
	}
	runes = runes[:min(len(runes), characters)]
	return string(runes), []string{
		fmt.Sprintf("The query is too long for this provider, whose limit is %s. It saw only the first %d characters.",
			limit, len(runes)),
	}
}

// quotaLeft describes what is left of a quota; a nil count means that the service did not say.
func quotaLeft(count *float64, unit string) string {
	if count == nil {
		return ""
	}
	return humanize.Comma(int64(max(*count, 0))) + " " + unit + " left"
}

// checkBySearch is the check of a service that has no cheaper call.
func checkBySearch(ctx context.Context, searcher providers.Searcher, access providers.Access) (string, error) {
	_, err := searcher.Search(ctx, access, providers.Query{Text: "example", Count: 1})
	return "", err
}

// following is the page after one that held these hits, or nil if it was empty.
func following[Hit any](p providers.Position, hits []Hit) *providers.Position {
	if len(hits) == 0 {
		return nil
	}
	p.Page, p.Offset = p.Page+1, p.Offset+len(hits)
	return &p
}

// billedPages is the fewest pages that can hold the count: a page more would cost the user a credit.
func billedPages(q providers.Query) int {
	return (q.Count + providers.PageSize - 1) / providers.PageSize
}

// textAt is the query's text as the page at a position is asked for.
func textAt(q providers.Query, at providers.Position) string {
	if at.WithoutOperators {
		return q.Text
	}
	return withOperators(q)
}

// readPages is Query.ReadPages for hits as services send them.
func readPages(
	query providers.Query, limit int, read func(at providers.Position) ([]rawHit, *providers.Position, error),
) (providers.Results, error) {
	return query.ReadPages(limit, func(at providers.Position) ([]providers.Result, *providers.Position, error) {
		hits, next, err := read(at)
		return toResults(hits).Hits, next, err
	})
}
