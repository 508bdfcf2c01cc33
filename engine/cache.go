package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/wire"
)

// cache is the library's side of one request, whether a search, a fetch or a question for Codex.
type cache[T any] struct {
	scopedLibrary
	kind library.Kind
	key  string
	// fresh skips it for reading. The result is still kept.
	fresh bool
	// find and offset say which part of a page was asked for, for the timeline.
	find   string
	offset int

	// visitor is what a site is told about the user, on which its page may depend.
	visitor providers.Access

	pack   func(T) library.Item
	unpack func(library.Item) T
}

// copies lists the stored items of any age that the caller may have, newest first and without their text.
func (c cache[T]) copies(ctx context.Context) []library.Item {
	if !c.config.History {
		return nil
	}
	return slices.DeleteFunc(c.store.Copies(ctx, c.kind, c.key), func(item library.Item) bool { return !c.permits(item) })
}

// fullKeySuffix keeps a whole page and a selected one from standing in for each other.
// It is spelled as a route, which providers.URLKey leaves as it is.
const fullKeySuffix = "#!forage-full"

// permits adds to the caller's rules that a copy must be as whole as was asked. The library also finds
// a page by the address where it was found, which both kinds share.
func (c cache[T]) permits(item library.Item) bool {
	sameKind := c.kind != library.Page ||
		strings.HasSuffix(item.Key, fullKeySuffix) == strings.HasSuffix(c.key, fullKeySuffix)
	return sameKind && c.scopedLibrary.permits(item)
}

func (c cache[T]) suits(item library.Item) bool { return item.Caching.Suits(c.visitor) }

// first loads the first of some copies that accept takes. One of a page that has since been found gone never serves.
func (c cache[T]) first(
	ctx context.Context, copies []library.Item, accept func(library.Item) bool,
) (library.Item, bool) {
	at := slices.IndexFunc(copies, func(item library.Item) bool { return !item.Gone && accept(item) })
	if at < 0 {
		return library.Item{}, false
	}
	return c.store.Load(ctx, copies[at])
}

// recent lists the copies of a search or an answer that may stand in for the request.
func (c cache[T]) recent(ctx context.Context) []library.Item {
	if c.fresh {
		return nil
	}
	lifetime := time.Duration(c.config.SearchMinutes) * time.Minute
	return slices.DeleteFunc(c.copies(ctx), func(item library.Item) bool { return !isYounger(item, lifetime) })
}

// isYounger is false for a copy from the future, which a clock that was set back leaves.
func isYounger(item library.Item, lifetime time.Duration) bool {
	age := time.Since(item.StoredAt)
	return age >= 0 && age < lifetime
}

// use answers with a copy, and puts that on the timeline.
func (c cache[T]) use(item library.Item) Outcome[T] {
	receipt := c.record(library.Entry{Item: item, Cached: true, Find: c.find, Offset: c.offset})
	return Outcome[T]{
		Status{Provider: item.Provider, Done: true, StoredAt: item.StoredAt, Notes: item.Notes, Receipt: receipt},
		c.unpack(item),
	}
}

// hit is use for a copy that makes a request needless.
func (c cache[T]) hit(ctx context.Context, item library.Item) Outcome[T] {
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

// keep stores a new result.
func (c cache[T]) keep(item library.Item) library.Receipt {
	return c.record(library.Entry{Item: item, Find: c.find, Offset: c.offset})
}

// keepAnswer stores what a provider gave, if it succeeded and the call was not cancelled.
func (c cache[T]) keepAnswer(ctx context.Context, service Service, outcome Outcome[T]) Outcome[T] {
	if outcome.Err != nil {
		return outcome
	}
	item := c.pack(outcome.Value)
	item.Provider, item.Origin, item.Extractor = service.Name, service.origin(), service.extractor()
	outcome.Notes = slices.Concat(outcome.Notes, item.Notes)
	if service.isLibrary() {
		item.Body = library.Body{} // a copy of pins here would outlive their deletion
	}
	if ctx.Err() == nil {
		outcome.Receipt = c.keep(item)
	}
	return outcome
}

// withOlderCopies ends a call: a copy of any age stands in where the network failed.
func (c cache[T]) withOlderCopies(ctx context.Context, p plan, outcomes Outcomes[T]) (Outcomes[T], error) {
	// In a fallback order any provider's copy will do, but not one of a page that is known to be gone.
	isGone := func(o Outcome[T]) bool { return o.Err != nil && o.Err.Kind == wire.NotFound }
	anyWillDo := p.fallback && len(outcomes.Successes()) == 0 && !slices.ContainsFunc(outcomes, isGone)
	for i, failed := range outcomes {
		switch {
		case failed.Err == nil || failed.Err.Kind != wire.Transport && failed.Err.Kind != wire.Timeout:
		case anyWillDo:
			older, found := c.older(ctx, failed.Status, func(item library.Item) bool {
				return item.Provider != libraryProvider.Name
			})
			if found {
				return append(slices.DeleteFunc(outcomes, func(o Outcome[T]) bool {
					return o.Provider == older.Provider
				}), older), nil
			}
			anyWillDo = false
		case !p.fallback:
			if older, found := c.older(ctx, failed.Status, p.services[i].produced); found {
				outcomes[i] = older
			}
		}
	}
	return outcomes, outcomes.Failure("providers")
}

// older answers with the latest copy in the user's language, or else in any.
func (c cache[T]) older(ctx context.Context, failed Status, accept func(library.Item) bool) (Outcome[T], bool) {
	copies := c.copies(ctx)
	item, found := c.first(ctx, copies, func(item library.Item) bool { return c.suits(item) && accept(item) })
	if !found {
		item, found = c.first(ctx, copies, accept)
	}
	if !found {
		return Outcome[T]{}, false
	}
	label := fmt.Sprintf("This is an older copy, cached %s, because %s failed: %s", Ago(item.StoredAt), failed.Provider,
		failed.Reason())
	outcome := c.use(item)
	outcome.Stale, outcome.Notes = true, slices.Concat([]string{label}, outcome.Notes)
	return outcome, true
}
