package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
	"forage/providers/wire"
)

// digest is a search whose results were read: their best passages, grouped by page, then a line for each other result.
type digest struct {
	report engine.SearchReport
	pages  []engine.ResultPage
	// hits starts with the pages' own.
	hits      []engine.Hit
	questions questions
	budget    room
	forAgent  bool
}

// quote is a passage, and the question that it is for.
type quote struct {
	passages.Passage
	question *question
}

// SearchPassages writes for a person a search that was made with Find,
// within limit bytes or, for zero, the tools' default.
func SearchPassages(report engine.SearchReport, limit int) (string, Details) {
	answer := passagesReply(report, room{cmp.Or(limit, maxBytes), maxLines}, limit > 0, false)
	return answer.text, answer.details
}

func passagesReply(report engine.SearchReport, budget room, isBounded, forAgent bool) reply {
	asked := newQuestions(report.Find, report.Reading.Rankings)
	if !isBounded {
		budget = budget.atMost(asked.usualBytes())
	}
	d := digest{report, report.Reading.Pages, report.Merged(), asked, budget, forAgent}
	read := len(slices.DeleteFunc(slices.Clone(d.pages), func(p engine.ResultPage) bool { return !p.OK() }))
	listSpace := budget.less(d.opening(read))
	if asked.anyHits() {
		listSpace = listSpace.atMost(budget.bytes * 2 / 5)
	}
	write := func() string {
		groups := d.quotesByPage()
		return d.opening(read) + d.quoted(groups) + d.others(groups, listSpace)
	}
	// A larger max_bytes does not add more weak matches.
	if usual := asked.usualBytes(); asked.allWeak() {
		budget = budget.atMost(max(usual, len(write())+usual/2))
	}
	asked.choose(budget, func(*passages.Ranking) bool { return false }, write)

	result, details := found{questions: asked}, SearchDetails(report, true)
	ranges := make([][]markdown.Range, len(d.pages))
	for _, q := range slices.Concat(d.quotesByPage()...) {
		result.add(d.address(q.Source), q.question, q.Passage)
		ranges[q.Source] = append(ranges[q.Source], q.Ranges...)
	}
	for i, page := range d.pages {
		page.Receipt.AddReceived(ranges[i])
	}
	result.addTo(details)
	details["pages"] = d.pageDetails()
	return reply{
		text: strings.TrimRight(write(), "\n"), details: details,
		summary: fmt.Sprintf("%s · %d of %s read · %s", result.summary(), read, english.Plural(len(d.pages), "page", ""),
			Standing(report.Outcomes.Statuses())),
	}
}

func (d digest) opening(read int) string {
	var answered []string
	notes := engine.Notes(d.report.Outcomes.Statuses())
	for _, outcome := range d.report.Outcomes {
		if outcome.OK() {
			answered = append(answered, outcome.Provider)
		} else if !d.report.Fallback {
			notes = append(notes, outcome.Provider+" failed: "+outcome.Reason())
		}
	}
	text := fmt.Sprintf("*%s via %s; %d read*\n\n", english.Plural(len(d.hits), "result", ""),
		strings.Join(answered, ", "), read)
	if note := shorten(strings.Join(notes, " "), d.budget.bytes/8); note != "" {
		text += "*Note: " + note + "*\n\n"
	}
	if read > 0 {
		text += d.questions.verdicts("pages", d.budget)
	}
	return text
}

// quotesByPage keeps the order of each page's first passage.
func (d digest) quotesByPage() (groups [][]quote) {
	for _, q := range d.questions {
		for _, passage := range q.quotes {
			at := slices.IndexFunc(groups, func(group []quote) bool { return group[0].Source == passage.Source })
			if at < 0 {
				at, groups = len(groups), append(groups, nil)
			}
			groups[at] = append(groups[at], quote{passage, q})
		}
	}
	return groups
}

// address is where a page was found, without the result's own fragment.
func (d digest) address(source int) string {
	return providers.WithoutPlace(cmp.Or(d.pages[source].Page.URL, d.pages[source].Hit.URL))
}

