package tool

import (
	"fmt"
	"strings"

	"forage/engine"
	"forage/engine/passages"
	"forage/providers"
	"forage/providers/clean"
	"forage/providers/markdown"
)

const (
	// unknownFragmentBytes is how much of a page's top stands in for a section that is not there.
	unknownFragmentBytes = 8000
	// maxLookBack is how far an offset from the end moves back to reach the start of its line.
	maxLookBack = 2000
)

// View is the part of a page that was asked for.
type View struct {
	// Offset is the byte of the page's text to start from. A negative one counts from the end.
	Offset int
	// Find asks for the passages that best match each question, and Outline for the headings and defined terms.
	Find    []string
	Outline bool
	// Section limits what Show writes to the section that the URL's fragment names. So do Outline and MaxBytes.
	Section bool
	// NoLinks drops images and the targets of links.
	NoLinks bool
	// Full says that the page was fetched whole, so that its offsets hold only with that.
	Full bool
	// MaxBytes, if not zero, bounds what Show writes.
	MaxBytes int

	// keepLinks says that links were asked for, so that even guesses keep them.
	keepLinks bool
	// useFragment limits a read to the section that the URL names.
	useFragment bool
	// bounded says that the call set max_bytes.
	bounded bool
	// forPerson words the next steps for a command line, not a tool call.
	forPerson bool
}

// Check refuses a MaxBytes that is too small.
func (v View) Check() error {
	if v.MaxBytes != 0 && v.MaxBytes < minBytes {
		return engine.Invalidf("The limit must be %d bytes or more, not %d.", minBytes, v.MaxBytes)
	}
	return nil
}

// pageView is one provider's page as a call shows it.
type pageView struct {
	providers.Page
	document *markdown.Document
	view     View
	status   engine.Status
	// askedURL is the call's, and namesProvider says that other providers' pages are shown beside this one.
	askedURL      string
	namesProvider bool

	// part is the text asked for, and fragment the one that chose it, or that was not found.
	part          markdown.Range
	fragment      string
	fragmentFound bool
	questions     questions

	// shown is what the last write held.
	shown shown
}

type shown struct {
	// ranges are the bytes of the page that were given.
	ranges []markdown.Range
	// next is where to read on, or zero at the end. isCut says that room ran out before the part did.
	offset, next int
	isCut        bool
	found        found
	outline      []outlineDetails
}

func (s shown) details() Details {
	details := Details{"offset": s.offset}
	if s.next > 0 {
		details["nextOffset"] = s.next
	}
	if s.outline != nil {
		details["outline"] = s.outline
	}
	s.found.addTo(details)
	return details
}

func newPageView(outcome engine.Outcome[providers.Page], report engine.FetchReport, view View) *pageView {
	p := &pageView{
		Page: outcome.Value, document: outcome.Value.Document(), view: view, status: outcome.Status, askedURL: report.URL,
	}
	p.part = markdown.Range{Start: startAt(p.Text, view.Offset), End: len(p.Text)}
	place := report.Place()
	if report.Fragment != place && p.document.File().IsCode() {
		place = report.Fragment // in data, #/a is a $ref and no route
	}
	switch {
	case len(view.Find) > 0:
		var rankings []*passages.Ranking
		for _, question := range view.Find {
			rankings = append(rankings, passages.Rank(question, p.document))
		}
		p.questions = newQuestions(view.Find, rankings)
	case view.useFragment && place != "":
		p.fragment = place
		p.part.Start, p.fragmentFound = p.document.Resolve(p.fragment)
		// An anchor at the very top, such as #readme, names the whole page. A PDF's first page does not.
		entries := p.document.Contents().Entries
		if p.fragmentFound && (p.part.Start > 0 || p.document.Contents().Locate(0).Page > 0 ||
			len(entries) > 0 && entries[0].Offset == 0 && strings.EqualFold(entries[0].Fragment, p.fragment)) {
			p.part.End = p.document.SectionEnd(p.part.Start)
		}
		if lines, found := p.document.LineRange(p.fragment); found {
			p.part.End = lines.End
		}
	}
	return p
}

// startAt is where in a text an offset leads.
func startAt(text string, offset int) int {
	if offset >= 0 {
		return markdown.RuneStart(text, offset)
	}
	start := markdown.RuneStart(text, len(text)+offset)
	if line := strings.LastIndexByte(text[:start], '\n') + 1; start-line <= maxLookBack {
		return line
	}
	return start
}

// isPlain reports a tool call that asked for no part and set no bound.
func (p *pageView) isPlain() bool {
	return p.questions == nil && !p.view.Outline && p.fragment == "" && p.view.Offset == 0 && !p.view.bounded &&
		!p.view.forPerson
}

func (p *pageView) fence(text string) string { return fenceIf(!p.view.forPerson, text) }

func (p *pageView) lacksFragment() bool { return p.fragment != "" && !p.fragmentFound }

// fragmentWarning is empty, or a paragraph that opens the reply.
func (p *pageView) fragmentWarning(budget room) string {
	if !p.lacksFragment() {
		return ""
	}
	warning := fmt.Sprintf("This page has no #%s, so here is its top.", shorten(clean.Line(p.fragment), budget.bytes/10))
	lead := " Nearest: #"
	for _, nearest := range p.document.Contents().NearestFragments(p.fragment, 5) {
		if longer := warning + lead + clean.Line(nearest); len(longer) <= budget.bytes/3 {
			warning, lead = longer, ", #"
		}
	}
	return warning + "\n\n"
}

