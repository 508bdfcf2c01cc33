package docx

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

var (
	accents = map[string]string{
		"\u0300": `\grave`, "\u0301": `\acute`, "\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`,
		"\u0306": `\breve`, "\u0307": `\dot`, "\u0308": `\ddot`, "\u030a": `\mathring`, "\u030c": `\check`,
		"\u20d6": `\overleftarrow`, "\u20d7": `\vec`, "\u20db": `\dddot`, "\u20e1": `\overleftrightarrow`,
		"^": `\hat`, "~": `\tilde`, "¯": `\bar`, "→": `\vec`, "˙": `\dot`, "¨": `\ddot`,
	}
	braces = map[string]string{"⏟": `\underbrace`, "︸": `\underbrace`, "⏞": `\overbrace`, "︷": `\overbrace`}
)

// structure writes an element that arranges its arguments. Of one that it does not know, it writes the content.
func (f formula) structure(n *node) string {
	settings := n.child(n.name + "Pr")
	setting := func(name, otherwise string) string {
		if found := settings.child(name); found != nil {
			return found.value()
		}
		return otherwise
	}
	arg := func(name string) string { return strings.TrimSpace(f.content(n.child(name))) }
	switch n.name {
	case "f":
		return fraction(setting("type", "bar"), arg("num"), arg("den"))
	case "rad":
		if degree := arg("deg"); degree != "" {
			return `\sqrt[` + degree + "]{" + arg("e") + "}"
		}
		return `\sqrt{` + arg("e") + "}"
	case "sSub", "sSup", "sSubSup":
		return base(arg("e")) + scripts(arg("sub"), arg("sup"))
	case "sPre":
		return "{}" + scripts(arg("sub"), arg("sup")) + base(arg("e"))
	case "nary":
		return texEscapes.Replace(cmp.Or(setting("chr", ""), "∫")) + scripts(arg("sub"), arg("sup")) + " " + arg("e") + " "
	case "d":
		inside := strings.Join(f.each(n, "e"), texEscapes.Replace(setting("sepChr", "|")))
		return delimited(setting("begChr", "("), inside, setting("endChr", ")"))
	case "func":
		name := f
		name.inName = true
		return strings.TrimSpace(name.content(n.child("fName"))) + " " + operand(n.child("e"), arg("e"))
	case "limLow":
		return limit(arg("e"), "_", `\underset`, f.plainly(n.child("lim")))
	case "limUpp":
		return limit(arg("e"), "^", `\overset`, f.plainly(n.child("lim")))
	case "acc":
		sign := cmp.Or(setting("chr", ""), "\u0302")
		return cmp.Or(accents[sign], `\overset{`+texEscapes.Replace(sign)+"}") + "{" + arg("e") + "}"
	case "bar":
		return side(setting("pos", "bot")) + "line{" + arg("e") + "}"
	case "groupChr":
		sign := cmp.Or(setting("chr", ""), "⏟")
		return cmp.Or(braces[sign], side(setting("pos", "bot"))+"set{"+texEscapes.Replace(sign)+"}") + "{" + arg("e") + "}"
	case "borderBox":
		if settings.child("strikeH").on() || settings.child("strikeBLTR").on() || settings.child("strikeTLBR").on() {
			return `\cancel{` + arg("e") + "}"
		}
		return `\boxed{` + arg("e") + "}"
	case "phant":
		if show := settings.child("show"); show != nil && !show.on() {
			return `\phantom{` + arg("e") + "}"
		}
	case "m":
		return environment("matrix", f.each(n, "mr"))
	case "mr":
		return strings.Join(f.each(n, "e"), " & ")
	case "eqArr":
		f.aligned = true
		rows := f.each(n, "e")
		if len(rows) == 1 && !strings.Contains(rows[0], "&") {
			return rows[0]
		}
		return environment("aligned", rows)
	}
	return f.content(n)
}

// each gives the TeX of the children with a name.
func (f formula) each(n *node, name string) (all []string) {
	for child := range n.all(name) {
		all = append(all, strings.TrimSpace(f.element(child)))
	}
	return all
}

// plainly is the TeX of an argument that is no part of a function's name.
func (f formula) plainly(n *node) string {
	f.inName = false
	return strings.TrimSpace(f.content(n))
}

func fraction(kind, above, below string) string {
	if kind == "noBar" {
		return "{" + above + ` \atop ` + below + "}"
	}
	return `\frac{` + above + "}{" + below + "}"
}

// base groups what carries a script, unless it is one character or one command.
func base(tex string) string {
	if utf8.RuneCountInString(tex) == 1 || isCommand(tex) {
		return tex
	}
	return "{" + tex + "}"
}

func isCommand(tex string) bool {
	return strings.HasPrefix(tex, `\`) && strings.Trim(tex[1:], "abcdefghijklmnopqrstuvwxyzP") == ""
}

func scripts(lower, upper string) (tex string) {
	if lower != "" {
		tex = "_{" + lower + "}"
	}
	if upper != "" {
		tex += "^{" + upper + "}"
	}
	return tex
}

// operand groups a function's argument where its end would be unclear.
func operand(n *node, tex string) string {
	if n.child("d") != nil && n.child("r") == nil {
		return tex
	}
	return base(tex)
}

func delimited(open, inside, end string) string {
	open, end = texEscapes.Replace(open), texEscapes.Replace(end)
	if open != "" && end != "" && !containsAny(inside, `\frac`, `\atop`, `\begin`) {
		return open + inside + end
	}
	return `\left` + cmp.Or(open, ".") + inside + `\right` + cmp.Or(end, ".")
}

// limit sets text under or over something, as a script where TeX puts one there.
func limit(tex, script, command, text string) string {
	if isCommand(tex) || strings.HasPrefix(tex, `\underbrace`) && script == "_" ||
		strings.HasPrefix(tex, `\overbrace`) && script == "^" {
		return tex + script + "{" + text + "}"
	}
	return command + "{" + text + "}{" + tex + "}"
}

func side(position string) string {
	if position == "top" {
		return `\over`
	}
	return `\under`
}

func environment(name string, rows []string) string {
	return `\begin{` + name + "} " + strings.Join(rows, ` \\ `) + ` \end{` + name + "}"
}
