package providers

import (
	"cmp"
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/wire"
)

const (
	// acceptMarkdown comes first: a site that offers Markdown has done the extraction itself.
	acceptMarkdown = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
	acceptHTML     = "text/html, application/xhtml+xml, */*;q=0.8"
)

// A page has hosted readers to fall back on, so it is not worth a long wait.
var directBackoff = wire.Backoff{Retries: 1, RateLimitRetries: 2, Base: 300 * time.Millisecond, MaxWait: 5 * time.Second}

// visit is what the requests of one fetch share. Its cookies end with it.
type visit struct {
	policy wire.Policy
	header http.Header
	jar    http.CookieJar
	sites  Sites
	// htmlOnly is for a page whose HTML may show that a site reader applies.
	htmlOnly bool
	// stopAt, if set, picks out the redirects that end a download with a *stoppedRedirect.
	stopAt func(*url.URL) bool
}

type stoppedRedirect struct {
	to         *url.URL
	fromPublic bool
}

func (s *stoppedRedirect) Error() string { return "redirected to " + s.to.Host }

func newVisit(access Access, target Target) *visit {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	header := http.Header{
		"User-Agent":      {wire.UserAgent(access.Contact)},
		"Accept-Language": {access.acceptLanguage()},
		"Accept-Encoding": {wire.AllEncodings},
	}
	if target.Fresh {
		header.Set("Cache-Control", "no-cache")
	}
	reader := sites.For(target.URL)
	return &visit{policy: target.Policy, header: header, jar: jar, sites: access.Sites, htmlOnly: reader != nil && reader.NeedsPage()}
}

func (a Access) acceptLanguage() string { return cmp.Or(a.Languages, "en") }

// download gets a page whole, with retries.
func (v *visit) download(ctx context.Context, address string) (*wire.Response, error) {
	accept := acceptMarkdown
	if v.htmlOnly {
		accept = acceptHTML
	}
	return wire.Retry(ctx, directBackoff, func() (*wire.Response, error) {
		response, err := v.open(ctx, address, accept)
		if err == nil && accept == acceptMarkdown && mayDislikeMarkdown(response.Status) {
			response.Close()
			accept = acceptHTML
			response, err = v.open(ctx, address, accept)
		}
		if err != nil {
			return nil, err
		}
		defer response.Close()
		if err := v.stopped(response); err != nil {
			return nil, err
		}
		if failure := siteFailure(response); failure != nil {
			// Asking for HTML was this status's second try.
			failure.Retry = failure.Retry && !mayDislikeMarkdown(response.Status)
			return nil, failure
		}
		return response, readBody(response)
	})
}

func (v *visit) stopped(response *wire.Response) error {
	next, err := response.URL.Parse(response.Header.Get("Location"))
	if response.Status/100 != 3 || err != nil || v.stopAt == nil || !v.stopAt(next) {
		return nil
	}
	next.Fragment = ""
	if next, err = wire.ParseURL(next.String()); err != nil {
		return err
	}
	return &stoppedRedirect{next, response.Private == ""}
}

// mayDislikeMarkdown reports the statuses that some frameworks give for a type that they cannot make.
func mayDislikeMarkdown(status int) bool {
	return status == http.StatusNotFound || status == http.StatusNotAcceptable || status == http.StatusInternalServerError
}

func (v *visit) open(ctx context.Context, address, accept string) (*wire.Response, error) {
	header := v.header.Clone()
	header.Set("Accept", accept)
	return v.policy.Open(ctx, wire.Request{URL: address, Header: header, Redirects: wire.AnyOrigin, StopAt: v.stopAt, Jar: v.jar})
}

// readBody reads text up to wire.MaxBody, and a binary document up to wire.MaxDocument.
func readBody(response *wire.Response) error {
	declared := response.ContentType()
	if extract.MayBeDocument(declared, response.URL.Path) {
		return response.ReadUpTo(wire.MaxDocument)
	}
	if err := extract.Refuse(declared, response.Length); err != nil {
		return err
	}
	if strings.HasPrefix(strings.ToLower(declared), "text/") {
		return response.ReadAll()
	}
	return response.ReadUpTo(wire.MaxDocument)
}

// siteFailure is nil for a reply that holds the page.
func siteFailure(response *wire.Response) *wire.Error {
	host, status, wait := response.URL.Host, response.Status, wire.RetryAfter(response.Header)
	switch {
	case response.Header.Get("X-Amzn-Waf-Action") != "" && status != http.StatusOK,
		response.Header.Get("Cf-Mitigated") == "challenge" && !response.OK():
		return wire.AsError(extract.Challenge(host))
	case response.OK():
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return wire.Fail(wire.NotFound, "%s has no such page (HTTP %d). Check the URL, or search for the page's title.", host, status)
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusProxyAuthRequired:
		return wire.Fail(wire.Auth, "%s wants a login for this page (HTTP %d). Open it in a browser.", host, status)
	case status == http.StatusForbidden, status == http.StatusUnavailableForLegalReasons:
		return wire.Fail(wire.Auth, "%s denied access to this page (HTTP %d). Try another provider, or open it in a browser.", host, status)
	case status == http.StatusTooManyRequests:
		return wire.Fail(wire.RateLimit, "%s is limiting requests (HTTP 429). Wait a little, or try another provider.", host).Retryable(wait)
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return wire.Fail(wire.Timeout, "%s timed out (HTTP %d). Try again, or use another provider.", host, status).Retryable(wait)
	case status/100 == 5:
		return wire.Fail(wire.Transport, "%s is having trouble (HTTP %d). Try again later, or use another provider.", host, status).Retryable(wait)
	}
	return wire.Fail(wire.Unknown, "%s did not send the page (HTTP %d). Check the URL, or try another provider.", host, status)
}
