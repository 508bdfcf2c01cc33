package searchpane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/settings"
	"forage/ui/internal/browser"
	"forage/ui/internal/reader"
	"forage/ui/internal/widgets"
)

// passagesBytes is a few screens of passages.
const passagesBytes = 8 << 10

// passageLoader opens each passage's link at that passage. Any other link is the web's.
type passageLoader struct{ web browser.Loader }

// passagesData is the Data of the page of passages.
type passagesData struct {
	// links says where each passage's link leads.
	links map[string]browser.Destination
	// hits are the results that were read, and refused says that some were left out for being private.
	hits    []engine.Hit
	query   string
	refused bool
	// chosen says that the user asked for the private ones too.
	chosen bool
}

func (l passageLoader) Job(request browser.Request) browser.Job {
	if data, ok := request.From.Data.(passagesData); ok {
		if to, found := data.links[request.URL]; found {
			request.Destination = to
		}
	}
	return l.web.Job(request)
}

// readPassages reads the top results, and shows their best passages as one page.
// Private addresses are read only once the user has been shown them and has chosen to.
func (p *Pane) readPassages(query string, hits []engine.Hit, chosen bool) tea.Cmd {
	e, caller, hits := p.engine, p.caller, slices.Clone(hits)
	job := func(ctx context.Context, report func(browser.Result)) (browser.Result, error) {
		read, err := e.ReadResults(settings.AllowPrompt(ctx), caller, hits,
			engine.ReadRequest{Find: []string{query}, Chosen: chosen},
			func(sofar engine.ReadReport) {
				report(browser.Result{Step: readingStep(sofar)})
			})
		if err != nil {
			return browser.Result{}, err
		}
		return passagesPage(query, read, chosen), nil
	}
	p.reading = true
	doing := "Reading the top " + english.Plural(min(len(hits), engine.DefaultReadCount), "result", "")
	return p.window.Preview(browser.Destination{Title: "Best passages", Doing: doing, Job: job},
		passageLoader{p.pages.Web()})
}

// refusedPassages returns the page of passages if it is in view and has left out private results.
func (p *Pane) refusedPassages() (data passagesData, ok bool) {
	data, ok = p.window.Page().Page().Data.(passagesData)
	return data, ok && data.refused && p.reading
}

// askAgain makes the page of passages anew, if it is being read and words alone were not sure of it.
func (p *Pane) askAgain() tea.Cmd {
	page := p.window.Page().Page()
	if data, ok := page.Data.(passagesData); ok && page.WordsFailed && p.reading {
		return p.readPassages(data.query, data.hits, data.chosen)
	}
	return nil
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

func passagesPage(query string, report engine.ReadReport, chosen bool) browser.Result {
	data := passagesData{links: map[string]browser.Destination{}, query: query, chosen: chosen}
	var private, failed strings.Builder
	for _, result := range report.Pages {
		data.hits = append(data.hits, result.Hit)
		switch {
		case result.Err == nil:
		case result.Err.Kind == wire.Refused && strings.Contains(result.Err.Message, wire.AllowHostsSetting) && !chosen:
			data.refused = true
			fmt.Fprintf(&private, "- %s\n", markdown.Escape(result.Hit.URL))
		default:
			fmt.Fprintf(&failed, "- %s: %s\n", markdown.Escape(widgets.Address(result.Hit.URL)),
				markdown.Escape(result.Err.Message))
		}
	}
	text, quotes := data.quote(report)
	notice := ""
	anyRead := slices.ContainsFunc(report.Pages, func(result engine.ResultPage) bool { return result.Err == nil })
	switch {
	case text != "":
		notice = "Press tab to choose a passage, and enter to open it in its page."
	case anyRead:
		text = "No passage of these pages matches the search. Press esc to read a result whole.\n\n"
	}
	if data.refused {
		text += fmt.Sprintf("## Private addresses\n\nThese are read only if you choose to. "+
			"Press %s to read them, or add their hosts to Allowed private hosts in Settings.\n\n%s\n",
			markdown.Escape(privateKey.Label()), &private)
		notice = strings.TrimSpace(notice + " Press " + privateKey.Label() + " to read the private results too.")
	}
	if failed.Len() > 0 {
		text += "## Not read\n\n" + failed.String()
	}
	return browser.Result{
		Content: &reader.Content{Title: "Best passages: " + query, Document: markdown.Parse(text), Quotes: quotes},
		Data:    data, Excerpt: true, Query: query, Placed: true, Notice: cmp.Or(strings.Join(report.Warnings, " "), notice),
		WordsFailed: report.Rankings[0].Unsure && anyRead,
	}
}

// quote returns the best passages, each under a link, and records the links' destinations.
func (d passagesData) quote(report engine.ReadReport) (string, []reader.Quote) {
	quotes := report.Rankings[0].Passages(passages.Selection{Fits: func(quotes []passages.Passage) bool {
		size := 0
		for _, passage := range quotes {
			size += len(passage.Text)
		}
		return size <= passagesBytes
	}})
	var text strings.Builder
	var origins []reader.Quote
	if len(quotes) > 0 {
		fmt.Fprintf(&text, "*%s*\n\n", verdict(report.Rankings[0]))
	}
	for i, passage := range quotes {
		result := report.Pages[passage.Source]
		title, target := cmp.Or(result.Page.Title, result.Hit.Title), markdown.Target(passage.URL(result.Page.URL))
		if _, taken := d.links[target]; taken { // two passages can lie under one anchor
			target = fmt.Sprintf("%s#passage-%d", strings.Split(target, "#")[0], i+1)
		}
		d.links[target] = browser.Destination{URL: result.Hit.URL, Title: title, Offset: max(passage.Best, 1), Query: d.query}
		quoted := &markdown.Document{Text: passage.Text, Format: result.Page.Format()}
		fmt.Fprintf(&text, "## %s\n\n*%s*\n\n", markdown.Link(passageTitle(title, passage), target),
			markdown.Escape(widgets.Address(result.Hit.URL)))
		start, page := text.Len(), result.Page
		text.WriteString(markdown.CloseBlock(quoted.Markdown()))
		origins = append(origins, reader.Quote{
			Range: reader.Range{Start: start, End: text.Len()}, Text: passage.Text, Offset: passage.Best,
			Page: reader.Content{URL: page.URL, Title: title, Document: page.Document(), Audience: page.Audience},
		})
		text.WriteString("\n\n")
	}
	return text.String(), origins
}

func verdict(ranking *passages.Ranking) string {
	switch {
	case ranking.Weak && ranking.Match == passages.ByMeaning:
		return "Probably not here. These are the nearest; try the terms that the pages would use."
	case ranking.Weak:
		return "Few words match. These are the nearest; try the terms that the pages would use."
	case ranking.Match == passages.ByMeaning:
		return "Closest by meaning. They may be on the subject and still not answer."
	}
	return "Matched by words."
}

// passageTitle is the page's title and the innermost heading over the passage.
func passageTitle(title string, passage passages.Passage) string {
	title = widgets.WithoutSiteName(title)
	if len(passage.Path) == 0 || passage.Path[len(passage.Path)-1] == title {
		return title
	}
	return title + " › " + clean.Cut(passage.Path[len(passage.Path)-1], 70)
}
