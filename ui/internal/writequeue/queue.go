// Package writequeue saves in order, off the update loop.
package writequeue

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/wire"
	"forage/ui/internal/pane"
)

// Queue runs writes one at a time, in the order that they were asked for, and finishes them even if the app quits.
type Queue struct {
	// pending is the writes whose results have not been acted on.
	pending []*write
}

type write struct {
	over   chan struct{}
	result Result
}

type Result struct {
	// Notice is shown after a success, and Err after a failure.
	Notice string
	Err    error
	// Then, if set, runs in the update loop after a success, and Otherwise after a failure.
	Then, Otherwise func() tea.Cmd
}

type writtenMsg struct{}

// Add queues a write, which runs off the update loop and must not touch a pane.
func (q *Queue) Add(do func() Result) tea.Cmd {
	var before *write
	if len(q.pending) > 0 {
		before = q.pending[len(q.pending)-1]
	}
	w := &write{over: make(chan struct{})}
	q.pending = append(q.pending, w)
	// A command might never be run, if the next key quits.
	go func() {
		defer close(w.over)
		defer func() {
			if cause := recover(); cause != nil {
				w.result.Err = fmt.Errorf("Not saved. %w", wire.Bug(cause))
			}
		}()
		if before != nil {
			<-before.over
		}
		w.result = do()
	}()
	return func() tea.Msg {
		<-w.over
		return writtenMsg{}
	}
}

// Busy reports whether any write's result has yet to be handled.
func (q *Queue) Busy() bool { return len(q.pending) > 0 }

// Update acts on the results of the writes that are over, in order.
func (q *Queue) Update(msg tea.Msg) tea.Cmd {
	if _, ok := msg.(writtenMsg); !ok {
		return nil
	}
	var cmds []tea.Cmd
	for q.Busy() && q.pending[0].isOver() {
		result := q.pending[0].result
		q.pending = q.pending[1:]
		cmds = append(cmds, result.act())
	}
	return tea.Batch(cmds...)
}

// Drain runs after the app has closed. It waits for every write, and for those that their results lead to.
func (q *Queue) Drain() {
	for q.Busy() {
		<-q.pending[0].over
		q.Update(writtenMsg{})
	}
}

func (w *write) isOver() bool {
	select {
	case <-w.over:
		return true
	default:
		return false
	}
}

func (w Result) act() tea.Cmd {
	var told tea.Cmd
	next := w.Then
	if w.Err != nil {
		told, next = pane.Send(pane.Failure(w.Err)), w.Otherwise
	} else if w.Notice != "" {
		told = pane.Send(pane.NoticeMsg{Text: w.Notice})
	}
	if next == nil {
		return told
	}
	return tea.Batch(told, next())
}
