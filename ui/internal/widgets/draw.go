// Package widgets has the pieces that panes draw with: boxes, lists, text boxes and hints.
package widgets

import (
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
)

// wideEnough is the width from which a list and a reader sit side by side.
const wideEnough = 110

// Split shares a width between a list and a reader. When they take turns, each gets all of it.
func Split(width int) (list, reader int, sideBySide bool) {
	if width < wideEnough {
		return width, width, false
	}
	list = min(width*2/5, 60)
	return list, width - list, true
}

// Clip cuts a styled line to width cells, marking the cut.
func Clip(line string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(dropEmojiSelector(line), width, "…")
}

// dropEmojiSelector drops the mark that asks for a symbol's emoji form: terminals disagree on its width,
// which would break the frames.
func dropEmojiSelector(line string) string { return strings.ReplaceAll(line, "\ufe0f", "") }

// Pad makes a styled line exactly width cells wide.
func Pad(line string, width int) string {
	line = dropEmojiSelector(line)
	cells := ansi.StringWidth(line)
	if cells > width {
		line = Clip(line, width)
		cells = ansi.StringWidth(line)
	}
	return line + strings.Repeat(" ", max(width-cells, 0))
}

// Fit makes text exactly width by height cells.
func Fit(text string, width, height int) string {
	return strings.Join(fitLines(text, width, height), "\n")
}

func fitLines(text string, width, height int) []string {
	lines := make([]string, max(height, 0))
	copy(lines, strings.Split(text, "\n"))
	for i, line := range lines {
		lines[i] = Pad(line, width)
	}
	return lines
}

// Spread puts left and right at the two ends of a line. Left is cut first.
func Spread(left, right string, width int) string {
	right = Clip(right, width)
	room := width - ansi.StringWidth(right)
	if right != "" {
		left = Clip(left, room-1)
	}
	return Pad(left, room) + right
}

// Wrap breaks plain text into lines of at most width cells, though not at hyphens,
// so that a URL or a command can be copied.
func Wrap(text string, width int) []string {
	const hardHyphen = "\u2011"
	width = max(width, 2)
	wrapped := ansi.Hardwrap(ansi.Wrap(strings.ReplaceAll(text, "-", hardHyphen), width, ""), width, true)
	return strings.Split(strings.ReplaceAll(wrapped, hardHyphen, "-"), "\n")
}

// Paragraph is Wrap with each line styled and indented. The width does not include the indent.
func Paragraph(text string, width int, indent string, style lipgloss.Style) []string {
	lines := Wrap(text, width)
	for i, line := range lines {
		lines[i] = indent + style.Render(line)
	}
	return lines
}

// Box is a rounded frame with a title, and a note at the right of its top edge.
type Box struct {
	Title, Note   string
	Width, Height int
	Focused       bool
	// Bare has the top edge only.
	Bare bool
}

// Inside is the room for the content of a Box of that size, less its border and padding.
func Inside(width, height int) (int, int) { return max(width-4, 0), max(height-2, 0) }

func (b Box) Inside() (width, height int) {
	if b.Bare {
		return max(b.Width-2, 0), max(b.Height-1, 0)
	}
	return Inside(b.Width, b.Height)
}

// Within moves a mouse position from the box's corner to that of its content.
func (b Box) Within(mouse tea.MouseMsg) tea.MouseMsg {
	mouse.X--
	mouse.Y--
	if !b.Bare {
		mouse.X--
	}
	return mouse
}

// NoteRoom is the widest note that is not cut: half the top edge, or all that the title leaves.
func (b Box) NoteRoom() int { return max((b.Width-4)/2, b.Width-7-ansi.StringWidth(b.Title)) - 2 }

// Render draws the box around content, which it clips and pads.
func (b Box) Render(content string) string {
	if b.Width < 6 || b.Height < 3 {
		return Fit(content, b.Width, b.Height)
	}
	edge, titleStyle, upright := theme.Faint, theme.Muted, "│"
	if b.Focused {
		edge, titleStyle = theme.Accent, theme.Bold
	} else if theme.Colorless() {
		upright = "╎"
	}
	label := func(text string, style lipgloss.Style, room int) string {
		if text == "" || room < 4 {
			return ""
		}
		return " " + style.Render(Clip(text, room-2)) + " "
	}
	room := b.Width - 4
	note := label(b.Note, theme.Muted, b.NoteRoom()+2)
	title := label(b.Title, titleStyle, room-ansi.StringWidth(note)-1)
	rule := strings.Repeat("─", room-ansi.StringWidth(title)-ansi.StringWidth(note))

	width, height := b.Inside()
	if b.Bare {
		return edge.Render("──") + title + edge.Render(rule) + note + edge.Render("──") + "\n " +
			strings.ReplaceAll(content, "\n", "\n ")
	}
	var out strings.Builder
	out.WriteString(edge.Render("╭─") + title + edge.Render(rule) + note + edge.Render("─╮") + "\n")
	side := edge.Render(upright)
	for _, line := range fitLines(content, width, height) {
		out.WriteString(side + " " + line + " " + side + "\n")
	}
	out.WriteString(edge.Render("╰" + strings.Repeat("─", b.Width-2) + "╯"))
	return out.String()
}

// Beside joins two blocks of equal height whose lines are already padded, as a Box's are.
func Beside(left, right string) string {
	lines, others := strings.Split(left, "\n"), strings.Split(right, "\n")
	for i := range min(len(lines), len(others)) {
		lines[i] += others[i]
	}
	return strings.Join(lines, "\n")
}

// Message is an empty, loading or failed state: a title, the reason, and the keys to press next.
type Message struct {
	Title string
	// Body is plain text; newlines separate paragraphs.
	Body string
	// Input, if set, is a box to type in, under the Body.
	Input  *Input
	Next   []keymap.Binding
	Failed bool
}

// Render centres the message in an area.
func (p Message) Render(width, height int) string {
	measure, titleStyle := min(width, 66), theme.Selected
	if p.Failed {
		titleStyle = theme.Bad.Bold(true)
	}
	lines := Paragraph(p.Title, measure, "", titleStyle)
	if p.Body != "" {
		lines = append(append(lines, ""), Wrap(p.Body, measure)...)
	}
	if p.Input != nil {
		lines = append(lines, "", p.Input.Render(measure))
	}
	if len(p.Next) > 0 {
		lines = append(append(lines, ""), KeyTable(keymap.Enabled(p.Next), width)...)
	}
	indent := strings.Repeat(" ", max(width-lipgloss.Width(strings.Join(lines, "\n")), 0)/2)
	return strings.Repeat("\n", max(height-len(lines), 0)*2/5) + indent + strings.Join(lines, "\n"+indent)
}

// SpinnerInterval is how often the root redraws while a pane is busy.
const SpinnerInterval = 100 * time.Millisecond

// Spinner is the current frame of the busy mark, unstyled.
func Spinner() string {
	frames := spinner.MiniDot.Frames
	return frames[time.Now().UnixNano()/int64(SpinnerInterval)%int64(len(frames))]
}

// Gutter is the two cells before a list's row, which mark the selected one.
func Gutter(selected bool) string {
	if selected {
		return theme.Accent.Render("▌") + " "
	}
	return "  "
}

func Bar(done, total, width int) string {
	filled := min(width*done/max(total, 1), width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}
