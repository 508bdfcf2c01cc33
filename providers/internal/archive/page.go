package archive

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"forage/providers/internal/unread"
)

// Page is a document as HTML. Its Title is plain text, and may be empty.
type Page struct{ Title, Body string }

// Picture is the text that stands in for a picture inside an archive, which has no address.
func Picture(description string, account *unread.Account) string {
	description = strings.TrimSpace(description)
	if description != "" {
		return " (Image: " + description + ") "
	}
	return " " + account.Mark("picture", 0) + " "
}

// These bound the HTML made of one document. Rendering takes several times its bytes, and far more for each element.
const (
	MaxMarkup   = 64 << 20
	MaxElements = 1_200_000
)

// The errors for a document over those limits.
var (
	ErrTooMuchText     = LimitError(fmt.Sprintf("its text and markup are over the limit of %d MiB", MaxMarkup>>20))
	ErrTooManyElements = LimitError("it is over the limit of " + humanize.Comma(MaxElements) + " elements")
)

// Budget counts the HTML made of one document. The zero Budget has spent nothing.
type Budget struct{ bytes, elements int }

// Spend counts a piece of HTML, and returns it.
func (b *Budget) Spend(markup string) string {
	b.bytes += len(markup)
	b.elements += strings.Count(markup, "<") - strings.Count(markup, "</")
	return markup
}

// Err is nil until a limit is passed.
func (b *Budget) Err() error {
	switch {
	case b.bytes > MaxMarkup:
		return ErrTooMuchText
	case b.elements > MaxElements:
		return ErrTooManyElements
	}
	return nil
}
