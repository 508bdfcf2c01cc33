package tool

import (
	"fmt"
	"slices"
	"strings"

	"forage/engine/passages"
)

// verdicts opens the passages with a line for each question. subject is "page" or "pages".
func (qs questions) verdicts(subject string, budget room) string {
	if len(qs) == 1 {
		return verdict(qs[0].ranking, qs[0].text, subject, budget) + "\n\n"
	}
	const usualLine = 200
	// The passages keep at least half of the room.
	isTight := len(qs)*usualLine > budget.bytes/2
	var out strings.Builder
	for _, q := range qs {
		line, noRoom := q.name+": "+briefVerdict(q.ranking), " No room."
		if !isTight {
			line = fmt.Sprintf("%s %q: %s", q.name, shorten(q.text, 60),
				verdict(q.ranking, q.text, subject, budget.atMost(budget.bytes/len(qs))))
			noRoom = " No room to quote it: raise max_bytes."
		}
		if len(q.repeats) > 0 {
			line += " Quoted for " + strings.Join(q.repeats, ", ") + "."
		} else if len(q.quotes) == 0 && len(q.ranking.Hits) > 0 {
			line += noRoom
		}
		out.WriteString(line + "\n\n")
	}
	return out.String()
}

func briefVerdict(ranking *passages.Ranking) string {
	switch {
	case len(ranking.Hits) == 0:
		return "No match."
	case ranking.Weak:
		return "Weak match."
	case ranking.Match == passages.ByMeaning:
		return "Closest by meaning."
	}
	return "Matched."
}

// verdict says how a question's passages match, and the words that are not there.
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
	return strings.TrimSpace(names + " " + how)
}

// codeList is for names, which hold no backtick.
func codeList(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
