package librarypane

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/engine"
	"forage/engine/export"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/markdown"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
	"forage/ui/internal/widgets"
)

// loader follows a link to the library's copy, however old, and only failing that to the web.
type loader struct {
	engine *engine.Engine
	web    browser.Loader
}

func (l *loader) Job(request browser.Request) browser.Job {
	if answer, ok := request.From.Data.(*codex.Numbered); ok {
		request.URL, request.Passage = answer.Cited(request.URL)
	}
	fetch := l.web.Job(request)
	return func(ctx context.Context, report func(browser.Result)) (browser.Result, error) {
		item, stored := l.engine.StoredCopy(ctx, request.URL)
		// Of a local file only a collection's copy will do, and only for a link from another.
		fromFile := request.From.Content != nil && providers.IsFileURL(request.From.Content.URL)
		usable := stored && (!providers.IsFileURL(request.URL) || item.Collection != 0 && fromFile)
		if !usable || request.Fresh || request.Full {
			return fetch(ctx, report)
		}
		copied := pageOf(item, item.Provider+" · "+copyCaption(item))
		copied.Locate(request.Destination)
		return copied, nil
	}
}

// holds reports whether the window already shows this row.
func (p *Pane) holds(r row) bool {
	return p.shown == r.id() && p.window.Page() == p.shownIn && !p.shownIn.Empty() && !p.shownIn.Branched()
}

// preview shows the selection beside the list, when there is room.
func (p *Pane) preview() tea.Cmd {
	selected, some := p.selected()
	if _, _, sideBySide := widgets.Split(p.width); !sideBySide || !some || p.focus == onReader || p.holds(selected) {
		return nil
	}
	return p.open(selected)
}

func (p *Pane) open(r row) tea.Cmd {
	e, query, refusal := p.engine, p.list.matched, p.crawls.refused[r.collection.ID]
	cmd := p.show(r.title(), func(ctx context.Context) (browser.Result, error) {
		if r.isCollection() {
			return describe(ctx, e.Library(), r.collection, refusal)
		}
		return r.read(ctx, e, query)
	})
	p.shown, p.shownIn = r.id(), p.window.Page()
	return cmd
}

func (p *Pane) show(title string, read func(context.Context) (browser.Result, error)) tea.Cmd {
	job := func(ctx context.Context, _ func(browser.Result)) (browser.Result, error) { return read(ctx) }
	return p.window.Preview(browser.Destination{Title: title, Job: job, Quiet: true}, p.loader)
}

func (r row) title() string {
	if r.isSession() {
		return r.Session.Name
	}
	return cmp.Or(r.collection.Name, r.Item.Label())
}

func (r row) read(ctx context.Context, e *engine.Engine, query string) (browser.Result, error) {
	store := e.Library()
	switch {
	case r.Item.Kind == library.Answer:
		return r.readConversation(ctx, e, query)
	case r.isSession():
		var brief strings.Builder
		if err := export.Brief(ctx, store.History, &brief, r.Session); err != nil {
			return browser.Result{}, err
		}
		return browser.Result{
			Content: &reader.Content{Title: r.Session.Name, Document: markdown.Parse(brief.String())},
			Caption: "Its brief",
		}, nil
	case r.searchedLibrary():
		const text = "This was a search of the library itself, whose results are not kept twice. Press enter to run it."
		return browser.Result{
			Content: &reader.Content{Title: r.Item.Title, Document: markdown.Parse(text)}, Caption: r.caption(),
		}, nil
	}
	item, err := store.History.Item(ctx, r.Item.ID)
	if err != nil {
		return browser.Result{}, err
	}
	if len(r.alongside) > 0 {
		item.Results = r.mergedResults(ctx, store)
	}
	at, marked := r.Offset, false
	if r.Snippet != "" && r.MatchOffset > 0 && (item.Kind == library.Page || item.Pinned == library.PinnedPage) {
		at, marked = r.MatchOffset, true
	} else if len(r.Received) > 0 {
		at = r.Received[0].Start
	} else if r.Find != "" {
		query = r.Find
	}
	if r.Item.Source != 0 {
		if whole, err := store.History.Item(ctx, r.Item.Source); err == nil && item.Pinned != library.PinnedPassage {
			item = whole
		} else if err == nil && strings.HasPrefix(whole.Text[markdown.RuneStart(whole.Text, item.Offset):], item.Text) {
			item, at, marked, query = whole, item.Offset, true, ""
		}
	}
	read := pageOf(item, r.caption())
	read.Offset, read.Marked, read.Query = at, marked, query
	if r.Closest {
		read.Notice = fmt.Sprintf("Chosen by meaning, so this page may not answer. Press %s for more passages.",
			reader.NextMatchKey.How())
	}
	if note := r.receivedNote(len(item.Text)); note != "" && item.ID == r.Item.ID {
		read.Received, read.Note = r.Received, strings.TrimSpace(note+" "+read.Note)
	}
	if answer := answerOf(item); answer != 0 {
		read.Content.Answer = &pane.PinMsg{
			Kind: "answer", Title: item.Title, Text: item.Text, Answer: store.History.ReceiptOf(answer), Audience: item.Audience,
		}
	}
	if r.Item.Note != "" && !r.Item.Pinned.IsNote() {
		read.Note = "Note: " + r.Item.Note
	}
	return read, nil
}

