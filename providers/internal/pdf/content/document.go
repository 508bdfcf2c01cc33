// Package content reads what a PDF's pages draw, and its bookmarks, links and tags.
package content

import (
	"strconv"
	"sync"

	"forage/providers/internal/pdf/font"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

// maxDepth bounds the trees of a file, which damage can turn into loops.
const maxDepth = 32

// maxPages is far more than any real file has.
const maxPages = 200_000

// File is an open PDF. Its pages can be read at once from many goroutines.
type File struct {
	trailer, catalog syntax.Value
	pages            []syntax.Value
	// numbers gives a page's number by its object's.
	numbers map[int]int
	// fonts holds a func() *font.Font for each font's object number.
	fonts sync.Map
	// destinations is the tree of named places, and parents the tree that leads from content to its tags.
	destinations, parents func() map[string]syntax.Value
	labels                []labelRange
	layersOff             map[int]bool
}

// Open reads a file's list of pages. Its errors are those of package syntax.
func Open(data []byte, password string) (*File, error) {
	file, err := syntax.Open(data, password)
	if err != nil {
		return nil, err
	}
	d := &File{trailer: file.Trailer(), catalog: file.Trailer().Key("Root"), numbers: map[int]int{}}
	walk(d.catalog.Key("Pages"), func(page syntax.Value) {
		if len(d.pages) <= maxPages {
			d.pages = append(d.pages, page)
			d.numbers[page.ID] = len(d.pages)
		}
	})
	if len(d.pages) == 0 || len(d.pages) > maxPages {
		return nil, syntax.ErrDamaged
	}
	d.destinations = lazyTree(d.catalog.Key("Names").Key("Dests"), "Names", syntax.Value.String)
	d.parents = lazyTree(d.catalog.Key("StructTreeRoot").Key("ParentTree"), "Nums", func(key syntax.Value) string {
		return strconv.Itoa(key.Int())
	})
	d.layersOff = layersOff(d.catalog.Key("OCProperties"))
	d.labels = labelRanges(d.catalog.Key("PageLabels"))
	return d, nil
}

// walk visits the leaves of a tree of Kids, in order. One that is missing is visited too, so that
// the pages of a damaged file keep their numbers.
func walk(root syntax.Value, visit func(leaf syntax.Value)) {
	seen := map[int]bool{}
	var descend func(node syntax.Value, depth int)
	descend = func(node syntax.Value, depth int) {
		kids := node.Key("Kids")
		if !kids.Exists() {
			visit(node)
		} else if depth < maxDepth && !seen[node.ID] && !seen[kids.ID] {
			seen[node.ID], seen[kids.ID], seen[0] = true, true, false
			for _, kid := range kids.All() {
				descend(kid, depth+1)
			}
		}
	}
	descend(root, 0)
}

// lazyTree flattens a name tree or a number tree on first use.
func lazyTree(root syntax.Value, list string, key func(syntax.Value) string) func() map[string]syntax.Value {
	return sync.OnceValue(func() map[string]syntax.Value {
		entries := map[string]syntax.Value{}
		walk(root, func(leaf syntax.Value) {
			for pairs, i := leaf.Key(list), 0; i+1 < pairs.Len(); i += 2 {
				entries[key(pairs.Index(i))] = pairs.Index(i + 1)
			}
		})
		return entries
	})
}

// Len is the number of pages.
func (d *File) Len() int { return len(d.pages) }

// Title is the title in the document's properties, as written.
func (d *File) Title() string { return d.trailer.Key("Info").Key("Title").Text() }

// Language is the tag that the file declares, such as "de-CH", or "".
func (d *File) Language() string { return d.catalog.Key("Lang").Text() }

func inherited(page syntax.Value, key string) syntax.Value {
	for depth := 0; depth < maxDepth && page.Exists() && !page.Key(key).Exists(); depth++ {
		page = page.Key("Parent")
	}
	return page.Key(key)
}

func rectangle(v syntax.Value) layout.Box {
	return boxOf(point{v.Index(0).Float(), v.Index(1).Float()}, point{v.Index(2).Float(), v.Index(3).Float()})
}

func (d *File) font(v syntax.Value) *font.Font {
	if v.ID == 0 {
		return font.Load(v)
	}
	load, ok := d.fonts.Load(v.ID)
	if !ok {
		load, _ = d.fonts.LoadOrStore(v.ID, sync.OnceValue(func() *font.Font { return font.Load(v) }))
	}
	return load.(func() *font.Font)()
}
