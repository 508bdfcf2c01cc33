package symbols

import (
	"slices"
	"testing"
	"unicode"
)

func TestText(t *testing.T) {
	for _, test := range []struct {
		font string
		code byte
		want string
	}{
		{"Symbol", 'm', "μ"}, {"ABCDEF+SymbolMT", 0xb7, "•"}, {"Symbol,Bold", 0xb9, "≠"}, {"SYMBOL", '"', "∀"},
		{"Symbol", 0x80, "\ufffd"}, {"Symbol", '\t', "\ufffd"},
		{"Wingdings-Regular", 0xa8, "☐"}, {"Wingdings", 0xfe, "☑"}, {"Wingdings", 0xfd, "☒"}, {"Wingdings", 0xe0, "→"},
		{"Wingdings 2", 'R', "☑"}, {"Wingdings2", 0xa3, "☐"}, {"Wingdings 3", '!', "←"}, {"Webdings", 'a', "✓"},
		{"ZapfDingbats", '4', "✓"}, {"ITC Zapf Dingbats Std", 'l', "●"},
	} {
		if got, ok := Text(test.font, test.code); got != test.want || !ok {
			t.Errorf("Text(%q, %#x) = %q, %v, want %q", test.font, test.code, got, ok, test.want)
		}
	}
}

func TestOtherFontsAreNotSymbolFonts(t *testing.T) {
	for _, font := range []string{"", "CalibriLight-Headings", "Segoe UI Symbol", "OpenSymbol", "Symbola"} {
		if _, ok := Text(font, 'a'); ok {
			t.Errorf("%q counts as a symbol font", font)
		}
	}
}

func TestTablesAreWholeAndPublic(t *testing.T) {
	for family, table := range families() {
		if len(table) != 256-' ' || slices.ContainsFunc(table, func(r rune) bool { return unicode.Is(unicode.Co, r) }) {
			t.Errorf("%s has %d characters, or a private one", family, len(table))
		}
	}
}
