package writequeue

import (
	"errors"
	"slices"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestWritesRunInOrderAndAreSeenThroughAtTheEnd(t *testing.T) {
	var queue Queue
	var written, acted []string
	release := make(chan struct{})
	act := func(what string) func() tea.Cmd {
		return func() tea.Cmd {
			acted = append(acted, what)
			return nil
		}
	}
	queue.Add(func() Result {
		<-release
		written = append(written, "slow")
		return Result{Err: errors.New("full"), Then: act("wrong"), Otherwise: act("offered again")}
	})
	queue.Add(func() Result { panic("a bug") })
	queue.Add(func() Result {
		written = append(written, "quick")
		return Result{Then: func() tea.Cmd {
			return queue.Add(func() Result { return Result{Then: act("followed")} })
		}}
	})
	close(release)
	queue.Drain()
	if !slices.Equal(written, []string{"slow", "quick"}) ||
		!slices.Equal(acted, []string{"offered again", "followed"}) || queue.Busy() {
		t.Errorf("wrote %v, then %v", written, acted)
	}
}
