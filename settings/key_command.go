package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	keyCommandWait = 10 * time.Second
	// maxKeyCommandOutput leaves room for the notes that follow a password in pass.
	maxKeyCommandOutput = 64 << 10
)

// keyCommands maps a command, in one environment, to its *keyCommand.
var keyCommands sync.Map

// keyCommand runs one at a time, so that calls which start together raise one prompt.
type keyCommand struct {
	// turn is a cancellable lock on the fields below.
	turn     chan struct{}
	key      string
	err      error
	failedAt time.Time
}

// keyFromCommand runs the command until it has given a key once.
func (e Env) keyFromCommand(ctx context.Context, words []string) (string, error) {
	type identity struct {
		env   Env
		words string
	}
	stored, _ := keyCommands.LoadOrStore(identity{e, strings.Join(words, "\x00")},
		&keyCommand{turn: make(chan struct{}, 1)})
	command, askedAt := stored.(*keyCommand), time.Now()
	select {
	case command.turn <- struct{}{}:
		defer func() { <-command.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if command.key == "" && !command.failedAt.After(askedAt) {
		command.key, command.err = e.runKeyCommand(ctx, words)
		if command.err != nil && ctx.Err() == nil {
			command.failedAt = time.Now()
		}
	}
	return command.key, command.err
}

// runKeyCommand gives the first line of the output. Its errors hold none of the output, nor any
// argument: either may be a secret.
func (e Env) runKeyCommand(ctx context.Context, words []string) (string, error) {
	wait := keyCommandWait
	if ctx.Value(promptKey{}) != nil {
		wait = promptWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	var output cappedBuffer
	command := exec.CommandContext(ctx, e.ExpandHome(words[0]), words[1:]...)
	// From home, so that a relative path cannot name a file of the cloned folder that forage runs in.
	command.Dir, command.Env, command.Stdout = e.homeDir(), e.Entries(), &output
	// An agent that the command starts, as gpg does, may keep its output open.
	command.WaitDelay = time.Second
	err := command.Run()
	var exit *exec.ExitError
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", fmt.Errorf("did not finish within the limit of %g s", wait.Seconds())
	case output.overflowed:
		return "", fmt.Errorf("printed more than the limit of %d KiB", maxKeyCommandOutput>>10)
	case errors.As(err, &exit):
		return "", fmt.Errorf("failed (%s)", exit.ProcessState)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("could not be started (%w)", innermost(err))
	}
	line, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(output.kept.String(), "\ufeff")), "\n")
	if key := strings.TrimSpace(line); key != "" && !strings.ContainsFunc(key, notInKeys) {
		return key, nil
	}
	return "", errors.New("ended with exit status 0, but its first line is not a key")
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

type cappedBuffer struct {
	kept       bytes.Buffer
	overflowed bool
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	b.overflowed = b.kept.Len()+len(p) > maxKeyCommandOutput
	if b.overflowed {
		return 0, bytes.ErrTooLarge
	}
	return b.kept.Write(p)
}

func commandTable(target *map[string][]string) decoder {
	return func(raw json.RawMessage) error {
		const want = `an object that maps provider names to lists of words, such as {"brave": ["pass", "show", ` +
			`"brave"]}; no shell is used`
		if err := typed(target, want)(raw); err != nil {
			return err
		}
		for provider, words := range *target {
			if len(words) == 0 {
				delete(*target, provider)
				continue
			}
			words[0] = strings.TrimSpace(words[0])
			if words[0] == "" {
				return errors.New("must be " + want)
			}
		}
		return nil
	}
}
