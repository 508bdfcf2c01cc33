package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/engine/passages"
	"forage/providers/clean"
)

const (
	// findBytes bounds the passages of a call that sets no max_bytes.
	findBytes = 4000
	// fieldsAllowance is the part of that left for the lines over a page.
	fieldsAllowance = 250
	// guessOutlineBytes bounds the outline after weak matches, and asideBytes a page's weak matches when
	// another has a good one.
	guessOutlineBytes, asideBytes = 1200, 900
)

// found is the passages that a reply holds, as data.
type found struct {
	ranking  *passages.Ranking
	passages []passageDetails
}

type passageDetails struct {
	URL     string `json:"url"`
	Heading string `json:"heading"`
	Offset  int    `json:"offset"`
}

func (f *found) add(address string, passage passages.Passage) {
	f.passages = append(f.passages,
		passageDetails{passage.URL(address), strings.Join(passage.Path, " > "), passage.Offset})
}

func (f found) addTo(details Details) {
	if f.ranking == nil {
		return
	}
	details["passages"], details["weak"] = append([]passageDetails{}, f.passages...), f.ranking.Weak
	details["match"] = f.ranking.Match
	if len(f.ranking.Missing) > 0 {
		details["missingWords"] = f.ranking.Missing
	}
	if len(f.ranking.Nearest) > 0 {
		details["nearestNames"] = f.ranking.Nearest
	}
}

func (f found) summary() string {
	switch {
	case len(f.passages) == 0:
		return "no match"
	case f.ranking.Weak:
		return english.Plural(len(f.passages), "guess", "guesses")
	case f.ranking.Match == passages.ByMeaning:
		return english.Plural(len(f.passages), "passage", "") + " by meaning"
	}
	return english.Plural(len(f.passages), "passage", "")
}

// verdict opens the passages with how they match, and the words that are not there. subject is "page" or "pages".
func verdict(ranking *passages.Ranking, query, subject string, budget room) string {
	short := func(text string) string { return shorten(text, min(budget.bytes/6, 200)) }
	here := "on this page"
	if subject == "pages" {
		here = "on these pages"
	}
	var names, words string
	if len(ranking.Lacked) > 0 {
		names = fmt.Sprintf("Not %s: %s.", here, short(codeList(ranking.Lacked)))
	}
	if len(ranking.Nearest) > 0 {
		names += fmt.Sprintf(" Nearest names: %s.", short(codeList(ranking.Nearest)))
	}
	if len(ranking.Unwritten) > 0 {
		words = fmt.Sprintf(" Not there as written: %s.", short(codeList(ranking.Unwritten)))
	}
	missing := slices.DeleteFunc(slices.Clone(ranking.Missing), func(word string) bool {
		return slices.ContainsFunc(ranking.Lacked, func(name string) bool { return strings.Contains(name, word) })
	})
	if len(missing) > 0 {
		words += fmt.Sprintf(" Not in the %s: %s.", subject, short(strings.Join(missing, ", ")))
	}
	advice := fmt.Sprintf(" Ask again in the terms that the %s would use.", subject)
	var how string
	switch {
	case ranking.LacksName():
	case len(ranking.Hits) == 0:
		how = fmt.Sprintf("No section matches %q.", short(query)) + words + advice
	case ranking.Weak && ranking.Match == passages.ByMeaning:
		how = fmt.Sprintf("Weak match: probably not %s, so these are guesses.", here) + words + advice
	case ranking.Weak: // words alone cannot tell that the answer is not there
		how = "Weak match: these are guesses." + words + advice
	case ranking.Match == passages.ByMeaning:
		how = "Closest by meaning, not by words: check that one answers it."
	default:
		how = "Matched by its words." + words
	}
	return strings.TrimSpace(names+" "+how) + "\n\n"
}

// codeList is for names, which hold no backtick.
func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

// headingPath writes a passage's titles. Short of room, it keeps the innermost.
func headingPath(path []string, limit int) string {
	for len(path) > 1 && len(strings.Join(path, " > ")) > limit {
		path = path[1:]
	}
	return shorten(cmp.Or(strings.Join(path, " > "), "Start of the page"), limit)
}

// belowTitle drops the heading that is the page's title, where that has been given or room is short.
func belowTitle(path []string, title string) []string {
	if len(path) > 1 && strings.Contains(title, path[0]) {
		return path[1:]
	}
	return path
}

// writePassages lists the best passages, each under its heading path, offset and fragment.
// Guesses by words alone come with the outline.
func (p *pageView) writePassages(budget room) string {
	unsure := !p.ranking.IsSure()
	opening, outline := verdict(p.ranking, p.view.Find, "page", budget), ""
	space := budget.less(opening)
	switch {
	case p.ranking.LacksName() && !p.view.Outline:
	case len(p.ranking.Hits) == 0:
		outline = briefOutline(p.document.Contents(), space.atMost(briefOutlineBytes))
	case p.view.Outline:
		outline = "\n\n" + p.writeOutline(room{space.bytes / 2, space.lines / 2})
	case unsure && p.ranking.Match == passages.ByWords:
		outline = "\n\n" + briefOutline(p.document.Contents(), room{min(space.bytes/4, guessOutlineBytes), space.lines / 4})
	}
	// A larger max_bytes does not add more weak matches.
	space = space.less(outline)
	if p.ranking.Weak || !p.view.bounded {
		space = space.atMost(findBytes - fieldsAllowance - len(opening))
	}
	write := func(quotes []passages.Passage) string {
		parts := make([]string, len(quotes))
		for i, passage := range quotes {
			path := passage.Path
			if unsure {
				path = belowTitle(path, p.Title)
				path = path[max(len(path)-2, 0):]
			}
			parts[i] = fmt.Sprintf("**Match %d: %s** (offset %d)", i+1, headingPath(path, min(space.bytes/4, 200)),
				passage.Offset)
			fragment := clean.Line(passage.URL(""))
			if fragment != "" && len(fragment) < space.bytes/6 && (!unsure || passage.Page > 0) {
				parts[i] += " " + fragment
			}
			parts[i] += "\n\n" + passage.Text
		}
		return strings.Join(parts, "\n\n")
	}
	quotes := p.ranking.Passages(passages.Selection{
		Links: p.view.keepLinks || !p.view.NoLinks && !unsure,
		Fits:  func(quotes []passages.Passage) bool { return space.holds(write(quotes)) },
	})
	p.shown.found = found{ranking: p.ranking}
	for _, passage := range quotes {
		p.shown.found.add(cmp.Or(p.URL, p.askedURL), passage)
		p.shown.ranges = append(p.shown.ranges, passage.Ranges...)
	}
	if len(quotes) == 0 && len(p.ranking.Hits) > 0 {
		return budget.cut(fmt.Sprintf("No room to quote the best match, at offset %d. Raise max_bytes.",
			p.ranking.Hits[0].Start))
	}
	return strings.TrimRight(opening+write(quotes)+outline, "\n")
}
