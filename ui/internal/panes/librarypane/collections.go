package librarypane

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/dustin/go-humanize"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var (
	keepKey       = keymap.Action("library.keep", "S", "keep a site", "S")
	updateKey     = keymap.Action("library.update", "r", "update", "r")
	undoUpdateKey = keymap.Action("library.undo_update", "U", "undo the update", "U")
	stopKey       = keymap.Command("library.stop_update", "stop the update")
	acceptKey     = keymap.Command("library.accept_update", "accept the change")
	detailsKey    = keymap.Command("library.details", "details of the collection")
)

// collection is the one that a key acts on: the selected one, or the one whose pages are shown.
func (p *Pane) collection() (c library.Collection, some bool) {
	if selected, _ := p.selected(); selected.isCollection() {
		return selected.collection, true
	}
	return p.list.collectionOf(p.wanted.collection)
}

func (l listing) collectionOf(id int64) (c library.Collection, found bool) {
	for _, c := range l.collections {
		if c.ID == id {
			return c, true
		}
	}
	return c, false
}

// inCollections reports whether the list shows the collections, or the pages or matches of one.
func (p *Pane) inCollections() bool {
	return p.wanted.view == collectionsView && (!p.wanted.isSearch() || p.wanted.collection != 0)
}

func (p *Pane) collectionKeys() []keymap.Binding {
	selected, some := p.selected()
	c, chosen := p.collection()
	busy := p.crawls.has(c.ID)
	update := []keymap.Binding{
		updateKey.When(chosen && !busy), stopKey.When(chosen && busy).Hint(), stopKey.When(chosen && busy),
		acceptKey.When(p.mayAccept(c)), undoUpdateKey.When(p.mayUndo(c)), detailsKey.When(chosen),
	}
	switch search := keys.search.Described("search in it"); {
	case selected.isCollection():
		return slices.Concat([]keymap.Binding{keys.read.Described("browse"), search}, update,
			[]keymap.Binding{keys.remove.Described("drop"), keepKey, keys.views, keys.back})
	case some:
		return append([]keymap.Binding{
			keys.read, search, keys.filters, keys.back, keys.pin, keys.note, keys.copy, keys.browse, keys.views,
		}, update...)
	}
	return append([]keymap.Binding{keepKey, keys.views, keys.back}, update...)
}

func (p *Pane) mayAccept(c library.Collection) bool {
	return p.crawls.refused[c.ID] != "" && !p.crawls.has(c.ID)
}

func (p *Pane) mayUndo(c library.Collection) bool {
	return !c.PreviousAt.IsZero() && !p.crawls.has(c.ID)
}

// actOnCollection handles the keys of the Collections list, ahead of act.
func (p *Pane) actOnCollection(msg tea.KeyMsg) (cmd tea.Cmd, handled bool) {
	selected, _ := p.selected()
	c, chosen := p.collection()
	switch {
	case keymap.Matches(msg, keepKey):
		return p.askToKeep(""), true
	case !p.inCollections():
		return nil, false
	case chosen && keymap.Matches(msg, updateKey):
		return p.updateCollection(c, engine.CrawlOptions{}), true
	case p.mayAccept(c) && keymap.Matches(msg, acceptKey):
		return p.acceptUpdate(c), true
	case p.mayUndo(c) && keymap.Matches(msg, undoUpdateKey):
		return p.undoUpdate(c), true
	case chosen && keymap.Matches(msg, stopKey) && p.crawls.has(c.ID):
		return tea.Batch(p.crawls.stop(c.ID), pane.Notice("Stopped. Press %s to go on.", updateKey.Label())), true
	case chosen && keymap.Matches(msg, detailsKey):
		p.setFocus(onReader)
		return p.open(row{collection: c}), true
	case selected.isCollection() && keymap.Matches(msg, keys.search):
		p.setFocus(onBox)
		return p.want(scope{view: collectionsView, collection: c.ID}), true
	case selected.isCollection() && keymap.Matches(msg, keys.remove):
		return p.drop(c), true
	case selected.isCollection() && keymap.Matches(msg, keys.copy):
		return reader.Copy(c.Root, "the address"), true
	}
	// A collection is no entry, so the keys for one have nothing to act on.
	return nil, selected.isCollection() &&
		keymap.Matches(msg, keys.pin, keys.note, keys.browse, keys.save, followKey, moveKey)
}

func (p *Pane) drop(c library.Collection) tea.Cmd {
	if p.crawls.has(c.ID) {
		return pane.Notice("%s is still being read. Press %s to stop that first.", c.Name, stopKey.How())
	}
	store := p.store
	return p.erase(fmt.Sprintf("Drop the collection “%s”? Pages of it that were read or pinned stay.", c.Name),
		rowID{}, nil, func(ctx context.Context, progress func(library.Progress)) error {
			return store.Collections.Drop(ctx, c.ID, progress)
		})
}

func (p *Pane) collectionText(c library.Collection, title lipgloss.Style, width int) []string {
	_, address, _ := strings.Cut(c.Source(), "://")
	when, about := stamp(c.UpdatedAt), theme.Muted.Render(widgets.Joined(c.Extent(), address))
	switch report := p.crawls.latest; {
	case p.crawls.isRunning(c.ID) && report.Collection.ID == c.ID:
		when, about = widgets.Bar(report.Checked, report.Total(), min(width/3, 24)), theme.Accent.Render(report.Progress())
	case p.crawls.has(c.ID):
		when = "waiting"
	case p.mayAccept(c):
		when = "not updated"
	case c.Unfinished:
		when = "unfinished"
	}
	return []string{widgets.Spread(title.Render(c.Name), theme.Muted.Render(when), width), widgets.Clip(about, width)}
}

// describe is a collection as a page: where it is from, its rules, and what could not be read.
func describe(
	ctx context.Context, store library.Services, c library.Collection, refusal string,
) (browser.Result, error) {
	problems, err := store.Collections.Problems(ctx, c.ID)
	if err != nil {
		return browser.Result{}, err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s from <%s>\n\n", markdown.Escape(c.Name), c.Extent(), c.Source())
	if refusal != "" {
		fmt.Fprintf(&text, "The last update was not taken. %s If the change is real, %s in the list accepts it.\n\n",
			markdown.Escape(refusal), acceptKey.How())
	}
	if c.Unfinished {
		fmt.Fprintf(&text, "- Not read to the end yet. If it has stopped, %s in the list goes on.\n", updateKey.Label())
	}
	fmt.Fprintf(&text, "- At most %s pages\n", humanize.Comma(int64(c.Rules.MaxPages)))
	for _, pattern := range c.Rules.Include {
		fmt.Fprintf(&text, "- Includes %s\n", markdown.Escape(pattern))
	}
	for _, pattern := range c.Rules.Exclude {
		fmt.Fprintf(&text, "- Excludes %s\n", markdown.Escape(pattern))
	}
	if c.Rules.FollowAll {
		text.WriteString("- Follows even links that seem to go on without end\n")
	}
	if len(problems) > 0 {
		text.WriteString("\n## Not read\n\n")
	}
	for _, u := range problems {
		fmt.Fprintf(&text, "- %s: %s\n", markdown.Escape(strings.TrimPrefix(wire.MaskCredentials(u.URL), c.Root)),
			markdown.Escape(u.Problem))
	}
	return browser.Result{
		Content: &reader.Content{Title: c.Name, Document: markdown.Parse(text.String())},
		Caption: "Updated " + clock(c.UpdatedAt),
	}, nil
}
