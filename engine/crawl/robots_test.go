package crawl

import (
	"net/url"
	"testing"
)

func TestRobotsRulesMatchAsTheRFCSays(t *testing.T) {
	for rules, paths := range map[string]map[string]bool{
		"Disallow: /\nAllow: /docs/$": {"/docs/": true, "/docs/a": false, "/docs/?x": false, "/": false},
		"Disallow: /api/*.html": {
			"/docs/api/a.html": true, "/api/a.html": false, "/api/a/b.html?x": false,
		},
		"Disallow: /docs/\nAllow: /docs/":            {"/docs/a": true},
		"Allow: /docs/\nDisallow: /docs/":            {"/docs/a": true},
		"Allow: /docs/\nDisallow: /docs/old":         {"/docs/a": true, "/docs/old/a": false},
		"Disallow: /docs/café/":                      {"/docs/café/a": false, "/docs/caf%c3%a9/": false, "/docs/cafe/": true},
		"Disallow: /docs/caf%C3%A9/":                 {"/docs/café/a": false},
		"Disallow: /%64ocs/a%2Fb":                    {"/docs/a%2fb": false, "/docs/a/b": true},
		"Disallow: /*.php$":                          {"/a.php": false, "/a.php?x": true, "/a.php/b.php": false},
		"Disallow: /a%2Ab":                           {"/a*b": false, "/axb": true},
		"Disallow:":                                  {"/": true},
		"Disallow: /\nUser-agent: Forage\nAllow: /":  {"/a": true},
		"Allow: /\nUser-agent: forager\nDisallow: /": {"/a": true},
		"User-agent: other\nDisallow: /a # why":      {"/a": false},
	} {
		robots := parseRobots("User-agent: *\n" + rules)
		for path, want := range paths {
			if got := robots.allows(must(url.Parse("https://example.org" + path))); got != want {
				t.Errorf("%q allows %s: %v, want %v", rules, path, got, want)
			}
		}
	}
}

func TestPlainTextSitemapNamesPages(t *testing.T) {
	s := newSite(t, map[string]string{
		"/robots.txt": "Sitemap: SITE/pages.txt\n", "/pages.txt": "\ufeffSITE/docs/a\r\n\r\nSITE/docs/b\n",
		"/docs/": html("Home"), "/docs/a": html("A"), "/docs/b": html("B"),
	})
	s.run("/docs/")
	s.wantTitles("Home A B")
}
