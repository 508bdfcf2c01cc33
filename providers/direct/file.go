package direct

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"forage/providers"
	"forage/providers/internal/extract"
	"forage/providers/wire"
)

// Files reads the local file that a target's file: URL names. It is in no catalog: only a person may use it.
func Files() providers.Provider {
	return providers.Provider{
		Name: "file", Label: "The file reader", Keyless: true, GivesFull: true, Fetcher: fileFetcher{},
	}
}

// Stream is Files for a document that was read from a pipe. It ignores the target's address.
func Stream(body []byte) providers.Provider {
	provider := Files()
	provider.Fetcher = streamFetcher(body)
	return provider
}

// IsDocument reports whether a file's name is that of a page or document, as against code or data.
func IsDocument(name string) bool {
	name = withoutGzipEnding(name)
	return extract.TypeOfName(name) != "" || strings.EqualFold(path.Ext(name), ".txt")
}

type fileFetcher struct{}

func (fileFetcher) Fetch(ctx context.Context, _ providers.Access, target providers.Target) (providers.Page, error) {
	for range maxForwards + 1 {
		body, err := readFile(providers.FilePath(target.URL))
		if err != nil {
			return providers.Page{}, err
		}
		media := typeOfFile(target.URL.Path)
		if isGzip(body) {
			media = gzipType
		}
		page, next, err := readLocal(ctx, target, media, body)
		if next == nil {
			return page, err
		}
		if next.Scheme != "file" || next.Host != "" {
			return providers.Page{}, onlyForwards(next)
		}
		target.URL = &url.URL{Scheme: "file", Path: next.Path}
	}
	return providers.Page{}, wire.Fail(wire.Unknown, "%s keeps forwarding to other files, more than %d times. "+
		"Open the one that you want.", providers.FilePath(target.URL), maxForwards)
}

// typeOfFile is the media type that a name implies. With no ending it is empty, and the bytes decide.
func typeOfFile(name string) string {
	if path.Ext(name) == "" {
		return ""
	}
	return cmp.Or(extract.TypeOfName(name), "text/plain") // source code may start as HTML does
}

type streamFetcher []byte

func (input streamFetcher) Fetch(
	ctx context.Context, _ providers.Access, target providers.Target,
) (providers.Page, error) {
	if len(input) > wire.MaxDocument {
		return providers.Page{}, fileTooLarge("The input")
	}
	body, err := gunzip(input)
	if err != nil {
		return providers.Page{}, err
	}
	media := ""
	if strings.HasPrefix(http.DetectContentType(body), "text/plain") && !json.Valid(body) {
		media = "text/markdown" // nothing in its bytes tells Markdown from plain text
	}
	page, next, err := readLocal(ctx, target, media, body)
	if next != nil {
		return providers.Page{}, onlyForwards(next)
	}
	return page, err
}

func readLocal(
	ctx context.Context, target providers.Target, media string, body []byte,
) (providers.Page, *url.URL, error) {
	return readResponse(ctx, &wire.Response{
		Status: http.StatusOK, URL: target.URL, Header: http.Header{"Content-Type": {media}}, Body: body,
		Audience: wire.LocalFile,
	}, target)
}

func onlyForwards(to *url.URL) error {
	return wire.Fail(wire.Unknown, "This document only forwards to %.200s. Open that address.", to)
}

func fileTooLarge(name string) error {
	return wire.Fail(wire.Refused, "%s is over the %d MiB limit. Split it, or open it in another program.", name,
		wire.MaxDocument>>20)
}

// readFile looks before it opens, since opening a pipe or a device can block for ever.
func readFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, fileFailure(name, err)
	case info.IsDir():
		return nil, wire.Fail(wire.Refused,
			"%s is a folder. Name a file in it, or keep it all with `forage library keep`.", name)
	case !info.Mode().IsRegular():
		return nil, wire.Fail(wire.Refused,
			"%s is a device, pipe or socket, not a file. To read a stream, pipe it to `forage fetch -`.", name)
	case info.Size() > wire.MaxDocument:
		return nil, fileTooLarge(name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fileFailure(name, err)
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(file, wire.MaxDocument))
	if err != nil {
		return nil, fileFailure(name, err)
	}
	return body, nil
}

func fileFailure(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return wire.Fail(wire.NotFound, "There is no file at %s. Check the path.", name)
	}
	return wire.Fail(wire.Refused, "%s cannot be read (%v). Check the path and its permissions.", name, errors.Unwrap(err))
}
