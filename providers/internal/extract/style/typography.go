package style

import "strings"

// Typography has the values of those properties of an element that can change what its text means.
type Typography map[string]string

var typographic = []string{
	"text-decoration", "vertical-align", "white-space", "font-weight", "font-style", "font-family", "user-select",
}

// typographyOf is for the element that was entered last. A rule's bold or italic is mostly a theme's,
// so rules count only for text that is struck, raised, lowered or keeps its lines.
func (c *cascade) typographyOf() (found Typography) {
	align := c.value("vertical-align")
	rulesCount := strings.Contains(c.value("text-decoration"), "line-through") || align == "sub" || align == "super" ||
		strings.HasPrefix(c.value("white-space"), "pre")
	for _, property := range typographic {
		w, isSet := c.winners[property]
		if !isSet || w.rule != nil && (!rulesCount || len(w.rule.compounds) > 1 || len(w.rule.names) == 0) {
			continue
		}
		if found == nil {
			found = Typography{}
		}
		found[property] = w.value
	}
	return found
}
