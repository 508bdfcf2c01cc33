// Package wire is forage's only HTTP path: deadlines, size caps, retries, address rules,
// redaction and typed errors.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"time"
)

// The limits of one provider call.
const (
	Deadline = 30 * time.Second
	// MaxBody counts bytes after decompression.
	MaxBody = 10 << 20
	// MaxDocument takes its place for a PDF or another binary document.
	MaxDocument  = 64 << 20
	maxRedirects = 10
)

// Version is forage's own, as told to servers and users. A release build sets it from its tag.
var Version = "0.1.0"

// UserAgent names forage to a server, with the user's contact address if there is one.
func UserAgent(contact string) string {
	if contact != "" {
		contact = "; +" + contact
	}
	return fmt.Sprintf("forage/%s (%s; %s%s)", Version, runtime.GOOS, runtime.GOARCH, contact)
}

// Redirects says which redirects a request follows. One not followed is returned as the reply.
type Redirects int

const (
	// SameOrigin keeps a key in the headers from reaching another host.
	SameOrigin Redirects = iota
	// NoRedirects follows none.
	NoRedirects
	// AnyOrigin is for requests that carry no secret of ours.
	AnyOrigin
)

// Request is one HTTP request.
type Request struct {
	// Service names the other side in messages; the default is the URL's host.
	Service string
	// Method defaults to POST when there is a body, else GET.
	Method string
	URL    string
	Header http.Header
	// JSON, if not nil, is encoded as the body.
	JSON      any
	Body      []byte
	Redirects Redirects
	// StopAt, if set, picks out targets to which a redirect is not followed.
	StopAt func(*url.URL) bool
	Jar    http.CookieJar
}

// Do sends a request and reads the whole reply. The caller's ctx carries the deadline.
// Errors are *Error, or context.Canceled.
func (p Policy) Do(ctx context.Context, request Request) (*Response, error) {
	response, err := p.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, response.ReadAll()
}

// Open sends a request and returns at the headers. Finish with ReadAll, or Read and Close.
func (p Policy) Open(ctx context.Context, request Request) (*Response, error) {
	outgoing, err := request.build(ctx)
	if err != nil {
		return nil, err
	}
	service := cmp.Or(request.Service, outgoing.URL.Host)
	route := &route{policy: p, firstHost: outgoing.URL.Hostname()}
	client := http.Client{Transport: route, Jar: request.Jar, CheckRedirect: request.checkRedirect}
	started := time.Now()
	reply, err := client.Do(outgoing)
	if err != nil {
		err = networkError(ctx, service, err)
		slog.Debug("request", "method", outgoing.Method, "url", loggedURL{outgoing.URL}, "took",
			time.Since(started), "error", err)
		return nil, err
	}
	slog.Debug("request", "method", outgoing.Method, "url", loggedURL{outgoing.URL}, "took", time.Since(started), "status",
		reply.StatusCode)
	body, err := decoded(reply)
	if err != nil {
		_ = reply.Body.Close()
		return nil, err
	}
	var redirects []http.Header
	for hop := reply.Request.Response; hop != nil; hop = hop.Request.Response {
		redirects = append(redirects, hop.Header)
	}
	return &Response{
		Status: reply.StatusCode, Header: reply.Header, URL: reply.Request.URL, Redirects: redirects,
		Length:   reply.ContentLength,
		Audience: route.audience, ctx: ctx, service: service, decoded: body, stream: reply.Body,
	}, nil
}

// loggedURL is masked only if there is a log to write it to.
type loggedURL struct{ *url.URL }

func (u loggedURL) LogValue() slog.Value {
	return slog.StringValue(MaskCredentials(Redact(u.Redacted())))
}

func (r Request) build(ctx context.Context) (*http.Request, error) {
	header := http.Header{"User-Agent": {UserAgent("")}, "Accept-Encoding": {"gzip"}}
	if r.JSON != nil {
		body, err := json.Marshal(r.JSON)
		if err != nil {
			return nil, Fail(Schema, "The request could not be encoded: %v.", err)
		}
		r.Body = body
		header.Set("Content-Type", "application/json")
	}
	if r.Method == "" && r.Body != nil {
		r.Method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, Fail(Schema, "The request could not be built: %v. Check the URL.", withoutURL(err))
	}
	maps.Copy(header, r.Header)
	request.Header = header
	return request, nil
}

func (r Request) checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	switch {
	case r.Redirects == NoRedirects,
		r.Redirects == SameOrigin && (next.URL.Scheme != first.Scheme || next.URL.Host != first.Host),
		r.StopAt != nil && r.StopAt(next.URL):
		return http.ErrUseLastResponse
	case len(via) > maxRedirects:
		return Fail(Transport, "%s redirected more than %d times. Open it in a browser, or use another provider.",
			first.Host, maxRedirects)
	}
	// The client would name the previous URL, whose path or query can hold a secret.
	if via[0].Header.Get("Referer") == "" {
		next.Header.Del("Referer")
	}
	return checkURL(next.URL)
}

// repairLocation escapes the characters in a redirect's target that browsers accept and net/url rejects.
func repairLocation(header http.Header) {
	if location := header.Get("Location"); location != "" {
		address, query, hasQuery := strings.Cut(location, "?")
		address = strayPercent.ReplaceAllStringFunc(address, escapeStrayPercent)
		if hasQuery {
			query, fragment, hasFragment := strings.Cut(query, "#")
			address += "?" + escapeQuery(query)
			if hasFragment {
				address += "#" + strayPercent.ReplaceAllStringFunc(fragment, escapeStrayPercent)
			}
		}
		header.Set("Location", address)
	}
}
