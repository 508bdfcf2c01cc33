// Package crawl fills a collection from a site or a folder, and keeps it up to date.
package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
)

const (
	// window is how many pages may be read ahead of the one that is next to be stored.
	window = 32
	// Results are committed this often, or when they come to batchBytes.
	batchInterval = 300 * time.Millisecond
	batchBytes    = 1 << 20
)

// A Source is where a collection's pages come from.
type Source interface {
	// open fails if nothing can be read under root.
	open(ctx context.Context, root *url.URL) error
	read(ctx context.Context, address *url.URL, since providers.Validators) (direct.SitePage, error)
	// list names the pages that links may not lead to.
	list(ctx context.Context, root *url.URL) []*url.URL
	pace() (delay, heldFor time.Duration)
}

// Job is one run over a collection.
type Job struct {
	Store library.Services
	// Collection has the rules to go by, which may be new.
	Collection library.Collection
	Source     Source
	// Start is a page to begin at, besides those that the collection knows. It may be nil.
	Start *url.URL
	// Accept lets an update through even if it looks like an outage.
	Accept bool
	// Observe, if not nil, sees the report after each commit.
	Observe func(Report)
}

type crawler struct {
	Job
	frontier
	stored *library.Crawl
	// reading is the requests under way. Results are taken in this order, so that runs are deterministic.
	reading []*request
	// readingNew counts those that may add a page.
	readingNew int
	kept       int
	// texts maps a fingerprint to the key that has it.
	texts map[string]string
	// outage counts the latest failures in a row that were the whole site's.
	outage int

	unsavedBytes int
	// report runs ahead of the file; saved is what has been committed.
	report, saved Report
	started       time.Time
}

type request struct {
	*address
	page direct.SitePage
	err  error
	done chan struct{}
}

// Run crawls until nothing is left, the site stops answering or ctx ends.
// The report counts only what is safe in the file.
// An update changes the collection only if it runs to its end.
func (j Job) Run(ctx context.Context) (Report, error) {
	c := &crawler{Job: j, texts: map[string]string{}, started: time.Now()}
	c.saved = Report{Collection: j.Collection, IsUpdate: j.Collection.Pages > 0}
	root, err := url.Parse(j.Collection.Root)
	if err == nil {
		err = j.Source.open(ctx, root)
	}
	if err == nil {
		c.stored, err = j.Store.Collections.StartCrawl(ctx, j.Collection.ID, j.Collection.Rules)
	}
	if err != nil {
		return c.saved, err
	}
	c.saved.IsUpdate = c.stored.Staged
	c.report = c.saved
	c.load(root)
	err = c.run(ctx)
	// What was read need not be read again, whatever ended the run.
	if failure := c.save(context.WithoutCancel(ctx)); failure != nil {
		return c.saved, failure
	}
	if err == nil {
		err = c.finish(ctx)
	}
	return c.saved, err
}

// finish makes what was read the collection's, unless it looks like an outage.
func (c *crawler) finish(ctx context.Context) error {
	if c.stored.Staged && !c.Accept {
		found, err := c.review(ctx)
		if err != nil {
			return err
		}
		if outage := cmp.Or(found.outage(), c.whyNoPage()); outage != "" {
			return c.refuse(ctx, outage)
		}
		c.keepEarlier(found.doubtful)
	}
	if err := c.save(ctx); err != nil {
		return err
	}
	report := c.saved
	c.listChanges(&report)
	committed, err := c.stored.Commit(ctx, len(report.Added)+len(report.Changed)+len(report.Removed) > 0)
	if err != nil {
		return err
	}
	report.Collection = committed
	c.saved = report
	return nil
}

// whyNoPage explains an update that found no page at all, or is empty.
func (c *crawler) whyNoPage() string {
	switch {
	case !slices.ContainsFunc(c.stored.Before, func(u library.CrawlURL) bool { return u.Kept }):
		return ""
	case c.kept == 0:
		return "No page would be left. Check --include and --exclude; '' clears either."
	case c.report.Pages == 0 && c.report.Disallowed > 0:
		return "robots.txt now rules out its pages, so none could be checked."
	}
	return ""
}

