package docx

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

// note is a footnote, an endnote or a comment.
type note struct {
	content *node
	part    *part
	// number is its place in its list, from 1, once the text has referred to it.
	number int
	// omission is the rule that leaves it out if the text does not.
	omission omission
}

func (d *document) readNotes(kind, member string) {
	from := d.part(member)
	for content := range d.optional(member).all(kind) {
		// The other types are the rule above a page's notes and the like.
		if role := content.attr("type"); role != "" && role != "normal" {
			continue
		}
		n := &note{content: content, part: from, omission: uncited}
		if kind == "comment" {
			n.omission = comment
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
	case !in.admits(m, kind):
		n.omission = omission{} // it is counted with the text that refers to it
	case kind == "comment":
		in.addMarkup(m, fmt.Sprintf(`<a href="#comment-%d">[comment %[1]d]</a>`, n.enter(&in.comments)))
	default:
		in.addMarkup(m, fmt.Sprintf(`<a href="#note-%d">[%[1]d]</a>`, n.enter(&in.footnotes)))
	}
}

// enter puts a note in a list, unless it is there, and gives its number.
func (n *note) enter(list *[]*note) int {
	if n.number == 0 {
		*list = append(*list, n)
		n.number = len(*list)
	}
	return n.number
}

// settleUncited accounts for the notes that nothing written refers to.
func (d *document) settleUncited() {
	for _, n := range d.noteOrder {
		switch {
		case n.number > 0:
			n.omission = omission{}
		case !n.omission.applies(), n.content.words() == "":
		case !d.full:
			d.account.Omit(n.omission.noun, 0)
		case n.omission == comment:
			n.enter(&d.comments)
		default:
			n.enter(&d.footnotes)
		}
	}
}

// listNotes writes the last sections. A note may refer to another, so the lists can grow meanwhile.
func (c *conversion) listNotes() string {
	var footnotes, comments strings.Builder
	for f, k := 0, 0; f < len(c.footnotes) || k < len(c.comments); {
		if f < len(c.footnotes) {
			c.footnotes[f].write(&footnotes, "note")
			f++
		} else {
			c.comments[k].write(&comments, "comment")
			k++
		}
	}
	return noteSection("Notes", footnotes.String()) + noteSection("Comments", comments.String())
}

func (n *note) write(out *strings.Builder, kind string) {
	var m marks
	if n.omission == uncited {
		m.omission = uncited
	}
	item := fmt.Sprintf(`<li id="%s-%d">`, kind, n.number)
	if author := n.content.attr("author"); author != "" {
		item += "<strong>" + html.EscapeString(author) + ":</strong>"
	}
	n.part.fields = nil
	// An empty item would give its number to the next.
	content := cmp.Or(n.part.blocks(m, n.content.children...), "(empty)")
	out.WriteString(n.part.budget.Spend(item) + content + "</li>")
}

func noteSection(title, items string) string {
	if items == "" {
		return ""
	}
	return "<h2>" + title + "</h2><ol>" + items + "</ol>"
}
