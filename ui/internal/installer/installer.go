// Package installer offers the model that finds by meaning, downloads it and removes it, whichever pane is in front.
package installer

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/meaning"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
)

// Key takes the offer, or stops the download. It is no letter, so that what is being typed cannot start one.
var Key = keymap.Action("app.install_model", "ctrl+x", "install the model that finds by meaning", "ctrl+x")

// Installer is the app's one way to the model's files.
type Installer struct {
	engine *engine.Engine
	// status is as last checked; its State is empty until then.
	status   engine.ModelStatus
	progress meaning.Progress
	// considered is set once words have failed in this run.
	considered bool
	banner     banner

	download, check pane.Task
}

type (
	offerMsg     struct{}
	installedMsg struct{ err error }
	removedMsg   struct{ pane.NoticeMsg }
)

func New(e *engine.Engine) *Installer { return &Installer{engine: e} }

// Update takes every message but keys and the mouse.
func (in *Installer) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case pane.WordsFailedMsg:
		return in.consider()
	case offerMsg:
		if !in.Running() {
			in.banner = offering
		}
	case removedMsg:
		return tea.Batch(pane.Send(msg.NoticeMsg), in.Check())
	}
	if reply, _ := in.check.Receive(msg); reply != nil {
		in.status = reply.(engine.ModelStatus)
	}
	reply, next := in.download.Receive(msg)
	switch reply := reply.(type) {
	case meaning.Progress:
		in.progress = reply
	case installedMsg:
		return in.finish(reply.err)
	}
	return next
}

func (in *Installer) consider() tea.Cmd {
	if in.considered {
		return nil
	}
	in.considered = true
	return func() tea.Msg {
		if in.engine.ShouldOfferModel() {
			return offerMsg{}
		}
		return nil
	}
}

// Press does what Key stands for just now. Away from the offer, it asks first.
func (in *Installer) Press() tea.Cmd {
	switch {
	case in.Running():
		return in.Stop()
	case in.banner == offering:
		return in.start()
	}
	in.Dismiss()
	return func() tea.Msg {
		if in.engine.HasModel() {
			return pane.NoticeMsg{Text: "The model is installed. " + pane.Settings.WithKey() + " can remove it."}
		}
		return in.question()
	}
}

// Ask starts the download if the user agrees.
func (in *Installer) Ask() tea.Cmd { return pane.Send(in.question()) }

func (in *Installer) question() pane.ConfirmMsg {
	return pane.ConfirmMsg{
		Question: "Download the model that finds by meaning (" + engine.ModelSize() + ")?", Yes: in.start,
	}
}

func (in *Installer) start() tea.Cmd {
	in.progress, in.banner = meaning.Progress{Total: meaning.Size()}, downloading
	e := in.engine
	return in.download.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		shown := ""
		_, err := e.InstallModel(ctx, func(progress meaning.Progress) {
			if text := describe(progress); text != shown { // each message redraws the screen
				shown = text
				send(progress)
			}
		})
		return installedMsg{err}
	})
}

func (in *Installer) finish(err error) tea.Cmd {
	if err != nil {
		in.Dismiss()
		return tea.Batch(pane.Fail("The model was not installed. %w", err), in.Check())
	}
	in.status.State, in.status.Detail, in.banner = engine.ModelInstalled, "", installed
	return tea.Batch(pane.Send(pane.ModelInstalledMsg{}), in.Check())
}

// Stop ends the download, if there is one.
func (in *Installer) Stop() tea.Cmd {
	if !in.download.Cancel() {
		return nil
	}
	in.banner = stopped
	return in.Check()
}

// Remove deletes the model's files.
func (in *Installer) Remove() tea.Cmd {
	return func() tea.Msg {
		message, err := in.engine.RemoveModel()
		if err != nil {
			return removedMsg{pane.Failure(err)}
		}
		return removedMsg{pane.NoticeMsg{Text: message}}
	}
}

// Check brings Status up to date, off the update loop.
func (in *Installer) Check() tea.Cmd {
	e := in.engine
	return in.check.Start(func(context.Context, func(tea.Msg)) tea.Msg { return e.ModelStatus() })
}

func (in *Installer) Status() engine.ModelStatus { return in.status }

func (in *Installer) Running() bool { return in.download.Running() }
