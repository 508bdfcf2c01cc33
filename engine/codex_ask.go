package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"forage/codex"
	"forage/engine/library"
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
	// FollowUp, if set, is the last turn of the conversation that each query continues.
	FollowUp *CodexOutcome
	// About, if set, is sent with each query. The caller has had the person confirm a private one.
	About *library.Quote
}

// MaxQuoted bounds the bytes of text sent with a question: about 50,000 tokens, a fifth of the models' context.
const MaxQuoted = 200_000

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

// Ask runs a batch in parallel. It returns an error only if no query succeeds.
// Calls of watch never overlap, and end before Ask returns.
func (e *Engine) Ask(
	ctx context.Context, caller Caller, request AskRequest, watch func(AskEvent),
) (CodexReport, error) {
	call, err := e.beginCodex(caller, request.CodexChoices)
	if err != nil {
		return call.report, err
	}
	queries, err := checkQueries(request.Queries, call.access.Config)
	if err != nil {
		return call.report, err
	}
	turns := make([]turn, len(queries))
	caches, cached := make([]cache[modelAnswer], len(queries)), make(Outcomes[modelAnswer], len(queries))
	for i, query := range queries {
		turns[i] = newTurn(caller, request, query)
		caches[i] = answerCache(call.library, turns[i], call.report.Options, request.Fresh)
		if item, found := caches[i].first(ctx, caches[i].recent(ctx), func(library.Item) bool { return true }); found {
			cached[i] = caches[i].use(item)
		}
	}
	var conn *codex.Conn
	if len(cached.Successes()) == len(queries) {
		call.report.Model = cached[0].Value.Model
	} else {
		conn, err = call.connect(ctx)
		if err != nil {
			return call.report, err
		}
	}

	options := call.report.Options
	batch := &askBatch{turns: turns, model: options.Model, watch: watch, outcomes: make([]*CodexOutcome, len(queries))}
	watch(AskEvent{Start: new(options)})
	outcomes, _ := fanOut(ctx, schedule{names: queries, limit: len(queries)},
		func(ctx context.Context, i int, _ func(string)) Outcome[modelAnswer] {
			if cached[i].OK() {
				return cached[i]
			}
			answer, err := turns[i].ask(ctx, conn, options, func(step codex.Progress) { batch.progress(i, step) })
			outcome := Outcome[modelAnswer]{
				Status{Err: wire.AsError(err)}, modelAnswer{answer, options.Model, turns[i].conversation},
			}
			if err == nil && answer.Text != "" {
				item := caches[i].pack(outcome.Value)
				if previous := turns[i].previous; previous != nil {
					item.Parent = previous.Receipt.ItemID(ctx)
				}
				outcome.Receipt = caches[i].keep(item)
			}
			return outcome
		}, batch.observe)
	report := call.finish(batch.close(outcomes, ctx.Err())...)
	return report, batchFailure(ctx, report.Outcomes)
}

// askBatch turns a batch's progress into events, one at a time, and none for a query that has ended.
type askBatch struct {
	turns []turn
	model string
	watch func(AskEvent)

	mu sync.Mutex
	// outcomes is nil for a query that is under way.
	outcomes []*CodexOutcome
}

func (b *askBatch) progress(i int, step codex.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.outcomes[i] == nil {
		b.watch(AskEvent{Index: i, Progress: step})
	}
}

func (b *askBatch) observe(outcomes Outcomes[modelAnswer]) {
	for i, outcome := range outcomes {
		if outcome.Done {
			b.end(i, outcome)
		}
	}
}

// end announces a query's outcome, unless it has one.
func (b *askBatch) end(i int, outcome Outcome[modelAnswer]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.outcomes[i] == nil {
		t := b.turns[i]
		outcome.Value.Query = t.query
		b.outcomes[i] = &CodexOutcome{
			Answer: outcome.Value.Answer, Model: cmp.Or(outcome.Value.Model, b.model), Err: outcome.Err,
			StoredAt: outcome.StoredAt, Receipt: outcome.Receipt,
			Previous: t.previous, About: t.about, conversation: t.conversation, audience: t.audience(),
		}
		b.watch(AskEvent{Index: i, Outcome: new(*b.outcomes[i])})
	}
}

// close gives every query's outcome. Those that a cancel cut short fail with its error.
func (b *askBatch) close(last Outcomes[modelAnswer], cancelled error) (outcomes []CodexOutcome) {
	b.observe(last)
	for i := range b.turns {
		b.end(i, Outcome[modelAnswer]{Status: Status{Err: wire.AsError(cancelled)}})
		outcomes = append(outcomes, *b.outcomes[i])
	}
	return outcomes
}

func checkQueries(given []string, config settings.Codex) (queries []string, err error) {
	for _, query := range given {
		query = strings.TrimSpace(clean.Text(query))
		if query != "" {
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