// fields are the lines over a page's text, less those that there is no room for. Notes are the last to go.
func (p *pageView) fields(space room, isLong bool) string {
	field := func(name, value string) string {
		if value == "" {
			return ""
		}
		return "\n**" + name + ":** " + clean.Cut(clean.Line(value), 1000)
	}
	var notes, kept string
	if isLong {
		notes = field("Note", fmt.Sprintf("This page is long (%s), so here is only its start. "+
			"To get just what you need, use find or a #fragment.", formatSize(len(p.Text))))
	}
	for _, note := range p.status.Notes {
		notes += field("Note", note)
	}
	if p.fragmentFound && p.part.Start > 0 && space.bytes > minBytes/2 {
		notes += field("Note", fmt.Sprintf("Starts at #%s, offset %d of %d. Use offset=0 for the top.",
			clean.Line(p.fragment), p.part.Start, len(p.Text)))
	}
	if p.view.Offset < 0 && p.part.Start > 0 && p.questions == nil {
		notes += field("Note", fmt.Sprintf("Starts at offset %d of %d.", p.part.Start, len(p.Text)))
	}
	fields := []string{field("Provider", p.status.Provider), field("Title", p.Title), field("Content-Type", p.ContentType)}
	if p.namesProvider {
		kept, fields = "\n\n## Content from "+p.status.Provider, fields[1:2]
	}
	if p.URL != "" && providers.URLKey(p.URL) != providers.URLKey(p.askedURL) {
		fields = append(fields, field("Found at", p.URL))
	}
	notes = strings.TrimRight(space.cut(notes), "\n ")
	for _, field := range fields {
		if space.holds(kept + field + notes) {
			kept += field
		}
	}
	return kept + notes
}

func (p *pageView) write(budget room) string {
	p.shown = shown{offset: p.part.Start}
	switch {
	case p.questions != nil:
		return p.writePassages(budget)
	case p.view.Outline:
		outline, footer := p.outline(budget.less(emptyFence))
		return strings.TrimLeft(p.fence(outline)+footer, "\n")
	case p.lacksFragment() && !p.view.bounded:
		text := p.writeText(budget.atMost(unknownFragmentBytes))
		p.shown.isCut = false // the rest was not asked for, so it needs no overflow file
		return text
	}
	return p.writeText(budget)
}

// writeText gives the part, or as much as fits and how to read on.
func (p *pageView) writeText(budget room) string {
	budget = budget.less(emptyFence)
	text, offsetAfter := p.textOf(p.part)
	end, footer := p.part.End, ""
	if p.goesOnAt(end) {
		text = strings.TrimRight(text, "\n")
		footer = fmt.Sprintf("\n\n[The section ends here. The page goes on at %s, of %d.]", p.resumeAt(end), len(p.Text))
	}
	if !budget.holds(text + footer) {
		var outline string
		if p.part.Start == 0 {
			outline = briefOutline(p.document.Contents(), room{min(budget.bytes/6, briefOutlineBytes), budget.lines / 6})
		}
		if outline != "" {
			outline = "\n\n" + outline
		}
		fitting := budget.less(outline, p.cutFooter(len(p.Text))).cut(text)
		end, p.shown.isCut = p.document.PartEnd(markdown.Range{Start: p.part.Start, End: offsetAfter(len(fitting))}), true
		text, _ = p.textOf(markdown.Range{Start: p.part.Start, End: end})
		text, footer = text+outline, p.cutFooter(end)
	}
	p.shown.ranges = []markdown.Range{{Start: p.part.Start, End: end}}
	if p.goesOnAt(end) {
		p.shown.next = end
	}
	return p.fence(text) + footer
}

// goesOnAt reports text after an offset. Where a part of a file was asked for, its closing fence is none.
func (p *pageView) goesOnAt(offset int) bool {
	if p.fragmentFound && p.document.File() != nil {
		return offset < p.document.File().Body.End
	}
	return offset < len(p.Text)
}

// cutFooter follows a part that room ran out for at next.
func (p *pageView) cutFooter(next int) string {
	var warning string
	if p.view.Offset < 0 {
		warning = "The end of the page did not fit. "
	}
	return fmt.Sprintf("\n\n[%sShowing bytes %d-%d of %d. Continue with %s, or use find.]", warning, p.part.Start, next,
		len(p.Text), p.resumeAt(next))
}

// textOf gives a part as the view shows it, and a function that tells the page's offset after so many of its bytes.
func (p *pageView) textOf(part markdown.Range) (text string, offsetAfter func(int) int) {
	if p.view.NoLinks {
		unlinked := p.document.Unlink(part)
		return unlinked.Text, unlinked.Offset
	}
	return part.Of(p.Text), func(n int) int { return part.Start + n }
}

// resumeAt is the arguments that read on from an offset.
func (p *pageView) resumeAt(offset int) string {
	how, full := fmt.Sprintf("offset=%d", offset), " and full=true"
	switch {
	case p.view.forPerson:
		how, full = fmt.Sprintf("--offset %d", offset), " --full"
	case p.namesProvider:
		how += fmt.Sprintf(` and providers=["%s"]`, p.status.Provider)
	}
	if p.view.Full {
		how += full
	}
	return how
}
