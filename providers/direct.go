package providers

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/wire"
)

func direct() Provider {
	return Provider{
		Name: "direct", Label: "Direct", Keyless: true,
		FetchHint: "local, runs no scripts; best for docs, articles, PDFs, GitHub, forums",
		Fetcher:   directFetcher{},
	}
}

// maxForwards bounds a chain of pages that each only forward to the next.
const maxForwards = 3

type directFetcher struct{}

func (directFetcher) Fetch(ctx context.Context, access Access, target Target) (Page, error) {
	visit := newVisit(access, target)
	if !hasAPIReader(target.URL) {
		visit.stopAt = hasAPIReader
		page, err := visit.readPage(ctx, target)
		var moved *stoppedRedirect
		if !errors.As(err, &moved) {
			return page, err
		}
		// A short link, such as go.dev/issue/1 or a DOI, has led to a site that is read through its API.
		if visit.stopAt, target.URL = nil, moved.to; moved.fromPublic {
			visit.policy = visit.policy.FromPublicPage()
		}
	}
	return visit.readSite(ctx, sites.For(target.URL), target, func() (Page, error) { return visit.readPage(ctx, target) })
}

// readPage is the ordinary fetch.
func (v *visit) readPage(ctx context.Context, target Target) (Page, error) {
	for range maxForwards + 1 {
		address, raw := sites.RawGitHubFile(target.URL)
		response, err := v.download(ctx, address)
		if err != nil {
			return Page{}, err
		}
		// Where a page leads, by a refresh tag or to its API, is under the rules of any other redirect.
		if response.Private == "" {
			v.policy = v.policy.FromPublicPage()
		}
		if reader := sites.For(response.URL); reader != nil && reader.Recognises(response.Body) {
			return v.readRecognised(ctx, reader, target, response)
		}
		if raw {
			response.URL = target.URL // a README's relative links lead to other pages of the repository
		}
		page, next, err := readResponse(ctx, response, target)
		if next == nil {
			addLineAnchors(&page, target, response.Body)
			return page, err
		}
		next.Fragment = ""
		if target.URL, err = wire.ParseURL(next.String()); err != nil {
			return Page{}, err
		}
	}
	return Page{}, wire.Fail(wire.Transport, "%s keeps forwarding to other pages, more than %d times. Open it in a browser, or use another provider.", target.URL.Host, maxForwards)
}

// readResponse extracts a downloaded page. For one that only forwards its reader, it returns where to.
func readResponse(ctx context.Context, response *wire.Response, target Target) (_ Page, next *url.URL, _ error) {
	pageOf := func(document extract.Document) Page {
		return Page{
			URL: response.URL.String(), Title: document.Title, ContentType: document.MediaType, Text: document.Text,
			Anchors: document.Anchors, Definitions: document.Definitions, Private: response.Private, Notes: append(document.Notes, partialNote(response)...),
		}
	}
	source := extract.Source{
		URL: response.URL, Root: sites.RepositoryRoot(response.URL), ContentType: response.ContentType(), Body: response.Body,
		Progress: target.Progress, Full: target.Full,
	}
	if target.Preview != nil {
		source.FirstPage = target.FirstPage
		source.Preview = func(part extract.Document, done, total int) { target.Preview(Preview{pageOf(part), done, total}) }
	}
	document, err := extractDocument(ctx, source)
	if err != nil {
		return Page{}, nil, err
	}
	return pageOf(document), document.Redirect, nil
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
	return []string{fmt.Sprintf("The site sent only a part of this page: bytes %d to %d of %d (HTTP 206).", first, last, size)}
}
