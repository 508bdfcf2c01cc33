package normalise

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

// runsInto reports two labels that only a style sheet sets apart, as in <span>Price</span><span>Weight</span>.
func runsInto(n, next *html.Node) bool {
	isLabel := dom.Tag(atom.Span, atom.A, atom.Time, atom.Label, atom.Small)
	if next != nil && isComponent(n) && isComponent(next) {
		return dom.HasText(n) && dom.HasText(next)
	}
	if next == nil || !isLabel(n) && !isLabel(next) || next.Type != html.ElementNode || next.DataAtom == atom.Sup ||
		next.DataAtom == atom.Sub || next.DataAtom == atom.Code {
		return false
	}
	last, first := lastRune(n), firstRune(next)
	apart := unicode.IsLower(last) &&
		(unicode.IsUpper(first) || unicode.IsDigit(first) || unicode.Is(unicode.Sc, first)) ||
		(unicode.IsDigit(last) || last == ':') && unicode.IsUpper(first) ||
		n.DataAtom == atom.A && next.DataAtom == atom.A && first != 0 &&
			dom.IsWordRune(last) && dom.Attr(n, "href") != dom.Attr(next, "href")
	return apart && dom.Closest(n, dom.Tag(atom.Code)) == nil
}

// isComponent reports a custom element, whose layout is in a script.
func isComponent(n *html.Node) bool {
	return n.Type == html.ElementNode && n.DataAtom == 0 && strings.Contains(n.Data, "-")
}

// joinLines removes the source's line breaks between Chinese or Japanese characters, which are no spaces.
func joinLines(text *html.Node) {
	if !strings.Contains(text.Data, "\n") || !strings.ContainsFunc(text.Data, isUnspaced) {
		return
	}
	var joined strings.Builder
	last, rest := lastRune(text.PrevSibling), text.Data
	for {
		line, after, more := strings.Cut(rest, "\n")
		if !more {
			text.Data = joined.String() + line
			return
		}
		line, rest = strings.TrimRight(line, " \t"), strings.TrimLeft(after, " \t\n")
		joined.WriteString(line)
		if line != "" {
			last, _ = utf8.DecodeLastRuneInString(line)
		}
		first, _ := utf8.DecodeRuneInString(rest)
		if rest == "" {
			first = firstRune(text.NextSibling)
		}
		if !isUnspaced(last) || !isUnspaced(first) {
			joined.WriteByte('\n')
		}
	}
}

// isUnspaced reports a Chinese or Japanese character, or one of their full-width signs. Korean has spaces.
func isUnspaced(r rune) bool {
	return r >= 0x3001 && r <= 0x30ff || r >= 0xff01 && r <= 0xff9f || r >= 0x2e80 && unicode.Is(unicode.Han, r)
}

// firstRune is the character that n starts with, or zero if it does not start with text.
func firstRune(n *html.Node) rune {
	for n != nil && n.FirstChild != nil {
		n = n.FirstChild
	}
	if n == nil || n.Type != html.TextNode {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(n.Data)
	return first
}

// lastRune is the character that n ends with, or zero if it does not end with text.
func lastRune(n *html.Node) rune {
	for n != nil && n.LastChild != nil {
		n = n.LastChild
	}
	if n == nil || n.Type != html.TextNode {
		return 0
	}
	last, _ := utf8.DecodeLastRuneInString(n.Data)
	return last
}
