package passages

import (
	"slices"
	"strings"
	"unicode"

	"forage/engine/words"
)

// ownPart drops what qualifies a name, since a page often leaves that out.
func ownPart(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

// hasName errs towards yes: a name may be part of a longer one, or in another case or style.
func (d *rankedPage) hasName(name string) bool {
	own := ownPart(name)
	parts := partsOfName(own)
	switch {
	case name[0] == '-':
		return d.hasFlag(name)
	case strings.Contains(d.Text, name):
		return true
	case own != name && len(parts) == 1:
		return d.hasAsCode(own)
	case own == name && !strings.Contains(name, "_"):
		// It may be no more than a brand or a measure, which people write in many ways: NodeJS, UTF8, 16GB.
		return strings.Contains(lettersAndDigits(d.Masked()), lettersAndDigits(name))
	}
	return d.hasInAnyCase(own) ||
		slices.ContainsFunc([]string{"", "_", "-"}, func(joint string) bool {
			return d.hasInAnyCase(strings.Join(parts, joint))
		})
}

func (d *rankedPage) hasInAnyCase(text string) bool {
	return strings.Contains(d.folded(), lowerASCII(text))
}

// hasFlag also finds a short flag in a cluster such as -xzf, and without the value that follows it in -j4.
func (d *rankedPage) hasFlag(flag string) bool {
	word := strings.TrimLeft(flag, "-")
	if len(word) > 1 {
		negated, _ := strings.CutPrefix(word, "no-")
		if d.hasInAnyCase("-"+word) || d.hasInAnyCase("[no-]"+negated) {
			return true
		}
	}
	if strings.HasPrefix(flag, "--") || word == "" {
		return false
	}
	const longestCluster = len("-xzvf")
	for run := range strings.FieldsFuncSeq(d.Masked(), isNotInName) {
		run = strings.TrimRight(run, ".:")
		if len(run) <= longestCluster && run != "" && run[0] == '-' && strings.Contains(run, word[:1]) {
			return true
		}
	}
	return false
}

// hasAsCode does not count a plain word in the middle of a sentence, as "you can walk" is no sign of Path.walk.
func (d *rankedPage) hasAsCode(name string) bool {
	text, word := d.folded(), lowerASCII(name)
	if name != word && strings.Contains(d.Masked(), name) || d.hasInAnyCase(word+" method") ||
		d.hasInAnyCase(word+" function") {
		return true
	}
	isLetter := func(i int) bool { return i >= 0 && text[i] >= 'a' && text[i] <= 'z' }
	for from := 0; ; {
		found := strings.Index(text[from:], word)
		if found < 0 {
			return false
		}
		start := from + found
		from = start + len(word)
		followsWord := isLetter(start-1) || isLetter(start-2) && text[start-1] == ' '
		goesOn := from < len(text) && (isLetter(from) || strings.IndexByte(" .,\n", text[from]) >= 0)
		if _, inCode := d.CodeBlockAt(start); inCode || !followsWord || !goesOn {
			return true
		}
	}
}

func (d *rankedPage) folded() string {
	if d.lower == "" {
		d.lower = lowerASCII(d.Masked())
	}
	return d.lower
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// partsOfName is in lower case.
func partsOfName(name string) (parts []string) {
	for token := range words.Of(name) {
		if token.Kind == words.Word || token.Kind == words.Part {
			parts = append(parts, strings.ToLower(name[token.Start:token.End]))
		}
	}
	return parts
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
}
