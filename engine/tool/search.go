package tool

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/providers"
	"forage/providers/markdown"
	"forage/settings"
)

func searchDefinition(setup engine.Setup) Definition {
	return Definition{
		Name:             "search",
		Label:            "Search",
		Description:      "Search the web. With find, reads the results and quotes them." + fenceRule,
		PromptSnippet:    "Search the web",
		PromptGuidelines: []string{"For an answer in one call, give search a find. Cite URLs; do not rely on snippets."},
		Parameters: Schema{Type: "object", Required: []string{"query"}, Properties: map[string]Schema{
			"query":       {Type: "string"},
			"providers":   providersSchema(setup, engine.SearchMethod),
			"max_results": {Type: "integer", Description: fmt.Sprintf("Per provider; default %d", setup.Config.MaxResults)},
			"recency":     {Type: "string", Enum: []string{"day", "week", "month", "year"}},
			"domains":     listSchema("Only these; a leading - excludes"),
			"find":        findSchema,
			"max_bytes":   {Type: "integer"},
			"merge":       {Type: "boolean", Description: "One ranked list"},
			"fresh":       {Type: "boolean"},
		}},
	}
}

func runSearch(ctx context.Context, e *engine.Engine, call Call, args *arguments) (reply, error) {
	request := engine.SearchRequest{
		Providers: args.providers(),
		Query:     args.text("query"),
		Count:     args.clamped("max_results", 1, settings.MaxResults),
		Recency:   args.text("recency"),
		Domains:   args.texts("domains"),
		Fresh:     args.flag("fresh"),
		Find:      args.find(),
	}
	merge := args.flag("merge")
	if args.integer("max_results") > settings.MaxResults {
		args.note(fmt.Sprintf("max_results was lowered to its limit of %d", settings.MaxResults))
	}
	budget := args.budget()
	args.require("query")
	if args.err != nil {
		return reply{}, args.err
	}
	report, err := e.Search(ctx, call.Caller, request, func(report engine.SearchReport) {
		if len(report.Outcomes) > 1 || len(request.Find) > 0 {
			call.status(SearchProgress(report))
		}
	})
	if err != nil {
		return reply{details: SearchDetails(report, merge)}, err
	}
	if report.Reading != nil {
		return passagesReply(report, budget, args.maxBytes > 0, true), nil
	}
	details, text := SearchDetails(report, merge), SearchText(report, merge, ResultEntry)+searchNotes(report)
	if args.maxBytes > 0 {
		text = resultsWithin(report, merge, budget)
	}
	return reply{
		text: text,
		summary: english.Plural(len(details["results"].([]engine.Hit)), "result", "") + " · " +
			Standing(report.Outcomes.Statuses()),
		details: details,
	}, nil
}

// resultsWithin shortens the snippets until the results fit, and then leaves out the last results.
func resultsWithin(report engine.SearchReport, merge bool, budget room) (text string) {
	for width := budget.bytes; width > 0; width = width * 2 / 3 {
		text = SearchText(report, merge, func(i int, hit providers.Result) string {
			hit.Snippet = shorten(hit.Snippet, width)
			if width < 20 {
				hit.Snippet = ""
			}
			return ResultEntry(i, hit)
		})
		if whole := text + searchNotes(report); budget.holds(whole) {
			return whole
		}
	}
	const footer = "\n\n[Cut to fit max_bytes.]"
	text = budget.less(footer).cut(text + "\n\n")
	return text[:max(strings.LastIndex(text, "\n\n"), 0)] + footer
}

// SearchDetails is a search as data.
func SearchDetails(report engine.SearchReport, merge bool) Details {
	details := callDetails(report.Outcomes.Statuses(), report.Warnings)
	if merge {
		details["results"] = report.Merged()
	} else {
		details["results"] = report.Hits()
	}
	if len(report.Find) > 0 && len(report.Hits()) == 0 {
		details["passages"] = []passageDetails{}
		addVerdicts(details, report.Find, func(int) bool { return true })
	}
	if answered := report.Outcomes.Successes(); len(answered) == 1 && answered[0].Value.Weak {
		details["weak"] = true
	}
	return details
}

// SearchText is a successful search as Markdown, with each result as entry writes it.
func SearchText(report engine.SearchReport, merge bool, entry func(int, providers.Result) string) string {
	text := resultsText(report, merge, entry)
	if len(report.Hits()) == 0 {
		text += "\n\n" + report.NextStep()
	}
	return text
}

func resultsText(report engine.SearchReport, merge bool, entry func(int, providers.Result) string) string {
	answered := report.Outcomes.Successes()
	if report.Fallback || len(report.Outcomes) == 1 {
		hits := answered[0].Value.Hits
		return fmt.Sprintf("*%s via %s*\n\n%s", english.Plural(len(hits), "result", ""), answered[0].Provider,
			cmp.Or(resultList(hits, entry), `No results found for "`+report.Query+`".`))
	}
	const nothing = "*No results found.*"
	parts := []string{overview(report.Outcomes, func(r providers.Results) string {
		return fmt.Sprintf("%d result(s)", len(r.Hits))
	})}
	if merge {
		var entries []string
		for i, hit := range report.Merged() {
			entries = append(entries, entry(i, hit.Result)+"\n   *Found by: "+strings.Join(hit.Providers, ", ")+"*")
		}
		parts = append(parts, fmt.Sprintf("## Merged results (%d)", len(entries)),
			cmp.Or(strings.Join(entries, "\n\n"), nothing))
		return strings.Join(parts, "\n\n")
	}
	for _, outcome := range answered {
		hits := outcome.Value.Hits
		parts = append(parts, fmt.Sprintf("## Results from %s (%d)", outcome.Provider, len(hits)),
			cmp.Or(resultList(hits, entry), nothing))
	}
	return strings.Join(parts, "\n\n")
}

func resultList(hits []providers.Result, entry func(int, providers.Result) string) string {
	entries := make([]string, len(hits))
	for i, hit := range hits {
		entries[i] = entry(i, hit)
	}
	return strings.Join(entries, "\n\n")
}

// ResultEntry is a result in pi-search's format.
func ResultEntry(index int, hit providers.Result) string {
	entry := markdown.Numbered(index+1) + markdown.LinkAsWritten(cmp.Or(hit.Title, hit.URL), hit.URL)
	if hit.Snippet != "" {
		entry += "\n" + indentSnippet(hit.Snippet)
	}
	if hit.PublishedAt != "" {
		entry += "\n   *Published: " + hit.PublishedAt + "*"
	}
	return entry
}

func searchNotes(report engine.SearchReport) (text string) {
	for _, note := range engine.Notes(report.Outcomes.Statuses()) {
		text += "\n\n*Note: " + note + "*"
	}
	return text
}
