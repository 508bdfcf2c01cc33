package librarypane

import (
	"cmp"
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/engine"
	"forage/engine/library"
	"forage/engine/page"
	"forage/providers"
	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/sources"
)

// source is what the pane keeps with each document.
type source struct {
	// caption says who saw it and when.
	caption string
	// page is the stored page, without its Body; its Kind is empty for any other document.
	page library.Item
	// answer knows which sentence cites each link of a Codex answer.
	answer *codex.Numbered
}

// opened is a document that is ready for the reader.
type opened struct {
	doc    reader.Document
	offset int
	how    arrival
	err    error
}

type arrival int

const (
	scrolled arrival = iota
	// marked points out the passage or the match at the offset.
	marked
	followed
	// cited is followed, to the passage behind an answer's claim.
	cited
	reloaded
)

// preview shows the selection beside the list, when there is room.
func (p *Pane) preview() tea.Cmd {
	selected, some := p.selected()
	if _, _, sideBySide := pane.Split(p.width); !sideBySide || !some || p.focus == onReader || p.shown == selected.id() {
		return nil
	}
	return p.open(selected)
}

func (p *Pane) open(r row) tea.Cmd {
	p.fetching.Cancel()
	p.shown = r.id()
	store := p.store
	return p.opening.Start(func(context.Context, func(tea.Msg)) tea.Msg { return r.read(store) })
}

func (r row) read(store *library.Store) opened {
	switch {
	case r.isSession():
		brief, err := store.ExportMarkdown(r.Session)
		return opened{doc: reader.Document{Title: r.Session.Name, Markdown: brief, Data: source{caption: "The brief that e exports"}}, err: err}
	case r.searchedLibrary():
		return opened{doc: reader.Document{Title: r.Item.Title, Data: source{caption: r.caption()},
			Markdown: "This was a search of the library itself, whose results are not kept twice. Press enter to run it."}}
	}
	item, err := store.Item(r.Item.ID)
	if err != nil {
		return opened{err: err}
	}
	if len(r.alongside) > 0 {
		item.Results = r.mergedResults(store)
	}
	at, how := r.Offset, scrolled
	if r.Snippet != "" && r.MatchOffset > 0 && (item.Kind == library.Page || item.Pinned == library.PinnedPage) {
		at, how = r.MatchOffset, marked
	} else if sections := page.Find(item.Text, r.Find); len(sections) > 0 {
		at, how = sections[0].Offset, marked
	}
	if item.Source != 0 {
		if whole, err := store.Item(item.Source); err == nil && item.Pinned != library.PinnedPassage {
			item = whole
		} else if err == nil && strings.HasPrefix(whole.Text[page.RuneStart(whole.Text, item.Offset):], item.Text) {
			item, at, how = whole, item.Offset, marked
		}
	}
	return opened{doc: document(item, r.caption()), offset: at, how: how}
}

func document(item library.Item, caption string) reader.Document {
	doc := reader.Document{URL: item.URL, Title: item.Label(), Markdown: item.Markdown(), Anchors: item.Anchors}
	from := source{caption: caption}
	switch {
	case item.Kind == library.Page:
		doc.Verbatim, from.caption = item.Page().Verbatim(), pane.Joined(append([]string{caption}, item.Notes...)...)
		from.page, from.page.Body = item, library.Body{}
	case item.Kind == library.Answer, item.Pinned == library.PinnedAnswer:
		answer := codex.Answer{Text: item.Text}
		for _, result := range item.Results {
			answer.Citations = append(answer.Citations, codex.Citation{Title: result.Title, URL: result.URL})
		}
		from.answer = answer.Number(false)
		item.Text, item.Results = from.answer.Markdown()+sources.Cited(from.answer), nil
		doc.Markdown = item.Markdown()
	}
	doc.Data = from
	return doc
}

