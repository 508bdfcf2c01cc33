package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

// A service that does not say when its quota renews is left alone this long; none for more than a day.
const defaultCoolDown, maxCoolDown = time.Hour, 24 * time.Hour

// call is a search or a fetch across providers, with the library around it: stored copies before the request,
// shared limits during it, and the record or an older copy after.
type call[T any] struct {
	cache[T]
	ask func(ctx context.Context, service Service, access providers.Access, step func(string)) (T, error)
	// standIn finds a copy that makes a request needless, of the fallback order (auto) or of one named service.
	standIn func(ctx context.Context, services []Service, auto bool) (library.Item, bool)
	// older finds a copy of any age, for when the network fails.
	older func(ctx context.Context, accept func(library.Item) bool) (library.Item, bool)
	// empty, if set, tells an answer that does not end a fallback order.
	empty func(T) bool
}

// ErrNoResults is the failure of a provider in the fallback order that found nothing, when another answers for the call.
var ErrNoResults = wire.Fail(wire.NotFound, "It found no results.")

func (c call[T]) run(ctx context.Context, setup Setup, p plan, observe func(Outcomes[T])) (Outcomes[T], error) {
	// The copy may be a later provider's, and the earlier ones must not be asked again.
	if p.fallback {
		if item, found := c.standIn(ctx, p.services, true); found {
			return Outcomes[T]{c.cacheHit(ctx, item)}, nil
		}
	}
	outcomes, err := fanOut(ctx, p.schedule(), func(ctx context.Context, i int, step func(string)) Outcome[T] {
		service := p.services[i]
		if !p.fallback {
			if item, found := c.standIn(ctx, []Service{service}, false); found {
				return c.cacheHit(ctx, item)
			}
		}
		outcome := c.request(ctx, setup, service, p.fallback, step)
		if p.fallback && outcome.Err == nil && c.empty != nil && c.empty(outcome.Value) {
			outcome.Err = ErrNoResults
		}
		return outcome
	}, observe)
	if outcomes == nil {
		return nil, err
	}
	// With no provider left, finding nothing is an answer after all.
	if at := slices.IndexFunc(outcomes, func(o Outcome[T]) bool { return o.Err == ErrNoResults }); at >= 0 && err != nil {
		outcomes[at].Err, err = nil, nil
	}
	if p.fallback && err != nil {
		outcomes = c.withStaleFallback(ctx, outcomes)
	}
	for i, outcome := range outcomes {
		if service, _ := setup.Service(outcome.Provider); !p.fallback && networkFailed(outcome) {
			if item, found := c.older(ctx, service.produced); found {
				outcomes[i] = c.staleHit(item, outcome.Status)
			}
		}
	}
	return outcomes, outcomes.Failure("providers")
}

// origin changes when a provider's name comes to mean something else, which makes its copies and limits void.
func (s Service) origin() string {
	if s.Source == "" {
		return s.BaseURL
	}
	file, err := os.Stat(s.Source)
	if err != nil {
		return s.Source
	}
	return fmt.Sprint(s.Source, " ", file.Size(), " ", file.ModTime().UnixNano())
}

// extractor is the version that a copy needs to stand in for a request. An older one still serves offline.
func (s Service) extractor() int {
	if s.isDirect() {
		return direct.ExtractorVersion
	}
	return 0
}

func (s Service) isDirect() bool { return s.Name == "direct" && s.Source == "" }

func (s Service) produced(item library.Item) bool {
	return item.Provider == s.Name && item.Origin == s.origin() && !s.isLibrary()
}

func (c call[T]) cacheHit(ctx context.Context, item library.Item) Outcome[T] {
	label := "Cached " + Ago(item.StoredAt) + "."
	if item.Collection != 0 {
		label = keptLabel(c.collections(ctx), item) + "."
	}
	if c.who.Agent && c.offset == 0 {
		label += " Use fresh to load it again."
	}
	outcome := c.use(item)
	outcome.Notes = slices.Concat([]string{label}, outcome.Notes)
	return outcome
}

func (c call[T]) staleHit(item library.Item, failed Status) Outcome[T] {
	label := fmt.Sprintf("This is an older copy, cached %s, because %s failed: %s", Ago(item.StoredAt), failed.Provider, failed.Reason())
	outcome := c.use(item)
	outcome.Stale, outcome.Notes = true, slices.Concat([]string{label}, outcome.Notes)
	return outcome
}

func networkFailed[T any](outcome Outcome[T]) bool {
	return outcome.Err != nil && (outcome.Err.Kind == wire.Transport || outcome.Err.Kind == wire.Timeout)
}

// withStaleFallback follows a fallback order that failed. A page that is known to be gone is not offered.
func (c call[T]) withStaleFallback(ctx context.Context, outcomes Outcomes[T]) Outcomes[T] {
	failed := slices.IndexFunc(outcomes, networkFailed)
	if failed < 0 || slices.ContainsFunc(outcomes, func(o Outcome[T]) bool { return o.Err.Kind == wire.NotFound }) {
		return outcomes
	}
	item, found := c.older(ctx, func(item library.Item) bool { return item.Provider != libraryProvider.Name })
	if !found {
		return outcomes
	}
	older := c.staleHit(item, outcomes[failed].Status)
	return append(slices.DeleteFunc(outcomes, func(o Outcome[T]) bool { return o.Provider == item.Provider }), older)
}

// request asks the provider itself, within the limits that all processes share.
func (c call[T]) request(ctx context.Context, setup Setup, service Service, fallback bool, step func(string)) (outcome Outcome[T]) {
	access, notes, err := setup.access(ctx, service)
	if outcome.Notes = notes; err != nil {
		outcome.Err = wire.AsError(err)
		return outcome
	}
	access.Sites = siteAccess{setup, c.store}
	origin := service.origin()
	var account *library.Account
	var cooling time.Duration
	// One site's refusal says nothing of the next, so direct has no limits but those of its site readers.
	if service.Source != "" || service.Address != providers.NoAddress {
		account = c.store.AccountContext(ctx, service.Name, access.Key+"\n"+origin)
		access.Pacer, cooling = account, account.Cooling
	}
	if fallback && cooling > 0 {
		outcome.Err = wire.Fail(wire.Quota, "It was out of quota, so auto skips it until %s. Name it to try it now, or set a new key.", humanize.Time(time.Now().Add(cooling)))
		return outcome
	}
	outcome.Value, err = c.ask(ctx, service, access, step)
	if outcome.Err = wire.AsError(err); err != nil {
		if account != nil && outcome.Err.Kind == wire.Quota {
			account.CoolDown(min(cmp.Or(outcome.Err.Wait, defaultCoolDown), maxCoolDown))
		}
		return outcome
	}
	if cooling > 0 {
		account.CoolDown(0)
	}
	item := c.pack(outcome.Value)
	item.Provider, item.Origin, item.Extractor = service.Name, origin, service.extractor()
	outcome.Notes = slices.Concat(notes, item.Notes)
	if service.isLibrary() {
		item.Body = library.Body{} // a copy of pins here would outlive their deletion
	}
	if ctx.Err() == nil {
		outcome.Receipt = c.keep(item)
	}
	return outcome
}
