package library

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync/atomic"
	"time"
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
)

// Account is one provider, as reached with one key: what rate limits and quotas belong to.
// It is the providers.Pacer of one call.
type Account struct {
	// Cooling is how much of a cool-down is left.
	Cooling time.Duration

	store *Store
	id    string
	paced atomic.Bool
}

// AccountContext reads the shared limits of a provider. Other credentials start afresh.
func (s *Store) AccountContext(ctx context.Context, provider, credentials string) *Account {
	// Three bytes tell a user's keys apart, and cannot confirm a guess at one.
	sum := sha256.Sum256([]byte(credentials))
	a := &Account{store: s, id: fmt.Sprintf("%s %x", provider, sum[:3])}
	var pacedUntil, spentUntil int64
	s.readBestEffort(ctx, func(w *txn) {
		w.row([]any{&pacedUntil, &spentUntil}, `SELECT paced_until, spent_until FROM limits WHERE account = ?`, a.id)
	})
	a.Cooling = max(time.Until(time.UnixMicro(spentUntil)), 0)
	a.paced.Store(pacedUntil > now())
	return a
}

// Reserve takes the next free slot. It costs nothing for a provider that has refused nothing lately.
func (a *Account) Reserve(ctx context.Context) time.Duration {
	if !a.paced.Load() {
		return 0
	}
	const next = `SELECT next_slot FROM limits WHERE account = ?`
	var slot atomic.Int64
	a.update(ctx, func(w *txn) {
		if slot.Store(w.number(next, a.id)); time.Until(time.UnixMicro(slot.Load())) < furthestSlot {
			w.exec(`UPDATE limits SET next_slot = max(next_slot, ?) + spacing WHERE account = ?`, now(), a.id)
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
	// The margin keeps two requests that travel at different speeds out of one window.
	spacing := min(wait, maxSpacing) * 11 / 10
	free := time.Now().Add(min(wait, longestHold))
	a.update(ctx, func(w *txn) {
		w.exec(`INSERT INTO limits (account, next_slot, spacing, paced_until) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET next_slot = max(next_slot, ?2), spacing = ?3, paced_until = ?4`,
			a.id, free.UnixMicro(), spacing.Microseconds(), free.Add(pacedFor).UnixMicro())
	})
}

// CoolDown records that the quota is spent for this long. Zero lifts it.
func (a *Account) CoolDown(length time.Duration) {
	a.update(context.Background(), func(w *txn) {
		w.exec(`INSERT INTO limits (account, spent_until) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET spent_until = ?2`, a.id, time.Now().Add(length).UnixMicro())
	})
}

// update is a write that a call is waiting on, so it gives up quickly: the service's own refusals still hold.
func (a *Account) update(ctx context.Context, do func(*txn)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = a.store.transact(context.WithoutCancel(ctx), do)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(briefWait):
	}
}
