package typeset

import (
	"cmp"
	"slices"
	"testing"

	"forage/providers/markdown"
)

func TestAFormulaIsShownInUnicodeAndCopiedAsTeX(t *testing.T) {
	for _, c := range []struct{ source, shown, copied string }{
		{"If $`\\alpha \\le \\frac12`$, stop.", "If α ≤ 1/2, stop.", `If \alpha \le \frac12, stop.`},
		{`Of \(x^2\) and $\sqrt{d}$ or $n$.`, "Of x² and √d or n.", ""},
		{"$$\na_1 * b_1 *\nc\n$$ *ends*", "a₁*b₁*c ends", "$$ a_1 * b_1 * c $$ ends"},
		{`\[ \begin{matrix} a_1 \\ b_1 \end{matrix} \]`, "", ""},
		{"| a |\n|---|\n| $x^2$ |", "a x²", "a\n$x^2$"},
		{"It costs $5, or $6 to $7$8.", "", ""},
		{"Set $a_i/$b.", "", ""},
		{`Group \(ab\).`, "Group (ab).", "Group (ab)."},
		{`If \(n+1\) is odd.`, "If n + 1 is odd.", ""},
		{`See \[1\], \[a\_b\], \(or not\), \(1\) and file\(s\).`, "See [1], [a_b], (or not), (1) and file(s).",
			"See [1], [a_b], (or not), (1) and file(s)."},
		{"Type `\\alpha` or `$x^2$`.", `Type \alpha or $x^2$.`, `Type \alpha or $x^2$.`},
	} {
		pieces := slices.Collect(Parse(markdown.Parse(c.source), Cursor{}, Options{}))
		if want := cmp.Or(c.shown, c.source); pieces[0].Text != want {
			t.Errorf("%q is shown as %q", c.source, pieces[0].Text)
		}
		if got := PlainText(slices.Values(pieces)); got != cmp.Or(c.copied, c.source) {
			t.Errorf("%q is copied as %q", c.source, got)
		}
	}
}
