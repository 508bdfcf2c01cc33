package docx

import (
	"fmt"
	"strconv"
	"strings"
)

const listLevels = 9

// numbering counts list items and numbered headings, whose numbers the text does not hold.
type numbering map[string]*list

// list is one use of a definition. Lists with one definition count on from each other, unless they restart.
type list struct {
	levels   [listLevels]*node
	counters *[listLevels]int
	restarts map[int]int
}

// item is a paragraph's place in a list.
type item struct {
	level, number int
	bullet        bool
	// label is the number as Word shows it, such as "2.1" or "(a)".
	label string
}

func readNumbering(part *node, s styles) numbering {
	definitions := map[string]*node{}
	for _, definition := range part.all("abstractNum") {
		definitions[definition.attr("abstractNumId")] = definition
	}
	definitionOf := map[string]*node{}
	for _, use := range part.all("num") {
		definitionOf[use.attr("numId")] = definitions[use.child("abstractNumId").value()]
	}
	n, counters := numbering{}, map[*node]*[listLevels]int{}
	for _, use := range part.all("num") {
		definition := definitionOf[use.attr("numId")]
		if link := definition.child("numStyleLink"); link != nil {
			definition = definitionOf[s[link.value()].child("pPr", "numPr", "numId").value()]
		}
		if counters[definition] == nil {
			counters[definition] = new([listLevels]int)
		}
		l := &list{counters: counters[definition], restarts: map[int]int{}}
		for _, level := range definition.all("lvl") {
			l.levels[levelOf(level.attr("ilvl"))] = level
		}
		for _, override := range use.all("lvlOverride") {
			at := levelOf(override.attr("ilvl"))
			if level := override.child("lvl"); level != nil {
				l.levels[at] = level
			}
			if start := override.child("startOverride"); start != nil {
				l.restarts[at] = start.number(1)
			}
		}
		n[use.attr("numId")] = l
	}
	return n
}

func levelOf(text string) int {
	level, _ := strconv.Atoi(text)
	return min(max(level, 0), listLevels-1)
}

// next counts a paragraph, if it is numbered or has a bullet.
func (n numbering) next(f format) (_ item, listed bool) {
	id, level := f.get("numPr", "numId").value(), levelOf(f.get("numPr", "ilvl").value())
	l := n[id]
	if l == nil {
		return item{level: level, bullet: true}, id != "" && id != "0"
	}
	kind := l.levels[level].child("numFmt").value()
	l.counters[level]++
	if start, restarts := l.restarts[level]; restarts {
		l.counters[level] = start - l.start(level) + 1
		delete(l.restarts, level)
	}
	clear(l.counters[level+1:])
	label := l.levels[level].child("lvlText").value()
	for outer := range level + 1 {
		label = strings.ReplaceAll(label, fmt.Sprint("%", outer+1),
			spell(l.number(outer), l.levels[outer].child("numFmt").value()))
	}
	return item{level, l.number(level), kind == "bullet" || kind == "", label}, kind != "none"
}

func (l *list) start(level int) int { return l.levels[level].child("start").number(1) }

func (l *list) number(level int) int { return l.start(level) + max(l.counters[level], 1) - 1 }

func spell(number int, kind string) string {
	text := strconv.Itoa(number)
	switch {
	case number < 1 || number > 3999:
	case strings.HasSuffix(kind, "Letter"):
		text = strings.Repeat(string(rune('a'+(number-1)%26)), (number-1)/26+1)
	case strings.HasSuffix(kind, "Roman"):
		text = roman(number)
	}
	if strings.HasPrefix(kind, "upper") {
		return strings.ToUpper(text)
	}
	return text
}

func roman(number int) (text string) {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, symbol := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		text += strings.Repeat(symbol, number/values[i])
		number %= values[i]
	}
	return text
}
