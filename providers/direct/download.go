package direct

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/picture"
	"forage/providers/wire"
)

const (
	// acceptMarkdown comes first: a site that offers Markdown has done the extraction itself.
	acceptMarkdown = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
	acceptHTML     = "text/html, application/xhtml+xml, */*;q=0.8"
)

// Someone is waiting for the page, so it is not worth a long pause.
var directBackoff = wire.Backoff{
	Retries: 1, RateLimitRetries: 2, Base: 300 * time.Millisecond, MaxWait: 5 * time.Second,
}

// visit is what the requests of one fetch share. Its cookies end with it.
type visit struct {
	policy wire.Policy
	access providers.Access
	header http.Header
	jar    http.CookieJar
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

func newVisit(access providers.Access, target providers.Target) *visit {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // it never fails
	header := access.SiteHeader()
	if target.Fresh {
		header.Set("Cache-Control", "no-cache")
	}
	reader := sites.For(target.URL)
	return &visit{
		policy: target.Policy, access: access, header: header, jar: jar, htmlOnly: reader != nil && reader.NeedsPage(),
	}
}

// download gets a page whole, with retries. With validators, the reply may be a 304.
func (v *visit) download(
	ctx context.Context, address, accept string, since providers.Validators,
) (*wire.Response, error) {
	return wire.Retry(ctx, directBackoff, func() (*wire.Response, error) {
		response, err := v.open(ctx, address, accept, since)
		askedAgain := err == nil && accept == acceptMarkdown && mayDislikeMarkdown(response)
		accept = acceptHTML // for every try but the first
		if askedAgain {
			response.Close()
			response, err = v.open(ctx, address, accept, since)
		}
		if err != nil {
			return nil, err
		}
		defer response.Close()
		if response.Status == http.StatusNotModified && since != (providers.Validators{}) {
			return response, nil
		}
		if err := v.stopped(response); err != nil {
			return nil, err
		}
		if failure := SiteFailure(response); failure != nil {
			failure.Retry = failure.Retry && !askedAgain
			failure.Reply = errorReply(response)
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
	next, err = wire.ParseURL(next.String())
	if err != nil {
		return err
	}
	return &stoppedRedirect{next, response.Audience.IsPublic()}
}

// mayDislikeMarkdown reports an error that asking for HTML may fix.
// Frameworks answer an unsupported Accept with all sorts of statuses.
func mayDislikeMarkdown(response *wire.Response) bool {
	asksToWait := response.Status == http.StatusTooManyRequests || wire.RetryAfter(response.Header) > 0
	return response.Status >= http.StatusBadRequest && !asksToWait && !isChallenge(response)
}

func isChallenge(response *wire.Response) bool {
	return response.Header.Get("X-Amzn-Waf-Action") != "" && response.Status != http.StatusOK ||
		response.Header.Get("Cf-Mitigated") == "challenge" && !response.OK()
}

func (v *visit) open(ctx context.Context, address, accept string, since providers.Validators) (*wire.Response, error) {
	header := v.header.Clone()
	header.Set("Accept", accept)
	addValidators(since, header)
	return v.policy.Open(ctx, wire.Request{
		URL: address, Header: header, Redirects: wire.AnyOrigin, StopAt: v.stopAt, Jar: v.jar,
	})
}

// readBody reads text up to wire.MaxBody, and a binary document up to wire.MaxDocument.
func readBody(response *wire.Response) error {
	declared, name := response.ContentType(), response.URL.Path
	if extract.MayBeDocument(declared, name) || mayBeGzippedDocument(declared, name) || picture.IsType(declared) {
		return response.ReadUpTo(wire.MaxDocument)
	}
	if err := extract.Refuse(declared, name, response.Length); err != nil {
		return err
	}
	if strings.HasPrefix(strings.ToLower(declared), "text/") {
		return response.ReadAll()
	}
	return response.ReadUpTo(wire.MaxDocument)
}

// SiteFailure is nil for a reply that holds the page.
func SiteFailure(response *wire.Response) *wire.Error {
	host, status, wait := response.URL.Host, response.Status, wire.RetryAfter(response.Header)
	switch {
	case isChallenge(response):
		return extract.Challenge(host)
	case response.OK():
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return wire.Fail(wire.NotFound,
			"%s has no such page (HTTP %d). Check the URL, or search for the page's title.", host, status)
	case status == http.StatusUnauthorized, status == http.StatusPaymentRequired, status == http.StatusProxyAuthRequired:
		return wire.Fail(wire.Auth, "%s wants a login for this page (HTTP %d). Open it in a browser.", host, status)
	case status == http.StatusForbidden, status == http.StatusUnavailableForLegalReasons:
		return wire.Fail(wire.Auth, "%s denied access to this page (HTTP %d). Try another provider, or open it in a browser.",
			host, status)
	case status == http.StatusTooManyRequests:
		return wire.Fail(wire.RateLimit, "%s is limiting requests (HTTP 429). Wait a little, or try another provider.", host).
			Retryable(wait)
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return wire.Fail(wire.Timeout, "%s timed out (HTTP %d). Try again, or use another provider.", host, status).
			Retryable(wait)
	case status/100 == 5:
		return wire.Fail(wire.Transport, "%s is having trouble (HTTP %d). Try again later, or use another provider.", host,
			status).Retryable(wait)
	}
	return wire.Fail(wire.Unknown,
		"%s did not send the page (HTTP %d). Check the URL, or try another provider.", host, status)
}
