package tool

import (
	"fmt"
	"strings"
	"testing"

	"forage/providers/markdown"
)

func TestAShortOutlineKeepsTheMainHeadingsOrSaysThatItIsASample(t *testing.T) {
	t.Parallel()
	outline := func(chapters, bytes int) string {
		var text strings.Builder
		for i := range chapters {
			fmt.Fprintf(&text, "## Chapter %d\n\nText.\n\n### A long title for the part below it\n\nText.\n\n", i)
		}
		return briefOutline(markdown.Parse(text.String()).Contents(), wholeBudget.atMost(bytes))
	}
	if got := outline(6, 300); strings.Count(got, "## Chapter") != 6 || strings.Contains(got, "###") {
		t.Errorf("six chapters:\n%s", got)
	}
	if got := outline(40, 300); !strings.HasSuffix(got, fmt.Sprintf("(%d of 40)", strings.Count(got, "## Chapter"))) {
		t.Errorf("forty chapters:\n%s", got)
	}
	if got := outline(40, 80); got != "" {
		t.Errorf("with room for two:\n%s", got)
	}
}
