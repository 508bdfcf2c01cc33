package docx

import (
	"bytes"
	"html"
	"strings"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/symbols"
)

// marks are the formatting of a stretch of text.
type marks struct {
	omission                   omission
	link                       string
	bold, italic, struck, code bool
	// script is "sup", "sub" or empty.
	script string
}

// span is text with one set of marks, or else a piece of HTML.
type span struct {
	marks
	text   []byte
	markup string
}

func (s span) blank() bool { return s.markup == "" && len(bytes.TrimSpace(s.text)) == 0 }

// wrapper is the HTML around the text that has a mark.
type wrapper struct{ start, end string }

// wrappers lists those of a span from the outside in. A heading is bold by itself.
func (m marks) wrappers(heading bool) (all []wrapper) {
	wrap := func(tag string, on bool) {
		if on {
			all = append(all, wrapper{"<" + tag + ">", "</" + tag + ">"})
		}
	}
	if m.omission.applies() {
		all = append(all, wrapper{" [" + m.omission.label + ": ", "] "})
	}
	if m.link != "" {
		all = append(all, wrapper{`<a href="` + html.EscapeString(m.link) + `">`, "</a>"})
	}
	wrap("del", m.struck)
	wrap("strong", m.bold && !heading)
	wrap("em", m.italic)
	wrap(m.script, m.script != "")
	wrap("code", m.code)
	return all
}

// isLinkedSign reports a link that is only a sign, such as "§", which would be dropped as a heading's permalink is.
func (in *inline) isLinkedSign(at int) bool {
	link := in.spans[at].link
	isAlone := (at == 0 || in.spans[at-1].link != link) && (at == len(in.spans)-1 || in.spans[at+1].link != link)
	return isAlone && strings.Contains(link, "#") && !bytes.ContainsFunc(in.spans[at].text, dom.IsWordRune)
}

// html writes the spans. A heading has one line.
func (in *inline) html(heading bool) string {
	var (
		out      strings.Builder
		open     []wrapper
		labelled omission
	)
	closeFrom := func(keep int) {
		for len(open) > keep {
			out.WriteString(open[len(open)-1].end)
			open = open[:len(open)-1]
		}
	}
	for i, s := range in.spans {
		if in.budget.Err() != nil {
			break
		}
		if s.blank() && s.omission != labelled {
			s.omission = omission{} // white space needs no label of its own
		}
		labelled = s.omission
		if in.isLinkedSign(i) {
			s.link = ""
		}
		wanted, shared := s.wrappers(heading), 0
		for shared < min(len(open), len(wanted)) && open[shared] == wanted[shared] {
			shared++
		}
		closeFrom(shared)
		for _, w := range wanted[shared:] {
			out.WriteString(in.budget.Spend(w.start))
		}
		open = wanted
		text := html.EscapeString(symbols.Ticks(string(s.text)))
		if !heading {
			text = strings.ReplaceAll(text, "\n", "<br>")
		}
		out.WriteString(in.budget.Spend(text + s.markup))
	}
	closeFrom(0)
	return out.String()
}
