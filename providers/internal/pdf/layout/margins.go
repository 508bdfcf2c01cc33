package layout

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
	"forage/providers/internal/pdf/parallel"
)

// marginShare is how much of a page's height, at its top and at its bottom, may be margin.
const marginShare = 0.22

// marginRow is a row of text at the top or the bottom of a page, apart from the rest.
type marginRow struct {
	fragments []*line
	page      int
	// place is its baseline, counted from the nearer edge: negative at the bottom.
	place int
	words []string
	// apart holds the numbers that stand by themselves, or after the word "page".
	apart []int
	// folio is the number in it that counts on with the pages, or "".
	folio string
	// isNumber says that it is a page number and nothing else.
	isNumber, recurs bool
}

var (
	pageNumber = lazy.Regexp(`(?i)^[-–—|·•( ]*(page |p\. ?|seite |página |第 ?)?(\d{1,4}|[ivxlc]{1,9})` +
		`( ?(of|/|von|de|sur) ?\d{1,3}| ?[页頁])?[-–—|·•) ]*$`)
	pageWord = lazy.Regexp(`(?i)\b(page|seite) \d`)
	// otherNumber matches a number that may equal the page's and be none: a day's, a month's or an invoice's.
	otherNumber = lazy.Regexp(
		`(?i)^\D*\d\d? ([/.-] \d|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))|\b(no\.|number) \d+$`)
	numberApart = lazy.Regexp(`(?i)(?:^|page |seite |[|·•–—] ?)(\d{1,4})(?:$| ?[|·•–—]| ?/ ?\d{1,3}$| of | von )`)
)

var token = lazy.Regexp(`\d+|[^\d\s]+`)

// wordsOf keeps every sign, since a minus or a tick may be all that differs.
func wordsOf(text string) []string { return token().FindAllString(text, -1) }

// mayBeFolio reports a number that the page would have after some front matter. One that only counts
// on with the pages may be an invoice's, or a date.
func mayBeFolio(number, page int) bool {
	const maxFrontMatter = 50
	return number <= page && number > page-maxFrontMatter
}

// echoes reports a row at the same place on another page that has a number apart which counts on, or
// the same words but for such numbers. It notes the one that is the page's.
func (row *marginRow) echoes(other *marginRow) bool {
	if other.place < row.place-1 || other.place > row.place+1 {
		return false
	}
	step := other.page - row.page
	for _, number := range row.apart {
		if slices.Contains(other.apart, number+step) {
			if mayBeFolio(number, row.page) || pageWord().MatchString(strings.Join(row.words, " ")) {
				row.folio = strconv.Itoa(number)
			}
			return true
		}
	}
	folio := row.folio
	alike := slices.EqualFunc(row.words, other.words, func(word, theirs string) bool {
		number, err := strconv.Atoi(word)
		countsOn := err == nil && theirs == strconv.Itoa(number+step)
		if countsOn && mayBeFolio(number, row.page) && !otherNumber().MatchString(strings.Join(row.words, " ")) {
			folio = word
		}
		return countsOn || word == theirs
	})
	if alike {
		row.folio = folio
	}
	return alike && len(row.words) > 0
}

// dropRunningHeads takes out of the flow what recurs in the margins of neighbouring pages. Farther
// ones do not count: in a long manual, most headings open some other page too.
func dropRunningHeads(ctx context.Context, sheets []*sheet, n norms) {
	const reach = 2
	margins := make([][2][]*marginRow, len(sheets))
	parallel.For(ctx, len(sheets), func(i int) {
		s := sheets[i]
		rows := rowsOf(s.fragments)
		margins[i][0] = s.marginRows(rows, n, false)
		slices.Reverse(rows)
		margins[i][1] = s.marginRows(rows, n, true)
	})
	rowsAt, recurringAt := map[int]int{}, map[int]int{}
	for i := range margins {
		for edge, margin := range margins[i] {
			for _, row := range margin {
				for j := max(i-reach, 0); j <= min(i+reach, len(sheets)-1); j++ {
					row.recurs = j != i && slices.ContainsFunc(margins[j][edge], row.echoes) || row.recurs
				}
				rowsAt[row.place]++
				if row.recurs {
					recurringAt[row.place]++
				}
			}
		}
	}
	running := make([][]*marginRow, len(sheets))
	for i := range sheets {
		for _, margin := range margins[i] {
			for depth, row := range margin {
				recurring, rows := recurringAt[row.place], rowsAt[row.place]
				// An inner row may be the first of the text, so it needs more proof.
				usual := 2*recurring >= rows && (depth == 0 || row.recurs && 3*recurring >= len(sheets))
				if !usual || !row.recurs && (recurring < 3 || 4*recurring < 3*rows) {
					break
				}
				running[i] = append(running[i], row)
				for _, l := range row.fragments {
					l.running = true
				}
			}
		}
	}
	said := map[string]string{}
	for i, s := range sheets {
		for _, row := range running[i] {
			s.keepOnce(row, sheets[max(i-reach, 0):min(i+reach, len(sheets))], said, n)
		}
		s.fragments = slices.DeleteFunc(s.fragments, func(l *line) bool { return l.running })
	}
}

