// Package librarypane is the Library pane.
package librarypane

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
)

// Pane is the Library pane.
type Pane struct{}

// New returns the pane.
func New(e *engine.Engine, caller engine.Caller) *Pane { return &Pane{} }

func (p *Pane) Show() tea.Cmd                    { return nil }
func (p *Pane) Resize(width, height int) tea.Cmd { return nil }
func (p *Pane) Update(msg tea.Msg) tea.Cmd       { return nil }
func (p *Pane) View() string                     { return "" }
func (p *Pane) Keys() []key.Binding              { return nil }
func (p *Pane) Typing() bool                     { return false }
func (p *Pane) Status() string                   { return "" }
func (p *Pane) Busy() bool                       { return false }

// Start runs once as the app opens, whichever pane is in front.
func (p *Pane) Start() tea.Cmd { return nil }

// InFront is told at every change of pane whether this one is now in view.
func (p *Pane) InFront(front bool) tea.Cmd { return nil }

// Finish runs after the app has closed. It saves what is pending, and returns a cited brief of
// what was pinned in this visit.
func (p *Pane) Finish() (brief string) { return "" }
