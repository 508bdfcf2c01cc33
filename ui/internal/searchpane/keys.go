package searchpane

import (
	"slices"

	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
)

var (
	searchKey    = pane.SubmitKey.Described("search")
	earlierKey   = pane.EarlierKey.Described("earlier queries")
	laterKey     = pane.LaterKey.Described("later queries")
	toResultsKey = pane.LeaveKey.Described("to the results")
	cancelKey    = pane.Key("esc", "cancel", "esc")
	pickKey      = pane.Action("search.providers", "ctrl+o", "providers and filters", "ctrl+o")
	privateKey   = pane.Action("search.read_private", "R", "read the private results", "R")
	newSearchKey = pane.Action("search.new", "i", "new search", "i", "ctrl+l")

	readKey         = pane.Action("results.read", "enter", "read", "enter", "right", "l")
	editKey         = pane.Action("results.new_search", "/", "new search", "/")
	filtersKey      = pane.Action("results.filters", "f", "filters", "f")
	nextListKey     = pane.Action("results.next_list", "tab", "merged or by provider", "tab", "]")
	previousListKey = pane.Action("results.previous_list", "shift+tab", "previous provider's list", "shift+tab", "[")
	moreKey         = pane.Action("results.more", "m", "more results", "m")
	passagesKey     = pane.Action("results.best_passages", "a", "best passages", "a")
	behindKey       = openpages.BehindKey
	againKey        = pane.Action("results.search_again", "r", "search again", "r")
	pinKey          = pane.Action("results.pin", "p", "pin", "p")
	noteKey         = pane.Action("results.pin_with_note", "P", "pin with a note", "P")
	copyKey         = pane.Action("results.copy", "y", "copy URL", "y")
	outsideKey      = pane.Action("results.browser", "o", "open in your browser", "o")
)

// Keys implements pane.Pane.
func (p *Pane) Keys() []pane.Binding {
	switch _, selected := p.results.selected(); {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.box.Focused() && p.results.started:
		return []pane.Binding{searchKey, toResultsKey, pickKey, earlierKey, laterKey}
	case p.box.Focused():
		return []pane.Binding{resumeKey.When(p.canResume()), searchKey.When(!p.canResume()), pane.Key("↓", "choose below").When(p.offering()), pickKey, earlierKey}
	case p.offering():
		return slices.Concat([]pane.Binding{readKey.Described("open"), editKey}, p.window.EntryKeys(), pane.CursorKeys())
	case p.reading && p.window.Typing():
		return p.window.Keys()
	case p.reading:
		_, refused := p.refusedPassages()
		return slices.Concat([]pane.Binding{privateKey.When(refused)}, p.window.Keys(), []pane.Binding{newSearchKey})
	case !selected && p.search.Running():
		return append(p.listsKeys(), cancelKey)
	case !selected:
		return append(p.listsKeys(), editKey, filtersKey, againKey)
	}
	return slices.Concat([]pane.Binding{readKey, editKey}, p.listsKeys(), []pane.Binding{passagesKey, moreKey.Described("more").When(p.results.lastPage().HasMore())},
		[]pane.Binding{filtersKey, pinKey, copyKey, outsideKey, behindKey, againKey, noteKey, previousListKey.When(p.results.listCount() > 1)}, p.window.EntryKeys(), pane.CursorKeys())
}

func (p *Pane) listsKeys() []pane.Binding {
	if p.results.listCount() == 1 {
		return nil
	}
	return []pane.Binding{nextListKey}
}
