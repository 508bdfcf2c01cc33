// Package quota shares each provider's rate limit and quota between calls and processes.
package quota

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"sync/atomic"
	"time"

	"forage/engine/library"
	"forage/providers/wire"
)

const (
	// pacedFor is how long a refusal keeps requests spaced out.
	pacedFor = 10 * time.Minute
	// maxSpacing bounds the gap: a long wait is a one-off, not the service's rate.
	maxSpacing = time.Second
	// longestHold keeps one absurd Retry-After from shutting a provider out for good.
	longestHold = time.Hour
	// A slot further off than a call's deadline would never be used.
	furthestSlot = 30 * time.Second
	// A service that does not say when its quota renews is left alone this long; none for more than a day.
	defaultCoolDown, maxCoolDown = time.Hour, 24 * time.Hour
	// longestUpdate is how long a call waits to record a limit. Without the record, the service's own refusals still hold.
	longestUpdate = 500 * time.Millisecond
)

// Account is one provider, as reached with one key: what rate limits and quotas belong to.
// It is the providers.Pacer of one call.
type Account struct {
	// Cooling is how much of a cool-down is left.
	Cooling time.Duration

	store *library.Store
	id    string
	paced atomic.Bool
}

// Open reads the shared limits of a provider. Other credentials start afresh.
func Open(ctx context.Context, store *library.Store, provider, credentials string) *Account {
	// Three bytes tell a user's keys apart, and cannot confirm a guess at one.
	sum := sha256.Sum256([]byte(credentials))
	a := &Account{store: store, id: fmt.Sprintf("%s %x", provider, sum[:3])}
	limits := store.Limits(ctx, a.id)
	a.Cooling = max(time.Until(limits.SpentUntil), 0)
	a.paced.Store(time.Until(limits.PacedUntil) > 0)
	return a
}

// Reserve takes the next free slot. It costs nothing for a provider that has refused nothing lately.
func (a *Account) Reserve(ctx context.Context) time.Duration {
	if !a.paced.Load() {
		return 0
	}
	var slot atomic.Int64
	a.update(ctx, func(l *library.Limits) {
		slot.Store(l.NextSlot.UnixMicro())
		if time.Until(l.NextSlot) < furthestSlot {
			l.NextSlot = later(l.NextSlot, time.Now()).Add(l.Spacing)
		}
	})
	return max(time.Until(time.UnixMicro(slot.Load())), 0)
}

// Limited holds every process back for wait, and spaces out their requests for a while after.
func (a *Account) Limited(ctx context.Context, wait time.Duration) {
	if wait <= 0 {
		wait = maxSpacing
	}
	a.paced.Store(true)
	free := time.Now().Add(min(wait, longestHold))
	a.update(ctx, func(l *library.Limits) {
		l.NextSlot, l.PacedUntil = later(l.NextSlot, free), free.Add(pacedFor)
		// The margin keeps two requests that travel at different speeds out of one window.
		l.Spacing = min(wait, maxSpacing) * 11 / 10
	})
}

// Settle takes in how a request ended: a spent quota starts a cool-down, and a success lifts one.
func (a *Account) Settle(failure *wire.Error) {
	var length time.Duration
	switch {
	case failure != nil && failure.Kind == wire.Quota:
		length = min(cmp.Or(failure.Wait, defaultCoolDown), maxCoolDown)
	case failure != nil, a.Cooling == 0:
		return
	}
	a.update(context.Background(), func(l *library.Limits) { l.SpentUntil = time.Now().Add(length) })
}

func (a *Account) update(ctx context.Context, change func(*library.Limits)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = a.store.UpdateLimits(context.WithoutCancel(ctx), a.id, change)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(longestUpdate):
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
