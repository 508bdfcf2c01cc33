package page

import (
	"net/url"
	"strings"
)

// TextFragment is the fragment, with its #, that has a browser scroll to a passage by its first
// words. It is empty for a passage that starts with no prose.
func TextFragment(passage string) string {
	const wordsTaken = 8
	for block := range Blocks(passage) {
		if block.Kind != Paragraph && block.Kind != Item {
			break
		}
		line := strings.TrimPrefix(strings.TrimSpace(lineAt(block.Text, 0)), Marker(block.Text))
		words := strings.Fields(withoutMarkup(Cut(line, maxTitle, 0)))
		if start := strings.Join(words[:min(len(words), wordsTaken)], " "); start != "" && len(start) < maxFragment {
			// The directive's own syntax uses the hyphen and the comma.
			return "#:~:text=" + strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(start))
		}
	}
	return ""
}

// resolveText finds the block that has the words with which a text directive starts.
func resolveText(text, directive string) (offset int, found bool) {
	terms, isText := strings.CutPrefix(directive, "text=")
	terms, _, _ = strings.Cut(terms, "&")
	if _, afterPrefix, prefixed := strings.Cut(terms, "-,"); prefixed {
		terms = afterPrefix
	}
	start, _, _ := strings.Cut(terms, ",")
	start, _ = url.PathUnescape(start)
	if start = lettersOf(start); !isText || start == "" {
		return 0, false
	}
	for block := range Blocks(text) {
		if strings.Contains(lettersOf(WithoutLinks(block.Text)), start) {
			return block.Offset, true
		}
	}
	return 0, false
}
