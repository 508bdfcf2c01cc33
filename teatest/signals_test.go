package teatest

import (
	"strings"
	"syscall"
	"testing"
)

func TestASecondSignalEndsAProcessWhoseOutputIsBlocked(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv(allowLoopback)
	page := w.web.Site.Serve("/long", "text/markdown", manual(200))
	call := object{"url": page, "providers": []string{"direct"}}
	var calls string
	for id := range 8 {
		calls += marshal(t, object{"id": id, "name": "fetch", "arguments": call}) + "\n"
	}
	for _, args := range [][]string{{"fetch", page}, {"--tool"}} {
		command := w.command(args...)
		command.Stdin = strings.NewReader(calls)
		stdout, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		// Far more than a pipe holds is still to come.
		if _, err := stdout.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		_ = command.Process.Signal(syscall.SIGTERM)
		_ = command.Process.Signal(syscall.SIGINT)
		awaitExit(t, command.Process.Pid)
		_ = command.Wait()
	}
}
