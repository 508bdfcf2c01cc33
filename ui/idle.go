package ui

import (
	"reflect"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	framesPerSecond = 120
	// restAfter is long enough for the last frame to have been flushed.
	restAfter = 300 * time.Millisecond
)

// resting lets an idle app use no CPU. Bubble Tea v1 wakes for every frame whether or not there
// is one, and has no option to stop that, so this pauses its ticker between bursts of messages.
type resting struct {
	tea.Model
	program *tea.Program

	mu     sync.Mutex
	ticker *time.Ticker
	rest   *time.Timer
	// lastView is zero while the ticker is paused.
	lastView time.Time
}

func (r *resting) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	r.Model, cmd = r.Model.Update(msg)
	return r, cmd
}

func (r *resting) View() string {
	defer r.wake()
	return r.Model.View()
}

func (r *resting) wake() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ticker == nil {
		if r.ticker = frameTicker(r.program); r.ticker == nil {
			return
		}
		r.rest = time.AfterFunc(restAfter, r.pause)
	}
	if r.lastView.IsZero() {
		r.ticker.Reset(time.Second / framesPerSecond)
	}
	r.lastView = time.Now()
	r.rest.Reset(restAfter)
}

func (r *resting) pause() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.lastView) >= restAfter {
		r.ticker.Stop()
		r.lastView = time.Time{}
	}
}

// frameTicker is nil if a version of Bubble Tea keeps it elsewhere; the app then merely never rests.
func frameTicker(program *tea.Program) *time.Ticker {
	renderer := reflect.ValueOf(program).Elem().FieldByName("renderer")
	if renderer.Kind() != reflect.Interface || renderer.Elem().Kind() != reflect.Pointer {
		return nil
	}
	ticker := renderer.Elem().Elem().FieldByName("ticker")
	if !ticker.IsValid() || ticker.Type() != reflect.TypeFor[*time.Ticker]() {
		return nil
	}
	return (*time.Ticker)(ticker.UnsafePointer())
}
