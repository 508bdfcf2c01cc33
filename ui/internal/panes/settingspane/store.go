package settingspane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/writequeue"
)

// snapshot is the settings as last read from disk. The screens draw from it alone.
type snapshot struct {
	loaded     bool
	setup      engine.Setup
	setupErr   error
	codex      settings.Codex
	codexErr   error
	account    string
	accountErr error
	programs   []row
}

// store keeps the snapshot in step with the files. One change is made at a time, and input waits
// for it, so that every key acts on the result of the one before.
type store struct {
	snapshot
	writes     writequeue.Queue
	typedAhead []tea.Msg
	// keyring is a separate task because it may wait for the user, and can be cancelled.
	keyring pane.Task
	// pending is a command left by a change's then callback, for accept to return.
	pending tea.Cmd
}

// change is work on the files.
type change struct {
	// apply runs off the update loop; nil only reads the files again.
	apply func() (message string, err error)
	// then, if set, runs in the update loop after a success.
	then func()
}

type saved struct {
	change
	snapshot
	// left is where the pane was last left.
	left    place
	message string
	err     error
}

func (c change) run(e *engine.Engine, caller engine.Caller) saved {
	s := saved{change: c, snapshot: snapshot{loaded: true}}
	if c.apply != nil {
		s.message, s.err = c.apply()
	}
	s.setup, s.setupErr = e.Setup()
	s.codex, s.codexErr = settings.LoadCodex(caller.Project)
	account, err := engine.CodexAccount(caller)
	s.account, s.accountErr = account.String(), err
	s.programs = programRows(e.Env())
	s.left = readPlace(e.Env())
	return s
}

func (p *Pane) reload() tea.Cmd { return p.start(change{}) }

// save makes a change whose result shows in its row.
func (p *Pane) save(write func() error, then func()) tea.Cmd {
	return p.start(change{func() (string, error) { return "", write() }, then})
}

func (p *Pane) start(c change) tea.Cmd {
	if p.writes.Busy() {
		p.typedAhead = append(p.typedAhead, c)
		return nil
	}
	e, caller := p.engine, p.caller
	return p.writes.Add(func() writequeue.Result {
		result := c.run(e, caller)
		return writequeue.Result{Then: func() tea.Cmd { return p.finishSave(result) }}
	})
}

func (p *Pane) finishSave(result saved) tea.Cmd {
	cmds := []tea.Cmd{p.accept(result)}
	for !p.writes.Busy() && len(p.typedAhead) > 0 {
		next := p.typedAhead[0]
		p.typedAhead = p.typedAhead[1:]
		if c, isChange := next.(change); isChange {
			cmds = append(cmds, p.start(c))
		} else {
			cmds = append(cmds, p.input(next))
		}
	}
	return tea.Batch(cmds...)
}

func (p *Pane) accept(result saved) tea.Cmd {
	if !p.loaded {
		p.returnTo(result.left)
	}
	p.snapshot = result.snapshot
	var changed, notice tea.Cmd
	if result.apply != nil {
		changed = pane.Send(pane.SettingsChangedMsg{})
	}
	if result.err != nil {
		p.problem = result.err.Error()
		return changed
	}
	if result.then != nil {
		result.then()
	}
	if result.message != "" {
		notice = pane.Notice("%s", result.message)
	}
	pending := p.pending
	p.pending = nil
	return tea.Batch(changed, notice, pending)
}

// saveKeys makes a change that may open the keyring.
func (p *Pane) saveKeys(apply func(context.Context) (string, error), then func()) tea.Cmd {
	return p.keyring.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		message, err := apply(settings.AllowPrompt(ctx))
		return change{func() (string, error) { return message, err }, then}
	})
}

// Finish completes the changes that were asked for just before the program ended.
func (p *Pane) Finish() {
	p.writes.Drain()
	p.savePlace(true)
	p.places.writes.Drain()
}

func failureNote(err error) []note {
	if err == nil {
		return nil
	}
	return []note{{text: err.Error(), style: theme.Bad}}
}

func confirm(question string, yes func() tea.Cmd) tea.Cmd {
	return pane.Send(pane.ConfirmMsg{Question: question, Yes: yes})
}
