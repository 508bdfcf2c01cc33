package layout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const maxLevel, maxHeadingLines = 6, 3

var (
	sectionNumber = pattern(`^((\d{1,2}|[A-Z])(\.\d{1,3})+\.?|\d{1,2}\.?|[IVX]{1,5}\.|[A-Z]\.) +\S`)
	// divisionLabel is a line such as "Chapter 3", above the chapter's title.
	divisionLabel = pattern(`(?i)^(((chapter|appendix|part|annex|kapitel|anhang|chapitre|annexe|capítulo|capitolo|глава) ?(\d+|[ivxl]+|[a-z]|one|two|three|\w+teen|\w+ty\S*|four|five|six|seven|eight|nine|ten|eleven|twelve)?)|\d{1,2}|第 ?\d+ ?章)[.:]?$`)
	admonition    = pattern(`(?i)^(note|tip|warning|caution|important|hint|attention|danger|see also|proof)$`)
)

func isProminent(l *line, n norms) bool { return l.size > 1.1*n.size || l.style&Bold != 0 }

// titleKey is what two spellings of a title share: its letters and digits, in lower case.
func titleKey(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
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
	for i := 0; i < len(lines) && len(bookmarks) > 0; i++ {
		keys[i] = titleKey(lines[i].text())
	}
	for _, bookmark := range bookmarks[:min(len(bookmarks), maxBookmarks)] {
		for i, l := range findTitle(titleKey(bookmark.Title), lines, keys, n) {
			l.heading, l.wrapped = bookmark.Level, i > 0
		}
	}
	tagged := func(l *line) int { return int(min(l.spans[0].Heading, l.spans[len(l.spans)-1].Heading)) }
	for start, end := 0, 0; start < len(lines); start = end {
		for end = start + 1; end < len(lines) && tagged(lines[end]) == tagged(lines[start]) && follows(lines[end-1], lines[end]); {
			end++
		}
		// Authors give heading styles to whole paragraphs too.
		if run := lines[start:end]; len(run) <= maxHeadingLines && count(run, func(l *line) bool { return l.heading > 0 }) == 0 {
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
		for end := i; end < min(i+maxHeadingLines, len(lines)) && lines[end].heading == 0 && (end == i || follows(lines[end-1], lines[end])); end++ {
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

// face is the type of a heading.
type face struct {
	size  float32
	style Style
	// depth counts the parts of its number, where type alone does not tell the levels apart.
	depth    int
	capitals bool
}

func faceOf(b *block) face {
	l, text := b.last(), b.text()
	f := face{size: roundTo(l.size, 0.5), style: l.style &^ Mono, capitals: !strings.ContainsFunc(text, unicode.IsLower) && len(text) > 8}
	if sectionNumber().MatchString(text) {
		number, _, _ := strings.Cut(text, " ")
		f.depth = strings.Count(strings.TrimSuffix(number, "."), ".")
	}
	return f
}

// compare puts the more prominent face first.
func (f face) compare(g face) int {
	rank := func(f face) int {
		rank := 2*int(f.style&Italic) - 8*int(f.style&Bold)
		if f.capitals {
			rank--
		}
		return rank
	}
	return cmp.Or(cmp.Compare(g.size, f.size), rank(f)-rank(g), f.depth-g.depth)
}

// looksLikeHeading judges a block by its type, its words and the space around it.
func looksLikeHeading(b, next *block, n norms) bool {
	if b.kind != paragraph && (b.kind != item || isBullet(b.marker)) || len(b.lines) > maxHeadingLines {
		return false
	}
	l := b.first()
	if l.size < 0.85*n.size || l.letters > 130 || l.leader {
		return false
	}
	text := strings.TrimSpace(b.marker + " " + b.text())
	letters, numbered := count([]rune(text), unicode.IsLetter), sectionNumber().MatchString(text)
	if letters < 2 || 2*letters < l.letters && !numbered || len(text) > 200 || l.startsLower() && l.size < 1.15*n.size && b.kind != item {
		return false
	}
	capitals := strings.ContainsFunc(text, unicode.IsUpper) && !strings.ContainsFunc(text, unicode.IsLower)
	large, bold := l.size > 1.12*n.size, l.style&b.last().style&Bold != 0
	if !large && !bold && !capitals && (!numbered || l.style&Italic == 0) || caption().MatchString(text) || admonition().MatchString(strings.TrimSuffix(text, ":")) {
		return false
	}
	if cells := len(chunksOf(l, nil)); cells > 2 || cells == 2 && !numbered && !large {
		return false
	}
	switch end := lastRune(text); {
	case large:
		return !strings.ContainsRune(",;", end) && (end != '.' || numbered || len(text) < 40)
	case strings.ContainsRune(",;:", end), end == '.' && !numbered, next == nil, l.style&Mono != 0 && !n.typewritten:
		return false
	case b.above > 0 && b.above < 1.15*n.leading*n.size, b.above > 0 && b.below > 1.3*b.above && next.kind != tabular:
		return false
	}
	return numbered && (bold || len(b.lines) == 1) || bold && len(b.lines) <= 2 || letters >= 6 && len(b.lines) == 1 && len(next.lines) > 1
}

// rankHeadings finds the headings that only their type shows, and gives them levels that fit
// those already known. It returns the title: the largest heading of the first page.
func rankHeadings(blocks []*block, n norms) (title string) {
	known, pages := map[face]map[int]int{}, map[face]map[int]bool{}
	var found []*block
	for i, b := range blocks {
		var next *block
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		if b.kind != heading && !looksLikeHeading(b, next, n) {
			continue
		}
		if b.kind == item {
			number := b.first().spans[0]
			number.Text, number.X0, number.X1 = b.marker, number.X0-2*number.Size, number.X0-number.Size/2
			b.lines[0], b.marker = newLine(append([]Span{number}, b.first().spans...), 0), ""
		}
		f := faceOf(b)
		if known[f] == nil {
			known[f], pages[f] = map[int]int{}, map[int]bool{}
		}
		if pages[f][b.page] = true; b.kind == heading {
			known[f][b.level]++
		}
		b.kind, found = heading, append(found, b)
	}
	if len(found) == 0 {
		return ""
	}
	faces := slices.SortedFunc(maps.Keys(known), face.compare)
	firstPage, lastPage := blocks[0].page, blocks[len(blocks)-1].page
	var titleBlock *block
	for _, b := range found {
		if b.page == 1 && b.last().size > 1.15*n.size && (titleBlock == nil || b.last().size > titleBlock.last().size) {
			titleBlock, title = b, b.text()
		}
	}
	levels, level := map[face]int{}, 0
	for _, f := range faces {
		switch {
		case len(known[f]) > 0:
			level = commonest(known[f])
		case len(pages[f]) == 1 && pages[f][firstPage] && lastPage > firstPage+2 && f.style&Bold == 0:
			continue // the authors, the date and the like
		case len(pages[f]) == 1 && lastPage > firstPage+8:
			levels[f] = level + 1 // too rare to push the others down
			continue
		default:
			level++
		}
		levels[f] = level
	}
	for _, b := range found {
		if b.level = cmp.Or(b.level, levels[faceOf(b)]); b == titleBlock {
			b.level = 1
		} else if b.level == 0 {
			b.kind = paragraph
		}
	}
	return title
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
