package pdf

import (
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agnivade/levenshtein"

	"forage/providers/internal/pdf/content"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/ocr"
	"forage/providers/internal/pdf/parallel"
	"forage/settings"
)

// OCR asks for the pages that have no usable text to be read by pdftoppm and tesseract.
type OCR struct {
	Env settings.Env
	// From is the page to begin with. Those before it come last.
	From int
	// Until is when no more pages are begun.
	Until time.Time
	// Progress is called at once, and then every second.
	Progress func(done, total int)
}

// Scans is how OCR went.
type Scans struct {
	// Next is the first page for which there was no time, or 0.
	Next int
	// Err is the first failure of a program.
	Err error
}

// cores is shared by all documents, so that there is one program at work on each.
var cores = sync.OnceValue(func() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) })

// readScans puts the words that OCR finds in the place of what those pages have.
func (f *File) readScans(ctx context.Context, pages []content.Painted, request OCR) (scans Scans) {
	var later, earlier []*content.Painted
	for i := range pages {
		switch page := &pages[i]; {
		case !isScan(page) && !isGarbled(page) && !isOutlined(page):
		case page.Number >= request.From:
			later = append(later, page)
		default:
			earlier = append(earlier, page)
		}
	}
	queue := append(later, earlier...)
	if len(queue) == 0 {
		return Scans{}
	}
	var done atomic.Int64
	defer everySecond(func() { request.Progress(int(done.Load()), len(queue)) })()
	reader, err := ocr.New(ctx, request.Env, f.document.Language())
	if err != nil {
		return Scans{Err: err}
	}
	file, failures := sha256.Sum256(f.data), make([]error, len(queue))
	parallel.For(ctx, len(queue), func(i int) {
		defer done.Add(1)
		key := scanKey{file, queue[i].Number, reader.Languages}
		text, found := recognised.get(key)
		if !found {
			text, failures[i] = f.recognise(ctx, reader, key.page, request)
		}
		if failures[i] == nil {
			recognised.put(key, text)
			takeText(queue[i], text)
		}
	})
	for i, failure := range slices.Backward(failures) {
		if errors.Is(failure, errNoTime) {
			scans.Next = queue[i].Number
		} else if failure != nil {
			scans.Err = failure
		}
	}
	evenSizes(queue)
	return scans
}

var errNoTime = errors.New("no time is left")

func (f *File) recognise(ctx context.Context, reader ocr.Reader, page int, request OCR) (ocr.Page, error) {
	// tesseract is made for 300 dots an inch. Many scans give their pages a size that is far from the paper's.
	const minSide, maxSide = 2400, 4200
	if time.Now().After(request.Until) {
		return ocr.Page{}, errNoTime
	}
	select {
	case cores() <- struct{}{}:
		defer func() { <-cores() }()
	case <-time.After(time.Until(request.Until)):
		return ocr.Page{}, errNoTime
	case <-ctx.Done():
		return ocr.Page{}, ctx.Err()
	}
	size := f.Size(page)
	points := max(size.X, size.Y)
	side := min(max(points*300/72, minSide), maxSide)
	picture, err := f.rasterise(ctx, request.Env, page, side, "-gray")
	if err != nil {
		return ocr.Page{}, err
	}
	return reader.Read(ctx, picture, 72.0/300)
}

// everySecond calls report now, and then until stop, which waits for the last call.
func everySecond(report func()) (stop func()) {
	report()
	stopped := make(chan struct{})
	go func() {
		for tick := time.Tick(time.Second); ; {
			select {
			case <-tick:
				report()
			case stopped <- struct{}{}:
				return
			}
		}
	}()
	return func() { <-stopped }
}

// takeText leaves a page as it is if OCR adds nothing to it, as with a title on a photograph.
func takeText(page *content.Painted, text ocr.Page) {
	typed, sideways := page.Spans, page.Sideways
	if isGarbled(page) {
		typed, sideways = nil, nil
	}
	if len(text.Spans) <= len(typed)+len(typed)/2 {
		return
	}
	scale := text.Height / page.Height
	// Layout changes the spans, which are kept for another reading.
	*page = content.Painted{Sheet: layout.Sheet{
		Number: page.Number, Height: text.Height, Unread: page.Unread, Omitted: page.Omitted, OCR: true,
		Spans: withTyped(text.Spans, typed, scale), Sideways: withTyped(text.Sideways, sideways, scale),
	}}
	if text.Illegible {
		page.Unread = append(page.Unread, "illegible part")
	}
}

// withTyped puts a page's own text, such as a stamp on a scan, in the place of OCR's guesses at it.
func withTyped(guesses, typed []layout.Span, scale float32) []layout.Span {
	guesses, typed = slices.Clone(guesses), slices.Clone(typed)
	for i := range typed {
		span := &typed[i]
		span.X0, span.X1, span.Y, span.Size = scale*span.X0, scale*span.X1, scale*span.Y, scale*span.Size
		guesses = slices.DeleteFunc(guesses, func(guess layout.Span) bool {
			isThere := max(guess.Y-span.Y, span.Y-guess.Y) < span.Size && guess.X0 <= span.X1 && guess.X1 >= span.X0
			return isThere && readsLike(guess.Text, span.Text)
		})
	}
	return append(guesses, typed...)
}

// readsLike tells a guess at some text from a word of the scan that it was stamped over.
func readsLike(guess, text string) bool {
	isNear := func(word string) bool { return 3*levenshtein.ComputeDistance(guess, word) <= 2*len(word) }
	return strings.Contains(text, guess) || isNear(text) || slices.ContainsFunc(strings.Fields(text), isNear)
}

// evenSizes gives one size to all the lines that are near the usual one. OCR's own differs from line to line,
// and from page to page, which layout would take for headings and footnotes.
func evenSizes(pages []*content.Painted) {
	pages = slices.DeleteFunc(pages, func(page *content.Painted) bool { return !page.OCR })
	for _, page := range pages {
		snapSizes(0.25, page)
	}
	snapSizes(0.1, pages...)
}

func snapSizes(within float32, pages ...*content.Painted) {
	var sizes []float32
	for _, page := range pages {
		for _, span := range page.Spans {
			sizes = append(sizes, span.Size)
		}
	}
	slices.Sort(sizes)
	for _, page := range pages {
		usual := sizes[len(sizes)/2]
		for i, span := range page.Spans {
			if span.Size > (1-within)*usual && span.Size < (1+within)*usual {
				page.Spans[i].Size = usual
			}
		}
	}
}
