package services

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"forage/providers"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/paced"
	"forage/providers/wire"
)

// DuckDuckGo has no API, so this reads its page for browsers without scripts.
type duckduckgoPage struct{ service }

func DuckDuckGo() providers.Provider {
	page := duckduckgoPage{service{name: "duckduckgo", label: "DuckDuckGo", origin: "https://html.duckduckgo.com"}}
	provider := page.provider(page,
		providers.Provider{Keyless: true, SearchHint: "general; may block"})
	provider.KeyVariable = ""
	return provider
}

// duckduckgoRest is how long a block has been seen to last. Asking meanwhile prolongs it.
const duckduckgoRest = time.Hour

// A word such as !g would leave for another site. In quotes it is searched for.
var duckduckgoBang = regexp.MustCompile(`(^| )(!\S+)`)

func (d duckduckgoPage) Search(
	ctx context.Context, access providers.Access, query providers.Query,
) (providers.Results, error) {
	query.Text = duckduckgoBang.ReplaceAllString(query.Text, `$1"$2"`)
	words, notes := truncateQuery(withOperators(query), 499, math.MaxInt)
	results, err := readPages(query, billedPages(query),
		func(at providers.Position) ([]rawHit, *providers.Position, error) {
			form := url.Values{"q": {words}, "kl": {"wt-wt"}, "b": {""}}
			if at.Page > 0 {
				start := 10 + 15*(at.Page-1)
				form = url.Values{
					"q": {words}, "kl": {"wt-wt"}, "vqd": {at.Token}, "s": {strconv.Itoa(start)}, "dc": {strconv.Itoa(start + 1)},
					"nextParams": {""}, "api": {"d.js"}, "o": {"json"}, "v": {"l"},
				}
			}
			if query.Recency != "" {
				form.Set("df", abbreviate(query.Recency, ""))
			}
			hits, token, err := d.submit(ctx, access, form)
			// Asking for a later page without the token gets the address blocked.
			at.Token = token
			if token == "" {
				return hits, nil, err
			}
			return hits, following(at, hits), err
		})
	results.Notes = append(notes, results.Notes...)
	return results, err
}

func (d duckduckgoPage) submit(
	ctx context.Context, access providers.Access, form url.Values,
) (hits []rawHit, token string, err error) {
	request := wire.Request{
		Service: d.label, URL: cmp.Or(access.BaseURL, d.origin) + "/html/", Body: []byte(form.Encode()),
		Redirects: wire.NoRedirects,
		Header: http.Header{
			"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"text/html"},
			"Accept-Language": {access.AcceptLanguage()},
			"User-Agent":      {wire.UserAgent(access.Contact)}, "Referer": {d.origin + "/"},
		},
	}
	api := d.api(access)
	api.Held = duckduckgoBlocked
	_, err = api.Do(ctx, request, func(reply *wire.Response) *wire.Error {
		root, unreadable := html.Parse(bytes.NewReader(reply.Body))
		has := func(selector string) bool { return unreadable == nil && selectFirst(root, selector) != nil }
		switch status := reply.Status; {
		case status == http.StatusSeeOther:
			return nil // it answers 303 when there are no results
		case status == http.StatusAccepted, status == http.StatusForbidden, status == http.StatusTooManyRequests,
			has(`form#challenge-form, [class*="anomaly-modal"], form[action*="/wr.do?"], script[src*="/wr.do?"]`):
			return duckduckgoBlocked(duckduckgoRest)
		case !reply.OK():
			failure, _ := parseErrorReply(d.service, access, reply)
			return failure.failure()
		case !has("#links .web-result, .no-results, .result--no-result"):
			return wire.Fail(wire.Schema,
				"DuckDuckGo sent a page in a form that forage does not know. Use another provider, or update forage.")
		}
		hits = duckduckgoHits(root)
		if input := selectFirst(root, `input[name="vqd"]`); input != nil {
			token = dom.Attr(input, "value")
		}
		return nil
	})
	return hits, token, err
}

func duckduckgoBlocked(wait time.Duration) *wire.Error {
	return wire.Fail(wire.RateLimit,
		"DuckDuckGo has blocked this address with a bot check, so forage leaves it alone for %s. Use another provider.",
		paced.Humanize(wait)).Retryable(wait)
}

func duckduckgoHits(root *html.Node) (hits []rawHit) {
	for _, result := range cascadia.QueryAll(root, cascadia.MustCompile("#links .web-result:not(.result--ad)")) {
		title := selectFirst(result, "h2 a")
		if title == nil {
			continue
		}
		target, err := url.Parse(dom.Attr(title, "href"))
		if err != nil {
			continue
		}
		address := target.String()
		if target.Host == "" || target.Host == "duckduckgo.com" {
			address = cmp.Or(target.Query().Get("uddg"), address)
		}
		if !strings.Contains(address, "duckduckgo.com/y.js") { // an advertisement
			hits = append(hits, rawHit{
				Title: looseString(dom.Text(title)), URL: looseString(address),
				Snippet: looseString(dom.Text(selectFirst(result, ".result__snippet"))),
			})
		}
	}
	return hits
}

func (d duckduckgoPage) Check(ctx context.Context, access providers.Access) (string, error) {
	return checkBySearch(ctx, d, access)
}

func selectFirst(root *html.Node, selector string) *html.Node {
	return cascadia.Query(root, cascadia.MustCompile(selector))
}
