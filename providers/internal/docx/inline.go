package docx

import (
	"html"
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

// marks are the formatting of a stretch of text.
type marks struct {
	link                       string
	bold, italic, struck, code bool
	// script is "sup", "sub" or empty.
	script string
}

// span is text with one set of marks, or else the link to a note.
type span struct {
	marks
	text, citation string
}

// inline is a paragraph's content.
type inline struct {
	*converter
	spans   []span
	anchors string
	// boxes are the text boxes anchored in the paragraph.
	boxes []*node
	// fields holds the instructions of the open fields, which run from a "begin" mark to an "end" mark.
	fields []string
}

func (in *inline) read(element *node, m marks) {
	switch element.name() {
	case "pPr", "rPr", "sdtPr", "del", "moveFrom", "Fallback", "rt":
		return
	case "r":
		f := in.styles.format(element, "r")
		if f.get("vanish").on() {
			return
		}
		m.bold, m.italic, m.code = f.get("b").on(), f.get("i").on(), f.isCode()
		m.struck = f.get("strike").on() || f.get("dstrike").on()
		m.script = scriptTags[f.get("vertAlign").value()]
	case "hyperlink":
		m.link = address(in.links[element.attr("id")], element.attr("anchor"))
	case "fldSimple":
		m.link = fieldLink(element.attr("instr"))
	case "fldChar":
		in.markField(element.attr("fldCharType"))
	case "instrText":
		if len(in.fields) > 0 {
			in.fields[len(in.fields)-1] += element.Text
		}
	case "bookmarkStart":
		in.anchors += anchor(element)
	case "txbxContent":
		in.boxes = append(in.boxes, element)
		return
	case "footnoteReference", "endnoteReference":
		in.spans = append(in.spans,
			span{citation: in.cite(strings.TrimSuffix(element.name(), "Reference"), element.attr("id"))})
	case "docPr":
		if description := strings.TrimSpace(element.attr("descr")); description != "" {
			in.add(marks{}, " (Image: "+description+") ")
		}
	case "t":
		in.add(m, element.Text)
	case "tab", "ptab":
		in.add(m, "\t")
	case "br", "cr":
		in.add(m, "\n")
	case "noBreakHyphen":
		in.add(m, "-")
	}
	if len(element.Children) == 0 {
		return
	}
	around := equationSigns[element.name()]
	in.add(m, around[0])
	for _, child := range element.Children {
		in.read(child, m)
	}
	in.add(m, around[1])
}

var scriptTags = map[string]string{"superscript": "sup", "subscript": "sub"}

// equationSigns go around the parts of an equation, which only their elements tell apart.
var equationSigns = map[string][2]string{
	"num": {"(", ")/"}, "den": {"(", ")"}, "sup": {"^(", ")"}, "sub": {"_(", ")"}, "rad": {"√(", ")"}, "d": {"(", ")"},
}

func (in *inline) markField(kind string) {
	if kind == "begin" {
		in.fields = append(in.fields, "")
	} else if kind == "end" && len(in.fields) > 0 {
		in.fields = in.fields[:len(in.fields)-1]
	}
}

// add joins text to the last span where it can, since Word splits runs at every edit.
func (in *inline) add(m marks, text string) {
	if text == "" {
		return
	}
	if m.link == "" && len(in.fields) > 0 {
		m.link = fieldLink(in.fields[len(in.fields)-1])
	}
	if last := len(in.spans) - 1; last >= 0 && in.spans[last].marks == m && in.spans[last].citation == "" {
		in.spans[last].text += text
	} else {
		in.spans = append(in.spans, span{marks: m, text: text})
	}
}

var linkField = lazy.Regexp(`^\s*(?:HYPERLINK\s+(?:"([^"]*)"|([^\s\\]+))?\s*(?:\\l\s+"([^"]*)")?|REF\s+(\S+))`)

func fieldLink(instruction string) string {
	match := linkField().FindStringSubmatch(instruction)
	if match == nil {
		return ""
	}
	return address(match[1]+match[2], match[3]+match[4])
}

func address(url, bookmark string) string {
	if bookmark == "" {
		return url
	}
	return url + "#" + bookmark
}

func anchor(bookmark *node) string {
	return `<a id="` + html.EscapeString(bookmark.attr("name")) + `"></a>`
}

func (s span) blank() bool { return strings.TrimSpace(s.text+s.citation) == "" }

func (in *inline) blank() bool {
	return !slices.ContainsFunc(in.spans, func(s span) bool { return !s.blank() })
}

func (in *inline) allCode() bool {
	return !in.blank() && !slices.ContainsFunc(in.spans, func(s span) bool {
		return !s.blank() && (!s.code || s.link != "")
	})
}

func (in *inline) plain() string {
	var text strings.Builder
	for _, s := range in.spans {
		text.WriteString(s.text)
	}
	return strings.ReplaceAll(text.String(), "\u00a0", " ")
}

// html writes the spans. A heading is bold by itself, and has one line.
func (in *inline) html(heading bool) string {
	var out strings.Builder
	for i, s := range in.spans {
		text := html.EscapeString(s.text)
		if !heading {
			text = strings.ReplaceAll(text, "\n", "<br>")
		}
		wrap := func(tag string, on bool) {
			if on {
				text = "<" + tag + ">" + text + "</" + tag + ">"
			}
		}
		wrap("code", s.code)
		wrap(s.script, s.script != "")
		wrap("del", s.struck)
		wrap("em", s.italic)
		wrap("strong", s.bold && !heading)
		if s.link != "" && (i == 0 || in.spans[i-1].link != s.link) {
			text = `<a href="` + html.EscapeString(s.link) + `">` + text
		}
		if s.link != "" && (i == len(in.spans)-1 || in.spans[i+1].link != s.link) {
			text += "</a>"
		}
		out.WriteString(text + s.citation)
	}
	return out.String()
}
