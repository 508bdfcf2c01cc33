// Package browser is the reader joined to the web: it loads pages through the engine, follows
// links, tries other providers, and draws the frame with its loading and failed states.
package browser

import (
	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

var (
	reloadKey  = pane.Key("r", "reload", "r")
	retryKey   = pane.Key("r", "try again", "r")
	anotherKey = pane.Key("e", "try another provider", "e")
	flipKey    = pane.Key("[ ]", "flip provider", "]", "[")
	outsideKey = pane.Key("o", "open in your browser", "o")
	backKey    = pane.Key("esc", "back", "esc")
	cancelKey  = pane.Key("esc", "cancel", "esc")
)

// Destination is a page to load, and where in it to start.
type Destination struct {
	URL string
	// Title, if known, is shown while the page loads.
	Title string
	// Passage, if set, is a sentence: the page opens at the passage that best matches it.
	Passage string
	// Offset, if set, is where the page opens. Otherwise the URL's fragment decides.
	Offset int
}

// Browser shows one page at a time, with a history.
type Browser struct {
	// Providers fetch each page; empty means auto.
	Providers []string

	engine *engine.Engine
	caller engine.Caller
	reader *reader.Model
	task   pane.Task
	// load is the latest one. While it has nothing to show it covers the reader or the status line.
	load          *load
	width, height int
	place         pane.PlaceMsg
}

// New returns an empty browser.
func New(e *engine.Engine, caller engine.Caller) *Browser {
	return &Browser{engine: e, caller: caller, reader: reader.New()}
}

// Load starts a new history at a page.
func (b *Browser) Load(to Destination) tea.Cmd {
	return b.start(&load{to: to, entry: firstEntry, visit: &visit{url: to.URL}}, b.Providers, false)
}

// Go adds a page to the history.
func (b *Browser) Go(to Destination) tea.Cmd {
	return b.start(&load{to: to, entry: newEntry, visit: &visit{url: to.URL}}, b.Providers, false)
}

// Show starts a new history at a text that the host already has.
func (b *Browser) Show(doc reader.Document, offset int) tea.Cmd {
	b.Cancel()
	return b.reader.Reset(doc, offset)
}

// Reader is for a host that needs more than the browser offers. Messages still go through Update.
func (b *Browser) Reader() *reader.Model { return b.reader }

// Cancel drops the load under way or failed, and reports whether one was under way.
func (b *Browser) Cancel() bool {
	if b.load != nil {
		b.load.visit.dropUnfinished()
	}
	b.load = nil
	return b.task.Cancel()
}

// Resize sets the outer size, frame included.
func (b *Browser) Resize(width, height int) tea.Cmd {
	b.width, b.height = width, height
	return b.reader.SetSize(pane.Inside(width, height))
}

// Busy reports a load under way.
func (b *Browser) Busy() bool { return b.task.Running() }

// Typing reports that the reader has a text box open.
func (b *Browser) Typing() bool { return !b.covered() && b.reader.Typing() }

// Empty reports that there is nothing to show, not even a failure.
func (b *Browser) Empty() bool {
	_, hasPage := b.reader.Document()
	return !hasPage && b.load == nil
}

// covered reports that a placard stands in the reader's place.
func (b *Browser) covered() bool {
	if b.load == nil || b.load.entry == sameEntry {
		return false
	}
	_, hasPage := b.reader.Document()
	return b.load.entry == firstEntry || b.load.err != nil || !hasPage
}

// Update takes every message that the host gets, except keys meant for the host.
// It reports left when esc found nothing more to undo here.
func (b *Browser) Update(msg tea.Msg) (cmd tea.Cmd, left bool) {
	if reply, next := b.task.Receive(msg); reply != nil {
		return tea.Batch(next, b.receive(reply.(progress))), false
	}
	switch msg := msg.(type) {
	case tea.KeyMsg:
		if cmd, left, handled := b.press(msg); handled {
			return cmd, left
		}
	case tea.MouseMsg:
		if b.covered() {
			return nil, false
		}
	}
	cmd, event := b.reader.Update(insideFrame(msg))
	switch event := event.(type) {
	case reader.FollowEvent:
		cmd = tea.Batch(cmd, b.Go(Destination{URL: event.URL}))
	case reader.MovedEvent:
		b.Cancel()
	case reader.LeaveEvent:
		left = true
	}
	return tea.Batch(cmd, b.reportPlace()), left
}

func insideFrame(msg tea.Msg) tea.Msg {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		mouse.X, mouse.Y = mouse.X-2, mouse.Y-1
		return mouse
	}
	return msg
}

func (b *Browser) press(msg tea.KeyMsg) (cmd tea.Cmd, left, handled bool) {
	switch covered := b.covered(); {
	case b.Typing():
		return nil, false, false
	case pane.Matches(msg, backKey) && (covered || b.Busy()):
		first := b.load.entry == firstEntry
		b.Cancel()
		return nil, first || b.Empty(), true
	case pane.Matches(msg, reloadKey):
		return b.Reload(true), false, true
	case pane.Matches(msg, anotherKey):
		return b.tryAnother(), false, true
	case covered && pane.Matches(msg, outsideKey):
		return reader.Browse(b.load.visit.url), false, true
	case !covered && pane.Matches(msg, flipKey):
		return b.flip(msg.String() == "]"), false, true
	default:
		return nil, false, covered
	}
}

// reportPlace tells the library where the reader is, when that has changed.
func (b *Browser) reportPlace() tea.Cmd {
	doc, ok := b.reader.Document()
	place := pane.PlaceMsg{URL: doc.URL, Offset: b.reader.Offset()}
	if !ok || doc.URL == "" || place == b.place {
		return nil
	}
	b.place = place
	return pane.Send(place)
}

// Keys lists what works now.
func (b *Browser) Keys() []pane.Binding {
	anotherKey := anotherKey.When(isPublic(b.URL()))
	switch {
	case b.covered() && b.Busy():
		return []pane.Binding{cancelKey}
	case b.covered():
		return []pane.Binding{retryKey, anotherKey, outsideKey, backKey}
	case b.Typing() || b.visit() == nil:
		return b.reader.Keys()
	case len(b.visit().outcomes.Successes()) > 1:
		return append(append([]pane.Binding{flipKey}, b.reader.Keys()...), anotherKey, reloadKey)
	}
	return append(b.reader.Keys(), anotherKey, reloadKey)
}

// isPublic reports an address that a hosted provider may be asked for.
func isPublic(address string) bool {
	url, err := wire.ParseURL(address)
	return err == nil && !wire.PrivateHost(url.Hostname())
}
