package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"forage/engine/passages"
	"forage/providers/clean"
	"forage/providers/markdown"
)

const (
	maxQuestions = 8
	// findBytes bounds the passages of a call that sets no max_bytes, and each further question adds moreFindBytes.
	findBytes, moreFindBytes = 4000, 2000
	// asideBytes bounds a page's guesses when another page has a sure match.
	asideBytes = 900
	// minAnswerBytes holds a short passage. With less for each, the first questions get it and the last none.
	minAnswerBytes = 400
)

// Questions tidies what a find asks: each on one line, and once. The note, if not empty, says that some were dropped.
func Questions(asked []string) (kept []string, note string) {
	for _, text := range asked {
		text = clean.Cut(clean.Line(text), 1000)
		if text == "" || slices.Contains(kept, text) {
			continue
		}
		if len(kept) == maxQuestions {
			return kept, fmt.Sprintf("find takes %d questions, so only the first %[1]d are answered", maxQuestions)
		}
		kept = append(kept, text)
	}
	return kept, ""
}

var findSchema = listSchema(fmt.Sprintf("Up to %d things to quote, in the page's likely words", maxQuestions))

func (a *arguments) find() []string {
	asked, note := Questions(slices.Concat(a.texts("find"), a.alias("prompt"), a.alias("question"), a.alias("questions")))
	a.note(note)
	return asked
}

// question is one of a find's, with what the last write gave for it.
type question struct {
	text    string
	ranking *passages.Ranking
	// name is Q1, Q2 and so on, or empty for the only one.
	name string
	// aside says that another page has a sure match for it.
	aside  bool
	quotes []passages.Passage
	// repeats names the passages of earlier questions that answer this one too.
	repeats []string
}

type questions []*question

func newQuestions(texts []string, rankings []*passages.Ranking) (all questions) {
	for i, text := range texts {
		all = append(all, &question{text: text, ranking: rankings[i]})
		if len(texts) > 1 {
			all[i].name = fmt.Sprintf("Q%d", i+1)
		}
	}
	return all
}

func (qs questions) any(is func(*passages.Ranking) bool) bool {
	return slices.ContainsFunc(qs, func(q *question) bool { return is(q.ranking) })
}

func (qs questions) allWeak() bool { return !qs.any(func(r *passages.Ranking) bool { return !r.Weak }) }

func (qs questions) anyHits() bool {
	return qs.any(func(r *passages.Ranking) bool { return len(r.Hits) > 0 })
}

// usualBytes bounds the passages of a call that sets no max_bytes.
func (qs questions) usualBytes() int { return findBytes + (len(qs)-1)*moreFindBytes + qs.extraBytes() }

// extraBytes is what their definitions or values need to come whole, beyond a question's usual room.
func (qs questions) extraBytes() (bytes int) {
	const labels = 500
	for _, q := range qs {
		bytes += max(q.ranking.EntryBytes()+labels-moreFindBytes, 0)
	}
	return bytes
}

// choose picks each question's passages, so that what write makes of them all fits the budget.
// Each may take an equal share of the room that those before it have left.
func (qs questions) choose(budget room, keepsLinks func(*passages.Ranking) bool, write func() string) {
	for _, q := range qs {
		q.quotes, q.repeats = nil, nil
	}
	for i, q := range qs {
		left, waiting := budget.less(write()), len(qs)-i
		share := room{max(left.bytes/waiting, min(left.bytes, minAnswerBytes)), left.lines / waiting}
		if common := (left.bytes - qs[i:].extraBytes()) / waiting; common >= minAnswerBytes {
			share.bytes = common + qs[i:i+1].extraBytes()
		}
		if q.ranking.Weak {
			share = share.atMost((qs.usualBytes() - qs.extraBytes()) / len(qs))
		}
		if q.aside {
			share = share.atMost(asideBytes)
		}
		limit := room{budget.bytes - left.bytes + share.bytes, budget.lines - left.lines + share.lines}
		selection := passages.Selection{Links: keepsLinks(q.ranking), Fits: func(quotes []passages.Passage) bool {
			q.quotes = quotes
			return limit.holds(write())
		}}
		q.quotes = q.ranking.Passages(selection)
		rest := *q.ranking
		rest.Hits, q.repeats = q.newHits(qs[:i])
		if len(q.repeats) > 0 {
			q.quotes = rest.Passages(selection)
		}
	}
}

