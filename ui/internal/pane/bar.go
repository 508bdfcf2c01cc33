package pane

import "strings"

// Bar is a progress bar of width cells.
func Bar(done, total, width int) string {
	filled := min(width*done/max(total, 1), width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}
