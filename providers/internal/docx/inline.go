package docx

import (
	"bytes"
	"html"
	"slices"
	"strings"
)

// inline is a paragraph's content.
type inline struct {
	*part
	style style
	spans []span
	// anchors is the HTML of its bookmarks, and boxes that of the text boxes and diagrams that are anchored in it.
	anchors, boxes []string
	// isEntry says that it has text of a table of contents, and hasPageNumber that it has a page's number.
	isEntry, hasPageNumber bool
	// isLive says that it has text that no rule leaves out, and isStray that it ends outside any paragraph.
	isLive, isStray bool
}

// read takes in an element within a paragraph. One that it does not know has its text read.
func (in *inline) read(n *node, m marks, f runFormat) {
	m = m.within(n)
	switch n.name {
	case "r":
		f = in.styles.ofRun(n.child("rPr"), in.style)
		m = f.apply(m)
	case "hyperlink":
		m.link = address(in.links[n.attr("id")], n.attr("anchor"))
	case "bookmarkStart":
		in.anchors = append(in.anchors, in.anchor(n))
	case "footnoteReference", "endnoteReference", "commentReference":
		in.cite(strings.TrimSuffix(n.name, "Reference"), n.attr("id"), m)
	case "subDoc":
		in.addGap(m, "linked document")
	case "fldSimple", "fldChar", "instrText", "delInstrText":
		in.readField(n, m, f)
		return
	case "drawing", "pict", "object", "contentPart":
		in.readGraphic(n, m)
		return
	case "txbxContent":
		in.addBox(m, in.blocks(m, n.children...))
		return
	case "tbl", "altChunk":
		in.addBox(m, in.blocks(m, n))
		return
	case "oMath":
		in.readFormula(n, m)
		return
	case "ruby": // the file has the reading first
		for _, child := range slices.Backward(n.children) {
			in.read(child, m, f)
		}
		return
	case "fldData":
		return
	}
	if n.isProperties() {
		return
	}
	in.add(m, in.characters(n, f))
	for _, child := range n.children {
		if n.name == "oMathPara" { // a displayed formula has a line to itself
			in.startLine(m)
		}
		in.read(child, m, f)
	}
}

// add writes text that the document shows.
func (in *inline) add(m marks, text string) {
	if text == "" {
		return
	}
	m, text = in.inField(m, text)
	if in.admits(m, text) {
		in.account.CountUnknown(text, 0)
		in.push(m, text)
	}
}

func (in *inline) startLine(m marks) {
	if len(in.spans) > 0 && !bytes.HasSuffix(in.spans[len(in.spans)-1].text, []byte("\n")) {
		in.add(m, "\n")
	}
}

// push joins text to the last span where it can, since Word splits runs at every edit.
func (in *inline) push(m marks, text string) {
	if m.omission == deleted {
		m.struck = true
	}
	if len(in.spans) > 0 {
		last := &in.spans[len(in.spans)-1]
		if m.script != "" && m.script == last.script { // an exponent in two pieces would read as two
			m.bold, m.italic, m.code = last.bold, last.italic, last.code
		}
		if last.marks == m && last.markup == "" {
			last.text = append(last.text, text...)
			return
		}
	}
	in.spans = append(in.spans, span{marks: m, text: []byte(text)})
}

// addMarkup writes HTML that is no part of a run, such as a formula.
func (in *inline) addMarkup(m marks, markup string) {
	in.spans = append(in.spans, span{marks: marks{omission: m.omission, struck: m.struck}, markup: markup})
}

// addAside writes our own words in the place of something that is not text.
func (in *inline) addAside(m marks, text string) {
	if text != "" {
		in.add(marks{omission: m.omission, link: m.link}, " "+text+" ")
	}
}

// addGap marks something as not read. A heading's mark follows it, and so stays out of the outline.
func (in *inline) addGap(m marks, noun string) {
	if in.style.headingLevel() > 0 {
		in.addBox(m, in.gapBlock(m, noun))
	} else {
		in.addAside(m, in.gap(m, noun))
	}
}

// addBox writes blocks after the paragraph. Those that a rule leaves out have been counted, and are empty shells.
func (in *inline) addBox(m marks, markup string) {
	if !in.skips(m) {
		in.boxes = append(in.boxes, markup)
	}
}

func address(url, bookmark string) string {
	if bookmark == "" {
		return url
	}
	return url + "#" + bookmark
}

func (c *conversion) anchor(bookmark *node) string {
	return c.budget.Spend(`<a id="` + html.EscapeString(bookmark.attr("name")) + `"></a>`)
}

// has reports a span that is not blank and passes a test.
func (in *inline) has(test func(span) bool) bool {
	return slices.ContainsFunc(in.spans, func(s span) bool { return !s.blank() && test(s) })
}

func (in *inline) blank() bool { return !in.has(func(span) bool { return true }) }

// isListing reports a line that a code block can hold with nothing lost.
func (in *inline) isListing() bool {
	return !in.has(func(s span) bool {
		return s.struck || s.script != "" || s.markup != "" || s.omission.applies()
	})
}

func (in *inline) allCode() bool {
	return !in.has(func(s span) bool { return !s.code || s.link != "" })
}

func (in *inline) plain() string {
	var text strings.Builder
	for _, s := range in.spans {
		text.Write(s.text)
	}
	return strings.ReplaceAll(text.String(), "\u00a0", " ")
}

// unshift clears the shift of text that is raised or lowered as a whole, which is its place and no index.
func (in *inline) unshift() {
	if in.has(func(s span) bool { return s.script == "" }) {
		return
	}
	for i := range in.spans {
		in.spans[i].script = ""
	}
}
