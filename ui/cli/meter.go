package cli

import (
	"fmt"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"forage/engine/library"
	"forage/ui/internal/widgets"
)

// meter reports a long job on stderr: on a terminal in one line that is redrawn, and elsewhere in a line now and then.
type meter struct {
	*program
	// next is when it may write again. A quick job shows nothing.
	next  time.Time
	drawn bool
}

func (p *program) newMeter() *meter {
	return &meter{program: p, next: time.Now().Add(300 * time.Millisecond)}
}

// show has a bar before the text, unless total is zero.
func (m *meter) show(done, total int, text string) {
	if time.Now().Before(m.next) {
		return
	}
	width, _, err := term.GetSize(int(m.stderr.Fd()))
	if err != nil || width == 0 {
		m.warn(text)
		m.next = time.Now().Add(5 * time.Second)
		return
	}
	if total > 0 {
		text = widgets.Bar(done, total, min(width/5, 24)) + " " + text
	}
	fmt.Fprint(m.stderr, "\r"+ansi.EraseLineRight+ansi.Truncate(text, width-1, "…"))
	m.next, m.drawn = time.Now().Add(100*time.Millisecond), true
}

func (m *meter) showJob(progress library.Progress) {
	m.show(progress.Done, progress.Total, progress.String()+" · ctrl+c stops")
}

func (m *meter) clear() {
	if m.drawn {
		fmt.Fprint(m.stderr, "\r"+ansi.EraseLineRight)
	}
}
