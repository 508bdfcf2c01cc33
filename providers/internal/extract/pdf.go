package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"forage/providers/clean"
	"forage/providers/internal/lazy"
	"forage/providers/internal/pdf"
	"forage/providers/internal/unread"
	"forage/providers/wire"
)

const (
	// previewPages is how many pages of a long PDF are read first, to be shown while the rest follow.
	previewPages = 8
	// progressEvery spaces out the reports of progress.
	progressEvery = 100 * time.Millisecond
)

func openPDF(source Source) (*pdf.File, error) {
	file, err := pdf.Open(source.Body, source.Password, source.pdfLink)
	switch {
	case errors.Is(err, pdf.ErrEncrypted):
		return nil, wire.NeedsPassword()
	case errors.Is(err, pdf.ErrProtected):
		return nil, wire.Fail(wire.Auth,
			"This PDF is encrypted for a certificate or under DRM. Open it in the viewer that it was made for.")
	case err != nil:
		return nil, damagedPDF()
	}
	return file, nil
}

func readPDF(ctx context.Context, source Source) (Result, error) {
	file, err := openPDF(source)
	if err != nil {
		return Result{}, err
	}
	pages := file.Pages()
	ocr, advice := source.ocrRequest()
	whole, err := file.Read(ctx, source.withProgress(ctx, file, pdf.Request{
		First: 1, Last: pages, Limit: wire.MaxBody, Full: source.Full, OCR: ocr,
	}))
	unfinished := whole.Scans != pdf.Scans{}
	if unfinished {
		advice = ocrAdvice(whole.Scans)
	} else if whole.Scanned+whole.Garbled == 0 && whole.Worded > 0 {
		advice = ""
	}
	whyNone := cmp.Or(advice, "OCR finds no words in it. Open it in a PDF viewer.")
	switch {
	case err != nil:
		return Result{}, err
	case whole.Worded == 0 && whole.Damaged > 0:
		return Result{}, damagedPDF()
	case whole.Garbled > 0 && (whole.Worded == 0 || 2*whole.Garbled > pages && !unfinished):
		return Result{}, wire.Fail(wire.Unknown,
			"This PDF's fonts do not say which letters they draw, so it has no text. %s", whyNone)
	case whole.Worded == 0, whole.Text == "", pages > 1 && whole.Scanned == pages:
		return Result{}, wire.Fail(wire.Unknown, "This PDF has no text: it is probably scanned. %s", whyNone)
	}
	if whole.Last < pages {
		whole.Text += "\n\n" + unread.Mark(fmt.Sprintf("pages %d to %d", whole.Last+1, pages), 0)
	}
	return Result{
		Title: source.pdfTitle(whole), Text: whole.Text, Anchors: whole.Anchors, Notes: pdfNotes(whole, pages, advice),
		Unfinished: unfinished,
	}, nil
}

func damagedPDF() error {
	return wire.Fail(wire.Unknown,
		"This PDF is damaged or cut short, and cannot be read. Try again, or open it in a PDF viewer.")
}

// withProgress shows the preview of a long file, if one is wanted. The request that it returns
// reports at intervals, and so not at all for a file that is read at once.
func (s Source) withProgress(ctx context.Context, file *pdf.File, request pdf.Request) pdf.Request {
	pages, last := file.Pages(), time.Now()
	var preview Result
	report := func(step string, done, total int) {
		last = time.Now()
		if preview.Text != "" {
			s.Preview(preview, done, total)
		}
		if s.Progress != nil {
			s.Progress(fmt.Sprintf("%s %d of %d", step, min(done+1, total), total))
		}
	}
	if request.OCR != nil {
		request.OCR.Progress = func(done, total int) {
			if s.Waiting != nil {
				s.Waiting()
			}
			report("OCR of scanned page", done, total)
		}
	}
	if s.Preview != nil && pages > 2*previewPages {
		first := request
		first.First = min(max(s.FirstPage, 1), pages)
		first.Last = min(first.First+previewPages-1, pages)
		if part, err := file.Read(ctx, first); err == nil {
			preview = Result{Title: s.pdfTitle(part), Text: part.Text, Anchors: part.Anchors, MediaType: pdfType}
			report("Reading page", 0, pages)
		}
	}
	request.Progress = func(done int) {
		if time.Since(last) >= progressEvery {
			report("Reading page", done, pages)
		}
	}
	return request
}

// pdfLink makes a link's target absolute, and keeps only the kinds that a page may have.
func (s Source) pdfLink(target string) string {
	const maxTarget = 2000
	if strings.HasPrefix(target, "www.") {
		target = "https://" + target
	}
	address, err := s.URL.Parse(clean.Line(target))
	if err != nil || len(target) > maxTarget {
		return ""
	}
	scheme := address.Scheme
	if scheme == "http" || scheme == "https" || scheme == "mailto" || scheme == "file" && s.isLocal() {
		return address.String()
	}
	return ""
}

// Programs fill in the title with the name of the file that they converted, or with a placeholder.
var madeUpTitle = lazy.Regexp(`(?i)^(untitled.*|microsoft \w+ - .*|document\d*|.*\.(docx?|dvi|tex|pdf|ps|indd|` +
	`qx[dp]|odt|rtf|fm|pptx?|xlsx?|html?|txt))$`)

func (s Source) pdfTitle(d pdf.Result) string {
	title := clean.Line(d.Title)
	if madeUpTitle().MatchString(title) {
		title = ""
	}
	return cmp.Or(title, clean.Line(d.Heading), clean.Line(strings.Trim(path.Base(s.URL.Path), "/.")))
}

// pdfNotes is the one note that names what is missing, if anything is.
func pdfNotes(d pdf.Result, pages int, advice string) []string {
	note := d.Account.Note(FullHint)
	if advice != "" {
		note += " " + advice
	}
	if d.Last < pages {
		note += fmt.Sprintf(" Stopped after page %d of %d, at the limit of %d MiB of text.", d.Last, pages, wire.MaxBody>>20)
	}
	if note == "" {
		return nil
	}
	return []string{strings.TrimSpace(note)}
}
