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
	hits   []engine.Hit
	budget room
}

// SearchPassages writes a search that was made with Find, within limit bytes or, for zero, the tools' default.
func SearchPassages(report engine.SearchReport, limit int) (string, Details) {
	answer := passagesReply(report, room{cmp.Or(limit, findBytes), maxLines})
	return answer.text, answer.details
}

func passagesReply(report engine.SearchReport, budget room) reply {
	d := digest{report, report.Reading.Pages, report.Merged(), budget}
	ranking := report.Reading.Ranking
	read := len(slices.DeleteFunc(slices.Clone(d.pages), func(p engine.ResultPage) bool { return !p.OK() }))
	opening, share := d.opening(read), budget.bytes*2/5
	if len(ranking.Hits) == 0 {
		share = budget.bytes
	}
	listSpace := budget.less(opening).atMost(share)
	write := func(quotes []passages.Passage) string {
		return opening + d.quoted(quotes) + d.others(quotes, listSpace)
	}
	// A larger max_bytes does not add more weak matches.
	if ranking.Weak {
		budget = budget.atMost(max(findBytes, len(write(nil))+findBytes/2))
	}
	quotes := ranking.Passages(passages.Selection{Fits: func(quotes []passages.Passage) bool {
		return budget.holds(write(quotes))
	}})

	d.noteReceived(quotes)

	result, details := found{ranking: ranking}, SearchDetails(report, true)
	for _, group := range groupByPage(quotes) {
		for _, passage := range group {
			result.add(d.address(passage.Source), passage)
		}
	}
	result.addTo(details)
	details["pages"] = d.pageDetails()
	return reply{
		text: strings.TrimRight(write(quotes), "\n"), details: details,
		summary: fmt.Sprintf("%s · %d of %s read · %s", result.summary(), read, english.Plural(len(d.pages), "page", ""),
			Standing(report.Outcomes.Statuses())),
	}
}

// noteReceived tells the library which bytes of each page the passages hold.
func (d digest) noteReceived(quotes []passages.Passage) {
	ranges := make([][]markdown.Range, len(d.pages))
	for _, passage := range quotes {
		ranges[passage.Source] = append(ranges[passage.Source], passage.Ranges...)
	}
	for i, result := range d.pages {
		result.Receipt.AddReceived(ranges[i])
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
		text += verdict(d.report.Reading.Ranking, d.report.Find, "pages", d.budget)
	}
	return text
}

// groupByPage keeps the order of each page's best passage.
func groupByPage(quotes []passages.Passage) (groups [][]passages.Passage) {
	for _, passage := range quotes {
		at := slices.IndexFunc(groups, func(group []passages.Passage) bool { return group[0].Source == passage.Source })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], passage)
	}
	return groups
}

// address is where a page was found, without the result's own fragment.
func (d digest) address(source int) string {
	return providers.WithoutPlace(cmp.Or(d.pages[source].Page.URL, d.pages[source].Hit.URL))
}

func (d digest) quoted(quotes []passages.Passage) (text string) {
	for _, group := range groupByPage(quotes) {
		result := d.pages[group[0].Source]
		title := cmp.Or(result.Page.Title, result.Hit.Title)
		text += "## " + shorten(title, min(d.budget.bytes/10, 120))
		if result.Stale {
			text += " (an older copy, cached " + engine.Ago(result.StoredAt) + ")"
		}
		for _, passage := range group {
			path := headingPath(belowTitle(passage.Path, title), min(d.budget.bytes/8, 160))
			text += fmt.Sprintf("\n\n### %s (offset %d)\n%s\n\n%s", path, passage.Offset,
				passage.URL(d.address(passage.Source)), passage.Text)
		}
		text += "\n\n"
	}
	return text
}

// others lists the results that are not quoted. One that could not be read has the reason, and its snippet stands in.
// Short of room, these shrink, and then the last results are only counted.
func (d digest) others(quotes []passages.Passage, space room) string {
	var listed []int
	for i := range d.hits {
		if !slices.ContainsFunc(quotes, func(p passages.Passage) bool { return p.Source == i }) {
			listed = append(listed, i)
		}
	}
	if len(listed) == 0 {
		return ""
	}
	heading := "## Not quoted"
	if len(quotes) == 0 {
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
	if width > 0 && hit.Snippet != "" && (failure != nil || len(d.report.Reading.Ranking.Hits) == 0) {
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
