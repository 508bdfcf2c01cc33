package tool

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/picture"
	"forage/providers/wire"
)

// maxURLs is how many pages one fetch reads.
const maxURLs = 8

func fetchDefinition(setup engine.Setup) Definition {
	return Definition{
		Name:  "fetch",
		Label: "Fetch",
		Description: "Read a web page, PDF, image or code; with #fragment or #L10-L20, that part." +
			fenceRule,
		PromptSnippet:    "Read a web page or PDF",
		PromptGuidelines: []string{"In a long page, prefer fetch's find to paging."},
		Parameters: Schema{Type: "object", Properties: map[string]Schema{
			"url":       {Type: "string"},
			"urls":      listSchema(fmt.Sprintf("Up to %d, in place of url", maxURLs)),
			"providers": providersSchema(setup, engine.FetchMethod),
			"offset":    {Type: "integer", Description: "Start byte; negative: from the end"},
			"find":      findSchema,
			"outline":   {Type: "boolean", Description: "Only headings and terms"},
			"links":     {Type: "boolean", Description: "false drops link targets"},
			"max_bytes": {Type: "integer"},
			"full":      {Type: "boolean", Description: "Omit nothing"},
			"image":     {Type: "boolean", Description: "See a PDF's #page=N"},
			"fresh":     {Type: "boolean"},
		}},
	}
}

func runFetch(ctx context.Context, e *engine.Engine, call Call, args *arguments) (reply, error) {
	request := engine.FetchRequest{Providers: args.providers(), Fresh: args.flag("fresh"), Full: args.flag("full")}
	urls := args.urls()
	view := View{Offset: args.integer("offset"), Find: args.find(), Outline: args.flag("outline"), Full: request.Full}
	view.keepLinks = args.flag("links")
	view.NoLinks, view.useFragment = args.has("links") && !view.keepLinks, !args.has("offset")
	if len(urls) > 1 && view.Offset > 0 {
		args.fail(`"offset" is a place in one page. Give it with "url", not with "urls".`)
	}
	if len(view.Find) > 0 && view.Offset != 0 {
		args.note("find looks through the whole page, so offset is ignored")
	}
	pictures := &pictures{engine: e, call: call, ofPDFs: args.flag("image")}
	budget := args.budget()
	if args.err != nil {
		return reply{}, args.err
	}
	view.bounded = args.maxBytes > 0
	request.URL, request.Find, request.Offset = urls[0], engine.JoinQuestions(view.Find), view.Offset
	if len(urls) > 1 {
		return fetchSeveral(ctx, e, call, urls, request, view, budget, pictures)
	}
	if _, _, isFigure := picture.FigureIn(request.URL); isFigure && readsLocally(request) {
		return pictures.figureReply(ctx, request)
	}
	if answer, isPDF, err := pictures.pageReply(ctx, request); isPDF {
		return answer, err
	}
	report, err := e.Fetch(ctx, call.Caller, request, func(report engine.FetchReport) {
		if len(report.Outcomes) > 1 || report.Outcomes[0].Step != "" {
			call.status("Fetching: " + Standing(report.Outcomes.Statuses()))
		}
	})
	if err == nil {
		err = view.checkOffset(report)
	} else if wire.AsError(err).Kind == wire.Unknown { // a scan may have no text to give
		if answer, isPDF, drawErr := pictures.drawnPage(ctx, report.URL, request); isPDF && drawErr == nil {
			return answer, nil
		}
	}
	if err != nil {
		return reply{details: FetchDetails(report), evidence: quoteSiteReply(report)}, err
	}
	pictures.add(ctx, &report, false)
	read := newReading(report, view)
	if err := refine(ctx, e, view, read); err != nil {
		return reply{details: FetchDetails(report)}, err
	}
	answer := pageReply(read, budget)
	answer.pictures = pictures.blocks
	return answer, nil
}

