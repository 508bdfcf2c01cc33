package services

import (
	"cmp"
	"context"

	"forage/providers"
	"forage/providers/internal/sites"
)

// stackExchangeAPI searches the API through which direct reads questions, and shares its limit.
type stackExchangeAPI struct{}

func StackExchange() providers.Provider {
	return service{name: "stackexchange", label: "Stack Exchange"}.provider(stackExchangeAPI{}, providers.Provider{
		KeyURL: "https://stackapps.com/apps/oauth/register", Keyless: true,
		SearchHint: "Stack Overflow; a sister site by domains",
	})
}

func (stackExchangeAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	// Its pages are counted, so their size must not change. A large one saves requests, of which a day has 300.
	query.From.Size = cmp.Or(query.From.Size, min(max(query.Count, 2*providers.PageSize), 100))
	return query.ReadPages(1, func(at providers.Position) ([]providers.Result, *providers.Position, error) {
		answer, err := sites.SearchStackExchange(ctx, access, query)
		if !answer.More {
			return answer.Hits, nil, err
		}
		return answer.Hits, following(at, answer.Hits), err
	})
}

func (stackExchangeAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	answer, err := sites.SearchStackExchange(ctx, access,
		providers.Query{Text: "example", From: providers.Position{Size: 1}})
	return quotaLeft(answer.Remaining, "requests"), err
}
