package engine

import (
	"context"
	"slices"
	"time"

	"forage/engine/library"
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

	pack   func(T) library.Item
	unpack func(library.Item) T
}

// copies lists those of any age that the caller may have, newest first and without their text.
func (c cache[T]) copies(ctx context.Context) []library.Item {
	if !c.config.History {
		return nil
	}
	return slices.DeleteFunc(c.store.Copies(ctx, c.kind, c.key), func(item library.Item) bool { return !c.permits(item) })
}

// first loads the first of some copies that accept takes. One of a page that has since been found gone never serves.
func (c cache[T]) first(ctx context.Context, copies []library.Item, accept func(library.Item) bool) (library.Item, bool) {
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
	return Outcome[T]{Status{Provider: item.Provider, Done: true, StoredAt: item.StoredAt, Notes: item.Notes, Receipt: receipt}, c.unpack(item)}
}

// keep stores a new result.
func (c cache[T]) keep(item library.Item) library.Receipt {
	return c.record(library.Entry{Item: item, Find: c.find, Offset: c.offset})
}
