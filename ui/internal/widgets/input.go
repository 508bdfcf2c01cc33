package widgets

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/providers/clean"
	"forage/ui/internal/theme"
)

// Input is a one-line text box.
type Input struct {
	textinput.Model
	// selected means that typing replaces the text, as in a browser's address bar.
	selected bool
}

// NewInput returns a box without the focus. Its cursor does not blink, so an idle app stays idle.
func NewInput(placeholder string) Input {
	box := textinput.New()
	box.Prompt, box.Placeholder = "", placeholder
	box.PlaceholderStyle, box.Cursor.Style = theme.Muted, theme.Accent
	box.Cursor.SetMode(cursor.CursorStatic)
	box.KeyMap.Paste.SetEnabled(false) // the terminal's own paste also works over SSH
	return Input{Model: box}
}

// Mask shows a dot for each character, for a secret.
func (in *Input) Mask() { in.EchoMode, in.EchoCharacter = textinput.EchoPassword, '•' }

// Type applies a key or a paste.
func (in *Input) Type(msg tea.KeyMsg) {
	if in.selected && (msg.Type == tea.KeyRunes && !msg.Alt || msg.Type == tea.KeyBackspace) {
		in.SetValue("")
	}
	in.selected = false
	if msg.Type == tea.KeyRunes {
		text := clean.Text(string(msg.Runes))
		if msg.Paste {
			text = strings.Trim(text, "\n")
		}
		// A burst such as "up" or "end" is text, but the box would match it against its key names.
		msg.Runes, msg.Paste = []rune(text), !msg.Alt
	}
	in.Model, _ = in.Update(msg)
}

// Set replaces the text, with the cursor at its end.
func (in *Input) Set(text string) {
	in.SetValue(clean.Line(text))
	in.CursorEnd()
	in.selected = false
}

// Edit focuses the box with text selected: a letter replaces it, while a space or an arrow keeps it.
func (in *Input) Edit(text string) {
	in.Set(text)
	in.Focus()
	in.selected = true
}

func (in *Input) Text() string { return strings.TrimSpace(in.Value()) }

// Render draws the prompt mark and the text in exactly width cells, scrolled to show the cursor.
func (in *Input) Render(width int) string {
	mark := theme.Faint.Render("› ")
	if in.Focused() {
		mark = theme.Selected.Render("› ")
	}
	box, room := in.Model, max(width-2, 1)
	if box.Value() == "" {
		box.Placeholder = ClipWords(box.Placeholder, room)
		box.Width = max(room, len(box.Placeholder))
		return Pad(mark+strings.TrimRight(ansi.Truncate(box.View(), room, ""), " "), width)
	}
	if in.selected && in.Focused() {
		box.TextStyle = theme.Plain.Reverse(true)
	}
	view := box.View()
	beforeCursor := ansi.StringWidth(string([]rune(box.Value())[:box.Position()]))
	if hidden := beforeCursor + 2 - room; in.Focused() && hidden > 0 {
		view = ansi.TruncateLeft(view, hidden+1, "…")
	}
	return Pad(mark+view, width)
}
