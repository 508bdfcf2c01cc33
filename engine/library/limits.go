package library

import (
	"context"
	"time"
)

// Limits is what all processes know of one account's rate limit and quota. Package quota gives it its meaning.
type Limits struct {
	NextSlot, PacedUntil, SpentUntil time.Time
	Spacing                          time.Duration
}

func (w *txn) limits(account string) (l Limits) {
	targets := []any{(*unixMicro)(&l.NextSlot), (*unixMicro)(&l.PacedUntil), (*unixMicro)(&l.SpentUntil), &l.Spacing}
	w.row(targets, `SELECT next_slot, paced_until, spent_until, spacing FROM limits WHERE account = ?`, account)
	l.Spacing *= time.Microsecond
	return l
}

// Limits is empty for an account that has none, or if the library cannot be read.
func (s *Store) Limits(ctx context.Context, account string) (l Limits) {
	s.readBestEffort(ctx, func(w *txn) { l = w.limits(account) })
	return l
}

// UpdateLimits makes one short try at changing them.
func (s *Store) UpdateLimits(ctx context.Context, account string, change func(*Limits)) error {
	return s.transact(ctx, func(w *txn) {
		l := w.limits(account)
		change(&l)
		w.exec(`REPLACE INTO limits (account, next_slot, paced_until, spent_until, spacing) VALUES (?, ?, ?, ?, ?)`,
			account, l.NextSlot.UnixMicro(), l.PacedUntil.UnixMicro(), l.SpentUntil.UnixMicro(), l.Spacing.Microseconds())
	})
}
