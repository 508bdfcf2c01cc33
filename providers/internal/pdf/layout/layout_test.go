package layout

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// prose sets the norms of a test page: its margins, its leading and its size of type.
const prose = `
The tide turns twice in each day, and the boats
that lie in the harbour turn with it, all of
them at once.
`

const proseText = "The tide turns twice in each day, and the boats that lie in the harbour turn with it, " +
	"all of them at once.\n\n"

func TestStructure(t *testing.T) {
	for _, c := range []struct {
		name  string
		pages []string
		want  string
	}{
		{"an indent starts a paragraph", []string{prose + `  A second one starts here, and runs on to the
next line.`}, "A second one starts here, and runs on to the next line."},

		{"hyphens", []string{prose + `
A well-known rule is that a ship in a safe har-
bour is safe. It is, as they say, just as well-
known in the ports along the coast of Schleswig-
Holstein.`}, "A well-known rule is that a ship in a safe harbour is safe. " +
			"It is, as they say, just as well-known in the ports along the coast of Schleswig-Holstein."},

		{"a paragraph goes over a page and its footnote", []string{prose + `
Springs^1^ come with the full moon, and the neaps

__________
~^1^Not the season.`, `
come a week after them.

Then it all begins again.`}, "Springs¹ come with the full moon, and the neaps come a week after them.\n\n" +
			"¹ Not the season.\n\n<!-- page 2 -->\n\nThen it all begins again."},

		{"a paragraph goes over a table at the top of a page", []string{prose + `
Springs come with the full moon, and then neaps`, `
Table 1: Heights

Port     Springs   Neaps
Dover    6.8       5.3
Hull     7.5       5.8

come a week after them.`},
			"Springs come with the full moon, and then neaps come a week after them.\n\n<!-- page 2 -->\n\n" +
				"Table 1: Heights\n\n" +
				"| Port | Springs | Neaps |\n|---|---|---|\n| Dover | 6.8 | 5.3 |\n| Hull | 7.5 | 5.8 |"},

		{"headings by type and number", []string{prose + `
#*1 Tides*

*1.1 Springs*

They are high.

*1.1.1 Equinoxes*

Higher still.

*1.2 Neaps.* They are low.`}, "# 1 Tides\n\n## 1.1 Springs\n\nThey are high.\n\n### 1.1.1 Equinoxes\n\n" +
			"Higher still.\n\n## 1.2 Neaps.\n\nThey are low."},

		{"lists", []string{prose + `
• Check the tide before you leave, and again on
  the way.
    1. High
    2. Low
• Go.`}, "- Check the tide before you leave, and again on the way.\n  1. High\n  2. Low\n- Go."},

		{"a checklist", []string{prose + "\n☐ Sail\n☒ Moor\n✓ Pay"}, "- [ ] Sail\n- [x] Moor\n- ✓ Pay"},

		{"filled and hollow bullets", []string{prose + "\n○ Yes\n● No"}, "- ○ Yes\n- ● No"},

		{"an address in large type", []string{prose + "\n#Harbour Office\n\n#North Quay\n\n#Dover\n\nIt is open."},
			"Harbour Office\n\nNorth Quay\n\nDover\n\nIt is open."},

		{"a letter's addressee and signature",
			[]string{prose + "\n*Mrs Ann Marsh*\n\nIt is open.\n\nYours sincerely,\n\n*Tom Reed*\n\nClerk"},
			"**Mrs Ann Marsh**\n\nIt is open.\n\nYours sincerely,\n\n**Tom Reed**\n\nClerk"},

		{"a line of contents in large type", []string{prose + "\n#1 Tides              12\n\nIt is open."},
			"1 Tides 12\n\nIt is open."},

		{"a Chinese heading", []string{prose + "\n#第二节  潮汐\n\n每天两次。"}, "# 第二节 潮汐\n\n每天两次。"},

		{"Korean lines", []string{prose + `
항구의 조수는 하루에 두 번 바뀌며 항구에 정박한 배들도 조수와 함께 방향을 바꾸고 갯벌에
앉아 몇 시간 동안 그대로 머물다가 바닷물이 돌아오면 하나씩 다시 떠오르고 또 흔들리기 시
작합니다.`}, "항구의 조수는 하루에 두 번 바뀌며 항구에 정박한 배들도 조수와 함께 방향을 바꾸고 갯벌에 " +
			"앉아 몇 시간 동안 그대로 머물다가 바닷물이 돌아오면 하나씩 다시 떠오르고 또 흔들리기 시작합니다."},

		{"code keeps its shape over a page", []string{prose + `
    ´if high {´
    ´    sail(’out’)  //´ at once

    ´    wait()´`, `
    ´    moor()´
    ´}´
` + prose}, "´´´\nif high {\n    sail('out')  // at once\n\n    wait()\n    moor()\n}\n´´´\n\n<!-- page 2 -->\n\n" +
			strings.TrimSpace(proseText)},

		{"line numbers", []string{prose + `
^1^   ´if high {´
^2^   ´  sail()´
^3^   ´}´`}, "´´´\nif high {\n  sail()\n}\n´´´"},

		{"a term is not a listing", []string{prose + `
´--depth´
     How deep it is.`}, "´--depth´\n\nHow deep it is."},

		{
			"text that looks like Markdown", []string{prose + "\n # 1 <b> [a](b) &amp; ´a|b´ *now*"},
			`\# 1 \<b> [a\](b) &amp;amp; ´a|b´ **now**`,
		},

		{"contents", []string{prose + `
Tides . . . . . . . . . . . . . . . . . . . . 1
   Springs................................   12`}, "- Tides … 1\n  - Springs … 12"},

		{"a ruled table with wrapped cells", []string{prose + `
________________________
!Port   !Note          !
________________________
!Dover  !Busy, and     !
!       !Exposed | wet !
________________________
!Hull   !              !
________________________
!Leith  !Locked        !
________________________`},
			"| Port | Note |\n|---|---|\n| Dover | Busy, and Exposed \\| wet |\n| Hull |  |\n| Leith | Locked |"},

		{"an unruled table with a spanning head", []string{prose + `
               Height in metres
Port           Springs    Neaps
Kingston upon      7.5      5.8
 the Hull
Dover              6.8      5.3`}, "|  | Height in metres |  |\n|---|---|---|\n| Port | Springs | Neaps |\n" +
			"| Kingston upon the Hull | 7.5 | 5.8 |\n| Dover | 6.8 | 5.3 |"},

		{"a typed table", []string{prose + `
´Port           Springs   Neaps´
´------------------------------´
´Dover ......       6.8     5.3´
´Hull .......       7.5     5.8´
´Leith ......       5.6     4.4´`},
			"| Port | Springs | Neaps |\n|---|---|---|\n| Dover | 6.8 | 5.3 |\n| Hull | 7.5 | 5.8 |\n| Leith | 5.6 | 4.4 |"},

		{"formulas are no table", []string{prose + `
      h   =   a + b        (1)
      g   =   c + d        (2)
      f   =   e + i        (3)`}, "h = a + b (1)\n\ng = c + d (2)\n\nf = e + i (3)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.TrimPrefix(markdownOf(t, nil, c.pages...), proseText); got != c.want {
				t.Errorf("got\n%s\n\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestColumnsAreReadInTurnHoweverTheyWereDrawn(t *testing.T) {
	const page = `
#         On the Tides of the Narrow Seas and Their Causes

The tide turns twice in a day,  ¦the sea comes back over the mud
and the boats that lie at rest  ¦and lifts them, one by one, off
in the harbour turn along with  ¦their keels, until all of them
it. At low water they sit down  ¦are afloat and tug at the ropes
on the mud, and there they lie  ¦that hold them to the quay.
for some hours, until at last,  ¦  Then it all begins once more.`
	const want = "# On the Tides of the Narrow Seas and Their Causes\n\n" +
		"The tide turns twice in a day, and the boats that lie at rest in the harbour turn along with it. " +
		"At low water they sit down on the mud, and there they lie for some hours, until at last, " +
		"the sea comes back over the mud and lifts them, one by one, " +
		"off their keels, until all of them are afloat and tug at the ropes that hold them to the quay.\n\n" +
		"Then it all begins once more."
	for _, drawing := range []string{page, strings.ReplaceAll(page, "¦", " ")} {
		if got := markdownOf(t, nil, drawing); got != want {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestHeadingsThatOftenOpenAPageAreKept(t *testing.T) {
	var pages []string
	for i := range 20 {
		pages = append(pages, fmt.Sprintf("Manual %40d\n\n*%s*\n%s", i+1,
			[]string{"Usage", "Details", "Value", "Examples"}[i%4], prose))
	}
	if got := markdownOf(t, nil, pages...); strings.Count(got, "Manual") != 1 || strings.Count(got, "# Examples") != 5 {
		t.Errorf("got\n%s", got)
	}
}

func TestHeadOfALongTableIsKept(t *testing.T) {
	sheet := func(port string) string {
		return "Port     Day     High    Low\n\n" + port + "     Mon     7.5     1.1\n" + port +
			"     Tue     7.4     1.2\n" + port + "     Wed     7.2     1.4"
	}
	if got := markdownOf(t, nil, sheet("Hull"), sheet("Wick")); strings.Count(got, "| Port | Day | High | Low |") != 2 {
		t.Errorf("got\n%s", got)
	}
}

func TestBookmarksSetLevels(t *testing.T) {
	got := markdownOf(t, []Bookmark{{"Tides", 1, 1}, {"Springs and neaps", 2, 1}, {"Not on the page", 2, 1}}, `
#*Chapter 1*

#*Tides*
`+prose+`
1.1 Springs
and neaps

Tides are either.`)
	if want := "# Chapter 1 Tides\n\n" + proseText + "## 1.1 Springs and neaps\n\nTides are either."; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestTypewrittenProseIsNotCode(t *testing.T) {
	if got := markdownOf(t, nil, strings.ReplaceAll(prose, "\n", "´\n´")); got != strings.TrimSpace(proseText) {
		t.Errorf("got\n%s", got)
	}
}

// Whatever structure is seen in a random page, each of its words comes out once.
func TestNoWordIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 200 {
		var drawing strings.Builder
		words := 0
		for range 3 + random.IntN(25) {
			drawing.WriteString("\n" + pick("", "", "", "", "#", "~", "• ", "1. ", "    ", "^1^", "\n", "!",
				"______________________________\n!"))
			for range random.IntN(7) {
				style := pick("", "", "", "´", "*")
				words++
				fmt.Fprintf(&drawing, "%sw%03dw%s%s", style, words, style,
					pick(" ", " ", " ", "     ", ". ", " !", "   12   ", " ¦ ", " ....... 3", "- "))
			}
		}
		got := markdownOf(t, nil, drawing.String())
		for word := 1; word <= words; word++ {
			if strings.Count(got, fmt.Sprintf("w%03dw", word)) != 1 {
				t.Fatalf("word %d of\n%s\n\nis not once in\n%s", word, drawing.String(), got)
			}
		}
	}
}
