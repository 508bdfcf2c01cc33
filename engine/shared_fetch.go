package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"forage/providers"
	"forage/providers/wire"
)

// sharedFetches lets the calls that overlap on one URL share each provider's download and extraction.
type sharedFetches struct {
	mu     sync.Mutex
	groups map[string]*fetchGroup
}

// fetchGroup is the calls under way for one URL, under the same address rules.
type fetchGroup struct {
	// policy is shared too: a host that proves private to the call that dials it is so to those that wait.
	policy wire.Policy
	// ctx ends when the last member leaves, and with it the flights.
	ctx     context.Context
	cancel  context.CancelFunc
	members int
	flights map[string]*flight
	// preview is the latest part of a document that a flight is still reading. A step follows each.
	preview atomic.Pointer[providers.Preview]
}

// flight is one provider's work on the URL.
type flight struct {
	// changed is closed, and replaced, whenever state is.
	changed chan struct{}
	state   flightState
}

type flightState struct {
	step string
	// finished is zero until page and err are set.
	finished time.Time
	page     providers.Page
	err      error
}

// fetchShare is one call's membership of a group.
type fetchShare struct {
	*fetchGroup
	owner  *sharedFetches
	key    string
	joined time.Time
}

// join must come before the call looks in the cache, or it could miss both the copy and the flight that made it.
func (s *sharedFetches) join(key string, policy wire.Policy) fetchShare {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.groups == nil {
		s.groups = map[string]*fetchGroup{}
	}
	if s.groups[key] == nil {
		ctx, cancel := context.WithCancel(context.Background())
		s.groups[key] = &fetchGroup{policy: policy, ctx: ctx, cancel: cancel, flights: map[string]*flight{}}
	}
	s.groups[key].members++
	return fetchShare{s.groups[key], s, key, time.Now()}
}

func (s fetchShare) leave() {
	s.owner.mu.Lock()
	defer s.owner.mu.Unlock()
	s.members--
	if s.members == 0 {
		s.cancel()
		delete(s.owner.groups, s.key)
	}
}

type fetchFunc func(ctx context.Context, step func(string)) (providers.Page, error)

// do gives the result of the flight with this name, starting it unless one has overlapped with this call.
func (s fetchShare) do(ctx context.Context, name string, step func(string), fetch fetchFunc) (providers.Page, error) {
	mu := &s.owner.mu
	mu.Lock()
	f := s.flights[name]
	if f == nil || !f.state.finished.IsZero() && f.state.finished.Before(s.joined) {
		f = s.start(fetch)
		s.flights[name] = f
	}
	mu.Unlock()
	for {
		mu.Lock()
		state, changed := f.state, f.changed
		mu.Unlock()
		if !state.finished.IsZero() {
			return state.page, state.err
		}
		if state.step != "" {
			step(state.step)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return providers.Page{}, ctx.Err()
		}
	}
}

func (s fetchShare) start(fetch fetchFunc) *flight {
	f := &flight{changed: make(chan struct{})}
	update := func(change func(*flightState)) {
		s.owner.mu.Lock()
		defer s.owner.mu.Unlock()
		change(&f.state)
		close(f.changed)
		f.changed = make(chan struct{})
	}
	go func() {
		var page providers.Page
		err := recovering(func() (err error) {
			page, err = fetch(s.ctx, func(step string) { update(func(state *flightState) { state.step = step }) })
			return err
		})
		update(func(state *flightState) { state.finished, state.page, state.err = time.Now(), page, err })
	}()
	return f
}
