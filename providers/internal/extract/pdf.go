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
	whole, err := file.Read(ctx, pdf.Request{
		First: 1, Last: pages, Limit: wire.MaxBody, Full: source.Full, Progress: source.startProgress(ctx, file),
	})
	switch {
	case err != nil:
		return Result{}, err
	case whole.Worded == 0 && whole.Damaged > 0:
		return Result{}, damagedPDF()
	case whole.Garbled > 0 && (whole.Worded == 0 || 2*whole.Garbled > pages):
		return Result{}, wire.Fail(wire.Unknown,
			"This PDF's fonts do not say which letters they draw, so it has no text. Use a provider or a tool that does OCR.")
	case whole.Worded == 0, whole.Text == "", pages > 1 && whole.Scanned == pages:
		return Result{}, wire.Fail(wire.Unknown,
			"This PDF has no text: it is probably scanned. Use a provider or a tool that does OCR.")
	}
	if whole.Last < pages {
		whole.Text += "\n\n" + unread.Mark(fmt.Sprintf("pages %d to %d", whole.Last+1, pages), 0)
	}
	return Result{
		Title: source.pdfTitle(whole), Text: whole.Text, Anchors: whole.Anchors, Notes: pdfNotes(whole, pages),
	}, nil
}

func damagedPDF() error {
	return wire.Fail(wire.Unknown,
		"This PDF is damaged or cut short, and cannot be read. Try again, or open it in a PDF viewer.")
}

// startProgress shows the preview of a long file, if one is wanted. The function that it returns
// reports at intervals, and so not at all for a file that is read at once.
func (s Source) startProgress(ctx context.Context, file *pdf.File) func(done int) {
	total, last := file.Pages(), time.Now()
	var preview Result
	report := func(done int) {
		last = time.Now()
		if preview.Text != "" {
			s.Preview(preview, done, total)
		}
		if s.Progress != nil {
			s.Progress(fmt.Sprintf("Reading page %d of %d", min(done+1, total), total))
		}
	}
	if s.Preview != nil && total > 2*previewPages {
		first := min(max(s.FirstPage, 1), total)
		part, err := file.Read(ctx, pdf.Request{
			First: first, Last: min(first+previewPages-1, total), Limit: wire.MaxBody, Full: s.Full,
		})
		if err == nil {
			preview = Result{Title: s.pdfTitle(part), Text: part.Text, Anchors: part.Anchors, MediaType: pdfType}
			report(0)
		}
	}
	return func(done int) {
		if time.Since(last) >= progressEvery {
			report(done)
		}
	}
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
func pdfNotes(d pdf.Result, pages int) []string {
	note := d.Account.Note(FullHint)
	if d.Scanned+d.Garbled > 0 {
		note += " A provider or a tool that does OCR can read scans and garbled text."
	}
	if d.Last < pages {
		note += fmt.Sprintf(" Stopped after page %d of %d, at the limit of %d MiB of text.", d.Last, pages, wire.MaxBody>>20)
	}
	if note == "" {
		return nil
	}
	return []string{strings.TrimSpace(note)}
}
