package docx

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

// readFormula writes an equation as TeX, in the form that a web page's has.
func (in *inline) readFormula(n *node, m marks) {
	tex := strings.TrimSpace(formula{inline: in, marks: marks{omission: m.omission}}.content(n))
	tex = spaceBetweenWords().ReplaceAllString(tex, `$1\ $2`)
	if tex != "" {
		in.addMarkup(m, `<math alttext="`+html.EscapeString(tex)+`"></math>`)
	}
}

// typedSpace tells the author's spaces from ours until the formula is whole. TeX would drop one between two words.
const typedSpace = "\u2005"

var spaceBetweenWords = lazy.Regexp(`(\pL)` + typedSpace + `+(\pL)`)

// formula turns Word's equations (OMML) into TeX. Letters and operators stay characters, as unicode-math reads them.
type formula struct {
	*inline
	marks marks
	// aligned is set in an array of equations, where "&" is a point of alignment, and inName in a function's name.
	aligned, inName bool
}

// content is the TeX of what is in an element.
func (f formula) content(n *node) string {
	if n == nil {
		return ""
	}
	var out strings.Builder
	out.WriteString(f.text(f.characters(n, runFormat{}), nil))
	for _, child := range n.children {
		out.WriteString(f.element(child))
	}
	return out.String()
}

func (f formula) element(n *node) string {
	outer := f.marks.omission
	f.marks = f.marks.within(n)
	if n.child(n.name+"Pr", "ctrlPr", "del") != nil && !f.full {
		return f.content(&node{children: n.children}) // the structure is deleted, and its runs say if they are
	}
	var tex string
	switch {
	case n.isProperties():
	case n.name == "r":
		f.marks = f.runFormat(n).apply(f.marks.within(cmp.Or(n.child("del"), n)))
		tex = f.run(n)
	default:
		tex = f.structure(n)
	}
	switch {
	case tex == "", f.skips(f.marks):
		return ""
	case f.marks.omission == outer:
		return tex
	}
	return `\text{[` + f.marks.omission.label + `: }` + tex + `\text{]}`
}

// runFormat finds Word's own properties of a run, which follow the equation's under the same name.
func (f formula) runFormat(run *node) runFormat {
	var own *node
	for settings := range run.all("rPr") {
		own = settings
	}
	return f.styles.ofRun(own, f.style)
}

func (f formula) run(run *node) string {
	var text strings.Builder
	format := f.runFormat(run)
	var collect func(*node)
	collect = func(n *node) {
		if kind, isReference := strings.CutSuffix(n.name, "Reference"); isReference {
			f.cite(kind, n.attr("id"), f.marks)
		}
		if !n.isProperties() && !strings.HasSuffix(n.name, "nstrText") {
			text.WriteString(f.characters(n, format))
			for _, child := range n.children {
				collect(child)
			}
		}
	}
	collect(run)
	tex := f.text(text.String(), run.find("rPr"))
	if f.marks.struck && tex != "" {
		return `\cancel{` + tex + "}"
	}
	return tex
}

var (
	texEscapes = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "#", `\#`, "%", `\%`, "&", `\&`,
		"_", `\_`, "$", `\$`, "^", `\^{}`, "~", `\sim `, "\u2061", "", "\u2062", "", " ", typedSpace)
	// In an array, "#" comes before an equation's number.
	alignmentMarks = strings.NewReplacer(`\&`, "&", `\#`, `\qquad `)
	alphabets      = map[string]string{
		"script": `\mathcal`, "fraktur": `\mathfrak`, "double-struck": `\mathbb`, "sans-serif": `\mathsf`,
		"monospace": `\mathtt`, "b": `\mathbf`, "bi": `\boldsymbol`,
	}
	functionNames = strings.Fields("arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker " +
		"lg lim liminf limsup ln log max min Pr sec sin sinh sup tan tanh")
)

// text writes the characters of a run, in the alphabet that its settings ask for.
func (f formula) text(text string, settings *node) string {
	if text == "" || !f.admits(f.marks, text) {
		return ""
	}
	f.account.CountUnknown(text, 0)
	tex, name := texEscapes.Replace(text), strings.TrimSpace(text)
	if f.aligned && !settings.child("lit").on() {
		tex = alignmentMarks.Replace(tex)
	}
	alphabet := cmp.Or(alphabets[settings.child("scr").value()], alphabets[settings.child("sty").value()])
	isUpright := settings.child("sty").value() == "p"
	isWord := len(name) > 1 && !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !unicode.IsLetter(r) })
	switch {
	case (isUpright || f.inName) && slices.Contains(functionNames, name):
		return `\` + name + " "
	case f.inName && isWord:
		return `\operatorname{` + name + "}"
	case settings.child("nor").on():
		return `\text{` + strings.ReplaceAll(tex, typedSpace, " ") + "}"
	case alphabet != "" && name != "":
		return alphabet + "{" + tex + "}"
	case isUpright && isWord:
		return `\mathrm{` + tex + "}"
	}
	return tex
}
