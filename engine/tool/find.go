package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
)

const (
	// fieldsAllowance is the part of a find's default budget that is left for the lines over a page.
	fieldsAllowance = 250
	// guessOutlineBytes bounds the outline after weak matches.
	guessOutlineBytes = 1200
)

// headingPath writes the titles over a passage, or is empty. Short of room, it keeps the innermost.
func headingPath(path []string, offset, limit int) string {
	if len(path) == 0 && offset == 0 {
		return "Start of the page"
	}
	for len(path) > 1 && len(strings.Join(path, " > ")) > limit {
		path = path[1:]
	}
	return shorten(strings.Join(path, " > "), limit)
}

// label joins the parts of a passage's label that are there.
func label(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// placeOf gives a passage's offset and, in a file, its lines.
func placeOf(passage passages.Passage) string {
	place := fmt.Sprintf("(offset %d)", passage.Offset)
	if len(passage.Lines) == 0 {
		return place
	}
	var runs []string
	for _, lines := range slices.Compact(slices.Clone(passage.Lines)) {
		run := strconv.Itoa(lines[0])
		if lines[1] > lines[0] {
			run += "-" + strconv.Itoa(lines[1])
		}
		runs = append(runs, run)
	}
	return place + " lines " + strings.Join(runs, ", ")
}

// belowTitle drops the heading that is the page's title, where that has been given or room is short.
func belowTitle(path []string, title string) []string {
	if len(path) > 1 && strings.Contains(title, path[0]) {
		return path[1:]
	}
	return path
}

// writePassages gives each question's verdict, then the best passages. Guesses by words alone come with the outline.
func (p *pageView) writePassages(budget room) string {
	asked := p.questions
	outline, footer := p.outlineAfterPassages(budget.less(asked.verdicts("page", budget), emptyFence))
	space := budget
	// A larger max_bytes does not add more weak matches.
	if asked.allWeak() || !p.view.bounded {
		space = budget.atMost(asked.usualBytes() - fieldsAllowance + len(outline) + len(footer))
	}
	write := func() string {
		var parts []string
		for _, q := range asked {
			for i, passage := range q.quotes {
				parts = append(parts, p.matchLine(q, i, space)+"\n\n"+withoutLabels(passage.Text))
			}
		}
		if outline != "" {
			parts = append(parts, outline)
		}
		return strings.TrimRight(asked.verdicts("page", budget)+p.fence(strings.Join(parts, "\n\n"))+footer, "\n")
	}
	asked.choose(space, func(r *passages.Ranking) bool { return p.view.keepLinks || !p.view.NoLinks && r.IsSure() }, write)

	p.shown.found = found{questions: asked}
	for _, q := range asked {
		for _, passage := range q.quotes {
			p.shown.found.add(cmp.Or(p.URL, p.askedURL), q, passage)
			p.shown.ranges = append(p.shown.ranges, passage.Ranges...)
		}
	}
	if len(asked) == 1 && len(asked[0].quotes) == 0 && asked.anyHits() {
		return budget.cut(fmt.Sprintf("No room to quote the best match, at offset %d. Raise max_bytes.",
			asked[0].ranking.Hits[0].Start))
	}
	return write()
}

func (p *pageView) outlineAfterPassages(space room) (outline, footer string) {
	needsOutline := func(r *passages.Ranking) bool { return r.Weak && r.Match == passages.ByWords && !r.LacksName() }
	switch {
	case p.view.Outline && p.questions.anyHits():
		return p.outline(room{space.bytes / 2, space.lines / 2})
	case !p.view.Outline && (!p.questions.any(needsOutline) || !p.questions.allWeak()):
		return "", ""
	case p.questions.anyHits():
		space = room{min(space.bytes/4, guessOutlineBytes), space.lines / 4}
	}
	return briefOutline(p.document.Contents(), space.atMost(briefOutlineBytes)), ""
}

// matchLine stands over a question's ith passage, with its heading path, offset and fragment.
func (p *pageView) matchLine(q *question, i int, space room) string {
	passage, isSure := q.quotes[i], q.ranking.IsSure()
	path := passage.Path
	if !isSure {
		path = belowTitle(path, p.Title)
		path = path[max(len(path)-2, 0):]
	}
	name := strings.TrimSpace(fmt.Sprintf("%s Match %d", q.name, i+1))
	line := "**" + label(name, headingPath(path, passage.Offset, min(space.bytes/5, 200))) + "** " + placeOf(passage)
	fragment := clean.Line(passage.URL(""))
	saysMore := fragment != "" && !slices.ContainsFunc(passage.Lines, func(lines [2]int) bool {
		return passage.Fragment == markdown.LineFragment(lines)
	})
	if saysMore && len(fragment) < space.bytes/6 && (isSure || passage.Page > 0) {
		line += " " + fragment
	}
	return line
}
