package settingspane

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var saveKey = keymap.Key("enter", "save", "enter")

// editor takes a list's place while one value is typed. It stays open, with the text, if the save fails.
type editor struct {
	title, about string
	input        widgets.Input
	submit       func(text string) tea.Cmd
	pasteError   string
}

func newEditor(title, about, placeholder, text string, submit func(string) tea.Cmd) *editor {
	e := &editor{title: title, about: about, input: widgets.NewInput(placeholder), submit: submit}
	e.input.Focus()
	e.input.Set(text)
	return e
}

func (e *editor) name() string           { return e.title }
func (e *editor) keys() []keymap.Binding { return []keymap.Binding{saveKey} }

func (e *editor) update(msg tea.Msg) tea.Cmd {
	typed, isKey := msg.(tea.KeyMsg)
	if !isKey {
		return nil
	}
	e.pasteError = ""
	if keymap.Matches(typed, saveKey) {
		return e.submit(e.input.Text())
	}
	if typed.Paste && e.input.EchoMode == textinput.EchoPassword {
		// Behind the mask, nobody would see that too much had been copied.
		text := strings.TrimSpace(string(typed.Runes))
		if strings.ContainsAny(text, "\r\n") {
			e.pasteError = "That paste has several lines. Copy the key again, on its own."
			return nil
		}
		typed.Runes = []rune(text)
	}
	e.input.Type(typed)
	return nil
}

func (e *editor) view(width, _ int, problem string) []string {
	head := renderNotes([]note{{text: problem, style: theme.Bad}, {text: e.pasteError, style: theme.Bad}}, width)
	if len(head) > 0 {
		head = append(head, "")
	}
	return slices.Concat(head, []string{e.input.Render(width), ""}, paragraph(e.about, width, theme.Muted))
}
