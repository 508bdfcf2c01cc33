package markdown

import (
	"cmp"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// maxFragment bounds the ids that are compared letter by letter.
const maxFragment = 200

// Resolve finds where a URL's fragment points, as written or unescaped: by a text directive that stands alone, by the
// page's own anchors, as a footnote, as lines, as a PDF's printed label or page=N, then by the entry that it spells.
// An empty one is the top.
func (d *Document) Resolve(fragment string) (offset int, found bool) {
	text := d.Text
	written, directive, _ := strings.Cut(strings.TrimPrefix(fragment, "#"), ":~:")
	offset, found = d.resolveText(directive)
	if found && written == "" {
		return offset, true
	}
	fragment, err := url.PathUnescape(written)
	if err != nil {
		fragment = written
	}
	if fragment == "" {
		return 0, true
	}
	bare := strings.TrimPrefix(fragment, "user-content-")
	for _, id := range []string{written, fragment, bare, "user-content-" + bare} {
		offset, found = d.Anchors[id]
		if found {
			return RuneStart(text, offset), true
		}
	}
	if label, isFootnote := strings.CutPrefix(fragment, footnoteFragment); isFootnote {
		if offset, found = d.footnote(label); found {
			return offset, true
		}
	}
	if lines, found := d.LineRange(written); found {
		return lines.Start, true
	}
	offset, found = d.resolveLabel(written)
	if found {
		return offset, true
	}
	offset, found = d.Contents().resolve(bare)
	if found {
		return offset, true
	}
	marks := []string{` id="` + fragment + `"`, ` name="` + fragment + `"`}
	if strings.HasPrefix(fragment, "figure=") {
		marks = []string{"#" + fragment}
	}
	for _, mark := range marks {
		offset = strings.Index(text, mark)
		if offset >= 0 {
			return strings.LastIndexByte(text[:offset], '\n') + 1, true
		}
	}
	return 0, strings.EqualFold(fragment, "top")
}

func (c *Contents) resolve(fragment string) (offset int, found bool) {
	if parameters, _ := url.ParseQuery(fragment); parameters.Has("page") {
		number, _ := strconv.Atoi(parameters.Get("page"))
		if at := slices.IndexFunc(c.pages, func(mark pageMark) bool { return mark.number == number }); at >= 0 {
			return c.pages[at].offset, true
		}
	}
	for _, entry := range c.Entries {
		if entry.Fragment == fragment {
			return entry.Offset, true
		}
	}
	for _, anchor := range c.anchors {
		if strings.EqualFold(anchor.id, fragment) {
			return anchor.offset, true
		}
	}
	if at := c.definitionNamed(fragment); at >= 0 {
		return c.Entries[at].Offset, true
	}
	// Sites make slugs in many ways, which agree on the letters and digits. A repeat gains a number.
	for _, terms := range []bool{false, true} {
		wanted, repeats := lettersOf(fragment), map[string]int{}
		for _, entry := range c.Entries {
			if entry.IsTerm() != terms || wanted == "" {
				continue
			}
			name := lettersOf(entry.Name())
			if name == wanted || repeats[name] > 0 && name+strconv.Itoa(repeats[name]) == wanted {
				return entry.Offset, true
			}
			repeats[name]++
		}
	}
	return 0, false
}

// definitionNamed finds the outermost definition that a name such as wait or Popen.wait ends the path of, or gives -1.
func (c *Contents) definitionNamed(name string) int {
	dotted := strings.NewReplacer("::", ".", "impl ", "", " for ", ".")
	best, wanted := -1, "."+dotted.Replace(name)
	for i, entry := range c.Entries {
		path := "." + entry.Title
		if entry.Parent >= 0 {
			path = "." + c.Entries[entry.Parent].Title + path
		}
		if entry.Signature.Len() > 0 && strings.HasSuffix(dotted.Replace(path), wanted) &&
			(best < 0 || entry.Depth < c.Entries[best].Depth) {
			best = i
		}
	}
	return best
}

// NearestFragments lists up to limit of the page's fragments that look most like an unknown one.
// For a page that a PDF lacks, they are its last and first; for lines that a text lacks, all that it has.
func (c *Contents) NearestFragments(fragment string, limit int) []string {
	if strings.HasPrefix(fragment, "page=") && len(c.pages) > 0 {
		ends := slices.Compact([]string{
			"page=" + strconv.Itoa(c.pages[len(c.pages)-1].number), "page=" + strconv.Itoa(c.pages[0].number),
		})
		return ends[:min(len(ends), limit)]
	}
	if lineFragment().MatchString(fragment) && limit > 0 {
		return []string{LineFragment([2]int{c.document.lines().numberAt(0), c.document.lines().numberAt(c.length)})}
	}
	var ids []string
	for _, entry := range c.Entries {
		if c.document.File().IsCode() {
			entry.Fragment = entry.Title
		}
		ids = append(ids, entry.Fragment)
	}
	for _, anchor := range c.anchors {
		ids = append(ids, anchor.id)
	}
	return NearestNames(fragment, slices.Values(slices.DeleteFunc(ids, isGenerated)), limit, 1)
}

// NearestNames lists the names that are spelled most like one, up to a distance: the share of letters that differ.
func NearestNames(name string, names iter.Seq[string], limit int, maxDistance float64) []string {
	wanted, distances := lettersOf(name[:min(len(name), maxFragment)]), map[string]float64{}
	for other := range names {
		letters := lettersOf(other)
		if letters == "" || len(other) >= maxFragment {
			continue
		}
		distance := float64(levenshtein.ComputeDistance(wanted, letters)) / float64(max(len(wanted), len(letters)))
		if strings.Contains(letters, wanted) {
			distance /= 3
		}
		if distance <= maxDistance {
			distances[other] = distance
		}
	}
	nearest := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(cmp.Compare(distances[a], distances[b]), strings.Compare(a, b))
	})
	return nearest[:min(len(nearest), limit)]
}

// lettersOf drops what generators disagree on when they make a slug: case and punctuation.
func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// slugOf spells a heading as GitHub does.
func slugOf(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// isGenerated reports an id that is only a serial number, such as id-1.5.8 or index-12,
// and changes with the next edition.
func isGenerated(id string) bool {
	word := strings.TrimRight(id, "0123456789.-_")
	return word != id && (word == "id" || word == "index")
}
