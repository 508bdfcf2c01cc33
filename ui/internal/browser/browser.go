// Package browser is the reader joined to a source of pages: it loads them, follows links, tries
// other providers, and draws the frame with its loading and failed states.
package browser

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers"
	"forage/providers/wire"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

var (
	reloadKey           = keymap.Action("page.reload", "r", "reload", "r")
	fullKey             = keymap.Action("page.full", "A", "whole page", "A")
	anotherKey          = keymap.Action("page.another_provider", "e", "ask a hosted reader", "e")
	nextProviderKey     = keymap.Action("page.next_provider", "]", "next provider's text", "]")
	previousProviderKey = keymap.Action("page.previous_provider", "[", "previous provider's text", "[")
	keepKey             = keymap.Action("page.keep_site", "S", "keep the site offline", "S")
	outsideKey          = reader.BrowseKey.Described("open in your browser")
	backKey             = keymap.Key("esc", "back", "esc")
	cancelKey           = backKey.Described("cancel")
)

// Browser shows one page at a time, with a history.
type Browser struct {
	// Providers fetch each page; empty means auto.
	Providers []string

	web    *Web
	loader Loader
	reader *reader.Model
	task   pane.Task
	// load is the latest one. While it has nothing to show it covers the reader or the status line.
	load *load
	// deferred says that the load has not been started, and waits for Show.
	deferred bool
	// branched is set once the history has more than one page.
	branched bool

	frame widgets.Box
	// text is the size that the reader was last given.
	text [2]int
	// unseen is a page whose passage is not highlighted yet, and notice a message not shown yet. Both wait for Show.
	unseen *Result
	notice string
	// marked is the document whose pinned passages were last looked up.
	marked *reader.Content
}

// New returns an empty browser. Without a loader, its pages come from the web.
func New(web *Web, loader Loader) *Browser {
	if loader == nil {
		loader = web
	}
	b := &Browser{web: web, loader: loader, reader: reader.New(web.Engine.Rank)}
	b.reader.UsePictures(web.Pictures)
	return b
}

// Branch starts loading the chosen link in a browser of its own. That is nil if no link is chosen.
func (b *Browser) Branch() (*Browser, tea.Cmd) {
	target, chosen := b.reader.ChosenLink()
	if !chosen || b.covered() {
		return nil, nil
	}
	if refusal := b.refuseLink(target); refusal != nil {
		return nil, refusal
	}
	branch := New(b.web, b.loader)
	branch.Providers = b.Providers
	return branch, branch.start(newLoad(Destination{URL: target}, firstEntry), b.Page(), false)
}

// Reader is for a host that needs more than the browser offers. Messages still go through Update.
func (b *Browser) Reader() *reader.Model { return b.reader }

// Loader is where the browser's pages come from.
func (b *Browser) Loader() Loader { return b.loader }

// Page is the one in view. It is empty while a loading or failure message is shown instead.
func (b *Browser) Page() Result {
	if !b.Loaded() {
		return Result{}
	}
	return b.visit().page
}

// Busy reports whether a load that is not Quiet is running.
func (b *Browser) Busy() bool { return b.task.Running() && !b.load.to.Quiet }

func (b *Browser) Loading() bool { return b.task.Running() }

// Failure is why the page in front did not load, or nil.
func (b *Browser) Failure() error {
	if !b.covered() {
		return nil
	}
	return b.load.err
}

// Typing reports whether a text box is open.
func (b *Browser) Typing() bool { return b.locked() || !b.covered() && b.reader.Typing() }

// Empty reports whether there is nothing to show, not even a failure.
func (b *Browser) Empty() bool {
	_, hasPage := b.reader.Content()
	return !hasPage && b.load == nil
}

// Loaded reports whether a page is in view, rather than a message or nothing.
func (b *Browser) Loaded() bool { return !b.Empty() && !b.covered() }

// Branched reports whether the history has held more than one page.
func (b *Browser) Branched() bool { return b.branched }

// covered reports whether a loading or failure message hides the reader.
func (b *Browser) covered() bool {
	if b.load == nil || b.load.entry == sameEntry {
		return false
	}
	_, hasPage := b.reader.Content()
	return b.load.entry == firstEntry || b.load.err != nil || !hasPage
}

