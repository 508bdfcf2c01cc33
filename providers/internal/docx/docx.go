// Package docx turns a Word document into HTML that keeps its structure and drops its styling.
//
// All of a document is written, or left out by one of the rules in omissions.go, or marked as not read.
package docx

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"forage/providers/internal/archive"
	"forage/providers/internal/unread"
)

// conversion holds what a document shares with those that it imports.
type conversion struct {
	ctx     context.Context
	full    bool
	account *unread.Account
	budget  archive.Budget
	// err is a limit that an imported or a lesser part has passed.
	err error
	// omitting is the rule that left out the last text, if one did.
	omitting            omission
	footnotes, comments *noteList
	// unwritten are the notes that have a number and are not yet in their list.
	unwritten []*note
	// firstHeading is the title of a document that has no other.
	firstHeading string
	symbolFonts  map[string]bool
}

// document holds what the parts of one package share.
type document struct {
	*conversion
	archive archive.Archive
	// depth counts the documents that import this one.
	depth     int
	styles    styles
	numbering numbering
	// notes holds the footnotes, endnotes and comments by kind and id.
	notes     map[string]*note
	noteOrder []*note
	sections  []*node
	// damaged counts the lesser parts that could not be read.
	damaged int
}

// part is a member with text: the body, a header, or all the notes of a kind.
type part struct {
	*document
	relations
	// fields are the open fields, outermost first. One may run over many paragraphs.
	fields []*field
	// inMargin is set for a page's header or footer.
	inMargin bool
}

// mainPart names the member that holds the text.
func mainPart(a archive.Archive) string {
	return cmp.Or(readRelations(a, "").first("officeDocument"), "word/document.xml")
}

// IsDocument reports a package whose content is a Word document.
func IsDocument(a archive.Archive) bool {
	main := mainPart(a)
	return a.Has(main) && strings.HasPrefix(strings.ToLower(main), "word/")
}

// ToHTML gives the document as it reads with its tracked changes accepted, and then its notes and its page headers.
// With full, what the rules leave out is written too.
func ToHTML(ctx context.Context, a archive.Archive, full bool, account *unread.Account) (archive.Page, error) {
	c := &conversion{
		ctx: ctx, full: full, account: account, symbolFonts: map[string]bool{},
		footnotes: &noteList{title: "Notes", kind: "note"},
		comments:  &noteList{title: "Comments", kind: "comment", label: "comment "},
	}
	body, margins, err := c.convert(a, 0, marks{})
	if err != nil {
		return archive.Page{}, err
	}
	notes := c.footnotes.html() + c.comments.html()
	if margins != "" {
		margins = "<h2>Page headers and footers</h2>" + margins
	}
	var properties struct {
		Title string `xml:"title"`
	}
	_ = a.Decode("docProps/core.xml", &properties) // a title is optional
	title := cmp.Or(strings.TrimSpace(properties.Title), c.firstHeading)
	return archive.Page{Title: title, Body: body + notes + margins}, c.failure()
}

func (c *conversion) failure() error { return cmp.Or(c.ctx.Err(), c.err, c.budget.Err()) }

// failsOnLimit ends the conversion for an error that is about size. Damage costs only the part that has it.
func (c *conversion) failsOnLimit(err error) {
	if _, isLimit := errors.AsType[archive.LimitError](err); isLimit {
		c.err = err
	}
}

// convert writes one package, all of whose text has the marks m.
func (c *conversion) convert(a archive.Archive, depth int, m marks) (body, margins string, err error) {
	name := mainPart(a)
	d := &document{conversion: c, archive: a, depth: depth, notes: map[string]*note{}}
	main := d.part(name)
	memberOf := func(kind string) string { return cmp.Or(main.first(kind), path.Join(path.Dir(name), kind+".xml")) }
	d.styles = readStyles(d.optional(memberOf("styles")))
	d.numbering = readNumbering(d.optional(memberOf("numbering")), d.styles)
	for _, kind := range []string{"footnote", "endnote", "comment"} {
		d.readNotes(kind, memberOf(kind+"s"))
	}

	w := &blockWriter{part: main}
	p, root := newParser(c.ctx, a, name)
	w.stream(p, root, m)
	if p.err != nil {
		return "", "", p.err
	}
	w.finish()
	margins = main.margins(d.optional(memberOf("settings")), m)
	d.writeNotes()
	for range d.damaged {
		w.out.WriteString(c.gapBlock(m, "damaged part"))
	}
	return w.out.String(), margins, c.failure()
}

func (d *document) part(name string) *part {
	return &part{document: d, relations: readRelations(d.archive, name)}
}

// tree reads a whole member. It is nil for one that is missing or damaged.
func (d *document) tree(name string) *node {
	p, root := newParser(d.ctx, d.archive, name)
	p.tree(root)
	if p.err != nil {
		d.failsOnLimit(p.err)
		return nil
	}
	return root
}

// optional is tree for a member that a document need not have.
func (d *document) optional(name string) *node {
	root := d.tree(name)
	if root == nil && d.archive.Has(name) {
		d.damaged++
	}
	return root
}

// relations are what a part refers to: web addresses and other members by id, and the members of each type.
type relations struct {
	links, members map[string]string
	byType         map[string][]string
}

func readRelations(a archive.Archive, from string) relations {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
			Mode   string `xml:"TargetMode,attr"`
		}
	}
	folder, name := path.Split(from)
	_ = a.Decode(folder+"_rels/"+name+".rels", &list) // a part that refers to nothing has none
	r := relations{map[string]string{}, map[string]string{}, map[string][]string{}}
	for _, relation := range list.Relationship {
		if relation.Mode == "External" {
			r.links[relation.ID] = relation.Target
			continue
		}
		member, _ := archive.Resolve(from, relation.Target)
		kind := path.Base(relation.Type)
		r.members[relation.ID], r.byType[kind] = member, append(r.byType[kind], member)
	}
	return r
}

func (r relations) first(kind string) string { return cmp.Or(r.byType[kind]...) }