func (d digest) quoted(groups [][]quote) (text string) {
	for _, group := range groups {
		result := d.pages[group[0].Source]
		title := cmp.Or(result.Page.Title, result.Hit.Title)
		page := "## " + shorten(title, min(d.budget.bytes/10, 120))
		if result.Stale {
			page += " (an older copy, cached " + engine.Ago(result.StoredAt) + ")"
		}
		for _, q := range group {
			path := headingPath(belowTitle(q.Path, title), q.Offset, min(d.budget.bytes/8, 160))
			page += fmt.Sprintf("\n\n### %s %s\n%s\n\n%s", cmp.Or(label(q.question.name, path), "Match"), placeOf(q.Passage),
				q.URL(d.address(q.Source)), withoutLabels(q.Text))
		}
		text += fenceIf(d.forAgent, page) + "\n\n"
	}
	return text
}

// others lists the results that are not quoted. One that could not be read has the reason, and its snippet stands in.
// Short of room, these shrink, and then the last results are only counted.
func (d digest) others(groups [][]quote, space room) string {
	var listed []int
	for i := range d.hits {
		if !slices.ContainsFunc(groups, func(group []quote) bool { return group[0].Source == i }) {
			listed = append(listed, i)
		}
	}
	if len(listed) == 0 {
		return ""
	}
	heading := "## Not quoted"
	if len(groups) == 0 {
		heading = "## Results"
	}
	list := func(shown []int, width int) string {
		text := heading
		for at, i := range shown {
			text += "\n- " + d.line(i, width, shown[:at])
		}
		if more := len(listed) - len(shown); more > 0 {
			text += fmt.Sprintf("\n- %d more", more)
		}
		return text
	}
	for _, width := range []int{300, 200, 120, 60, 0} {
		if text := list(listed, width); space.holds(text) {
			return text
		}
	}
	// Failures are the last to go.
	shown := slices.Concat(slices.DeleteFunc(slices.Clone(listed), func(i int) bool { return d.failure(i) == nil }),
		slices.DeleteFunc(slices.Clone(listed), func(i int) bool { return d.failure(i) != nil }))
	for len(shown) > 0 && !space.holds(list(shown, 0)) {
		shown = shown[:len(shown)-1]
	}
	return list(shown, 0)
}

func (d digest) failure(i int) *wire.Error {
	if i >= len(d.pages) {
		return nil
	}
	return d.pages[i].Err
}

// line is one result, with about width bytes for each of its title, its failure and its snippet.
// A failure message that a result above already shows is not repeated.
func (d digest) line(i, width int, above []int) string {
	hit := d.hits[i]
	line := hit.URL
	if width > 0 {
		line = markdown.LinkAsWritten(shorten(hit.Title, min(width, 100)), hit.URL)
	}
	failure := d.failure(i)
	if failure != nil {
		reason := failure.Message
		if slices.ContainsFunc(above,
			func(j int) bool { return d.failure(j) != nil && d.failure(j).Message == failure.Message }) {
			reason = "As above."
		}
		line += strings.TrimRight(fmt.Sprintf(" Not read: [%s] %s", failure.Kind, shorten(reason, width)), " ")
	}
	if width > 0 && hit.Snippet != "" && (failure != nil || !d.questions.anyHits()) {
		line += " Snippet: " + shorten(clean.Line(hit.Snippet[:markdown.RuneStart(hit.Snippet, 2*width)]), width)
	}
	return line
}

func (d digest) pageDetails() (pages []Details) {
	for _, result := range d.pages {
		details := Details{"url": result.Hit.URL, "ok": result.OK()}
		if result.OK() {
			details["provider"] = result.Provider
			details["cached"] = !result.StoredAt.IsZero()
			details["totalBytes"] = len(result.Page.Text)
		} else {
			details["failure"] = result.Err
		}
		pages = append(pages, details)
	}
	return pages
}

// SearchProgress says how far a search has come, and then the reading of its results.
func SearchProgress(report engine.SearchReport) string {
	if report.Reading == nil {
		return "Searching: " + Standing(report.Outcomes.Statuses())
	}
	statuses := make([]engine.Status, len(report.Reading.Pages))
	for i, result := range report.Reading.Pages {
		statuses[i] = result.Status
	}
	return readingText(statuses)
}

func readingText(statuses []engine.Status) string {
	done := 0
	for _, status := range statuses {
		if status.Done {
			done++
		}
	}
	return fmt.Sprintf("Reading pages: %d/%d", done, len(statuses))
}
