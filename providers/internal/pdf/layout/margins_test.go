package layout

import (
	"fmt"
	"strings"
	"testing"
)

func TestRepeatedTextIsKeptOnce(t *testing.T) {
	ports := []string{"Dover", "Hull", "Leith", "Wick"}
	for _, c := range []struct {
		name string
		// margins gives the head and the foot of a page.
		margins func(page int) (head, foot string)
		// want is how often each text is written.
		want map[string]int
	}{
		{
			"the same words, and the page's number",
			func(page int) (string, string) { return fmt.Sprintf("%-40s %d", "Order 5512", page), "Draft of May" },
			map[string]int{"Order 5512": 1, "Draft of May": 1, "5512 1": 0, "\n3\n": 0},
		},
		{
			"a number that counts on within the words",
			func(page int) (string, string) {
				return "", fmt.Sprintf("Tide tables, sheet %d, by the harbour office", page)
			},
			map[string]int{"harbour office": 1},
		},
		{
			"a title that the page has too",
			func(page int) (string, string) { return fmt.Sprintf("Chapter 2: %-30s %d", ports[page-1], page), "" },
			map[string]int{"Chapter": 0, "Leith": 1},
		},
		{
			"other words beside the page's number",
			func(page int) (string, string) { return fmt.Sprintf("Berth %-30d Page %d of 4", 900+3*page, page), "" },
			map[string]int{"Berth 903": 1, "Berth 912": 1, "Page": 0},
		},
		{
			"numbers that are no page's",
			func(page int) (string, string) {
				return fmt.Sprintf("Invoice %d", 4100+page), fmt.Sprintf("Total: %d.00", 300+13*page)
			},
			map[string]int{"Invoice 4101": 1, "Invoice 4104": 1, "Total: 326.00": 1, "Total: 352.00": 1},
		},
		{
			"dates that count on with the pages",
			func(page int) (string, string) { return fmt.Sprintf("Delivered %d March", page+2), "" },
			map[string]int{"3 March": 1, "6 March": 1},
		},
		{
			"a sign that changes, and changes back",
			func(page int) (string, string) { return "", "Balance: " + []string{"", "", "-", ""}[page-1] + "25" },
			map[string]int{"Balance: 25": 2, "Balance: -25": 1},
		},
		{
			"months that equal the page's number",
			func(page int) (string, string) { return fmt.Sprintf("Payslip %30d/2030", page), "" },
			map[string]int{"1/2030": 1, "3/2030": 1},
		},
		{
			"a bare amount", func(page int) (string, string) { return "", fmt.Sprint(250 * page) },
			map[string]int{"250": 1, "750": 1},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var pages []string
			for i, port := range ports {
				head, foot := c.margins(i + 1)
				pages = append(pages, head+"\n\n\n*"+port+"*\n"+prose+strings.Repeat("\n", 48)+foot)
			}
			got := markdownOf(t, nil, pages...)
			for text, times := range c.want {
				if strings.Count(got, text) != times {
					t.Errorf("%q is not %d times in\n%s", text, times, got)
				}
			}
		})
	}
}
