//go:build unix

package reader

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand runs a line in the user's shell, in a session of its own: it cannot take the terminal, and a cancel ends all of it.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/sh"), "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}
