package codexpane

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/codex"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/ui/internal/browser"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// loader browses through Codex. The Data of each of its pages is a codex.Page.
type loader struct{ *backend }

func (l loader) Job(request browser.Request) browser.Job {
	var action codex.Action = codex.Open{URL: request.URL, Line: new(0)}
	if click, _, ok := codex.ParseLink(request.URL); ok {
		action = click
	} else if from, ok := request.From.Data.(codex.BrowsedPage); ok && request.Fresh {
		action = codex.Open{URL: from.Target(), Line: new(0)}
	}
	return l.browse(action, func(page codex.BrowsedPage) browser.Result { return pageOf(page, "") })
}

func (l loader) browse(action codex.Action, convert func(codex.BrowsedPage) browser.Result) browser.Job {
	call := *l.backend
	return func(ctx context.Context, _ func(browser.Result)) (browser.Result, error) {
		page, err := call.engine.Browse(ctx, call.caller, action, call.actionChoices())
		if err != nil {
			return browser.Result{}, err
		}
		return convert(page), nil
	}
}

// pageOf gives a page a heading for its frame. That of a find is not the page's own title, which pins cite.
func pageOf(page codex.BrowsedPage, heading string) browser.Result {
	describe := func(target string) (string, bool) {
		_, host, ok := codex.ParseLink(target)
		return "a page on " + cmp.Or(host, widgets.Site(page.URL), "this site"), ok
	}
	shown := browser.Result{Heading: heading, Data: page, Excerpt: true, Content: &reader.Content{
		URL: page.URL, Title: cmp.Or(page.Title, page.URL), Document: markdown.Parse(page.Markdown), Portable: page.Portable,
		DescribeLink: describe,
	}}
	switch {
	case page.Partial:
		shown.Extent = "part of the page"
	case !page.Done && page.Total > 0:
		shown.Extent = fmt.Sprintf("to line %d of %d", page.Next, page.Total)
	}
	return shown
}

func (l loader) Handle(b *browser.Browser, event any) (cmd tea.Cmd, handled bool) {
	page, loaded := b.Page().Data.(codex.BrowsedPage)
	switch event := event.(type) {
	case tea.KeyMsg:
		return l.press(b, event)
	case reader.FollowEvent:
		return b.Go(browser.Destination{URL: event.URL, Doing: "Following the link"}), true
	case reader.NearEndEvent:
		if loaded && !page.Done && !b.Loading() {
			return l.readOn(b, page), true
		}
	case reader.FindEvent:
		if loaded && event.Matches == 0 && (page.Partial || !page.Done) {
			return l.find(b, event.Text), true
		}
	}
	return nil, false
}

func (l loader) press(b *browser.Browser, msg tea.KeyMsg) (cmd tea.Cmd, handled bool) {
	page, loaded := b.Page().Data.(codex.BrowsedPage)
	target, _ := b.Reader().ChosenLink()
	switch _, _, onLink := codex.ParseLink(target); {
	case keymap.Matches(msg, fetchKey):
		return pane.Send(pane.GoToMsg{Pane: pane.Fetch, Input: cmp.Or(page.URL, b.URL())}), true
	case keymap.Matches(msg, findKey) && loaded:
		return pane.Send(pane.PromptMsg{
			Label: "Find through Codex", Submit: func(pattern string) tea.Cmd { return l.find(b, pattern) },
		}), true
	case keymap.Matches(msg, reader.AddressKeys()...) && onLink:
		return pane.Notice("Codex tells a link's address only once it is followed. Press enter first."), true
	}
	return nil, false
}

// find searches the whole page, loaded or not, and shows the lines found as a step of the history.
func (l loader) find(b *browser.Browser, pattern string) tea.Cmd {
	pattern = strings.TrimSpace(pattern)
	if pattern == "" {
		return nil
	}
	within, _ := b.Page().Data.(codex.BrowsedPage)
	job := l.browse(codex.Find{URL: within.Target(), Pattern: pattern}, func(found codex.BrowsedPage) browser.Result {
		if found.Text == "" {
			return browser.Result{Notice: fmt.Sprintf("Codex found no “%s” in the whole page.", pattern)}
		}
		lines := pageOf(found, fmt.Sprintf("“%s” in %s", pattern, cmp.Or(within.Title, within.URL)))
		lines.Find = pattern
		return lines
	})
	return b.Go(browser.Destination{URL: b.URL(), Doing: "Looking through the whole page", Job: job})
}

func (l loader) readOn(b *browser.Browser, page codex.BrowsedPage) tea.Cmd {
	call, heading := *l.backend, b.Page().Heading
	return b.Replace(browser.Destination{Quiet: true,
		Job: func(ctx context.Context, _ func(browser.Result)) (browser.Result, error) {
			longer, err := call.engine.ReadOn(ctx, call.caller, page, call.actionChoices())
			if err != nil {
				return browser.Result{}, err
			}
			return pageOf(longer, heading), nil
		}})
}

func (l loader) Keys(b *browser.Browser) []keymap.Binding {
	err := b.Failure()
	return []keymap.Binding{
		signInKey.When(err != nil && wire.AsError(err).Kind == wire.Auth), findKey.When(b.Loaded()), fetchKey,
		fetchKey.Hint().When(err != nil && !fetchKey.Enabled()),
	}
}

func (l loader) FindHint(b *browser.Browser) keymap.Binding {
	page, _ := b.Page().Data.(codex.BrowsedPage)
	return findKey.When(!page.Partial && !page.Done).Hint()
}
