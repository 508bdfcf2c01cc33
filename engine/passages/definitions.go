package passages

import (
	"math"
	"slices"
	"strings"

	"forage/engine/words"
	"forage/providers/markdown"
)

const (
	// A definition or a value past hugeEntry bytes is ranked in pieces.
	hugeEntry = 24_000
	// namedFactor multiplies the score of one whose name is the query. spelledFactor adds to that for a name,
	// or its class's, in the same case.
	namedFactor, spelledFactor = 5.0, 1.5
)

// labelKeys are the fields that say what a record is, where its key or index may not.
var labelKeys = strings.Fields("name title summary id operationId")

// addEntries makes a section of each definition or value in a file. Its units are its text, less the entries in it.
func (d *rankedPage) addEntries(q *query) {
	entries := d.Contents().Entries
	names := make([]tally, len(entries))
	d.sections, d.entryRoots = make([]section, len(entries)), map[*markdown.Entry]*piece{}
	for i, entry := range entries {
		names[i] = q.countName(entry.Title)
		s := &d.sections[i]
		s.title.merge(names[i])
		for above := entry.Parent; above >= 0; above = entries[above].Parent {
			s.above.merge(names[above])
		}
		if entry.Signature.Len() > 0 {
			d.nameDefinition(s, entry, q)
		} else {
			d.nameValue(s, entry, q)
		}
	}
	at := d.File().Body.Start
	addUpTo := func(end int) {
		for at < end {
			own, entry := markdown.Range{Start: at, End: end}, d.Contents().EntryAt(at)
			if entry >= 0 {
				own.End = min(end, entries[entry].End)
			}
			d.addOwnText(own, entry, q)
			at = own.End
		}
	}
	for _, entry := range entries {
		addUpTo(entry.Offset)
	}
	addUpTo(d.File().Body.End)
}

// nameDefinition lets a definition be asked for by its own name, with or without its type's and its signature.
func (d *rankedPage) nameDefinition(s *section, entry markdown.Entry, q *query) {
	signature := entry.Signature
	signature.End = min(signature.End, signature.Start+maxTerms)
	s.above.merge(d.count(signature, q))
	name := ownPart(entry.Title)
	if strings.Contains(q.text, name+".") && !strings.HasSuffix(q.text, name+".") || strings.Contains(q.text, name+"::") {
		return // something in it is asked for
	}
	s.nameShare = q.shareOfName(name)
	if s.nameShare == 0 {
		return
	}
	names := []string{name}
	if entry.Parent >= 0 {
		names = slices.Compact(append(names, ownPart(d.Contents().Entries[entry.Parent].Title)))
	}
	for _, name := range names {
		if slices.Contains(strings.FieldsFunc(q.text, isNotInWord), name) {
			s.nameShare *= spelledFactor
		}
	}
}

func isNotInWord(r rune) bool { return isNotInName(r) || r == '.' || r == ':' }

// nameValue lets a value be asked for by its key, or by one of its labels. A short key, such as get or 0, names it
// only with the key above.
func (d *rankedPage) nameValue(s *section, entry markdown.Entry, q *query) {
	const shortKey, longestLabel = len("options"), 160
	key, name := entry.Title, entry.Title
	if entry.Depth > 1 && len(key) <= shortKey {
		key = d.Contents().Entries[entry.Parent].Title
		name = key + " " + name
		s.title.merge(q.countName(key))
	}
	s.nameShare = q.shareOfName(name)
	if s.nameShare == 1 && name != key {
		d.sections[entry.Parent].nameShare = 0 // this part of it is asked for
	}
	if s.nameShare > 0 && slices.Contains(strings.Fields(q.text), key) {
		s.nameShare *= spelledFactor * spelledFactor // keys such as paths differ by little
	}
	for _, member := range d.File().Parts(d.extentOf(&entry)) {
		if key, label := keyOf(member.Of(d.Text)); len(label) <= longestLabel && slices.Contains(labelKeys, key) {
			s.title.merge(q.count(words.Of(label)))
			s.nameShare = max(s.nameShare, q.shareOfName(label))
		}
	}
}

func keyOf(member string) (key, value string) {
	key, value, _ = strings.Cut(member, ":")
	return strings.Trim(key, " \t\""), value
}

// addOwnText takes in some text of an entry or, if that is -1, between them.
func (d *rankedPage) addOwnText(own markdown.Range, entry int, q *query) {
	if entry < 0 {
		for _, piece := range d.split(own, pieceSize) {
			d.addLoneUnit(piece, section{}, q)
		}
		return
	}
	size := hugeEntry
	if own.Len() > hugeEntry {
		size = maxCode
	}
	for _, piece := range d.split(own, size) {
		u := unit{Range: piece, block: d.blockAt(piece.Start), section: entry, tally: d.count(piece, q)}
		if piece.Start > d.Contents().Entries[entry].Offset {
			u.position = leadingUnits + 1
		}
		if u.length > 0 || u.position == 0 {
			d.sections[entry].body.merge(u.tally)
			d.units = append(d.units, u)
		}
	}
}

// addLoneUnit adds a unit that is quoted apart from its neighbours, under the titles of another section.
func (d *rankedPage) addLoneUnit(r markdown.Range, under section, q *query) {
	u := unit{Range: r, block: d.blockAt(r.Start), section: len(d.sections), position: leadingUnits + 1, isLone: true}
	u.tally = d.count(r, q)
	d.units, d.sections = append(d.units, u), append(d.sections, section{title: under.title, above: under.above})
	d.sections[u.section].body.merge(u.tally)
}

// shareOfName is 1 if the query has all of a name's words, and falls steeply with each that it lacks.
func (q *query) shareOfName(name string) float64 {
	held, all := 0.0, 0.0
	for token := range words.Of(name) {
		if token.Kind == words.Part || token.Kind == words.Operator {
			continue
		}
		all++
		if slices.Contains(q.phrase, token.Term) || token.Kind == words.Identifier && len(q.byText[token.Term]) > 0 {
			held++
		}
	}
	return math.Pow(held/max(all, 1), 4)
}

// nameFactor favours the entry that a query names over those that use it, as far as the query asks for nothing else.
func (s *scorer) nameFactor(section *section) float64 {
	if section.nameShare == 0 {
		return 1
	}
	s.add(section.title, 1)
	s.add(section.above, 1)
	_, coverage := s.total()
	return 1 + (namedFactor-1)*section.nameShare*coverage*coverage
}
