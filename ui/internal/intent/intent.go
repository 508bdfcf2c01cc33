// Package intent decides whether the text in a box is words, a URL or a path, and says what enter will do with it.
package intent

import (
	"fmt"
	"net/url"
	"os"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// Kind is what a text was taken for.
type Kind int

const (
	Nothing Kind = iota
	Words
	URL
	Path
	// Stored is the address of an item in the library.
	Stored
)

// Intent is what a person means by the text in a box.
type Intent struct {
	Kind Kind
	// Text is the words, or the address to open.
	Text string
	// Err says why an address cannot be opened. Such a text is still not words.
	Err error
	// name is how Line speaks of the address.
	name string
}

// Through names who opens the address, for Line.
func (i Intent) Through(reader string) Intent {
	i.name += " through " + reader
	return i
}

// Opens reports an address, which must not be sent anywhere as words.
func (i Intent) Opens() bool { return i.Kind > Words }

// Open shows the address in Fetch, or says what is wrong with it.
func (i Intent) Open() tea.Cmd {
	if i.Err != nil {
		return pane.Send(pane.Failure(i.Err))
	}
	return pane.Send(pane.GoToMsg{Pane: pane.Fetch, Input: i.Text})
}

// Does says what enter does. withWords is what this box does with words, such as "search the web".
func (i Intent) Does(withWords string) string {
	switch {
	case !i.Opens():
		return withWords
	case i.Err != nil:
		return "say what is wrong"
	case i.Kind == Path:
		return "open the file"
	}
	return "open the page"
}

// Line is Does for the row under a box, styled and at most width cells wide. It is empty for an empty box.
func (i Intent) Line(withWords string, width int) string {
	switch {
	case i.Kind == Nothing:
		return ""
	case i.Err != nil:
		return theme.Muted.Render(widgets.ClipWords(clean.Line(i.Err.Error()), width))
	case i.Opens():
		withWords = "open " + i.name
	}
	return widgets.Clip(widgets.Hints(widgets.SubmitKey.Described(withWords)), width)
}

func stored(id int64) Intent {
	return Intent{Kind: Stored, Text: library.Address(id), name: "it from your library"}
}

func page(typed string) Intent {
	address, err := wire.ParseURL(typed)
	if err != nil {
		return Intent{Kind: URL, Err: err}
	}
	return Intent{Kind: URL, Text: address.String(), name: "the page at " + address.Host}
}

func file(e *engine.Engine, typed string) Intent {
	missing := Intent{Kind: Path, Err: fmt.Errorf("No file has that path. Correct it, or put %s first to use it as words.",
		asWords)}
	address, isFile := e.FileURL(typed)
	located, err := url.Parse(address)
	if !isFile || err != nil {
		return missing
	}
	switch info, err := os.Stat(providers.FilePath(located)); {
	case os.IsNotExist(err):
		return missing
	case err == nil && info.IsDir():
		return Intent{Kind: Path, Text: address, name: "this folder"}
	}
	return Intent{Kind: Path, Text: address, name: "this file"}
}
