// Package tex writes a formula as one line of Unicode, if that can say the same.
package tex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds how deeply groups nest.
const maxDepth = 24

// kind decides the spaces and brackets around an atom.
type kind uint8

const (
	ordinary kind = iota
	// operator stands between two operands, or before one as a sign.
	operator
	relation
	// function is a name such as sin, or a large sign such as ∑.
	function
	opening
	closing
	separator
	// compound is a fraction or a root, which needs brackets where its neighbour could seem to be part of it.
	compound
)

type atom struct {
	text string
	kind kind
	// scripts has the signs of those that it carries.
	scripts string
}

type parser struct {
	rest   string
	depth  int
	failed bool
}

// Unicode is not ok for a formula with rows, an unknown command, or anything else that one line would change.
func Unicode(formula string) (text string, ok bool) {
	p := parser{rest: formula}
	text = strings.Join(strings.Fields(join(p.atoms(), " ")), " ")
	return text, !p.failed && p.rest == "" && text != ""
}

func (p *parser) fail() []atom {
	p.failed, p.rest = true, ""
	return nil
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\n") }

func (p *parser) take(prefix string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// atoms reads to the end of a group.
func (p *parser) atoms() (all []atom) {
	for p.skipSpace(); p.rest != "" && p.rest[0] != '}'; p.skipSpace() {
		sign := p.rest[0]
		if sign != '^' && sign != '_' {
			next := p.next()
			if len(all) > 0 && len(next) > 0 && isMixedNumber(all[len(all)-1], next[0]) {
				return p.fail()
			}
			all = append(all, next...)
			continue
		}
		p.rest = p.rest[1:]
		if len(all) == 0 || strings.HasPrefix(p.rest, "(") { // the second is not TeX's way to group
			return p.fail()
		}
		base := &all[len(all)-1]
		if strings.IndexByte(base.scripts, sign) >= 0 { // a power of a power
			return p.fail()
		}
		if base.kind == compound {
			*base = atom{text: "(" + base.text + ")"}
		}
		raised, isWhole := script(join(p.next(), ""), sign)
		base.text, base.scripts = base.text+raised, base.scripts+string(sign)
		if !isWhole && base.kind == ordinary {
			base.kind = function // or the next letter would seem to be raised too
		}
	}
	return all
}

// isMixedNumber reports a digit before a fraction of numbers, which may be a sum or a product.
func isMixedNumber(whole, fraction atom) bool {
	const digits = "0123456789"
	return strings.Trim(whole.text, digits) == "" && fraction.kind == compound &&
		strings.Trim(fraction.text, digits) == "/"
}

// next reads a character, a command with its arguments, or a group.
func (p *parser) next() []atom {
	p.skipSpace()
	p.depth++
	defer func() { p.depth-- }()
	sign, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 || p.depth > maxDepth || strings.ContainsRune("}^_&#%$", sign) {
		return p.fail()
	}
	p.rest = p.rest[size:]
	switch sign {
	case '{':
		group := p.atoms()
		if !p.take("}") {
			return p.fail()
		}
		return group
	case '\\':
		return p.command()
	case ',':
		if p.rest != "" && unicode.IsSpace(rune(p.rest[0])) {
			return []atom{{text: ", ", kind: separator}}
		}
	}
	return []atom{atomOf(string(sign))}
}

func (p *parser) command() []atom {
	length := len(p.rest) - len(strings.TrimLeftFunc(p.rest, isLatin))
	name := p.rest[:min(max(length, 1), len(p.rest))]
	p.rest = p.rest[len(name):]
	if symbol, known := symbols()[name]; known {
		return []atom{symbol}
	}
	switch name {
	case "displaystyle", "textstyle", "limits", "nolimits", "!":
		return nil
	case "left", "right", "big", "Big", "bigg", "Bigg", "bigl", "bigr", "Bigl", "Bigr":
		p.take(".")
		return nil
	case "frac", "tfrac", "dfrac":
		return []atom{{text: bracketed(p.next()) + "/" + bracketed(p.next()), kind: compound}}
	case "sqrt":
		return p.root()
	case "text", "textrm", "mbox":
		return p.words(ordinary)
	case "operatorname":
		return p.words(function)
	case "mathrm", "mathit":
		return p.next()
	}
	return p.restyled(name)
}

func (p *parser) root() []atom {
	sign := "√"
	switch {
	case p.take("[3]"):
		sign = "∛"
	case p.take("["):
		return p.fail()
	}
	return []atom{{text: sign + bracketed(p.next()), kind: compound}}
}

func (p *parser) words(k kind) []atom {
	opens := p.take("{")
	words, rest, closes := strings.Cut(p.rest, "}")
	if !opens || !closes || strings.ContainsAny(words, `\{$`) {
		return p.fail()
	}
	p.rest = rest
	return []atom{{text: words, kind: k}}
}

// restyled reads the argument of an accent or of an alphabet, such as \hat or \mathbb.
func (p *parser) restyled(command string) []atom {
	letters := join(p.next(), "")
	if mark, isAccent := accents[command]; isAccent && utf8.RuneCountInString(letters) == 1 {
		return []atom{{text: letters + mark}}
	}
	if styled, ok := inAlphabet(letters, command); ok {
		return []atom{{text: styled}}
	}
	return p.fail()
}

// bracketed writes a part of a fraction or a root, in brackets unless it is one symbol or one number.
func bracketed(atoms []atom) string {
	text := join(atoms, " ")
	if len(atoms) == 1 && atoms[0].kind == ordinary && !strings.ContainsAny(text, " "+superscripts) ||
		text != "" && strings.Trim(text, "0123456789.") == "" {
		return text
	}
	return "(" + text + ")"
}

// join writes atoms with a space, or in a script with none, around the signs between them.
func join(atoms []atom, space string) string {
	var out strings.Builder
	for i, a := range atoms {
		before, after := atom{kind: opening}, atom{kind: closing}
		if i > 0 {
			before = atoms[i-1]
		}
		if i+1 < len(atoms) {
			after = atoms[i+1]
		}
		startsOperand := after.kind == ordinary || after.kind == function || after.kind == compound
		switch {
		case a.kind == compound && (before.binds() || startsOperand || after.kind == opening):
			out.WriteString("(" + a.text + ")")
		case a.kind == relation, a.kind == operator && before.endsOperand():
			out.WriteString(space + a.text + space)
		case a.kind == function && before.kind == ordinary && !a.hasSignedScript():
			out.WriteString(" " + a.text)
		default:
			out.WriteString(a.text)
		}
		if a.kind == function && startsOperand {
			out.WriteString(" ")
		}
	}
	return out.String()
}

// binds reports an atom that would seem to take only the top of a fraction after it.
func (a atom) binds() bool {
	isLoose := a.kind == opening || a.kind == separator || a.kind == relation && a.text != "mod"
	return !isLoose && !strings.Contains("+−±∓", a.text)
}

func (a atom) endsOperand() bool {
	return a.kind == ordinary || a.kind == closing || a.kind == compound || a.hasSignedScript()
}

// hasSignedScript reports one such as x_b.
func (a atom) hasSignedScript() bool { return strings.ContainsAny(a.text, "^_") }

func isLatin(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }
