package crawl

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"forage/providers/wire"
)

const robotName = "forage"

// maxRobotsBytes is the least that RFC 9309 lets a crawler read.
const maxRobotsBytes = 500 << 10

// robots is what a site's robots.txt asks of forage, read as RFC 9309 says.
type robots struct {
	rules    []robotsRule
	delay    time.Duration
	sitemaps []string
}

type robotsRule struct {
	pattern string
	allow   bool
}

var productToken = regexp.MustCompile(`^(?:\*|[A-Za-z_-]*)`)

// parseRobots joins the groups that name forage or, if none does, those for every crawler.
func parseRobots(text string) robots {
	groups := map[string]*robots{}
	var agents []*robots
	var sitemaps []string
	inRules := false
	text = strings.TrimPrefix(text[:min(len(text), maxRobotsBytes)], "\ufeff")
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		line, _, _ = strings.Cut(line, "#")
		field, value, _ := strings.Cut(line, ":")
		field, value = strings.ToLower(strings.TrimSpace(field)), strings.TrimSpace(value)
		switch field {
		case "sitemap":
			sitemaps = append(sitemaps, value)
		case "user-agent":
			if inRules {
				agents, inRules = nil, false
			}
			name := strings.ToLower(productToken.FindString(value))
			if groups[name] == nil {
				groups[name] = &robots{}
			}
			if (name == robotName || name == "*") && !slices.Contains(agents, groups[name]) {
				agents = append(agents, groups[name])
			}
		case "allow", "disallow", "crawl-delay":
			inRules = true
			for _, group := range agents {
				group.add(field, value)
			}
		}
	}
	chosen := *cmp.Or(groups[robotName], groups["*"], &robots{})
	chosen.sitemaps = sitemaps
	return chosen
}

func (r *robots) add(field, value string) {
	switch {
	case field == "crawl-delay":
		r.delay = max(r.delay, wire.Seconds(value))
	case value != "":
		r.rules = append(r.rules, robotsRule{normalEscapes(value), field == "allow"})
	}
}

// allows goes by the longest rule that matches, and in a tie by Allow.
func (r robots) allows(address *url.URL) bool {
	// In a rule these two are operators, and are escaped to stand for themselves.
	path := strings.NewReplacer("*", "%2A", "$", "%24").Replace(normalEscapes(address.RequestURI()))
	best := robotsRule{allow: true}
	for _, rule := range r.rules {
		wins := len(rule.pattern) > len(best.pattern) || len(rule.pattern) == len(best.pattern) && rule.allow
		if wins && rule.matches(path) {
			best = rule
		}
	}
	return best.allow
}

// matches starts at the path's start. In the pattern * is any run of characters, and a final $ the path's end.
func (r robotsRule) matches(path string) bool {
	pattern, anchored := strings.CutSuffix(r.pattern, "$")
	if !anchored {
		pattern += "*"
	}
	parts := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	rest, found := strings.CutPrefix(path, parts[0])
	if len(parts) == 1 {
		return found && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if found {
			_, rest, found = strings.Cut(rest, part)
		}
	}
	return found && strings.HasSuffix(rest, parts[len(parts)-1])
}

var escapedOrNotASCII = regexp.MustCompile(`%[0-9a-fA-F]{2}|[^!-~]+`)

// normalEscapes normalises a path: letters and digits bare, and other escapes in upper case.
func normalEscapes(path string) string {
	return escapedOrNotASCII.ReplaceAllStringFunc(path, func(match string) string {
		if plain, err := url.PathUnescape(match); err == nil {
			match = plain
		}
		return strings.ReplaceAll(url.QueryEscape(match), "+", "%20")
	})
}
