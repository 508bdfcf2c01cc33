package codexpane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"forage/codex"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/theme"
)

// pages browses through Codex. Each document of the reader's history carries its codex.Page.
type pages struct {
	*backend
	reader *reader.Model
	task   pane.Task
	// doing describes the request under way.
	doing string
	// first is set until the page that starts a history has come; a placard stands in the reader's place.
	first *codex.Open
	err   error

	width, height int
}

// arrival is a request's result, and show what to do with it in the update loop.
type arrival struct {
	page codex.Page
	err  error
	show func(codex.Page) tea.Cmd
}

func newPages(b *backend) *pages { return &pages{backend: b, reader: reader.New()} }

func (p *pages) resize(width, height int) tea.Cmd {
	p.width, p.height = width, height
	return p.reader.SetSize(pane.Inside(width, height))
}

// framed is a page with the title of its frame. That of a find is not the page's own, which pins cite.
type framed struct {
	page  codex.Page
	title string
}

func document(page codex.Page, title string) reader.Document {
	own := cmp.Or(page.Title, page.URL)
	return reader.Document{URL: page.URL, Title: own, Markdown: page.Markdown, Portable: page.Portable, Data: framed{page, cmp.Or(title, own)}}
}

func (p *pages) current() (page codex.Page, title string) {
	doc, _ := p.reader.Document()
	front, _ := doc.Data.(framed)
	return front.page, front.title
}

func (p *pages) browse(doing string, action codex.Action, show func(codex.Page) tea.Cmd) tea.Cmd {
	call := *p.backend
	p.doing = doing
	return p.task.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		page, err := call.engine.Browse(ctx, call.caller, action, call.actionChoices())
		return arrival{page, err, show}
	})
}

// open starts a new history.
func (p *pages) open(action codex.Open) tea.Cmd {
	p.first, p.err = &action, nil
	return p.browse("Opening the page", action, func(page codex.Page) tea.Cmd {
		p.first = nil
		return p.reader.Reset(document(page, ""), 0)
	})
}

func (p *pages) follow(target string) tea.Cmd {
	var action codex.Action = codex.Open{URL: target, Line: new(0)} // an address written out in the text
	if click, _, ok := codex.ParseLink(target); ok {
		action = click
	}
	return p.browse("Following the link", action, func(page codex.Page) tea.Cmd { return p.reader.Open(document(page, ""), 0) })
}

// find searches the whole page, loaded or not, and shows the lines found as a step of the history.
func (p *pages) find(pattern string) tea.Cmd {
	if pattern = strings.TrimSpace(pattern); pattern == "" {
		return nil
	}
	within, _ := p.current()
	return p.browse("Looking through the whole page", codex.Find{URL: within.Target(), Pattern: pattern}, func(found codex.Page) tea.Cmd {
		if found.Text == "" {
			return pane.Notice("Codex found no “%s” in the whole page.", pattern)
		}
		title := fmt.Sprintf("“%s” in %s", pattern, cmp.Or(within.Title, within.URL))
		return tea.Batch(p.reader.Open(document(found, title), 0), p.reader.Find(pattern))
	})
}

func (p *pages) readOn() tea.Cmd {
	page, title := p.current()
	if page.Done || p.task.Running() || p.first != nil {
		return nil
	}
	call := *p.backend
	p.doing = ""
	return p.task.Start(func(ctx context.Context, _ func(tea.Msg)) tea.Msg {
		longer, err := call.engine.ReadOn(ctx, call.caller, page, call.actionChoices())
		return arrival{longer, err, func(page codex.Page) tea.Cmd { return p.reader.Replace(document(page, title)) }}
	})
}

func (p *pages) cancel() bool {
	running := p.task.Cancel()
	if running && p.first != nil {
		p.err = context.Canceled
	}
	return running
}

// update reports left when esc has nothing more to undo here.
func (p *pages) update(msg tea.Msg) (cmd tea.Cmd, left bool) {
	if reply, _ := p.task.Receive(msg); reply != nil {
		return p.arrive(reply.(arrival)), false
	}
	if press, ok := msg.(tea.KeyMsg); ok && !p.typing() {
		if cmd, left, handled := p.press(press); handled {
			return cmd, left
		}
	}
	cmd, event := p.reader.Update(msg)
	switch event := event.(type) {
	case reader.FollowEvent:
		cmd = tea.Batch(cmd, p.follow(event.URL))
	case reader.NearEndEvent:
		cmd = tea.Batch(cmd, p.readOn())
	case reader.FindEvent:
		if page, _ := p.current(); event.Matches == 0 && (page.Partial || !page.Done) {
			cmd = tea.Batch(cmd, p.find(event.Text))
		}
	case reader.MovedEvent:
		p.cancel()
	case reader.LeaveEvent:
		left = true
	}
	return cmd, left
}

