package passages

import (
	"slices"
	"strings"

	"forage/providers/markdown"
)

// abbreviations end in a full stop that ends no sentence.
var abbreviations = strings.Fields("e.g i.e cf vs viz approx Mr Mrs Ms Dr Prof St No Fig")

// wholeSentences is sentences, with the lines of one that was wrapped joined, and nested code in one piece.
func (d *rankedPage) wholeSentences(whole markdown.Range, limit int) (all []markdown.Range) {
	for _, next := range d.sentences(whole, limit) {
		if last := len(all) - 1; last >= 0 && d.runsOn(all[last], next) {
			all[last].End = next.End
		} else {
			all = append(all, next)
		}
	}
	return all
}

func (d *rankedPage) runsOn(line, next markdown.Range) bool {
	if code, inCode := d.CodeBlockAt(next.End - 1); inCode {
		return code.Start < line.End
	}
	isNextLine := d.Text[line.End:next.Start] == "\n" && markdown.Marker(next.Of(d.Text)) == ""
	return isNextLine && line.Len() < maxSentence && !strings.ContainsAny(d.Text[line.End-1:line.End], ".?!:")
}

// sentences splits a range at the ends of sentences and lines, and splits again what is longer than limit.
func (d *rankedPage) sentences(whole markdown.Range, limit int) (all []markdown.Range) {
	text, spans, spanEnd := d.Masked(), d.SpansIn(whole), 0
	for start, i := whole.Start, whole.Start; i < whole.End; i++ {
		for ; len(spans) > 0 && spans[0].Start <= i; spans = spans[1:] {
			spanEnd = max(spanEnd, spans[0].End)
		}
		before, rest := text[start:i], text[i:whole.End]
		stops := i >= spanEnd && EndsSentence(before, rest)
		if stops || rest[0] == '\n' || i == whole.End-1 || i >= spanEnd && strings.HasSuffix(text[start:i+1], "。") {
			if sentence := (markdown.Range{Start: start, End: i + 1}); d.readable(sentence) > limit {
				all = append(all, d.split(sentence, max(limit/2, minExcerpt/2))...)
			} else if trimmed := strings.TrimRight(sentence.Of(text), " \n"); trimmed != "" {
				all = append(all, markdown.Range{Start: start, End: start + len(trimmed)})
			}
			start = i + 1
			if stops {
				i++
				start++
			}
		}
	}
	return all
}

// EndsSentence reports whether rest starts with the stop of the sentence before it.
func EndsSentence(before, rest string) bool {
	if len(rest) < 3 || strings.IndexByte(".?!", rest[0]) < 0 || rest[1] != ' ' || rest[2] >= 'a' && rest[2] <= 'z' {
		return false
	}
	return !slices.Contains(abbreviations, before[strings.LastIndexAny(before, " (")+1:])
}
