package passages

import (
	"regexp"
	"strings"
	"sync"

	"forage/engine/meaning"
	"forage/providers/markdown"
)

const (
	// Plain text of more than longestParagraph lines with no blank one is a log or a listing.
	longestParagraph = 20
	// Lines are ranked in groups of at least smallRecord bytes, or smallGroup if they have no time.
	smallRecord, smallGroup = 24, 160
	// A line's time is within its first stampBytes.
	stampBytes = 64
)

var traceLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Traceback |Caused by|goroutine \d|[\w.$]+(?:Error|Exception)\b|[\w./*()]+\(.*\)$)`)
})

// isLog reports a block of plain text whose lines are not those of a paragraph.
func isLog(block markdown.Block) bool {
	if block.Kind != markdown.Verbatim {
		return false
	}
	var lines, stamped, longest int
	for line := range strings.Lines(block.Text) {
		lines, longest = lines+1, max(longest, len(line))
		if hasTime(line) {
			stamped++
		}
	}
	isWrapped := longest <= 120 && 4*len(block.Text) > 3*lines*longest
	return stamped > 1 && 2*stamped > lines ||
		lines > longestParagraph && (!isWrapped || !meaning.IsReadable(block.Text))
}

// hasTime looks for one such as 09:41:07 near the start of a line.
func hasTime(line string) bool {
	line = line[:min(len(line), stampBytes)]
	for i := 2; i+len(":41:07") <= len(line); i++ {
		if line[i] == ':' && line[i+3] == ':' && isNumber(line[i-2:i]) && isNumber(line[i+1:i+3]) &&
			isNumber(line[i+4:i+6]) {
			return true
		}
	}
	return false
}

// records cuts lines into what is ranked: a line with those that go on from it, as a stack trace does,
// or a few short ones.
func (d *rankedPage) records(whole markdown.Range) (records []markdown.Range) {
	var head string
	var isStamped bool
	for line := range whole.Lines(d.Text) {
		text, last := line.Of(d.Text), len(records)-1
		switch {
		case strings.TrimSpace(text) == "":
		case line.Len() > largeBlock:
			records, head = append(records, d.split(line, pieceSize)...), ""
		case head != "" && line.End-records[last].Start <= largeBlock &&
			goesOn(head, text, isStamped, records[last].Len()):
			records[last].End = line.End
		default:
			records, head, isStamped = append(records, line), text, hasTime(text)
		}
	}
	return records
}

// goesOn reports whether a line belongs to a record of some size, which starts with head.
func goesOn(head, line string, isStamped bool, size int) bool {
	switch {
	case size < smallRecord:
		return true
	case hasTime(line):
		return false
	case size < smallGroup && (isStamped || len(line) < smallGroup):
		return true
	}
	return indentOf(line) > indentOf(head) || traceLine().MatchString(line[:min(len(line), smallGroup)])
}

func indentOf(text string) int { return line{text: text}.indent() }
