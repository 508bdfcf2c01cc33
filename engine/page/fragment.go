package page

import (
	"strings"
	"unicode"
)

// OffsetOf finds where a URL's fragment points: by the page's own anchors if they are known,
// else by the heading that it spells. It is zero if there is no such place.
func OffsetOf(text string, anchors map[string]int, fragment string) int {
	for _, id := range []string{fragment, "user-content-" + fragment} {
		if offset, ok := anchors[id]; ok {
			return RuneStart(text, offset)
		}
	}
	if wanted := lettersOf(fragment); wanted != "" {
		for _, heading := range Outline(text) {
			if lettersOf(heading.Title) == wanted {
				return heading.Offset
			}
		}
	}
	return 0
}

// lettersOf drops what generators disagree on when they make a slug: case and punctuation.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
