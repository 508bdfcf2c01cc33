package editor

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
)

// maxLines is the text area's own limit, beyond which it would drop lines in silence.
const maxLines = 10000

// unusedRow marks the text area's rows below the text. No cleaned text holds it.
const unusedRow = '\x00'

// The keys of a Box. Enter is its host's, and saves.
var (
	NewlineKey  = keymap.Key("alt+enter", "new line", "alt+enter", "ctrl+j")
	ExternalKey = keymap.Key("alt+e", "$EDITOR", "alt+e")
)

// Box is a text box of many lines.
type Box struct {
	area textarea.Model
	// text is exact until the first edit; the area itself turns tabs into spaces.
	text string
	size [2]int
}

// NewBox returns a focused box that holds text. Its cursor does not blink, so an idle app stays idle.
func NewBox(text string) *Box {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxHeight, area.MaxWidth = "", false, 0, 0
	area.FocusedStyle, area.Cursor.Style = textarea.Style{}, theme.Accent
	area.EndOfBufferCharacter = unusedRow
	area.Cursor.SetMode(cursor.CursorStatic)
	area.KeyMap.Paste.SetEnabled(false) // the terminal's own paste also works over SSH
	area.Focus()
	b := &Box{area: area, text: clean.Text(text)}
	b.area.SetValue(b.text)
	return b
}

// Text is what the box holds, without blank lines around it.
func (b *Box) Text() string { return clean.Paragraphs(b.text) }

// TooLong reports whether the text can be changed only in the user's editor.
func (b *Box) TooLong() bool { return strings.Count(b.text, "\n") >= maxLines }

// Type applies a key or a paste.
func (b *Box) Type(msg tea.KeyMsg) {
	before := b.area.Value()
	switch {
	case b.TooLong():
		return
	case keymap.Matches(msg, NewlineKey):
		b.area.InsertRune('\n')
	case msg.Type == tea.KeyTab:
		b.area.InsertRune('\t')
	case msg.Type == tea.KeyRunes && !msg.Alt:
		typed := clean.Text(string(msg.Runes))
		if strings.Count(b.text+typed, "\n") >= maxLines {
			b.text += typed
			return
		}
		b.area.InsertString(typed)
	default:
		b.area, _ = b.area.Update(msg)
	}
	if after := b.area.Value(); after != before {
		b.text = after
	}
}

// Rows draws as many rows as the text needs, up to height, scrolled to show the cursor.
func (b *Box) Rows(width, height int) []string {
	if b.TooLong() {
		return []string{
			theme.Muted.Render("Too long to show. Press " + ExternalKey.Label() + " to edit it, or enter to save it."),
		}
	}
	if b.size != [2]int{width, height} {
		b.resize(width, height)
	}
	// The area scrolls only on an update, and only within what it has drawn.
	_ = b.area.View()
	b.area, _ = b.area.Update(nil)
	return slices.DeleteFunc(strings.Split(b.area.View(), "\n"), func(row string) bool {
		return strings.ContainsRune(row, unusedRow)
	})
}

// resize sets the text again, since nothing else has the area scroll back when it has more room.
func (b *Box) resize(width, height int) {
	line, at := b.area.Line(), b.area.LineInfo()
	b.size = [2]int{width, height}
	b.area.SetWidth(width)
	b.area.SetHeight(height)
	b.area.SetValue(b.area.Value())
	for b.area.Line() > line {
		b.area.CursorStart()
		b.area.CursorUp()
	}
	b.area.SetCursor(at.StartColumn + at.ColumnOffset)
}
