package passages

import (
	"slices"
	"strings"
	"unicode"

	"forage/providers/markdown"
)

// Code in a page is of any language, and often only a fragment of one, so its statements are told by their layout.

// maxSignatureLines bounds the lines that open a definition.
const maxSignatureLines = 12

var (
	// A line that starts with one of these words goes on from the statement above.
	continuingWords = strings.Fields("else elif elsif elseif except catch finally rescue ensure end fi done esac then " +
		"do FROM WHERE SET VALUES JOIN LEFT RIGHT INNER ON AND OR GROUP ORDER HAVING LIMIT UNION RETURNING")
	// A line that starts with one of these belongs to the statement below.
	commentMarks = []string{"#", "//", "/*", "* ", "*/", "-- ", "@"}
	// In a transcript, a statement runs from one prompt to the next, so that it keeps its output.
	prompts = []string{">>> ", "$ ", "=> ", "=# ", "> "}
)

func (p *piece) splitCode() {
	code := p.source.Code()
	if code.Closing.Len() > 0 {
		p.frame = []markdown.Range{p.toPage(code.Opening), p.toPage(code.Closing)}
	}
	p.addStatements(slices.DeleteFunc(linesOf(p.source), func(l line) bool {
		return l.Start < code.Body.Start || l.Start >= code.Body.End
	}))
}

// splitStatement frames the statements within one by its signature and its closing line.
func (p *piece) splitStatement() {
	lines := linesOf(p.source)
	if len(lines) < 2 {
		return
	}
	first := slices.IndexFunc(lines, func(l line) bool { return !l.startsWith(commentMarks) })
	if first < 0 {
		for _, comment := range lines {
			p.add(statementShape, comment.Range)
		}
		return
	}
	if first > 0 {
		p.add(statementShape, spanOf(lines[:first]))
		lines = lines[first:]
	}
	head := 1
	if length := slices.IndexFunc(lines, func(l line) bool { return !l.endsIn(",(") }); length < maxSignatureLines {
		head = max(length+1, 1)
	}
	signature := p.add(statementShape, spanOf(lines[:head]))
	signature.isSplit = true
	if head == len(lines) {
		return
	}
	if signature.Len() <= maxTerms {
		p.frame = append(p.frame, signature.Range)
	}
	if last := lines[len(lines)-1]; last.continues() && last.indent() <= lines[0].indent() && len(last.text) < minExcerpt {
		p.frame = append(p.frame, p.toPage(last.Range))
	}
	p.addStatements(lines[head:])
}

// addStatements starts one at each line that is indented no more than the first, unless it goes on from the line above.
// A line that is indented less, such as "else", heads those after it, as does a heading.
func (p *piece) addStatements(lines []line) {
	if len(lines) == 0 {
		return
	}
	margin, start, quote := lines[0].indent(), 0, ""
	prompt := slices.IndexFunc(prompts, func(prompt string) bool { return lines[0].startsWith([]string{prompt}) })
	hasSemicolons := slices.ContainsFunc(lines, func(l line) bool { return l.endsIn(";") })
	startsAt := func(i int) bool {
		above, next := lines[i-1], lines[i]
		switch {
		case prompt >= 0:
			return next.startsWith(prompts[prompt : prompt+1])
		case quote == "" && (above.headingLevel() > 0 || next.headingLevel() > 0):
			return true
		case quote != "" || next.indent() > margin:
			return false
		case next.indent() < margin || above.indent() < margin:
			return true
		case next.continues():
			return false
		case next.Start > above.End+1: // after a blank line
			return true
		case above.indent() == margin && above.startsWith(commentMarks) || above.endsIn(`\([{`):
			return false
		case above.endsIn(","): // only within something is it the end of a member
			return p.shape == statementShape
		}
		return !hasSemicolons || above.endsIn(";}:")
	}
	var outer, group *piece
	for i, l := range lines {
		quote = l.openQuote(quote)
		if i+1 < len(lines) && !startsAt(i+1) {
			continue
		}
		statement := p.add(statementShape, spanOf(lines[start:i+1]))
		switch level := lines[start].headingLevel(); {
		case level == 2:
			statement.group, group = outer, statement
		case level == 1, lines[start].indent() < margin && p.shape == statementShape:
			outer, group = statement, statement
		default:
			statement.group = group
		}
		start = i + 1
		if p.shape != statementShape && start < len(lines) {
			margin = min(margin, lines[start].indent()) // a fragment may start in the middle of something
		}
	}
}

func spanOf(lines []line) markdown.Range {
	return markdown.Range{Start: lines[0].Start, End: lines[len(lines)-1].End}
}

func (l line) indent() int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

func (l line) startsWith(marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(l.text[l.indent():], mark) })
}

func (l line) endsIn(signs string) bool {
	text := strings.TrimSpace(l.text)
	return strings.ContainsAny(text[len(text)-1:], signs)
}

func (l line) continues() bool {
	text := l.text[l.indent():]
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isInWord))]
	return strings.ContainsAny(text[:1], ")]}.") || text == "{" || strings.HasPrefix(text, "</") ||
		slices.Contains(continuingWords, word)
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) }

// headingLevel is 1 for a line that names a file of a diff or a section of settings, 2 for a hunk's, and otherwise 0.
func (l line) headingLevel() int {
	switch {
	case strings.HasPrefix(l.text, "+++ "), strings.HasPrefix(l.text, "[") && l.endsIn("]") && len(l.text) < maxLeadIn &&
		!strings.Contains(l.text, ","):
		return 1
	case strings.HasPrefix(l.text, "@@ "):
		return 2
	}
	return 0
}

// openQuote gives the mark of the string that is still open after the line, given the one that was before it.
func (l line) openQuote(open string) string {
	for _, mark := range []string{`"""`, "'''", "`"} {
		if strings.Count(l.text, mark)%2 == 1 {
			switch {
			case open == mark:
				return ""
			case open == "" && !l.startsWith(commentMarks):
				return mark
			}
		}
	}
	return open
}
