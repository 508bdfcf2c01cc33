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

	"forage/providers/internal/archive"
)

// Container is the member that makes an archive an EPUB.
const Container = "META-INF/container.xml"

const encryptionList = "META-INF/encryption.xml"

// publication is the package document.
type publication struct {
	Titles []string `xml:"metadata>title"`
	Items  []struct {
		ID   string `xml:"id,attr"`
		Href string `xml:"href,attr"`
		Type string `xml:"media-type,attr"`
	} `xml:"manifest>item"`
	Spine []struct {
		ID string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

// ToHTML gives the book in reading order, with links between chapters turned into fragments.
// The notes name chapters that the archive lacks.
func ToHTML(ctx context.Context, book archive.Archive) (markup string, notes []string, err error) {
	title, listed, err := readSpine(book)
	if err != nil {
		return "", nil, err
	}
	if encrypted(book, listed) {
		return "", nil, errors.New("its chapters are encrypted (DRM)")
	}
	var chapters []string
	for _, chapter := range listed {
		if book.Has(chapter) {
			chapters = append(chapters, chapter)
		} else {
			notes = append(notes, fmt.Sprintf("The book lists the chapter %q, but does not hold it.", chapter))
		}
	}
	j := joiner{book: book, fragments: map[chapterID]string{}, taken: map[string]bool{}}
	j.out.WriteString("<title>" + html.EscapeString(title) + "</title><body>")
	// A link may lead to a later chapter, so all ids are named before any chapter is written.
	for _, chapter := range chapters {
		if err := j.nameFragments(ctx, chapter); err != nil {
			return "", nil, err
		}
	}
	for _, chapter := range chapters {
		if err := j.write(ctx, chapter); err != nil {
			return "", nil, err
		}
	}
	return j.out.String(), notes, nil
}

func readSpine(book archive.Archive) (title string, chapters []string, err error) {
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := book.Decode(Container, &container); err != nil {
		return "", nil, err
	}
	if len(container.Roots) == 0 {
		return "", nil, errors.New("it names no list of chapters")
	}
	root := container.Roots[0].Path
	var p publication
	if err := book.Decode(root, &p); err != nil {
		return "", nil, err
	}
	members := map[string]string{}
	for _, item := range p.Items {
		if !strings.HasPrefix(item.Type, "image/") {
			members[item.ID], _ = archive.Resolve(root, item.Href)
		}
	}
	seen := map[string]bool{"": true}
	for _, entry := range p.Spine {
		if member := members[entry.ID]; !seen[member] {
			chapters, seen[member] = append(chapters, member), true
		}
	}
	return strings.TrimSpace(cmp.Or(p.Titles...)), chapters, nil
}

// encrypted looks at the chapters alone: many free books list their fonts as encrypted.
func encrypted(book archive.Archive, chapters []string) bool {
	var list struct {
		References []struct {
			URI string `xml:"URI,attr"`
		} `xml:"EncryptedData>CipherData>CipherReference"`
	}
	if book.Decode(encryptionList, &list) != nil {
		return false
	}
	for _, reference := range list.References {
		if member, _ := archive.Resolve("", reference.URI); slices.Contains(chapters, member) {
			return true
		}
	}
	return false
}
