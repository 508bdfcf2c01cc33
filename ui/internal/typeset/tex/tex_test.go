package tex

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAFormulaIsWrittenOnOneLine(t *testing.T) {
	for formula, want := range map[string]string{
		`\alpha\le\frac{1}{2}`:                 "α ≤ 1/2",
		`x^2`:                                  "x²",
		`\sqrt{d}`:                             "√d",
		`{\displaystyle E=mc^{2}}`:             "E = mc²",
		`\frac{-b\pm\sqrt{b^2-4ac}}{2a}`:       "(−b ± √(b² − 4ac))/(2a)",
		`\frac{1}{2}x`:                         "(1/2)x",
		`\ln\frac{a}{b}`:                       "ln (a/b)",
		`a\div\frac{b}{c}`:                     "a ÷ (b/c)",
		`a\bmod\frac{b}{c}`:                    "a mod (b/c)",
		`\ln\,\frac{a}{b}`:                     "ln (a/b)",
		`a-\frac{b}{c}`:                        "a − b/c",
		`1/\frac{a}{b}`:                        "1/(a/b)",
		`\frac{a}{b}^2`:                        "(a/b)²",
		`\frac{\frac{a}{b}}{c}`:                "(a/b)/c",
		`\sqrt{2}x`:                            "(√2)x",
		`\sqrt{x^2}`:                           "√(x²)",
		`e^{i\pi}+1=0`:                         "e^(iπ) + 1 = 0",
		`x_b y`:                                "x_b y",
		`x^12`:                                 "x¹2",
		`\sum_{i=1}^{n} x_i`:                   "∑ᵢ₌₁ⁿ xᵢ",
		`O(n\log n)`:                           "O(n log n)",
		`\sin(x)`:                              "sin(x)",
		`f\left(x, y\right)\in\mathbb{R}^d`:    "f(x, y) ∈ ℝᵈ",
		`\hat{y}=\mathbf{w}^T x \text{ if } a`: "y\u0302 = 𝐰ᵀx if a",
		`90^\circ`:                             "90°",
	} {
		if got, ok := Unicode(formula); !ok || got != want {
			t.Errorf("%s gave %q (%v), want %q", formula, got, ok, want)
		}
	}
}

func TestAFormulaThatOneLineWouldChangeIsRefused(t *testing.T) {
	for _, formula := range []string{
		`\begin{pmatrix}a&b\end{pmatrix}`, `a\\b`, `\binom{n}{k}`, `\mine{x}`, `\overline{a+b}`, `\not\in`, `\sqrt[n]{x}`,
		`2\frac12`, `{10^3}^2`, `{x_i}_j`,
		`x^(n+1)`, `{}^{14}C`, `{a`, `a}`, `x^`, `\frac{a}`, `\`, ``, `\mathbf{\alpha}`, strings.Repeat("{", 99) + "a",
	} {
		if got, ok := Unicode(formula); ok {
			t.Errorf("%s gave %q", formula, got)
		}
	}
}

func FuzzUnicode(f *testing.F) {
	f.Add(`\frac{-b\pm\sqrt{b^2}}{\operatorname{}_\text{é}}`)
	f.Fuzz(func(t *testing.T, formula string) {
		if text, ok := Unicode(formula); ok && utf8.ValidString(formula) && !utf8.ValidString(text) {
			t.Errorf("got %q", text)
		}
	})
}
