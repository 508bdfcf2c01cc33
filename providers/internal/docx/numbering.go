package docx

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/providers/clean"
	"forage/providers/internal/numerals"
	"forage/providers/internal/symbols"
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
	// label is the number as Word shows it, such as "2.1" or "(a)". A bullet has one only if it says something.
	label string
}

// plainNumber reports a label that Markdown can number by itself.
func (i item) plainNumber() bool {
	return !i.bullet && (i.label == "" || strings.Trim(i.label, ".() ") == strconv.Itoa(i.number))
}

// prefix is the HTML of a label such as "(b)" or "2.1", by which the text may refer to the item.
func (i item) prefix() string {
	if i.plainNumber() {
		return ""
	}
	return html.EscapeString(i.label) + " "
}

func readNumbering(part *node, s styles) numbering {
	definitions := map[string]*node{}
	for definition := range part.all("abstractNum") {
		definitions[definition.attr("abstractNumId")] = definition
	}
	definitionOf := map[string]*node{}
	for use := range part.all("num") {
		definitionOf[use.attr("numId")] = definitions[use.child("abstractNumId").value()]
	}
	n, counters := numbering{}, map[*node]*[listLevels]int{}
	for use := range part.all("num") {
		definition := definitionOf[use.attr("numId")]
		if link := definition.child("numStyleLink"); link != nil {
			definition = definitionOf[s.get(link.value()).paragraph.get("numPr", "numId").value()]
		}
		if counters[definition] == nil {
			counters[definition] = new([listLevels]int)
		}
		l := &list{counters: counters[definition], restarts: map[int]int{}}
		for level := range definition.all("lvl") {
			l.levels[levelOf(level.attr("ilvl"))] = level
		}
		for override := range use.all("lvlOverride") {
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

// nextItem counts a paragraph, if it is numbered or has a bullet.
func (d *document) nextItem(s style) (_ item, listed bool) {
	const longestLabel = 200
	id, level := s.paragraph.get("numPr", "numId").value(), levelOf(s.paragraph.get("numPr", "ilvl").value())
	l := d.numbering[id]
	if l == nil {
		return item{level: level, bullet: true}, id != "" && id != "0"
	}
	l.counters[level]++
	if start, restarts := l.restarts[level]; restarts {
		l.counters[level] = start - l.start(level) + 1
		delete(l.restarts, level)
	}
	clear(l.counters[level+1:])
	definition := l.levels[level]
	label, format := clean.Cut(definition.child("lvlText").value(), longestLabel), runFormat{own: definition.child("rPr")}
	kind := l.format(level)
	if kind == "bullet" || kind == "" && !strings.Contains(label, "%") {
		return item{level: level, bullet: true, label: bulletLabel(d.inFonts(label, format))}, true
	}
	for outer := range level + 1 {
		label = strings.ReplaceAll(label, fmt.Sprint("%", outer+1), spell(l.number(outer), l.format(outer)))
	}
	return item{level, l.number(level), false, label}, kind != "none" || strings.TrimSpace(label) != ""
}

// bulletLabel keeps a box, a tick, a cross or a word. Any other bullet is an ornament.
func bulletLabel(bullet string) string {
	bullet = strings.TrimSpace(bullet)
	isWord := utf8.RuneCountInString(bullet) > 1 && strings.ContainsFunc(bullet, unicode.IsLetter)
	switch {
	case isWord, strings.ContainsAny(bullet, "✓✔✅✗✘✕✖❌"):
		return bullet
	case strings.ContainsAny(bullet, "□◻❏❐❑❒"):
		bullet = ballotBox(false)
	}
	if box := symbols.Ticks(bullet); box != bullet {
		return box
	}
	return ""
}

func (l *list) format(level int) string { return l.levels[level].find("numFmt").value() }

func (l *list) start(level int) int { return l.levels[level].child("start").number(1) }

func (l *list) number(level int) int { return l.start(level) + max(l.counters[level], 1) - 1 }

func spell(number int, kind string) string {
	text := strconv.Itoa(number)
	switch {
	case kind == "none":
		return ""
	case kind == "decimalZero":
		return fmt.Sprintf("%02d", number)
	case strings.HasSuffix(kind, "Letter"):
		text = numerals.Letters(number)
	case strings.HasSuffix(kind, "Roman"):
		text = numerals.Roman(number)
	}
	if strings.HasPrefix(kind, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
