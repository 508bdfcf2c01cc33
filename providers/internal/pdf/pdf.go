// Package pdf reads a PDF as Markdown, in stages: syntax gives its objects, font and content give
// the text and lines of each page, and layout finds their structure.
//
// The libraries that need no cgo did worse: PDFium in WebAssembly takes 9 s to compile and is slower
// for bare text than this is for everything, and ledongthuc/pdf loses the spaces between words.
package pdf

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"forage/providers/internal/pdf/content"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/parallel"
	"forage/providers/internal/pdf/syntax"
	"forage/providers/internal/unread"
	"forage/providers/markdown"
)

// The errors of Open for a file that needs another password, and for one that no password opens.
// Any other means that it is damaged.
var ErrEncrypted, ErrProtected = syntax.ErrEncrypted, syntax.ErrProtected

// File is an open PDF.
type File struct {
	data      []byte
	document  *content.File
	bookmarks []layout.Bookmark
	link      func(string) string
}

// Open reads a file's index. link gives the address to write for a link that leaves the file, or "" for none.
func Open(data []byte, password string, link func(target string) string) (*File, error) {
	document, err := content.Open(data, password)
	if err != nil {
		return nil, err
	}
	return &File{data: data, document: document, bookmarks: document.Bookmarks(), link: link}, nil
}

// Pages is how many pages the file has.
func (f *File) Pages() int { return f.document.Len() }

// Request says which part of a file to read.
type Request struct {
	// First and Last are pages, counted from 1.
	First, Last int
	// Limit is the bytes of text after which no more pages are read.
	Limit int
	// Full asks for the text that a rule would leave out too.
	Full bool
	// Progress, if set, is told how many pages were read, after each, and never from two goroutines at once.
	Progress func(pages int)
	// OCR, if set, reads the pages that have no usable text.
	OCR *OCR
}

// Result is pages as Markdown.
type Result struct {
	// Title is the one in the file's properties, and Heading the largest on its first page.
	Title, Heading string
	Text           string
	// Anchors gives the offset in Text of "page=N", for every page that was read, and of each printed label.
	Anchors map[string]int
	// Last is the last page that was read.
	Last int
	// Account has all that could not be read, or was left out and may carry meaning.
	Account unread.Account
	// Worded counts the pages that have text. The rest count those whose text is missing, by the cause.
	Worded, Scanned, Garbled, Damaged int
	Scans                             Scans
}

// Read converts pages, on every core. The only error is ctx's.
func (f *File) Read(ctx context.Context, request Request) (Result, error) {
	pages, err := f.readPages(ctx, request)
	if err != nil {
		return Result{}, err
	}
	d := Result{Title: f.document.Title(), Anchors: map[string]int{}, Last: request.First + len(pages) - 1}
	if request.OCR != nil {
		d.Scans = f.readScans(ctx, pages, *request.OCR)
	}
	// With the labels taken now, the file's objects can be freed during layout.
	drawn, labels := make([]layout.Sheet, len(pages)), map[int]string{}
	for i, page := range pages {
		drawn[i], labels[page.Number] = d.judge(page, request.Full), f.document.Label(page.Number)
	}
	result, err := layout.Markdown(ctx, drawn, f.bookmarks, request.Full)
	if err != nil {
		return Result{}, err
	}
	d.Text, d.Heading, d.Account = result.Text, result.Title, result.Account
	offset := strings.LastIndexByte(d.Text, '\n') + 1
	for number := d.Last; number >= request.First; number-- {
		if mark, ok := result.Marks[number]; ok {
			offset = mark
		}
		d.Anchors["page="+strconv.Itoa(number)] = offset
		if label := labels[number]; label != "" {
			d.Anchors[markdown.LabelAnchor(number, label)] = offset
		}
	}
	return d, nil
}

// judge counts a page, and names on its sheet the reason why it may lack text.
func (d *Result) judge(page content.Painted, full bool) layout.Sheet {
	sheet := page.Sheet
	switch {
	case page.Unknown > 0.8 && !full:
		sheet.Spans, sheet.Sideways, sheet.Unread = nil, nil, append(sheet.Unread, "garbled text")
	case page.Damaged:
		d.Damaged++
		sheet.Unread = append(sheet.Unread, "damaged part")
	case isScan(&page):
		d.Scanned++
		sheet.Pictures, sheet.Unread = nil, append(sheet.Unread, "scan")
	}
	if isGarbled(&page) {
		d.Garbled++
	}
	if len(sheet.Spans)+len(sheet.Sideways) > 0 || full && len(sheet.Omitted) > 0 {
		d.Worded++
	}
	return sheet
}

func isScan(page *content.Painted) bool {
	// A scan may have been stamped with a number or a line of small print. So a title on a picture counts as one.
	const stamp = 12
	return page.Pictured >= 0.3 && len(page.Spans) == 0 || page.Pictured >= 0.9 && len(page.Spans) <= stamp
}

func isGarbled(page *content.Painted) bool { return page.Unknown > 0.5 }

// isOutlined reports a page of many shapes and no text, whose letters may have been turned into curves.
func isOutlined(page *content.Painted) bool { return len(page.Spans) == 0 && len(page.Drawings) >= 100 }

func (f *File) readPages(ctx context.Context, request Request) ([]content.Painted, error) {
	var (
		pages      = make([]content.Painted, request.Last-request.First+1)
		mu         sync.Mutex
		done, size int
	)
	// Pages that were begun are finished when the limit is reached, so they keep the outer context.
	withinLimit, stop := context.WithCancel(ctx)
	defer stop()
	parallel.For(withinLimit, len(pages), func(i int) {
		pages[i] = f.readPage(ctx, request.First+i)
		mu.Lock()
		defer mu.Unlock()
		done, size = done+1, size+sizeOf(&pages[i])
		if size > request.Limit {
			stop()
		}
		if request.Progress != nil {
			request.Progress(done)
		}
	})
	// Counting again in order makes the last page the same on every run.
	kept := 0
	for size = 0; kept < done && size <= request.Limit; kept++ {
		size += sizeOf(&pages[kept])
	}
	return pages[:kept], ctx.Err()
}

func (f *File) readPage(ctx context.Context, number int) content.Painted {
	page := f.document.Page(ctx, number)
	for i, link := range page.Links {
		if !layout.IsPageLink(link.Target) {
			page.Links[i].Target = f.link(link.Target)
		}
	}
	page.Links = slices.DeleteFunc(page.Links, func(link layout.Link) bool { return link.Target == "" })
	return page
}

// sizeOf is about the bytes of a page's Markdown. Its lines count too, since they take memory as words do.
func sizeOf(page *content.Painted) int {
	size := (len(page.Rules) + len(page.Drawings) + len(page.Fills) + len(page.Pictures)) / 8
	for _, omitted := range page.Omitted {
		size += len(omitted.Text)
	}
	for _, spans := range [][]layout.Span{page.Spans, page.Sideways} {
		for _, span := range spans {
			size += len(span.Text) + 1
		}
	}
	for _, link := range page.Links {
		size += len(link.Target)
	}
	return size
}
