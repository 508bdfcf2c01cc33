package services

import (
	"context"
	"net/http"
	"strings"

	"forage/providers"
	"forage/providers/wire"
)

type serperAPI struct{ service }

func Serper() providers.Provider {
	api := serperAPI{service{
		name: "serper", label: "Serper", origin: "https://google.serper.dev", keyHeader: "X-Api-Key",
		classify: classifySerper,
	}}
	return api.provider(api, providers.Provider{KeyURL: "https://serper.dev", SearchHint: "Google results"})
}

const serperPatternRefused = "Serper's free plan refuses this query. " +
	"Remove its quotes and operators, or use another provider."

func classifySerper(r errorReply) *wire.Error {
	switch {
	case strings.Contains(r.message, "not enough credits"):
		return r.outOfQuota()
	case strings.Contains(r.message, "query pattern not allowed"):
		return wire.Fail(wire.Schema, serperPatternRefused)
	case r.status == http.StatusForbidden:
		return r.badKey()
	}
	return nil
}

func (s serperAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	read := func(at providers.Position) ([]rawHit, *providers.Position, error) {
		// With no "num": above 10 it makes free accounts refuse operators.
		body := fields{"q": textAt(query, at)}.optional("tbs", abbreviate(query.Recency, "qdr:"))
		if at.Page > 0 {
			body["page"] = at.Page + 1
		}
		var answer struct{ Organic []rawHit }
		err := s.post(ctx, access, "/search", body, &answer)
		return answer.Organic, following(at, answer.Organic), err
	}
	results, err := readPages(query, billedPages(query), read)
	if err != nil && err.Error() == serperPatternRefused && query.HasDomains() {
		query.From = providers.Position{WithoutOperators: true}
		return readPages(query, billedPages(query), read)
	}
	return results, err
}

func (s serperAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	var answer struct{ Balance *float64 }
	err := s.get(ctx, access, "/account", nil, &answer)
	return quotaLeft(answer.Balance, "credits"), err
}
