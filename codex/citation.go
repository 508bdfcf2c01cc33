package codex

import (
	"regexp"
	"strings"
	"sync"

	"forage/codex/internal/marker"
	"forage/providers/clean"
	"forage/providers/markdown"
)

// citation is a link to the web in an answer or, as Codex writes them after a sentence, some in brackets: ([a](…),
// [b](…)).
type citation struct {
	markdown.Range
	links     []markdown.Span
	bracketed bool
}

// linkSeparators stand between the links in one pair of brackets.
const linkSeparators = ",; "

func citationsIn(text string) (all []citation) {
	for _, links := range linkRuns(text) {
		start, end := links[0].Start, links[len(links)-1].End
		after := strings.TrimLeft(text[end:], linkSeparators)
		if strings.HasSuffix(text[:start], "(") && strings.HasPrefix(after, ")") {
			all = append(all, citation{markdown.Range{Start: start - 1, End: len(text) - len(after) + 1}, links, true})
			continue
		}
		for i, link := range links {
			all = append(all, citation{Range: link.Range, links: links[i : i+1]})
		}
	}
	return all
}

// linkRuns groups the web links of a text that have only separators between them. An image counts as a link.
func linkRuns(text string) (runs [][]markdown.Span) {
	end := 0
	for _, span := range markdown.Parse(text).Spans() {
		isLink := span.Kind == markdown.SpanLink || span.Kind == markdown.SpanImage
		if !isLink || span.Start < end || webURL(span.Target.Of(text)) == "" {
			continue
		}
		if len(runs) == 0 || strings.Trim(text[end:span.Start], linkSeparators) != "" {
			runs = append(runs, nil)
		}
		runs[len(runs)-1], end = append(runs[len(runs)-1], span), span.End
	}
	return runs
}

// settled is the length of the start of a line whose citations more text cannot change.
func settled(line string) int {
	end := markdown.Settled(line)
	// The last links may yet prove to be in brackets.
	open, prose := end, strings.TrimLeft(line[:end], " \t")
	if runs := linkRuns(prose); len(runs) > 0 {
		last := runs[len(runs)-1]
		if strings.Trim(prose[last[len(last)-1].End:], linkSeparators) == "" {
			open = end - len(prose) + last[0].Start
		}
	}
	if strings.HasSuffix(line[:open], "(") {
		return open - 1
	}
	return end
}

// plainText is an answer's words on one line, without its bracketed citations.
func plainText(text string) string {
	var edits []markdown.Edit
	for _, c := range citationsIn(text) {
		if c.bracketed {
			start := len(strings.TrimRight(text[:c.Start], " "))
			edits = append(edits, markdown.Edit{Range: markdown.Range{Start: start, End: c.End}})
		}
	}
	return strings.TrimPrefix(markdown.PlainLine(markdown.Apply(text, edits)), markdown.Bullet)
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]["”')]*\s+|[。！？]`) })

// claimAt is the sentence supported by the link that starts at a byte offset of an answer.
// A bracketed citation follows its sentence; any other link is part of it.
func claimAt(text string, offset int) string {
	start := strings.LastIndex(text[:offset], "\n") + 1
	rest, _, _ := strings.Cut(text[offset:], "\n")
	head := strings.TrimLeft(text[start:offset], " \t")
	line := head + rest
	for _, c := range citationsIn(line) {
		if c.bracketed && c.Start <= len(head) && len(head) < c.End {
			head, rest = line[:c.Start], ""
			break
		}
	}
	// Tidy has taken every marker out of the answer, so one can keep the place while the markup goes.
	before, after, _ := strings.Cut(plainText(head+marker.Next+rest), marker.Next)
	if strings.TrimSpace(after) == "" {
		before = strings.TrimRight(before, " 。！？")
	}
	if ends := sentenceEnd().FindAllStringIndex(before, -1); ends != nil {
		before = before[ends[len(ends)-1][1]:]
	}
	if end := sentenceEnd().FindStringIndex(after); end != nil {
		after = after[:end[1]]
	}
	claim := clean.Line(before + after)
	if earlier := strings.TrimSpace(text[:start]); claim == "" && earlier != "" {
		// The citation has a line to itself, under what it supports.
		return claimAt(earlier, len(earlier))
	}
	return claim
}