// Update takes the keys and the mouse while the browser has the focus, and every other message always.
// It reports left when esc found nothing more to undo here.
func (b *Browser) Update(msg tea.Msg) (cmd tea.Cmd, left bool) {
	if reply, next := b.task.Receive(msg); reply != nil {
		return tea.Batch(next, b.receive(reply.(progress))), false
	}
	b.updatePinned(msg)
	switch input := msg.(type) {
	case tea.KeyMsg:
		if cmd, left, handled := b.press(input); handled {
			return cmd, left
		}
	case tea.MouseMsg:
		if b.covered() {
			return nil, false
		}
		input.Y -= len(b.captionLines())
		msg = b.frame.Within(input)
	}
	cmd, event := b.reader.Update(msg)
	if extended, handled := b.extend(event); handled {
		return tea.Batch(cmd, extended), false
	}
	switch event := event.(type) {
	case reader.FollowEvent:
		cmd = tea.Batch(cmd, b.follow(event.URL))
	case reader.MovedEvent:
		if !b.completing() {
			b.dropLoad()
		}
	case reader.LeaveEvent:
		left = true
	}
	return cmd, left
}

func (b *Browser) follow(target string) tea.Cmd {
	if refusal := b.refuseLink(target); refusal != nil {
		return refusal
	}
	return b.Go(Destination{URL: target})
}

// refuseLink is nil for a link that may be followed. Only a local file may lead to another.
func (b *Browser) refuseLink(target string) tea.Cmd {
	if doc, _ := b.reader.Content(); providers.IsFileURL(wire.Unwrap(target)) && !providers.IsFileURL(doc.URL) {
		return pane.Notice("Only a local file may link to a file. To read it, type its path in the Fetch pane.")
	}
	return nil
}

func (b *Browser) extend(event any) (cmd tea.Cmd, handled bool) {
	if extension, ok := b.loader.(Extension); ok && event != nil {
		return extension.Handle(b, event)
	}
	return nil, false
}

func (b *Browser) press(msg tea.KeyMsg) (cmd tea.Cmd, left, handled bool) {
	if b.locked() && !keymap.Matches(msg, backKey) {
		return b.typePassword(msg), false, true
	}
	if b.Typing() && !b.locked() {
		return nil, false, false
	}
	if cmd, handled := b.extend(msg); handled {
		return cmd, false, true
	}
	_, extended := b.loader.(Extension)
	switch covered := b.covered(); {
	case keymap.Matches(msg, backKey) && (covered || b.Busy()):
		first := b.load.entry == firstEntry
		b.dropLoad()
		return nil, first || b.Empty(), true
	case keymap.Matches(msg, reloadKey):
		cmd = tea.Batch(b.Reload(true), b.reader.ReloadPictures())
	case !covered && b.canBeKept() && keymap.Matches(msg, keepKey):
		cmd = pane.Send(pane.KeepMsg{URL: b.URL()})
	case covered && keymap.Matches(msg, outsideKey):
		cmd = reader.Browse(b.load.visit.url)
	case !extended && keymap.Matches(msg, fullKey):
		cmd = b.toggleFull()
	case !extended && keymap.Matches(msg, anotherKey):
		cmd = b.tryAnother()
	case !extended && !covered && keymap.Matches(msg, nextProviderKey):
		cmd = b.flip(1)
	case !extended && !covered && keymap.Matches(msg, previousProviderKey):
		cmd = b.flip(-1)
	default:
		return nil, false, covered
	}
	return cmd, false, true
}

func (b *Browser) canBeKept() bool {
	return strings.HasPrefix(b.URL(), "http") || providers.IsFileURL(b.URL())
}

func (b *Browser) Keys() []keymap.Binding {
	own := []keymap.Binding{anotherKey.When(isPublic(b.URL())), fullKey.When(!b.covered())}
	if b.Page().full {
		own[1] = fullKey.Described("main content only")
	}
	if extension, ok := b.loader.(Extension); ok {
		own = extension.Keys(b)
	}
	switch {
	case b.locked():
		return []keymap.Binding{unlockKey, backKey}
	case b.covered() && b.Loading():
		return []keymap.Binding{cancelKey}
	case b.covered():
		return slices.Concat([]keymap.Binding{reloadKey.Described("try again")}, own,
			[]keymap.Binding{outsideKey.When(strings.HasPrefix(b.URL(), "http")), backKey})
	case b.Typing() || b.URL() == "":
		return b.reader.Keys()
	}
	several := len(b.visit().outcomes.Successes()) > 1
	return slices.Concat([]keymap.Binding{nextProviderKey.When(several)}, b.reader.Keys(), own,
		[]keymap.Binding{previousProviderKey.When(several), reloadKey, keepKey.When(b.canBeKept())})
}
