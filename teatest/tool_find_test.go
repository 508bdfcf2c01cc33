package teatest

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"forage/teatest/fake"
)

const (
	mooringAdvice = "Leave enough slack in the mooring lines for the boat to fall with the ebb tide."
	harbourGuide  = "# Harbour\n\n## Fees\n\nPay at the [office](https://example.org/office).\n\n## Mooring\n\n" +
		mooringAdvice + "\n\n## Fuel\n\nDiesel only."
)

// harbourWorld's search gives the guide, a copy of its advice, an unrelated page, a missing one,
// and whatever more names.
func harbourWorld(t *testing.T, more ...func(*fake.Site) string) (w *world, guide string) {
	w = newWorld(t)
	w.setenv(allowLoopback)
	site := w.web.Site
	guide = site.Serve("/guide", "text/markdown", harbourGuide)
	hits := []fake.Hit{
		{Title: "Guide", URL: guide + "#fees"},
		{Title: "Copy", URL: site.Serve("/copy", "text/markdown", "# Copy\n\n"+mooringAdvice)},
		{Title: "Birds", URL: site.Serve("/birds", "text/markdown", "# Birds\n\nGulls nest here.")},
		{Title: "Gone", URL: site.URL + "/gone", Snippet: "Use long lines."},
	}
	for _, serve := range more {
		hits = append(hits, fake.Hit{Title: "More", URL: serve(site), Snippet: "Tie up well."})
	}
	w.web.SetHits(hits...)
	return w, guide
}

func harbourQuestion() object {
	return object{"query": "harbour", "providers": []string{"tavily"}, "find": "slack in mooring lines"}
}

