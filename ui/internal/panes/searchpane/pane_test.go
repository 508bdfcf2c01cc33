package searchpane

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/ui/internal/panetest"
	"forage/ui/internal/panetest/hosted"
)

func TestAnEscTooManyDoesNotPutTheQueryAtRisk(t *testing.T) {
	host := hosted.New(t)
	site := panetest.Site(t, func(path string) string { return "# Tides " + path + "\n\nHigh water is at six." })
	for _, path := range []string{"/a", "/b"} {
		if _, err := host.Engine.Fetch(t.Context(), engine.Caller{}, engine.FetchRequest{URL: site + path}, nil); err != nil {
			t.Fatal(err)
		}
	}
	p := New(host.Engine, engine.Caller{}, host.Pages)
	loop := host.Run(p, 80, 22)
	loop.Type("water")
	loop.Press("enter")
	loop.See("2 results")
	loop.Press("enter")
	loop.Until("the page", p.window.Page().Loaded)

	loop.Press("esc", "esc", "esc", "j", "enter")
	if second := p.results.hits[1].URL; p.box.Text() != "water" || !p.reading || !p.window.IsAt(second) {
		t.Fatalf("the second result is not being read:\n%s", loop.Screen())
	}
	loop.Press("esc", "k", "esc")
	if !p.Typing() {
		t.Error("a deliberate esc no longer goes to the box")
	}
}

func TestAKeptPageIsPreviewedButNotMarkedAsRead(t *testing.T) {
	host := hosted.New(t)
	site := panetest.Site(t, func(path string) string {
		return map[string]string{"/tides/": "# Tides\n\nHigh water is at six."}[path]
	})
	_, err := host.Engine.Keep(t.Context(), engine.KeepRequest{Address: site + "/tides/"}, func(engine.CrawlReport) {})
	if err != nil {
		t.Fatal(err)
	}
	p := New(host.Engine, engine.Caller{}, host.Pages)
	loop := host.Run(p, 140, 22)
	loop.Type("water")
	loop.Press("enter")
	loop.See("From your library")
	if strings.Contains(loop.Screen(), "✓ read") {
		t.Errorf("a page that nobody read is marked:\n%s", loop.Screen())
	}
	loop.Press("enter", "esc")
	loop.See("✓ read")
}

func TestAResultKeepsItsHostAndTheEndOfItsPath(t *testing.T) {
	hit := engine.Hit{Result: providers.Result{URL: "https://www.example.org/docs/3.11/library/caf%C3%A9.html"}}
	for width, want := range map[int]string{
		80: "example.org/docs/3.11/library/café.html", 28: "example.org/…brary/café.html", 14: "example.org",
	} {
		if got := ansi.Strip(new(results).origin(hit, width)); got != want {
			t.Errorf("at %d: got %q, want %q", width, got, want)
		}
	}
}

func TestOnlyWhatAnAgentHasReadSinceIsOffered(t *testing.T) {
	left := time.Now()
	entry := func(title string, agent bool, kind library.Kind, after time.Duration) library.Entry {
		return library.Entry{
			Item:    library.Item{Kind: kind, Title: title, URL: "https://example.org/" + title},
			Session: library.Session{Agent: agent}, At: left.Add(after),
		}
	}
	var titles []string
	for _, o := range agentOffers([]library.Entry{
		entry("new", true, library.Page, 4), entry("new", true, library.Page, 3), entry("search", true, library.Search, 2),
		entry("own", false, library.Page, 1), entry("old", true, library.Page, -1),
	}, left) {
		titles = append(titles, o.title)
	}
	if got := strings.Join(titles, " "); got != "new" {
		t.Errorf("offered %q", got)
	}
}
