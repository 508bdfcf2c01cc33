package settings

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"forage/settings/internal/jsonfile"
)

type KeySource string

// The sources, in the order that they are tried.
const (
	InKeyring     KeySource = "keyring"
	InFile        KeySource = "file"
	InCommand     KeySource = "command"
	InEnvironment KeySource = "environment"
	NoKey         KeySource = ""
)

// KeySource says where a provider's key would come from, without opening the keyring or running a command.
func (c Config) KeySource(provider, variableName string) KeySource {
	switch {
	case c.inKeyring[provider] != "" && !c.env.keyringOff():
		return InKeyring
	case c.apiKeys[provider] != "":
		return InFile
	case c.keyCommands[provider] != nil:
		return InCommand
	case c.env.Get(variableName) != "":
		return InEnvironment
	}
	return NoKey
}

// Key returns a provider's key, or "". If the keyring or a command should have had it and did not give it,
// the next source is used and the warning says why.
func (c Config) Key(ctx context.Context, provider, variableName string) (key, warning string) {
	if c.KeySource(provider, variableName) == InKeyring {
		key, err := c.env.readKeyring(ctx, provider, c.inKeyring[provider])
		if err == nil {
			return key, ""
		}
		warning = fmt.Sprintf("The stored %s key was not used: %v. Unlock the keyring, or run `forage keys set %s` again.",
			provider, err, provider)
	}
	key = c.apiKeys[provider]
	if key != "" {
		return key, warning
	}
	if words := c.keyCommands[provider]; words != nil {
		key, err := c.env.keyFromCommand(ctx, words)
		if err == nil {
			return key, warning
		}
		program := words[0]
		first, _, spaced := strings.Cut(program, " ")
		if spaced && (errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)) {
			program, err = first+" …", fmt.Errorf(`%w. Give each word apart, as in ["pass", "show", "brave"]`, err)
		}
		warning = strings.TrimSpace(fmt.Sprintf("%s The %s key command, %s, %v. Try it in a terminal, or mend %q in %s.",
			warning, provider, program, err, keyCommandTable, c.env.ShortPath(c.env.ConfigPath())))
	}
	return c.env.Get(variableName), warning
}

func notInKeys(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }

// ErrNotAKey is wrapped by StoreKey's error for text that cannot be a key.
var ErrNotAKey = errors.New("That is not a key")

type Stored struct {
	In KeySource
	// KeyringError is why a key went to the file instead.
	KeyringError error
}

// StoreKey saves a key in the keyring or, failing that, in the general file.
func (e Env) StoreKey(ctx context.Context, provider, key string) (Stored, error) {
	key = strings.TrimSpace(strings.TrimPrefix(key, "\ufeff"))
	if key == "" {
		return Stored{}, fmt.Errorf("%w: it is empty. Paste the key and try again.", ErrNotAKey)
	}
	if strings.ContainsFunc(key, notInKeys) {
		return Stored{}, fmt.Errorf(
			"%w: it holds a line break or a character that no key has. Copy the key again, on its own.", ErrNotAKey)
	}
	if _, err := e.Load(); err != nil {
		return Stored{}, err
	}
	stored := Stored{In: InKeyring, KeyringError: e.writeKeyring(ctx, provider, key)}
	if stored.KeyringError != nil {
		if ctx.Err() != nil {
			return Stored{}, ctx.Err() // a cancelled prompt must not put the key in the file
		}
		stored.In = InFile
		return stored, e.recordKey(provider, key, nil)
	}
	return stored, e.recordKey(provider, nil, time.Now().UTC().Format(time.RFC3339Nano))
}

// MoveKeyToKeyring takes a provider's key out of the general file, once the keyring has it.
func (e Env) MoveKeyToKeyring(ctx context.Context, provider string) error {
	config, err := e.Load()
	if err != nil {
		return err
	}
	if config.apiKeys[provider] == "" {
		return fmt.Errorf("The file holds no %s key to move.", provider)
	}
	if err := e.writeKeyring(ctx, provider, config.apiKeys[provider]); err != nil {
		return fmt.Errorf("The %s key stays in the file: %w.", provider, err)
	}
	return e.recordKey(provider, nil, time.Now().UTC().Format(time.RFC3339Nano))
}

// ClearKey removes a provider's stored key from the keyring and the file, and reports whether there was one.
func (e Env) ClearKey(ctx context.Context, provider string) (cleared bool, err error) {
	config, err := e.Load()
	if err != nil || config.inKeyring[provider] == "" && config.apiKeys[provider] == "" {
		return false, err
	}
	if err := e.recordKey(provider, nil, nil); err != nil {
		return false, err
	}
	if config.inKeyring[provider] == "" {
		return true, nil
	}
	if err := e.deleteFromKeyring(ctx, provider); err != nil {
		return true, fmt.Errorf("forage no longer uses the %s key, but it may still be in the keyring (%w). "+
			"Delete its forage entry there.", provider, err)
	}
	return true, nil
}

// recordKey sets both records of a key at once; nil removes one.
func (e Env) recordKey(provider string, inFile, keyringStamp any) error {
	return e.updateConfig(func(object jsonfile.Object, _ Config) error {
		return errors.Join(object.Set(inFile, keyAPIKeys, provider), object.Set(keyringStamp, keyKeyring, provider))
	})
}
