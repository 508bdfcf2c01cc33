// Package sites reads, through their APIs, the sites that a plain fetch does worst on.
package sites

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

// readers lists the site readers. A new one is a file and a line here.
var readers = []*Reader{
	&stackExchange,
	&github,
	&hackerNews,
	&discourse,
	&arxiv,
}

// Reader is one site.
type Reader struct {
	// Name is the site's in settings, and Label in messages.
	Name, Label string
	// origin is its API's; empty for software that anyone can host, whose API is beside its pages.
	origin string
	// matches reports a URL that it reads.
	matches func(*url.URL) bool
	// recognises, if set, must also pass the page itself, which is therefore downloaded first.
	recognises func(html []byte) bool
	read       func(context.Context, *session) (Result, error)

	header http.Header
	// authorize puts the user's key on a request.
	authorize func(request *wire.Request, key string)
	// classify maps the API's own errors. It returns nil to let the status decide.
	classify func(*session, *wire.Response) *wire.Error
	// limited, if set, builds the error for a rate limit that ends after wait.
	limited func(s *session, wait time.Duration) *wire.Error
}

// Result is what a reader made of a URL.
type Result struct {
	Title, Text string
	Anchors     map[string]int
	// File, in place of the three above, is a document for direct to extract.
	File  *wire.Response
	Notes []string
	// Audience says who may see it.
	Audience wire.Audience
}

// Account is how the user reaches one site's API. Every field may be empty.
type Account struct {
	// BaseURL replaces the API's origin.
	BaseURL string
	Key     string
	// Pacer gives the pacer for one of the API's methods, or with "" for all of them.
	Pacer func(method string) providers.Pacer
}

// Visit is what a site reader needs from direct for one fetch.
type Visit struct {
	Policy wire.Policy
	// Header holds the agent string, languages and encodings.
	Header  http.Header
	Jar     http.CookieJar
	Account Account
	// Download gets a document as the ordinary fetch does.
	Download func(ctx context.Context, policy wire.Policy, address string) (*wire.Response, error)
	// Render converts a post's HTML and Extract a document, both within the memory budget.
	Render  func(ctx context.Context, markup string, address *url.URL) (extract.Result, error)
	Extract func(context.Context, extract.Source) (extract.Result, error)
	// Progress, if set, is told about slow steps.
	Progress func(step string)
}

// ErrOrdinaryPage says that a URL is best left to the ordinary fetch after all.
var ErrOrdinaryPage = errors.New("the site's reader has nothing to add")

type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Final marks a failure after which the ordinary fetch would be useless.
func Final(err error) error { return finalError{err} }

// IsFinal reports whether err was marked by Final.
func IsFinal(err error) bool { return errors.As(err, new(finalError)) }

// For returns the reader that may read a URL, or nil.
func For(address *url.URL) *Reader {
	for _, reader := range readers {
		if reader.matches(address) {
			return reader
		}
	}
	return nil
}

// Names lists the sites whose API has an origin that the user can replace.
func Names() (names []string) {
	for _, reader := range readers {
		if reader.origin != "" {
			names = append(names, reader.Name)
		}
	}
	return names
}

// NeedsPage says that only the page itself can tell whether the reader applies: ask Recognises.
func (r *Reader) NeedsPage() bool { return r.recognises != nil }

// Recognises reports whether a page's HTML is from this reader's site.
func (r *Reader) Recognises(html []byte) bool { return r.recognises != nil && r.recognises(html) }

// Read reads a URL that For matched to r.
func (r *Reader) Read(ctx context.Context, visit Visit, address *url.URL) (Result, error) {
	s := newSession(r, visit, address)
	page, err := r.read(ctx, s)
	if err != nil {
		return Result{}, err
	}
	page.Notes = s.notes
	return page, ctx.Err()
}

// hostOf is a URL's host with no www, or "" if it names a port, which none of these sites uses.
func hostOf(address *url.URL) string {
	if port := address.Port(); port != "" && port != "443" && port != "80" {
		return ""
	}
	return strings.TrimPrefix(strings.TrimSuffix(address.Hostname(), "."), "www.")
}

// segmentsOf splits a URL's path, leaving each part escaped.
func segmentsOf(address *url.URL) []string {
	return strings.FieldsFunc(address.EscapedPath(), func(r rune) bool { return r == '/' })
}

func isNumber(text string) bool {
	return text != "" && len(text) < 19 && strings.Trim(text, "0123456789") == ""
}
