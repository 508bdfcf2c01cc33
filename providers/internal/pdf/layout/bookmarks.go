package layout

import (
	"slices"
	"strings"
	"unicode"
)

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
		if tagged(run[0]) > 0 && mayBeTitle(run) {
			for i, l := range run {
				l.heading, l.wrapped = tagged(l), i > 0
			}
		}
	}
}

// mayBeTitle reports lines that no bookmark named, and that are not sentences, an address, a number or an entry
// of a table of contents.
func mayBeTitle(lines []*line) bool {
	if len(lines) > maxHeadingLines || slices.ContainsFunc(lines, func(l *line) bool { return l.heading > 0 }) {
		return false
	}
	text := (&block{lines: lines}).text()
	cells := chunksOf(lines[len(lines)-1], nil)
	return len(text) <= maxHeadingBytes && (len(text) < 100 || !strings.HasSuffix(text, ".")) &&
		!isContact(text) && !isPageList(cells[len(cells)-1].line)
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
