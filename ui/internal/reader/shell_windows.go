package reader

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand runs a line in cmd.exe, whose rules for quotes are not those that exec writes.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + line + `"`}
	return command
}

// detach has nothing to do: Windows has no sessions of that kind.
func detach(*exec.Cmd) {}
