package markdown

import (
	"strings"
	"testing"
)

func TestATextFragmentOpensAtItsPassage(t *testing.T) {
	const text = "Intro.\n\nA **well-known** fact, in [a link](https://a.example/) & `code`, " +
		"and then some more words.\n\n- 東京 is an item\n\n```\ncode\n```"
	for block := range Blocks(text) {
		fragment := Parse(block.Text).TextFragment()
		if block.Kind == Fenced {
			if fragment != "" {
				t.Errorf("code has the fragment %s", fragment)
			}
		} else if offset, found := anchored(text, nil).Resolve(fragment); !found || offset != block.Offset ||
			strings.ContainsAny(fragment, " ,-&*") {
			t.Errorf("%s opens at %d, not %d", fragment, offset, block.Offset)
		}
	}
}
