package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"forage/engine/passages"
	"forage/providers"
	"forage/providers/markdown"
	"forage/providers/wire"
)

const (
	// DefaultReadCount is how many of a search's results are read for their passages.
	DefaultReadCount = 5

	// Once a result has been read, the rest get this much longer: less when most have ended.
	stragglerWait, minorityWait = 2500 * time.Millisecond, 6 * time.Second
	// firstPageWait bounds the wait while no result has been read.
	firstPageWait = 15 * time.Second
)

// FetchAll reads several pages at once. Each outcome's Provider is the URL as asked for, and its Value is set on a
// failure too. The error is for a call that could not start, or was cancelled.
func (e *Engine) FetchAll(
	ctx context.Context, caller Caller, urls []string, request FetchRequest, observe func(Outcomes[FetchReport]),
) (Outcomes[FetchReport], error) {
	setup, err := e.Setup()
	if err == nil {
		_, err = setup.plan(FetchMethod, request.Providers)
	}
	if err != nil {
		return nil, err
	}
	var requests []FetchRequest
	for _, url := range urls {
		request.URL = url
		requests = append(requests, request)
	}
	return e.fetchAll(ctx, caller, setup, requests, observe), ctx.Err()
}

// fetchAll returns when ctx ends, with the pages that had not ended still not Done.
func (e *Engine) fetchAll(
	ctx context.Context, caller Caller, setup Setup, requests []FetchRequest, observe func(Outcomes[FetchReport]),
) (latest Outcomes[FetchReport]) {
	var urls []string
	for _, request := range requests {
		urls = append(urls, request.URL)
	}
	if len(urls) == 0 {
		return nil
	}
	final, _ := fanOut(ctx, schedule{names: urls, limit: len(urls)},
		func(ctx context.Context, i int, _ func(string)) Outcome[FetchReport] {
			report, err := e.newFetch(caller, setup, requests[i]).run(ctx, nil)
			return Outcome[FetchReport]{Status{Err: wire.AsError(err)}, report}
		}, func(outcomes Outcomes[FetchReport]) {
			latest = outcomes
			if observe != nil {
				observe(outcomes)
			}
		})
	if final == nil {
		return latest
	}
	return final
}

// ReadRequest asks for the passages of some search results that best match each question of Find.
type ReadRequest struct {
	Find []string
	// Count is how many of the results to read; zero for DefaultReadCount.
	Count int
	// Fresh skips the cache.
	Fresh bool
	// Chosen says that a person has seen the results' addresses and asked for them, so that private ones are read too.
	Chosen bool
}

// ResultPage is a search result, and how reading it went. The Status is that of the provider that read it.
type ResultPage struct {
	Hit Hit
	Status
	Page providers.Page
}

// ReadReport is the results that are being read and, at the end, their passages.
type ReadReport struct {
	Pages []ResultPage
	// Rankings has one for each question, once every page has ended. Their sources are the Pages, in order.
	Rankings []*passages.Ranking
	Warnings []string
}

// ReadResults reads the first of some search results at once, in the Auto order, and ranks their passages together.
// A page that fails, or is slow when the others are done, has an Err and never fails the call.
// observe, if not nil, sees the report as it grows.
func (e *Engine) ReadResults(
	ctx context.Context, caller Caller, hits []Hit, request ReadRequest, observe func(ReadReport),
) (ReadReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return ReadReport{}, err
	}
	return e.readResults(ctx, caller, setup, hits, request, observe)
}

func (e *Engine) readResults(
	ctx context.Context, caller Caller, setup Setup, hits []Hit, request ReadRequest, observe func(ReadReport),
) (ReadReport, error) {
	if request.Count <= 0 {
		request.Count = DefaultReadCount
	}
	var requests []FetchRequest
	for _, hit := range hits[:min(len(hits), request.Count)] {
		origin := WebResult
		if slices.Contains(hit.Providers, libraryProvider.Name) {
			origin = LibraryResult
		} else if request.Chosen {
			origin = Chosen
		}
		requests = append(requests,
			FetchRequest{URL: hit.URL, Origin: origin, Find: JoinQuestions(request.Find), Fresh: request.Fresh})
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	giveUp := time.AfterFunc(firstPageWait, stop)
	defer giveUp.Stop()
	outcomes := e.fetchAll(reading, caller, setup, requests, func(outcomes Outcomes[FetchReport]) {
		if wait := waitForRest(outcomes); wait > 0 {
			giveUp.Reset(wait)
		}
		if observe != nil {
			observe(newReadReport(hits, outcomes))
		}
	})
	report := newReadReport(hits, outcomes)
	if ctx.Err() != nil {
		return report, ctx.Err()
	}
	sources := make([]*markdown.Document, len(report.Pages))
	for i := range report.Pages {
		result := &report.Pages[i]
		if !result.Done {
			result.Done, result.Err = true, wire.Fail(wire.Timeout, "It was too slow to wait for. Fetch it by itself.")
		}
		sources[i] = result.Page.Document()
	}
	for _, question := range request.Find {
		ranking, err := e.Rank(ctx, question, sources...)
		if err != nil {
			return report, err
		}
		report.Rankings = append(report.Rankings, ranking)
	}
	return report, nil
}

// JoinQuestions is a find as the timeline keeps it.
func JoinQuestions(questions []string) string { return strings.Join(questions, "; ") }

// waitForRest is zero until a page has been read.
func waitForRest(outcomes Outcomes[FetchReport]) time.Duration {
	pending := len(slices.DeleteFunc(outcomes.Statuses(), func(s Status) bool { return s.Done }))
	switch {
	case len(outcomes.Successes()) == 0:
		return 0
	case 2*pending <= len(outcomes):
		return stragglerWait
	}
	return minorityWait
}

func newReadReport(hits []Hit, outcomes Outcomes[FetchReport]) (report ReadReport) {
	for i, outcome := range outcomes {
		result := ResultPage{Hit: hits[i], Status: Status{Done: outcome.Done, Err: outcome.Value.Cause(outcome.Err)}}
		if outcome.OK() {
			read := outcome.Value.Outcomes.Successes()[0]
			result.Status, result.Page = read.Status, read.Value
		}
		report.Pages, report.Warnings = append(report.Pages, result), addWarnings(report.Warnings, outcome.Value.Warnings)
	}
	return report
}

// Cause is why a fetch failed, more briefly than its error, which lists every provider: the first one's reason.
func (r FetchReport) Cause(err *wire.Error) *wire.Error {
	if err != nil && len(r.Outcomes) > 0 && r.Outcomes[0].Err != nil {
		return r.Outcomes[0].Err.WithAdvice(err.Advice)
	}
	return err
}

func addWarnings(warnings, more []string) []string {
	for _, warning := range more {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
