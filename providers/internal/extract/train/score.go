package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"forage/providers/internal/lazy"
)

const linkTarget = `\((?:[^()]|\([^()]*\))*\)`

var (
	image = lazy.Regexp(`!\[(?:\\.|[^\]\\])*\]` + linkTarget)
	link  = lazy.Regexp(`\]` + linkTarget)
)

// result is how one page was read.
type result struct {
	*example
	precision, recall float64
	empty, noted      bool
}

func (r result) f1() float64 { return harmonicMean(r.precision, r.recall) }

func harmonicMean(a, b float64) float64 { return 2 * a * b / cmp.Or(a+b, 1) }

// measure compares Markdown, less its images and link targets, with the label, as the page's benchmark does:
// news by runs of four words, and the rest word by word.
func measure(e *example, markdown string) result {
	text := link().ReplaceAllString(image().ReplaceAllString(markdown, " "), "]")
	text = strings.ReplaceAll(text, `\_`, "_")
	count := func(text string) map[string]int {
		return countRuns(strings.ToLower(strings.ReplaceAll(text, "<br>", " ")), 1)
	}
	if e.Type == newsType {
		count = func(text string) map[string]int { return countRuns(strings.ReplaceAll(text, "_", " "), 4) }
	}
	var hits, wanted, had float64
	want, have := count(e.Text), count(text)
	for run, times := range want {
		hits, wanted = hits+float64(min(times, have[run])), wanted+float64(times)
	}
	for _, times := range have {
		had += float64(times)
	}
	if wanted+had == 0 {
		return result{example: e, precision: 1, recall: 1}
	}
	return result{example: e, precision: hits / max(had, 1), recall: hits / max(wanted, 1), empty: had == 0}
}

func countRuns(text string, length int) map[string]int {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
	runs := map[string]int{}
	for i := length; i <= len(words); i++ {
		runs[strings.Join(words[i-length:i], " ")]++
	}
	return runs
}

// report prints the scores by type. "Silent" pages lost over half with neither a note nor a failure.
func report(out io.Writer, results []result) {
	groups := map[string][]result{}
	for _, r := range results {
		groups[r.Type] = append(groups[r.Type], r)
		if r.Type != newsType {
			groups["~all but news"] = append(groups["~all but news"], r)
			if r.site%folds == 0 {
				groups["~of those, fold 0"] = append(groups["~of those, fold 0"], r)
			}
		}
	}
	fmt.Fprintf(out, "%-18s %5s %9s %6s %6s %9s %6s %5s\n", "type", "pages", "precision", "recall", "F1", "half lost",
		"silent", "noted")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		var (
			precision, recall, f1      float64
			lost, silent, noted, empty int
		)
		for _, r := range groups[name] {
			precision, recall, f1 = precision+r.precision, recall+r.recall, f1+r.f1()
			lost, silent = lost+one(r.recall < 0.5), silent+one(r.recall < 0.5 && !r.noted && !r.empty)
			noted, empty = noted+one(r.noted), empty+one(r.empty)
		}
		pages := float64(len(groups[name]))
		if name == newsType { // that benchmark takes F1 from the means, and an empty text has no precision
			precision *= pages / max(pages-float64(empty), 1)
			f1 = harmonicMean(precision, recall)
		}
		fmt.Fprintf(out, "%-18s %5.0f %9.3f %6.3f %6.4f %9d %6d %5d\n", strings.TrimPrefix(name, "~"), pages, precision/pages,
			recall/pages, f1/pages, lost, silent, noted)
	}
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
