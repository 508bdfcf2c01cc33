package words

import (
	"strings"

	"forage/providers/markdown"
)

// OperatorCharacters are the ASCII marks that an Operator is made of.
const OperatorCharacters = "+-*/<>=~!@#%^&|?:$"

const (
	// A longer run is a ruler or a drawing.
	maxOperatorBytes = 4
	// punctuation is an operator only when it stands by itself, or in a run.
	punctuation = "-/?!:"
)

// operatorAt reads the run of symbols at start. Its Term is empty if it is only punctuation.
func operatorAt(text string, start int) (_ Token, end int) {
	end = len(text) - len(strings.TrimLeft(text[start:], OperatorCharacters))
	term := text[start:end]
	gapBefore, gapAfter := isGap(text, start-1), isGap(text, end)
	if endsCode := end < len(text) && isTick(text[end]); !gapBefore && gapAfter && !endsCode {
		term = strings.TrimRight(term, "?!:") // the sentence's own mark, as in "Why C++?"
	}
	switch {
	case len(term) > maxOperatorBytes,
		len(term) == 1 && strings.Contains(punctuation, term) && (!gapBefore || !gapAfter),
		len(term) > 2 && strings.Trim(term, "-:") == "":
		return Token{}, end
	}
	return Token{Term: term, Start: start, End: start + len(term), Kind: Operator}, end
}

func isGap(text string, i int) bool {
	return i < 0 || i >= len(text) || strings.IndexByte(" \t\r\n", text[i]) >= 0 || isTick(text[i])
}

// isTick reports the edge of code, in a page or as people type it in a query.
func isTick(c byte) bool { return c == markdown.MaskTick || c == '`' }
