package providers

import (
	"context"
	"sync"
	"time"

	"forage/providers/wire"
)

// maxCallTime ends even a call that keeps reporting progress, or keeps waiting for its turn.
const maxCallTime = 15 * time.Minute

// callClock is a context that ends after wire.Deadline without progress. Time spent waiting for a turn is not counted.
type callClock struct {
	context.Context

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time
}

type callClockKey struct{}

func startCallClock(parent context.Context) (*callClock, context.CancelFunc) {
	parent, cancelOuter := context.WithTimeoutCause(parent, maxCallTime, wire.TimeLimit(maxCallTime))
	ctx, cancel := context.WithCancelCause(parent)
	c := &callClock{Context: ctx, deadline: time.Now().Add(wire.Deadline)}
	c.timer = time.AfterFunc(wire.Deadline, func() { cancel(wire.TimeLimit(wire.Deadline)) })
	return c, func() {
		c.timer.Stop()
		cancel(nil)
		cancelOuter()
	}
}

// Deadline lets a retry know whether its pause would outlast the call.
func (c *callClock) Deadline() (time.Time, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if outer, _ := c.Context.Deadline(); outer.Before(c.deadline) {
		return outer, true
	}
	return c.deadline, true
}

func (c *callClock) Value(key any) any {
	if key == (callClockKey{}) {
		return c
	}
	return c.Context.Value(key)
}

func (c *callClock) allow(remaining time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deadline = time.Now().Add(remaining)
	c.timer.Reset(remaining)
}

// PauseClock stops counting the time of the call that ctx belongs to, until resume.
func PauseClock(ctx context.Context) (resume func()) {
	c, ok := ctx.Value(callClockKey{}).(*callClock)
	if !ok {
		return func() {}
	}
	deadline, _ := c.Deadline()
	remaining := time.Until(deadline)
	c.allow(maxCallTime)
	return func() { c.allow(remaining) }
}
