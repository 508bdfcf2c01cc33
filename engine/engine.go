// Package engine is what forage does, for every front end: searching and fetching across
// providers, asking Codex, and keeping it all in the library. It has no terminal code.
package engine

import (
	"context"
	"errors"

	"forage/codex"
	"forage/engine/library"
	"forage/engine/meaning"
	"forage/providers/adapter"
	"forage/providers/browser"
	"forage/providers/wire"
	"forage/settings"
)

// Engine is safe for concurrent use. It reads the settings anew for each call, and opens
// nothing until a call needs it.
type Engine struct {
	env       settings.Env
	adapters  adapter.Loader
	library   *library.Store
	model     *meaning.Folder
	browser   *browser.Browser
	codex     codex.Client
	fetches   sharedFetches
	found     foundURLs
	audiences audiences
	held      heldFiles
}

// New returns an engine whose settings, sign-in and library are those of env. Close it before exiting.
func New(env settings.Env) *Engine {
	return &Engine{
		env: env, library: library.New(env.DataDir()), model: meaning.In(env.ModelDir()), browser: browser.New(env),
	}
}

// Env is where the engine reads its settings.
func (e *Engine) Env() settings.Env { return e.env }

// Close finishes background work and releases what the engine holds. The error says what was not saved.
func (e *Engine) Close() error { return e.Finish(context.Background(), nil) }

// Finish is Close with a limit on the wait for the library's upkeep. progress may be nil.
func (e *Engine) Finish(ctx context.Context, progress func(library.Progress)) error {
	e.browser.Close()
	return e.library.Close(ctx, progress)
}

// Caller says who is asking. It comes from the front end or the host, never from a tool's arguments.
type Caller struct {
	// Agent is set for a model's calls, to which the private-address rules apply.
	Agent bool
	// Session is the host's id for its session, or empty. It scopes Codex page refs and an agent's timeline.
	Session string
	// SessionName is what the user has named the host's session, if anything.
	SessionName string
	Project     settings.Project
	// ActiveModel and CodexToken are the host's Codex model and access token, if it has them.
	ActiveModel, CodexToken string
	// CodexSignedIn says that the host could give a token, though it has not sent one.
	CodexSignedIn bool
}

// policy makes the address rules for one call.
func (c Caller) policy(config settings.Config) wire.Policy {
	if c.Agent {
		return wire.AgentPolicy(config.AllowedHosts())
	}
	return wire.PersonPolicy(config.AllowedHosts())
}

// invalidError marks a failure that lies in the request or the settings, not in a service.
type invalidError struct{ error }

func (e invalidError) Unwrap() error { return e.error }

// Invalid marks err as the fault of the arguments or the settings. Unless it has a kind, that is schema.
func Invalid(err error) error {
	if failure, ok := errors.AsType[*wire.Error](err); ok {
		return invalidError{failure}
	}
	return Invalidf("%v", err)
}

// Invalidf is Invalid for a new message.
func Invalidf(format string, args ...any) error {
	return invalidError{wire.Fail(wire.Schema, format, args...)}
}

func IsInvalid(err error) bool { return errors.As(err, new(invalidError)) }
