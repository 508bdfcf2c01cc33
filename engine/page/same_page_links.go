package page

import "strings"

var targetEscapes = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", " ", "%20", `\`, "%5C", "|", "%7C")

// QualifyFragments puts a page's address before each link target that is only a #fragment, for a
// text that leaves its page. Code is left alone.
func QualifyFragments(markdown, address string) string {
	const opening = "]("
	if !strings.Contains(markdown, opening+"#") {
		return markdown
	}
	address, _, _ = strings.Cut(address, "#")
	address = targetEscapes.Replace(address)
	var out strings.Builder
	at := 0
	for _, markup := range Unlink(markdown, Range{0, len(markdown)}).dropped {
		if strings.HasPrefix(markdown[markup.Start:markup.End], opening+"#") {
			target := markup.Start + len(opening)
			out.WriteString(markdown[at:target])
			out.WriteString(address)
			at = target
		}
	}
	return out.String() + markdown[at:]
}
