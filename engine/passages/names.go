package passages

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"forage/engine/words"
	"forage/providers/markdown"
)

const (
	maxNearest = 5
	// A name that differs in more than this share of its letters is not near.
	maxNameDistance = 0.55
	// A longer run of letters is a hash or encoded data.
	maxNameBytes = 80
)

// nameKinds are the words that say what a name is, and so ask for nothing more than the name does.
const nameKinds = " argument attribute class code command constant error exception field flag function key keyword " +
	"mean means meaning method option parameter property setting type variable "

// lackedNames gives the identifiers, flags and error codes that a query is made of, if the sources have none of them,
// and the nearest that they do have.
func (r *Ranking) lackedNames() (lacked, nearest []string) {
	lacked = namesAskedFor(r.query.text)
	if len(lacked) == 0 {
		return nil, nil
	}
	runs := map[string]bool{}
	for _, d := range r.documents {
		d.collectRuns(runs)
	}
	for _, name := range lacked {
		own := ownPart(name)
		for run := range runs {
			if spells(run, own) {
				return nil, nil
			}
		}
	}
	maps.DeleteFunc(runs, func(_ string, isName bool) bool { return !isName })
	for _, name := range lacked {
		nearest = append(nearest, markdown.NearestNames(name, maps.Keys(runs), maxNearest, maxNameDistance)...)
	}
	return lacked, nearest[:min(len(nearest), maxNearest)]
}

// namesAskedFor is nil for a query that has other words to go by.
func namesAskedFor(query string) (names []string) {
	for field := range strings.FieldsSeq(query) {
		name, _, _ := strings.Cut(strings.Trim(field, "`'\"“”?,;:"), "=")
		name, _, isCalled := strings.Cut(strings.TrimRight(name, "."), "(")
		switch {
		case name != "" && strings.IndexFunc(name, isNotInName) < 0 && (isCalled || field[0] == '`' || looksLikeName(name)):
			names = append(names, name)
		case !asksNothing(field):
			return nil
		}
	}
	return names
}

func asksNothing(field string) bool {
	for token := range words.Of(field) {
		kind := strings.Contains(nameKinds, " "+strings.ToLower(field[token.Start:token.End])+" ")
		if !token.Stop && !isFiller(token.Term) && !kind {
			return false
		}
	}
	return true
}

func isNotInName(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
}

// looksLikeName tells exist_ok, TaskGroup, os.walk, --force, ENOENT, 40P01 and 23505 from the words of a sentence.
func looksLikeName(run string) bool {
	const shortest = 4
	if !strings.ContainsFunc(run, unicode.IsLetter) {
		return len(run) >= shortest-1 && strings.Trim(run, "0123456789") == ""
	}
	return run[0] == '-' || len(run) >= shortest &&
		(strings.ContainsAny(run, "_.:0123456789") || strings.ContainsFunc(run[1:], unicode.IsUpper))
}

// ownPart drops what qualifies a name, since a page often leaves that out.
func ownPart(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

// spells reports whether a run has a name, as a whole or between dots or hyphens, in any case or style.
// A flag must be a flag there too.
func spells(run, name string) bool {
	if strings.HasPrefix(name, "-") {
		return strings.HasPrefix(run, "-") && strings.EqualFold(strings.TrimLeft(run, "-"), strings.TrimLeft(name, "-"))
	}
	if len(run) < len(name)-strings.Count(name, "_")-strings.Count(name, "-") {
		return false
	}
	same := func(part string) bool { return strings.EqualFold(joiners.Replace(part), joiners.Replace(name)) }
	return same(ownPart(run)) ||
		slices.ContainsFunc(strings.FieldsFunc(run, func(r rune) bool { return strings.ContainsRune(".:-", r) }), same)
}

var joiners = strings.NewReplacer("_", "", "-", "")

// collectRuns notes each run of the characters that names are made of, and whether it is a name.
func (d *rankedPage) collectRuns(runs map[string]bool) {
	for run := range strings.FieldsFuncSeq(d.Masked(), isNotInName) {
		run = strings.TrimRight(strings.TrimLeft(run, ".:"), ".:-")
		if run != "" && len(run) <= maxNameBytes {
			runs[run] = looksLikeName(run)
		}
	}
}
