package direct

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"

	"forage/providers/internal/extract"
	"forage/providers/wire"
)

const gzipType = "application/gzip"

func withoutGzipEnding(name string) string {
	if strings.EqualFold(path.Ext(name), ".gz") {
		return name[:len(name)-len(".gz")]
	}
	return name
}

// mayBeGzippedDocument reports a type or a name that says gzip, unless the name says that it holds an archive.
func mayBeGzippedDocument(contentType, name string) bool {
	inner := strings.ToLower(withoutGzipEnding(name))
	return (strings.Contains(contentType, "gzip") || len(inner) < len(name)) &&
		path.Ext(inner) != ".tar" && path.Ext(inner) != ".tgz"
}

// unzipped gives the document inside a gzip file, under its own name. Any other source stays as it is.
func unzipped(source extract.Source) (_ extract.Source, err error) {
	declared := strings.ToLower(source.ContentType)
	isUntyped := declared == "" || strings.Contains(declared, "gzip") || strings.Contains(declared, "octet-stream")
	// A page that comes compressed with nothing to say so is one that a browser would not show.
	isNamed := mayBeGzippedDocument(declared, source.URL.Path)
	if !isNamed && (!isUntyped || !isGzip(source.Body)) {
		return source, nil
	}
	inner := *source.URL
	inner.Path, inner.RawPath = withoutGzipEnding(inner.Path), ""
	source.URL = &inner
	if isUntyped {
		source.ContentType = typeOfFile(inner.Path)
	}
	source.Body, err = gunzip(source.Body)
	return source, err
}

func isGzip(body []byte) bool { return bytes.HasPrefix(body, []byte("\x1f\x8b\x08")) }

// gunzip decompresses a body that is gzip, within the limit of a document.
func gunzip(body []byte) ([]byte, error) {
	if !isGzip(body) {
		return body, nil
	}
	var content []byte
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err == nil {
		content, err = io.ReadAll(io.LimitReader(reader, wire.MaxDocument+1))
	}
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(content[min(len(content), tarMagicAt):], []byte("ustar")):
		return nil, extract.Refuse(gzipType, "", int64(len(body)))
	case len(content) > wire.MaxDocument:
		return nil, fileTooLarge("What this gzip file holds")
	case err != nil && (len(content) == 0 || !errors.Is(err, gzip.ErrHeader)): // padding may follow the last member
		return nil, wire.Fail(wire.Unknown, "This gzip file is damaged or incomplete (%v). Get another copy.", err)
	}
	return content, nil
}
