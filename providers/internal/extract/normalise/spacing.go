package normalise

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
)

var (
	isLabel    = dom.Tag(atom.Span, atom.A, atom.Time, atom.Label, atom.Small)
	isAttached = dom.Tag(atom.Sup, atom.Sub, atom.Code)
	titleNames = dom.Words(`title heading headline label`)
)

// runsInto reports neighbours that only a style sheet sets apart, as in <span>Price</span><span>Weight</span>.
// Markup also cuts single words, such as <b>Java</b>Script, so it takes more than a capital to tell.
func runsInto(n, next *html.Node) bool {
	if next == nil || isAttached(next) || dom.IsBlock(next) {
		return false
	}
	if isComponent(n) && isComponent(next) {
		return dom.HasText(n) && dom.HasText(next)
	}
	before, after := lastText(n), firstText(next)
	last, first := lastRune(before), firstRune(after)
	if !dom.IsWordRune(last) && !strings.ContainsRune(".:!?)", last) || after == "" || unicode.IsSpace(first) {
		return false
	}
	labels := n.Type == html.ElementNode && next.Type == html.ElementNode && (isLabel(n) || isLabel(next))
	var apart bool
	switch {
	case n.DataAtom == atom.A && next.DataAtom == atom.A && dom.IsWordRune(last):
		apart = dom.Attr(n, "href") != dom.Attr(next, "href")
	case unicode.Is(unicode.Sc, first):
		apart = unicode.IsDigit(last) || labels && unicode.IsLower(last)
	case unicode.IsDigit(first):
		apart = labels && unicode.IsLower(last)
	case !unicode.IsUpper(first):
	case titleNames.Names(n) && len(before) > 1:
		apart = true
	case unicode.IsUpper(last):
		apart = labels && len(before) > 1 && unicode.IsLower(firstRune(after[utf8.RuneLen(first):]))
	default:
		apart = labels && last != '.' || isPhrase(before) && isPhrase(after)
	}
	return apart && dom.Closest(n, dom.Tag(atom.Code, atom.Pre)) == nil
}

func isPhrase(text string) bool { return strings.Contains(strings.TrimSpace(text), " ") }

// isComponent reports a custom element, whose layout is in a script.
func isComponent(n *html.Node) bool {
	return n.Type == html.ElementNode && n.DataAtom == 0 && strings.Contains(n.Data, "-")
}

// joinLines removes the source's line breaks between Chinese or Japanese characters, which are no spaces.
func joinLines(text *html.Node) {
	if !strings.Contains(text.Data, "\n") || !mayBeUnspaced(text.Data) {
		return
	}
	var joined strings.Builder
	last, rest := lastRune(lastText(text.PrevSibling)), text.Data
	for {
		line, after, more := strings.Cut(rest, "\n")
		if !more {
			text.Data = joined.String() + line
			return
		}
		line, rest = strings.TrimRight(line, " \t"), strings.TrimLeft(after, " \t\n")
		joined.WriteString(line)
		if line != "" {
			last = lastRune(line)
		}
		first := firstRune(cmp.Or(rest, firstText(text.NextSibling)))
		if !isUnspaced(last) || !isUnspaced(first) {
			joined.WriteByte('\n')
		}
	}
}

// mayBeUnspaced spares most texts the decoding: in UTF-8, those characters start with a high byte.
func mayBeUnspaced(text string) bool {
	for i := range len(text) {
		if text[i] >= 0xe3 {
			return true
		}
	}
	return false
}

// isUnspaced reports a Chinese or Japanese character, or one of their full-width signs. Korean has spaces.
func isUnspaced(r rune) bool {
	return r >= 0x3001 && r <= 0x30ff || r >= 0xff01 && r <= 0xff9f || r >= 0x2e80 && unicode.Is(unicode.Han, r)
}

// firstText is the text node that n starts with, if it starts with one.
func firstText(n *html.Node) string {
	for n != nil && n.FirstChild != nil {
		n = n.FirstChild
	}
	if n == nil || n.Type != html.TextNode {
		return ""
	}
	return n.Data
}

// lastText is the text node that n ends with, if it ends with one.
func lastText(n *html.Node) string {
	for n != nil && n.LastChild != nil {
		n = n.LastChild
	}
	if n == nil || n.Type != html.TextNode {
		return ""
	}
	return n.Data
}

func firstRune(text string) rune {
	first, _ := utf8.DecodeRuneInString(text)
	return first
}

func lastRune(text string) rune {
	last, _ := utf8.DecodeLastRuneInString(text)
	return last
}
