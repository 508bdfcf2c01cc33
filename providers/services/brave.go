package services

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/wire"
)

type braveAPI struct{ service }

func Brave() providers.Provider {
	api := braveAPI{service{
		name: "brave", label: "Brave", origin: "https://api.search.brave.com", keyHeader: "X-Subscription-Token",
		classify: classifyBrave,
	}}
	return api.provider(api, providers.Provider{
		KeyURL: "https://api-dashboard.search.brave.com/app/keys", CheckIsBilled: true,
		SearchHint: "independent index, news",
	})
}

// braveWindows reads a rate-limit header, which lists the second's figure and then the month's.
func braveWindows(header http.Header, name string) (second, month string) {
	second, month, _ = strings.Cut(strings.Join(header.Values("X-RateLimit-"+name), ","), ",")
	return second, strings.TrimSpace(month)
}

func classifyBrave(r errorReply) *wire.Error {
	second, month := braveWindows(r.header, "Reset")
	switch {
	case r.code == "SUBSCRIPTION_TOKEN_INVALID":
		return r.badKey()
	case r.code == "QUOTA_LIMITED":
		r.wait = wire.Seconds(month)
		return r.outOfQuota()
	case r.code == "USAGE_LIMIT_EXCEEDED":
		return r.outOfQuota()
	case r.code == "RATE_LIMITED", r.status == http.StatusTooManyRequests:
		return r.rateLimited(cmp.Or(wire.Seconds(second), r.wait))
	}
	return nil
}

// Only the tags of highlighting go: with decorations off, a snippet's Vec<String> may arrive as it is.
var highlighting = regexp.MustCompile(`(?i)</?(?:strong|b|em|i|mark|span|br|p|a)(?:\s[^<>]*)?/?>`)

func (b braveAPI) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	const most, lastPage = 20, 9
	size := min(query.Count, most)
	words, notes := truncateQuery(withOperators(query), 400, 50)
	if notes != nil && query.HasDomains() {
		size = most // the operators do not fit, so give our own filter more to choose from
		words, notes = truncateQuery(query.Text, 400, 50)
	}
	// Its offset counts pages, so their size must not change.
	query.From.Size = cmp.Or(query.From.Size, size)
	parameters := fields{
		"q": words, "count": strconv.Itoa(query.From.Size), "text_decorations": "false", "result_filter": "web,query",
	}.
		optional("freshness", abbreviate(query.Recency, "p"))
	results, err := readPages(query, (query.Count+most-1)/most,
		func(at providers.Position) ([]rawHit, *providers.Position, error) {
			if at.Page > 0 {
				parameters["offset"] = strconv.Itoa(at.Page)
			}
			var answer struct {
				Web   struct{ Results []rawHit }
				Query struct {
					More *bool `json:"more_results_available"`
				}
			}
			err := b.get(ctx, access, "/res/v1/web/search", parameters, &answer)
			if more := answer.Query.More; at.Page == lastPage || more != nil && !*more {
				return answer.Web.Results, nil, err
			}
			return answer.Web.Results, following(at, answer.Web.Results), err
		})
	results.Notes = append(notes, results.Notes...)
	plain := func(markup string) string { return html.UnescapeString(highlighting.ReplaceAllString(markup, "")) }
	for i, hit := range results.Hits {
		results.Hits[i].Title, results.Hits[i].Snippet = plain(hit.Title), plain(hit.Snippet)
	}
	return results, err
}

func (b braveAPI) Check(ctx context.Context, access providers.Access) (quota string, err error) {
	b.onReply = func(header http.Header) {
		_, limit := braveWindows(header, "Limit")
		_, left := braveWindows(header, "Remaining")
		if count, err := strconv.ParseFloat(left, 64); err == nil && limit != "0" { // a limit of 0 is none
			quota = quotaLeft(&count, "searches")
		}
	}
	_, err = checkBySearch(ctx, b, access)
	return quota, err
}
