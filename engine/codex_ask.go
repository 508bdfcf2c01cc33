package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"forage/codex"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// AskRequest is a batch of questions for Codex.
type AskRequest struct {
	Queries []string
	CodexChoices
	// Fresh asks Codex even if the library holds a recent answer.
	Fresh bool
}

// AskEvent is a step of one query of a batch.
type AskEvent struct {
	// Start is set on the batch's first event, and holds the options in force.
	Start *codex.Options
	// Index counts the queries that are not blank.
	Index int
	codex.Progress
	// Outcome is set on a query's last event.
	Outcome *CodexOutcome
}

// Ask runs a batch in parallel. One query's failure spares the rest; the error is for none succeeding.
// Calls of watch never overlap, and end before Ask returns.
func (e *Engine) Ask(ctx context.Context, caller Caller, request AskRequest, watch func(AskEvent)) (CodexReport, error) {
	access, report, err := e.beginCodex(caller, request.CodexChoices)
	if err != nil {
		return report, err
	}
	queries, err := checkQueries(request.Queries, access.Config)
	if err != nil {
		return report, err
	}
	var (
		conn     *codex.Conn
		asked    = report.Options
		outcomes = make([]CodexOutcome, len(queries))
		recalled = make([]bool, len(queries))
	)
	for i, query := range queries {
		if !request.Fresh {
			outcomes[i], recalled[i] = e.recallOutcome(caller, query, asked)
		}
	}
	if !slices.Contains(recalled, false) {
		report.Model = outcomes[0].Model
	} else if conn, err = e.connectCodex(ctx, access, &report); err != nil {
		return report, err
	}

	var (
		turn  sync.Mutex
		batch sync.WaitGroup
	)
	tell := func(event AskEvent) {
		turn.Lock()
		defer turn.Unlock()
		watch(event)
	}
	tell(AskEvent{Start: new(report.Options)})
	for i, query := range queries {
		batch.Go(func() {
			if !recalled[i] {
				outcomes[i] = askOne(ctx, conn, query, report.Options, func(step codex.Progress) { tell(AskEvent{Index: i, Progress: step}) })
				e.keepOutcome(caller, outcomes[i], asked)
			}
			tell(AskEvent{Index: i, Outcome: new(outcomes[i])})
		})
	}
	batch.Wait()
	report.Outcomes = outcomes
	report.Warnings = append(report.Warnings, e.codexLibrary(caller).warnings()...)
	return report, batchFailure(ctx, outcomes)
}

// askOne runs on a goroutine of its own, where a panic would end every other call of the process.
func askOne(ctx context.Context, conn *codex.Conn, query string, options codex.Options, progress func(codex.Progress)) (outcome CodexOutcome) {
	defer func() {
		if cause := recover(); cause != nil {
			outcome.Err = wire.Bug(cause)
		}
		outcome.Query, outcome.Model = query, options.Model
	}()
	answer, err := conn.Ask(ctx, query, options, progress)
	return CodexOutcome{Answer: answer, Err: wire.AsError(err)}
}

func checkQueries(given []string, config settings.Codex) (queries []string, err error) {
	for _, query := range given {
		if query = strings.TrimSpace(clean.Text(query)); query != "" {
			queries = append(queries, query)
		}
	}
	switch {
	case len(queries) == 0:
		err = Invalidf("There is nothing to ask. Give at least one query.")
	case len(queries) > config.BatchSize:
		err = Invalidf("%d queries are more than the %d that one batch takes. Split them, or raise %s (up to %d).",
			len(queries), config.BatchSize, config.Where(settings.CodexBatchSize), settings.MaxCodexBatch)
	}
	return queries, err
}

func batchFailure(ctx context.Context, outcomes []CodexOutcome) error {
	switch {
	case slices.ContainsFunc(outcomes, func(o CodexOutcome) bool { return o.Err == nil }):
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case len(outcomes) == 1:
		return outcomes[0].Err
	}
	reasons := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		reasons[i] = fmt.Sprintf("%d. [%s] %s", i+1, outcome.Err.Kind, outcome.Err.Message)
	}
	return wire.Fail(outcomes[0].Err.Kind, "All %d queries failed: %s", len(outcomes), strings.Join(reasons, "; "))
}
