package searchpane

import (
	"slices"

	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/widgets"
)

var (
	earlierKey   = widgets.EarlierKey.Described("earlier queries")
	laterKey     = widgets.LaterKey.Described("later queries")
	toResultsKey = widgets.LeaveKey.Described("to the results")
	cancelKey    = keymap.Key("esc", "cancel", "esc")
	backKey      = keymap.Key("ctrl+o", "back", "ctrl+o", "left", "h")
	pickKey      = keymap.Action("search.providers", "ctrl+t", "providers and filters", "ctrl+t")
	privateKey   = keymap.Action("search.read_private", "R", "read the private results", "R")
	newSearchKey = keymap.Action("search.new", "i", "new search", "i", "ctrl+l")

	readKey         = keymap.Action("results.read", "enter", "read", "enter", "right", "l")
	editKey         = keymap.Action("results.new_search", "/", "change the search", "/")
	filtersKey      = keymap.Command("results.filters", "filter the results")
	nextListKey     = keymap.Action("results.next_list", "]", "next provider's list", "]")
	previousListKey = keymap.Action("results.previous_list", "[", "previous provider's list", "[")
	moreKey         = keymap.Action("results.more", "m", "more results", "m")
	passagesKey     = keymap.Action("results.best_passages", "R", "best passages", "R")
	behindKey       = openpages.BehindKey
	againKey        = keymap.Action("results.search_again", "r", "search again", "r")
	pinKey          = keymap.Action("results.pin", "p", "pin", "p")
	noteKey         = keymap.Action("results.pin_with_note", "P", "pin with a note", "P")
	copyKey         = keymap.Action("results.copy", "y", "copy URL", "y")
	outsideKey      = keymap.Action("results.browser", "o", "open in your browser", "o")
)

func (p *Pane) Keys() []keymap.Binding {
	_, selected := p.results.selected()
	several := p.results.listCount() > 1
	searchKey := widgets.SubmitKey.Described(p.typed().Does("search"))
	switch {
	case p.picker.IsOpen():
		return p.picker.Keys()
	case p.box.Focused() && p.results.started:
		return []keymap.Binding{searchKey, toResultsKey, pickKey, earlierKey, laterKey}
	case p.box.Focused():
		return []keymap.Binding{
			resumeKey.When(p.canResume()), searchKey.When(!p.canResume()), keymap.Key("↓", "choose below").When(p.offering()),
			pickKey, earlierKey,
		}
	case p.offering():
		return slices.Concat([]keymap.Binding{readKey.Described("open"), newSearchKey}, p.window.EntryKeys(),
			widgets.CursorKeys())
	case p.reading && p.window.Typing():
		return p.window.Keys()
	case p.reading:
		_, refused := p.refusedPassages()
		return slices.Concat([]keymap.Binding{privateKey.When(refused)}, p.window.Keys(), []keymap.Binding{newSearchKey})
	case !selected && p.search.Running():
		return []keymap.Binding{nextListKey.When(several), cancelKey}
	case !selected:
		return []keymap.Binding{nextListKey.When(several), newSearchKey, pickKey, againKey, editKey, filtersKey}
	}
	return slices.Concat([]keymap.Binding{
		readKey, newSearchKey, nextListKey.When(several), passagesKey,
		moreKey.Described("more").When(p.results.lastPage().HasMore()),
	}, p.window.EntryKeys(), []keymap.Binding{
		pinKey, pickKey, copyKey, outsideKey, againKey, noteKey, previousListKey.When(several), editKey, behindKey,
		filtersKey,
	}, widgets.CursorKeys())
}