func TestSearchWithFindCitesPassagesAndOutlivesBadPages(t *testing.T) {
	t.Parallel()
	w, guide := harbourWorld(t, func(site *fake.Site) string {
		return site.Handle("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	})
	r := w.resident()
	r.send(object{"id": 1, "name": "search", "arguments": harbourQuestion()})
	var progress string
	line := r.next()
	for ; line.Result == nil; line = r.next() {
		progress += line.Update.text() + "\n"
	}
	contains(t, progress, "Searching: tavily", "Reading pages: 0/5", "Reading pages: 4/5")
	result := *line.Result
	at := strings.Index(harbourGuide, "## Mooring")
	contains(t, result.text(), fmt.Sprintf("### Mooring (offset %d)\n%s#mooring\n\n%s", at, guide, mooringAdvice),
		"\n- [Copy](", "\n- [Birds](",
		"/gone) Not read: [not_found]", "Use long lines.", "/slow) Not read: [timeout]", "Tie up well.")
	excludes(t, result.text(), "Diesel", "Gulls")
	want := fmt.Sprintf(`[{"heading":"Harbour \u003e Mooring","offset":%d,"url":"%s#mooring"}]`, at, guide)
	if marshal(t, result.detail("passages")) != want ||
		strings.Count(result.text(), mooringAdvice) != 1 || result.IsError || result.detail("weak") != false {
		t.Errorf("got %+v", result)
	}
}

func TestTheSearchCommandPrintsTheSamePassages(t *testing.T) {
	t.Parallel()
	w, _ := harbourWorld(t)
	arguments := harbourQuestion()
	arguments["fresh"] = true
	printed := w.succeed("search", "harbour", "-p", "tavily", "--find", "slack in mooring lines")
	want := w.tool("search", arguments).unfenced()
	if strings.TrimSpace(printed) != want {
		t.Errorf("printed\n%s\nwant\n%s", printed, want)
	}
	contains(t, w.succeed("search", "harbour", "-p", "tavily", "--find", "volcano", "--json"), `"weak"`, `"missingWords"`,
		"No section matches")
}

func TestSearchResultsNeverLeadToAPrivateAddress(t *testing.T) {
	t.Parallel()
	w, _ := harbourWorld(t)
	w.setenv("FORAGE_ALLOW_HOSTS=")
	for _, text := range []string{
		w.tool("search", harbourQuestion()).text(), w.succeed("search", "harbour", "-p", "tavily", "--find", "slack"),
	} {
		contains(t, text, "0 read", "Not read: [refused]", "Not read: [refused] As above.", "Use long lines.")
		if told := strings.Count(text, "FORAGE_ALLOW_HOSTS"); told != 1 {
			t.Errorf("the reason is given %d times in\n%s", told, text)
		}
	}
	if visits := w.web.Site.Visits(); len(visits) > 0 {
		t.Errorf("visited %v", visits)
	}
}

func TestLeanReads(t *testing.T) {
	t.Parallel()
	w, guide := harbourWorld(t)
	r := w.resident()
	fetch := func(url string, more object) toolResult {
		more["url"], more["providers"] = url, "direct"
		return r.call("fetch", more)
	}
	fees, fuel := strings.Index(harbourGuide, "## Fees"), strings.Index(harbourGuide, "## Fuel")

	section := fetch(guide+"#mooring", object{})
	contains(t, section.text(), mooringAdvice, fmt.Sprint("offset=", fuel))
	excludes(t, section.text(), "Diesel", "office")
	if section.detail("nextOffset") != float64(fuel) || section.detail("fullOutputPath") != nil {
		t.Errorf("got %v", section.Details)
	}
	if text := fetch(guide+"#moring", object{}).text(); !strings.HasPrefix(text,
		"This page has no #moring, so here is its top. Nearest: #mooring") {
		t.Errorf("got %s", text)
	}
	contains(t, fetch(guide, object{"outline": true}).text(),
		fmt.Sprintf("\n%d %d ## Fuel #fuel", fuel, len(harbourGuide)-fuel))
	contains(t, fetch(guide, object{"links": false, "offset": fees}).unfenced(), "\n\n## Fees\n\nPay at the office.\n")
	contains(t, fetch(guide, object{"query": "x", "maxBytes": 600, "unset": nil}).text(),
		`"maxBytes" (did you mean "max_bytes"?), "query" (did you mean "find"?).`, "Diesel")
	contains(t, fetch("", object{"uri": guide}).text(), `FAILED: [schema] "url" is required`,
		`"uri" (did you mean "url"?)`)
	contains(t, fetch(guide, object{"max_bytes": 0}).text(), mooringAdvice, "Diesel only.")

	guess := fetch(guide, object{"find": "is unleaded petrol sold with the diesel"})
	contains(t, guess.text(), "guesses", "Not in the page: unleaded, petrol, sold.", "Diesel only.", "Outline (")
	if guess.detail("weak") != true {
		t.Errorf("got %v", guess.Details)
	}

	usage := "# Tool\n\n## Usage\n\nFirst.\n\n## Usage\n\nSecond."
	second := fetch(w.web.Site.Serve("/usage", "text/markdown", usage)+"#usage-1", object{}).text()
	contains(t, second, "Second.")
	excludes(t, second, "First.")

	terms := `<main><h1>Options</h1><dl><dt id="mode">mode<dd><p>One of:<dl><dt>fast<dd>Skips checks.</dl><p>It is ` +
		`read once.<dt id="size">size<dd>In bytes.</dl></main>`
	definition := fetch(w.web.Site.Serve("/terms", "text/html", terms)+"#mode", object{}).unfenced()
	contains(t, definition, "Skips checks.", "It is read once.\n\n[The section ends here.")
	excludes(t, definition, "In bytes.")

	contains(t, w.succeed("fetch", guide, "--outline"), "## Mooring #mooring")
	for _, flag := range []string{"--section", "--max-bytes=600"} {
		if got := w.succeed("fetch", guide+"#fees", flag); !strings.HasPrefix(got, "## Fees") ||
			strings.Contains(got, "Diesel") {
			t.Errorf("%s: got %s", flag, got)
		}
		contains(t, w.succeed("fetch", guide+"#moring", flag), "This page has no #moring", "Nearest: #mooring")
	}
	whole := w.pipe("", "fetch", guide+"#fees")
	contains(t, whole.stdout, "Diesel")
	contains(t, whole.stderr, "add --section")
	if got := w.succeed("fetch", guide, "--no-links", "--offset", fmt.Sprint(fees)); !strings.HasPrefix(got,
		"## Fees\n\nPay at the office.") {
		t.Errorf("got %s", got)
	}
}

func TestSeveralURLsShareTheBudget(t *testing.T) {
	t.Parallel()
	w, guide := harbourWorld(t)
	urls := []string{
		w.web.Site.Serve("/a", "text/markdown", manual(40)), guide, w.web.Site.URL + "/gone",
		w.web.Site.Serve("/b", "text/markdown", manual(60)),
	}
	result := w.tool("fetch", object{"urls": urls, "providers": "direct", "max_bytes": 9000})
	contains(t, result.text(), "Diesel only.", "/gone\nFAILED: [not_found]")
	parts := strings.Split(result.text(), "\n\n---\n\n")
	if len(result.text()) > 9000 || len(parts) != 4 || min(len(parts[0]), len(parts[3])) < 3300 ||
		result.detail("pages", 3, "nextOffset") == nil || result.IsError {
		t.Errorf("%d bytes: %+v", len(result.text()), result)
	}

	tight := w.tool("fetch", object{"urls": urls, "providers": "direct", "max_bytes": 500}).text()
	contains(t, tight, urls[0]+"\nNo room. Raise max_bytes.")
	if len(tight) > 500 || strings.Contains(tight, "Showing bytes 0-0") {
		t.Errorf("%d bytes: %s", len(tight), tight)
	}

	found := w.tool("fetch", object{"urls": urls, "providers": "direct", "find": "word55"})
	contains(t, found.text(), "is word55.", "Not on this page: `word55`.")
	if found.detail("weak") != false || found.detail("passages", 0, "url") != urls[3]+"#chapter-55" {
		t.Errorf("got %v", found.Details)
	}
	failed := w.tool("fetch", object{"urls": []string{urls[2], urls[2] + "2"}, "providers": "direct"})
	if failed.kind() != "not_found" {
		t.Errorf("got %+v", failed)
	}
}

func TestPagingSavesOneFileForThePage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.setenv(allowLoopback)
	text := manual(120)
	url, parts := w.web.Site.Serve("/manual", "text/markdown", text), 0
	for offset := any(0); offset != nil; parts++ {
		offset = w.tool("fetch", object{"url": url, "providers": "direct", "offset": offset}).detail("nextOffset")
	}
	files, _ := filepath.Glob(filepath.Join(w.tmp, "forage-output-*"))
	if parts < 4 || len(files) != 1 || strings.TrimSpace(w.read(files[0])) != text {
		t.Errorf("%d parts left %v", parts, files)
	}
}

func TestOneCallAnswersInPiAndOverMCP(t *testing.T) {
	t.Parallel()
	w, guide := harbourWorld(t)
	several := object{
		"urls": []string{guide, guide + "#fuel"}, "providers": []string{"direct"}, "max_bytes": 1000,
		"links": false, "depth": 2,
	}
	client := w.mcp(nil, "")
	searched, _ := client.call("search", harbourQuestion())
	fetched, _ := client.call("fetch", several)
	run := w.pi().prompt(fake.Call("search", marshal(t, harbourQuestion())), fake.Call("fetch", marshal(t, several)))
	for _, texts := range [][2]string{{searched, fetched}, {run.result(0).text(), run.result(1).text()}} {
		contains(t, texts[0], guide+"#mooring\n\n"+mooringAdvice)
		contains(t, texts[1], `no such argument: "depth"`, "Pay at the office.", "**URL:** "+guide+"#fuel")
	}
}

func TestPiShowsTheCauseOfACollapsedFailure(t *testing.T) {
	t.Parallel()
	p := newWorld(t).pi()
	p.web.Service("exa").Behave(fake.BadKey)
	p.model.Script(fake.Call("search", `{"query":{}}`), piSearch("exa", "tides"))
	term := p.interactive(200, 40)
	term.submit("Look it up")
	term.see("query: expected string", "FAILED: [auth]", "forage keys set exa", fake.ModelAnswer)
	excludes(t, term.screen(), "Received arguments")
}
