package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/page"
	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

// thinPage is the size under which an extraction has probably missed the page's content.
const thinPage = 300

// entry says where in the history a load's page goes.
type entry int

const (
	firstEntry entry = iota
	newEntry
	// sameEntry is a reload, or a load whose first extraction is already in view.
	sameEntry
)

type load struct {
	to    Destination
	entry entry
	visit *visit
	// shown is set once this load has put an extraction in the reader.
	shown bool
	err   error
}

// visit is every provider's reading of one page. It rides on the reader's history entry.
type visit struct {
	url      string
	outcomes engine.Outcomes[providers.Page]
	// inView names the provider whose text the reader has.
	inView string
}

// progress is a load's report so far.
type progress struct {
	report engine.FetchReport
	// offset is where the first extraction should open, and located whether a passage was found there.
	offset  int
	located bool
	done    bool
	err     error
}

// visit is the page in front, loaded or not. It is nil when that is a text with no URL.
func (b *Browser) visit() *visit {
	if b.covered() {
		return b.load.visit
	}
	doc, _ := b.reader.Document()
	if v, ok := doc.Data.(*visit); ok {
		return v
	}
	if doc.URL == "" {
		return nil
	}
	return &visit{url: doc.URL}
}

// Reload fetches the page in front again with the present providers. Fresh passes over stored copies.
func (b *Browser) Reload(fresh bool) tea.Cmd {
	if again := b.again(); again != nil {
		return b.start(again, b.Providers, fresh)
	}
	return nil
}

// again is a new load of the page in front.
func (b *Browser) again() *load {
	switch v := b.visit(); {
	case v == nil:
		return nil
	case b.covered():
		return &load{to: b.load.to, entry: b.load.entry, visit: v}
	default:
		return &load{to: Destination{URL: v.url}, entry: sameEntry, visit: v}
	}
}

func (b *Browser) start(l *load, names []string, fresh bool) tea.Cmd {
	return b.run(l, func(*engine.Engine) (engine.FetchRequest, error) {
		return engine.FetchRequest{URL: l.to.URL, Providers: names, Fresh: fresh}, nil
	})
}

// tryAnother asks the next provider that has not read this page: the auto order first, then the rest.
func (b *Browser) tryAnother() tea.Cmd {
	l := b.again()
	if l == nil {
		return nil
	}
	tried := slices.Clone(l.visit.outcomes)
	return b.run(l, func(e *engine.Engine) (engine.FetchRequest, error) {
		name, err := e.NextFetcher(l.to.URL, tried)
		return engine.FetchRequest{URL: l.to.URL, Providers: []string{name}}, err
	})
}

func (b *Browser) run(l *load, choose func(*engine.Engine) (engine.FetchRequest, error)) tea.Cmd {
	b.Cancel()
	b.load = l
	e, caller, to := b.engine, b.caller, l.to
	return b.task.Start(func(ctx context.Context, send func(tea.Msg)) tea.Msg {
		request, err := choose(e)
		if err != nil {
			return progress{done: true, err: err}
		}
		report, err := e.Fetch(settings.AllowPrompt(ctx), caller, request, func(report engine.FetchReport) { send(to.locate(report)) })
		last := to.locate(report)
		last.done, last.err = true, err
		return last
	})
}

func (to Destination) locate(report engine.FetchReport) progress {
	p := progress{report: report, offset: to.Offset}
	pages := report.Outcomes.Successes()
	if len(pages) == 0 || to.Offset > 0 {
		return p
	}
	first := pages[0].Value
	if to.Passage != "" {
		p.offset, p.located = page.Locate(first.Text, to.Passage)
	}
	if !p.located && report.Fragment != "" {
		p.offset = page.OffsetOf(first.Text, first.Anchors, report.Fragment)
	}
	return p
}

