package providers

import (
	"context"
	"net/http"
	"strings"

	"forage/providers/wire"
)

type serperAPI struct{ service }

func serper() Provider {
	api := serperAPI{service{name: "serper", label: "Serper", origin: "https://google.serper.dev", keyHeader: "X-Api-Key", classify: classifySerper}}
	return api.provider(api, Provider{KeyURL: "https://serper.dev", SearchHint: "Google results"})
}

const serperPatternRefused = "Serper's free plan refuses this query. Remove its quotes and operators, or use another provider."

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

func (s serperAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	read := func(at position) ([]rawHit, *position, error) {
		// With no "num": above 10 it makes free accounts refuse operators.
		body := fields{"q": query.textAt(at)}.optional("tbs", query.Recency.abbreviate("qdr:"))
		if at.page > 0 {
			body["page"] = at.page + 1
		}
		var answer struct{ Organic []rawHit }
		err := s.post(ctx, access, "/search", body, &answer)
		return answer.Organic, at.following(answer.Organic), err
	}
	results, err := query.readPages(query.billedPages(), read)
	if err != nil && err.Error() == serperPatternRefused && query.hasDomains() {
		query.from = position{withoutOperators: true}
		return query.readPages(query.billedPages(), read)
	}
	return results, err
}

func (s serperAPI) Check(ctx context.Context, access Access) (string, error) {
	var answer struct{ Balance *float64 }
	err := s.get(ctx, access, "/account", nil, &answer)
	return quotaLeft(answer.Balance, "credits"), err
}
