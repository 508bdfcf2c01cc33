package providers

import (
	"context"
	"net/http"
	"time"

	"forage/providers/wire"
)

type exaAPI struct{ service }

func exa() Provider {
	api := exaAPI{service{name: "exa", label: "Exa", origin: "https://api.exa.ai", keyHeader: "X-Api-Key", classify: classifyExa}}
	return api.provider(api, Provider{
		KeyURL: "https://dashboard.exa.ai/api-keys", CheckIsBilled: true, MostResults: 100,
		SearchHint: "by meaning; papers, code", FetchHint: "stored page text",
	})
}

func classifyExa(r errorReply) *wire.Error {
	if r.status == http.StatusUnprocessableEntity {
		return r.pageStatus(0)
	}
	return nil
}

func (e exaAPI) Search(ctx context.Context, access Access, query Query) (Results, error) {
	body := fields{
		"query": query.Text, "type": "auto", "numResults": query.Count,
		"contents": fields{"highlights": fields{"maxCharacters": 600}},
	}.optional("includeDomains", query.Include).optional("excludeDomains", query.Exclude)
	if query.Recency != "" {
		body["startPublishedDate"] = time.Now().UTC().Add(-query.Recency.Span()).Format(time.RFC3339)
	}
	var answer struct{ Results []rawHit }
	err := e.post(ctx, access, "/search", body, &answer)
	return toResults(answer.Results), err
}

func (e exaAPI) Fetch(ctx context.Context, access Access, target Target) (Page, error) {
	body := fields{"urls": []string{target.URL.String()}, "text": true}
	if target.Fresh {
		body["maxAgeHours"] = 0
	}
	var answer struct {
		Results []struct {
			URL, Title looseString
			Text       string
		}
		Statuses []struct {
			Status looseString
			Error  struct{ Tag, HTTPStatusCode looseString }
		}
	}
	err := e.post(ctx, access, "/contents", body, &answer)
	switch {
	case err == nil && len(answer.Statuses) > 0 && answer.Statuses[0].Status == "error":
		problem := answer.Statuses[0].Error
		return Page{}, e.pageProblem(string(problem.Tag), number(problem.HTTPStatusCode))
	case err == nil && len(answer.Results) > 0:
		page := answer.Results[0]
		return Page{URL: string(page.URL), Title: string(page.Title), Text: page.Text}, nil
	}
	return Page{}, err
}

// Check asks for no contents, which would cost more.
func (e exaAPI) Check(ctx context.Context, access Access) (string, error) {
	return "", e.post(ctx, access, "/search", fields{"query": "example", "numResults": 1}, &struct{}{})
}
