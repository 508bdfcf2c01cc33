package markdown

import (
	"net/url"
	"strings"
)

// TextFragment is the fragment, with its #, that has a browser scroll to this passage by its first
// words. It is empty for a passage that starts with no prose.
func (d *Document) TextFragment() string {
	const wordsTaken = 8
	for block := range d.BlocksFrom(0) {
		if block.Kind != Paragraph && block.Kind != Item && block.Kind != Verbatim {
			break
		}
		line := Cut(lineAt(block.Text, 0), maxTitle, 0)
		if !d.IsPlain() {
			line = plainTitle(strings.TrimPrefix(strings.TrimSpace(line), Marker(line)))
		}
		words := strings.Fields(line)
		if start := strings.Join(words[:min(len(words), wordsTaken)], " "); start != "" && len(start) < maxFragment {
			// The directive's own syntax uses the hyphen and the comma.
			return "#:~:text=" + strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(start))
		}
	}
	return ""
}

// resolveText finds the block that has the words with which a text directive starts.
func (d *Document) resolveText(directive string) (offset int, found bool) {
	terms, isText := strings.CutPrefix(directive, "text=")
	terms, _, _ = strings.Cut(terms, "&")
	if _, afterPrefix, prefixed := strings.Cut(terms, "-,"); prefixed {
		terms = afterPrefix
	}
	start, _, _ := strings.Cut(terms, ",")
	start, _ = url.PathUnescape(start)
	start = lettersOf(start)
	if !isText || start == "" {
		return 0, false
	}
	for block := range d.BlocksFrom(0) {
		if strings.Contains(lettersOf(block.Range().Of(d.Masked())), start) {
			return block.Offset, true
		}
	}
	return 0, false
}
