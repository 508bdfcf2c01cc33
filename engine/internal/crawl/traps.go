package crawl

import (
	"net/url"
	"regexp"
	"strings"
)

// How many addresses of one shape may be found on pages that are generated themselves.
const (
	maxCounted = 50
	// maxNamed is for a single parameter of words, by which a wiki names its pages.
	maxNamed = 1000
)

const (
	maxDepth, maxSameSegment = 20, 3
	maxAddressBytes          = 2000
)

var (
	dated   = regexp.MustCompile(`(?i)[/_-](?:19|2\d)\d\d(?:[/._-]|\d\d|$)|(?:calendar|/(?:cal|events?|days?|weeks?|months?|years?)/).*\d`)
	numbers = regexp.MustCompile(`(?i)-?\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b`)
)

// shapeOf is what the pages of a calendar or a filtered list have in common, and how many of them are worth reading.
// It is empty for an address that does not look generated.
func shapeOf(u *url.URL) (shape string, limit int) {
	switch {
	case strings.ContainsAny(u.RawQuery, "&0123456789"), dated.MatchString(u.Path):
		limit = maxCounted
	case u.RawQuery != "":
		limit = maxNamed
	default:
		return "", 0
	}
	return numbers.ReplaceAllString(u.Path, "0"), limit
}

// growsWithoutEnd reports the address that a relative link makes on a site that answers for any path.
func growsWithoutEnd(u *url.URL) bool {
	segments, seen := strings.Split(strings.Trim(u.Path, "/"), "/"), map[string]int{}
	for _, segment := range segments {
		if seen[segment]++; seen[segment] > maxSameSegment {
			return true
		}
	}
	return len(segments) > maxDepth || len(u.Path)+len(u.RawQuery) > maxAddressBytes
}
