package reader

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
	"forage/settings/atomicfile"
	"forage/ui/internal/pane"
)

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
	path := settings.Env{}.ExpandHome(strings.Trim(strings.TrimSpace(typed), `"'`))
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
		return pane.Failure(fmt.Errorf("Not saved: %w. Press %s to try another path than %s", err, keys.save.Label(),
			clean.Line(path)))
	}
	return pane.NoticeMsg{Text: "Saved " + clean.Line(path)}
}
