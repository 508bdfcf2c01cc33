// Package browser reads a page that is built by scripts, through an installed Chromium or Chrome.
package browser

import (
	"context"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"forage/providers"
	"forage/providers/direct"
	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

// Name is the provider's.
const Name = "browser"

const (
	maxTabs  = 6
	idleTime = time.Minute
)

// Browser runs one Chromium for all calls, from the first need until it is idle. Close it before exiting.
type Browser struct {
	env      settings.Env
	tabs     *semaphore.Weighted
	idleTime time.Duration

	mu      sync.Mutex
	process *process
	users   int
	idle    *time.Timer
	closed  bool
}

// New starts nothing.
func New(env settings.Env) *Browser {
	return &Browser{env: env, tabs: semaphore.NewWeighted(maxTabs), idleTime: idleTime}
}

// Provider is the catalog's record of b.
func (b *Browser) Provider() providers.Provider {
	return providers.Provider{
		Name: Name, Label: "Browser", Keyless: true, GivesFull: true, FetchHint: "local, runs scripts", Fetcher: b,
	}
}

// Lacks says what the user must install or set before the browser can run, or returns nil.
func Lacks(config settings.Config) *wire.Error {
	_, err := find(config)
	return wire.AsError(err)
}

func find(config settings.Config) (path string, err error) {
	path, err = programs.Chromium.Find(config.Env())
	if err == nil && os.Geteuid() == 0 && !config.NoSandbox {
		err = wire.Fail(wire.Refused, "As root, Chromium has no sandbox. Run forage as another user, "+
			`or allow that with "browser": {"noSandbox": true} in its config.`)
	}
	return path, err
}

// Fetch implements providers.Fetcher.
func (b *Browser) Fetch(ctx context.Context, access providers.Access, target providers.Target) (providers.Page, error) {
	answer, err := b.Read(ctx, access, target)
	return answer.Page, err
}

// Read is Fetch with the page's links, for a crawl.
func (b *Browser) Read(
	ctx context.Context, access providers.Access, target providers.Target,
) (answer direct.SitePage, err error) {
	if target.Progress != nil {
		target.Progress("Running the page's scripts")
	}
	err = b.use(ctx, func(p *process) error {
		answer, err = read(ctx, p, access, target)
		return err
	})
	return answer, err
}

// use runs work once a tab is free and the browser is running.
func (b *Browser) use(ctx context.Context, work func(*process) error) error {
	resume := providers.PauseClock(ctx)
	err := b.tabs.Acquire(ctx, 1)
	resume()
	if err != nil {
		return err
	}
	defer b.tabs.Release(1)
	p, err := b.acquire()
	if err != nil {
		return err
	}
	defer b.release()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.started:
	}
	if p.err != nil {
		return p.err
	}
	defer p.openAhead()
	return work(p)
}

func (b *Browser) acquire() (*process, error) {
	config, err := b.env.Load()
	if err != nil {
		return nil, err
	}
	path, err := find(config)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, context.Canceled
	}
	if b.process == nil || b.process.ctx.Err() != nil {
		b.stop()
		b.process, err = start(b.env, path, config.NoSandbox)
		if err != nil {
			return nil, err
		}
	}
	b.users++
	return b.process, nil
}

func (b *Browser) release() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.users--
	if b.idle == nil {
		b.idle = time.AfterFunc(b.idleTime, b.stopIfIdle)
	}
	b.idle.Reset(b.idleTime)
}

func (b *Browser) stopIfIdle() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.users == 0 {
		b.stop()
	}
}

// Close ends the browser, if one runs, and removes its profile.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
	b.stop()
}

func (b *Browser) stop() {
	if b.process != nil {
		b.process.stop()
		b.process = nil
	}
}
