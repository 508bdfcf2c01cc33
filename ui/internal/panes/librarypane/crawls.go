package librarypane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/widgets"
	"forage/ui/internal/writequeue"
)

// crawls keeps and updates collections in the background, one at a time, so that no host gets more than one's requests.
type crawls struct {
	// queue starts with the one under way.
	queue []crawlJob
	task  pane.Task
	// latest is how far that one has come.
	latest engine.CrawlReport
	// refused holds, by collection, why its last update was not taken.
	refused map[int64]string
}

type crawlJob struct {
	// collection is zero for an address that is being kept.
	collection int64
	label      string
	run        func(context.Context, func(engine.CrawlReport)) (engine.CrawlReport, error)
}

type crawlEnded struct {
	report engine.CrawlReport
	err    error
}

// askToKeep offers the folder of a page, or with no page asks for an address.
func (p *Pane) askToKeep(page string) tea.Cmd {
	e, folder := p.engine, ""
	if page != "" {
		folder = engine.KeptFolder(page)
	}
	return pane.Send(pane.PromptMsg{Label: "Keep offline all under", Value: folder, Submit: func(address string) tea.Cmd {
		if address == "" {
			return nil
		}
		request := engine.KeepRequest{Address: address}
		// A folder need not have an index to start from.
		if address == folder && strings.HasPrefix(page, "http") {
			request.Address = page
		}
		return p.crawls.add(crawlJob{label: cmp.Or(widgets.Site(address), address),
			run: func(ctx context.Context, observe func(engine.CrawlReport)) (engine.CrawlReport, error) {
				return e.Keep(ctx, request, observe)
			}})
	}})
}

func (p *Pane) updateCollection(c library.Collection, options engine.CrawlOptions) tea.Cmd {
	if p.crawls.has(c.ID) {
		return pane.Notice("%s is already being brought up to date.", c.Name)
	}
	e := p.engine
	return p.crawls.add(crawlJob{collection: c.ID, label: c.Name,
		run: func(ctx context.Context, observe func(engine.CrawlReport)) (engine.CrawlReport, error) {
			return e.UpdateCollection(ctx, c, options, observe)
		}})
}

func (p *Pane) acceptUpdate(c library.Collection) tea.Cmd {
	return pane.Send(pane.ConfirmMsg{Question: fmt.Sprintf("Replace the pages of “%s” with whatever the site gives now?",
		c.Name), Yes: func() tea.Cmd {
		return p.updateCollection(c, engine.CrawlOptions{Accept: true})
	}})
}

func (p *Pane) undoUpdate(c library.Collection) tea.Cmd {
	store := p.store
	return p.writes.Add(func() writequeue.Result {
		restored, err := store.Collections.UndoUpdate(context.Background(), c.ID)
		return writequeue.Result{
			Err: err, Notice: fmt.Sprintf("%s is as it was %s. Press %s again to reverse this.", c.Name,
				clock(restored.UpdatedAt), undoUpdateKey.Label()),
		}
	})
}

func (c *crawls) has(collection int64) bool {
	return slices.ContainsFunc(c.queue, func(job crawlJob) bool { return job.collection == collection })
}

func (c *crawls) isRunning(collection int64) bool {
	return len(c.queue) > 0 && c.queue[0].collection == collection
}

func (c *crawls) add(job crawlJob) tea.Cmd {
	c.queue = append(c.queue, job)
	if len(c.queue) > 1 {
		return pane.Notice("%s is next, after %s.", job.label, c.queue[len(c.queue)-2].label)
	}
	return tea.Batch(pane.Notice("Reading %s in the background. It is under Collections in the Library.", job.label),
		c.start())
}

func (c *crawls) start() tea.Cmd {
	c.latest = (engine.CrawlReport{})
	if len(c.queue) == 0 {
		return nil
	}
	job := c.queue[0]
	return c.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		report, err := job.run(ctx, func(report engine.CrawlReport) { send(report) })
		return crawlEnded{report, err}
	})
}

// stop takes a collection out of the queue. What it has kept so far stays.
func (c *crawls) stop(collection int64) tea.Cmd {
	running := c.isRunning(collection)
	c.queue = slices.DeleteFunc(c.queue, func(job crawlJob) bool { return job.collection == collection })
	if !running {
		return nil
	}
	c.task.Cancel()
	return c.start()
}

func (c *crawls) receive(msg tea.Msg) (cmd tea.Cmd, handled bool) {
	reply, next := c.task.Receive(msg)
	switch reply := reply.(type) {
	case engine.CrawlReport:
		c.latest, c.queue[0].collection, c.queue[0].label = reply, reply.Collection.ID, reply.Collection.Name
		return next, true
	case crawlEnded:
		c.queue = c.queue[1:]
		delete(c.refused, reply.report.Collection.ID)
		if reply.report.Refused {
			c.refused[reply.report.Collection.ID] = wire.AsError(reply.err).Message
		}
		return tea.Batch(reply.notice(), c.start()), true
	}
	return nil, false
}

func (e crawlEnded) notice() tea.Cmd {
	switch {
	case e.err != nil && e.report.Collection.ID == 0:
		return pane.Fail("Not kept. %s", wire.AsError(e.err).Message)
	case e.report.Refused:
		return pane.Fail("%s was not updated: it looks like an outage. "+
			"Under Collections, %s says why, and %s takes it.",
			e.report.Collection.Name, detailsKey.How(), acceptKey.How())
	case e.err != nil:
		return pane.Fail("Stopped. %s %s", e.report.Standing(), wire.AsError(e.err).Message)
	}
	return pane.Notice("%s", strings.Join(append([]string{e.report.Summary()}, e.report.Notes()...), " "))
}

// Activity is the crawl or the indexing under way, for the tab bar, or "".
func (p *Pane) Activity() string {
	if len(p.crawls.queue) == 0 {
		return p.indexer.activity(p.width)
	}
	report := p.crawls.latest
	if report.Collection.ID == 0 {
		return widgets.Bar(0, 1, 6) + " " + p.crawls.queue[0].label
	}
	return widgets.Bar(report.Checked, report.Total(), 6) + " " + report.Progress()
}
