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
	// No more than maxNames of a query's are looked for.
	maxNames, maxNearest = 8, 5
	// A longer run of letters is a hash or encoded data.
	maxNameBytes = 80
)

// nameKinds are the words that say what a name is, and so ask for nothing more than the name does.
const nameKinds = " argument attribute class code command constant error exception field flag function key keyword " +
	"mean means meaning method option parameter property setting type variable "

// shortQuery is the most words of one such as "What does ENOENT do?".
const shortQuery = 4

// namesIn gives a query's identifiers, flags and error codes, and counts its other words that ask for anything.
// In a sentence, MacBook or 2100 is a word like any other.
func namesIn(query string) (names []string, others int) {
	fields := strings.Fields(query)
	nameLike := 0
	for _, field := range fields {
		if name, _ := nameOf(field); name != "" {
			nameLike++
		}
	}
	isAboutNames := 2*nameLike > len(fields) || slices.ContainsFunc(fields, isNameKind)
	for _, field := range fields {
		switch name, isCode := nameOf(field); {
		case name != "" && (isCode || isAboutNames || len(fields) <= shortQuery && !isNumber(name)):
			names = append(names, name)
		case !asksNothing(field):
			others++
		}
	}
	return names, others
}

// nameOf is empty unless a word of a query looks like a name. isCode says that it could be nothing else.
func nameOf(field string) (name string, isCode bool) {
	name, _, _ = strings.Cut(bare(field), "=")
	name, _, isCalled := strings.Cut(strings.TrimSuffix(name, "(s)"), "(")
	isMarked := isCalled || field[0] == '`'
	if name == "" || strings.ContainsFunc(name, isNotInName) || strings.Contains(name, "..") ||
		!isMarked && (!looksLikeName(name) || !strings.ContainsAny(name, "-.:") && asksNothing(name)) {
		return "", false
	}
	return name, isMarked || name[0] == '-' || strings.ContainsAny(name, "_.:")
}

// bare drops a sentence's punctuation from a word.
func bare(field string) string { return strings.TrimRight(strings.Trim(field, "`'\"“”?,;:"), ".") }

func isNameKind(field string) bool {
	return strings.Contains(nameKinds, " "+strings.ToLower(bare(field))+" ")
}

// IsMostlyNames reports a query that means what it spells, and so is not for the model.
func IsMostlyNames(query string) bool {
	names, others := namesIn(query)
	return len(names) > others
}

func asksNothing(field string) bool {
	for token := range words.Of(field) {
		if token.Kind == words.Identifier || !token.Stop && !isFiller(token.Term) && !isNameKind(field) {
			return false
		}
	}
	return true
}

func isNotInName(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
}

func isNumber(run string) bool { return strings.Trim(run, "0123456789") == "" }

// looksLikeName tells exist_ok, TaskGroup, os.walk, --force, ENOENT, 40P01 and 23505 from the words of a sentence.
func looksLikeName(run string) bool {
	const shortest = 4
	if !strings.ContainsFunc(run, unicode.IsLetter) {
		return len(run) >= shortest-1 && isNumber(run)
	}
	return run[0] == '-' || len(run) >= shortest &&
		(strings.ContainsAny(run, "_.:0123456789") || strings.ContainsFunc(run[1:], unicode.IsUpper))
}

// checkNames notes the query's names that no source has, and the nearest that they do.
// If it asks for nothing else, its hits could only mislead, so they go.
func (r *Ranking) checkNames() {
	names, others := namesIn(r.query.text)
	for _, name := range names[:min(len(names), maxNames)] {
		isMatchedWord := !strings.ContainsAny(name, ".:-") && !slices.Contains(r.Missing, name)
		switch {
		case isMatchedWord:
		case !slices.ContainsFunc(r.documents, func(d *rankedPage) bool { return d.hasName(name) }):
			r.Lacked = append(r.Lacked, name)
		case ownPart(name) != name &&
			!slices.ContainsFunc(r.documents, func(d *rankedPage) bool { return d.hasInAnyCase(name) }):
			r.Unwritten = append(r.Unwritten, name)
		}
	}
	if len(r.Lacked) == 0 {
		return
	}
	r.Nearest = r.nearestNames()
	if others == 0 && len(r.Lacked) == min(len(names), maxNames) {
		r.Hits, r.Missing, r.Weak = nil, r.Lacked, true
	}
}

func (r *Ranking) nearestNames() (nearest []string) {
	names := map[string]bool{}
	for _, d := range r.documents {
		for run := range strings.FieldsFuncSeq(d.Masked(), isNotInName) {
			run = strings.TrimRight(strings.TrimLeft(run, ".:"), ".:-")
			if run != "" && len(run) <= maxNameBytes && looksLikeName(run) {
				names[run] = true
			}
		}
	}
	for _, lacked := range r.Lacked[:min(len(r.Lacked), 2)] {
		// A short name is like many by chance.
		maxDistance := min(0.07*float64(len(lacked)), 0.55)
		for _, name := range markdown.NearestNames(lacked, maps.Keys(names), maxNearest, maxDistance) {
			if !slices.ContainsFunc(nearest, func(listed string) bool { return ownPart(listed) == ownPart(name) }) {
				nearest = append(nearest, name)
			}
		}
	}
	return nearest[:min(len(nearest), maxNearest)]
}
