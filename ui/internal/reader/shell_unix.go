//go:build unix

package reader

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand runs a line in the user's shell.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
}

// detach gives a command a session of its own: it cannot take the terminal, and a cancel ends all of it.
func detach(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
