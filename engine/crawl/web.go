package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

const (
	// maxRequests is how many may be open to the host at once.
	maxRequests  = 4
	maxRedirects = 10
	// A refusal is tried again this often, and any other transient failure once.
	maxRetries = 4
	// A site that asks for a longer wait has ended the crawl.
	maxWait = 5 * time.Minute
)

var errDisallowed = errors.New("disallowed by robots.txt")

// Web is the Source for a site. It obeys robots.txt, and slows down when refused.
type Web struct {
	client direct.SiteClient
	// firstWait is the pause after a refusal that names none. It doubles.
	firstWait time.Duration

	origin string
	robots robots
	pacer  *pacer
	// start is the page that Locate read, which the crawl need not ask for again.
	start    direct.SitePage
	startURL string
}

func NewWeb(client direct.SiteClient) *Web { return &Web{client: client, firstWait: time.Second} }

// Locate follows an address to the page that it stands for, and gives the folder to keep.
func (w *Web) Locate(ctx context.Context, address *url.URL) (root, start *url.URL, err error) {
	for range maxRedirects {
		start, err = wire.ParseURL(address.String())
		if err != nil {
			return nil, nil, err
		}
		providers.DropPlace(start)
		start = withoutSession(start)
		if err := w.open(ctx, start); err != nil {
			return nil, nil, err
		}
		page, err := w.read(ctx, start, providers.Validators{})
		switch {
		case errors.Is(err, errDisallowed):
			return nil, nil, wire.Fail(wire.Refused, "%s/robots.txt asks programs not to read %s. "+
				"Look for a download of the manual, and keep that folder.", w.origin, start.Path)
		case err != nil && len(page.Links) == 0:
			return nil, nil, err
		case page.MovedTo == nil:
			if err == nil {
				w.start, w.startURL = page, start.String()
			}
			return rootOf(start, page.Links), start, nil
		}
		address = page.MovedTo
	}
	return nil, nil, wire.Fail(wire.Transport, "%s redirected more than %d times. "+
		"Open it in a browser, and keep the address that it ends at.", address.Host, maxRedirects)
}

// rootOf takes /docs for the folder /docs/ if the page links into that.
func rootOf(start *url.URL, links []*url.URL) *url.URL {
	folder := start.ResolveReference(&url.URL{Path: path.Base(start.Path) + "/"})
	if !strings.HasSuffix(start.Path, "/") && slices.ContainsFunc(links,
		func(link *url.URL) bool { return link.Host == folder.Host && strings.HasPrefix(link.Path, folder.Path) }) {
		return folder
	}
	return FolderOf(start)
}

// open reads the robots.txt of an address's host.
func (w *Web) open(ctx context.Context, address *url.URL) error {
	origin := address.Scheme + "://" + address.Host
	if origin == w.origin {
		return nil
	}
	w.pacer = &pacer{}
	response, err := w.download(ctx, origin+"/robots.txt")
	var text string
	switch {
	case err == nil:
		text = string(response.Body)
	case response == nil:
		return err
	case response.Status/100 != 4 || response.Status == http.StatusTooManyRequests:
		return wire.Fail(wire.Transport,
			"%s/robots.txt gave HTTP %d, so what may be read there is not known. Try again later.", origin, response.Status)
	}
	if response.Audience.IsPublic() {
		w.client = w.client.FromPublicPage()
	}
	w.origin, w.robots = origin, parseRobots(text)
	w.pacer.delay = w.robots.delay
	return nil
}

func (w *Web) read(
	ctx context.Context, address *url.URL, since providers.Validators,
) (page direct.SitePage, err error) {
	if address.String() == w.startURL {
		return w.start, nil
	}
	// A redirect to the same page, as from index.html or to set a cookie, is followed here.
	for range maxRedirects {
		if !w.robots.allows(address) {
			return page, errDisallowed
		}
		err = w.withBackoff(ctx, func() (int, error) {
			page, err = w.client.Read(ctx, address, since)
			return page.Status, err
		})
		if err != nil || page.MovedTo == nil || Key(page.MovedTo) != Key(address) {
			return page, err
		}
		address = page.MovedTo
	}
	return direct.SitePage{}, wire.Fail(wire.Transport, "It keeps redirecting to itself.")
}

func (w *Web) download(ctx context.Context, address string) (response *wire.Response, err error) {
	err = w.withBackoff(ctx, func() (int, error) {
		response, err = w.client.Download(ctx, address)
		if response == nil {
			return 0, err
		}
		return response.Status, err
	})
	return response, err
}

// withBackoff paces and retries a request. A 429 or 503 delays the other requests too.
func (w *Web) withBackoff(ctx context.Context, request func() (status int, _ error)) error {
	for tries := 0; ; tries++ {
		if err := w.pacer.wait(ctx); err != nil {
			return err
		}
		status, err := request()
		failure := wire.AsError(err)
		switch refused := status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable; {
		case refused && failure.Wait <= maxWait && tries < maxRetries:
			w.pacer.refused(cmp.Or(failure.Wait, w.firstWait<<tries))
		case err != nil && failure.Retry && !refused && tries == 0:
			if err := wire.Sleep(ctx, w.firstWait/4); err != nil {
				return err
			}
		default:
			w.pacer.answered()
			return err
		}
	}
}

func (w *Web) pace() (delay, heldFor time.Duration) { return w.pacer.delay, w.pacer.heldFor() }
