package reader

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/markdown"
	"forage/ui/internal/editor"
	"forage/ui/internal/typeset"
)

// address is the chosen link's, else the document's.
func (m *Model) address() string {
	if target, found := m.ChosenLink(); found {
		return target
	}
	return m.doc().URL
}

// excerpt is the selection, else the page, as other programs want it: code bare, and prose as Markdown.
func (m *Model) excerpt() (text, what string) {
	if code, ok := m.selectedCode(); ok {
		if typed := typedPart(code); typed != code {
			return typed, "the code without its prompts"
		}
		return code, "the code"
	}
	if text, _, ok := m.Selection(); ok {
		return m.doc().standalone(text), "the passage"
	}
	return m.doc().whole(), "the page"
}

func (m *Model) copyChoice() tea.Cmd {
	switch {
	case is[*selection](m.mode):
		text, what := m.excerpt()
		m.keepSelectionMarked()
		return Copy(text, what)
	case m.link.chosen:
		return Copy(m.address(), "the link")
	case m.doc().hasAddress():
		return Copy(m.address(), "the page's address")
	}
	return m.copyAll()
}

func (m *Model) copyAll() tea.Cmd { return Copy(m.doc().whole(), "the whole text") }

// copyPlain copies the selection, else the page, as it reads.
func (m *Model) copyPlain() tea.Cmd {
	if !is[*selection](m.mode) {
		pieces := typeset.Parse(m.index.source, typeset.Cursor{}, typeset.Options{})
		return func() tea.Msg { return Copy(typeset.PlainText(pieces), "the page as plain text")() }
	}
	text, isCode := m.selectedCode()
	if m.narrowed() {
		where, _ := m.marked()
		excerpt := &markdown.Document{Text: m.index.parsed.Excerpt(where), Format: m.doc().Format}
		text = typeset.PlainText(typeset.Parse(excerpt, typeset.Cursor{}, typeset.Options{}))
	} else if !isCode {
		var pieces []*typeset.Piece
		for _, p := range m.selectedPieces() {
			pieces = append(pieces, p.Piece)
		}
		text = typeset.PlainText(slices.Values(pieces))
	}
	m.keepSelectionMarked()
	return Copy(text, "the passage as plain text")
}

func (m *Model) edit() tea.Cmd {
	text, _ := m.excerpt()
	extension := "md"
	if _, isCode := m.selectedCode(); isCode {
		extension = m.selectedPieces()[0].Extension()
	} else if m.doc().IsPlain() {
		extension = "txt"
	}
	m.mode = reading{}
	return editor.View(strings.TrimRight(text, "\n")+"\n", extension)
}
