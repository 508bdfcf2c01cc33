// Package extract turns what a web server sent into clean Markdown.
package extract

import (
	"cmp"
	"context"
	"net/url"
	"path"

	"forage/providers/internal/decode"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/selection"
	"forage/providers/picture"
	"forage/providers/wire"
)

// Source is a reply to be read.
type Source struct {
	// URL is where it was found. Links are made absolute against it.
	URL *url.URL
	// Root, if set, takes the place of the host in the Markdown links that start with a slash.
	Root string
	// ContentType is the header as sent, if any.
	ContentType string
	Body        []byte
	// Password opens an encrypted PDF.
	Password string
	// Progress, if set, is told about slow steps.
	Progress func(step string)
	// Preview, if set, is given a few pages of a long document, those from FirstPage on, before each
	// report of progress through the whole.
	Preview   func(part Result, done, total int)
	FirstPage int
	// OCR, if set, has scanned pages read, from FirstPage on.
	OCR *OCR
	// Waiting, if set, is called when the rest of the work is mostly that of other programs.
	Waiting func()
	// Full asks for the whole: a web page with no selection, and a document with nothing left out.
	Full bool
	// Rendered says that Body is the tree that a browser built, after the page's scripts had run.
	Rendered bool
	// Model selects a web page's content in place of the embedded one, as when a new one is scored.
	Model *selection.Model
	// figures is nil for what has no address, and so cannot be read again for them.
	figures picture.Embedded
}

// Result is a Source as Markdown, with nothing in it that clean.Text would change.
type Result struct {
	Title, Text, MediaType string
	// Anchors maps fragment ids to the byte offsets of lines in Text.
	Anchors map[string]int
	// Definitions are the byte ranges of Text from each defined term to the end of its description.
	Definitions [][2]int
	Notes       []string
	// Unfinished says that another try may read more of it.
	Unfinished bool
	// Original is the body of a picture or a PDF, from which it can be drawn.
	Original []byte
	// Figures are the pictures that are part of it.
	Figures picture.Embedded
	// HasScripts is for a web page, and Partial says that they are to fill a part of it.
	HasScripts, Partial bool
	// Redirect is set, in place of the rest, by a page that only redirects.
	Redirect *url.URL
}

// Read extracts the content of source. Errors are *wire.Error, or the context's.
func Read(ctx context.Context, source Source) (document Result, err error) {
	media := identify(source)
	kind, known := formatOfType(media)
	if picture.IsType(media) {
		kind.read, known = readPicture, true
	} else if !known {
		kind.read = readPlainText
	}
	if source.URL.IsAbs() {
		source.figures = picture.Embedded{}
	}
	switch office := officeOfBytes(source.Body); {
	case office != nil:
		err = office.refusal()
	case !known && !isText(media):
		err = refusal(media, source.URL.Path, int64(len(source.Body)))
	case kind.isPage() && !picture.IsType(media) && !source.isLocal() && len(source.Body) > wire.MaxBody:
		err = wire.TooLarge(source.URL.Host, wire.MaxBody)
	default:
		document, err = kind.read(ctx, source)
	}
	if err == nil && document.Redirect == nil && dom.Blank(document.Text) {
		err = source.noText()
	}
	document.MediaType = cmp.Or(document.MediaType, media)
	if len(source.figures) > 0 {
		document.Figures = source.figures
	}
	if media == pdfType || picture.IsType(media) {
		document.Original = source.Body
	}
	return document, err
}

func (s Source) isLocal() bool { return s.URL.Host == "" }

func (s Source) noText() error {
	if s.isLocal() {
		return wire.Fail(wire.Unknown, "%s has no text. Check that it is the file that you meant.", path.Base(s.URL.Path))
	}
	return wire.Fail(wire.Unknown,
		"The page at %s has no text. Try another provider, or open it in a browser.", s.URL.Host)
}

func readPlainText(_ context.Context, source Source) (Result, error) {
	return readText(string(decode.Text(source.Body, source.ContentType)), identify(source), source), nil
}