// readConversation returns the whole conversation that an answer is a turn of, opened at that turn.
func (r row) readConversation(ctx context.Context, e *engine.Engine, query string) (browser.Result, error) {
	last, err := e.Conversation(ctx, r.Item.ID)
	if err != nil {
		return browser.Result{}, err
	}
	whole := sources.ConversationUpTo(last, true)
	read := browser.Result{
		Content: new(whole.Document("")), Caption: r.caption(), Excerpt: true, Data: whole.Numbers, Query: query,
	}
	for _, turn := range last.Turns() {
		if turn.Receipt.ItemID(ctx) == r.Item.ID {
			read.Offset = sources.ConversationUpTo(turn, true).LastTurn
		}
	}
	return read, nil
}

func pageOf(item library.Item, caption string) browser.Result {
	if item.Kind == library.Page {
		stored := browser.StoredPage(item, item.Label(), caption)
		stored.Note = strings.Join(item.Notes, " ")
		return stored
	}
	read := browser.Result{Caption: caption, Excerpt: true}
	if item.Pinned == library.PinnedAnswer {
		answer := codex.Answer{Text: item.Text}
		for _, result := range item.Results {
			answer.Citations = append(answer.Citations, codex.Citation{Title: result.Title, URL: result.URL})
		}
		// It knows which sentence cites each link.
		numbered := answer.Number(false)
		item.Text, item.Results, read.Data = numbered.Markdown()+sources.Cited(numbered, 2), nil, numbered
	}
	read.Content = &reader.Content{
		URL: item.URL, Title: item.Label(), Document: &markdown.Document{Text: export.Text(item), Anchors: item.Anchors},
		Audience: item.Audience,
	}
	return read
}

var captionVerbs = map[library.Kind]string{
	library.Search: "searched", library.Page: "read this", library.Answer: "asked", library.Pin: "kept this",
}

func (r row) caption() string {
	item, who := r.Item, "You"
	if r.onlyKept() {
		return "Kept " + clock(item.StoredAt)
	}
	if r.Session.Agent {
		who = r.Session.Name
	}
	caption := who + " " + captionVerbs[item.Kind] + " " + clock(r.At)
	if item.Provider != "" {
		caption += " · " + item.Provider
	}
	if r.Cached {
		caption += " · " + copyCaption(item)
	}
	return caption
}

func copyCaption(item library.Item) string { return "copy made " + clock(item.StoredAt) }

func (p *Pane) toWindow(msg tea.Msg) tea.Cmd {
	cmd, left := p.window.Update(msg)
	if !left {
		return cmd
	}
	p.setFocus(onList)
	return tea.Batch(cmd, p.preview())
}
