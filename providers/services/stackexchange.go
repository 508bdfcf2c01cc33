package services

import (
	"cmp"
	"context"
	"time"

	"forage/providers"
	"forage/providers/internal/paced"
	"forage/providers/internal/sites"
	"forage/providers/wire"
)

// stackExchangeAPI searches the API through which direct reads questions, and shares its limit.
type stackExchangeAPI struct{}

const usualStackSite = "stackoverflow"

// StackExchange is the catalog's record of that service.
func StackExchange() providers.Provider {
	return service{name: "stackexchange", label: "Stack Exchange"}.provider(stackExchangeAPI{}, providers.Provider{
		KeyURL: "https://stackapps.com/apps/oauth/register", Keyless: true,
		SearchHint: "Stack Overflow questions; a sister site by domains",
	})
}

func (stackExchangeAPI) ask(ctx context.Context, access providers.Access, query sites.StackQuery) (sites.StackResults, error) {
	return sites.SearchStackExchange(ctx, sites.Visit{Policy: wire.Exempt(), Account: sites.Account{
		BaseURL: access.BaseURL, Key: access.Key, Pacer: func(string) paced.Pacer { return access.Pacer },
	}}, query)
}

func (s stackExchangeAPI) Search(ctx context.Context, access providers.Access, query providers.Query) (providers.Results, error) {
	// The API takes one site, which is the first that the domain filter names.
	var site string
	for _, domain := range query.Include {
		site = cmp.Or(site, sites.StackExchangeSite(domain))
	}
	// Its pages are counted, so their size must not change. A large one saves requests, of which a day has 300.
	query.From.Size = cmp.Or(query.From.Size, min(max(query.Count, 2*providers.PageSize), 100))
	ask := sites.StackQuery{Site: cmp.Or(site, usualStackSite), Text: query.Text, Size: query.From.Size}
	if query.Recency != "" {
		ask.Since = time.Now().Add(-query.Recency.Span())
	}
	return readPages(query, 1, func(at providers.Position) (hits []rawHit, next *providers.Position, err error) {
		ask.Page = at.Page + 1
		answer, err := s.ask(ctx, access, ask)
		for _, q := range answer.Questions {
			hits = append(hits, rawHit{Title: looseString(q.Title), URL: looseString(q.URL), Snippet: looseString(q.Summary), Date: looseString(q.Asked)})
		}
		if answer.More {
			next = following(at, hits)
		}
		return hits, next, err
	})
}

func (s stackExchangeAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	answer, err := s.ask(ctx, access, sites.StackQuery{Site: usualStackSite, Text: "example", Size: 1})
	return quotaLeft(answer.Remaining, "requests"), err
}
