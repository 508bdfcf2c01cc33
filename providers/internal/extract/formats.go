package extract

import (
	"context"
	"path"
	"slices"
	"strings"
)

const (
	htmlType     = "text/html"
	xhtmlType    = "application/xhtml+xml"
	markdownType = "text/markdown"
	pdfType      = "application/pdf"
	docxType     = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	epubType     = "application/epub+zip"
	notebookType = "application/x-ipynb+json"
)

// format is a kind of document and its reader.
type format struct {
	media string
	// endings are those of its file names.
	endings []string
	// recognise detects it from its bytes, whatever its declared type. It is nil for HTML and Markdown,
	// whose declared type is trusted and which have the smaller size limit.
	recognise func(body []byte) bool
	read      func(context.Context, Source) (Result, error)
}

// formats has a line for each kind of document. Text of any other type goes to readPlainText.
func formats() []format {
	return []format{
		{htmlType, []string{".html", ".htm"}, nil, readWebPage},
		{xhtmlType, []string{".xhtml"}, nil, readWebPage},
		{markdownType, []string{".md", ".markdown", ".mdx"}, nil, readPlainText},
		{pdfType, []string{".pdf"}, isPDF, readPDF},
		{docxType, []string{".docx"}, isDOCX, readDOCX},
		{epubType, []string{".epub"}, isEPUB, readEPUB},
		{notebookType, []string{".ipynb"}, isNotebook, readNotebook},
	}
}

func findFormat(matches func(format) bool) (_ format, found bool) {
	all := formats()
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return all[at], true
	}
	return format{}, false
}

func formatOfType(media string) (format, bool) {
	return findFormat(func(f format) bool { return f.media == media })
}

func formatOfName(name string) (format, bool) {
	ending := strings.ToLower(path.Ext(name))
	return findFormat(func(f format) bool { return slices.Contains(f.endings, ending) })
}

func (f format) isPage() bool { return f.recognise == nil }

// TypeOfName gives the media type that a file's name implies, or "".
func TypeOfName(name string) string {
	f, _ := formatOfName(name)
	return f.media
}

// MayBeDocument reports whether a type or a file name promises a document that is not a page, and so may be large.
func MayBeDocument(contentType, name string) bool {
	declared, _ := formatOfType(mediaType(contentType))
	named, _ := formatOfName(name)
	return !declared.isPage() || !named.isPage()
}
