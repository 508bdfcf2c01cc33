// Package extract turns what a web server sent into clean Markdown.
package extract

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/html/charset"

	"forage/providers/clean"
	"forage/providers/wire"
)

// Source is a reply to be read.
type Source struct {
	// URL is where it was found. Links are made absolute against it.
	URL *url.URL
	// ContentType is the header as sent, if any.
	ContentType string
	Body        []byte
	// Progress, if set, is told about slow steps.
	Progress func(step string)
}

// Document is a Source as Markdown, with nothing in it that clean.Text would change.
type Document struct {
	Title, Text, MediaType string
	// Anchors maps fragment ids to the byte offsets of lines in Text.
	Anchors map[string]int
	Notes   []string
}

// Read extracts the content of source. Errors are *wire.Error, or the context's.
func Read(_ context.Context, source Source) (Document, error) {
	media := mediaType(source.ContentType)
	if media == "" {
		media = mediaType(http.DetectContentType(source.Body))
	}
	if err := Refuse(media, int64(len(source.Body))); err != nil {
		return Document{}, err
	}
	decoded, err := charset.NewReader(bytes.NewReader(source.Body), source.ContentType)
	if err != nil {
		return Document{}, wire.Fail(wire.Schema, "The page is empty. Check the URL, or try another provider.")
	}
	if !strings.Contains(media, "html") {
		return Document{MediaType: media, Text: clean.Text(string(source.Body))}, nil
	}
	document, err := readHTML(decoded, source.URL)
	document.MediaType = media
	return document, err
}

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(clean.Line(media))
}

// Refuse fails for a content type that holds no text. The size is negative if unknown.
func Refuse(contentType string, size int64) error {
	media := mediaType(contentType)
	family, _, _ := strings.Cut(media, "/")
	if family != "image" && family != "video" && family != "audio" && !strings.Contains(media, "zip") {
		return nil
	}
	return wire.Fail(wire.Refused, "This is not a page (%s, %s). Open it in a browser, or download it with another tool.", media, humanize.IBytes(uint64(max(size, 0))))
}

// Challenge is the failure for a site that answered with a test for humans.
func Challenge(host string) error {
	return wire.Fail(wire.Auth, "%s answered with a bot check instead of the page. Try another provider, or open it in a browser.", host)
}
