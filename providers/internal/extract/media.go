package extract

import (
	"bytes"
	"cmp"
	"net/http"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/clean"
	"forage/providers/internal/extract/dom"
	"forage/providers/picture"
	"forage/providers/wire"
)

// archiveTypes are the application types, less any "x-", that are known not to be text.
var archiveTypes = dom.Words(
	`zip zip-compressed gzip tar gtar bzip2 xz zstd 7z-compressed rar-compressed vnd.rar java-archive wasm
	msdownload vnd.android.package-archive vnd.debian.binary-package rpm iso9660-image apple-diskimage`)

func mediaType(contentType string) string {
	media, _, _ := strings.Cut(contentType, ";")
	return clean.Cut(strings.ToLower(clean.Line(media)), 100)
}

// Refuse fails for a content type that rules out text, so that the body need not be read.
// The name is the file's, and the size is negative if unknown.
func Refuse(contentType, name string, size int64) error {
	media := mediaType(contentType)
	family, kind, _ := strings.Cut(media, "/")
	switch {
	case kind == "mp2t": // what servers call TypeScript's .ts files
		return nil
	case family == "image", family == "video", family == "audio", family == "font",
		archiveTypes()[strings.TrimPrefix(kind, "x-")], strings.HasSuffix(kind, "+zip"),
		officeOfType(media) != nil:
		return refusal(media, name, size)
	}
	return nil
}

func refusal(media, name string, size int64) error {
	if office := cmp.Or(officeOfName(name), officeOfType(media)); office != nil {
		return office.refusal()
	}
	what := "a binary file"
	switch family, kind, _ := strings.Cut(media, "/"); {
	case family == "image":
		what = "an image"
	case family == "video":
		what = "a video"
	case family == "audio":
		what = "a sound file"
	case strings.Contains(kind, "zip"), strings.HasSuffix(kind, "tar"), strings.HasSuffix(kind, "compressed"):
		what = "an archive"
	}
	amount := "size unknown"
	if size >= 0 {
		amount = humanize.IBytes(uint64(size))
	}
	return wire.Fail(wire.Refused,
		"This is %s (%s, %s), not a page. Open it in a browser, or download it with another tool.", what, media, amount)
}

// identify gives the declared type, unless there is none or the first bytes show it to be wrong.
func identify(source Source) string {
	declared, sniffed := mediaType(source.ContentType), mediaType(http.DetectContentType(source.Body))
	if f, found := findFormat(func(f format) bool { return !f.isPage() && f.recognise(source.Body) }); found {
		return f.media
	}
	switch {
	case mayBeSVG(declared, source.URL.Path) && picture.IsSVG(source.Body):
		return picture.SVGType
	// Its own reader can say what is wrong with it. A login page may stand in for any document.
	case MayBeDocument(declared, "") && sniffed != htmlType:
		return declared
	case MayBeDocument(declared, ""):
		return htmlType
	case !isText(declared), sniffed == "application/x-gzip":
		return sniffed
	// Text may hold a stray control character, or start as a bitmap does, with "BM". It has few NULs.
	case !isText(sniffed) && !strings.Contains(strings.ToLower(source.ContentType), "utf-16") && isBinary(source.Body):
		return sniffed
	}
	return declared
}

// mayBeSVG is false for a page, Markdown or code, which may start with a drawing.
func mayBeSVG(declared, name string) bool {
	return !isText(declared) || strings.HasSuffix(declared, "/xml") ||
		declared == "text/plain" && (path.Ext(name) == "" || strings.EqualFold(path.Ext(name), ".svg"))
}

func isPDF(body []byte) bool { return http.DetectContentType(body) == pdfType }

func isBinary(body []byte) bool {
	start := body[:min(len(body), 1024)]
	return bytes.Count(start, []byte{0}) > 2
}

func isText(media string) bool {
	family, kind, _ := strings.Cut(media, "/")
	return family == "text" || family == "application" &&
		(strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml") || languageOfType(media) != "")
}
