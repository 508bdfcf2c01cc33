package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/direct"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/pictures"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// thinPage is the size under which an extraction has probably missed the page's content.
const thinPage = 300

// Web is the Loader that fetches through the engine.
type Web struct {
	Engine *engine.Engine
	Caller engine.Caller
	// Pictures, if set, lets pages show their figures.
	Pictures *pictures.Gallery
	// Places, if set, opens a page where it was left, whichever loader gives it. It runs off the update loop.
	Places func(ctx context.Context, url string) (Bookmark, bool)
}

func (w *Web) Job(request Request) Job {
	return func(ctx context.Context, report func(Result)) (Result, error) {
		fetch := engine.FetchRequest{
			URL: request.URL, Origin: engine.Typed, Preview: true, Providers: request.Providers, Fresh: request.Fresh,
			Full: request.Full, Password: request.password,
		}
		if from := request.From.Content; from != nil && strings.HasPrefix(from.URL, "http") {
			fetch.Origin = engine.Chosen
		}
		last, err := w.Engine.Fetch(settings.AllowPrompt(ctx), w.Caller, fetch, func(sofar engine.FetchReport) {
			report(fetched(sofar, request.Destination))
		})
		if last.HostedReader != "" {
			err = wire.AsError(err).WithAdvice(engine.HostedOffer(last.HostedReader, "press "+anotherKey.Label()))
		}
		return fetched(last, request.Destination), err
	}
}

// fetched is the first extraction of a report, if it has one.
func fetched(report engine.FetchReport, to Destination) Result {
	var p Result
	if successes := report.Outcomes.Successes(); len(successes) > 0 {
		first := successes[0]
		p = extraction(first, to.Title)
		notes, cached := slices.Concat(first.Notes, report.Warnings), !first.StoredAt.IsZero()
		switch {
		case cached && !first.Stale && to.Query != "" && len(notes) > 0: // the footer is for the query's passages
			p.Caption, notes = widgets.Joined(strings.TrimSuffix(notes[0], "."), reloadKey.Label()+" reloads"), notes[1:]
		case cached:
			notes = append(notes, "Press "+reloadKey.Label()+" to reload.")
		}
		p.Notice = strings.Replace(sentences(notes...), direct.FullHint, "Press "+fullKey.Label()+" for the whole page.", 1)
		// A place in the whole page would not hold in the selection, which is what opens next time.
		p.full, p.Excerpt = to.Full, to.Full
		if to.Full {
			p.Caption = widgets.Joined("whole page", p.Caption)
		}
		p.Locate(to)
		if len(first.Value.Text) < thinPage && !first.Value.Audience.ProvesPrivate() {
			p.Notice = sentences(p.Notice,
				"Little text came back. Press "+anotherKey.Label()+" to ask a hosted reader, which would see the URL.")
		}
	} else if report.Preview != nil {
		p = previewPage(report.Preview, to)
	}
	p.address, p.outcomes = report.URL, report.Outcomes
	return p
}

func extraction(outcome engine.Outcome[providers.Page], title string) Result {
	doc := contentOf(outcome.Value, title)
	doc.Stored = outcome.Receipt.Copy()
	return Result{Content: doc, provider: outcome.Provider}
}

// StoredPage is the library's copy of a page as a Job gives it.
func StoredPage(item library.Item, title, caption string) Result {
	doc := contentOf(item.Page(), title)
	doc.Stored = &item
	if item.Gone {
		caption = widgets.Joined(caption, "since found gone")
	}
	return Result{Content: doc, Item: item.ID, Caption: caption}
}

// contentOf is a fetched or stored page as the reader takes it. The title is for a page that has none.
func contentOf(p providers.Page, title string) *reader.Content {
	return &reader.Content{URL: p.URL, Title: cmp.Or(p.Title, title), Document: p.Document(), Audience: p.Audience}
}

func sentences(parts ...string) string { return strings.TrimSpace(strings.Join(parts, " ")) }

// isPublic reports whether an address may be sent to a hosted provider.
func isPublic(address string) bool {
	url, err := wire.ParseURL(address)
	return err == nil && wire.Policy{}.MayShare(url.Hostname())
}

// tryAnother asks the next provider that has not read this page: the auto order first, then the rest.
func (b *Browser) tryAnother() tea.Cmd {
	l := b.again()
	if l == nil {
		return nil
	}
	web, to, tried := b.web, l.to, slices.Clone(l.visit.outcomes)
	return b.run(l, func(ctx context.Context, report func(Result)) (Result, error) {
		name, err := web.Engine.NextFetcher(to.URL, tried)
		if err != nil {
			return Result{}, err
		}
		to.Providers = []string{name}
		return web.Job(Request{Destination: to})(ctx, report)
	})
}

// toggleFull loads the page in front whole, or its main content again.
func (b *Browser) toggleFull() tea.Cmd {
	l := b.again()
	if l == nil {
		return nil
	}
	l.to.Full = !l.to.Full
	return b.start(l, b.Page(), false)
}

// flip shows the next (1) or the previous (-1) provider's extraction.
func (b *Browser) flip(step int) tea.Cmd {
	v := b.visit()
	if v == nil {
		return nil
	}
	pages := v.outcomes.Successes()
	if len(pages) < 2 {
		if !isPublic(v.url) {
			return pane.Notice("This address is private, so only direct reads it.")
		}
		return pane.Notice("Only one provider has read this page. Press %s to ask a hosted one, which would see the URL.",
			anotherKey.Label())
	}
	at := slices.IndexFunc(pages, func(o engine.Outcome[providers.Page]) bool { return o.Provider == v.page.provider })
	next := extraction(pages[(max(at, 0)+step+len(pages))%len(pages)], v.page.Content.Title)
	next.full, next.Excerpt = v.page.full, v.page.Excerpt
	return b.reader.Replace(v.take(next))
}
