package ui

import (
	"reflect"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	framesPerSecond = 120
	// idleAfter is long enough for the last frame to have been flushed.
	idleAfter = 300 * time.Millisecond
)

// idleModel lets an idle app use no CPU. Bubble Tea v1 wakes for every frame whether or not there
// is one, and has no option to stop that, so this pauses its ticker between bursts of messages.
type idleModel struct {
	tea.Model
	program *tea.Program

	mu        sync.Mutex
	ticker    *time.Ticker
	idleTimer *time.Timer
	// lastView is zero while the ticker is paused.
	lastView time.Time
}

func (m *idleModel) Update(msg tea.Msg) (_ tea.Model, cmd tea.Cmd) {
	m.Model, cmd = m.Model.Update(msg)
	return m, cmd
}

func (m *idleModel) View() string {
	defer m.wake()
	return m.Model.View()
}

func (m *idleModel) wake() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ticker == nil {
		m.ticker = frameTicker(m.program)
		if m.ticker == nil {
			return
		}
		m.idleTimer = time.AfterFunc(idleAfter, m.pause)
	}
	if m.lastView.IsZero() {
		m.ticker.Reset(time.Second / framesPerSecond)
	}
	m.lastView = time.Now()
	m.idleTimer.Reset(idleAfter)
}

func (m *idleModel) pause() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.lastView) >= idleAfter {
		m.ticker.Stop()
		m.lastView = time.Time{}
	}
}

// frameTicker is nil if a version of Bubble Tea keeps it elsewhere; the app then merely never stops waking.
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
