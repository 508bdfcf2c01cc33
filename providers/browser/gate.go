package browser

import (
	"context"
	"io"
	"sync"

	"forage/providers/wire"
)

// gate holds the address rules of one tab. They are the caller's until the tab shows a public page, and from then on
// those for what a public page chose. It goes by the connections that were made, so no DNS answer can get round it.
type gate struct {
	// wentPublic ends when the tab comes to a public page.
	wentPublic context.Context
	goPublic   context.CancelFunc
	caller     wire.Policy
	firstHost  string

	mu sync.Mutex
	// pageHosts are those that the tab has been sent to, and publicHosts those that proved public.
	pageHosts, publicHosts map[string]bool
	failures               map[string]error
	audience               wire.Audience
}

func newGate(caller wire.Policy, firstHost string) *gate {
	g := &gate{
		caller: caller, firstHost: firstHost,
		pageHosts: map[string]bool{firstHost: true}, publicHosts: map[string]bool{}, failures: map[string]error{},
	}
	g.wentPublic, g.goPublic = context.WithCancel(context.Background())
	return g
}

func (g *gate) isPublic() bool { return g.wentPublic.Err() != nil }

func (g *gate) policy() wire.Policy {
	if g.isPublic() {
		return g.caller.FromPublicPage()
	}
	return g.caller
}

// navigate must be told of each page that the tab goes to, before it is requested.
func (g *gate) navigate(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pageHosts[host] = true
	if g.publicHosts[host] {
		g.goPublic()
	}
}

// admit must be told of each connection, before the tab gets any of it.
func (g *gate) admit(host string, audience wire.Audience) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	agent := g.caller.FromPublicPage()
	switch {
	case audience.IsPublic():
		g.publicHosts[host] = true
		if g.pageHosts[host] {
			g.goPublic()
		}
	case !g.policy().MayRead(host, audience): // the rules changed while it was being made
		return ledToPrivate(host)
	case g.audience.IsPublic():
		g.audience = audience
	case agent.MayRead(g.firstHost, g.audience) && !agent.MayRead(host, audience):
		// A page that agents may read has drawn on a host that they may not. No address can say that.
		g.audience = wire.LocalFile
	}
	return nil
}

// watch closes a tunnel that a public page may not use, should the tab come to one. Call stop when it is closed.
func (g *gate) watch(host string, audience wire.Audience, tunnel io.Closer) (stop func() bool) {
	return context.AfterFunc(g.wentPublic, func() {
		if !audience.IsPublic() && !g.policy().MayRead(host, audience) {
			tunnel.Close()
		}
	})
}

// failed notes why a host could not be reached, which the browser is not told.
func (g *gate) failed(host string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isPublic() && wire.AsError(err).Kind == wire.Refused {
		err = ledToPrivate(host)
	}
	g.failures[host] = err
}

func (g *gate) failure(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failures[host]
}

// readers says who may see a page that drew on all that was admitted.
func (g *gate) readers() wire.Audience {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.audience
}

func ledToPrivate(host string) error {
	return wire.Fail(wire.Refused, "A public page led to the private address %s. To allow that, add it to %s.", host,
		wire.AllowHostsSetting)
}
