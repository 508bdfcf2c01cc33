package programs

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// Command is one run of a program. No shell sees its arguments.
type Command struct {
	Args []string
	// Variables are NAME=value entries added to the environment.
	Variables []string
	Input     []byte
	// Timeout and MaxOutput, in bytes, are limits past which the program is killed.
	Timeout   time.Duration
	MaxOutput int
}

// maxComplaint is how much of a program's standard error is kept.
const maxComplaint = 4 << 10

// Run finds the program, runs it to its end and gives its output. Errors are *wire.Error, or the context's.
func (p Program) Run(ctx context.Context, env settings.Env, c Command) ([]byte, error) {
	path, err := p.Find(env)
	if err != nil {
		return nil, err
	}
	running, stop := context.WithTimeout(ctx, c.Timeout)
	defer stop()
	output := &capped{room: c.MaxOutput, full: stop}
	complaint := &capped{room: maxComplaint, full: func() {}}
	command := exec.CommandContext(running, path, c.Args...)
	command.Dir = filepath.Dir(path) // not the cloned folder that forage runs in
	command.Env = env.Entries()
	if command.Env == nil {
		command.Env = os.Environ()
	}
	command.Env = append(command.Env, c.Variables...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(c.Input), output, complaint
	command.WaitDelay = time.Second // a child of its own may keep its output open
	err = command.Run()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case output.room < 0:
		return nil, wire.Fail(wire.Refused, "%s wrote more than the limit of %d MiB.", p, c.MaxOutput>>20)
	case err != nil && running.Err() != nil:
		return nil, wire.Fail(wire.Timeout, "%s did not finish within the limit of %g s.", p, c.Timeout.Seconds())
	case err != nil:
		return nil, wire.Fail(wire.Unknown, "%s failed (%s).", p, reason(err, string(complaint.kept)))
	}
	return output.kept, nil
}

// reason is the program's last word, or else how it ended.
func reason(err error, complaint string) string {
	complaint = strings.TrimSpace(complaint)
	if complaint == "" {
		return err.Error()
	}
	return clean.Cut(strings.TrimSuffix(complaint[strings.LastIndexByte(complaint, '\n')+1:], "."), 160)
}

// capped keeps what it has room for, and calls full when there is more.
type capped struct {
	kept []byte
	room int
	full func()
}

func (c *capped) Write(p []byte) (int, error) {
	c.kept = append(c.kept, p[:min(len(p), max(c.room, 0))]...)
	c.room -= len(p)
	if c.room < 0 {
		c.full()
	}
	return len(p), nil
}
