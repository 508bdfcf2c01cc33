package layout

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

const maxHeadingLines = 3

var (
	sectionNumber = lazy.Regexp(`^((\d{1,2}|[A-Z])(\.\d{1,3})+\.?|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.) +\S`)
	// divisionLabel is a line such as "Chapter 3", above the chapter's title.
	divisionLabel = lazy.Regexp(`(?i)^(((chapter|appendix|part|annex|kapitel|anhang|chapitre|annexe|capítulo|capitolo|` +
		`глава) ?(\d+|[ivxl]+|[a-z]|one|two|three|\w+teen|\w+ty\S*|four|five|six|seven|eight|nine|ten|eleven|twelve)?)|` +
		`\d{1,2}|第 ?\d+ ?章)[.:]?$`)
	admonition = lazy.Regexp(`(?i)^(note|tip|warning|caution|important|hint|attention|danger|proof)$`)
)

func isProminent(l *line, n norms) bool { return l.size > 1.1*n.size || l.style&Bold != 0 }

// titleKey is what two spellings of a title share: its letters and digits, in lower case.
func titleKey(title string) string {
	return strings.Map(func(r rune) rune {
		if isWord(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// markHeadings gives levels to the lines that the page's tags or bookmarks name.
func markHeadings(columns []*column, bookmarks []Bookmark, n norms) {
	const maxBookmarks = 100
	var lines []*line
	for _, c := range columns {
		lines = append(lines, c.lines...)
	}
	lines = slices.DeleteFunc(lines, func(l *line) bool { return l.table != nil || l.leader })
	keys := make([]string, len(lines))
	if len(bookmarks) > 0 {
		for i, l := range lines {
			keys[i] = titleKey(l.text())
		}
	}
	for _, bookmark := range bookmarks[:min(len(bookmarks), maxBookmarks)] {
		for i, l := range findTitle(titleKey(bookmark.Title), lines, keys, n) {
			l.heading, l.wrapped = bookmark.Level, i > 0
		}
	}
	tagged := func(l *line) int { return int(min(l.spans[0].Heading, l.spans[len(l.spans)-1].Heading)) }
	for start, end := 0, 0; start < len(lines); start = end {
		end++
		for end < len(lines) && tagged(lines[end]) == tagged(lines[start]) && follows(lines[end-1], lines[end]) {
			end++
		}
		// Authors give heading styles to whole paragraphs too.
		run := lines[start:end]
		if len(run) <= maxHeadingLines && count(run, func(l *line) bool { return l.heading > 0 }) == 0 {
			for i, l := range run {
				l.heading, l.wrapped = tagged(l), i > 0 && tagged(l) > 0
			}
		}
	}
}

// follows reports whether a line could be the rest of a heading.
func follows(above, l *line) bool {
	return l.y > above.y && l.y-above.y < 1.6*l.size && abs(l.size-above.size) < 0.15*l.size
}

// findTitle returns the lines that best match a bookmark. Either may have a number that the other lacks.
func findTitle(title string, lines []*line, keys []string, n norms) (best []*line) {
	const maxLabel = len("appendix") + 4
	var bestScore float32
	for i, l := range lines {
		key := ""
		for end := i; end < min(i+maxHeadingLines, len(lines)) && lines[end].heading == 0 &&
			(end == i || follows(lines[end-1], lines[end])); end++ {
			key += keys[end]
			short, long := key, title
			if len(short) > len(long) {
				short, long = long, short
			}
			label, matches := strings.CutSuffix(long, short)
			score := l.size + 1 - 0.01*float32(len(label))
			switch {
			case short == "" || keys[i] == "":
				continue
			case matches && label == "" && (isProminent(l, n) || !lines[end].endsSentence() || !l.startsLower()):
			case matches && len(label) <= maxLabel && (end == i || len(label) < len(keys[i])) &&
				(isProminent(l, n) || len(key) > len(title) && sectionNumber().MatchString(l.text()) && len(label) <= 4):
			case end == i && strings.HasPrefix(key, title) && namesTopic(l, title):
				score--
			default:
				continue
			}
			if l.style&Bold != 0 {
				score += 2
			}
			if score > bestScore {
				best, bestScore = lines[i:end+1], score
			}
		}
	}
	return best
}

// namesTopic reports a line that has the title and then, well apart, a summary in italics.
func namesTopic(l *line, title string) bool {
	cells := chunksOf(l, nil)
	return len(cells) > 1 && titleKey(cells[0].text()) == title && cells[1].spans[0].Style&Italic != 0
}

// looksLikeHeading judges a block by its font, its words and the space around it.
func looksLikeHeading(b, next *block, n norms) bool {
	if b.kind != paragraph && (b.kind != item || isBullet(b.marker)) || len(b.lines) > maxHeadingLines || b.aside {
		return false
	}
	l := b.first()
	if l.size < 0.85*n.size || l.letters > 130 || l.leader {
		return false
	}
	text := strings.TrimSpace(b.marker + " " + b.text())
	letters, numbered := count([]rune(text), unicode.IsLetter), sectionNumber().MatchString(text)
	if letters < 2 || 2*letters < l.letters && !numbered || len(text) > 200 ||
		l.startsLower() && l.size < 1.15*n.size && b.kind != item {
		return false
	}
	capitals := strings.ContainsFunc(text, unicode.IsUpper) && !strings.ContainsFunc(text, unicode.IsLower)
	large, bold := l.size > 1.12*n.size, l.style&b.last().style&Bold != 0
	if !large && !bold && !capitals && (!numbered || l.style&Italic == 0) || caption().MatchString(text) {
		return false
	}
	// The text under a heading may be indented. So is a term's, but close under it.
	outdented := next != nil && next.column == b.column && next.indent > b.indent+l.size
	if admonition().MatchString(strings.TrimSuffix(text, ":")) && (!outdented || b.indent > l.size) ||
		outdented && next.kind != tabular && !numbered && l.size < 1.05*n.size && b.below < 1.12*n.leading*n.size {
		return false
	}
	if cells := len(chunksOf(l, nil)); cells > 2 || cells == 2 && !numbered && !large {
		return false
	}
	switch end := lastRune(text); {
	case large:
		return !strings.ContainsRune(",;", end) && (end != '.' || numbered || len(text) < 40)
	case strings.ContainsRune(",;", end), (end == '.' || end == ':') && !numbered, next == nil,
		strings.ContainsRune("-[(<", firstRune(text)), l.style&Mono != 0 && !n.typewritten:
		return false
	case b.above > 0 && b.above < 1.15*n.leading*n.size, b.above > 0 && b.below > 1.3*b.above && next.kind != tabular:
		return false
	}
	return numbered && (bold || len(b.lines) == 1) || bold && len(b.lines) <= 2 ||
		letters >= 6 && len(b.lines) == 1 && len(next.lines) > 1
}

// joinLabels makes one heading of a line such as "Chapter 3" and the title under it.
func joinLabels(blocks []*block, n norms) (joined []*block) {
	for i, b := range blocks {
		if i+1 < len(blocks) && len(b.lines) == 1 && (b.kind == paragraph || b.kind == heading) {
			next := blocks[i+1]
			if next.page == b.page && (next.kind == heading || next.kind == paragraph && len(next.lines) <= maxHeadingLines) &&
				next.first().size > 1.15*n.size && isProminent(b.first(), n) && divisionLabel().MatchString(b.text()) {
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
