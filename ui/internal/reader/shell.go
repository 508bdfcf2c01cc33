package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"forage/providers/clean"
)

// maxOutput bounds what is kept of a command's output. A command that writes more is stopped.
const maxOutput = 8 << 20

// runFilter runs a command in the background, and gives all that it prints.
func runFilter(ctx context.Context, line, input string) (string, error) {
	command, result := newFilter(ctx, line, input)
	command.Stderr = command.Stdout
	detach(command)
	return result(command.Run())
}

// newFilter gives a shell command its input on stdin alone, so that no text of a page is ever read as a command.
// Once it has run, result takes its error and gives its output.
func newFilter(ctx context.Context, line, input string) (command *exec.Cmd, result func(error) (string, error)) {
	ctx, cancel := context.WithCancelCause(ctx)
	output := &boundedBuffer{full: func() { cancel(fmt.Errorf("it was stopped after %d MiB of output", maxOutput>>20)) }}
	command = shellCommand(ctx, line)
	command.Stdin, command.Stdout = strings.NewReader(input), output
	// A clipboard tool leaves a child behind, which holds the output open.
	command.WaitDelay = 200 * time.Millisecond
	return command, func(err error) (string, error) {
		defer cancel(nil)
		if errors.Is(err, exec.ErrWaitDelay) {
			err = nil
		} else if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		return strings.TrimRight(clean.Text(output.kept.String()), " \n"), err
	}
}

type boundedBuffer struct {
	kept bytes.Buffer
	full func()
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := maxOutput - b.kept.Len()
	b.kept.Write(data[:min(len(data), room)])
	if len(data) > room {
		b.full()
	}
	return len(data), nil
}
