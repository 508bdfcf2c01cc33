package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"forage/providers/clean"
	"forage/providers/wire"
)

func readPDF(ctx context.Context, source Source) (Document, error) {
	progress := source.Progress
	if progress == nil {
		progress = func(string) {}
	}
	pool, err := pdfEngine.await(ctx, progress)
	if err != nil {
		return Document{}, err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return Document{}, cmp.Or(ctx.Err(), pdfFailure(err))
	}
	// Only killing the instance can interrupt a page that takes for ever.
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	title, pages, err := pdfPages(instance, source.Body, progress)
	if !spare() {
		return Document{}, ctx.Err()
	}
	_ = instance.Close()
	if err != nil {
		return Document{}, pdfFailure(err)
	}
	document, err := joinPages(pages)
	document.Title = clean.Line(cmp.Or(title, strings.Trim(path.Base(source.URL.Path), "/.")))
	return document, err
}

func pdfFailure(err error) error {
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return wire.Fail(wire.Auth, "This PDF is encrypted and needs a password. Open it in a PDF viewer.")
	}
	return wire.Fail(wire.Schema, "This PDF is damaged or cut short, and cannot be read. Try again, or open it in a PDF viewer.")
}

func pdfPages(instance pdfium.Pdfium, file []byte, progress func(string)) (title string, pages []string, err error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return "", nil, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", nil, err
	}
	if meta, err := instance.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: opened.Document, Tag: "Title"}); err == nil {
		title = strings.TrimSpace(meta.Value)
	}
	for i, size := 0, 0; i < count.PageCount && size <= wire.MaxBody; i++ {
		if i%50 == 49 {
			progress(fmt.Sprintf("Reading page %d of %d", i+1, count.PageCount))
		}
		page, err := instance.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}})
		if err != nil {
			return "", nil, err
		}
		pages, size = append(pages, page.Text), size+len(page.Text)
	}
	return title, pages, nil
}

// joinPages gives each page a heading, and the anchor by which viewers open it (#page=3).
func joinPages(pages []string) (Document, error) {
	var text strings.Builder
	document, empty := Document{Anchors: map[string]int{}}, 0
	for i, page := range pages {
		if page = pdfParagraphs(page); page == "" {
			empty++
			continue
		}
		number := strconv.Itoa(i + 1)
		document.Anchors["page="+number] = text.Len()
		text.WriteString("## Page " + number + "\n\n" + page + "\n\n")
	}
	if empty == len(pages) {
		return Document{}, wire.Fail(wire.Schema, "This PDF has no text: it is probably scanned. Use a provider or a tool that does OCR.")
	}
	if empty > 0 {
		document.Notes = append(document.Notes, fmt.Sprintf("No text on %d of the %d pages: blank, or scanned.", empty, len(pages)))
	}
	if text.Len() > wire.MaxBody {
		document.Notes = append(document.Notes, fmt.Sprintf("Stopped after page %d, at the limit of %d MiB of text.", len(pages), wire.MaxBody>>20))
	}
	document.Text = strings.TrimSpace(text.String())
	return document, nil
}

var (
	// PDFium marks a hyphen that split a word across two lines.
	pdfLetters = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("\x02", "", "\ufffe", "", "ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")
	})
	markdownLike = pattern("^(?:#|>|```|~~~|[-=_*]+$)|<[A-Za-z/]")
)

// pdfParagraphs ends a paragraph at each line that stops well short of the margin.
func pdfParagraphs(page string) string {
	lines := strings.Split(cleanText(pdfLetters().Replace(page)), "\n")
	widths := make([]int, len(lines))
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
		widths[i] = len(lines[i])
	}
	slices.Sort(widths)
	full := widths[len(widths)*3/4]
	var text strings.Builder
	for _, line := range lines {
		if line == "" {
			continue
		}
		text.WriteString(markdownLike().ReplaceAllString(line, `\$0`) + "\n")
		if len(line) < full*3/4 || len(line) < full*9/10 && strings.HasSuffix(line, ".") {
			text.WriteByte('\n')
		}
	}
	return withoutBinary(strings.TrimSpace(text.String()))
}
