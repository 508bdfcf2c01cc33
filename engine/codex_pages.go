package engine

import (
	"context"

	"forage/codex"
	"forage/providers/wire"
	"forage/settings"
)

// Act runs one page action or lookup through Codex, and reports it as a model reads it.
func (e *Engine) Act(
	ctx context.Context, caller Caller, action codex.Action, choices CodexChoices,
) (CodexReport, error) {
	conn, call, err := e.beginAction(ctx, caller, action, choices)
	if err != nil {
		return call.report, err
	}
	reply, err := conn.Do(ctx, action, call.report.Options)
	outcome := CodexOutcome{Answer: codex.Answer{Query: action.Label()}, Model: call.report.Model, Err: wire.AsError(err)}
	if err == nil {
		outcome.Answer = reply.Answer()
		call.keepPage(action, reply.Excerpt())
	}
	return call.finish(outcome), err
}

// Browse runs an open, click or find for a person, and gives the page from its top, or the lines found.
// A find that misses gives a page with no Text.
func (e *Engine) Browse(
	ctx context.Context, caller Caller, action codex.Action, choices CodexChoices,
) (codex.BrowsedPage, error) {
	return e.extendPage(ctx, caller, codex.BrowsedPage{}, action, choices)
}

// ReadOn gives page with its next window added.
func (e *Engine) ReadOn(
	ctx context.Context, caller Caller, page codex.BrowsedPage, choices CodexChoices,
) (codex.BrowsedPage, error) {
	return e.extendPage(ctx, caller, page, page.More(), choices)
}

// extendPage goes on asking until the text grows or the page ends: a window can start beyond the text so far.
func (e *Engine) extendPage(
	ctx context.Context, caller Caller, page codex.BrowsedPage, action codex.Action, choices CodexChoices,
) (codex.BrowsedPage, error) {
	conn, call, err := e.beginAction(ctx, caller, action, choices)
	if err != nil {
		return page, err
	}
	for before, next := page.Text, action; page.Text == before && !page.Done; next = page.More() {
		reply, err := conn.Do(ctx, next, call.report.Options)
		if err != nil {
			return page, err
		}
		page = page.With(reply)
	}
	call.keepPage(action, page)
	return page, nil
}

func (e *Engine) beginAction(
	ctx context.Context, caller Caller, action codex.Action, choices CodexChoices,
) (*codex.Conn, *codexCall, error) {
	call, err := e.beginCodex(caller, choices)
	switch {
	case err != nil:
	case !call.access.Config.Standalone:
		err = Invalidf("Codex's page actions and lookups are turned off. "+
			"Turn on Standalone web tool in `forage settings` (%s).", call.access.Config.Where(settings.CodexStandalone))
	case choices.ContextSize == "low":
		err = Invalidf("Page actions and lookups do not take the context size low. Use medium or high.")
	default:
		err = action.Check()
	}
	if call.report.ContextSize == "low" {
		call.report.ContextSize = "medium" // for this request alone: the setting also serves searches
	}
	if err != nil {
		return nil, call, Invalid(err)
	}
	conn, err := call.connect(ctx)
	return conn, call, err
}
