package sites

import (
	"context"
	"html"
	"net/url"
	"strconv"
	"time"

	"forage/providers/clean"
)

// StackQuery asks for one page of a site's questions.
type StackQuery struct {
	Site, Text string
	// Page counts from 1.
	Page, Size int
	// Since may be zero.
	Since time.Time
}

// StackQuestion is a search result, in plain text.
type StackQuestion struct{ Title, URL, Summary, Asked string }

// StackResults is one page of a search.
type StackResults struct {
	Questions []StackQuestion
	More      bool
	// Remaining is how many requests the day has left, if the API said.
	Remaining *float64
}

// SearchStackExchange finds questions, the most relevant first.
func SearchStackExchange(ctx context.Context, visit Visit, query StackQuery) (StackResults, error) {
	s := newSession(&stackExchange, visit, &url.URL{Scheme: "https", Host: "stackexchange.com"})
	parameters := url.Values{"q": {query.Text}, "sort": {"relevance"}, "order": {"desc"}, "pagesize": {strconv.Itoa(query.Size)}}
	if query.Page > 1 {
		parameters.Set("page", strconv.Itoa(query.Page))
	}
	if !query.Since.IsZero() {
		parameters.Set("fromdate", strconv.FormatInt(query.Since.Unix(), 10))
	}
	reply, err := askStackExchange(ctx, s, query.Site, "/search/advanced", "", parameters)
	results := StackResults{More: reply.More, Remaining: reply.Remaining}
	for _, item := range reply.Items {
		facts := when(item.Answers > 0 || item.Score != 0, joinFacts(count(item.Score, "vote"), count(item.Answers, "answer")+when(item.AcceptedID != 0, ", one accepted")))
		results.Questions = append(results.Questions, StackQuestion{
			Title: html.UnescapeString(item.Title), URL: item.Link, Asked: date(item.Created.Time),
			Summary: joinFacts(facts, clean.Cut(plainText(item.Body), 300)),
		})
	}
	return results, err
}
