package adapter

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
)

// maxWorkers bounds the processes of one adapter.
const maxWorkers = 16

// pool runs one adapter's calls. Calls made together each get a worker of their own, so that one
// which spins, hangs or crashes cannot harm another. Calls made in turn share one, so that what
// the module keeps, such as a token, lasts.
type pool struct {
	name, source string
	slots        chan struct{}

	mu     sync.Mutex
	idle   *worker
	closed bool
}

func newPool(name, source string) *pool {
	return &pool{name: name, source: source, slots: make(chan struct{}, maxWorkers)}
}

// start gives a new worker that has run the module, and decodes the module's description into shape.
func (p *pool) start(ctx context.Context, shape any) (*worker, error) {
	w, err := startWorker()
	if err != nil {
		return nil, err
	}
	if _, err := w.run(ctx, job{Method: loadMethod, Name: p.name, Source: p.source, Limits: loadLimits},
		shape); err != nil {
		w.stop()
		return nil, err
	}
	return w, nil
}

func (p *pool) call(ctx context.Context, j job, result any) (err error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return stopped(ctx, fmt.Sprintf("it timed out waiting for a turn, as only %d calls to it run at once", maxWorkers))
	}
	w := p.takeIdle()
	if w == nil {
		w, err = p.start(ctx, new(json.RawMessage))
		if err != nil {
			return err
		}
	}
	reusable, err := w.run(ctx, j, result)
	if !reusable || !p.keepIdle(w) {
		w.stop()
	}
	return err
}

func (p *pool) takeIdle() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.idle
	p.idle = nil
	if w != nil && w.hasExited() {
		return nil
	}
	return w
}

func (p *pool) keepIdle(w *worker) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || p.idle != nil {
		return false
	}
	p.idle = w
	return true
}

// close ends the idle worker, and the busy ones as they finish.
func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle != nil {
		p.idle.stop()
	}
	p.idle, p.closed = nil, true
}
