package content

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/numerals"
	"forage/providers/internal/pdf/syntax"
)

// labelRange numbers the pages from one on (ISO 32000, 12.4.2).
type labelRange struct {
	// firstPage counts the file's pages from 1, and firstNumber is what is printed there.
	firstPage, firstNumber int
	style, prefix          string
}

func labelRanges(tree syntax.Value) (ranges []labelRange) {
	const maxPrefix = 40
	walk(tree, func(leaf syntax.Value) {
		for pairs, i := leaf.Key("Nums"), 0; i+1 < pairs.Len() && len(ranges) < maxPages; i += 2 {
			label := pairs.Index(i + 1)
			ranges = append(ranges, labelRange{
				firstPage: max(pairs.Index(i).Int(), 0) + 1, firstNumber: max(label.Key("St").Int(), 1),
				style: label.Key("S").String(), prefix: clean.Cut(label.Key("P").Text(), maxPrefix),
			})
		}
	})
	slices.SortStableFunc(ranges, func(a, b labelRange) int { return a.firstPage - b.firstPage })
	return ranges
}

// Label is the number that is printed on a page, such as "iv" or "A-3". It is "" if that is the page's own.
func (d *File) Label(page int) string {
	after := sort.Search(len(d.labels), func(i int) bool { return d.labels[i].firstPage > page })
	if after == 0 {
		return ""
	}
	r := d.labels[after-1]
	label := clean.Line(r.prefix + numeral(r.firstNumber+page-r.firstPage, r.style))
	if label == strconv.Itoa(page) {
		return ""
	}
	return label
}

// numeral is empty for a range that has only a prefix.
func numeral(number int, style string) string {
	switch style {
	case "D":
		return strconv.Itoa(number)
	case "r":
		return numerals.Roman(number)
	case "R":
		return strings.ToUpper(numerals.Roman(number))
	case "a":
		return numerals.Letters(number)
	case "A":
		return strings.ToUpper(numerals.Letters(number))
	}
	return ""
}
