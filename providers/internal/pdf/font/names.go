package font

import (
	"cmp"
	"strings"
	"sync"

	"forage/providers/internal/lazy"
)

// ownNames are the names that the lists lack, or give to another character than fonts mean by them.
var ownNames = map[string]string{
	"mu": "μ", "Delta": "Δ", "Omega": "Ω", "epsilon1": "ε", "bardbl": "‖", "mapsto": "↦", "vector": "→", "hat": "ˆ",
	"circlecopyrt": "◯", "contintegral": "∮", "vextendsingle": "|", "vextenddouble": "‖", "squaresmallsolid": "▪",
	"dblarrowleft": "⇇", "dblarrowright": "⇉", "arrowhookleft": "↪", "arrowhookright": "↩", "tie": "⁀",
	"notshortbar": "∤", "notshortparallel": "∦", "barshort": "∣", "parallelshort": "∥",
	"lessornotsimilar": "⋦", "greaterornotsimilar": "⋧", "subsetornoteql": "⊊", "supersetornoteql": "⊋",
	"radicalbt": "√", "arrowtp": "↑", "arrowbt": "↓", "arrowdbltp": "⇑", "arrowdblbt": "⇓",
	"parenlefttp": "⎛", "parenleftbt": "⎝", "parenrighttp": "⎞", "parenrightbt": "⎠",
	"bracketlefttp": "⎡", "bracketleftbt": "⎣", "bracketrighttp": "⎤", "bracketrightbt": "⎦",
	"bracelefttp": "⎧", "braceleftbt": "⎩", "bracerighttp": "⎫", "bracerightbt": "⎭",
}

// fillerName matches the glyphs that are no text: the middle pieces of tall brackets, arrows and roots, the tips of
// a brace that lies over a formula, and the mark between the parts of a compound word.
var fillerName = lazy.Regexp(`^((paren|bracket|brace)(left|right)?(ex|mid)|integralex|radical(ex|vertex|tp)|` +
	`arrow(vertex|vertexdbl|horizex)|bracehtip\w+|\w*compwordmark|cwm)$`)

// Variants of a glyph are named after it: summationdisplay, parenleftBig, Asmall, oneoldstyle.
var variantSuffixes = []string{
	"display", "text", "bigg", "Bigg", "big", "Big", "oldstyle", "fitted", "wide", "wider", "widest", "serif", "sans",
}

// maxName is the format's own limit.
const maxName = 127

// glyphText is the text that a glyph's name stands for, by Adobe's rules, or "".
func glyphText(name string) string {
	name, _, _ = strings.Cut(name[:min(len(name), maxName)], ".")
	if first, rest, ligature := strings.Cut(name, "_"); ligature {
		parts := [2]string{glyphText(first), glyphText(rest)}
		if parts[0] == "" || parts[1] == "" {
			return ""
		}
		return parts[0] + parts[1]
	}
	if text := listedText(name); text != "" {
		return text
	}
	if fillerName().MatchString(name) {
		return blank
	}
	if base, ok := strings.CutSuffix(name, "small"); ok {
		return strings.ToLower(listedText(base))
	}
	for _, suffix := range variantSuffixes {
		if base, ok := strings.CutSuffix(name, suffix); ok {
			return listedText(base)
		}
	}
	if digits, ok := strings.CutPrefix(name, "uni"); ok {
		return fromHex(digits, 4)
	}
	if digits, ok := strings.CutPrefix(name, "u"); ok && len(digits) >= 4 {
		return fromHex(digits, len(digits))
	}
	return ""
}

func listedText(name string) string {
	text := cmp.Or(ownNames[name], glyphLists["glyphlist.txt"]()[name])
	if text == "" || strings.ContainsFunc(text, isPrivate) {
		return glyphLists["tex.txt"]()[name]
	}
	return text
}

// adobePrivate gives the text of the private characters that Adobe gave to small capitals, old-style figures and the
// pieces of brackets.
var adobePrivate = sync.OnceValue(func() map[rune]string {
	texts := map[rune]string{}
	for name, text := range glyphLists["glyphlist.txt"]() {
		if r := []rune(text)[0]; isPrivate(r) {
			texts[r] = cmp.Or(texts[r], glyphText(name))
		}
	}
	return texts
})
