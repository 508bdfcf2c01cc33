package reader

import (
	"strings"
	"testing"

	"forage/ui/internal/theme"
)

func TestLinkNumbersShowWhenAskedForAndMoveNothing(t *testing.T) {
	h := show(t, numbered("Far [up](/far%d).\n\n", 200)+"[A](/a) cites[[2]](/cited) and [b](/b)"+
		numbered(" [link](/%d)", 9), 76, 1)
	h.keys("G")
	plain := " A cites[2] and b" + strings.Repeat(" link", 9)
	equal(t, "the view", h.screen(), plain)
	if !strings.Contains(h.View(), underlined+"b") {
		t.Errorf("without colour a link does not show: %q", h.View())
	}
	h.keys("#")
	equal(t, "the view", h.screen(), "1A cites[2] and3b4link5link6link7link8link9link10ink11ink12ink")
	h.keys("#")
	equal(t, "the view", h.screen(), plain)
	for typed, want := range map[string]string{"1": "/a", "2": "/cited", "3": "/b", "12": "/9"} {
		h.keys(typed, "enter")
		equal(t, "link "+typed, last[FollowEvent](h, h.events).URL, "https://example.org"+want)
		equal(t, "the view", h.screen(), plain)
	}
}

func TestAQuerysWordsAreHighlightedOnlyInTheMarkedPassage(t *testing.T) {
	h := show(t, "A task can be shielded.\n\nA shield keeps a task.\n\n"+
		"```\ntask = shield(task)\ntask.wait(shield)\n```", 76, 12)
	h.run(h.ShowMatches("shield task"))
	for range h.query.passages {
		if count := strings.Count(h.View(), "\x1b[7m"); count != 2 {
			t.Errorf("%d words are highlighted: %q", count, h.View())
		}
		h.keys("n")
	}
}

func TestAlertsAreSetWithTheirLabelAndColour(t *testing.T) {
	for text, want := range map[string]string{
		"> [!WARNING]\n> It bites.":        " │ Warning\n │ It bites.",
		"> [!tip] Be *quick*\n>\n> - Run.": " │ Be quick\n │ • Run.",
		"> **Note**\n>\n> So.\n>\n> More.": " │ Note\n │ So.\n │ \n │ More.",
		"> [!NOTE]":                        " │ Note",
		"> [!wow](/a) no":                  " │ !wow no",
		"[!WARNING] no":                    " [!WARNING] no",
	} {
		equal(t, text, show(t, text, 40, 10).screen(), want)
	}
	inColour(t)
	h := show(t, "> [!CAUTION]\n> It bites.", 40, 10)
	equal(t, "bars in red", strings.Count(h.View(), h.look.Ink(theme.BadColor)+"│"), 2)
}

func TestFootnotesHangFromTheirLabelsAndAreLinked(t *testing.T) {
	h := show(t, "Wow![^1][^b] Not [^a-z].\n\n"+numbered("Filler %d.\n\n", 20)+
		"[^1]: The first, which is long enough to wrap.\n[^b]: The second.\n\n"+
		"    It goes on.\n\n[[3](#back)]\n\nA page's.", 40, 8)
	h.wantOnScreen("Wow![1][b] Not [^a-z].")
	h.keys("1", "enter")
	h.wantOnScreen("▌[1] The first, which is long enough to\n▌    wrap.\n" +
		" [b] The second.\n\n     It goes on.\n\n [3] A page's.")
}

func TestAHeldHeaderSaysThatRowsAreAbove(t *testing.T) {
	h := show(t, "| the name | n |\n|-|-|\n"+numbered("| row %d | x |\n", 30), 40, 10)
	h.wantOffScreen("↑")
	h.keys("j")
	h.wantOnScreen(" the name │ n\n ↑ more ──┼──\n row 2 ")
}

func TestEmojiInATableHaveOneWidthInEveryTerminal(t *testing.T) {
	copied := watchClipboard(t)
	const warning, thumb, coder, conjunct = "⚠\ufe0f", "👍\U0001f3fd", "👩\u200d💻", "क्\u200dष"
	h := show(t, "a|b\n-|-\n"+warning+"|1\n"+thumb+"|2\n"+coder+"|3\n✅|"+conjunct, 40, 10)
	h.wantOnScreen(" ⚠    │ 1\n 👍   │ 2\n 👩💻 │ 3\n ✅   │ " + conjunct)
	h.keys("reader.copy_plain")
	equal(t, "copied", copied(), "a\tb\n"+warning+"\t1\n"+thumb+"\t2\n"+coder+"\t3\n✅\t"+conjunct)
}
