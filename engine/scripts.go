package engine

import (
	"context"
	"slices"
	"sync"

	"forage/providers"
	"forage/providers/browser"
	"forage/providers/wire"
)

// This file decides when a fallback order asks the browser.

// scriptNeed is what direct found out about a page's scripts.
type scriptNeed struct {
	mu     sync.Mutex
	needed bool
	// partial is direct's reading of a page that is partly built by scripts, held back while the browser tries.
	partial *Outcome[providers.Page]
}

// browserFollowsDirect reports a fallback order in which the browser waits for direct to call for it.
func (p plan) browserFollowsDirect() bool {
	direct := slices.IndexFunc(p.services, Service.isDirect)
	return p.fallback && direct >= 0 && direct < slices.IndexFunc(p.services, Service.isBrowser)
}

// note takes in direct's outcome. A partial page becomes a failure, so that the browser is asked.
func (s *scriptNeed) note(outcome Outcome[providers.Page]) Outcome[providers.Page] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if outcome.Err == nil && outcome.Value.Partial {
		s.partial = new(outcome)
		outcome.Value, outcome.Err = providers.Page{}, wire.Fail(wire.Unknown, "Part of this page is built with JavaScript.")
		outcome.Err.NeedsScripts = true
	}
	s.needed = outcome.Err != nil && outcome.Err.NeedsScripts
	return outcome
}

// skips matches the services that are not to be asked now. Part of a page is reason enough to ask no hosted reader.
func (s *scriptNeed) skips(p plan, service Service, racing bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if service.isBrowser() {
		return racing || p.browserFollowsDirect() && !s.needed
	}
	return s.partial != nil
}

// settle ends a call. If the browser read the page, direct's call for scripts was no failure.
// Otherwise direct's part of the page takes its place again, with the reason that the browser failed.
func (s *scriptNeed) settle(
	ctx context.Context, p plan, outcomes Outcomes[providers.Page], cache *pageCache,
) Outcomes[providers.Page] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if winners := outcomes.Successes(); len(winners) > 0 && s.needed && winners[0].Provider == browser.Name {
		return slices.DeleteFunc(outcomes, func(o Outcome[providers.Page]) bool { return o.Err != nil && o.Err.NeedsScripts })
	}
	isBrowser := func(o Outcome[providers.Page]) bool { return o.Provider == browser.Name && o.Err != nil }
	failed := slices.IndexFunc(outcomes, isBrowser)
	if s.partial == nil && failed >= 0 && s.needed {
		// The browser's failure says what to do, so direct's advice would only be in the way.
		for i, o := range outcomes[:failed] {
			if o.Err != nil && o.Err.NeedsScripts {
				outcomes[i].Err = new(*o.Err)
				outcomes[i].Err.Message = "The page needs JavaScript."
			}
		}
	}
	if s.partial == nil || len(outcomes.Successes()) > 0 {
		return outcomes
	}
	direct := p.services[slices.IndexFunc(p.services, Service.isDirect)]
	kept := cache.keepAnswer(ctx, direct, *s.partial)
	if failed >= 0 {
		kept.Notes = append(kept.Notes, "The browser could not add it: "+outcomes[failed].Reason())
	}
	at := slices.IndexFunc(outcomes, func(o Outcome[providers.Page]) bool { return o.Provider == direct.Name })
	kept.Provider, kept.Done, kept.Took = direct.Name, true, outcomes[at].Took
	outcomes[at] = kept
	return slices.DeleteFunc(outcomes, isBrowser)
}

// browserCannotHelp reports a page that failed for a reason other than its scripts, such as a bot check.
func browserCannotHelp(tried Outcomes[providers.Page]) bool {
	return len(tried.Successes()) == 0 &&
		!slices.ContainsFunc(tried, func(o Outcome[providers.Page]) bool { return o.Err != nil && o.Err.NeedsScripts })
}