// keepOnce sets aside the parts of a running head that are said nowhere else. said has the last
// text of each wording, so that a total or a tick that changes back is said again.
func (s *sheet) keepOnce(row *marginRow, neighbours []*sheet, said map[string]string, n norms) {
	var fresh []*line
	for _, l := range row.fragments {
		text := l.text()
		words := wordsOf(text)
		if at := slices.Index(words, row.folio); at >= 0 {
			words = slices.Delete(words, at, at+1)
		}
		rest := strings.Trim(strings.Join(words, " "), "-–—|·• ")
		wording := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, rest)
		isFolio := pageNumber().MatchString(text) &&
			(row.folio != "" && slices.Contains(wordsOf(text), row.folio) || row.isNumber || !hasDigit(l))
		if rest != "" && !isFolio && said[wording] != rest && !isTitleOn(neighbours, text) {
			fresh = append(fresh, l)
		}
		said[wording] = rest
	}
	switch {
	case len(fresh) == 0:
	case row.place < 0:
		s.feet = append(mergeLines(fresh), s.feet...)
	case s == neighbours[0] && fresh[0].size > 1.15*n.size: // the first page's title
		for _, l := range fresh {
			l.running = false
		}
	default:
		s.heads = append(s.heads, mergeLines(fresh)...)
	}
}

var titleLabel = lazy.Regexp(`(?i)^((chapter|appendix|part|section) )?(([A-Z]|\d{1,2})(\.\d+)*[.:]? +)?`)

// isTitleOn reports whether a running head only repeats a title that one of the pages has, with or without its number.
func isTitleOn(sheets []*sheet, head string) bool {
	keyOf := func(text string) string { return titleKey(text[len(titleLabel().FindString(text)):]) }
	want := keyOf(head)
	if want == "" {
		return false
	}
	for _, s := range sheets {
		for i, l := range s.fragments {
			if l.letters > len(head)+len("Appendix 10") || l.running {
				continue
			}
			key := keyOf(l.text())
			for _, next := range s.fragments[i+1 : min(i+maxHeadingLines, len(s.fragments))] {
				if key != "" && key != want && strings.HasPrefix(want, key) {
					key += titleKey(next.text())
				}
			}
			if key == want {
				return true
			}
		}
	}
	return false
}

// marginRows takes rows from one edge inward, and returns those before a clear gap.
func (s *sheet) marginRows(rows [][]*line, n norms, bottom bool) (margin []*marginRow) {
	const maxRows, maxFragments = 3, 6
	kept := 0
	for i, fragments := range rows[:min(len(rows), maxRows)] {
		l := mergeRow(slices.Clone(fragments))
		if l == nil {
			break
		}
		depth, place := l.y, int(l.y/2)
		if bottom {
			depth, place = s.Height-l.y, -2-int((s.Height-l.y)/2)
		}
		if depth > marginShare*s.Height || len(fragments) > maxFragments || l.size > 1.25*n.size && depth > 0.07*s.Height {
			break
		}
		text := l.text()
		row := &marginRow{fragments: fragments, page: s.Number, place: place, words: wordsOf(text)}
		for _, fragment := range fragments {
			if !hasDigit(fragment) {
				continue
			}
			if match := numberApart().FindStringSubmatch(fragment.text()); match != nil {
				number, _ := strconv.Atoi(match[1])
				row.apart = append(row.apart, number)
			}
		}
		// A number by itself needs no echo if it could be this page's.
		if match := pageNumber().FindStringSubmatch(text); match != nil && i == 0 {
			number, _ := strconv.Atoi(match[2])
			row.isNumber = match[1] != "" || number == 0 || mayBeFolio(number, s.Number)
			row.recurs = row.isNumber
		}
		// The head of a long table recurs too.
		if len(row.apart) == 0 && (len(fragments) > 3 || ruleBetween(s.Rules, l.X0, l.X1, l.MiddleY())) {
			break
		}
		margin = append(margin, row)
		if i+1 == len(rows) || row.recurs || abs(rows[i+1][0].y-l.y) > 1.6*min(l.size, n.size) {
			kept = i + 1
		}
	}
	return margin[:kept]
}