// newHits sorts the hits that q quotes into those that are new, and the earlier passages that hold the others.
func (q *question) newHits(earlier questions) (hits []passages.Hit, repeats []string) {
	for _, hit := range q.ranking.Hits {
		quoted := quotedOf(hit, q.quotes)
		if len(quoted) == 0 {
			continue
		}
		holder := earlier.holder(hit.Source, quoted)
		if holder == "" {
			hits = append(hits, hit)
		} else if !slices.Contains(repeats, holder) {
			repeats = append(repeats, holder)
		}
	}
	return hits, repeats
}

// quotedOf gives the parts of a hit that the passages hold.
func quotedOf(hit passages.Hit, quotes []passages.Passage) (parts []markdown.Range) {
	for _, passage := range quotes {
		for _, r := range passage.Ranges {
			part := markdown.Range{Start: max(r.Start, hit.Start), End: min(r.End, hit.End)}
			if passage.Source == hit.Source && part.Len() > 0 {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// holder names a passage that holds all these parts of a source, or is empty.
func (qs questions) holder(source int, parts []markdown.Range) string {
	for _, q := range qs {
		for _, passage := range q.quotes {
			isLeftOut := func(part markdown.Range) bool {
				return !slices.ContainsFunc(passage.Ranges, func(r markdown.Range) bool {
					return r.Start <= part.Start && part.End <= r.End
				})
			}
			if passage.Source == source && !slices.ContainsFunc(parts, isLeftOut) {
				return fmt.Sprintf("%s at offset %d", q.name, passage.Offset)
			}
		}
	}
	return ""
}

// found is the passages that a reply holds, as data.
type found struct {
	questions questions
	passages  []passageDetails
}

type passageDetails struct {
	URL     string `json:"url"`
	Heading string `json:"heading"`
	Offset  int    `json:"offset"`
	// Lines has the first and last of each run of lines, in a file.
	Lines [][2]int `json:"lines,omitempty"`
	// Find is the question, if there are several.
	Find string `json:"find,omitempty"`
}

type questionDetails struct {
	Find string `json:"find"`
	Weak bool   `json:"weak"`
}

func (f *found) add(address string, q *question, passage passages.Passage) {
	heading := strings.Join(passage.Path, " > ")
	details := passageDetails{URL: passage.URL(address), Heading: heading, Offset: passage.Offset, Lines: passage.Lines}
	if q.name != "" {
		details.Find = q.text
	}
	f.passages = append(f.passages, details)
}

// addVerdicts says of each question whether it is weak, and of the call whether any is.
func addVerdicts(details Details, texts []string, isWeak func(question int) bool) {
	verdicts, anyWeak := make([]questionDetails, len(texts)), false
	for i, text := range texts {
		verdicts[i] = questionDetails{text, isWeak(i)}
		anyWeak = anyWeak || verdicts[i].Weak
	}
	details["questions"], details["weak"] = verdicts, anyWeak
}

func (f found) addTo(details Details) {
	if f.questions == nil {
		return
	}
	var texts, missing, nearest []string
	for _, q := range f.questions {
		texts = append(texts, q.text)
		missing, nearest = append(missing, q.ranking.Missing...), append(nearest, q.ranking.Nearest...)
	}
	addVerdicts(details, texts, func(i int) bool { return f.questions[i].ranking.Weak })
	details["passages"], details["match"] = append([]passageDetails{}, f.passages...), f.match()
	if len(missing) > 0 {
		details["missingWords"] = missing
	}
	if len(nearest) > 0 {
		details["nearestNames"] = nearest
	}
}

func (f found) match() passages.Match {
	if f.questions.any(func(r *passages.Ranking) bool { return r.Match == passages.ByMeaning }) {
		return passages.ByMeaning
	}
	return passages.ByWords
}

func (f found) summary() string {
	switch {
	case len(f.questions) > 1:
		sure := slices.DeleteFunc(slices.Clone(f.questions), func(q *question) bool { return q.ranking.Weak })
		return fmt.Sprintf("%d of %d questions found", len(sure), len(f.questions))
	case len(f.passages) == 0:
		return "no match"
	case f.questions.allWeak():
		return english.Plural(len(f.passages), "guess", "guesses")
	case f.match() == passages.ByMeaning:
		return english.Plural(len(f.passages), "passage", "") + " by meaning"
	}
	return english.Plural(len(f.passages), "passage", "")
}
