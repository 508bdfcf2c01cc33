package searchpane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/engine/page"
	"forage/providers/clean"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/pane"
	"forage/ui/internal/reader"
)

// passagesBytes is a few screens of passages.
const passagesBytes = 8 << 10

// passageLoader opens each passage's link at that passage. Any other link is the web's.
type passageLoader struct{ web browser.Loader }

// passageLinks is the Data of the page of passages: where each link leads.
type passageLinks map[string]browser.Destination

// Job implements browser.Loader.
func (l passageLoader) Job(request browser.Request) browser.Job {
	if links, ok := request.From.Data.(passageLinks); ok {
		if to, found := links[request.URL]; found {
			request.Destination = to
		}
	}
	return l.web.Job(request)
}

// readPassages reads the top results, and shows their best passages as one page.
func (p *Pane) readPassages() tea.Cmd {
	e, caller, query, hits := p.engine, p.caller, p.results.report.Query, slices.Clone(p.results.hits)
	job := func(ctx context.Context, report func(browser.Page)) (browser.Page, error) {
		read, err := e.ReadResults(settings.AllowPrompt(ctx), caller, hits, engine.ReadRequest{Find: query}, func(sofar engine.ReadReport) {
			report(browser.Page{Step: readingStep(sofar)})
		})
		if err != nil {
			return browser.Page{}, err
		}
		return passagesPage(query, read)
	}
	p.reading = true
	doing := "Reading the top " + english.Plural(min(len(hits), engine.DefaultReadCount), "result", "")
	return p.window.Preview(browser.Destination{Title: "Best passages", Doing: doing, Job: job}, passageLoader{p.pages.Web()})
}

func readingStep(report engine.ReadReport) string {
	done := 0
	for _, result := range report.Pages {
		if result.Done {
			done++
		}
	}
	return fmt.Sprintf("%d of %d done", done, len(report.Pages))
}

func passagesPage(query string, report engine.ReadReport) (browser.Page, error) {
	var failures []string
	for _, result := range report.Pages {
		if result.Err != nil {
			failures = append(failures, pane.Address(result.Hit.URL)+": "+result.Err.Message)
		}
	}
	if len(failures) == len(report.Pages) {
		return browser.Page{}, errors.New("None of the results could be read.\n\n" + strings.Join(failures, "\n"))
	}
	passages := report.Ranking.Passages(page.Selection{Fits: func(passages []page.Passage) bool {
		size := 0
		for _, passage := range passages {
			size += len(passage.Text)
		}
		return size <= passagesBytes
	}})

	var text strings.Builder
	switch {
	case len(passages) == 0:
		text.WriteString("No passage of these pages matches the search. Press esc to read a result whole.\n\n")
	case report.Ranking.Weak:
		text.WriteString("*No passage matches well. These are the nearest.*\n\n")
	}
	links := passageLinks{}
	for i, passage := range passages {
		result := report.Pages[passage.Source]
		title, target := cmp.Or(result.Page.Title, result.Hit.Title), passage.URL(result.Page.URL)
		if _, taken := links[target]; taken { // two passages can lie under one anchor
			target = fmt.Sprintf("%s#passage-%d", strings.Split(target, "#")[0], i+1)
		}
		links[target] = browser.Destination{URL: result.Hit.URL, Title: title, Offset: max(passage.Best, 1), Query: query}
		fmt.Fprintf(&text, "## [%s](<%s>)\n\n*%s*\n\n%s\n\n", clean.Inline(passageTitle(title, passage)), target,
			clean.Inline(pane.Address(result.Hit.URL)), strings.TrimSpace(passage.Text))
	}
	if len(failures) > 0 {
		text.WriteString("## Not read\n\n")
	}
	for _, failure := range failures {
		text.WriteString("- " + clean.Inline(failure) + "\n")
	}
	return browser.Page{
		Document: &reader.Document{Title: "Best passages: " + query, Markdown: text.String()},
		Data:     links, Excerpt: true, Query: query, Placed: true,
		Notice: cmp.Or(strings.Join(report.Warnings, " "), "Type a passage's number and press enter to open it in its page."),
	}, nil
}

// passageTitle is the page's title and the innermost heading over the passage.
func passageTitle(title string, passage page.Passage) string {
	title = pane.WithoutSiteName(title)
	if len(passage.Path) == 0 || passage.Path[len(passage.Path)-1] == title {
		return title
	}
	return title + " › " + clean.Cut(passage.Path[len(passage.Path)-1], 70)
}
