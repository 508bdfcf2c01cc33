package engine

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

// headerlessLifetime bounds a hosted reader's copy when direct, though earlier in the order,
// has no caching headers for the page.
const headerlessLifetime = 10 * time.Minute

// pageCache decides when a stored page may stand in for a request, as a private HTTP cache does (RFC 9111).
type pageCache struct {
	cache[providers.Page]
	// listed and kept ask the library once: for the page's copies, and for a collection's.
	listed func() []library.Item
	kept   func() (library.Item, bool)
}

func newPageCache(ctx context.Context, call call, address *url.URL, request FetchRequest) *pageCache {
	c := &pageCache{cache: cache[providers.Page]{
		scopedLibrary: call.library, kind: library.Page, key: providers.URLKey(address.String()),
		visitor: call.setup.visitor(),
		fresh:   request.Fresh, find: request.Find, offset: max(request.Offset, 0), unpack: library.Item.Page,
	}}
	if request.Full {
		c.key += fullKeySuffix
	}
	c.pack = func(page providers.Page) library.Item {
		item := library.PageItem(address.String(), page)
		item.Key = c.key
		return item
	}
	c.listed = sync.OnceValue(func() []library.Item { return c.copies(ctx) })
	c.kept = sync.OnceValues(func() (library.Item, bool) { return c.keptCopy(ctx, address) })
	return c
}

// standIn finds the copy that makes a request of these services needless. auto says that they are the fallback order.
func (c *pageCache) standIn(ctx context.Context, services []Service, auto bool) (library.Item, bool) {
	if c.fresh {
		return library.Item{}, false
	}
	if c.offset > 0 && c.config.History {
		// In a fallback order the copy may be any provider's: one that stood in when the network failed.
		beingRead := func(item library.Item) bool {
			return (auto || services[0].produced(item)) && c.permits(item) && !item.Gone
		}
		if item, found := c.store.Reading(ctx, c.who, c.key, beingRead); found {
			return item, true
		}
	}
	copies := slices.DeleteFunc(slices.Clone(c.listed()), func(item library.Item) bool { return !c.suits(item) })
	if item, found := c.freshCopy(ctx, copies, services); found {
		return item, true
	}
	if !auto && !services[0].isDirect() || strings.HasSuffix(c.key, fullKeySuffix) {
		return library.Item{}, false
	}
	// A collection's copy serves however old it is, unless the page has been seen to differ since.
	kept, found := c.kept()
	if !found || kept.Gone {
		return library.Item{}, false
	}
	later, seenSince := c.first(ctx, copies, func(item library.Item) bool {
		return item.Extractor == direct.ExtractorVersion && item.StoredAt.After(kept.StoredAt)
	})
	return kept, !seenSince || later.Text == kept.Text
}

// freshCopy is from the earliest service whose latest copy is fresh. Only direct sees a site's caching headers,
// so they also apply to the services after it.
func (c *pageCache) freshCopy(ctx context.Context, copies []library.Item, services []Service) (library.Item, bool) {
	lifetime := time.Duration(c.config.PageMinutes) * time.Minute
	var lastSeen time.Time
	for _, service := range services {
		at := slices.IndexFunc(copies, service.produced)
		if at < 0 && service.isDirect() {
			lifetime = min(lifetime, headerlessLifetime)
		}
		if at < 0 {
			continue
		}
		item := copies[at]
		lifetime = item.Caching.LifetimeUpTo(lifetime)
		if isAtPrivateAddress(item.URL, item.Audience) {
			lifetime = 0
		}
		if item.StoredAt.Before(lastSeen) {
			continue
		}
		if !item.Gone && item.Extractor >= service.extractor() && isYounger(item, lifetime) {
			item, found := c.store.Load(ctx, item)
			return item, found && !direct.CouldReadMore(item.Notes, c.config.Env())
		}
		lastSeen = item.StoredAt
	}
	return library.Item{}, false
}

// isAtPrivateAddress reports a page such as a development server's, which changes whatever its headers say.
func isAtPrivateAddress(address string, audience wire.Audience) bool {
	saysWhere := audience != wire.SignedIn && audience != wire.Unlocked
	return saysWhere && audience.ProvesPrivate() || wire.PrivateHost(hostOf(address))
}

// toRevalidate is the page that a service may give again if the site says that it has not changed, or nil.
func (c *pageCache) toRevalidate(ctx context.Context, service Service) *providers.Page {
	if c.fresh || !service.isDirect() {
		return nil
	}
	item, found := c.first(ctx, c.listed(), func(item library.Item) bool {
		return service.produced(item) && c.suits(item) && item.Extractor >= service.extractor() &&
			item.Caching.Validators != providers.Validators{}
	})
	if !found || direct.CouldReadMore(item.Notes, c.config.Env()) {
		return nil
	}
	return new(item.Page())
}

// wasReadDirectly reports that the site once gave the page to direct, so that its "not found" is not just bot blocking.
func (c *pageCache) wasReadDirectly() bool {
	_, kept := c.kept()
	return kept || slices.ContainsFunc(c.listed(), func(item library.Item) bool { return item.Provider == "direct" })
}

// markGone stops a page's copies from being served.
// The site's own "not found" marks them all; a hosted reader's, only its own.
func (c *pageCache) markGone(ctx context.Context, service Service) {
	var keys []string
	if c.config.History {
		key := strings.TrimSuffix(c.key, fullKeySuffix)
		keys = []string{key, key + fullKeySuffix}
	}
	if kept, found := c.kept(); found {
		keys = append(keys, kept.Key)
	}
	if len(keys) == 0 {
		return
	}
	// A library that cannot be written says so when a page is next kept.
	_ = c.store.MarkGone(ctx, keys, func(item library.Item) bool {
		return (service.isDirect() || service.produced(item)) && c.scopedLibrary.permits(item)
	})
}
