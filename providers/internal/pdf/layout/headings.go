package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"forage/providers/internal/lazy"
)

const maxHeadingLines, maxHeadingBytes = 3, 200

var (
	sectionNumber = lazy.Regexp(`^((\d{1,2}|[A-Z])(\.\d{1,3})+\.?|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.) +\S|` +
		`^(第 ?[\d一二三四五六七八九十百]+ ?[章节節条條部篇编]|[一二三四五六七八九十]+、|[(（][一二三四五六七八九十]+[)）]|제 ?\d+ ?[장절조])`)
	// divisionLabel is a line such as "Chapter 3", above the chapter's title.
	divisionLabel = lazy.Regexp(`(?i)^(((chapter|appendix|part|annex|kapitel|anhang|chapitre|annexe|capítulo|capitolo|` +
		`глава) ?(\d+|[ivxl]+|[a-z]|one|two|three|\w+teen|\w+ty\S*|four|five|six|seven|eight|nine|ten|eleven|twelve)?)|` +
		`\d{1,2}|第 ?[\d一二三四五六七八九十]+ ?章|제 ?\d+ ?장|(附录|付録|부록) ?[A-Z])[.:]?$`)
	// contact matches a line of an address: its mail, its site, its telephone, its post code or its street.
	contact = lazy.Regexp(`^(Mrs?|Ms|Dr|Herr|Frau|Mme)\.? \p{Lu}\pL* \p{Lu}\pL+$|` +
		`\S@\S+\.|^(www\.|https?://)\S+$|\d{3}[-. )]+\d{3}[-. ]\d{4}|\+\d[\d ()]{8}|` +
		`\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}$|^(\w-)?\d{5} \p{Lu}\p{Ll}+$|P\.? ?O\.? Box|` +
		`^\d+\w? .*\b(Street|St|Road|Rd|Avenue|Ave|Lane|Boulevard|Blvd)\b\.?(,|$)`)
	admonition = lazy.Regexp(`(?i)^(note|tip|warning|caution|important|hint|attention|danger|proof|` +
		`注意?|警告|重要|提示|小心|참고|주의|경고|중요|작은 정보)$`)
)

func isContact(text string) bool {
	return strings.ContainsAny(text, "0123456789@.MDHF") && contact().MatchString(text)
}

func isProminent(l *line, n norms) bool { return l.size > 1.1*n.size || l.style&Bold != 0 }

// looksLikeHeading judges a block by its font, its words and the space around it.
func looksLikeHeading(b, next *block, n norms) bool {
	if b.kind != paragraph && (b.kind != item || isBullet(b.marker)) || len(b.lines) > maxHeadingLines || b.aside {
		return false
	}
	l := b.first()
	if l.size < 0.85*n.size || l.letters > 130 || b.last().leader || l.formula ||
		slices.ContainsFunc(l.spans, func(s Span) bool { return s.isBox() }) {
		return false
	}
	large, bold := l.size > 1.12*n.size, l.style&b.last().style&Bold != 0
	if !large && !bold && l.style&Italic == 0 && strings.ContainsFunc(l.spans[0].Text, unicode.IsLower) {
		return false
	}
	text := strings.TrimSpace(b.marker + " " + b.text())
	letters, numbered := count([]rune(text), unicode.IsLetter), sectionNumber().MatchString(text)
	if letters < 2 || 2*letters < utf8.RuneCountInString(text)-strings.Count(text, " ") && !numbered ||
		len(text) > maxHeadingBytes ||
		l.startsLower() && l.size < 1.15*n.size && b.kind != item {
		return false
	}
	capitals := strings.ContainsFunc(text, unicode.IsUpper) && !strings.ContainsFunc(text, unicode.IsLower)
	if !large && !bold && !capitals && (!numbered || l.style&Italic == 0) || isCaption(l) || isContact(text) {
		return false
	}
	if !large && next != nil && b.below < 1.5*n.size && len(next.text()) < 80 && isContact(next.text()) { // an addressee
		return false
	}
	// The text under a heading may be indented. So is a term's, but close under it.
	outdented := next != nil && next.column == b.column && next.indent > b.indent+l.size
	if admonition().MatchString(strings.TrimSuffix(text, ":")) && (!outdented || b.indent > l.size) ||
		outdented && next.kind != tabular && !numbered && l.size < 1.05*n.size && b.below < 1.12*n.leading*n.size {
		return false
	}
	cells := chunksOf(l, nil)
	if len(cells) > 2 || len(cells) == 2 && (!numbered && !large || isPageList(cells[1].line)) {
		return false
	}
	switch end := lastRune(text); {
	case large:
		return !strings.ContainsRune(",;，；。", end) && (end != '.' || numbered || len(text) < 40)
	case strings.ContainsRune(",;，；。", end), strings.ContainsRune(".:：", end) && !numbered, next == nil,
		strings.ContainsRune("-[(<", firstRune(text)), l.style&Mono != 0 && !n.typewritten:
		return false
	case b.above > 0 && b.above < 1.15*n.leading*n.size, b.above > 0 && b.below > 1.3*b.above && next.kind != tabular:
		return false
	}
	return numbered && (bold || len(b.lines) == 1) || bold && len(b.lines) <= 2 ||
		letters >= 6 && len(b.lines) == 1 && len(next.lines) > 1
}