func (c *crawler) refuse(ctx context.Context, outage string) error {
	unchanged, err := c.stored.Discard(ctx)
	if err != nil {
		return err
	}
	c.saved = Report{Collection: unchanged, IsUpdate: true, Refused: true}
	return wire.Fail(wire.Transport, "%s", outage)
}

func (c *crawler) load(root *url.URL) {
	c.frontier = newFrontier(root, c.Collection.Rules)
	for _, u := range c.stored.URLs {
		c.restore(u)
		if u.Kept {
			c.kept++
		}
		if u.Kept && !u.Pending {
			c.texts[u.Fingerprint] = u.Key
		}
	}
	if c.Start != nil && c.known[Key(c.Start)] == nil {
		c.enqueue(c.Start, false).start = true
	}
}

func (c *crawler) run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	turns, tick := semaphore.NewWeighted(maxRequests), time.NewTicker(batchInterval)
	defer tick.Stop()
	for listed := false; ; {
		c.dispatch(ctx, turns)
		if len(c.reading) == 0 {
			if listed || c.report.LimitReached {
				return nil
			}
			// Links come first: their order is the manual's own, and a listing may name the same page otherwise.
			for _, page := range c.Source.list(ctx, c.root) {
				c.add(page, nil)
			}
			listed = true
			if ctx.Err() != nil {
				return ctx.Err()
			}
			continue
		}
		var err error
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-tick.C:
			err = c.save(context.WithoutCancel(ctx))
		case <-c.reading[0].done:
			if err = ctx.Err(); err == nil {
				err = c.takeNext()
			}
			if err == nil && c.unsavedBytes >= batchBytes {
				err = c.save(context.WithoutCancel(ctx))
			}
		}
		if err != nil {
			return err
		}
	}
}

// dispatch starts as many requests as the window and the page limit allow.
func (c *crawler) dispatch(ctx context.Context, turns *semaphore.Weighted) {
	for ; len(c.queue) > 0 && len(c.reading) < window; c.queue = c.queue[1:] {
		next := c.queue[0]
		if !c.wanted(next.url) && !next.start {
			c.dismiss(next, "")
			continue
		}
		if !next.Kept && !next.start && c.kept+c.readingNew >= c.Collection.Rules.MaxPages {
			if c.readingNew > 0 {
				return // one of those may fail
			}
			c.report.LimitReached = c.report.LimitReached || next.SameAs == "" && next.Problem == ""
			continue
		}
		var since providers.Validators
		if !next.Kept {
			c.readingNew++
		} else if !c.stored.Reread && next.Extractor >= direct.ExtractorVersion {
			since = providers.Validators{ETag: next.ETag, Modified: next.Modified}
		}
		r := &request{address: next, done: make(chan struct{})}
		c.reading = append(c.reading, r)
		go func() {
			defer close(r.done)
			r.err = turns.Acquire(ctx, 1)
			if r.err == nil {
				defer turns.Release(1)
				defer func() {
					if cause := recover(); cause != nil {
						r.err = wire.Bug(cause)
					}
				}()
				r.page, r.err = c.Source.read(ctx, r.url, since)
			}
		}()
	}
}

func (c *crawler) save(ctx context.Context) error {
	if len(c.unsaved) > 0 {
		collection, err := c.stored.Save(ctx, c.unsaved)
		if err != nil {
			return err
		}
		c.report.Collection = collection
	}
	c.unsaved, c.unsavedBytes = nil, 0
	c.report.Waiting, c.report.Traps, c.report.Took = len(c.queue)+len(c.reading), len(c.traps.cut), time.Since(c.started)
	c.report.Delay, c.report.HeldFor = c.Source.pace()
	c.saved = c.report
	if c.Observe != nil {
		c.Observe(c.saved)
	}
	return nil
}
