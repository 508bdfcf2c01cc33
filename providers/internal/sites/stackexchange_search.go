package sites

import (
	"cmp"
	"context"
	"html"
	"net/url"
	"strconv"
	"time"

	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
)

// StackResults is one page of a search.
type StackResults struct {
	Hits []providers.Result
	More bool
	// Remaining is how many requests the day has left, if the API said.
	Remaining *float64
}

// SearchStackExchange gets the page of questions at query.From, the most relevant first.
func SearchStackExchange(ctx context.Context, access providers.Access, query providers.Query) (StackResults, error) {
	account := Account{
		BaseURL: access.BaseURL, Key: access.Key, Pacer: func(string) providers.Pacer { return access.Pacer },
	}
	s := newSession(&stackExchange, Visit{Policy: wire.Exempt(), Account: account},
		&url.URL{Scheme: "https", Host: "stackexchange.com"})
	// The API takes one site, which is the first that the domain filter names.
	var site string
	for _, domain := range query.Include {
		site = cmp.Or(site, StackExchangeSite(domain))
	}
	parameters := url.Values{
		"q": {query.Text}, "sort": {"relevance"}, "order": {"desc"}, "pagesize": {strconv.Itoa(query.From.Size)},
	}
	if query.From.Page > 0 {
		parameters.Set("page", strconv.Itoa(query.From.Page+1))
	}
	if query.Recency != "" {
		parameters.Set("fromdate", strconv.FormatInt(time.Now().Add(-query.Recency.Span()).Unix(), 10))
	}
	reply, err := askStackExchange(ctx, s, cmp.Or(site, "stackoverflow"), "/search/advanced", "", parameters)
	results := StackResults{More: reply.More, Remaining: reply.Remaining}
	for _, item := range reply.Items {
		facts := when(item.Answers > 0 || item.Score != 0,
			joinFacts(count(item.Score, "vote"), count(item.Answers, "answer")+when(item.AcceptedID != 0, ", one accepted")))
		results.Hits = append(results.Hits, providers.Result{
			Title: html.UnescapeString(item.Title), URL: item.Link, PublishedAt: date(item.Created.Time),
			Snippet: joinFacts(facts, clean.Cut(plainText(item.Body), 300)),
		})
	}
	return results, err
}
