// Package direct reads a page or a file on this machine: it downloads, asks a site's API, and extracts.
package direct

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/wire"
	"forage/settings"
)

// FullHint ends each note that says text may be missing. An app can put its own key in its place.
const FullHint = extract.FullHint

func Provider() providers.Provider {
	return providers.Provider{
		Name: "direct", Label: "Direct", Keyless: true, GivesFull: true,
		FetchHint: "local, no scripts; best for docs, code, PDFs, forums",
		Fetcher:   directFetcher{},
	}
}

// ExtractorVersion is stored with each page that direct reads. Raise it when a release reads pages
// better, so that the cache and a collection's update do not hide that behind older copies.
const ExtractorVersion = 9

// CouldReadMore reports a stored page that has scans, from before the programs that read them were installed.
func CouldReadMore(notes []string, env settings.Env) bool { return extract.CouldReadMore(notes, env) }

// maxForwards bounds a chain of pages that each only forward to the next.
const maxForwards = 3

type directFetcher struct{}

func (directFetcher) Fetch(
	ctx context.Context, access providers.Access, target providers.Target,
) (providers.Page, error) {
	visit := newVisit(access, target)
	if !hasAPIReader(target.URL) {
		visit.stopAt = hasAPIReader
		page, err := visit.readPage(ctx, target)
		moved, stopped := errors.AsType[*stoppedRedirect](err)
		if !stopped {
			return page, err
		}
		// A short link, such as go.dev/issue/1 or a DOI, has led to a site that is read through its API.
		visit.stopAt, target.URL = nil, moved.to
		if moved.fromPublic {
			visit.policy = visit.policy.FromPublicPage()
		}
	}
	return visit.readSite(ctx, sites.For(target.URL), target, func() (providers.Page, error) {
		return visit.readPage(ctx, target)
	})
}

// readPage is the ordinary fetch.
func (v *visit) readPage(ctx context.Context, target providers.Target) (providers.Page, error) {
	var forwards providers.Caching
	for range maxForwards + 1 {
		got := v.negotiate(ctx, target)
		if got.forwardsTo == nil {
			got.page.Caching = limitedBy(got.page.Caching, forwards)
			return got.page, got.err
		}
		forwards = limitedBy(forwards, got.page.Caching)
		got.forwardsTo.Fragment = ""
		next, err := wire.ParseURL(got.forwardsTo.String())
		if err != nil {
			return providers.Page{}, err
		}
		target.URL = next
	}
	return providers.Page{}, wire.Fail(wire.Transport,
		"%s keeps forwarding to other pages, more than %d times. Open it in a browser, or use another provider.",
		target.URL.Host, maxForwards)
}

// attempt is the result of requesting a URL with one Accept header.
type attempt struct {
	// response is nil if the download failed, or the page did not come from it.
	response   *wire.Response
	page       providers.Page
	forwardsTo *url.URL
	err        error
}

func (v *visit) attempt(ctx context.Context, target providers.Target, accept string) attempt {
	address, raw := sites.RawGitHubFile(target.URL)
	var since providers.Validators
	// Validators hold for one address, and a redirect might take them to another page than last time.
	if target.Stored != nil && target.Stored.URL == target.URL.String() {
		since = target.Stored.Caching.Validators
	}
	response, err := sites.DownloadPastLFS(address, func(at string) (*wire.Response, error) {
		response, err := v.download(ctx, at, accept, since)
		if err == nil && response.Status == http.StatusNotModified && response.URL.String() != address {
			return v.download(ctx, at, accept, providers.Validators{})
		}
		return response, err
	})
	if err != nil {
		return attempt{err: err}
	}
	if response.Status == http.StatusNotModified {
		page := *target.Stored
		page.Audience, page.Caching = response.Audience, renewedBy(page.Caching, cachingOf(response, v.access))
		return attempt{page: page}
	}
	// A refresh tag, or a request to the page's API, follows the same address rules as a redirect.
	if response.Audience.IsPublic() {
		v.policy = v.policy.FromPublicPage()
	}
	if reader := sites.For(response.URL); reader != nil && reader.Recognises(response.Body) {
		page, err := v.readRecognised(ctx, reader, target, response)
		return attempt{page: page, err: err}
	}
	if raw {
		response.URL = target.URL // a README's relative links lead to other pages of the repository
	}
	page, next, err := readResponse(ctx, response, target)
	page.Caching = cachingOf(response, v.access)
	if page.Partial {
		page.Caching = neverReused() // next time there may be a browser
	}
	return attempt{response, page, next, err}
}

// readResponse extracts a downloaded page. For one that only redirects, it returns the target.
func readResponse(
	ctx context.Context, response *wire.Response, target providers.Target,
) (_ providers.Page, next *url.URL, _ error) {
	audience := response.Audience
	if target.Password != "" {
		audience = wire.Unlocked
	}
	pageOf := func(document extract.Result) providers.Page {
		document.Partial = document.Partial || hasUnreadRoute(target.URL, document)
		document.Notes = append(document.Notes, partialNote(response)...)
		return pageFrom(document, response.URL, audience)
	}
	source := extract.Source{
		URL: response.URL, Root: sites.RepositoryRoot(response.URL), ContentType: response.ContentType(), Body: response.Body,
		Progress: target.Progress, Full: target.Full, Password: target.Password, FirstPage: target.FirstPage,
		OCR: &extract.OCR{Env: target.Env, Time: target.OCRTime},
	}
	if target.Preview != nil {
		source.Preview = func(part extract.Result, done, total int) {
			target.Preview(providers.Preview{Page: pageOf(part), Done: done, Total: total})
		}
	}
	document, err := extractDocument(ctx, source)
	if err != nil {
		return providers.Page{}, nil, err
	}
	return pageOf(document), document.Redirect, nil
}

func pageFrom(document extract.Result, address *url.URL, audience wire.Audience) providers.Page {
	if document.Partial {
		document.Notes = append(document.Notes, "Part of this page is built by scripts, and may be missing here.")
	}
	return providers.Page{
		URL: address.String(), Title: document.Title, ContentType: document.MediaType, Text: document.Text,
		Anchors: document.Anchors, Definitions: document.Definitions, Audience: audience,
		Partial: document.Partial, Notes: document.Notes, Original: document.Original, Unfinished: document.Unfinished,
		Figures: document.Figures,
	}
}

// partialNote warns of a 206, which nobody asked for, unless its range is the whole.
func partialNote(response *wire.Response) []string {
	if response.Status != http.StatusPartialContent {
		return nil
	}
	var first, last, size int64
	if _, err := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &first, &last, &size); err != nil {
		return []string{"The site sent only a part of this page (HTTP 206)."}
	}
	if first == 0 && last+1 == size {
		return nil
	}
	return []string{fmt.Sprintf("The site sent only a part of this page: bytes %d to %d of %d (HTTP 206).",
		first, last, size)}
}