// urls reads url or urls, each address once.
func (a *arguments) urls() (urls []string) {
	for _, url := range append(a.texts("url"), a.texts("urls")...) {
		if slices.Contains(urls, url) {
			continue
		}
		if len(urls) == maxURLs {
			a.note(fmt.Sprintf("urls takes %d pages, so only the first %[1]d are read", maxURLs))
			break
		}
		urls = append(urls, url)
	}
	if len(urls) == 0 {
		a.fail(`"url" is required and must not be empty.`)
	}
	return urls
}

// SiteReply is what the site said when it refused a page, or empty.
func SiteReply(report engine.FetchReport) string {
	for _, outcome := range report.Outcomes {
		if outcome.Err != nil && outcome.Err.Reply != "" {
			return outcome.Err.Reply
		}
	}
	return ""
}

// quoteSiteReply is empty, or follows a failure's message.
func quoteSiteReply(report engine.FetchReport) string {
	if said := SiteReply(report); said != "" {
		return "\n\nThe site replied:\n" + fence(said)
	}
	return ""
}

// checkOffset refuses an offset that no provider's page reaches.
func (v View) checkOffset(report engine.FetchReport) error {
	longest := 0
	for _, outcome := range report.Outcomes {
		longest = max(longest, len(outcome.Value.Text))
	}
	if v.Offset > 0 && v.Offset >= longest {
		return engine.Invalidf("The offset %d is past the end of the page, which has %d bytes. Use a smaller one.",
			v.Offset, longest)
	}
	return nil
}

func pageReply(read *reading, budget room) reply {
	report, view := read.report, read.pages[0].view
	details := FetchDetails(report)
	text := read.write(budget)
	// A call that set its own bound asked for no more than that.
	if read.isCut() && !view.bounded {
		footer := overflowFooter(read.whole(), details)
		text = read.write(budget.less(footer)) + footer
	}
	read.noteReceived()
	first := read.pages[0]
	maps.Copy(details, first.shown.details())
	extent := formatSize(len(first.Text))
	if len(view.Find) > 0 {
		extent = first.shown.found.summary()
	}
	summary := clean.Cut(cmp.Or(first.Title, report.URL), 80) + " · " + extent + " · " +
		Standing(report.Outcomes.Statuses())
	return reply{text: text, details: details, summary: summary}
}

// FetchDetails is a fetch as data, less the text. Its page is the first provider's that answered.
func FetchDetails(report engine.FetchReport) Details {
	details := callDetails(report.Outcomes.Statuses(), report.Warnings)
	details["url"] = report.URL
	if pages := report.Outcomes.Successes(); len(pages) > 0 {
		details["title"], details["totalBytes"], details["offset"] = pages[0].Value.Title, len(pages[0].Value.Text), 0
	} else if said := SiteReply(report); said != "" {
		details["siteReply"] = said
	}
	return details
}

// Printed is a fetch as a person gets it.
type Printed struct {
	Text    string
	Details Details
	// Unsure says that the words of a find failed, where the model could help.
	Unsure bool
}

// Show writes a successful fetch for a person, with no budget but MaxBytes: the page alone,
// or each provider's under its name.
func (v View) Show(ctx context.Context, e *engine.Engine, report engine.FetchReport) (Printed, error) {
	printed := Printed{Details: FetchDetails(report)}
	if err := v.checkOffset(report); err != nil {
		return printed, err
	}
	budget := room{cmp.Or(v.MaxBytes, math.MaxInt), math.MaxInt}
	v.forPerson, v.bounded, v.useFragment = true, v.MaxBytes > 0,
		v.Offset == 0 && (v.Section || v.Outline || v.MaxBytes > 0)
	read := newReading(report, v)
	if err := refine(ctx, e, v, read); err != nil {
		return printed, err
	}
	first := read.pages[0]
	if read.several {
		printed.Text = read.write(budget)
	} else {
		warning := first.fragmentWarning(budget)
		printed.Text = warning + first.write(budget.less(warning))
	}
	maps.Copy(printed.Details, first.shown.details())
	printed.Unsure = first.questions.any(func(r *passages.Ranking) bool { return r.Unsure })
	return printed, nil
}
