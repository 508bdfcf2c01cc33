// Package docx turns a Word document into HTML that keeps its structure and drops its styling.
package docx

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"path"

	"forage/providers/internal/archive"
)

// UsualMainPart is the member that holds the text, unless the package names another.
const UsualMainPart = "word/document.xml"

// converter holds what a document's parts share.
type converter struct {
	styles    styles
	numbering numbering
	// links holds the targets of the part being converted.
	links map[string]string
	// notes holds the footnotes and endnotes by kind and id; cited lists them as the text refers to them.
	notes map[string]note
	cited []note
}

type note struct {
	content *node
	links   map[string]string
}

// ToHTML gives the document as it reads with its tracked changes accepted, and its footnotes at the end.
func ToHTML(ctx context.Context, a archive.Archive) (markup string, notes []string, err error) {
	main := cmp.Or(readRelations(a, "").byType["officeDocument"], UsualMainPart)
	related := readRelations(a, main)
	part := func(kind string) (content *node) {
		name := cmp.Or(related.byType[kind], path.Join(path.Dir(main), kind+".xml"))
		if err := a.Decode(name, &content); err != nil && a.Has(name) {
			notes = append(notes, fmt.Sprintf("The document's %s are damaged, and were left out.", kind))
		}
		return content
	}
	c := &converter{styles: readStyles(part("styles")), links: related.links, notes: map[string]note{}}
	c.numbering = readNumbering(part("numbering"), c.styles)
	for _, kind := range []string{"footnote", "endnote"} {
		links := readRelations(a, related.byType[kind+"s"]).links
		for _, content := range part(kind + "s").all(kind) {
			c.notes[kind+content.attr("id")] = note{content, links}
		}
	}

	w := &blockWriter{converter: c}
	w.out.WriteString("<title>" + html.EscapeString(title(a)) + "</title><body>")
	if err := w.writeBody(ctx, a, main); err != nil {
		return "", nil, err
	}
	w.writeNotes()
	return w.out.String(), notes, nil
}

func title(a archive.Archive) string {
	var properties struct {
		Title string `xml:"title"`
	}
	_ = a.Decode("docProps/core.xml", &properties) // a title is optional
	return properties.Title
}

// writeBody decodes one block at a time, since the whole tree is many times the size of its text.
func (w *blockWriter) writeBody(ctx context.Context, a archive.Archive, main string) error {
	decoder, err := a.XML(main)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local != "document" && start.Name.Local != "body" {
			var block node
			if err = decoder.DecodeElement(&block, &start); err == nil {
				w.write(&block)
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return archive.Damaged(main, err)
		case w.out.Len() > archive.MaxMarkup:
			return archive.ErrTooMuchText
		}
	}
	return ctx.Err()
}

// cite numbers a note, and gives the link to it.
func (c *converter) cite(kind, id string) string {
	cited, found := c.notes[kind+id]
	if !found {
		return ""
	}
	delete(c.notes, kind+id) // a note that cites itself would never end
	c.cited = append(c.cited, cited)
	return fmt.Sprintf(`<a href="#note-%d">[%[1]d]</a>`, len(c.cited))
}

func (w *blockWriter) writeNotes() {
	w.closeGroups()
	if len(w.cited) == 0 {
		return
	}
	w.out.WriteString("<h2>Notes</h2><ol>")
	for i := 0; i < len(w.cited); i++ {
		w.links = w.cited[i].links
		fmt.Fprintf(&w.out, `<li id="note-%d">%s</li>`, i+1, w.blocks(w.cited[i].content))
	}
	w.out.WriteString("</ol>")
}

// relations are what a part refers to: other parts by their type, and web addresses by id.
type relations struct{ byType, links map[string]string }

func readRelations(a archive.Archive, part string) relations {
	folder, name := path.Split(part)
	var list *node
	_ = a.Decode(folder+"_rels/"+name+".rels", &list) // a part that refers to nothing has none
	r := relations{map[string]string{}, map[string]string{}}
	for _, relation := range list.all("Relationship") {
		if target := relation.attr("Target"); relation.attr("TargetMode") == "External" {
			r.links[relation.attr("Id")] = target
		} else {
			r.byType[path.Base(relation.attr("Type"))], _ = archive.Resolve(part, target)
		}
	}
	return r
}
