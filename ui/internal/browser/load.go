package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// entry says where in the history a load's page goes.
type entry int

const (
	firstEntry entry = iota
	newEntry
	// sameEntry is a reload, or a load whose first text is already in view.
	sameEntry
)

type load struct {
	to    Destination
	entry entry
	visit *visit
	// shown is set once this load has put a text in the reader.
	shown bool
	// progress is the job's latest Step.
	progress string
	// preview says how far the reading of a long document has come.
	preview *providers.Preview
	err     error
	// password is the box that asks for one, if that is why it failed.
	password *widgets.Input
}

// visit is one page, with every provider's extraction of it. It is stored in the reader's history entry.
type visit struct {
	url      string
	outcomes engine.Outcomes[providers.Page]
	// page is the extraction that the reader shows.
	page Result
	// query is the search that led here, if one did.
	query string
	// password is the last that was typed for it, so that a reload need not ask again.
	password string
}

// progress is a job's page so far.
type progress struct {
	page Result
	done bool
	err  error
}

// Load starts a new history at a page.
func (b *Browser) Load(to Destination) tea.Cmd {
	b.Providers, b.branched = to.Providers, false
	return b.start(newLoad(to, firstEntry), Result{}, false)
}

// Go adds a page to the history.
func (b *Browser) Go(to Destination) tea.Cmd { return b.start(newLoad(to, newEntry), b.Page(), false) }

// Replace changes the page in view for what a job gives, and keeps the position.
func (b *Browser) Replace(to Destination) tea.Cmd {
	return b.start(&load{to: to, entry: sameEntry, visit: b.visit()}, b.Page(), false)
}

// Reload gets the page in front again. Fresh skips stored copies.
func (b *Browser) Reload(fresh bool) tea.Cmd {
	if again := b.again(); again != nil {
		return b.start(again, b.Page(), fresh)
	}
	return pane.Notice("Only a page can be loaded again.")
}

func newLoad(to Destination, at entry) *load {
	return &load{to: to, entry: at, visit: &visit{url: to.URL, query: to.Query}}
}

// again is a new load of the page in front, or nil if that is a text with no URL.
func (b *Browser) again() *load {
	switch v := b.visit(); {
	case b.covered():
		return &load{to: b.load.to, entry: b.load.entry, visit: v}
	case v == nil || v.url == "":
		return nil
	default:
		return &load{to: Destination{URL: v.url, Full: v.page.full}, entry: sameEntry, visit: v}
	}
}

// visit is the page in front, loaded or not, or nil.
func (b *Browser) visit() *visit {
	if b.covered() {
		return b.load.visit
	}
	doc, _ := b.reader.Content()
	v, _ := doc.Data.(*visit)
	return v
}

func (b *Browser) start(l *load, from Result, fresh bool) tea.Cmd {
	if l.to.Job != nil {
		return b.run(l, l.to.Job)
	}
	l.to.Providers = b.Providers
	return b.run(l, b.loader.Job(Request{Destination: l.to, From: from, Fresh: fresh, password: l.visit.password}))
}

func (b *Browser) run(l *load, job Job) tea.Cmd {
	b.dropLoad()
	b.load = l
	if l.entry != sameEntry {
		job = b.web.atLastPlace(job)
	}
	return b.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		page, err := job(ctx, func(page Result) { send(progress{page: page}) })
		return progress{page: page, done: true, err: err}
	})
}

// Cancel ends all work on a page that is being put away.
func (b *Browser) Cancel() {
	b.dropLoad()
	b.reader.StopRanking()
}

// dropLoad drops the load that is under way or has failed.
func (b *Browser) dropLoad() {
	if l := b.load; l != nil {
		l.visit.outcomes = slices.DeleteFunc(l.visit.outcomes, func(o engine.Outcome[providers.Page]) bool { return !o.Done })
	}
	b.load, b.deferred = nil, false
	b.task.Cancel()
}

func (b *Browser) receive(p progress) (cmd tea.Cmd) {
	l, page := b.load, p.page
	l.visit.url = cmp.Or(page.address, l.visit.url)
	l.visit.merge(page.outcomes)
	l.progress = page.Step
	switch {
	case page.Content == nil:
		b.notice = cmp.Or(page.Notice, b.notice)
	case page.preview != nil && l.entry == sameEntry: // what is in view stays until the whole has come
		l.preview = page.preview
	case !l.shown:
		l.preview = page.preview
		cmd = b.display(l, page)
	case l.visit.page.preview != nil:
		cmd = b.replacePreview(l, page)
	case page.provider == l.visit.page.provider: // the same extraction, perhaps longer
		cmd = b.reader.Replace(l.visit.take(page))
	}
	switch {
	case !p.done:
	case p.err == nil:
		b.load = nil
	case l.entry == sameEntry: // the page stays
		b.load, cmd = nil, tea.Batch(cmd, pane.Send(pane.Failure(p.err)))
	case wire.AsError(p.err).Locked:
		l.err, l.password = p.err, newPasswordBox()
	case len(page.outcomes) == 0 && len(l.visit.outcomes) > 0: // the earlier reasons stay
		l.err, cmd = p.err, pane.Send(pane.Failure(p.err))
	default:
		l.err = p.err
	}
	return cmd
}

func (b *Browser) display(l *load, page Result) (cmd tea.Cmd) {
	doc, at := l.visit.take(page), l.entry
	l.shown, l.entry, b.notice = true, sameEntry, page.Notice
	l.visit.query = cmp.Or(l.visit.query, page.Query)
	if !strings.HasPrefix(l.visit.url, "http") { // a loader's own address means nothing to a user
		l.visit.url = doc.URL
	}
	switch at {
	case sameEntry:
		return b.reader.Replace(doc)
	case firstEntry:
		cmd = b.reader.Reset(doc, page.Offset)
	case newEntry:
		cmd, b.branched = b.reader.Open(doc, page.Offset), true
	}
	b.unseen = &page
	return cmd
}

// take makes a page the visit's own, and returns its document for the reader.
func (v *visit) take(page Result) reader.Content {
	v.page = page
	doc := *page.Content
	doc.Data = v
	return doc
}

// merge takes in a load's outcomes. A text already here is never lost to a retry that fails.
func (v *visit) merge(outcomes engine.Outcomes[providers.Page]) {
	for _, outcome := range outcomes {
		at := slices.IndexFunc(v.outcomes, func(o engine.Outcome[providers.Page]) bool {
			return o.Provider == outcome.Provider
		})
		if at < 0 {
			v.outcomes = append(v.outcomes, outcome)
		} else if outcome.OK() || !v.outcomes[at].OK() {
			v.outcomes[at] = outcome
		}
	}
}
