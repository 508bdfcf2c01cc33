package librarypane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/export"
	"forage/engine/library"
	"forage/settings"
	"forage/settings/atomicfile"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

func (p *Pane) copyBrief(session library.Session) tea.Cmd {
	store := p.store
	return func() tea.Msg {
		var text strings.Builder
		if err := export.Brief(context.Background(), store.History, &text, session); err != nil {
			return pane.Failure(fmt.Errorf("Not copied. %w", err))
		}
		return reader.Copy(text.String(), "the brief")()
	}
}

// export asks where to write all of a session, or only its brief.
func (p *Pane) export(session library.Session, brief bool) tea.Cmd {
	job := exportJob{store: p.store, env: p.engine.Env(), session: session, brief: brief}
	label := "Export as (.md or .json)"
	suggested := strings.NewReplacer(" ", "-", "/", "-", `\`, "-", ":", "-").Replace(session.Name)
	if brief {
		label, suggested = "Save the brief as", suggested+"-brief"
	}
	suggested += ".md"
	return pane.Send(pane.PromptMsg{Label: label, Value: suggested, Submit: func(typed string) tea.Cmd {
		return func() tea.Msg {
			path := job.env.ExpandHome(strings.Trim(typed, `"'`))
			if file, err := os.Stat(path); path == "" || err == nil && file.IsDir() {
				path = filepath.Join(path, suggested)
			}
			save := func() tea.Msg { return job.writeTo(path) }
			if _, err := os.Stat(path); err != nil {
				return save()
			}
			return pane.ConfirmMsg{Question: filepath.Base(path) + " exists. Replace it?", Yes: func() tea.Cmd { return save }}
		}
	}})
}

type exportJob struct {
	store   library.Services
	env     settings.Env
	session library.Session
	brief   bool
}

func (j exportJob) writeTo(path string) pane.NoticeMsg {
	write, what, key := export.Markdown, j.session.Name, keys.export
	switch asJSON := strings.EqualFold(filepath.Ext(path), ".json"); {
	case j.brief && asJSON:
		return pane.Failure(fmt.Errorf("Not exported: the brief is Markdown. Press %s for JSON.", keys.export.How()))
	case j.brief:
		write, what, key = export.Brief, "the brief of "+what, keys.save
	case asJSON:
		write = export.JSON
	}
	if _, err := os.Stat(filepath.Dir(path)); errors.Is(err, os.ErrNotExist) {
		return pane.Failure(fmt.Errorf("Not exported: there is no folder %s. Press %s to try another path.",
			filepath.Dir(path), key.How()))
	}
	text, out := io.Pipe()
	defer text.Close()
	go func() { out.CloseWithError(write(context.Background(), j.store.History, out, j.session)) }()
	if err := atomicfile.Write(path, text); err != nil {
		return pane.Failure(fmt.Errorf("Not exported (%w). Press %s to try another path.", err, key.How()))
	}
	absolute, _ := filepath.Abs(path)
	return pane.NoticeMsg{Text: "Exported " + what + " to " + j.env.ShortPath(absolute)}
}
