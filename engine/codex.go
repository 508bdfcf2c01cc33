package engine

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"forage/codex"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// CodexChoices are a call's own; an empty one is taken from the settings.
type CodexChoices struct{ Freshness, ContextSize string }

// CodexReport is what became of a Codex call. With an error it holds what was known by then.
type CodexReport struct {
	codex.Options
	// Outcomes is in the order asked.
	Outcomes []CodexOutcome
	Warnings []string
}

// CodexOutcome is the answer to one query or action, or its failure. Query is set either way.
type CodexOutcome struct {
	codex.Answer
	Model string
	Err   *wire.Error
	// StoredAt is set if the library gave the answer: it is when Codex did.
	StoredAt time.Time
	// Receipt gives the id of the library's copy, if history is on.
	Receipt library.Receipt
	// Previous is the answer that this one follows up on, and About what the question was about. Either may be nil.
	Previous *CodexOutcome
	About    *library.Quote
	// AskedAt is set on a turn of a conversation that was read from the library.
	AskedAt time.Time

	conversation string
	audience     wire.Audience
}

// Cost reads as "m-main · 940 tokens", without what is not known.
func (o CodexOutcome) Cost() string {
	switch {
	case !o.StoredAt.IsZero():
		return o.Model + " · cached " + Ago(o.StoredAt)
	case o.Usage != nil:
		return o.Model + " · " + humanize.Comma(int64(o.Usage.Total)) + " tokens"
	}
	return o.Model
}

// CodexSettings reads the Codex settings for a caller. With an error it also returns those that are valid.
func CodexSettings(caller Caller) (settings.Codex, error) {
	config, err := settings.LoadCodex(caller.Project)
	if err != nil {
		err = Invalid(err)
	}
	return config, err
}

// CodexAccount tells who is signed in, from the files alone. Its error says how to sign in.
func CodexAccount(caller Caller) (codex.Account, error) {
	config, _ := settings.LoadCodex(caller.Project) // a bad setting does not sign anyone out
	return codexAccess(caller, config).Account()
}

// CodexSignIn is the command for Pi's sign-in, which needs the terminal.
func CodexSignIn() (*exec.Cmd, error) { return codex.SignInCommand() }

// CodexModels lists the models that a user may choose, the default first. It works while Codex is turned off.
func (e *Engine) CodexModels(ctx context.Context, caller Caller) ([]codex.Model, error) {
	caller.Project.Env = e.env
	config, err := CodexSettings(caller)
	if err != nil {
		return nil, err
	}
	conn, err := e.codex.Connect(ctx, codexAccess(caller, config))
	if err != nil {
		return nil, err
	}
	return conn.Models(ctx)
}

func codexAccess(caller Caller, config settings.Codex) codex.Access {
	return codex.Access{Config: config, Session: caller.Session, Token: caller.CodexToken, ActiveModel: caller.ActiveModel}
}

// codexCall is one call to Codex, under one reading of the settings.
type codexCall struct {
	client  *codex.Client
	access  codex.Access
	library scopedLibrary
	report  CodexReport
}

// beginCodex settles a call's options, short of a model that only the list can name.
func (e *Engine) beginCodex(caller Caller, choices CodexChoices) (*codexCall, error) {
	// A bad general settings file does not stop Codex. But it might say to keep no history.
	general, err := e.env.Load()
	general.History = general.History && err == nil

	caller.Project.Env = e.env
	config, err := CodexSettings(caller)
	access := codexAccess(caller, config)
	report := CodexReport{Warnings: config.Warnings, Options: codex.Options{
		Model: access.KnownModel(), Freshness: cmp.Or(choices.Freshness, config.Freshness),
		ContextSize: cmp.Or(choices.ContextSize, config.ContextSize),
	}}
	switch {
	case err != nil:
	case !config.Enabled:
		err = Invalidf("Codex is turned off by %s. Turn it on in `forage settings`.", config.Where(settings.CodexEnabled))
	case !slices.Contains(settings.CodexFreshnesses, report.Freshness):
		err = Invalidf("The freshness must be one of %s, not %q.", strings.Join(settings.CodexFreshnesses, ", "),
			clean.Cut(report.Freshness, 40))
	case !slices.Contains(settings.CodexContextSizes, report.ContextSize):
		err = Invalidf("The context size must be one of %s, not %q.", strings.Join(settings.CodexContextSizes, ", "),
			clean.Cut(report.ContextSize, 40))
	}
	return &codexCall{&e.codex, access, e.libraryFor(caller, general), report}, err
}

// connect signs in, and fills in the report's model.
func (c *codexCall) connect(ctx context.Context) (*codex.Conn, error) {
	conn, err := c.client.Connect(ctx, c.access)
	if err == nil {
		c.report.Model, err = conn.Model(ctx)
	}
	return conn, err
}

func (c *codexCall) finish(outcomes ...CodexOutcome) CodexReport {
	c.report.Outcomes, c.report.Warnings = outcomes, append(c.report.Warnings, c.library.warnings()...)
	return c.report
}
