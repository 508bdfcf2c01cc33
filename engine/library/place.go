package library

import (
	"fmt"
	"net/url"
	"strings"

	"forage/engine/page"
)

// Place is where in its page a quote stands.
type Place struct {
	// Heading is the nearest one above it, or a defined term.
	Heading string `json:"heading,omitempty"`
	// Fragment opens the page there. It is unescaped, and may be empty.
	Fragment string `json:"fragment,omitempty"`
	// Page is the page of a PDF, or 0.
	Page int `json:"page,omitempty"`
}

// PlaceOf finds the place of the quote that starts at an offset of a page.
func PlaceOf(text string, anchors map[string]int, offset int) Place {
	at := page.ContentsOf(text, anchors).PlaceOf(offset)
	place := Place{Fragment: at.Fragment, Page: at.Page}
	if len(at.Path) > 0 {
		place.Heading = at.Path[len(at.Path)-1]
	}
	return place
}

// String reads as "Timeouts", "p. 223" or "Timeouts, p. 223", or is empty.
func (p Place) String() string {
	if p.Page == 0 {
		return p.Heading
	}
	return strings.TrimPrefix(fmt.Sprintf("%s, p. %d", p.Heading, p.Page), ", ")
}

// URL is a page's address with this place's fragment, in place of any that it has.
func (p Place) URL(address string) string {
	address, _, _ = strings.Cut(address, "#")
	if p.Fragment == "" {
		return address
	}
	return address + "#" + (&url.URL{Fragment: p.Fragment}).EscapedFragment()
}

// Quote is a page, or a passage of one, that a question was about.
type Quote struct {
	URL   string `json:"url,omitempty"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
	// Whole says that it is the page, or as much of it as could be sent.
	Whole bool  `json:"whole,omitempty"`
	Place Place `json:"place,omitzero"`
	// Private is the page's own, as in Item.
	Private string `json:"private,omitempty"`
}

// locate gives a passage's pin its place, if it has none and its page is kept.
func (w *txn) locate(pin *Item) {
	if pin.Pinned != PinnedPassage || pin.Place != (Place{}) {
		return
	}
	source, found := w.head(pin.Source)
	if !found || !w.load(&source) {
		return
	}
	offset := page.RuneStart(source.Text, pin.Offset)
	if !strings.HasPrefix(source.Text[offset:], pin.Text) {
		offset = strings.Index(source.Text, pin.Text) // the pin was made from another copy
	}
	if offset >= 0 && !source.Page().Verbatim() {
		pin.Place = PlaceOf(source.Text, source.Anchors, offset)
	}
}
