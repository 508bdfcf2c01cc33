package clean

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"plain\n\ttext 語":               "plain\n\ttext 語",
		"a\x1b[31mred\x1b[0m":           "ared",
		"a\x1b]52;c;aGk=\x07b":          "ab",
		"a\x1b]0;never ends\nnext line": "a]0;never ends\nnext line",
		"a\u009b2Jb":                    "ab",
		"one\r\ntwo\rthree":             "one\ntwo\nthree",
		"\ufeffa\u202eb\x00c":           "abc",
		"bad \xff byte":                 "bad \ufffd byte",
		"👩\u200d💻 stays joined":         "👩\u200d💻 stays joined",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestInvisibleMessagesGo(t *testing.T) {
	for in, want := range map[string]string{
		"a\U000e0001\U000e0068\U000e0069\U000e007fb":     "ab",
		"🏴\U000e0068\U000e0069\U000e007f":                "🏴",
		flags[1] + "\U000e0068":                          flags[1],
		"😀\U000e0158\U000e0159\ufe01\U000e0111!":         "😀!",
		"a\u200b\u200c\x00\u200c\U000e0068\u2062\u200db": "ab",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%+q) = %+q, want %+q", in, got, want)
		}
	}
	for _, kept := range []string{"❤\ufe0f\u200d🔥", "می\u200cخواهم", "क्\u200dष", "葛\U000e0100城", flags[0] + flags[2]} {
		if got := Text(kept + "\x00"); got != kept {
			t.Errorf("Text(%+q) = %+q", kept, got)
		}
	}
}

func TestLine(t *testing.T) {
	if got := Line(" A\x1b[2J\rtitle\u202e \n here "); got != "A title here" {
		t.Errorf("got %q", got)
	}
}

func TestCut(t *testing.T) {
	if got := Cut("語語語語", 3); got != "語語…" {
		t.Errorf("got %q", got)
	}
	if got := Cut("abc", 3); got != "abc" {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"a\x1b\x1b[0m[31m", "\xc2\x1b[m\x9b", "\r\r\n", "\x1b]8;;x\x1b\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, in string) {
		text := Text(in)
		if !utf8.ValidString(text) || strings.ContainsFunc(text, Unsafe) || Text(text) != text {
			t.Errorf("Text(%q) = %q", in, text)
		}
		if line := Line(in); strings.ContainsAny(line, "\n\t") || strings.ContainsFunc(line, Unsafe) {
			t.Errorf("Line(%q) = %q", in, line)
		}
	})
}

func TestEveryByteIsJudgedAlikeWhereverItStands(t *testing.T) {
	for c := range 256 {
		for at := range 16 {
			text := []byte("ab cd\nef~gh ijklmn")
			text[at] = byte(c)
			if want := utf8.Valid(text) && !strings.ContainsFunc(string(text), Unsafe); isSafe(string(text)) != want {
				t.Fatalf("%q: want %v", text, want)
			}
		}
	}
}
