package docx

import (
	"fmt"
	"html"
	"strings"
)

// blockWriter writes paragraphs and tables. Word has no element for a list or a code block, only
// marks on each paragraph, so the writer keeps those groups open from one to the next.
type blockWriter struct {
	*converter
	out    strings.Builder
	lists  []item
	inCode bool
	// nested is set inside a cell or a note, where a line in a fixed-width font is a name, not a listing.
	nested bool
}

// blocks converts the content of a cell, a note or a text box.
func (c *converter) blocks(parent *node) string {
	w := &blockWriter{converter: c, nested: true}
	for _, child := range parent.Children {
		w.write(child)
	}
	w.closeGroups()
	return w.out.String()
}

func (w *blockWriter) write(block *node) {
	switch block.name() {
	case "p":
		w.writeParagraph(block)
	case "tbl":
		w.closeGroups()
		w.out.WriteString(w.table(block))
	case "bookmarkStart":
		w.out.WriteString(anchor(block))
	case "del", "moveFrom", "Fallback":
	default:
		for _, child := range block.Children {
			w.write(child)
		}
	}
}

func (w *blockWriter) writeParagraph(paragraph *node) {
	f, text := w.styles.format(paragraph, "p"), &inline{converter: w.converter}
	text.read(paragraph, marks{})
	place, listed := w.numbering.next(f)
	switch level := f.headingLevel(); {
	case level > 0 && !text.blank():
		w.closeGroups()
		label := ""
		if listed && !place.bullet {
			label = html.EscapeString(place.label) + " "
		}
		fmt.Fprintf(&w.out, "%s<h%d>%s%s</h%[2]d>", text.anchors, level, label, text.html(true))
	case listed && !text.blank():
		w.closeCode()
		w.openItem(place)
		w.out.WriteString(text.anchors + text.html(false))
	case f.isCode() || text.allCode() && !w.nested || text.blank() && w.inCode:
		w.openCode()
		w.out.WriteString(html.EscapeString(text.plain()) + "\n")
	case text.blank():
		w.out.WriteString(text.anchors)
	case f.named("quot"):
		w.closeGroups()
		w.out.WriteString("<blockquote><p>" + text.anchors + text.html(false) + "</p></blockquote>")
	default:
		w.closeGroups()
		w.out.WriteString("<p>" + text.anchors + text.html(false) + "</p>")
	}
	for _, box := range text.boxes {
		w.closeGroups()
		w.out.WriteString(w.blocks(box))
	}
}

func (w *blockWriter) openItem(next item) {
	for len(w.lists) > 0 {
		last := &w.lists[len(w.lists)-1]
		if last.level < next.level {
			break
		}
		if last.level == next.level && last.bullet == next.bullet && (next.bullet || next.number == last.number+1) {
			*last = next
			w.out.WriteString("</li><li>" + next.prefix())
			return
		}
		w.closeList()
	}
	w.lists = append(w.lists, next)
	if next.plainNumber() {
		fmt.Fprintf(&w.out, `<ol start="%d"><li>`, next.number)
	} else {
		w.out.WriteString("<ul><li>" + next.prefix())
	}
}

// plainNumber reports a label that Markdown can number by itself.
func (i item) plainNumber() bool {
	return !i.bullet && (i.label == "" || strings.Trim(i.label, ".() ") == fmt.Sprint(i.number))
}

// prefix keeps a label such as "(b)" or "2.1", by which the text may refer to the item.
func (i item) prefix() string {
	if i.bullet || i.plainNumber() {
		return ""
	}
	return html.EscapeString(i.label) + " "
}

func (w *blockWriter) closeList() {
	if w.lists[len(w.lists)-1].plainNumber() {
		w.out.WriteString("</li></ol>")
	} else {
		w.out.WriteString("</li></ul>")
	}
	w.lists = w.lists[:len(w.lists)-1]
}

func (w *blockWriter) openCode() {
	if !w.inCode {
		w.closeGroups()
		w.out.WriteString("<pre><code>")
		w.inCode = true
	}
}

func (w *blockWriter) closeCode() {
	if w.inCode {
		w.out.WriteString("</code></pre>")
		w.inCode = false
	}
}

func (w *blockWriter) closeGroups() {
	w.closeCode()
	for len(w.lists) > 0 {
		w.closeList()
	}
}