func (b *Browser) receive(p progress) tea.Cmd {
	l := b.load
	l.visit.url = cmp.Or(p.report.URL, l.visit.url)
	l.visit.merge(p.report.Outcomes)
	var cmd tea.Cmd
	if pages := p.report.Outcomes.Successes(); !l.shown && len(pages) > 0 {
		cmd = b.display(l, pages[0], p)
	}
	switch {
	case !p.done:
	case p.err == nil:
		b.load = nil
	case l.entry == sameEntry: // the page stays
		b.load, cmd = nil, pane.Send(pane.Failure(p.err))
	case len(p.report.Outcomes) == 0 && len(l.visit.outcomes) > 0: // the earlier reasons stay
		l.err, cmd = p.err, pane.Send(pane.Failure(p.err))
	default:
		l.err = p.err
	}
	return cmd
}

func (b *Browser) display(l *load, outcome engine.Outcome[providers.Page], p progress) tea.Cmd {
	doc := l.visit.document(outcome, l.to.Title)
	var cmds []tea.Cmd
	switch l.entry {
	case firstEntry:
		cmds = append(cmds, b.reader.Reset(doc, p.offset))
	case newEntry:
		cmds = append(cmds, b.reader.Open(doc, p.offset))
	case sameEntry:
		cmds = append(cmds, b.reader.Replace(doc))
	}
	l.shown, l.entry = true, sameEntry

	notes := slices.Concat(outcome.Notes, p.report.Warnings)
	if !outcome.StoredAt.IsZero() {
		notes = append(notes, "Press r to reload.")
	}
	switch {
	case p.located:
		cmds = append(cmds, b.reader.Reveal(p.offset))
	case l.to.Passage != "":
		notes = append(notes, "No passage of this page matches the sentence that cites it. Press / to look for it.")
	}
	if len(outcome.Value.Text) < thinPage && !wire.PrivateNetwork(outcome.Value.Private) {
		notes = append(notes, "Little text came back. Press e to try another provider.")
	}
	if len(notes) > 0 {
		cmds = append(cmds, pane.Notice("%s", strings.Join(notes, " ")))
	}
	return tea.Batch(append(cmds, b.reportPlace())...)
}

// flip shows the next or previous provider's extraction.
func (b *Browser) flip(forward bool) tea.Cmd {
	v := b.visit()
	if v == nil {
		return nil
	}
	pages := v.outcomes.Successes()
	if len(pages) < 2 && !isPublic(v.url) {
		return pane.Notice("This address is private, so only direct reads it.")
	} else if len(pages) < 2 {
		return pane.Notice("Only one provider has read this page. Press e to ask another.")
	}
	step := len(pages) - 1
	if forward {
		step = 1
	}
	current, _ := b.reader.Document()
	at := slices.IndexFunc(pages, func(o engine.Outcome[providers.Page]) bool { return o.Provider == v.inView })
	return b.reader.Replace(v.document(pages[(max(at, 0)+step)%len(pages)], current.Title))
}

func (v *visit) document(outcome engine.Outcome[providers.Page], title string) reader.Document {
	v.inView = outcome.Provider
	p := outcome.Value
	return reader.Document{URL: p.URL, Title: cmp.Or(p.Title, title), Markdown: p.Text, Verbatim: p.Verbatim(), Anchors: p.Anchors, Data: v}
}

// merge takes in a load's outcomes. A text already here is never lost to a retry that fails.
func (v *visit) merge(outcomes engine.Outcomes[providers.Page]) {
	for _, outcome := range outcomes {
		at := slices.IndexFunc(v.outcomes, func(o engine.Outcome[providers.Page]) bool { return o.Provider == outcome.Provider })
		if at < 0 {
			v.outcomes = append(v.outcomes, outcome)
		} else if outcome.OK() || !v.outcomes[at].OK() {
			v.outcomes[at] = outcome
		}
	}
}

func (v *visit) dropUnfinished() {
	v.outcomes = slices.DeleteFunc(v.outcomes, func(o engine.Outcome[providers.Page]) bool { return !o.Done })
}