func (p *pages) arrive(a arrival) tea.Cmd {
	switch {
	case a.err == nil:
		return a.show(a.page)
	case p.first != nil:
		p.err = a.err
		return nil
	}
	return pane.Send(pane.Failure(a.err)) // the page in view stays
}

func (p *pages) press(msg tea.KeyMsg) (cmd tea.Cmd, left, handled bool) {
	page, _ := p.current()
	url := page.Target()
	if p.first != nil {
		url = p.first.URL
	}
	switch _, onLink := p.chosenLink(); {
	case pane.Matches(msg, backKey) && p.first != nil:
		p.cancel()
		left = true
	case pane.Matches(msg, cancelKey) && p.doing != "" && p.cancel():
	case pane.Matches(msg, fetchKey):
		cmd = pane.Send(pane.GoToMsg{Pane: pane.Fetch, Input: url})
	case pane.Matches(msg, retryKey) && p.first != nil:
		cmd = p.open(*p.first)
	case p.first != nil:
	case pane.Matches(msg, reloadKey):
		cmd = p.browse("Opening the page again", codex.Open{URL: url, Line: new(0)}, func(page codex.Page) tea.Cmd { return p.reader.Replace(document(page, "")) })
	case pane.Matches(msg, findKey):
		cmd = pane.Send(pane.PromptMsg{Label: "Find through Codex", Submit: p.find})
	case pane.Matches(msg, addressKey) && onLink:
		cmd = pane.Notice("Codex tells a link's address only once it is followed. Press enter first.")
	default:
		return nil, false, false
	}
	return cmd, left, true
}

// chosenLink describes the reader's chosen link if it is Codex's, whose target would mean nothing to a person.
func (p *pages) chosenLink() (description string, ok bool) {
	words := strings.Fields(ansi.Strip(p.reader.Status()))
	if len(words) < 2 {
		return "", false
	}
	_, host, ok := codex.ParseLink(words[1])
	page, _ := p.current()
	return theme.Accent.Render(words[0]) + " " + theme.Link.Render("a page on "+cmp.Or(host, pane.Site(page.URL), "this site")), ok
}

func (p *pages) typing() bool { return p.first == nil && p.reader.Typing() }

func (p *pages) status() string {
	page, _ := p.current()
	link, onLink := p.chosenLink()
	status := p.reader.Status()
	switch {
	case p.first != nil:
		return ""
	case p.typing():
	case p.task.Running() && p.doing != "":
		return theme.Accent.Render(pane.Spinner()+" "+p.doing) + theme.Muted.Render("  (esc cancels)")
	case onLink:
		return link + theme.Muted.Render("  (enter follows it)")
	case strings.HasPrefix(ansi.Strip(status), "/") && !page.Partial && !page.Done:
		return status + theme.Faint.Render(" · ") + theme.Accent.Render("F") + theme.Muted.Render(" whole page")
	}
	return status
}

func (p *pages) keys() []pane.Binding {
	switch {
	case p.first != nil && p.err == nil:
		return []pane.Binding{cancelKey}
	case p.first != nil && wire.AsError(p.err).Kind == wire.Auth:
		return []pane.Binding{signInKey, retryKey, fetchKey, backKey}
	case p.first != nil:
		return []pane.Binding{retryKey, fetchKey, backKey}
	case p.typing():
		return p.reader.Keys()
	}
	return slices.Concat(p.reader.Keys(), []pane.Binding{findKey, reloadKey, fetchKey})
}

func (p *pages) view(focused bool) string {
	box := pane.Box{Width: p.width, Height: p.height, Focused: focused}
	if p.first != nil {
		placard := pane.Placard{Title: pane.Spinner() + " Opening the page through Codex", Next: p.keys()}
		if p.err != nil {
			placard.Title, placard.Body, placard.Failed = "The page did not load", wire.AsError(p.err).Message, true
		}
		box.Title = clean.Line(p.first.URL)
		return box.Render(placard.Render(pane.Inside(p.width, p.height)))
	}
	page, title := p.current()
	extent := fmt.Sprintf("%d%%", p.reader.Percent())
	switch {
	case p.task.Running() && p.doing == "":
		extent = pane.Spinner() + " loading more"
	case page.Partial:
		extent = "part of the page"
	case !page.Done && page.Total > 0:
		extent = fmt.Sprintf("to line %d of %d", page.Next, page.Total)
	}
	box.Title, box.Note = title, pane.Joined(pane.Site(page.URL), extent)
	if ansi.StringWidth(box.Note) > p.width/2-4 {
		box.Note = extent
	}
	return box.Render(p.reader.View())
}
