// Package wire is forage's only HTTP path: deadlines, size caps, retries, address rules,
// redaction and typed errors.
package wire

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	MaxBody      = 10 << 20
	maxRedirects = 10
)

// Version is forage's own, as told to servers and users. A release build sets it from its tag.
var Version = "0.1.0"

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
	Jar       http.CookieJar
	// Guard applies the private-address rules. Configured service URLs need none.
	Guard *Guard
}

// Response is a reply of any status.
type Response struct {
	Status int
	Header http.Header
	// URL is where the redirects ended.
	URL *url.URL
	// Length is the declared size of the body, or -1.
	Length int64
	// Body is set by Do and by ReadAll.
	Body []byte
	// Private is the private address that answered a guarded request, if one did.
	Private string

	ctx     context.Context
	service string
	stream  io.ReadCloser
}

// Do sends a request and reads the whole reply. The caller's ctx carries the deadline.
// Errors are *Error, or context.Canceled.
func Do(ctx context.Context, request Request) (*Response, error) {
	response, err := Open(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, response.ReadAll()
}

// Open sends a request and returns at the headers. Finish with ReadAll, or Read and Close.
func Open(ctx context.Context, request Request) (*Response, error) {
	outgoing, err := request.build(ctx)
	if err != nil {
		return nil, err
	}
	service := cmp.Or(request.Service, outgoing.URL.Host)
	route := newRoute(request.Guard)
	client := http.Client{Transport: route, Jar: request.Jar, CheckRedirect: request.Redirects.check}
	started := time.Now()
	reply, err := client.Do(outgoing) //nolint:bodyclose // Response owns the body
	if err != nil {
		err = explain(ctx, service, err)
		slog.Debug("request", "method", outgoing.Method, "url", Redact(outgoing.URL.Redacted()), "took", time.Since(started), "error", err)
		return nil, err
	}
	slog.Debug("request", "method", outgoing.Method, "url", Redact(outgoing.URL.Redacted()), "took", time.Since(started), "status", reply.StatusCode)
	return &Response{
		Status: reply.StatusCode, Header: reply.Header, URL: reply.Request.URL, Length: reply.ContentLength,
		Private: route.private, ctx: ctx, service: service, stream: reply.Body,
	}, nil
}

func (r Request) build(ctx context.Context) (*http.Request, error) {
	header := http.Header{"User-Agent": {fmt.Sprintf("forage/%s (%s; %s)", Version, runtime.GOOS, runtime.GOARCH)}}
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

func (r Redirects) check(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	switch {
	case r == NoRedirects, r == SameOrigin && (next.URL.Scheme != first.Scheme || next.URL.Host != first.Host):
		return http.ErrUseLastResponse
	case len(via) > maxRedirects:
		return Fail(Transport, "%s redirected more than %d times. Open it in a browser, or use another provider.", first.Host, maxRedirects)
	}
	return checkURL(next.URL)
}

// OK reports a 2xx status.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// Read streams the body with no size cap.
func (r *Response) Read(p []byte) (int, error) {
	n, err := r.stream.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = explain(r.ctx, r.service, err)
	}
	return n, err
}

// Close releases the connection.
func (r *Response) Close() { _ = r.stream.Close() }

// ReadAll fills Body, up to MaxBody, and closes the reply.
func (r *Response) ReadAll() error {
	defer r.Close()
	// The client undoes gzip, which is all that it asks for.
	if packed := strings.ToLower(r.Header.Get("Content-Encoding")); packed == "br" || packed == "deflate" || packed == "zstd" {
		return Fail(Schema, "The reply from %s is compressed with %s, which forage did not ask for. Try another provider.", r.service, packed)
	}
	var body bytes.Buffer
	if r.Length <= MaxBody {
		body.Grow(int(max(r.Length, 0)) + bytes.MinRead)
		if _, err := body.ReadFrom(io.LimitReader(r, MaxBody+1)); err != nil {
			return err
		}
	}
	if r.Length > MaxBody || body.Len() > MaxBody {
		return Fail(Schema, "The reply from %s is over the %d MiB limit. Ask for something smaller, or download it with another tool.", r.service, MaxBody>>20)
	}
	r.Body = body.Bytes()
	return nil
}
