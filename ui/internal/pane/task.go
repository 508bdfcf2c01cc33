package pane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// Task owns a pane's running request. Starting another cancels it, and its late replies are dropped.
type Task struct {
	current *run
}

type run struct {
	cancel  context.CancelFunc
	replies chan reply
	done    <-chan struct{}
}

// reply is what the program loop carries between a Task's worker and its pane.
type reply struct {
	run  *run
	msg  tea.Msg
	last bool
}

// Start runs work off the update loop. What it sends, and then what it returns, come back through
// Receive in order. The work must not touch the pane.
func (t *Task) Start(work func(ctx context.Context, send func(tea.Msg)) tea.Msg) tea.Cmd {
	t.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	r := &run{cancel: cancel, replies: make(chan reply, 64), done: ctx.Done()}
	t.current = r
	send := func(msg tea.Msg, last bool) {
		select {
		case r.replies <- reply{run: r, msg: msg, last: last}:
		case <-r.done:
		}
	}
	// The work is a command, not a bare goroutine, so that a panic in it restores the terminal.
	return tea.Batch(r.next, func() tea.Msg {
		result := work(ctx, func(msg tea.Msg) { send(msg, false) })
		send(result, true)
		return nil
	})
}

func (r *run) next() tea.Msg {
	select {
	case msg := <-r.replies:
		return msg
	case <-r.done:
		return nil
	}
}

// Receive unwraps msg if it is from the running work, and returns the command that waits for more.
// For any other message it returns nil, nil.
func (t *Task) Receive(msg tea.Msg) (tea.Msg, tea.Cmd) {
	r, ok := msg.(reply)
	if !ok || r.run != t.current {
		return nil, nil
	}
	if r.last {
		t.Cancel()
		return r.msg, nil
	}
	return r.msg, r.run.next
}

func (t *Task) Running() bool { return t.current != nil }

// Cancel ends the work under way, and reports whether there was any.
func (t *Task) Cancel() bool {
	running := t.Running()
	if running {
		t.current.cancel()
		t.current = nil
	}
	return running
}
