package crawl

import (
	"net/url"
	"regexp"
	"strings"

	"forage/providers"
)

// How many addresses of one shape may be found on pages that hold next to nothing new but their numbers.
// Such pages may be real data, unless it is dates that they go through.
const maxAfterDates, maxAfterNumbers = 50, 250

// maxStrayShingles is what two words make, such as a token or a weekday that differs on each page.
const maxStrayShingles = 6

const (
	maxDepth, maxSameSegment = 20, 3
	maxAddressBytes          = 2000
)

const monthName = `\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b`

var (
	date = regexp.MustCompile(`(?i)\b(?:19|2\d)\d\d[-/]\d\d?\b|\b\d\d?[/.](?:19|2\d)\d\d\b|` + monthName +
		`\W+(?:\d\d?\W+)?\d{4}\b`)
	numbers = regexp.MustCompile(`(?i)-?\d+|` + monthName)
)

// traps detects crawler traps: endless generated pages, such as a calendar's.
// Pages are grouped by the shape of their address, and judged by their text.
type traps struct {
	seen seenShingles
	// found counts by shape the addresses that came from pages with nothing new,
	// and cut holds the shapes that had too many.
	found map[string]int
	cut   map[string]bool
}

// limitAfter is how many addresses of a shape the pages like this one may lead to, or zero for any number.
func (t *traps) limitAfter(address *url.URL, page providers.Page) int {
	if shapeOf(address) == "" || t.seen.add(shinglesOf(page)) > maxStrayShingles {
		return 0
	}
	const opening = 200
	if date.MatchString(page.Title + "\n" + page.Text[:min(len(page.Text), opening)]) {
		return maxAfterDates
	}
	return maxAfterNumbers
}

// admit counts a new address that a page leads to, and gives its FromRepeat.
func (t *traps) admit(u *url.URL, from *address) (fromRepeat, admitted bool) {
	shape := shapeOf(u)
	switch {
	case growsWithoutEnd(u), shape != "" && from.limit > 0 && t.found[shape] >= from.limit:
		t.cut[shape] = true
		return false, false
	case shape == "" || from.limit == 0:
		return false, true
	}
	t.found[shape]++
	return true, true
}

// shapeOf is what the addresses of a calendar or a filtered list have in common.
// It is empty for one with no number or query.
func shapeOf(u *url.URL) string {
	shape := numbers.ReplaceAllString(u.Path, "0")
	if shape == u.Path && u.RawQuery == "" {
		return ""
	}
	return shape
}

// growsWithoutEnd reports the address that a relative link makes on a site that answers for any path.
func growsWithoutEnd(u *url.URL) bool {
	segments, seen := strings.Split(strings.Trim(u.Path, "/"), "/"), map[string]int{}
	for _, segment := range segments {
		seen[segment]++
		if seen[segment] > maxSameSegment {
			return true
		}
	}
	return len(segments) > maxDepth || len(u.Path)+len(u.RawQuery) > maxAddressBytes
}
