package library

import (
	"slices"
	"strings"
)

// entriesCompared bounds how many sections have their heading read for a name.
const entriesCompared = 100

// inHeadings matches a section whose own heading has a word, where its page's name or the headings above have the rest.
func (f *finder) inHeadings() string {
	return "{heading context}: (" + f.terms.AllExpr() + ") AND heading: (" + f.terms.AnyExpr() + ")"
}

// collectEntries finds a manual's entry by its name and where it stands, as "pathlib rename" names Path.rename.
// The index has only stems and parts, by which run is "Running" too, so the name is compared as it was typed.
func (f *finder) collectEntries(candidates []scoredRow) {
	typed := strings.Fields(f.query.Text)
	var exact, inAnotherCase []int64
	for _, row := range candidates {
		var path string
		f.row([]any{&path}, `SELECT heading FROM sections WHERE id = ?`, row.id)
		names := namesDefinedBy(Hit{Heading: path}.Section())
		defines := func(same func(a, b string) bool) bool {
			return slices.ContainsFunc(typed, func(word string) bool {
				return slices.ContainsFunc(names, func(name string) bool { return same(name, bareName(word)) })
			})
		}
		if defines(func(a, b string) bool { return a == b }) {
			exact = append(exact, row.id)
		} else if defines(strings.EqualFold) {
			inAnotherCase = append(inAnotherCase, row.id)
		}
	}
	for _, row := range slices.Concat(exact, inAnotherCase) {
		if !f.full() && f.consider(f.startOfEntry(row), anyItem) {
			f.addQuotes(row)
		}
	}
}

// namesDefinedBy gives the names of a heading that is one name, or those spelled as code in a longer one:
// rename for "Path.rename", jobs for "-j njobs --jobs=njobs", and none for "Running subprocesses".
func namesDefinedBy(heading string) (names []string) {
	fields := strings.Fields(sectionNumber.ReplaceAllString(heading, ""))
	for _, field := range fields {
		if len(fields) == 1 || strings.HasPrefix(field, "--") || strings.ContainsAny(strings.Trim(field, "."), "._") {
			names = append(names, bareName(field))
		}
	}
	return names
}

// bareName drops what qualifies a name, and its arguments.
func bareName(name string) string {
	if end := strings.IndexAny(name, "(=[,"); end > 0 {
		name = name[:end]
	}
	return strings.TrimLeft(name[strings.LastIndexByte(name, '.')+1:], "-@")
}

// startOfEntry is the first section under the same heading as a row: the first signature, which has the anchor.
func (w *txn) startOfEntry(row int64) int64 {
	return w.number(`SELECT 1 + coalesce((SELECT id FROM sections
		WHERE id BETWEEN ?1 & ~?2 AND ?1 AND heading != s.heading ORDER BY id DESC LIMIT 1), ?1 & ~?2)
		FROM sections s WHERE id = ?1`, row, maxSections)
}
