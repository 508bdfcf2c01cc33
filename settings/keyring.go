package settings

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	keyringService = "forage"
	keyringWait    = 3 * time.Second
	// promptWait gives a person time to type the keyring's password.
	promptWait = 2 * time.Minute
)

var (
	errKeyringSilent = errors.New("the keyring did not answer")
	// unanswered counts calls that we stopped waiting for. While there is one, no other call waits.
	unanswered atomic.Int32
	// keyringCache maps a provider and the time its key was stored to that key.
	keyringCache sync.Map
)

type promptKey struct{}

// AllowPrompt marks ctx as a person's, who may be answering the keyring's password prompt.
func AllowPrompt(ctx context.Context) context.Context {
	return context.WithValue(ctx, promptKey{}, true)
}

func (e Env) keyringOff() bool { return strings.EqualFold(e.Get("FORAGE_KEYRING"), "off") }

// keyringAbsent keeps the library from launching a D-Bus daemon of its own, which would leak and hang.
func (e Env) keyringAbsent() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || e.Get("DBUS_SESSION_BUS_ADDRESS") != "" {
		return false
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err != nil
}

// askKeyring runs a keyring call, which takes no context and may never return, under a deadline.
func (e Env) askKeyring(ctx context.Context, call func() (string, error)) (string, error) {
	wait := keyringWait
	switch {
	case e.keyringOff():
		return "", errors.New("FORAGE_KEYRING is off")
	case e.keyringAbsent():
		return "", errors.New("this session has no keyring")
	case ctx.Value(promptKey{}) != nil:
		wait = promptWait
	case unanswered.Load() > 0:
		return "", fmt.Errorf("%w an earlier request (it may be locked)", errKeyringSilent)
	}
	var (
		value string
		err   error
		done  = make(chan struct{})
	)
	go func() {
		value, err = call()
		close(done)
	}()
	select {
	case <-done:
		if err != nil {
			return "", fmt.Errorf("the keyring said: %w", err)
		}
		return value, nil
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(wait):
		unanswered.Add(1)
		go func() {
			<-done
			unanswered.Add(-1)
		}()
		return "", fmt.Errorf("%w within the limit of %g s (it may be locked)", errKeyringSilent, wait.Seconds())
	}
}

func (e Env) readKeyring(ctx context.Context, provider, storedAt string) (string, error) {
	cacheKey := [2]string{provider, storedAt}
	if key, ok := keyringCache.Load(cacheKey); ok {
		return key.(string), nil
	}
	return e.askKeyring(ctx, func() (string, error) {
		key, err := keyring.Get(keyringService, provider)
		if err == nil {
			keyringCache.Store(cacheKey, key)
		}
		return key, err
	})
}

func (e Env) writeKeyring(ctx context.Context, provider, key string) error {
	_, err := e.askKeyring(ctx, func() (string, error) { return "", keyring.Set(keyringService, provider, key) })
	return err
}

func (e Env) deleteFromKeyring(ctx context.Context, provider string) error {
	_, err := e.askKeyring(ctx, func() (string, error) { return "", keyring.Delete(keyringService, provider) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}
