package tool

import (
	"fmt"
	"slices"
	"strings"

	"forage/engine/internal/overflow"
	"forage/providers/markdown"
)

// The output budget of every tool, footer included.
const (
	maxBytes = 51200
	maxLines = 2000
	// minBytes is the least that a call may lower it to.
	minBytes = 500
)

// room is a size limit for a text.
type room struct{ bytes, lines int }

var wholeBudget = room{maxBytes, maxLines}

// less subtracts the size of some texts.
func (r room) less(texts ...string) room {
	for _, text := range texts {
		r.bytes -= len(text)
		r.lines -= strings.Count(text, "\n")
	}
	return r
}

func (r room) atMost(bytes int) room { return room{min(r.bytes, bytes), r.lines} }

func (r room) holds(text string) bool { return len(text) <= r.bytes && countLines(text) <= r.lines }

// cut gives the start of text that fits, which may be none of it.
func (r room) cut(text string) string {
	if r.holds(text) {
		return text
	}
	text = markdown.Cut(text, r.bytes, r.lines-1)
	if !r.holds(text) {
		return ""
	}
	return text
}

// shorten cuts one line to at most limit bytes, the last an ellipsis.
func shorten(line string, limit int) string {
	const ellipsis = "…"
	if len(line) <= limit {
		return line
	}
	if limit < len(ellipsis) {
		return ""
	}
	return strings.TrimRight(room{limit - len(ellipsis), 1}.cut(line), " ") + ellipsis
}

// shareFairly writes n texts within one room. Each may take an equal share,
// and the long ones share what the short ones leave.
func shareFairly(total room, n int, write func(i int, share room) string) []string {
	texts, order := make([]string, n), make([]int, n)
	for i := range n {
		texts[i], order[i] = write(i, total), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(texts[a]) - len(texts[b]) })
	for done, i := range order {
		if share := (room{total.bytes / (n - done), total.lines / (n - done)}); !share.holds(texts[i]) {
			texts[i] = share.cutReply(write(i, share))
		}
		total = total.less(texts[i])
	}
	return texts
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// fit returns the reply's text or, if that is over budget, its start and a footer that names
// the file holding all of it.
func (r reply) fit() string {
	if wholeBudget.holds(r.text) {
		return r.text
	}
	footer := overflowFooter(r.text, r.details)
	return wholeBudget.less(footer).cutReply(r.text) + footer
}

// overflowFooter saves a text that was cut, and says where.
func overflowFooter(whole string, details Details) string {
	where := "The full output could not be saved: check that the temporary folder is writable."
	if path, err := overflow.Save(whole); err == nil {
		where, details["fullOutputPath"] = "Full output: "+path, path
	}
	return fmt.Sprintf("\n\n[Truncated: %d total lines (%s). %s]", countLines(whole), formatSize(len(whole)), where)
}

// formatSize writes a size as Pi does.
func formatSize(bytes int) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%dB", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.1fKB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1fMB", float64(bytes)/(1<<20))
}
