package crawl

import (
	"context"
	"sync"
	"time"

	"forage/providers/wire"
)

const minPenalty, maxPenalty = 50 * time.Millisecond, 2 * time.Second

// pacer spaces out the requests to a host.
type pacer struct {
	mu sync.Mutex
	// delay is what robots.txt asks for. penalty grows with each refusal, and decays with each answer.
	delay, penalty  time.Duration
	last, notBefore time.Time
}

func (p *pacer) wait(ctx context.Context) error {
	for {
		p.mu.Lock()
		left := max(time.Until(p.last.Add(max(p.delay, p.penalty))), time.Until(p.notBefore))
		if left <= 0 {
			p.last = time.Now()
		}
		p.mu.Unlock()
		if left <= 0 {
			return ctx.Err()
		}
		if err := wire.Sleep(ctx, left); err != nil {
			return err
		}
	}
}

// refused holds back every request for wait.
func (p *pacer) refused(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Until(p.notBefore) <= 0 {
		p.penalty = min(max(2*p.penalty, minPenalty), maxPenalty)
	}
	if time.Until(p.notBefore) < wait {
		p.notBefore = time.Now().Add(wait)
	}
}

func (p *pacer) answered() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.penalty = p.penalty * 9 / 10
}

// heldFor is how much is left of a wait that the host asked for.
func (p *pacer) heldFor() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(time.Until(p.notBefore), 0)
}
