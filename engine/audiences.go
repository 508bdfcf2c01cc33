package engine

import (
	"sync"

	"forage/providers"
	"forage/providers/wire"
)

// audiences remembers which pages proved private, for the pins that are made while history is off.
type audiences struct {
	// known has the host of a page on a private network, and the URLKey of one behind a sign-in, whose host is public.
	known sync.Map
}

func (a *audiences) note(page providers.Page) {
	switch {
	case page.Audience == wire.Unlocked: // that says nothing of its host, and it cannot be pinned
	case page.Audience == wire.SignedIn:
		a.known.Store(providers.URLKey(page.URL), page.Audience)
	case !page.Audience.IsPublic():
		a.known.Store(hostOf(page.URL), page.Audience)
	}
}

func (a *audiences) of(address string) wire.Audience {
	for _, key := range []string{hostOf(address), providers.URLKey(address)} {
		if audience, found := a.known.Load(key); found {
			return audience.(wire.Audience)
		}
	}
	return wire.Audience{}
}