func (r row) caption() string {
	item, who := r.Item, "You"
	if r.Session.Agent {
		who = r.Session.Name
	}
	if item.Note != "" && item.Pinned != library.PinnedNote {
		return "Note: " + item.Note
	}
	did := map[library.Kind]string{library.Search: "searched", library.Page: "read this", library.Answer: "asked", library.Pin: "kept this"}[item.Kind]
	caption := who + " " + did + " " + clock(r.At)
	if item.Provider != "" {
		caption += " · " + item.Provider
	}
	if r.Cached {
		caption += " · " + copyCaption(item)
	}
	return caption
}

func copyCaption(item library.Item) string { return "copy made " + clock(item.StoredAt) }

// follow opens a link in place: the library's copy, however old, and only failing that the web's.
func (p *Pane) follow(url string, fresh bool) tea.Cmd {
	if url == "" {
		return pane.Notice("Only a page can be loaded again.")
	}
	e, caller, claim := p.engine, p.caller, ""
	if answer := p.source().answer; answer != nil {
		url, claim = answer.Cited(url)
	}
	return p.fetching.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		item, stored := e.Library().Recall(library.Page, providers.URLKey(url), func(library.Item) bool { return !fresh })
		caption := item.Provider + " · " + copyCaption(item)
		if !stored {
			report, err := e.Fetch(ctx, caller, engine.FetchRequest{URL: url, Fresh: fresh}, nil)
			if err != nil {
				return opened{how: followed, err: err}
			}
			outcome := report.Outcomes.Successes()[0]
			item, caption = library.PageItem(url, outcome.Value), cmp.Or(strings.Join(outcome.Notes, " "), "Loaded from the web · "+outcome.Provider)
			item.Notes = nil // they are among the outcome's
		}
		doc := document(item, caption)
		if fresh {
			return opened{doc: doc, how: reloaded}
		}
		if offset, found := page.Locate(doc.Markdown, claim); claim != "" && found {
			return opened{doc: doc, offset: offset, how: cited}
		}
		_, fragment, _ := strings.Cut(url, "#")
		return opened{doc: doc, offset: doc.OffsetOf(fragment), how: followed}
	})
}

func (p *Pane) takeDocument(o opened) tea.Cmd {
	switch {
	case o.err != nil && o.how == followed:
		return pane.Send(pane.Failure(o.err))
	case o.err != nil && p.focus == onReader:
		p.setFocus(onList)
		p.shown = rowID{}
		return pane.Send(pane.Failure(o.err))
	case o.err != nil:
		return p.reader.Reset(reader.Document{Data: source{caption: o.err.Error()}}, 0)
	case o.how == followed:
		p.shown = rowID{}
		return tea.Batch(p.reader.Open(o.doc, o.offset), p.readerMoved())
	case o.how == cited:
		p.shown = rowID{}
		return tea.Batch(p.reader.Open(o.doc, o.offset), p.reader.Reveal(o.offset), p.readerMoved())
	case o.how == reloaded:
		p.shown = rowID{}
		return tea.Batch(p.reader.Replace(o.doc), p.readerMoved())
	case o.how == marked:
		return tea.Batch(p.reader.Reset(o.doc, o.offset), p.reader.Reveal(o.offset))
	}
	return p.reader.Reset(o.doc, o.offset)
}

func (p *Pane) source() source {
	doc, _ := p.reader.Document()
	from, _ := doc.Data.(source)
	from.caption = clean.Line(from.caption)
	return from
}

func (p *Pane) toReader(msg tea.Msg) tea.Cmd {
	before := p.reader.Offset()
	cmd, event := p.reader.Update(msg)
	switch event := event.(type) {
	case reader.FollowEvent:
		return tea.Batch(cmd, p.follow(event.URL, false))
	case reader.LeaveEvent:
		p.setFocus(onList)
		return tea.Batch(cmd, p.preview())
	}
	if p.reader.Offset() != before {
		return tea.Batch(cmd, p.readerMoved())
	}
	return cmd
}

// readerMoved notes the place, unless the page is only a preview.
func (p *Pane) readerMoved() tea.Cmd {
	if from := p.source(); p.front && p.focus == onReader && from.page.Kind == library.Page {
		return p.notePlace(from.page, p.reader.Offset())
	}
	return nil
}
