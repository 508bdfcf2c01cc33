package style

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"

	"forage/providers/internal/extract/dom"
)

type declaration struct {
	property, value string
	important       bool
}

// properties are those that bear on whether text is seen, and the typographic ones.
var properties = dom.Words(`display visibility content-visibility opacity filter transform scale translate
	position left top right bottom inset margin margin-left margin-top text-indent clip clip-path
	width height max-width max-height min-height padding padding-top padding-bottom overflow overflow-x overflow-y
	font font-size color text-fill-color text-shadow text-stroke text-stroke-width color-scheme
	background background-color background-image background-clip box-shadow grid-area grid-row grid-row-start
	transition transition-property animation animation-name will-change text-decoration-line ` +
	strings.Join(typographic, " "))

// synonyms are the properties that are read as another.
var synonyms = map[string]string{
	"overflow-x": "overflow", "overflow-y": "overflow", "text-stroke": "text-shadow", "text-stroke-width": "text-shadow",
	"transition-property": "transition", "will-change": "transition", "animation-name": "animation",
	"text-decoration-line": "text-decoration", "grid-row": "grid-area", "grid-row-start": "grid-area",
}

// unknown stands for a value that depends on what is not read. It hides nothing.
const unknown = "unknown"

func parseInline(style string) []declaration {
	return readDeclarations(css.NewParser(parse.NewInputString(style), true))
}

// readDeclarations reads to the end of a rule. Whatever a rule nested in it sets becomes unknown.
func readDeclarations(parser *css.Parser) (list []declaration) {
	for depth := 1; depth > 0; {
		switch grammar, _, written := parser.Next(); grammar {
		case css.BeginRulesetGrammar:
			depth++
		case css.EndRulesetGrammar:
			depth--
		case css.DeclarationGrammar:
			property := bytes.TrimPrefix(written, []byte("-webkit-"))
			if !properties()[string(property)] {
				continue
			}
			value, important := strings.CutSuffix(strings.ToLower(strings.TrimSpace(textOf(parser.Values()))), "!important")
			if depth > 1 {
				value = unknown
			}
			for _, d := range longhands(string(property), value) {
				list = put(list, declaration{d[0], d[1], important})
			}
		case css.ErrorGrammar:
			if isAtEnd(parser) {
				return list
			}
		}
	}
	return list
}

// put keeps one declaration for each property, so that a rule's size has a bound.
func put(list []declaration, d declaration) []declaration {
	at := slices.IndexFunc(list, func(earlier declaration) bool { return earlier.property == d.property })
	if at < 0 {
		return append(list, d)
	}
	if d.important || !list[at].important {
		list[at] = d
	}
	return list
}

// longhands gives the properties that a declaration sets, each with its value.
func longhands(property, value string) [][2]string {
	const longestValue = 200
	value = value[:min(len(value), longestValue)]
	switch property {
	case "background":
		if strings.Contains(value, "url(") || strings.Contains(value, "gradient(") {
			return [][2]string{{"background-color", "transparent"}, {"background-image", unknown}}
		}
		return [][2]string{{"background-color", value}, {"background-image", "none"}}
	case "font":
		return [][2]string{{"font-size", sizeInFont(value)}}
	case "margin":
		return [][2]string{{"margin-top", side(value, 0)}, {"margin-left", side(value, 3)}}
	case "padding":
		return [][2]string{{"padding-top", side(value, 0)}, {"padding-bottom", side(value, 2)}}
	case "inset":
		return [][2]string{{"top", side(value, 0)}, {"left", side(value, 3)}}
	}
	if synonym, found := synonyms[property]; found {
		property = synonym
	}
	return [][2]string{{property, value}}
}

// side picks from up to four values. The sides are numbered clockwise from the top.
func side(value string, number int) string {
	values := strings.Fields(value)
	switch {
	case len(values) == 0 || strings.Contains(value, "("):
		return unknown
	case number < len(values):
		return values[number]
	}
	return values[number%2%len(values)]
}

func sizeInFont(font string) string {
	for word := range strings.FieldsSeq(font) {
		size, _, _ := strings.Cut(word, "/")
		if amount, unit := splitUnit(size); size == "inherit" || amount == 0 || amount > 0 && unit != "" {
			return size
		}
	}
	return unknown
}

// shows reports a value that undoes one way of hiding.
func (d declaration) shows() bool {
	switch d.property {
	case "display":
		return d.value != "none"
	case "visibility":
		return d.value == "visible"
	case "opacity":
		return !isFaint(d.value)
	case "height", "max-height", "width", "max-width":
		return !isTiny(d.value)
	case "transform", "scale", "clip", "clip-path", "left", "top":
		return true
	}
	return false
}

// splitUnit reads a value such as "-2.5em". The amount is NaN, which fails every comparison, if it has no number.
func splitUnit(value string) (amount float64, unit string) {
	number := strings.TrimRight(value, "abcdefghijklmnopqrstuvwxyz%")
	if number == "" {
		return math.NaN(), ""
	}
	amount, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return math.NaN(), ""
	}
	return amount, value[len(number):]
}

var pixelsPer = map[string]float64{
	"": 1, "px": 1, "pt": 4.0 / 3, "pc": 16, "in": 96, "cm": 38, "mm": 3.8, "em": defaultFontSize, "rem": defaultFontSize,
	"ex": 8, "ch": 8, "vw": screenWidth / 100.0, "vh": screenHeight / 100.0, "%": 4,
}

// pixels is a length, or NaN. A percentage is taken of a small box.
func pixels(value string) float64 {
	amount, unit := splitUnit(value)
	if factor, known := pixelsPer[unit]; known {
		return amount * factor
	}
	return math.NaN()
}

// fraction reads "0.5" or "50%".
func fraction(value string) float64 {
	amount, unit := splitUnit(value)
	if unit == "%" {
		return amount / 100
	}
	return amount
}

// arguments lists those of a function in a value, if it is there.
func arguments(value, function string) []string {
	_, rest, _ := strings.Cut(value, function+"(")
	inside, _, _ := strings.Cut(rest, ")")
	return strings.FieldsFunc(inside, func(r rune) bool { return r == ',' || r == ' ' })
}
