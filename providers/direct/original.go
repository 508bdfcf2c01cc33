package direct

import (
	"context"
	"image"
	"net/http"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/internal/sites"
	"forage/providers/wire"
	"forage/settings"
)

const acceptPicture = "image/png, image/jpeg, image/gif, image/webp, image/svg+xml, application/pdf, */*;q=0.5"

// Original gets the file at a target as it is, with nothing extracted. The page has no text.
// A file: URL is read from the disk, so the caller must have the right to it.
func Original(ctx context.Context, access providers.Access, target providers.Target) (page providers.Page, err error) {
	if target.URL.Scheme == "file" {
		page = providers.Page{URL: target.URL.String(), Audience: wire.LocalFile}
		page.Original, err = readFile(providers.FilePath(target.URL))
	} else {
		page, err = downloadOriginal(ctx, access, target)
	}
	if err == nil {
		page.Original, err = gunzip(page.Original)
	}
	page.ContentType = http.DetectContentType(page.Original)
	return page, err
}

func downloadOriginal(ctx context.Context, access providers.Access, target providers.Target) (providers.Page, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, wire.Deadline, wire.TimeLimit(wire.Deadline))
	defer cancel()
	visit := newVisit(access, target)
	address, _ := sites.RawGitHubFile(target.URL)
	response, err := sites.DownloadPastLFS(address, func(at string) (*wire.Response, error) {
		return visit.download(ctx, at, acceptPicture, providers.Validators{})
	})
	if err != nil {
		return providers.Page{}, err
	}
	return providers.Page{
		URL: response.URL.String(), Audience: response.Audience, Caching: cachingOf(response, access),
		Original: response.Body,
	}, nil
}

type (
	// Place names a page of a PDF.
	Place = extract.Place
	// PagePicture is one page of a PDF, as a viewer shows it.
	PagePicture = extract.PagePicture
)

// DrawPage has pdftoppm draw a page of a PDF, as large as fits box.
func DrawPage(ctx context.Context, env settings.Env, pdf []byte, place Place, box image.Point) (PagePicture, error) {
	return extract.DrawPage(ctx, env, pdf, place, box)
}
