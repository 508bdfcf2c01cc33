package wire

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

// Response is a reply of any status.
type Response struct {
	Status int
	Header http.Header
	// URL is where the redirects ended.
	URL *url.URL
	// Redirects holds the headers of each redirect that led there.
	Redirects []http.Header
	// Length is the declared size of the body, or -1.
	Length int64
	// Body is set by Do and by ReadAll.
	Body []byte
	// Audience says who may see it.
	Audience Audience

	ctx     context.Context
	service string
	decoded io.Reader
	stream  io.Closer
}

// OK reports a 2xx status.
func (r *Response) OK() bool { return r.Status/100 == 2 }

// ContentType is the one type that a browser takes from a header that may list several: the last,
// with the charset of an earlier mention of the same type if it has none.
func (r *Response) ContentType() string {
	header := strings.Join(r.Header.Values("Content-Type"), ",")
	if !strings.Contains(header, ",") {
		return header
	}
	var chosen, charset string
	for value := range strings.SplitSeq(header, ",") {
		media, parameters, _ := mime.ParseMediaType(value)
		if !strings.Contains(media, "/") || media == "*/*" {
			continue
		}
		if media != chosen || parameters["charset"] != "" {
			chosen, charset = media, parameters["charset"]
		}
	}
	if charset == "" {
		return chosen
	}
	return mime.FormatMediaType(chosen, map[string]string{"charset": charset})
}

// Read streams the decompressed body with no size cap.
func (r *Response) Read(p []byte) (int, error) {
	n, err := r.decoded.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = networkError(r.ctx, r.service, err)
	}
	return n, err
}

// Close releases the connection.
func (r *Response) Close() { _ = r.stream.Close() }

// ReadAll fills Body, up to MaxBody, and closes the reply.
func (r *Response) ReadAll() error { return r.ReadUpTo(MaxBody) }

// ReadUpTo is ReadAll with another limit, in bytes.
func (r *Response) ReadUpTo(limit int64) error {
	defer r.Close()
	if r.Length > limit {
		return TooLarge(r.service, limit)
	}
	var body bytes.Buffer
	body.Grow(int(max(r.Length, 0)) + bytes.MinRead)
	if _, err := body.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return err
	}
	if int64(body.Len()) > limit {
		return TooLarge(r.service, limit)
	}
	r.Body = body.Bytes()
	return nil
}

// TooLarge is the failure for a reply over a limit in bytes.
func TooLarge(service string, limit int64) *Error {
	return Fail(Refused, "The reply from %s is over the %d MiB limit. "+
		"Ask for something smaller, or download it with another tool.", service, limit>>20)
}
