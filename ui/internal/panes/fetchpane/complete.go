package fetchpane

import (
	"os"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
)

var completeKey = keymap.Key("tab", "complete the path", "tab")

// completion is what the disk offers for a partly typed path.
type completion struct {
	typed string
	// text is typed, extended as far as the candidates agree.
	text string
	// candidates are the names that fit, a folder's with a final slash.
	candidates []string
}

// mayBePath is false for a URL, where tab leaves the box.
func mayBePath(text string) bool { return text != "" && !strings.Contains(text, "://") }

func completePath(typed string, expandHome func(string) string) completion {
	c := completion{typed: typed, text: typed}
	if typed == "~" || typed == ".." {
		typed += "/"
	}
	folder, start := filepath.Split(typed)
	listed := filepath.Clean(expandHome(folder))
	entries, _ := os.ReadDir(listed) // an unreadable folder has no candidates
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
			continue
		}
		if info, err := os.Stat(filepath.Join(listed, name)); err == nil && info.IsDir() {
			name += "/"
		}
		c.candidates = append(c.candidates, name)
	}
	if len(c.candidates) > 0 {
		c.text = folder + commonPrefix(c.candidates)
	}
	return c
}

func commonPrefix(names []string) string {
	prefix := []rune(names[0])
	for _, name := range names[1:] {
		for !strings.HasPrefix(name, string(prefix)) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return string(prefix)
}

func (p *Pane) receiveCompletion(c completion) tea.Cmd {
	switch {
	case !p.box.Focused() || p.box.Text() != c.typed:
	case len(c.candidates) > 0:
		p.completion = c
		p.box.Set(c.text)
	case p.window.Empty() || strings.ContainsAny(c.typed[:1], "./~"):
		return pane.Notice("No file's path starts with that.")
	default:
		p.box.Blur()
	}
	return nil
}

// choices lists the candidates while there are several and nothing more has been typed.
func (p *Pane) choices() string {
	if c := p.completion; p.box.Focused() && p.box.Text() == c.text && len(c.candidates) > 1 {
		names := make([]string, len(c.candidates))
		for i, name := range c.candidates {
			names[i] = clean.Line(name)
		}
		return strings.Join(names, "  ")
	}
	return ""
}
