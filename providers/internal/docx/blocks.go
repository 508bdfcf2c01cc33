package docx

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

// blockWriter writes paragraphs and tables. Word has no element for a list or a code block, only
// marks on each paragraph, so the writer keeps those groups open from one to the next.
type blockWriter struct {
	*part
	out    strings.Builder
	lists  []item
	inCode bool
	// nested is set inside a cell or a note, where a line in a fixed-width font is a name, not a listing.
	nested bool
	// pending is a paragraph that the next one continues.
	pending *inline
}

// blocks converts the content of a cell, a note or a text box.
func (p *part) blocks(m marks, content ...*node) string {
	w := &blockWriter{part: p, nested: true}
	for _, block := range content {
		w.write(block, marks{omission: m.omission})
	}
	w.finish()
	return w.out.String()
}

// stream writes the children of parent, and holds only one paragraph or one row of a table at a time.
func (w *blockWriter) stream(p *parser, parent *node, m marks) {
	for block := p.next(parent); block != nil; block = p.next(parent) {
		switch block.name {
		case "body":
			w.stream(p, block, m)
		case "tbl":
			w.finish()
			t := newTable(w.part)
			for row := p.next(block); row != nil; row = p.next(block) {
				t.read(p.tree(row), m)
				p.err = cmp.Or(p.err, w.failure())
			}
			t.writeTo(&w.out)
		default:
			w.write(p.tree(block), m)
		}
		p.err = cmp.Or(p.err, w.failure())
	}
}

func (w *blockWriter) write(block *node, m marks) {
	if w.failure() != nil {
		return
	}
	switch block.name {
	case "p":
		w.readParagraph(block, m)
	case "tbl":
		w.finish()
		t := newTable(w.part)
		t.read(block, m)
		t.writeTo(&w.out)
	case "altChunk":
		w.finish()
		w.out.WriteString(w.imported(block.attr("id"), m, "imported part"))
	case "sectPr":
		w.sections = append(w.sections, block)
	case "background":
	default:
		w.writeOther(block, m)
	}
}

// writeOther looks through a wrapper, such as a content control. Anything else starts the next paragraph, if it is
// a bookmark, or makes one of its own.
func (w *blockWriter) writeOther(n *node, m marks) {
	switch {
	case n.isProperties():
	case n.name == "r" || cmp.Or(n.find("p"), n.find("tbl"), n.find("altChunk")) == nil:
		text := w.open()
		before := len(text.spans)
		text.read(n, m, runFormat{})
		text.isStray = text.isStray || len(text.spans) > before
	default:
		m = m.within(n)
		w.writeOther(&node{text: n.text}, m)
		for _, child := range n.children {
			w.write(child, m)
		}
	}
}

// open gives the paragraph being read.
func (w *blockWriter) open() *inline {
	if w.pending == nil {
		w.pending = &inline{part: w.part, style: w.styles.get("")}
	}
	return w.pending
}

func (w *blockWriter) readParagraph(paragraph *node, m marks) {
	if w.pending != nil && w.pending.isStray {
		w.flush()
	}
	text, own := w.open(), paragraph.child("pPr")
	text.style, text.isStray = w.styles.ofParagraph(paragraph), false
	if section := own.child("sectPr"); section != nil {
		w.sections = append(w.sections, section)
	}
	before := len(text.spans)
	text.read(paragraph, m, runFormat{})

	// The mark that ends a paragraph is formatted, and deleted, as a character is.
	end := own.child("rPr")
	isDeleted := end.child("del") != nil || end.child("moveFrom") != nil
	isGone := isDeleted || m.omission == deleted || w.styles.ofRun(end, text.style).toggle("vanish")
	added := inline{spans: text.spans[before:]}
	text.isLive = text.isLive || added.has(func(s span) bool { return !s.omission.applies() })
	switch dropCap := text.style.paragraph.get("framePr").attr("dropCap"); {
	case isGone && !text.isLive:
		text.style = w.styles.get("") // it takes no number, and is no heading
		if len(text.spans) > 0 {
			w.flush()
		}
	case dropCap == "drop", dropCap == "margin":
		added.unshift()
	case !isDeleted:
		w.flush()
	case len(added.spans) > 0 && added.spans[len(added.spans)-1].omission == deleted:
		text.push(marks{omission: deleted}, " ") // the break was between deleted words
	}
}

// flush writes the pending paragraph.
func (w *blockWriter) flush() {
	text := w.pending
	if text == nil {
		return
	}
	w.pending = nil
	if text.isBarePageNumber() && !w.full {
		text.spans = nil
	}
	text.unshift()
	w.writeParagraph(text)
	for _, box := range text.boxes {
		w.closeGroups()
		w.out.WriteString(box)
	}
}

func (w *blockWriter) writeParagraph(text *inline) {
	place, listed := w.nextItem(text.style)
	level, anchors, blank := text.style.headingLevel(), strings.Join(text.anchors, ""), text.blank()
	isCode := text.style.isCode() || !blank && !w.nested && text.allCode()
	switch {
	case level > 0 && !blank && !text.isEntry && !w.inMargin:
		w.closeGroups()
		label := ""
		if listed && !place.bullet {
			label = place.label + " "
		}
		w.firstHeading = cmp.Or(w.firstHeading, label+text.plain())
		w.out.WriteString(anchors)
		w.wrap(fmt.Sprintf("<h%d>%s", level, html.EscapeString(label)), text.html(true), fmt.Sprintf("</h%d>", level))
	case listed && !blank:
		w.closeCode()
		w.openItem(place)
		w.out.WriteString(anchors + text.html(false))
	case listed && w.nested && place.label != "": // a column of numbers or of boxes
		w.closeGroups()
		w.wrap("<p>"+html.EscapeString(place.label), anchors, "</p>")
	case (isCode || blank && w.inCode) && text.isListing():
		w.openCode()
		w.out.WriteString(anchors + w.budget.Spend(html.EscapeString(text.plain())) + "\n")
	case blank:
		w.out.WriteString(anchors)
	case text.style.named("quot"):
		w.closeGroups()
		w.wrap("<blockquote><p>", anchors+text.html(false), "</p></blockquote>")
	default:
		w.closeGroups()
		w.wrap("<p>", anchors+text.html(false), "</p>")
	}
}

// wrap writes content, which has been paid for, between two tags.
func (w *blockWriter) wrap(start, content, end string) {
	w.out.WriteString(w.budget.Spend(start) + content + end)
}

func (w *blockWriter) openItem(next item) {
	for len(w.lists) > 0 {
		last := &w.lists[len(w.lists)-1]
		if last.level < next.level {
			break
		}
		if last.level == next.level && last.bullet == next.bullet && (next.bullet || next.number == last.number+1) {
			*last = next
			w.out.WriteString(w.budget.Spend("</li><li>" + next.prefix()))
			return
		}
		w.closeList()
	}
	w.lists = append(w.lists, next)
	if next.plainNumber() {
		w.out.WriteString(w.budget.Spend(fmt.Sprintf(`<ol start="%d"><li>`, next.number)))
	} else {
		w.out.WriteString(w.budget.Spend("<ul><li>" + next.prefix()))
	}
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
		w.out.WriteString(w.budget.Spend("<pre><code>"))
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

// finish ends all that is open.
func (w *blockWriter) finish() {
	w.flush()
	w.closeGroups()
}
