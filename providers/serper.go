package providers

import (
	"context"
	"net/http"
	"strings"

	"forage/providers/wire"
)

type serperAPI struct{ service }

func serper() Provider {
	api := serperAPI{service{name: "serper", label: "Serper", origin: "https://google.serper.dev", keyHeader: "X-Api-Key", explain: explainSerper}}
	return api.record(api, Provider{KeyURL: "https://serper.dev", SearchHint: "Google results"})
}

const serperPatternRefused = "Serper's free plan refuses this query. Remove its quotes and operators, or use another provider."

func explainSerper(r refusal) *wire.Error {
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
	search := func(words string) (Results, error) {
		return query.paged(query.billedPages(), func(page int) ([]hit, error) {
			// With no "num": above 10 it makes free accounts refuse operators.
			body := fields{"q": words}.optional("tbs", query.Recency.spell("qdr:"))
			if page > 0 {
				body["page"] = page + 1
			}
			var answer struct{ Organic []hit }
			err := s.post(ctx, access, "/search", body, &answer)
			return answer.Organic, err
		})
	}
	results, err := search(query.withOperators())
	if err != nil && err.Error() == serperPatternRefused && query.hasDomains() {
		return search(query.Text)
	}
	return results, err
}

func (s serperAPI) Check(ctx context.Context, access Access) (string, error) {
	var answer struct{ Balance *float64 }
	err := s.get(ctx, access, "/account", nil, &answer)
	return remaining(answer.Balance, "credits"), err
}
