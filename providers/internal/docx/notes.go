package docx

import (
	"fmt"
	"html"
	"strings"
)

// note is a footnote, an endnote or a comment.
type note struct {
	content *node
	part    *part
	list    *noteList
	// number is its place in its list, from 1, once it has one.
	number int
	// omission is the rule that leaves it out if nothing that is written refers to it.
	omission omission
}

// noteList is one of the last sections. Its notes are numbered as the text refers to them.
type noteList struct {
	// kind starts its fragments, and label its links.
	title, kind, label string
	count              int
	items              strings.Builder
}

func (l *noteList) html() string {
	if l.count == 0 {
		return ""
	}
	return "<h2>" + l.title + "</h2><ol>" + l.items.String() + "</ol>"
}

func (d *document) readNotes(kind, member string) {
	from := d.part(member)
	for content := range d.optional(member).all(kind) {
		// The other types are the rule above a page's notes and the like.
		if role := content.attr("type"); role != "" && role != "normal" {
			continue
		}
		n := &note{content: content, part: from, list: d.footnotes, omission: uncited}
		if kind == "comment" {
			n.list, n.omission = d.comments, comment
		}
		d.notes[kind+content.attr("id")] = n
		d.noteOrder = append(d.noteOrder, n)
	}
}

// cite writes the link to a note.
func (in *inline) cite(kind, id string, m marks) {
	n := in.notes[kind+id]
	switch {
	case kind == "comment" && (!in.full || n == nil):
	case n == nil:
		in.addGap(m, kind)
	case in.admits(m, kind):
		n.omission = omission{}
		in.enter(n)
		in.addMarkup(m, fmt.Sprintf(`<a href="#%s-%d">[%s%[2]d]</a>`, n.list.kind, n.number, n.list.label))
	default:
		n.omission = omission{} // it is counted with the text that refers to it
	}
}

// enter gives a note its number, and its turn to be written.
func (c *conversion) enter(n *note) {
	if n.number == 0 {
		n.list.count++
		n.number = n.list.count
		c.unwritten = append(c.unwritten, n)
	}
}

// writeNotes writes the notes that the text refers to, and accounts for the others.
func (d *document) writeNotes() {
	d.writeEntered()
	for _, n := range d.noteOrder {
		switch {
		case !n.omission.applies(), n.content.words() == "":
		case d.full:
			d.enter(n)
		default:
			d.account.Omit(n.omission.noun, 0)
		}
	}
	d.writeEntered()
}

// writeEntered empties the queue, which grows meanwhile if a note refers to another.
func (c *conversion) writeEntered() {
	for len(c.unwritten) > 0 {
		n := c.unwritten[0]
		c.unwritten = c.unwritten[1:]
		var m marks
		if n.omission == uncited {
			m.omission = uncited
		}
		start := fmt.Sprintf(`<li id="%s-%d" value="%[2]d">`, n.list.kind, n.number)
		if author := n.content.attr("author"); author != "" {
			start += "<strong>" + html.EscapeString(author) + ":</strong>"
		}
		n.part.fields = nil
		content := n.part.blocks(m, n.content.children...)
		n.list.items.WriteString(c.budget.Spend(start) + content + "</li>")
	}
}
