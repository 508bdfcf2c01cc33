package docx

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"forage/providers/internal/lazy"
)

// field is an instruction and the result that Word last made of it. It runs from a "begin" mark, by way of a
// "separate" mark if it has a result, to an "end" mark.
type field struct {
	instruction []byte
	// form is the data of a form field.
	form *node
	// separated says that the instruction is over, and hasText that the result is not blank.
	separated, hasText bool
	// kind is the instruction's first word, in upper case.
	kind string
	// The rest are inherited by the fields inside it. One in another's instruction shows nothing.
	link                      string
	inContents, inInstruction bool
}

func (p *part) openField() *field {
	if len(p.fields) == 0 {
		return nil
	}
	return p.fields[len(p.fields)-1]
}

func (in *inline) readField(n *node, m marks, f runFormat) {
	open := in.openField()
	switch step := n.attr("fldCharType"); {
	case n.name == "fldSimple":
		simple := in.beginField(n)
		simple.instruction = []byte(n.attr("instr"))
		for _, child := range n.children {
			in.read(child, m, f)
		}
		in.endField(m)
	case step == "begin":
		in.beginField(n)
	case open == nil:
	case step == "separate":
		open.separate()
	case step == "end":
		in.endField(m)
	case !open.separated && (m.omission != deleted || in.full):
		open.instruction = append(open.instruction, n.text...)
	}
}

func (p *part) beginField(n *node) *field {
	begun := &field{form: n.child("ffData")}
	if outer := p.openField(); outer != nil {
		begun.link, begun.inContents = outer.link, outer.inContents
		begun.inInstruction = outer.inInstruction || !outer.separated
	}
	p.fields = append(p.fields, begun)
	return begun
}

var (
	fieldKind = lazy.Regexp(`^\s*([A-Za-z]*)\s*`)
	linkField = lazy.Regexp(`^\s*(?:HYPERLINK\s+(?:"([^"]*)"|([^\s\\]+))?\s*(?:\\l\s+"([^"]*)")?|REF\s+(\S+))`)
)

func (f *field) separate() {
	if f.separated {
		return
	}
	instruction := string(f.instruction)
	f.separated, f.kind = true, strings.ToUpper(fieldKind().FindStringSubmatch(instruction)[1])
	f.inContents = f.inContents || f.kind == "TOC"
	if match := linkField().FindStringSubmatch(instruction); match != nil {
		f.link = address(match[1]+match[2], match[3]+match[4])
	}
}

// pageNumber stands in a header for a number that differs from page to page.
const pageNumber = "#"

// inField gives the marks and the text of what may be part of a field's result.
func (in *inline) inField(m marks, text string) (marks, string) {
	f := in.openField()
	if f == nil {
		return m, text
	}
	f.separate()
	hadText := f.hasText
	f.hasText = hadText || strings.TrimSpace(text) != ""
	m.link = cmp.Or(m.link, f.link)
	in.isEntry = in.isEntry || f.inContents && f.hasText
	if in.inMargin && slices.Contains([]string{"PAGE", "NUMPAGES", "SECTIONPAGES"}, f.kind) && f.hasText {
		in.hasPageNumber, text = true, pageNumber
		if hadText {
			text = ""
		}
	}
	return m, text
}

func (in *inline) endField(m marks) {
	f := in.openField()
	if f == nil {
		return
	}
	hasResult := f.separated
	f.separate()
	if !f.hasText && !f.inInstruction {
		in.showField(f, m, hasResult)
	}
	in.fields = in.fields[:len(in.fields)-1]
	if outer := in.openField(); outer != nil && f.hasText {
		outer.hasText = true
	}
}

var (
	symbolField = lazy.Regexp(`(?i)^(0x[0-9a-f]+|\d+)(?:.*\\f\s*(?:"([^"]*)"|(\S+)))?`)
	rubyField   = lazy.Regexp(`(?i)\\o(?:\\a[lcrd])?\s*\(\\s\\up\s*\d+\((.*)\)[,;](.*)\)\s*$`)
	// silentFields only mark a place or hold a setting.
	silentFields = strings.Fields("XE TC TA RD SET ASK ADVANCE PRIVATE PRINT ADDIN IF FORMTEXT")
)

// showField writes a field that Word draws from its instruction or its data, with no result in the file.
func (in *inline) showField(f *field, m marks, hasResult bool) {
	arguments := strings.TrimSpace(fieldKind().ReplaceAllString(string(f.instruction), ""))
	symbol, ruby := symbolField().FindStringSubmatch(arguments), rubyField().FindStringSubmatch(arguments)
	switch {
	case f.form != nil:
		in.add(m, answerOf(f.form, hasResult))
	case f.kind == "SYMBOL" && symbol != nil:
		code, _ := strconv.ParseUint(symbol[1], 0, 21)
		in.add(m, string(in.inFont(rune(code), symbol[2]+symbol[3])))
	case f.kind == "MACROBUTTON", f.kind == "GOTOBUTTON":
		_, label, _ := strings.Cut(arguments, " ")
		in.add(m, label)
	case f.kind == "EQ" && ruby != nil:
		in.add(m, ruby[2])
		m.omission = cmp.Or(m.omission, rubyText)
		in.add(m, ruby[1])
	case f.kind == "EQ":
		in.addGap(m, "formula")
		if !in.skips(m) {
			in.addMarkup(m, "<code>EQ "+html.EscapeString(arguments)+"</code>")
		}
	case in.inMargin && containsAny(f.kind, "PAGE"):
		in.add(m, pageNumber)
	case !hasResult && f.kind != "" && !slices.Contains(silentFields, f.kind):
		in.addGap(m, "field")
	}
}
