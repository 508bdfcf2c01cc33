package direct

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/picture"
	"forage/providers/wire"
)

// SiteClient is direct as a crawl needs it. It makes one request a call, and leaves retries and
// redirects to the crawl, which has the site's rules.
type SiteClient struct {
	visit visit
	// Render, if set, is asked for a page that needs scripts.
	Render Renderer
}

// NewSiteClient returns a client whose requests share their cookies.
func NewSiteClient(access providers.Access, policy wire.Policy) SiteClient {
	return SiteClient{visit: *newVisit(access, providers.Target{URL: new(url.URL), Policy: policy})}
}

// SitePage is a site's answer for one address. Its Links and Status are set even beside an error.
type SitePage struct {
	providers.Page
	Status int
	// Links is the targets of an HTML page's links, navigation included.
	Links []*url.URL
	// In place of a page there may be a redirect, a 304, or a file with no text.
	MovedTo            *url.URL
	Unchanged, NotText bool
	// Rendered says that a browser read it.
	Rendered bool
}

type fetcherFunc func(context.Context, providers.Target) (providers.Page, error)

func (f fetcherFunc) Fetch(ctx context.Context, _ providers.Access, target providers.Target) (providers.Page, error) {
	return f(ctx, target)
}

// Read gets a page, with a conditional request if since has validators.
func (c SiteClient) Read(
	ctx context.Context, address *url.URL, since providers.Validators,
) (answer SitePage, err error) {
	provider := Provider()
	provider.Fetcher = fetcherFunc(func(ctx context.Context, target providers.Target) (page providers.Page, err error) {
		answer, err = c.read(ctx, target, since)
		if c.Render != nil && (answer.Partial || err != nil && wire.AsError(err).NeedsScripts) {
			answer, err = c.render(ctx, target, answer, err)
		}
		return answer.Page, err
	})
	page, err := provider.Fetch(ctx, providers.Access{}, providers.Target{URL: address, Policy: c.visit.policy})
	if answer.MovedTo != nil || answer.Unchanged || answer.NotText {
		return answer, nil
	}
	answer.Page = page
	return answer, err
}

// render asks the browser. If that fails, what was read without it stands.
func (c SiteClient) render(
	ctx context.Context, target providers.Target, plain SitePage, plainErr error,
) (SitePage, error) {
	answer, err := c.Render(ctx, c.visit.access, target)
	switch {
	case err == nil:
		return answer, nil
	case plainErr == nil:
		plain.Caching = neverReused()
		return plain, nil
	}
	plain.Links = append(plain.Links, answer.Links...)
	failure := *wire.AsError(err)
	if !answer.Rendered {
		failure.Message = "It needs scripts, and the browser failed: " + failure.Message
	}
	return plain, &failure
}

func (c SiteClient) read(
	ctx context.Context, target providers.Target, since providers.Validators,
) (answer SitePage, err error) {
	// A site's Markdown lacks its navigation.
	header := c.visit.header.Clone()
	header.Set("Accept", acceptHTML)
	addValidators(since, header)
	response, err := c.visit.policy.Open(ctx,
		wire.Request{URL: target.URL.String(), Header: header, Redirects: wire.NoRedirects, Jar: c.visit.jar})
	if err != nil {
		return answer, err
	}
	defer response.Close()
	answer = SitePage{Page: providers.Page{Audience: response.Audience}, Status: response.Status}
	if location := response.Header.Get("Location"); response.Status/100 == 3 && location != "" {
		answer.MovedTo, err = target.URL.Parse(location)
		return answer, err
	}
	answer.Unchanged = response.Status == http.StatusNotModified && since != (providers.Validators{})
	if answer.Unchanged {
		return answer, nil
	}
	if failure := SiteFailure(response); failure != nil {
		return answer, failure
	}
	declared := response.ContentType()
	answer.NotText = !extract.MayBeDocument(declared, target.URL.Path) &&
		extract.Refuse(declared, target.URL.Path, response.Length) != nil
	if answer.NotText {
		return answer, nil
	}
	if err := readBody(response); err != nil {
		return answer, err
	}
	if declared == "" || strings.Contains(strings.ToLower(declared), "html") {
		answer.Links = linksIn(response.Body, response.URL, withoutFragment)
	}
	answer.Page, answer.MovedTo, err = readResponse(ctx, response, target)
	answer.NotText, answer.Original, answer.Figures = picture.IsType(answer.ContentType), nil, nil
	answer.Audience, answer.Caching = response.Audience, cachingOf(response, c.visit.access)
	return answer, err
}

// Download gets a file that describes the site, such as robots.txt, as it is.
// The reply comes even with an error, if there was one.
func (c SiteClient) Download(ctx context.Context, address string) (*wire.Response, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, wire.Deadline, wire.TimeLimit(wire.Deadline))
	defer cancel()
	response, err := c.visit.open(ctx, address, "*/*", providers.Validators{})
	if err != nil {
		return nil, err
	}
	defer response.Close()
	if failure := SiteFailure(response); failure != nil {
		return response, failure
	}
	return response, response.ReadUpTo(wire.MaxDocument)
}

// FromPublicPage is the client for addresses that a public page chose.
func (c SiteClient) FromPublicPage() SiteClient {
	c.visit.policy = c.visit.policy.FromPublicPage()
	return c
}

func withoutFragment(address string) string {
	page, _, _ := strings.Cut(address, "#")
	return page
}

// linksIn leaves out those marked nofollow, which is how generators mark a page's source and its edit form.
func linksIn(page []byte, base *url.URL, trim func(string) string) (links []*url.URL) {
	tokens, seen := html.NewTokenizer(bytes.NewReader(page)), map[string]bool{"": true}
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, more := tokens.TagName()
		tag, attribute := string(name), "href"
		switch tag {
		case "frame", "iframe":
			attribute = "src"
		case "a", "area", "link", "base":
		default:
			continue
		}
		var target, rel string
		for more {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			if string(key) == attribute {
				target = trim(strings.TrimSpace(string(value)))
			} else if string(key) == "rel" {
				rel = strings.ToLower(string(value))
			}
		}
		if seen[target] || strings.Contains(rel, "nofollow") || tag == "link" && rel != "next" && rel != "prev" {
			continue
		}
		link, err := base.Parse(target)
		switch {
		case err != nil:
		case tag == "base":
			base = link
		default:
			links, seen[target] = append(links, link), true
		}
	}
	return links
}
