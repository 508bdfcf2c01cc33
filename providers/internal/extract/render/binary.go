package render

import (
	"strings"

	"github.com/dustin/go-humanize"
)

// Keys, hashes and certificates are shorter than this, and may be what the reader came for.
const minBareBase64 = 4096

// WithoutBinary replaces data URIs and long runs of base64 with a note of their size.
func WithoutBinary(text string) string {
	if !hasLongRun(text) && !strings.Contains(text, ";base64,") {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if !isBase64(text[at]) {
			continue
		}
		end, labelled := base64End(text, at), strings.HasSuffix(text[:at], ";base64,")
		if run := text[at:end]; labelled && len(run) >= 64 || len(run) >= minBareBase64 && looksRandom(run) {
			out.WriteString(text[copied:at])
			out.WriteString("…" + strings.ReplaceAll(humanize.IBytes(uint64(len(run)*3/4)), " ", "") + "-of-binary-data-omitted")
			copied = end
		}
		at = end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// hasLongRun is false for a text with a space in every stretch that could be bare base64.
func hasLongRun(text string) bool {
	const step = minBareBase64 / 2
	for ; len(text) >= step; text = text[step:] {
		if strings.IndexByte(text[:step], ' ') < 0 {
			return true
		}
	}
	return false
}

// base64End follows a run over line ends, real or escaped, as long as its lines are full ones.
func base64End(text string, at int) int {
	const fullLine = 60
	for lineStart := at; ; lineStart = at {
		for at < len(text) && isBase64(text[at]) {
			at++
		}
		gap := 0
		if strings.HasPrefix(text[at:], "\n") {
			gap = 1
		} else if strings.HasPrefix(text[at:], `\n`) {
			gap = 2
		}
		if gap == 0 || at-lineStart < fullLine || text[at-1] == '=' || at+gap == len(text) || !isBase64(text[at+gap]) {
			return at
		}
		at += gap
	}
}

func isBase64(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '+' || c == '/' || c == '='
}

// looksRandom tells encoded bytes, which use nearly every symbol, from digits, genes or a list of hashes.
func looksRandom(run string) bool {
	var seen [256]bool
	symbols := 0
	for i := range len(run) {
		if !seen[run[i]] {
			seen[run[i]] = true
			symbols++
		}
	}
	return symbols >= 60
}
