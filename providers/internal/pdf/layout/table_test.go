package layout

import (
	"strings"
	"testing"
)

func TestTablesAreFoundFromTheirText(t *testing.T) {
	for _, c := range []struct{ name, page, want string }{
		{"entries between two rules", `
___________________________
!Day    !Entry    !Amount !
___________________________
!       !Rope     !14.20  !
!       !Paint    !61.00  !
___________________________
!Friday !Total    !75.20  !
___________________________`,
			"| Day | Entry | Amount |\n|---|---|---|\n|  | Rope | 14.20 |\n|  | Paint | 61.00 |\n| Friday | Total | 75.20 |"},

		{"columns between two rules", `
_______________________________
!Port   !Tide     Berth       !
_______________________________
!Dover  !High     North       !
_______________________________
!Hull   !Low      South       !
_______________________________`,
			"| Port | Tide | Berth |\n|---|---|---|\n| Dover | High | North |\n| Hull | Low | South |"},

		{"two tables in one frame", `
__________________________
!Port   !Tide             !
__________________________
!Dover  !High             !
__________________________
!                         !
__________________________
!Name of the boat  !Fee   !
__________________________
!Tern              !12    !
__________________________`,
			"| Port | Tide |\n|---|---|\n| Dover | High |\n\n| Name of the boat | Fee |\n|---|---|\n| Tern | 12 |"},

		{"one entry over the totals", `
Item        Count    Amount
Rope        2        62.00
____________________________
Tax                  12.40
Total                74.40`,
			"| Item | Count | Amount |\n|---|---|---|\n| Rope | 2 | 62.00 |\n| Tax |  | 12.40 |\n| Total |  | 74.40 |"},

		{"only upright rules", `
!Port    !Berth  !
!A-1     !B-1    !`, "| Port | Berth |\n|---|---|\n| A-1 | B-1 |"},

		{"a head and one row", `
Arrival     Berth     Nights
3 May       North     2`, "| Arrival | Berth | Nights |\n|---|---|---|\n| 3 May | North | 2 |"},

		{"names side by side", `
Ann Marsh      Tom Reed      Joy Wells
Dover          Hull          Leith`, "Ann Marsh Tom Reed Joy Wells\n\nDover Hull Leith"},

		{"a list in a cell", `
_________________________
!Port   !Has            !
_________________________
!Dover  !• Fuel         !
!       !• Water        !
_________________________
!Hull   !Nothing at all !
_________________________`, "| Port | Has |\n|---|---|\n| Dover | • Fuel <br> • Water |\n| Hull | Nothing at all |"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.TrimPrefix(markdownOf(t, nil, prose+c.page), proseText); got != c.want {
				t.Errorf("got\n%s\n\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestThreeColumnsOfProseAreNoTable(t *testing.T) {
	got := markdownOf(t, nil, `
The tide turns twice in a day,    the sea comes back over the mud    and the men who have slept all
and the boats that lie at rest    and lifts them, one by one, off    day come down to the quay with
in the harbour turn along with    their keels, until all of them     their nets and their lanterns,
it. At low water they sit down    are afloat and tug at the ropes    and put out past the light to
on the mud, and there they lie    that hold them to the old quay,    the banks where the fish are.`)
	if strings.ContainsAny(got, "|\n") || !strings.Contains(got, "there they lie the sea comes") {
		t.Errorf("got\n%s", got)
	}
}

func TestMostlyEmptyTableIsMarkedAsGuessed(t *testing.T) {
	const rule = "\n_________________________________________________\n"
	got := markdownOf(t, nil, rule+strings.Join([]string{
		"!Name   !       !       !       !       !Date   !",
		"!       !Port   !       !       !       !       !",
		"!Berth  !       !Fee    !       !       !       !",
		"!       !       !       !Paid   !       !       !",
		"!       !       !       !       !Signed !       !",
	}, rule)+rule)
	if !strings.HasPrefix(got, "[table on page 1, layout guessed]\n\n| Name |") {
		t.Errorf("got\n%s", got)
	}
}
