package tool

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/engine"
	"forage/providers/clean"
)

// minShareBytes is the least that holds a page's URL, some text and the way to read on.
const minShareBytes = 300

// fetchSeveral shares the budget between pages. One that fails is reported, and does not fail the rest.
func fetchSeveral(
	ctx context.Context, e *engine.Engine, call Call, urls []string, request engine.FetchRequest, view View, budget room,
	pictures *pictures,
) (reply, error) {
	outcomes, err := e.FetchAll(ctx, call.Caller, urls, request, func(outcomes engine.Outcomes[engine.FetchReport]) {
		call.status(readingText(outcomes.Statuses()))
	})
	if err != nil {
		return reply{}, err
	}
	readings := make([]*reading, len(outcomes))
	for i, outcome := range outcomes {
		if outcome.OK() {
			pictures.add(ctx, &outcome.Value, true)
			readings[i] = newReading(outcome.Value, view)
		}
	}
	if err := refine(ctx, e, view, readings...); err != nil {
		return reply{}, err
	}
	answered := setGuessesAside(len(view.Find), readings)
	const separator = "\n\n---\n\n"
	texts := shareFairly(budget.less(strings.Repeat(separator, len(urls)-1)), len(urls), func(i int, share room) string {
		if readings[i] == nil {
			cause := outcomes[i].Value.Cause(outcomes[i].Err)
			return fmt.Sprintf("**URL:** %s\nFAILED: [%s] %s", clean.Line(urls[i]), cause.Kind, cause.Message) +
				quoteSiteReply(outcomes[i].Value)
		}
		if share.bytes < minShareBytes {
			return readings[i].writeName(share)
		}
		asked := readings[i].pages[0].questions
		if asked != nil && !slices.ContainsFunc(asked, func(q *question) bool { return !q.aside }) {
			share = share.atMost(len(asked) * asideBytes)
		}
		return readings[i].write(share)
	})
	for _, read := range readings {
		if read != nil {
			read.noteReceived()
		}
	}
	details, read := severalDetails(outcomes, readings), len(outcomes.Successes())
	if len(view.Find) > 0 {
		addVerdicts(details, view.Find, func(i int) bool { return !answered[i] })
	}
	answer := reply{
		text: strings.Join(texts, separator), details: details, pictures: pictures.blocks,
		summary: fmt.Sprintf("%d of %s read", read, english.Plural(len(urls), "page", "")),
	}
	if read == 0 {
		for i, outcome := range outcomes {
			if quote := quoteSiteReply(outcome.Value); quote != "" {
				answer.evidence += "\n\n**URL:** " + clean.Line(urls[i]) + quote
			}
		}
		return answer, outcomes.Failure("pages")
	}
	return answer, nil
}

// setGuessesAside reports for each question whether a page is sure of it, and marks the other pages' guesses.
func setGuessesAside(questions int, readings []*reading) (answered []bool) {
	for i := range questions {
		isSure := func(read *reading) bool { return read != nil && !read.pages[0].questions[i].ranking.Weak }
		answered = append(answered, slices.ContainsFunc(readings, isSure))
		for _, read := range readings {
			if read != nil {
				read.pages[0].questions[i].aside = answered[i] && !isSure(read)
			}
		}
	}
	return answered
}

// severalDetails lists each page's details under "pages", and gathers their providers, passages and warnings.
func severalDetails(outcomes engine.Outcomes[engine.FetchReport], readings []*reading) Details {
	var (
		pages    []Details
		statuses []engine.Status
		warnings []string
		passages []passageDetails
	)
	for i, outcome := range outcomes {
		details := FetchDetails(outcome.Value)
		details["url"], details["ok"] = cmp.Or(outcome.Value.URL, clean.Line(outcome.Provider)), outcome.OK()
		if outcome.OK() {
			shown := readings[i].pages[0].shown
			maps.Copy(details, shown.details())
			passages = append(passages, shown.found.passages...)
		} else {
			details["failure"] = outcome.Err
		}
		delete(details, "warnings")
		pages = append(pages, details)
		statuses = append(statuses, outcome.Value.Outcomes.Statuses()...)
		warnings = append(warnings, outcome.Value.Warnings...)
	}
	slices.Sort(warnings)
	details := callDetails(statuses, slices.Compact(warnings))
	details["pages"] = pages
	if passages != nil {
		details["passages"] = passages
	}
	return details
}
