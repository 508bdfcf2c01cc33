package services

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

type exaAPI struct{ service }

func Exa() providers.Provider {
	api := exaAPI{service{
		name: "exa", label: "Exa", origin: "https://api.exa.ai", keyHeader: "X-Api-Key", classify: classifyExa,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://dashboard.exa.ai/api-keys", Keyless: true, CheckIsBilled: true, MostResults: 100,
		SearchHint: "by meaning; papers, code", FetchHint: "stored page text",
	})
}

func classifyExa(r errorReply) *wire.Error {
	if r.status == http.StatusUnprocessableEntity {
		return r.pageStatus(0)
	}
	return nil
}

func exaFilters(query providers.Query, body fields) fields {
	if query.Recency != "" {
		body["startPublishedDate"] = time.Now().UTC().Add(-query.Recency.Span()).Format(time.RFC3339)
	}
	return body.optional("includeDomains", query.Include).optional("excludeDomains", query.Exclude)
}

type exaAnswer struct {
	Results []rawHit
	Notices []struct{ Code looseString }
}

var exaNoticeCode = regexp.MustCompile(`^[A-Z0-9_]{1,40}$`)

// results passes on the notices by their codes alone: a service's own text could carry instructions for the agent.
func (a exaAnswer) results() providers.Results {
	results := toResults(a.Results)
	for _, notice := range a.Notices {
		note := "Exa changed or ignored part of the request"
		if notice.Code == "RESTRICTIONS_RELAXED" {
			note = "Nothing matched a site: filter or quoted phrase in the query, so Exa relaxed the search and dropped it"
		} else if exaNoticeCode.MatchString(string(notice.Code)) {
			note += " (" + string(notice.Code) + ")"
		}
		note += "."
		if !slices.Contains(results.Notes, note) {
			results.Notes = append(results.Notes, note)
		}
	}
	return results
}

func (e exaAPI) Search(ctx context.Context, access providers.Access, query providers.Query) (providers.Results, error) {
	if access.Key == "" {
		return e.searchKeyless(ctx, access, query)
	}
	body := fields{
		"query": query.Text, "type": "auto", "numResults": query.Count,
		"contents": fields{"highlights": fields{"maxCharacters": 600}},
	}
	var answer exaAnswer
	err := e.post(ctx, access, "/search", exaFilters(query, body), &answer)
	return answer.results(), err
}

func (e exaAPI) Fetch(ctx context.Context, access providers.Access, target providers.Target) (providers.Page, error) {
	if access.Key == "" {
		return e.fetchKeyless(ctx, access, target)
	}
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
		return providers.Page{}, e.pageProblem(string(problem.Tag), number(problem.HTTPStatusCode))
	case err == nil && len(answer.Results) > 0:
		page := answer.Results[0]
		return providers.Page{URL: string(page.URL), Title: string(page.Title), Text: page.Text}, nil
	}
	return providers.Page{}, err
}

// Check asks for no contents, which would cost more.
func (e exaAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	if access.Key == "" {
		return checkBySearch(ctx, e, access)
	}
	return "", e.post(ctx, access, "/search", fields{"query": "example", "numResults": 1}, &struct{}{})
}
