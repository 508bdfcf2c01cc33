// Package ui is the full-screen app: a tab bar, one pane at a time, and a footer.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/ui/internal/theme"
)

type Options struct {
	Caller engine.Caller
	// Pane is the one in front: "search" (the default), "fetch", "codex", "library" or "settings".
	Pane string
	// Input is for that pane to act on: a query, a URL, a question, or a section of the settings.
	Input string
	// Latest, if its ID is set, is a session whose latest entry the Library pane opens.
	Latest library.Session
	// BriefFile, if set, receives a cited brief of what was pinned, on exit.
	BriefFile string
}

// Run shows the app on the terminal until the user quits or ctx ends.
func Run(ctx context.Context, e *engine.Engine, options Options) error {
	theme.Detect()
	a := New(e, options)
	a.terminal.Attach(os.Stdout, os.Getenv)
	return a.runProgram(ctx, options.BriefFile)
}

func (a *App) runProgram(ctx context.Context, briefFile string) error {
	a.closing = ctx.Done()
	model := &idleModel{Model: a}
	model.program = tea.NewProgram(model, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler(),
		tea.WithFPS(framesPerSecond), tea.WithFilter(a.beforeQuit))
	defer context.AfterFunc(ctx, model.program.Quit)()
	_, err := model.program.Run()
	a.finish()
	if errors.Is(err, tea.ErrProgramPanic) {
		err = errors.New("forage hit a bug and had to stop. What you searched, read and pinned is in the library. " +
			"Please report the trace above.")
	}
	if brief := a.pins.Brief(); briefFile != "" && brief != "" {
		if failure := os.WriteFile(briefFile, []byte(brief), 0o600); failure != nil {
			return fmt.Errorf("The brief was not written (%w). The pins are in the library.", failure)
		}
	}
	return err
}

// beforeQuit does what needs the app's screen, which is gone once the program has ended.
func (a *App) beforeQuit(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, quits := msg.(tea.QuitMsg); quits {
		a.pictures.Close()
	}
	return msg
}

// finish saves what was still to be saved when the app closed.
func (a *App) finish() {
	a.footer.submitOnQuit()
	a.model.Stop()
	a.settings.Finish()
	a.pages.Close()
	a.library.Quit()
	a.writes.Drain()
	a.footer.removeDraft() // only now, in case the process is killed before the note is stored
	a.library.InFront(false)
}
