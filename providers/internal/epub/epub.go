// Package epub joins the chapters of an EPUB book into one HTML page.
package epub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/archive"
	"forage/providers/internal/extract/dom"
	"forage/providers/internal/extract/normalise"
	"forage/providers/internal/unread"
)

// Container is the member that makes an archive an EPUB.
const Container = "META-INF/container.xml"

const encryptionList = "META-INF/encryption.xml"

// publication is the package document.
type publication struct {
	Titles []string `xml:"metadata>title"`
	Items  []item   `xml:"manifest>item"`
	Spine  []struct {
		ID string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

// item is a file of the book. Href has been resolved to its member.
type item struct {
	ID         string `xml:"id,attr"`
	Href       string `xml:"href,attr"`
	Type       string `xml:"media-type,attr"`
	Properties string `xml:"properties,attr"`
	Fallback   string `xml:"fallback,attr"`
}

func (i item) isMarkup() bool {
	return i.Type == "" || strings.HasSuffix(i.Type, "ml") || strings.HasPrefix(i.Type, "text/")
}

// chapter is one file in the reading order.
type chapter struct {
	item
	body *html.Node
	// fragments has the name in the joined page of each id in the chapter, and under "" that of its start.
	fragments map[string]string
}

type book struct {
	archive.Archive
	publication
	full     bool
	account  *unread.Account
	budget   archive.Budget
	chapters []*chapter
	// byMember finds a chapter by its own member, or by the one whose fallback it is.
	byMember map[string]*chapter
	// sheets is the CSS of the whole book, which may be all that says a word is struck out or raised.
	sheets strings.Builder
}

// ToHTML gives the book in reading order, with links between chapters turned into fragments.
func ToHTML(ctx context.Context, a archive.Archive, full bool, account *unread.Account) (archive.Page, error) {
	b := &book{Archive: a, full: full, account: account, byMember: map[string]*chapter{}}
	if err := b.readPublication(); err != nil {
		return archive.Page{}, err
	}
	b.listChapters()
	if b.encrypted() {
		return archive.Page{}, errors.New("its chapters are encrypted (DRM)")
	}
	if !slices.ContainsFunc(b.chapters, func(c *chapter) bool { return b.Has(c.Href) }) {
		return archive.Page{}, errors.New("it holds none of its chapters")
	}
	if err := b.readChapters(ctx); err != nil {
		return archive.Page{}, err
	}
	b.readSheets()
	b.addHeadings(b.readContents())
	body, err := b.join(ctx)
	return archive.Page{Title: strings.TrimSpace(cmp.Or(b.Titles...)), Body: body}, err
}

func (b *book) readPublication() error {
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := b.Decode(Container, &container); err != nil {
		return err
	}
	if len(container.Roots) == 0 {
		return errors.New("it names no list of chapters")
	}
	root := container.Roots[0].Path
	err := b.Decode(root, &b.publication)
	for i := range b.Items {
		b.Items[i].Href, _ = archive.Resolve(root, b.Items[i].Href)
	}
	return err
}

func (b *book) listChapters() {
	items := map[string]item{}
	for _, i := range b.Items {
		items[i.ID] = i
	}
	delete(items, "")
	for _, entry := range b.Spine {
		listed := items[entry.ID]
		shown := b.readableForm(listed, items)
		if shown.Href == "" {
			continue
		}
		if b.byMember[shown.Href] == nil {
			b.byMember[shown.Href] = &chapter{item: shown}
			b.chapters = append(b.chapters, b.byMember[shown.Href])
		}
		b.byMember[listed.Href] = b.byMember[shown.Href]
	}
	delete(b.byMember, "")
}

// readableForm follows an item's fallbacks to the first that is HTML, else to the first that is any markup.
func (b *book) readableForm(listed item, items map[string]item) item {
	const longestChain = 16
	best, next := listed, listed
	for range longestChain {
		switch {
		case !b.Has(next.Href):
		case strings.Contains(next.Type, "html"):
			return next
		case next.isMarkup() && (!best.isMarkup() || !b.Has(best.Href)):
			best = next
		}
		next = items[next.Fallback]
	}
	return best
}

// encrypted looks at the chapters alone: many free books list their fonts as encrypted.
func (b *book) encrypted() bool {
	var list struct {
		References []struct {
			URI string `xml:"URI,attr"`
		} `xml:"EncryptedData>CipherData>CipherReference"`
	}
	if b.Decode(encryptionList, &list) != nil {
		return false
	}
	for _, reference := range list.References {
		if member, _ := archive.Resolve("", reference.URI); b.byMember[member] != nil {
			return true
		}
	}
	return false
}

// readChapters parses each chapter. One that cannot be read has a mark for its text.
func (b *book) readChapters(ctx context.Context) error {
	const mostNamed = 10
	lost := 0
	for _, c := range b.chapters {
		if c.isMarkup() {
			c.body = b.parse(c.Href)
		}
		if err := cmp.Or(ctx.Err(), b.budget.Err()); err != nil {
			return err
		}
		if c.body != nil {
			continue
		}
		noun := "chapter"
		if strings.HasPrefix(c.Type, "image/") {
			noun = "picture"
		} else if lost < mostNamed {
			noun = fmt.Sprintf("chapter %.100q", c.Href)
			lost++
		}
		c.body = dom.Element(atom.Body, dom.TextNode(b.account.Mark(noun, 0)))
	}
	return nil
}

// parse gives the body of an XHTML or SVG member. It is nil for one that is missing, damaged or over the budget.
func (b *book) parse(member string) *html.Node {
	text, err := b.Text(member)
	if err != nil {
		return nil
	}
	markup := b.budget.Spend(string(text))
	if b.budget.Err() != nil {
		return nil
	}
	root, err := html.Parse(strings.NewReader(normalise.FromXHTML(markup)))
	if err != nil {
		return nil
	}
	for _, sheet := range dom.FindAll(root, dom.Tag(atom.Style)) {
		b.sheets.WriteString(dom.Text(sheet))
		dom.Detach(sheet)
	}
	return dom.Find(root, dom.Tag(atom.Body))
}

func (b *book) readSheets() {
	for _, i := range b.Items {
		if i.Type == "text/css" && b.budget.Err() == nil {
			sheet, _ := b.Text(i.Href) // the text can be read without it
			b.sheets.WriteString(b.budget.Spend(string(sheet)))
		}
	}
}
