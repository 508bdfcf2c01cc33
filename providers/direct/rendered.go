package direct

import (
	"bytes"
	"context"
	"net/url"
	"slices"
	"strings"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

// A Renderer reads a page by running its scripts.
type Renderer func(context.Context, providers.Access, providers.Target) (SitePage, error)

// ReadRendered extracts a page whose Body is the tree that a browser built, in UTF-8.
func ReadRendered(
	ctx context.Context, access providers.Access, target providers.Target, response *wire.Response,
) (SitePage, error) {
	answer := SitePage{Status: response.Status, Links: withoutPlaces(response.Body, response.URL), Rendered: true}
	document, err := extractDocument(ctx, extract.Source{
		URL: response.URL, ContentType: "text/html; charset=utf-8", Body: response.Body, Full: target.Full, Rendered: true,
	})
	if err != nil {
		return answer, err
	}
	answer.Page = pageFrom(document, response.URL, response.Audience)
	// The shell's validators say nothing of what its scripts load.
	answer.Caching = cachingOf(response, access)
	answer.Caching.Validators = providers.Validators{}
	return answer, nil
}

// withoutPlaces lists a rendered page's links. A site may write a place in a route as #/guide?id=heading,
// which shows by an id that is one of the page's own elements.
func withoutPlaces(page []byte, base *url.URL) []*url.URL {
	links := linksIn(page, base, providers.WithoutPlace)
	if base.Fragment != "" {
		links = append(links, base.ResolveReference(&url.URL{Path: base.Path, RawQuery: base.RawQuery})) // the route "#/"
	}
	at := slices.IndexFunc(links, func(link *url.URL) bool {
		route, _, _ := strings.Cut(link.Fragment, "?id=")
		return route != link.Fragment && strings.TrimLeft(route, "/") == strings.TrimLeft(base.Fragment, "/")
	})
	if at < 0 {
		return links
	}
	if _, id, _ := strings.Cut(links[at].Fragment, "?id="); bytes.Contains(page, []byte(` id="`+id+`"`)) {
		for _, link := range links {
			link.Fragment, _, _ = strings.Cut(link.Fragment, "?id=")
		}
	}
	return links
}

// hasUnreadRoute reports an address whose fragment picks a page that only scripts can show.
func hasUnreadRoute(address *url.URL, document extract.Result) bool {
	_, isPlace := document.Anchors[address.Fragment]
	return document.HasScripts && providers.IsRoute(address.Fragment) && !isPlace
}
