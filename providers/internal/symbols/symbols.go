// Package symbols gives the text of the fonts that draw signs in the places of letters.
package symbols

import (
	"strings"
	"sync"

	"forage/providers/internal/lazy"
)

// fontName matches a font's name without its spaces: the tags of subsets, the family, and its maker or style.
var fontName = lazy.Regexp(`^(?:\w{6}\+)*(?:itc)?` +
	`(symbol|standardsym(?:l|bols)|wingdings[23]?|webdings|(?:zapf)?dingbats|monotypesorts|d050000l)` +
	`(?:mt|itc|bt|ps|std|regular|bold|italic)*(?:$|[^a-z])`)

var families = sync.OnceValue(func() map[string][]rune {
	signs, dingbats := []rune(symbol), []rune(zapfDingbats)
	return map[string][]rune{
		"symbol": signs, "standardsyml": signs, "standardsymbols": signs,
		"zapfdingbats": dingbats, "dingbats": dingbats, "monotypesorts": dingbats, "d050000l": dingbats,
		"wingdings": []rune(wingdings), "wingdings2": []rune(wingdings2), "wingdings3": []rune(wingdings3),
		"webdings": []rune(webdings),
	}
})

// Text is what a code stands for in Symbol, Wingdings 1 to 3, Webdings or ZapfDingbats, by the font's name as Word
// or a PDF gives it. It is U+FFFD for a code that the font lacks, and for any other font.
func Text(font string, code byte) (text string, isSymbolFont bool) {
	match := fontName().FindStringSubmatch(strings.ToLower(strings.ReplaceAll(font, " ", "")))
	if match == nil || code < ' ' {
		return "\ufffd", match != nil
	}
	return string(families()[match[1]][code-' ']), true
}

var ballotBoxes = strings.NewReplacer("☐", " [ ] ", "☑", " [x] ", "☒", " [x] ", "🗹", " [x] ", "🗷",
	" [x] ", "🗵", " [x] ")

// Ticks writes ballot boxes as a task list does, with a space on each side.
func Ticks(text string) string {
	if !strings.Contains(text, "\xe2\x98") && !strings.Contains(text, "\xf0\x9f") { // how they all start
		return text
	}
	return ballotBoxes.Replace(text)
}
