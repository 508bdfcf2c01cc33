package tool

import (
	"context"
	"slices"
	"strings"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers"
)

// firstPartBytes bounds a plain fetch of a page that one reply cannot hold. Most callers want only a little of it.
const firstPartBytes = 16000

// reading is a fetch as one call shows it: a heading, and each provider's page.
type reading struct {
	report engine.FetchReport
	// several says that providers were named side by side.
	several bool
	pages   []*pageView
}

func newReading(report engine.FetchReport, view View) *reading {
	r := &reading{report: report, several: !report.Fallback && len(report.Outcomes) > 1}
	for _, outcome := range report.Outcomes.Successes() {
		p := newPageView(outcome, report, view)
		p.namesProvider = r.several
		r.pages = append(r.pages, p)
	}
	return r
}

func (r *reading) write(budget room) string {
	text := r.writeWithin(budget, false)
	if r.isCut() && r.pages[0].isPlain() {
		return r.writeWithin(budget.atMost(firstPartBytes), true)
	}
	return text
}

func (r *reading) writeWithin(budget room, isLong bool) string {
	opening := r.pages[0].fragmentWarning(budget) + "**URL:** " + shorten(r.report.URL, budget.bytes/3)
	if r.several {
		opening += "\n" + budget.atMost(budget.bytes/5).cut(overview(r.report.Outcomes, func(providers.Page) string {
			return "Content extracted successfully"
		}))
	}
	return opening + strings.Join(shareFairly(budget.less(opening), len(r.pages), func(i int, share room) string {
		p := r.pages[i]
		fields := p.fields(share.atMost(share.bytes/4), isLong && !share.holds(p.Text)) + "\n\n"
		return fields + p.write(share.less(fields))
	}), "")
}

// writeName stands in for write where there is room for none of the page.
func (r *reading) writeName(budget room) string {
	for _, p := range r.pages {
		p.shown = shown{offset: p.part.Start}
	}
	const label, advice = "**URL:** ", "\nNo room. Raise max_bytes."
	return label + shorten(r.report.URL, budget.less(label, advice).bytes) + advice
}

// noteReceived tells the library which bytes the last write held, for the person who watches the agent.
func (r *reading) noteReceived() {
	for _, p := range r.pages {
		p.status.Receipt.AddReceived(p.shown.ranges)
	}
}

// isCut reports that the last write left out some of a page's text for want of room.
func (r *reading) isCut() bool {
	return slices.ContainsFunc(r.pages, func(p *pageView) bool { return p.shown.isCut })
}

// whole is every page in full. It is the same for each part of a page, and one page's offsets hold in it.
func (r *reading) whole() string {
	if !r.several {
		return r.pages[0].Text
	}
	var whole strings.Builder
	for _, p := range r.pages {
		whole.WriteString("## Content from " + p.status.Provider + "\n\n" + p.Text + "\n\n")
	}
	return whole.String()
}

// refine ranks the pages by meaning for each question that no page's words are sure of. A reading may be nil.
func refine(ctx context.Context, e *engine.Engine, view View, readings ...*reading) error {
	for i := range view.Find {
		var rankings []*passages.Ranking
		for _, read := range readings {
			if read == nil {
				continue
			}
			for _, p := range read.pages {
				rankings = append(rankings, p.questions[i].ranking)
			}
		}
		if err := passages.Refine(ctx, e.Model(), rankings...); err != nil {
			return err
		}
	}
	return ctx.Err()
}
