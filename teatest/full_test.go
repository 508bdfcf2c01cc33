package teatest

import (
	"strings"
	"testing"

	"forage/teatest/fake"
	"forage/ui"
)

// discussedArticle has a menu and comments, which only the whole page has.
func discussedArticle(w *world) string {
	paragraph := "<p>The tide, which turns twice a day, rose higher than the harbour wall, " +
		"and the boats were moved inland before dark.</p>"
	return w.web.Site.Serve("/story", "text/html",
		`<title>High water</title><meta property="og:type" content="article"><nav><a href="/crew">Meet the crew</a></nav>
		<main><article><h1>High water</h1>`+strings.Repeat(paragraph, 12)+
			`</article><div id="comments"><h3>1 comment</h3><div class="comment">
		<a class="author" href="/u">A reader</a><p>Great post, `+
			`thanks for sharing this! I will be sure to tell all my friends about it.</p></div></div></main>`)
}

func TestAWholePageAndItsSelectionNeverStandInForEachOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := w.public(discussedArticle(w))
	for _, cached := range []bool{false, true} {
		selected := w.tool("fetch", object{"url": url, "providers": []string{"direct"}})
		contains(t, selected.text(), "harbour wall", "comments were left out", "full=true")
		excludes(t, selected.text(), "Meet the crew", "Great post")
		full := w.tool("fetch", object{"url": url, "providers": []string{"direct"}, "full": true})
		contains(t, full.text(), "harbour wall", "Meet the crew", "Great post")
		excludes(t, full.text(), "left out")
		if strings.Contains(selected.text(), "Cached") != cached || strings.Contains(full.text(), "Cached") != cached {
			t.Errorf("cached should be %v:\n%s\n%s", cached, selected.text(), full.text())
		}
	}
	contains(t, w.tool("fetch", object{"url": url, "providers": []string{"direct"}, "full": true, "max_bytes": 1000}).
		text(), "and full=true")
	contains(t, w.succeed("fetch", "--full", url), "Meet the crew")
	excludes(t, w.succeed("fetch", url), "Meet the crew")
}

func TestJinaAndFirecrawlGiveTheWholePage(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"jina", "firecrawl"} {
		w := newKeylessWorld(t)
		w.web.SetPage(tides.URL, fake.HostedPage{Menu: "Meet the crew\n\n", Text: "High water."})
		w.write(w.configPath(), marshal(t, object{"auto": object{"fetch": []string{"tavily", name}}}))
		full := w.tool("fetch", object{"url": tides.URL, "providers": []string{"auto"}, "full": true})
		contains(t, full.text(), "Meet the crew", "High water.")
		excludes(t, full.text(), "may not be all of it")
		selected := w.succeed("fetch", tides.URL, "-p", name)
		contains(t, selected, "High water.")
		excludes(t, selected, "Meet the crew")
	}
}

func TestAKeyShowsTheWholePage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	url := discussedArticle(w)
	a := w.app(80, 24, ui.Options{Pane: "fetch"})
	a.search(url)
	a.see("harbour wall", "Press A for the whole page")
	a.press("A")
	a.see("whole page")
	a.lose("left out")
	a.press("g")
	a.see("Meet the crew")
	a.press("A")
	a.lose("Meet the crew")
}
