package widgets

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
)

// Hints is bindings on one line.
func Hints(bindings ...keymap.Binding) string {
	var parts []string
	for _, binding := range keymap.Enabled(bindings) {
		parts = append(parts, theme.Accent.Render(binding.Label())+" "+theme.Muted.Render(binding.Does()))
	}
	return strings.Join(parts, HintGap())
}

func HintGap() string { return theme.Faint.Render(" · ") }

// KeyTable lists bindings one below another, aligned. What is wider than width goes on below.
func KeyTable(bindings []keymap.Binding, width int) []string {
	return KeyRows(bindings, KeyIndent(bindings), width)
}

// KeyIndent is the room that the widest key needs.
func KeyIndent(bindings []keymap.Binding) (indent int) {
	for _, binding := range bindings {
		indent = max(indent, ansi.StringWidth(binding.Label())+2)
	}
	return indent
}

// KeyRows is KeyTable for one of several tables that are aligned with each other.
func KeyRows(bindings []keymap.Binding, indent, width int) (lines []string) {
	for _, binding := range bindings {
		label := binding.Label()
		for _, does := range Wrap(binding.Does(), max(width-indent, 12)) {
			lines = append(lines, theme.Accent.Render(Pad(label, indent))+theme.Muted.Render(does))
			label = ""
		}
	}
	return lines
}

// ClipHints cuts a styled line to width cells by dropping whole hints from its end, and only failing that words.
func ClipHints(line string, width int) string {
	if ansi.StringWidth(line) <= width {
		return line
	}
	kept := ansi.Truncate(ansi.Strip(line), width+len(" . "), "")
	for _, gap := range []string{" · ", "  "} {
		at := strings.LastIndex(kept, gap)
		if at > 0 && ansi.StringWidth(kept[:at]) <= width && ansi.StringWidth(kept[:at]) > width/2 {
			return ansi.Truncate(line, ansi.StringWidth(kept[:at]), "")
		}
	}
	return ClipWords(line, width)
}

// ClipWords is Clip that cuts between words, unless that would lose half of the line.
func ClipWords(line string, width int) string {
	if ansi.StringWidth(line) <= width {
		return line
	}
	kept := ansi.Truncate(ansi.Strip(line), max(width, 0), "")
	whole := ansi.StringWidth(strings.TrimRight(kept[:max(strings.LastIndex(kept, " "), 0)], " ,;:·—"))
	if whole <= width/2 {
		return Clip(line, width)
	}
	return Clip(line, whole+1)
}
