package pane

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/wire"
)

func Send(msg tea.Msg) tea.Cmd { return func() tea.Msg { return msg } }

// NoticeMsg shows a line in the footer until the next key.
type NoticeMsg struct {
	Text   string
	Failed bool
}

// Notice reports something done.
func Notice(format string, args ...any) tea.Cmd {
	return Send(NoticeMsg{Text: fmt.Sprintf(format, args...)})
}

// Fail is Notice for something that went wrong.
func Fail(format string, args ...any) tea.Cmd { return Send(Failure(fmt.Errorf(format, args...))) }

func Failure(err error) NoticeMsg { return NoticeMsg{Text: err.Error(), Failed: true} }

// PromptMsg asks for text in the footer. Esc drops it without calling Submit.
type PromptMsg struct {
	Label, Value string
	// Multiline asks in a box of many lines, which can hand over to the user's editor.
	Multiline bool
	// SubmitOnQuit keeps what is being typed if the app is quit.
	SubmitOnQuit bool
	// Submit runs in the update loop.
	Submit func(text string) tea.Cmd
}

// ConfirmMsg asks a yes-or-no question in the footer.
type ConfirmMsg struct {
	Question string
	// Yes runs in the update loop.
	Yes func() tea.Cmd
}

// GoToMsg brings a pane to the front. Input, if any, is for that pane to act on:
// a query, a URL, a question, or a section of the settings.
type GoToMsg struct {
	Pane  ID
	Input string
}

// SettingsChangedMsg says that a setting or key was saved.
type SettingsChangedMsg struct{}

// SessionMsg names the research session in use, for the tab bar.
type SessionMsg struct{ Name string }

// PinMsg asks the library to keep something in the current session.
type PinMsg struct {
	// Kind is "result", "page", "passage" or "answer".
	Kind       string
	URL, Title string
	// Text is the snippet, the passage or the answer.
	Text string
	// Offset is where a passage starts in its page.
	Offset int
	// Stored is the library's copy of the page that is being read, which may be older than the latest, or trimmed since.
	Stored *library.Item
	// Answer is the library's copy of a pinned answer, which has its sources.
	Answer library.Receipt
	// Locate, if set, finds a passage's place in its page. It is too slow for the update loop.
	Locate func() library.Place
	// Audience says who may see it.
	Audience wire.Audience
	// WithNote asks the user for a note to go with it.
	WithNote bool
}

// AskMsg brings the Codex pane to the front, ready for a question.
type AskMsg struct {
	// About, if set, is to be sent with the question. WholeBytes is its size before it was cut to fit.
	About      *library.Quote
	WholeBytes int
	// FollowUp, if set, is a stored answer whose conversation the question continues.
	FollowUp library.Receipt
	// From is the pane that was in front. The root sets it.
	From ID
}

// BriefMsg asks the library to show the current session's brief.
type BriefMsg struct {
	// From is the pane that was in front.
	From ID
}

// ResumeMsg asks the library to switch to a session.
type ResumeMsg struct{ Session string }

// KeepMsg asks the library to offer to keep a page's site, as a collection.
type KeepMsg struct{ URL string }

// WordsFailedMsg says that a question found no good match by its words. With no model, the app offers it, once.
type WordsFailedMsg struct{}

// ModelInstalledMsg says that the model can now be used. A pane whose question failed by words asks it again.
type ModelInstalledMsg struct{}
