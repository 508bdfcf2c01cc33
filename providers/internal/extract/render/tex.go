package render

import (
	"strings"

	"golang.org/x/net/html"

	"forage/providers/internal/extract/dom"
)

// prose writes a text. TeX that a page leaves for MathJax is written as it is: escapes would change it.
func (r *renderer) prose(n *html.Node) {
	text := WithoutBinary(n.Data)
	write := func(part string) {
		if r.texEnd != "" {
			r.Unescaped(part)
		} else {
			r.Text(part)
		}
	}
	start := 0
	for at := 0; at < len(text); at++ {
		if text[at] != '$' && text[at] != '\\' {
			continue
		}
		delimiter, end := r.texDelimiter(text[at:], n)
		if delimiter != "" {
			write(text[start:at])
			r.Raw(delimiter)
			r.texEnd, start = end, at+len(delimiter)
			at = start - 1
		} else if r.texEnd != "" && (strings.HasPrefix(text[at:], `\\`) || strings.HasPrefix(text[at:], `\$`)) {
			at++
		}
	}
	write(text[start:])
}

// A formula's end is looked for this far ahead, in bytes and in nodes.
const longestTeX, mostTeXNodes = 2000, 40

// texDelimiter returns the delimiter with which text opens or closes a formula, if it does,
// and the one that will then close it.
func (r *renderer) texDelimiter(text string, n *html.Node) (delimiter, end string) {
	if r.texEnd != "" {
		if strings.HasPrefix(text, r.texEnd) {
			return r.texEnd, ""
		}
		return "", ""
	}
	text = text[:min(len(text), longestTeX)]
	for _, pair := range [][2]string{{"$$", "$$"}, {`\(`, `\)`}, {`\[`, `\]`}} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok && comesSoon(pair[1], rest, n) {
			return pair[0], pair[1]
		}
	}
	if rest, ok := strings.CutPrefix(text, `\begin{`); ok {
		if name, _, _ := strings.Cut(rest, "}"); comesSoon(`\end{`+name+"}", rest, n) {
			return `\begin{`, `\end{` + name + "}"
		}
	}
	// Two prices are no formula: it has TeX's signs, no space just inside its dollars, and no digit after them.
	formula, after, closed := strings.Cut(text[1:], "$")
	isFormula := closed && strings.ContainsAny(formula, `\_^*<`) && formula == strings.TrimSpace(formula)
	if text[0] == '$' && isFormula && after == strings.TrimLeft(after, "0123456789") {
		return "$", "$"
	}
	return "", ""
}

func comesSoon(delimiter, text string, n *html.Node) bool {
	for range mostTeXNodes {
		if strings.Contains(text[:min(len(text), longestTeX)], delimiter) {
			return true
		}
		n = n.NextSibling
		if n == nil || dom.IsBlock(n) {
			break
		}
		text = n.Data
	}
	return false
}
