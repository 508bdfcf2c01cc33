package wire

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// AllEncodings is the Accept-Encoding that offers every compression that a Response undoes.
const AllEncodings = "gzip, deflate, br, zstd"

// maxCodings bounds the decoders, and so the memory, that one reply can ask for.
const maxCodings = 3

var decoders = map[string]func(io.Reader) (io.Reader, error){
	"gzip":    newGzipReader,
	"x-gzip":  newGzipReader,
	"deflate": newDeflateReader,
	//nolint:unparam // the table's type has the error
	"br": func(r io.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r io.Reader) (io.Reader, error) {
		// With a concurrency of one it starts no goroutine, so it needs no closing. The window is RFC 9659's.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20))
	},
}

// decoded undoes the reply's Content-Encoding. As browsers do, it ignores a name that it does not know.
func decoded(reply *http.Response) (io.Reader, error) {
	body, count := io.Reader(reply.Body), 0
	codings := strings.Split(strings.ToLower(strings.Join(reply.Header.Values("Content-Encoding"), ",")), ",")
	for _, coding := range slices.Backward(codings) {
		if open := decoders[strings.TrimSpace(coding)]; open != nil {
			body, count = &lazyReader{source: body, open: open}, count+1
		}
	}
	if count > maxCodings {
		return nil, Fail(Refused, "The reply from %s is compressed more than %d times over. Try another provider.",
			reply.Request.URL.Host, maxCodings)
	}
	if count > 0 {
		reply.ContentLength = -1
		reply.Header.Del("Content-Length")
		reply.Header.Del("Content-Encoding")
	}
	return body, nil
}

// lazyReader opens its decoder at the first Read, since opening one waits for the body.
type lazyReader struct {
	source  io.Reader
	open    func(io.Reader) (io.Reader, error)
	decoder io.Reader
}

func (l *lazyReader) Read(p []byte) (int, error) {
	if l.decoder == nil {
		decoder, err := l.open(l.source)
		if err != nil {
			return 0, err
		}
		l.decoder = decoder
	}
	return l.decoder.Read(p)
}

// gzipReader ignores what follows the last member, such as the comment that a cache plug-in appends.
type gzipReader struct {
	source *bufio.Reader
	member *gzip.Reader
}

func newGzipReader(r io.Reader) (io.Reader, error) {
	source := bufio.NewReader(r)
	member, err := gzip.NewReader(source)
	return gzipReader{source, member}, err
}

func (g gzipReader) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if errors.Is(err, io.EOF) {
		if magic, _ := g.source.Peek(2); string(magic) == "\x1f\x8b" {
			err = g.member.Reset(g.source)
		}
	}
	return n, err
}

// newDeflateReader reads the zlib stream that the standard means, or the bare one that some servers send.
func newDeflateReader(r io.Reader) (io.Reader, error) {
	source := bufio.NewReader(r)
	header, err := source.Peek(2)
	if err != nil {
		return nil, err
	}
	if header[0]&0x0f == 8 && (int(header[0])<<8|int(header[1]))%31 == 0 {
		return zlib.NewReader(source)
	}
	return flate.NewReader(source), nil
}
