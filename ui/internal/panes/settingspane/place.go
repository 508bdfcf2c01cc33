package settingspane

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/settings"
	"forage/settings/atomicfile"
	"forage/ui/internal/writequeue"
)

// place is a section, by its name, and the label of the row selected there.
type place struct{ section, row string }

// places remembers where the pane is left. That is no setting, so it has a file of its own beside the library.
type places struct {
	saved  place
	writes writequeue.Queue
}

func placeFile(env settings.Env) string { return filepath.Join(env.DataDir(), "settings-place") }

func readPlace(env settings.Env) place {
	content, _ := os.ReadFile(placeFile(env)) // without it, the pane opens on its first section
	section, row, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
	return place{section, row}
}

func (p *Pane) sectionList() *list { return p.stacks[p.section][0].(*list) }

func (p *Pane) returnTo(left place) {
	if section := slices.Index(Sections, left.section); section >= 0 {
		p.section = section
		p.sectionList().selected = left.row
	}
	p.places.saved = place{Sections[p.section], p.sectionList().selected}
}

// savePlace writes when the section has changed, and at the end also for another row.
func (p *Pane) savePlace(atEnd bool) tea.Cmd {
	now, saved := place{Sections[p.section], p.sectionList().selected}, p.places.saved
	if !p.loaded || now == saved || now.section == saved.section && !atEnd {
		return nil
	}
	p.places.saved = now
	path := placeFile(p.engine.Env())
	return p.places.writes.Add(func() writequeue.Result {
		if os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			_ = atomicfile.Write(path, strings.NewReader(now.section+"\n"+now.row+"\n")) // too slight a loss to report
		}
		return writequeue.Result{}
	})
}
