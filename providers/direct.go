package providers

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"forage/providers/internal/extract"
	"forage/providers/wire"
)

func direct() Provider {
	return Provider{
		Name: "direct", Label: "Direct", Keyless: true,
		FetchHint: "fetched from this machine, with no third party; best for documentation, articles and PDFs; runs no scripts",
		Fetcher:   directFetcher{},
	}
}

// directAccept asks for Markdown first: a site that offers it has done the extraction itself.
const directAccept = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"

// A page has hosted readers to fall back on, so it is not worth a long wait.
var directBackoff = wire.Backoff{Retries: 1, RateLimitRetries: 2, Base: 300 * time.Millisecond, MaxWait: 5 * time.Second}

// maxForwards bounds a chain of pages that each only forward to the next.
const maxForwards = 3

type directFetcher struct{}

func (directFetcher) Fetch(ctx context.Context, _ Access, target Target) (Page, error) {
	for range maxForwards + 1 {
		address, raw := rawFileURL(target.URL)
		response, err := wire.Retry(ctx, directBackoff, func() (*wire.Response, error) { return download(ctx, address, target) })
		if err != nil {
			return Page{}, err
		}
		found := response.URL
		if raw {
			found = target.URL // a README's relative links lead to other pages of the repository
		}
		document, err := extract.Read(ctx, extract.Source{
			URL: found, ContentType: response.Header.Get("Content-Type"), Body: response.Body, Progress: target.Progress,
		})
		if err != nil {
			return Page{}, err
		}
		if document.Redirect == nil {
			return Page{
				URL: found.String(), Title: document.Title, ContentType: document.MediaType, Text: document.Text,
				Anchors: document.Anchors, Private: response.Private, Notes: document.Notes,
			}, nil
		}
		if target, err = forwarded(target, document.Redirect, response.Private == ""); err != nil {
			return Page{}, err
		}
	}
	return Page{}, wire.Fail(wire.Transport, "%s keeps forwarding to other pages. Open it in a browser, or use another provider.", target.URL.Host)
}

// forwarded is the target that a page's refresh tag names, under the rules of any other redirect.
func forwarded(target Target, next *url.URL, fromPublic bool) (_ Target, err error) {
	if fromPublic && target.Guard != nil {
		target.Guard = &wire.Guard{Allowed: target.Guard.Allowed}
	}
	next.Fragment = ""
	target.URL, err = wire.ParseURL(next.String())
	return target, err
}

// rawFileURL turns GitHub's viewer for a file into the file itself.
func rawFileURL(page *url.URL) (address string, changed bool) {
	parts := strings.SplitN(page.EscapedPath(), "/", 5) // "", owner, repository, "blob", ref and path
	if strings.TrimPrefix(page.Host, "www.") != "github.com" || len(parts) < 5 || parts[3] != "blob" {
		return page.String(), false
	}
	return "https://raw.githubusercontent.com/" + parts[1] + "/" + parts[2] + "/" + parts[4], true
}

func download(ctx context.Context, address string, target Target) (*wire.Response, error) {
	header := http.Header{"Accept": {directAccept}}
	if target.Fresh {
		header.Set("Cache-Control", "no-cache")
	}
	response, err := wire.Open(ctx, wire.Request{URL: address, Header: header, Redirects: wire.AnyOrigin, Guard: target.Guard})
	if err != nil {
		return nil, err
	}
	if !response.OK() {
		response.Close()
		return nil, siteFailure(response)
	}
	if err := extract.Refuse(response.Header.Get("Content-Type"), response.Length); err != nil {
		response.Close()
		return nil, err
	}
	return response, response.ReadAll()
}

func siteFailure(response *wire.Response) error {
	host, status, wait := response.URL.Host, response.Status, wire.RetryAfter(response.Header)
	switch {
	case response.Header.Get("Cf-Mitigated") == "challenge":
		return extract.Challenge(host)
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
