package reader

import (
	"strings"
	"testing"

	"forage/providers/markdown"
)

func TestASourceFileOpensAtALineOrADefinition(t *testing.T) {
	const function = "// Moor# ties.\nfunc Moor#() {\n\t\t\t\tfirst(#)\n\tsecond(#)\n}\n\n"
	var source strings.Builder
	for _, letter := range "ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		source.WriteString(strings.ReplaceAll(function, "#", string(letter)))
	}
	h := show(t, markdown.Fence(source.String(), "go"), 60, 12)
	h.keys("t", "moork", "enter")
	equal(t, "the top", strings.Trim(h.topLine(), "▌ "), "// MoorK ties.")
	h.keys("}")
	equal(t, "the top", strings.Trim(h.topLine(), "▌ "), "// MoorL ties.")

	for fragment, want := range map[string]string{"L2": "func MoorA() {", "L4": "second(A)", "L100-L101": "second(Q)"} {
		h.goTo(viewTop{offset: h.doc().OffsetOf(fragment), at: estimated})
		h.keys("esc")
		equal(t, fragment, strings.Trim(h.topLine(), "▌ "), want)
	}
}
