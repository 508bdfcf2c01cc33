package engine

import (
	"context"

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

// latest finds the newest copy, of any age, that the caller may have.
func (c cache[T]) latest(ctx context.Context, accept func(library.Item) bool) (library.Item, bool) {
	if !c.config.History {
		return library.Item{}, false
	}
	return c.store.RecallContext(ctx, c.kind, c.key, func(item library.Item) bool { return accept(item) && c.permits(item) })
}

// recent finds a copy that may stand in for the request.
func (c cache[T]) recent(ctx context.Context, accept func(library.Item) bool) (library.Item, bool) {
	if c.fresh {
		return library.Item{}, false
	}
	return c.latest(ctx, func(item library.Item) bool { return c.withinTTL(item) && accept(item) })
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
