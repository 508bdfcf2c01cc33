package editor

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

func paste(text string) tea.KeyMsg {
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true}
}

func TestAPasteKeepsItsLines(t *testing.T) {
	b := NewBox("")
	b.Type(paste("one\r\n\r\n  two\rthree\x1b[2J"))
	b.Type(tea.KeyMsg{Type: tea.KeyEnter, Alt: true})
	b.Type(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("end")})
	b.Type(tea.KeyMsg{Type: tea.KeyCtrlJ})
	if want := "one\n\n  two\nthree\nend"; b.Text() != want {
		t.Errorf("got %q", b.Text())
	}
}

func TestTextIsExactUntilEdited(t *testing.T) {
	const text = "\tif x {\n\t}"
	b := NewBox(text)
	b.Type(tea.KeyMsg{Type: tea.KeyUp})
	if b.Text() != text {
		t.Errorf("got %q", b.Text())
	}
}

func TestTheCursorStaysInView(t *testing.T) {
	b := NewBox("")
	if rows := b.Rows(20, 4); len(rows) != 1 {
		t.Errorf("an empty box has rows %q", rows)
	}
	for i := range 120 {
		b.Type(paste(fmt.Sprint("\nline ", i)))
	}
	view := ansi.Strip(strings.Join(b.Rows(20, 4), "\n"))
	if !strings.Contains(view, "line 119") || strings.Count(view, "\n") != 3 {
		t.Errorf("got\n%s", view)
	}
	for size := range 3 {
		b.Type(tea.KeyMsg{Type: tea.KeyLeft})
		b.Rows(size, size)
	}
	b.Type(paste("|"))
	if rows := b.Rows(20, 200); len(rows) != 121 || !strings.HasSuffix(b.Text(), "line |119") {
		t.Errorf("with room for all, got %d rows of %q", len(rows), b.Text())
	}
}

func TestAPasteTooLongForTheBoxIsKeptWhole(t *testing.T) {
	b, long := NewBox("a"), strings.Repeat("\nx", maxLines+5)
	b.Type(paste(long))
	b.Type(tea.KeyMsg{Type: tea.KeyBackspace})
	if b.Text() != "a"+long || !strings.Contains(b.Rows(80, 3)[0], "alt+e") {
		t.Errorf("kept %d bytes", len(b.Text()))
	}
}
