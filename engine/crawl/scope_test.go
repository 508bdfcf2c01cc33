package crawl

import (
	"net/url"
	"testing"

	"forage/engine/library"
)

func TestOnlyAStarIsSpecialInAPattern(t *testing.T) {
	for _, name := range []string{"a,b", "{a}", "[a-z]", "a!", `a\b`, "é\ufffd", "a\x00b", "}", "a-b"} {
		root := &url.URL{Scheme: "https", Host: "example.org", Path: "/in" + name + "/"}
		s := newScope(root, library.Rules{Include: []string{name + "*.html"}})
		if !s.wanted(&url.URL{Path: root.Path + "x/" + name + "1.html"}) || s.wanted(&url.URL{Path: root.Path + "a1.html"}) {
			t.Errorf("%q is not taken as it is", name)
		}
	}
}
