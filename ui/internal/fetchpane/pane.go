// Package fetchpane is the Fetch pane.
package fetchpane

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
)

// Pane is the Fetch pane.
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
