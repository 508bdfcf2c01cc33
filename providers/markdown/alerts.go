package markdown

import (
	"cmp"
	"strings"

	"forage/providers/internal/lazy"
)

// Alert is the label that makes a quote a note or a warning.
type Alert struct {
	// Kind is in lower case, such as "warning".
	Kind string
	// Title is Markdown.
	Title string
	// Size is that of the label's line.
	Size int
}

// alertLabel is GitHub's, or the bold word that a web page's admonition is written with.
var alertLabel = lazy.Regexp(`(?i)^(?:\[!([a-z]{3,12})\][+-]?(.{0,200})|` +
	`\*\*(note|tip|hint|see also|important|attention|warning|caution|danger):?\*\*:?\s*)$`)

// AlertOf reads the label that a quote's Inner text starts with, if it has one.
func AlertOf(inner string) (alert Alert, found bool) {
	line := lineAt(inner, 0)
	if !strings.HasPrefix(line, "[!") && !strings.HasPrefix(line, "**") {
		return alert, false
	}
	match := alertLabel().FindStringSubmatch(line)
	if match == nil || strings.HasPrefix(match[2], "(") || strings.HasPrefix(match[2], "[") { // a link
		return alert, false
	}
	kind := strings.ToLower(match[1] + match[3])
	title := cmp.Or(strings.TrimSpace(match[2]), match[3], strings.ToUpper(kind[:1])+kind[1:])
	return Alert{Kind: kind, Title: title, Size: len(line)}, true
}
