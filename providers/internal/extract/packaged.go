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
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/unread"
	"forage/providers/wire"
)

func isDOCX(body []byte) bool { return docx.IsDocument(zipIn(body)) }
func isEPUB(body []byte) bool { return zipIn(body).Has(epub.Container) }

// zipIn has no members if body is no zip file.
func zipIn(body []byte) (opened archive.Archive) {
	if bytes.HasPrefix(body, []byte("PK")) {
		opened, _ = archive.Open(body)
	}
	return opened
}

func readDOCX(ctx context.Context, source Source) (Result, error) {
	if bytes.HasPrefix(source.Body, []byte(compoundFileSignature)) {
		return Result{}, wire.Fail(wire.Refused, "This Word document has a password. Save a copy with none.")
	}
	return readPackaged(ctx, source, "Word document", docx.ToHTML)
}

func readEPUB(ctx context.Context, source Source) (Result, error) {
	return readPackaged(ctx, source, "EPUB book", epub.ToHTML)
}

// readPackaged renders a document that comes in a zip file, by way of HTML.
func readPackaged(
	ctx context.Context, source Source, what string,
	toHTML func(context.Context, archive.Archive, bool, *unread.Account) (archive.Page, error),
) (Result, error) {
	var (
		page    archive.Page
		account unread.Account
	)
	opened, err := archive.Open(source.Body)
	if err == nil {
		page, err = toHTML(ctx, opened, source.Full, &account)
	}
	if _, isLimit := errors.AsType[archive.LimitError](err); isLimit {
		return Result{}, wire.Fail(wire.Refused,
			"This %s is too large to read: %v. Split it, or open it in another program.", what, err)
	}
	if err != nil {
		return Result{}, cmp.Or[error](ctx.Err(), wire.Fail(wire.Unknown,
			"This %s cannot be read: %.200v. Get another copy, or open it in another program.", what, err))
	}
	document, err := renderWhole(ctx, "<body>"+page.Body, source.URL, source.Full)
	document.Title = clean.Line(dom.CleanText(cmp.Or(page.Title, path.Base(source.URL.Path))))
	document.Notes = notesOf(&account)
	return document, err
}

// notesOf gives the one note on a document's gaps, if it has any.
func notesOf(account *unread.Account) []string {
	if note := account.Note(FullHint); note != "" {
		return []string{note}
	}
	return nil
}
