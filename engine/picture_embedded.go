package engine

import (
	"context"

	"forage/providers"
	"forage/providers/browser"
	"forage/providers/direct"
	"forage/providers/wire"
)

// embeddedFile finds a picture that is part of the page at target. The library has only the page's text,
// so unless the page is still in memory it is read again: as it is served, and then as its scripts build it.
func (e *Engine) embeddedFile(
	ctx context.Context, caller Caller, setup Setup, target providers.Target, name string,
) ([]byte, error) {
	if page := e.held.get(target, caller, setup.Config); page.Figures[name] != nil {
		return page.Figures[name], nil
	}
	readers := []providers.Fetcher{direct.Provider().Fetcher}
	if target.URL.Scheme == "file" {
		readers[0] = direct.Files().Fetcher
	} else if browser.Lacks(setup.Config) == nil {
		readers = append(readers, e.browser)
	}
	target.Env = e.env
	for _, reader := range readers {
		page, err := reader.Fetch(ctx, setup.visitor(), target)
		if file := page.Figures[name]; file != nil {
			e.held.hold(target.URL, page)
			return file, nil
		}
		if err != nil && !wire.AsError(err).NeedsScripts {
			return nil, err
		}
	}
	return nil, wire.Fail(wire.NotFound, "The page no longer has this figure. Load the page again.")
}
