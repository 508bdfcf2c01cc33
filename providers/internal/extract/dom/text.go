package dom

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/clean"
)

// Text is the text below n on one line; nil has none.
func Text(n *html.Node) string {
	if n == nil {
		return ""
	}
	return TextBetween(n, n)
}

// TextBetween is the text of the siblings from first to last, on one line.
func TextBetween(first, last *html.Node) string {
	var text strings.Builder
	for n := first; n != last.NextSibling; n = n.NextSibling {
		writeText(&text, n)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func writeText(text *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
		return
	}
	apart := n.DataAtom == atom.Br || IsBlock(n)
	if apart {
		text.WriteByte(' ')
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		writeText(text, child)
	}
	if apart {
		text.WriteByte(' ')
	}
}

// Size counts the bytes of text in n, white space aside, but stops soon after reaching limit.
// Counting bytes gives more weight to writing systems that say more per character.
func Size(n *html.Node, limit int) (size int) {
	if n.Type == html.TextNode {
		for i := 0; i < len(n.Data) && size < limit; i++ {
			if n.Data[i] > ' ' {
				size++
			}
		}
	}
	for child := n.FirstChild; child != nil && size < limit; child = child.NextSibling {
		size += Size(child, limit-size)
	}
	return size
}

// HasText reports whether n is, or holds, more than white space.
func HasText(n *html.Node) bool { return Size(n, 1) > 0 }

// Blank reports text that is only white space.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// IsWordRune reports a letter or a digit.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// HasWord reports text with a letter or a digit.
func HasWord(text string) bool { return strings.ContainsFunc(text, IsWordRune) }

// CleanText is clean.Text that also evens out soft hyphens and hard spaces, which hinder find and wrapping.
func CleanText(text string) string {
	if isPlainASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u00ad', '\u200b':
			return -1
		case '\u00a0':
			return ' '
		}
		return r
	}, clean.Text(text))
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; c > '~' || c < ' ' && c != '\n' && c != '\t' {
			return false
		}
	}
	return true
}
