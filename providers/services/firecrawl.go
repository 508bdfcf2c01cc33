package services

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

type firecrawlAPI struct{ service }

func Firecrawl() providers.Provider {
	api := firecrawlAPI{service{
		name: "firecrawl", label: "Firecrawl", origin: "https://api.firecrawl.dev", keyHeader: "Authorization",
		classify: classifyFirecrawl,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://www.firecrawl.dev/app/api-keys", Keyless: true, GivesFull: true, MostResults: 100,
		SearchHint: "general, page passages", FetchHint: "hard or scripted sites, PDFs",
	})
}

func classifyFirecrawl(r errorReply) *wire.Error {
	switch {
	case strings.HasPrefix(r.code, "SCRAPE_"):
		return r.pageProblem(r.code, 0)
	// Without a key, 403 is for an address such as a VPN's, unless it says that the site is not supported.
	case r.status == http.StatusForbidden && r.access.Key == "" && !strings.Contains(r.message, "support"):
		return r.badKey()
	// The day's keyless cap shares its status with the limit by the minute, which names a short wait.
	case r.status == http.StatusTooManyRequests && r.access.Key == "" && (r.wait == 0 || r.wait > time.Minute):
		return r.outOfQuota()
	}
	return nil
}

func (f firecrawlAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	words, notes := truncateQuery(query.Text, 500, math.MaxInt)
	body := fields{"query": words, "limit": query.Count}.optional("tbs", abbreviate(query.Recency, "qdr:"))
	// It takes one list or the other; the common rules apply both afterwards.
	if len(query.Include) > 0 {
		body["includeDomains"] = query.Include
	} else {
		body.optional("excludeDomains", query.Exclude)
	}
	var answer struct{ Data struct{ Web []rawHit } }
	err := f.post(ctx, access, "/v2/search", body, &answer)
	results := truncateSnippets(toResults(answer.Data.Web))
	results.Notes = notes
	return results, err
}

func (f firecrawlAPI) Fetch(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	body := fields{
		"url": target.URL.String(), "formats": []string{"markdown"}, "onlyMainContent": !target.Full,
		"timeout": pageTimeoutMS,
	}
	if target.Fresh {
		body["maxAge"] = 0
	}
	var answer struct {
		Data struct {
			Markdown string
			Metadata struct{ Title, URL, SourceURL, StatusCode, ContentType, Error looseString }
		}
	}
	if err := f.post(ctx, access, "/v2/scrape", body, &answer); err != nil {
		return providers.Page{}, err
	}
	about := answer.Data.Metadata
	if status := number(about.StatusCode); status >= 400 || about.Error != "" {
		return providers.Page{}, f.pageProblem(string(about.Error), status)
	}
	return providers.Page{
		URL: string(cmp.Or(about.URL, about.SourceURL)), Title: string(about.Title),
		ContentType: string(about.ContentType), Text: answer.Data.Markdown,
	}, nil
}

func (f firecrawlAPI) Check(ctx context.Context, access providers.Access) (string, error) {
	if access.Key == "" {
		return checkBySearch(ctx, f, access)
	}
	var answer struct {
		Data struct{ RemainingCredits *float64 }
	}
	err := f.get(ctx, access, "/v2/team/credit-usage", nil, &answer)
	return quotaLeft(answer.Data.RemainingCredits, "credits"), err
}
