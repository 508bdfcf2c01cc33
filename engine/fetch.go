package engine

import (
	"context"
	"slices"
	"sync/atomic"

	"forage/providers"
	"forage/providers/wire"
)

// FetchRequest asks for one page.
type FetchRequest struct {
	// URL may be as a person typed or pasted it.
	URL string
	// Providers is a list of names, or Auto. Empty means Auto.
	Providers []string
	// Fresh passes over stored copies, ours and the services'.
	Fresh bool
}

// FetchReport is each provider's reading of a page so far.
type FetchReport struct {
	// URL is the one asked for, tidied, with its fragment.
	URL      string
	Fragment string
	// Fallback says that the providers were the Auto order, so that at most one answered.
	Fallback bool
	Outcomes Outcomes[providers.Page]
	// Warnings are about the setup, not about this page.
	Warnings []string
}

// Fetch reads a page. observe, if not nil, sees the report as it grows. One provider's
// success is enough; when all fail, the report comes with the error.
func (e *Engine) Fetch(ctx context.Context, caller Caller, request FetchRequest, observe func(FetchReport)) (FetchReport, error) {
	setup, err := e.Setup()
	if err != nil {
		return FetchReport{}, err
	}
	url, err := wire.ParseURL(request.URL)
	if err != nil {
		return FetchReport{}, Invalid(err)
	}
	plan, err := setup.plan(FetchMethod, request.Providers)
	report := FetchReport{URL: url.String(), Fragment: url.Fragment, Fallback: plan.fallback, Warnings: slices.Concat(setup.Warnings, plan.warnings)}
	if err != nil {
		return report, err
	}
	url.Fragment, url.RawFragment = "", ""

	// A name that looks public can prove private when it is resolved; from then on no third party may see it.
	var private atomic.Bool
	private.Store(wire.PrivateHost(url.Hostname()))
	guard := &wire.Guard{Person: !caller.Agent, Allowed: setup.Config.AllowedHosts(), OnPrivate: func() { private.Store(true) }}
	plan.skip = func(service Service) bool { return service.Hosted && private.Load() }

	try := func(ctx context.Context, service Service, step func(string)) (outcome Outcome[providers.Page]) {
		access, notes, err := setup.access(ctx, service)
		if err == nil {
			outcome.Value, err = service.Fetch(ctx, access, providers.Target{URL: url, Fresh: request.Fresh, Guard: guard, Progress: step})
		}
		outcome.Err, outcome.Notes = wire.AsError(err), slices.Concat(notes, outcome.Value.Notes)
		return outcome
	}
	report.Outcomes, err = run(ctx, plan, try, func(outcomes Outcomes[providers.Page]) {
		if report.Outcomes = outcomes; observe != nil {
			observe(report)
		}
	})
	return report, err
}
