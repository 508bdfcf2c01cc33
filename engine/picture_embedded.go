package engine

import (
	"context"
	"slices"

	"forage/providers"
	"forage/providers/browser"
	"forage/providers/direct"
	"forage/providers/wire"
)

// readFigure finds a picture that is part of a page. The library has only the page's text, so the page is read again:
// as it is served and then, if the browser is among the providers, as its scripts build it.
func (e *Engine) readFigure(
	ctx context.Context, setup Setup, names []string, target providers.Target, figure string,
) ([]byte, error) {
	readers := []providers.Fetcher{direct.Provider().Fetcher}
	chosen, _ := setup.plan(FetchMethod, names)
	if target.URL.Scheme == "file" {
		readers[0] = direct.Files().Fetcher
	} else if slices.ContainsFunc(chosen.services, Service.isBrowser) {
		readers = append(readers, e.browser)
	}
	target.Env = e.env
	var failure error
	for i, reader := range readers {
		// Without a browser, only a page that needs one is worth the message that says so.
		if i > 0 && failure == nil && browser.Lacks(setup.Config) != nil {
			break
		}
		var page providers.Page
		page, failure = reader.Fetch(ctx, setup.visitor(), target)
		if file := page.Figures[figure]; file != nil {
			e.held.hold(target.URL, page)
			return file, nil
		}
		if failure != nil && !wire.AsError(failure).NeedsScripts {
			break
		}
	}
	if failure == nil {
		failure = wire.Fail(wire.NotFound, "The page no longer has this figure. Load the page again.")
	}
	return nil, failure
}
