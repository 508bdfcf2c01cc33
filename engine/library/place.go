package library

import (
	"cmp"
	"strconv"
	"strings"

	"forage/providers"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// Place is where in its page a quote stands.
type Place struct {
	// Heading is that of its section, or the term that it defines, or its caption.
	Heading string `json:"heading,omitempty"`
	// Fragment opens the page there. It is unescaped, and may be empty.
	Fragment string `json:"fragment,omitempty"`
	// Page is the page of a PDF, or 0.
	Page int `json:"page,omitempty"`
	// Label is what is printed on that page, if that is not its number.
	Label string `json:"label,omitempty"`
}

// PlaceOf finds the place of the quote that starts at an offset of a page.
func PlaceOf(page *markdown.Document, offset int) Place {
	at := page.Contents().Cite(offset)
	place := Place{Fragment: at.Fragment, Page: at.Page, Label: page.Label(at.Page)}
	if len(at.Path) > 0 {
		place.Heading = at.Path[len(at.Path)-1]
	}
	return place
}

// String reads as "Timeouts", "p. 223" or "Timeouts, p. 223", or is empty. The page is the printed one.
func (p Place) String() string {
	if p.Page == 0 {
		return p.Heading
	}
	return strings.TrimPrefix(p.Heading+", p. "+cmp.Or(p.Label, strconv.Itoa(p.Page)), ", ")
}

// URL is a page's address with this place's fragment, in place of any that it has but a route.
func (p Place) URL(address string) string {
	return markdown.Location{Fragment: p.Fragment}.URL(providers.WithoutPlace(address))
}

// Quote is a page, or a passage of one, that a question was about.
type Quote struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	// Format is that of the page.
	Format markdown.Format `json:"format,omitempty"`
	// Whole says that it is the page, or as much of it as could be sent.
	Whole bool  `json:"whole,omitempty"`
	Place Place `json:"place,omitzero"`
	// Audience says who may see it.
	Audience wire.Audience `json:"private,omitzero"`
}

func (q Quote) Document() *markdown.Document {
	return &markdown.Document{Text: q.Text, Format: q.Format}
}

// locate gives a passage's pin its place or, in plain text, its format, if it has no place and its page is kept.
func (w *txn) locate(pin *Item) {
	if pin.Pinned != PinnedPassage || pin.Place != (Place{}) {
		return
	}
	source, found := w.head(pin.Source)
	if !found || !w.load(&source) {
		return
	}
	page := source.Page().Document()
	if page.IsPlain() {
		pin.ContentType = source.ContentType
	} else if at, found := page.FindExcerpt(pin.Text, pin.Offset); found {
		pin.Place = PlaceOf(page, at.Start)
	}
}
