package services

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// TinyFish searches on one host, and does the rest on another.
type tinyfishAPI struct{ search, fetch service }

func TinyFish() providers.Provider {
	search := service{
		name: "tinyfish", label: "TinyFish", origin: "https://api.search.tinyfish.ai", keyHeader: "X-Api-Key",
		classify: classifyTinyFish,
	}
	fetch := search
	fetch.origin = "https://api.fetch.tinyfish.ai"
	return search.provider(tinyfishAPI{search, fetch}, providers.Provider{
		KeyURL:     "https://agent.tinyfish.ai/api-keys",
		SearchHint: "general, live", FetchHint: "real browser, PDFs",
	})
}

func classifyTinyFish(r errorReply) *wire.Error {
	switch {
	case r.code == "INVALID_API_KEY":
		return r.badKey()
	case r.code == "INSUFFICIENT_CREDITS", r.code == "FREE_ALLOWANCE_EXHAUSTED", r.status == http.StatusPaymentRequired:
		const day = 24 * time.Hour
		r.wait = time.Until(time.Now().Truncate(day).Add(day)) // midnight UTC
		return r.outOfQuota()
	}
	return nil
}

func (t tinyfishAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	parameters := fields{"query": query.Text}.
		optional("include_domains", strings.Join(query.Include, ",")).
		optional("exclude_domains", strings.Join(query.Exclude, ","))
	if query.Recency != "" {
		parameters["recency_minutes"] = strconv.Itoa(int(query.Recency.Span().Minutes()))
	}
	const lastPage = 10
	return readPages(query, billedPages(query), func(at providers.Position) ([]rawHit, *providers.Position, error) {
		if at.Page > 0 {
			parameters["page"] = strconv.Itoa(at.Page)
		}
		var answer struct{ Results []rawHit }
		if err := t.search.get(ctx, access, "/", parameters, &answer); err != nil || at.Page == lastPage {
			return answer.Results, nil, err
		}
		return answer.Results, following(at, answer.Results), nil
	})
}

func (t tinyfishAPI) Fetch(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	body := fields{"urls": []string{target.URL.String()}, "format": "markdown", "per_url_timeout_ms": pageTimeoutMS}
	if target.Fresh {
		body["ttl"] = 0
	}
	var answer struct {
		Results []struct {
			URL, Title looseString
			FinalURL   looseString `json:"final_url"`
			Text       string
		}
		Errors []struct{ Error, Status looseString }
	}
	err := t.fetch.post(ctx, access, "/", body, &answer)
	switch {
	case err == nil && len(answer.Results) > 0:
		page := answer.Results[0]
		return providers.Page{URL: string(cmp.Or(page.FinalURL, page.URL)), Title: string(page.Title), Text: page.Text}, nil
	case err == nil && len(answer.Errors) > 0:
		return providers.Page{}, t.fetch.pageProblem(string(answer.Errors[0].Error), number(answer.Errors[0].Status))
	}
	return providers.Page{}, err
}

func (t tinyfishAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	return "", t.fetch.get(ctx, access, "/usage", fields{"limit": "1"}, new(any))
}
