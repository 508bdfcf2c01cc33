package library

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"forage/providers/markdown"
)

// Symbol is a name that a kept manual defines, such as a function's, a setting's or a command's.
type Symbol struct {
	Name string
	// URL opens its page, at the definition unless Offset is set.
	URL    string
	Offset int

	// folded is Name in lower case, and depth counts the headings above it.
	folded string
	depth  int
}

// Symbols are those of all collections, held in memory so that each key press can search them.
type Symbols struct {
	all []Symbol
	// from is the state of the collections that they were read from.
	from string
}

// symbolName matches what is written as code: "os.open", "work_mem", "psql", "ValueError", "--all" or "CREATE INDEX".
// It leaves out the likes of "Examples".
var symbolName = regexp.MustCompile(`^(?:[a-z_$-]\S*|\pL\S*[_.:A-Z]\S*\w|[A-Z]{2,}(?: [A-Z]+)*)$`)

// Symbols reads the collections' symbols, unless known still has them all. It may be nil.
func (s Collections) Symbols(ctx context.Context, known *Symbols) (*Symbols, error) {
	return read(ctx, s.store, func(w *txn) *Symbols {
		state := strings.Join(list(w, scalar[string], `SELECT id || ' ' || pages || ' ' || updated_at FROM collections
			UNION ALL SELECT unindexed FROM state`), ",")
		if known != nil && known.from == state {
			return known
		}
		symbols := &Symbols{from: state}
		for _, page := range w.items(`WHERE i.id IN (SELECT item FROM collection_urls WHERE version = 0) ORDER BY i.id`) {
			symbols.all = append(symbols.all, w.symbolsOf(page)...)
		}
		return symbols
	})
}

func (w *txn) symbolsOf(page Item) (symbols []Symbol) {
	type section struct {
		start, length     int
		heading, fragment string
	}
	var before section
	seen := map[string]bool{}
	for _, s := range list(w, func(s *section) []any { return []any{&s.start, &s.length, &s.heading, &s.fragment} },
		`SELECT start, length, heading, fragment FROM sections WHERE id BETWEEN ? AND ? ORDER BY id`,
		page.ID<<sectionBits, page.ID<<sectionBits+maxSections) {
		path := strings.Split(s.heading, headingSeparator)
		name := symbolIn(path[len(path)-1], s.fragment)
		if s.heading == before.heading {
			name = ""
			// Only a table's row ends a section before it is full.
			if before.length <= sectionBytes && (page.Text != "" || w.load(&page)) && s.start < len(page.Text) {
				row, _, _ := strings.Cut(page.Text[s.start:], "\n")
				name, path = symbolOfRow(row), append(path, "")
			}
		}
		if name != "" && !seen[name] {
			seen[name] = true
			symbol := Symbol{Name: name, URL: page.URL, Offset: s.start, folded: strings.ToLower(name), depth: len(path)}
			if s.fragment != "" && s.fragment != before.fragment {
				symbol.URL, symbol.Offset = markdown.Location{Fragment: s.fragment}.URL(page.URL), 0
			}
			symbols = append(symbols, symbol)
		}
		before = s
	}
	return symbols
}

// symbolIn takes the name out of a heading or a term: "class pathlib.Path", "@functools.cache" or "json — An encoder".
// Where the fragment spells it more fully, that is the name.
func symbolIn(title, fragment string) string {
	title, _, _ = strings.Cut(sectionNumber.ReplaceAllString(title, ""), " — ")
	last := strings.TrimPrefix(title[strings.LastIndexByte(title, ' ')+1:], "@")
	switch {
	case last != "" && strings.HasSuffix("."+fragment, "."+last):
		return fragment
	case strings.HasPrefix(title, "-") && strings.HasPrefix(last, "--"):
		return last
	case symbolName.MatchString(strings.TrimPrefix(title, "@")):
		return strings.TrimPrefix(title, "@")
	}
	return ""
}

func symbolOfRow(row string) string {
	if !strings.HasPrefix(row, "|") {
		return ""
	}
	return identifierOf(markdown.Parse(row), markdown.Range{End: len(row)})
}

// Match gives the best symbols for what is being typed: whole names first, then the starts of names or of their parts.
func (s *Symbols) Match(typed string, limit int) []Symbol {
	const shortest = 2
	typed = strings.TrimSuffix(strings.TrimSpace(typed), "()")
	wanted := strings.Fields(strings.ToLower(typed))
	if s == nil || len(typed) < shortest || len(wanted) == 0 {
		return nil
	}
	type match struct {
		*Symbol
		cost int
	}
	order := func(a, b match) int {
		return cmp.Or(a.cost-b.cost, a.depth-b.depth, len(a.Name)-len(b.Name))
	}
	var best []match
	for i := range s.all {
		m := match{&s.all[i], s.all[i].cost(typed, wanted)}
		if m.cost < 0 || len(best) == limit && order(m, best[limit-1]) >= 0 {
			continue
		}
		best = append(best, m)
		slices.SortStableFunc(best, order)
		best = best[:min(len(best), limit)]
	}
	symbols := make([]Symbol, len(best))
	for i, m := range best {
		symbols[i] = *m.Symbol
	}
	return symbols
}

// cost is lower for a better match, and -1 for none.
func (s *Symbol) cost(typed string, wanted []string) int {
	const whole, otherCase, lastPart, start, inside = 0, 1, 2, 3, 4
	for _, word := range wanted {
		if !startsPart(s.folded, word) {
			return -1
		}
	}
	ownName := s.folded[strings.LastIndexByte(s.folded, '.')+1:]
	switch last := wanted[len(wanted)-1]; {
	case s.Name == typed:
		return whole
	case strings.EqualFold(s.Name, typed):
		return otherCase
	case strings.HasSuffix(s.folded, last) && len(last) >= len(ownName):
		return lastPart
	case strings.HasPrefix(s.folded, wanted[0]) || strings.HasPrefix(ownName, last):
		return start
	}
	return inside
}

// startsPart reports whether word is at the start of name or just after a separator in it.
func startsPart(name, word string) bool {
	for from := 0; ; from++ {
		at := strings.Index(name[from:], word)
		if at < 0 {
			return false
		}
		if from += at; from == 0 || strings.IndexByte("._:- ", name[from-1]) >= 0 {
			return true
		}
	}
}
