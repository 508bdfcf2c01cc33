package reader

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand runs a line in cmd.exe, whose rules for quotes are not those that exec writes.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /s /c "` + line + `"`}
	// Killing cmd.exe alone would leave the programs that it started.
	command.Cancel = func() error {
		killTree := exec.Command("taskkill.exe", "/t", "/f", "/pid", strconv.Itoa(command.Process.Pid))
		if err := killTree.Run(); err != nil {
			return command.Process.Kill()
		}
		return nil
	}
	return command
}

// detach has nothing to do: Windows has no sessions of that kind.
func detach(*exec.Cmd) {}
