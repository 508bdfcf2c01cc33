package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
)

const (
	maxConcurrentProviders = 3
	// hedgeDelay is how long a provider in the fallback order may be silent before the next starts too.
	hedgeDelay = 3 * time.Second
)

// Status is how one provider's part of a call is going.
type Status struct {
	Provider string
	// Done is false while it waits or runs.
	Done bool
	// Step is the slow thing that it is doing, if it said.
	Step string
	Took time.Duration
	Err  *wire.Error
	// StoredAt is when the copy was made, if the library answered in the provider's place.
	StoredAt time.Time
	// Stale says that the copy is past its lifetime, and stands in because the provider could not be reached.
	Stale bool
	// Receipt gives the id of the library's copy of the answer, if history is on.
	Receipt library.Receipt
	// Notes are caveats for the reader.
	Notes []string
}

// OK reports a finished success.
func (s Status) OK() bool { return s.Done && s.Err == nil }

// Outcome is a provider's status and, if that is OK, its answer.
type Outcome[T any] struct {
	Status
	Value T
}

// Outcomes holds a call's providers in input order.
type Outcomes[T any] []Outcome[T]

func (o Outcomes[T]) Successes() Outcomes[T] {
	return slices.DeleteFunc(slices.Clone(o), func(outcome Outcome[T]) bool { return !outcome.OK() })
}

func (o Outcomes[T]) Statuses() []Status {
	statuses := make([]Status, len(o))
	for i, outcome := range o {
		statuses[i] = outcome.Status
	}
	return statuses
}

// Reason is a failure's message at the length that a list of providers has room for.
func (s Status) Reason() string { return clean.Cut(s.Err.Message, 250) }

// Failure is nil if any succeeded. Otherwise it has the first one's kind, or is the need for a password.
// parts says what they are, such as "providers".
func (o Outcomes[T]) Failure(parts string) error {
	if len(o.Successes()) > 0 {
		return nil
	}
	var reasons []string
	offline := true
	for _, outcome := range o {
		if outcome.Err.Locked {
			return outcome.Err
		}
		reasons = append(reasons, outcome.Provider+": "+outcome.Reason())
		offline = offline && outcome.Err.Unreachable
	}
	failure := wire.Fail(o[0].Err.Kind, "All %s failed: %s", parts, clean.Cut(strings.Join(reasons, "; "), 800))
	failure.Unreachable = offline
	return failure
}

// schedule is the parts of one call: its providers, or the questions of a Codex batch.
type schedule struct {
	names []string
	// limit is how many run at once.
	limit int
	// fallback means that the first success ends the call.
	fallback bool
	// skip, if set, is asked about each part of a fallback order when its turn comes, and again at each later turn.
	// racing says that the turn has come only because another part is silent.
	skip func(part int, racing bool) bool
}

var errAllSkipped = wire.Fail(wire.Refused,
	"Every provider in the auto order is hosted, and none may be sent this URL. "+
		"Name direct, or add it to the order in Settings.")

// An attempt runs one part. It may report slow steps, which also show that it is not silent.
type attempt[T any] func(ctx context.Context, part int, step func(string)) Outcome[T]

// fanOut runs every part or, in a fallback order, starts the next when one fails or is silent: there the first
// success ends the rest, and those never started are left out.
// observe, if not nil, sees a copy of the outcomes after each change but the last.
func fanOut[T any](ctx context.Context, s schedule, try attempt[T], observe func(Outcomes[T])) (Outcomes[T], error) {
	type event struct {
		index   int
		outcome Outcome[T]
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		outcomes  Outcomes[T]
		startedAt []time.Time
		events    = make(chan event)
		silence   <-chan time.Time
		running   int
		waiting   []int
	)
	for part := range s.names {
		waiting = append(waiting, part)
	}
	if !s.fallback {
		for _, name := range s.names {
			outcomes = append(outcomes, Outcome[T]{Status: Status{Provider: name}})
		}
	}
	startNext := func(racing bool) bool {
		next := slices.IndexFunc(waiting, func(part int) bool {
			return !s.fallback || s.skip == nil || !s.skip(part, racing)
		})
		if next < 0 || running == s.limit {
			return false
		}
		index, part := len(startedAt), waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		running, startedAt = running+1, append(startedAt, time.Now())
		if s.fallback {
			outcomes = append(outcomes, Outcome[T]{Status: Status{Provider: s.names[part]}})
			silence = time.After(hedgeDelay)
		}
		go runAttempt(ctx, try, part, func(outcome Outcome[T]) {
			outcome.Provider = s.names[part]
			select {
			case events <- event{index, outcome}:
			case <-ctx.Done():
			}
		})
		return true
	}
	started := startNext(false)
	for started && !s.fallback {
		started = startNext(false)
	}
	if running == 0 {
		return nil, errAllSkipped
	}
	for running > 0 {
		if observe != nil {
			observe(slices.Clone(outcomes))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-silence:
			startNext(true)
		case e := <-events:
			e.outcome.Took = time.Since(startedAt[e.index])
			outcomes[e.index] = e.outcome
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case !e.outcome.Done:
				silence = nil
			case s.fallback && e.outcome.OK():
				outcomes.markAbandoned(startedAt, e.outcome.Provider)
				return outcomes, nil
			default:
				running--
				startNext(false)
			}
		}
	}
	return outcomes, outcomes.Failure("providers")
}

// runAttempt reports an attempt's steps and its end.
func runAttempt[T any](ctx context.Context, try attempt[T], part int, report func(Outcome[T])) {
	var outcome Outcome[T]
	err := recovering(func() error {
		outcome = try(ctx, part, func(step string) { report(Outcome[T]{Status: Status{Step: step}}) })
		return nil
	})
	if err != nil {
		outcome.Err = wire.AsError(err)
	}
	outcome.Done = true
	report(outcome)
}

// recovering turns a panic into an error. Providers parse hostile input, and a panic in one must not end
// a process that serves other calls.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = wire.Bug(cause)
		}
	}()
	return work()
}

func (o Outcomes[T]) markAbandoned(startedAt []time.Time, winner string) {
	for i := range o {
		if !o[i].Done {
			o[i].Done, o[i].Took = true, time.Since(startedAt[i])
			o[i].Err = wire.Fail(wire.Timeout, "It had not answered by the time %s did.", winner)
		}
	}
}

// Notes gathers the providers' caveats, each led by its provider's name if there are several.
func Notes(statuses []Status) (notes []string) {
	for _, status := range statuses {
		for _, note := range status.Notes {
			if len(statuses) > 1 {
				note = status.Provider + ": " + note
			}
			notes = append(notes, note)
		}
	}
	return notes
}
