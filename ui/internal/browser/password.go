package browser

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/ui/internal/keymap"
	"forage/ui/internal/widgets"
)

var unlockKey = keymap.Key("enter", "open", "enter")

func newPasswordBox() *widgets.Input {
	box := widgets.NewInput("Password")
	box.Mask()
	box.Focus()
	return &box
}

// locked reports whether the page in front is waiting for its password.
func (b *Browser) locked() bool { return b.load != nil && b.load.password != nil }

func (b *Browser) typePassword(msg tea.KeyMsg) tea.Cmd {
	box := b.load.password
	if !keymap.Matches(msg, unlockKey) {
		box.Type(msg)
		return nil
	}
	if box.Value() == "" {
		return nil
	}
	b.load.visit.password = box.Value()
	return b.Reload(false)
}

func (b *Browser) passwordMessage() widgets.Message {
	message := widgets.Message{
		Title: "This PDF needs a password", Body: "Neither the password nor the text is stored.",
		Input: b.load.password, Next: b.Keys(),
	}
	if b.load.visit.password != "" {
		message.Title, message.Failed = "That password is wrong. Try again.", true
	}
	return message
}
