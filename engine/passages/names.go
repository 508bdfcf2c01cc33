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

// namesIn gives a query's identifiers, flags and error codes, and counts its other words that ask for anything.
func namesIn(query string) (names []string, others int) {
	for field := range strings.FieldsSeq(query) {
		name, _, _ := strings.Cut(strings.Trim(field, "`'\"“”?,;:"), "=")
		name, _, isCalled := strings.Cut(strings.TrimRight(name, "."), "(")
		isRun := name != "" && !strings.ContainsFunc(name, isNotInName)
		switch {
		case isRun && (isCalled || field[0] == '`' || looksLikeName(name)):
			names = append(names, name)
		case !asksNothing(field):
			others++
		}
	}
	return names, others
}

// IsMostlyNames reports a query that means what it spells, and so is not for the model.
func IsMostlyNames(query string) bool {
	names, others := namesIn(query)
	return len(names) > others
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
		isQuantity := others > 0 && isNumber(name)
		isMatchedWord := !strings.ContainsAny(name, ".:-") && !slices.Contains(r.Missing, name)
		hasIt := func(d *rankedPage) bool { return d.hasName(name) }
		if !isQuantity && !isMatchedWord && !slices.ContainsFunc(r.documents, hasIt) {
			r.Lacked = append(r.Lacked, name)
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

// ownPart drops what qualifies a name, since a page often leaves that out.
func ownPart(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

// hasName errs towards yes: a name may be part of a longer one, or in another case or style.
func (d *rankedPage) hasName(name string) bool {
	if strings.Contains(d.Text, name) {
		return true
	}
	if d.folded == "" {
		d.folded = lowerASCII(d.Masked())
	}
	own := ownPart(name)
	if strings.HasPrefix(name, "-") {
		return strings.Contains(d.folded, "-"+strings.ToLower(strings.TrimLeft(name, "-")))
	}
	parts := partsOfName(own)
	if own != name && len(parts) == 1 {
		return d.hasAsCode(parts[0])
	}
	joints := []string{"", "_", "-"}
	if own == name && !strings.Contains(name, "_") {
		joints = append(joints, " ") // it may be no more than a brand, such as WebSocket
	}
	return strings.Contains(d.folded, strings.ToLower(own)) ||
		slices.ContainsFunc(joints, func(joint string) bool { return strings.Contains(d.folded, strings.Join(parts, joint)) })
}

// hasAsCode does not count a word in the middle of a sentence, as "stop" is no sign of Popen.stop.
func (d *rankedPage) hasAsCode(word string) bool {
	isLetter := func(i int) bool { return i >= 0 && d.folded[i] >= 'a' && d.folded[i] <= 'z' }
	for from := 0; ; {
		found := strings.Index(d.folded[from:], word)
		if found < 0 {
			return false
		}
		start := from + found
		from = start + len(word)
		followsWord := isLetter(start-1) || isLetter(start-2) && d.folded[start-1] == ' '
		goesOn := from < len(d.folded) && (isLetter(from) || strings.IndexByte(" .,\n", d.folded[from]) >= 0)
		if _, inCode := d.CodeBlockAt(start); inCode || !followsWord || !goesOn {
			return true
		}
	}
}

// partsOfName is in lower case.
func partsOfName(name string) (parts []string) {
	for token := range words.Of(name) {
		if token.Kind == words.Word || token.Kind == words.Part {
			parts = append(parts, strings.ToLower(name[token.Start:token.End]))
		}
	}
	return parts
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c - 'A' + 'a'
		}
	}
	return string(lower)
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