// isPageList reports the number at the end of a line of a table of contents.
func isPageList(l *line) bool { return pageList().MatchString(l.text()) }

var valediction = lazy.Regexp(`(?i)^(yours|sincerely|(kind |best |warm )?regards|mit freundlichen grüßen)\b.{0,15}$`)

// signsLetter reports the name under a letter's closing words.
func signsLetter(before []*block) bool {
	return len(before) > 0 && before[len(before)-1].first().letters < 40 &&
		valediction().MatchString(before[len(before)-1].text())
}

// dropRuns unmarks the headings that follow each other in one face with no text between: the lines
// of an address, say, on a page whose small print makes them look large.
func dropRuns(blocks []*block, isHeading []bool) {
	const leastRun = 3
	alike := func(a, b *block) bool {
		return a.page == b.page && b.kind == paragraph && a.kind == paragraph && !b.aside &&
			abs(a.last().size-b.first().size) < 0.3 && a.last().style == b.first().style &&
			(!sectionNumber().MatchString(b.text()) || isContact(b.text()))
	}
	for start, end := 0, 0; start < len(blocks); start = end {
		end++
		if !isHeading[start] {
			continue
		}
		for end < len(blocks) && alike(blocks[end-1], blocks[end]) {
			end++
		}
		from := start
		for from > 0 && start-from < leastRun && alike(blocks[from-1], blocks[from]) {
			from--
		}
		// Capitals may make a heading in the face of the text.
		if end-from >= leastRun && strings.ContainsFunc(blocks[start].text(),
			func(r rune) bool { return !unicode.IsUpper(r) && unicode.IsLetter(r) }) {
			clear(isHeading[start:end])
		} else {
			end = start + 1
		}
	}
}

// joinLabels makes one heading of a line such as "Chapter 3" and the title under it.
func joinLabels(blocks []*block, n norms) (joined []*block) {
	for i, b := range blocks {
		if i+1 < len(blocks) && len(b.lines) == 1 && (b.kind == paragraph || b.kind == heading) {
			next := blocks[i+1]
			if next.page == b.page && (next.kind == heading || next.kind == paragraph && len(next.lines) <= maxHeadingLines) &&
				next.first().size > 1.15*n.size && isProminent(b.first(), n) && divisionLabel().MatchString(b.text()) {
				next.first().spans[0].Spaced = true
				next.lines, next.above = append(b.lines, next.lines...), b.above
				if b.kind == heading && next.kind != heading {
					next.kind, next.level = heading, b.level
				}
				continue
			}
		}
		joined = append(joined, b)
	}
	return joined
}

// splitRunIn makes a heading of the bold, numbered words that open a paragraph.
func splitRunIn(blocks []*block) (split []*block) {
	for _, b := range blocks {
		l := b.first()
		if b.kind == paragraph && !b.aside && l.spans[0].Style&Bold != 0 && strings.Contains(l.spans[0].Text[1:], ".") {
			end := slices.IndexFunc(l.spans, func(s Span) bool { return s.Style&Bold == 0 })
			title := plainText(l.spans[:max(end, 0)])
			if end > 1 && sectionNumber().MatchString(title) && faceOf(l, title).depth > 0 && strings.HasSuffix(title, ".") {
				split = append(split, &block{
					kind: heading, lines: []*line{newLine(l.spans[:end:end], 0)}, page: b.page, column: b.column,
				})
				b.lines[0] = newLine(l.spans[end:], 0)
			}
		}
		split = append(split, b)
	}
	return split
}
