package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/providers"
	"forage/providers/markdown"
	"forage/ui/internal/panetest"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// textLoader is a Loader whose pages are texts by URL. A load waits for the gate of its URL, if that has one.
type textLoader struct {
	texts map[string]string
	gates map[string]chan struct{}
	asked []Request
}

func (l *textLoader) Job(request Request) Job {
	l.asked = append(l.asked, request)
	text, gate := l.texts[request.URL], l.gates[request.URL]
	return func(ctx context.Context, _ func(Result)) (Result, error) {
		if gate != nil {
			select {
			case <-gate:
			case <-ctx.Done():
			}
		}
		if text == "" {
			return Result{}, errors.New("There is no such text.")
		}
		page := Result{Content: &reader.Content{
			URL: request.URL, Title: "Title of " + request.URL[len(site):], Document: markdown.Parse(text),
		}}
		page.Locate(request.Destination)
		return page, nil
	}
}

const site = "https://example.org/"

func paragraphs(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "Paragraph %d of the text.\n\n", n)
	}
	return text.String()
}

func drive(
	t *testing.T, loader Loader, places func(context.Context, string) (Bookmark, bool),
) (b *Browser, loop *panetest.Loop, left *bool) {
	b, left = New(&Web{Engine: panetest.Engine(t), Places: places}, loader), new(bool)
	return b, panetest.New(t, func(msg tea.Msg) (cmd tea.Cmd) {
		cmd, *left = b.Update(msg)
		return tea.Batch(cmd, b.Show(widgets.Box{Width: 80, Height: 12}))
	}, func() string { return b.View(true) + "\n" + b.Status() }), left
}

func TestALinkIsAskedOfTheLoaderAndItsTitleIsNotTheLastPages(t *testing.T) {
	gate := make(chan struct{})
	loader := &textLoader{
		texts: map[string]string{site + "a": "Go [on](/b).", site + "b": "Arrived."},
		gates: map[string]chan struct{}{site + "b": gate},
	}
	b, loop, left := drive(t, loader, nil)
	loop.Run(b.Load(Destination{URL: site + "a"}))
	loop.See("Title of a", "Go on.")
	loop.Press("tab", "enter")
	loop.See("Loading example.org", "Go on.")
	screen := loop.Screen()
	if strings.Contains(screen, "Title of a") || strings.Contains(screen, "100%") || b.URL() != site+"b" {
		t.Errorf("the last page's title or status stays:\n%s", screen)
	}
	close(gate)
	loop.See("Title of b", "Arrived.")
	if from := loader.asked[1].From.Content; from == nil || from.URL != site+"a" {
		t.Errorf("the loader was told that the link is from %v", from)
	}
	loop.Press("esc")
	if *left {
		t.Error("esc left instead of going back")
	}
	loop.See("Title of a")
	loop.Press("esc")
	if !*left {
		t.Error("esc on the first page did not leave")
	}
}

func TestAFailedLoadCanBeTriedAgainAndAFailedReloadKeepsThePage(t *testing.T) {
	loader := &textLoader{texts: map[string]string{}}
	b, loop, _ := drive(t, loader, nil)
	loop.Run(b.Load(Destination{URL: site + "a"}))
	loop.See("The page did not load", "try again")
	loader.texts[site+"a"] = "Here now."
	loop.Press("r")
	loop.See("Here now.")
	delete(loader.texts, site+"a")
	loop.Press("r")
	loop.See("Here now.", "There is no such text.")
}

func TestWhereAPageOpens(t *testing.T) {
	text := paragraphs(100) + "## Neap\n\nA neap tide is weak.\n\n" + paragraphs(20)
	left := BookmarkAt(text, strings.Index(text, "Paragraph 50 "), hashQuery("Neap  tide"))
	for name, c := range map[string]struct {
		to         Destination
		text, want string
	}{
		"where it was left":        {Destination{}, text, "Paragraph 50 "},
		"in a page that has grown": {Destination{}, strings.Repeat("News.\n\n", 60) + text, "Paragraph 50 "},
		"in a rewritten page":      {Destination{}, "All new.\n\n" + strings.Repeat("Other words.\n\n", 300), "All new."},
		"for the same search":      {Destination{Query: "neap tide"}, text, "Paragraph 50 "},
		"for another search":       {Destination{Query: "weak tide"}, text, "A neap tide is weak."},
		"at a cited sentence":      {Destination{Passage: "A neap tide is weak"}, text, "A neap tide is weak."},
	} {
		t.Run(name, func(t *testing.T) {
			b, loop, _ := drive(t, &textLoader{texts: map[string]string{site + "a": c.text}},
				func(context.Context, string) (Bookmark, bool) { return left, true })
			c.to.URL = site + "a"
			loop.Run(b.Load(c.to))
			loop.See(c.want)
		})
	}
}

func TestADeferredPageIsAskedForOnlyWhenShown(t *testing.T) {
	loader := &textLoader{texts: map[string]string{site + "a": "At last."}}
	b, loop, _ := drive(t, loader, nil)
	b.Defer(Destination{URL: site + "a", Title: "Waiting"})
	b.Update(struct{}{})
	if len(loader.asked) > 0 || b.Title() != "Waiting" || b.Busy() {
		t.Fatalf("%q was asked for %v", b.Title(), loader.asked)
	}
	loop.Send(struct{}{})
	loop.See("At last.")
}

func TestAFileThatFailedIsNotOfferedToTheWebBrowser(t *testing.T) {
	for address, want := range map[string]bool{site + "gone": true, "file:///gone.pdf": false} {
		b, loop, _ := drive(t, &textLoader{}, nil)
		loop.Run(b.Load(Destination{URL: address}))
		loop.See("The page did not load")
		if offered := strings.Contains(b.View(true), outsideKey.Does()); offered != want {
			t.Errorf("%s: offered is %v", address, offered)
		}
	}
}

func TestThatAResultIsCachedDoesNotHideItsPassages(t *testing.T) {
	to := Destination{URL: "https://example.org/tides", Query: "high water"}
	cached := engine.Outcome[providers.Page]{
		Status: engine.Status{Provider: "direct", Done: true, StoredAt: time.Now(), Notes: []string{"Cached just now."}},
		Value:  providers.Page{URL: to.URL, Text: paragraphs(40) + "High water is at six.\n\n" + paragraphs(40)},
	}
	to.Job = func(context.Context, func(Result)) (Result, error) {
		return fetched(engine.FetchReport{URL: to.URL, Outcomes: engine.Outcomes[providers.Page]{cached}}, to), nil
	}
	b, loop, _ := drive(t, nil, nil)
	loop.Run(b.Load(to))
	loop.See("Passage 1 of 1", "Cached just now · r reloads")
	if notice := b.Page().Notice; notice != "" {
		t.Errorf("the footer is taken by %q", notice)
	}
}
