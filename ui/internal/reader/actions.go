package reader

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
	"forage/settings/atomicfile"
	"forage/ui/internal/editor"
	"forage/ui/internal/pane"
	"forage/ui/internal/typeset"
)

// address is the chosen link's, else the document's.
func (m *Model) address() string {
	if target, found := m.ChosenLink(); found {
		return target
	}
	return m.doc().URL
}

// excerpt is the selection, else the page, as other programs want it: code bare, and prose as Markdown.
func (m *Model) excerpt() (text, what string) {
	if code, ok := m.selectedCode(); ok {
		if typed := typedPart(code); typed != code {
			return typed, "the code without its prompts"
		}
		return code, "the code"
	}
	if text, _, ok := m.Selection(); ok {
		return m.doc().standalone(text), "the passage"
	}
	return m.doc().whole(), "the page"
}

func (m *Model) copyChoice() tea.Cmd {
	switch {
	case m.mode == selecting:
		text, what := m.excerpt()
		m.mode = reading
		return Copy(text, what)
	case m.link.chosen:
		return Copy(m.address(), "the link")
	case m.doc().hasAddress():
		return Copy(m.address(), "the page's address")
	}
	return m.copyAll()
}

func (m *Model) copyAll() tea.Cmd { return Copy(m.doc().whole(), "the whole text") }

// copyPlain copies the selection, else the page, as it reads.
func (m *Model) copyPlain() tea.Cmd {
	if m.mode != selecting {
		pieces := typeset.Parse(m.index.source, typeset.Cursor{}, typeset.Options{})
		return func() tea.Msg { return Copy(typeset.PlainText(pieces), "the page as plain text")() }
	}
	text, isCode := m.selectedCode()
	if !isCode {
		var pieces []*typeset.Piece
		for _, p := range m.selectedPieces() {
			pieces = append(pieces, p.Piece)
		}
		text = typeset.PlainText(slices.Values(pieces))
	}
	m.mode = reading
	return Copy(text, "the passage as plain text")
}

func (m *Model) edit() tea.Cmd {
	text, _ := m.excerpt()
	extension := "md"
	if _, isCode := m.selectedCode(); isCode {
		extension = m.selectedPieces()[0].Extension()
	} else if m.doc().IsPlain() {
		extension = "txt"
	}
	m.mode = reading
	return editor.View(strings.TrimRight(text, "\n")+"\n", extension)
}

func (m *Model) pin(withNote bool) tea.Cmd {
	doc := m.doc()
	pin := pane.PinMsg{Kind: "page", URL: doc.URL, Title: doc.Title, Audience: doc.Audience, Stored: doc.Stored, WithNote: withNote}
	switch {
	case m.mode == selecting:
		text, where, _ := m.Selection()
		pin.Kind, pin.Text, pin.Offset, m.mode = "passage", text, where.Start, reading
		whole := *doc
		pin.Locate = func() library.Place { return whole.placeOf(where.Start) }
	case doc.Answer != nil:
		pin = *doc.Answer
		pin.WithNote = withNote
	case !doc.hasAddress():
		pin.Kind, pin.Text = "answer", doc.export(doc.Text)
	}
	return pane.Send(pin)
}

func (m *Model) askToSave() tea.Cmd {
	doc := *m.doc()
	return pane.Send(pane.PromptMsg{Label: "Save as", Value: doc.slug() + ".md", Submit: func(typed string) tea.Cmd {
		return func() tea.Msg { return save(doc, typed) }
	}})
}

// save writes the document to a new file, and asks before it replaces one.
func save(doc Content, typed string) tea.Msg {
	path, err := savePath(doc, typed)
	if err != nil {
		return saved(path, err)
	}
	text := strings.TrimRight(doc.whole(), "\n") + "\n"
	if doc.hasAddress() {
		text += "\nSource: <" + clean.Line(doc.URL) + ">\n"
	}
	text = wire.MaskCredentialsInProse(text)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return pane.ConfirmMsg{Question: clean.Line(filepath.Base(path)) + " exists. Replace it?", Yes: func() tea.Cmd {
			return func() tea.Msg { return saved(path, atomicfile.Write(path, strings.NewReader(text))) }
		}}
	}
	if err == nil {
		_, err = file.WriteString(text)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(path)
		}
	}
	return saved(path, err)
}

// savePath reads a path as a shell would. A folder, or nothing, gets the suggested name.
func savePath(doc Content, typed string) (string, error) {
	path := settings.ExpandHome(strings.Trim(strings.TrimSpace(typed), `"'`))
	if info, err := os.Stat(path); path == "" || os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir() {
		path = filepath.Join(path, doc.slug()+".md")
	}
	return filepath.Abs(path)
}

func saved(path string, err error) pane.NoticeMsg {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return pane.Failure(fmt.Errorf("Not saved: %w. Press %s to try another path than %s", err, keys.save.Label(), clean.Line(path)))
	}
	return pane.NoticeMsg{Text: "Saved " + clean.Line(path)}
}
