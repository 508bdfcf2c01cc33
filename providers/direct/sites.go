package direct

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/wire"
)

// SiteNames lists the sites that direct reads through an API whose origin can be replaced.
func SiteNames() []string { return sites.Names() }

func hasAPIReader(address *url.URL) bool {
	reader := sites.For(address)
	return reader != nil && !reader.NeedsPage()
}

// readSite reads a page through its site's API, and falls back to ordinary, the plain fetch.
func (v *visit) readSite(
	ctx context.Context, reader *sites.Reader, target providers.Target, ordinary func() (providers.Page, error),
) (providers.Page, error) {
	page, readerErr := v.runReader(ctx, reader, target)
	if readerErr == nil || sites.IsFinal(readerErr) || ctx.Err() != nil {
		return page, readerErr
	}
	page, err := ordinary()
	switch {
	case errors.Is(readerErr, sites.ErrOrdinaryPage):
		return page, err
	case err != nil:
		return providers.Page{}, mostInformative(wire.AsError(readerErr), err)
	}
	// The API may answer next time, and the note must not be added to a stored copy again.
	page.Caching = providers.Caching{Lifetime: new(page.Caching.LifetimeUpTo(siteReaderLifetime))}
	page.Notes = append(page.Notes,
		"This is the plain web page, which may lack posts or comments. "+wire.AsError(readerErr).Message)
	return page, nil
}

// readRecognised is readSite for a page that had to be downloaded to tell which software serves it.
func (v *visit) readRecognised(
	ctx context.Context, reader *sites.Reader, target providers.Target, response *wire.Response,
) (providers.Page, error) {
	found := target
	found.URL = response.URL
	page, err := v.readSite(ctx, reader, found, func() (providers.Page, error) {
		page, _, err := readResponse(ctx, response, found)
		page.Caching = cachingOf(response, v.access)
		return page, err
	})
	// Its links are the forum's, so a short link's address cannot stand for it.
	if target.URL.Host == response.URL.Host {
		page.URL = target.URL.String()
	}
	return page, err
}

// mostInformative picks which failure to report. These sites usually block a plain fetch, so their API's
// reason is the real one, unless the page itself is known to be gone or closed to this caller.
func mostInformative(api *wire.Error, page error) error {
	if kind := wire.AsError(page).Kind; kind == wire.Refused || kind == wire.NotFound && api.Kind != wire.NotFound {
		return page
	}
	return api
}

func (v *visit) runReader(ctx context.Context, reader *sites.Reader, target providers.Target) (providers.Page, error) {
	siteVisit := sites.Visit{
		Policy: v.policy, Header: v.header, Jar: v.jar, Progress: target.Progress, Extract: extractDocument,
		Render: renderPost,
		Download: func(ctx context.Context, policy wire.Policy, address string) (*wire.Response, error) {
			other := *v
			other.policy = policy
			return other.download(ctx, address, acceptHTML, providers.Validators{})
		},
	}
	if v.access.Sites != nil && slices.Contains(sites.Names(), reader.Name) {
		access, err := v.access.Sites.Access(ctx, reader.Name)
		if err != nil {
			return providers.Page{}, err
		}
		wire.Secret(access.Key)
		siteVisit.Account = sites.Account{BaseURL: access.BaseURL, Key: access.Key,
			Pacer: func(method string) providers.Pacer {
				return v.access.Sites.Pacer(ctx, reader.Name+method, access)
			}}
	}
	read, err := reader.Read(ctx, siteVisit, target.URL)
	if err != nil {
		return providers.Page{}, err
	}
	page := providers.Page{Title: read.Title, ContentType: markdownType, Text: read.Text, Anchors: read.Anchors}
	if read.File != nil {
		page, _, err = readResponse(ctx, read.File, target)
		if err != nil {
			return providers.Page{}, sites.Final(err)
		}
	}
	page.URL, page.Audience, page.Notes = target.URL.String(), read.Audience, append(read.Notes, page.Notes...)
	page.Caching.Lifetime = new(siteReaderLifetime)
	return page, nil
}

// renderPost turns a post's HTML into Markdown within the process's budget for extraction.
func renderPost(ctx context.Context, markup string, address *url.URL) (extract.Result, error) {
	return extractions.run(ctx, extract.Source{Body: []byte(markup)},
		func(ctx context.Context, _ extract.Source) (extract.Result, error) {
			return extract.RenderHTML(ctx, markup, address)
		})
}
