package extract

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"

	"forage/providers/clean"
	"forage/providers/internal/archive"
	"forage/providers/internal/docx"
	"forage/providers/internal/epub"
	"forage/providers/wire"
)

// compoundFileSignature starts an old .doc file, and a .docx file that has a password.
const compoundFileSignature = "\xd0\xcf\x11\xe0"

func isDOCX(body []byte) bool { return zipHolds(body, docx.UsualMainPart) }
func isEPUB(body []byte) bool { return zipHolds(body, epub.Container) }

func zipHolds(body []byte, member string) bool {
	if !bytes.HasPrefix(body, []byte("PK")) {
		return false
	}
	opened, _ := archive.Open(body)
	return opened.Has(member)
}

func readDOCX(ctx context.Context, source Source) (Result, error) {
	if bytes.HasPrefix(source.Body, []byte(compoundFileSignature)) {
		return Result{}, wire.Fail(wire.Refused,
			"This Word document has a password, or is in the old .doc format. Save it as a .docx file with no password.")
	}
	return readPackaged(ctx, source, "Word document", docx.ToHTML)
}

func readEPUB(ctx context.Context, source Source) (Result, error) {
	return readPackaged(ctx, source, "EPUB book", epub.ToHTML)
}

// readPackaged renders a document that comes in a zip file, by way of HTML.
func readPackaged(
	ctx context.Context, source Source, what string,
	toHTML func(context.Context, archive.Archive) (string, []string, error),
) (Result, error) {
	var (
		markup string
		notes  []string
	)
	opened, err := archive.Open(source.Body)
	if err == nil {
		markup, notes, err = toHTML(ctx, opened)
	}
	if err != nil {
		kind := wire.Schema
		if errors.Is(err, archive.ErrTooLarge) || errors.Is(err, archive.ErrTooMuchText) {
			kind = wire.Refused
		}
		return Result{}, cmp.Or[error](ctx.Err(),
			wire.Fail(kind, "This %s cannot be read: %.200v. Get another copy, or open it in another program.", what, err))
	}
	document, err := RenderHTML(ctx, markup, source.URL)
	document.Title = cmp.Or(document.Title, clean.Line(path.Base(source.URL.Path)))
	document.Notes = notes
	return document, err
}
