package font

import (
	"encoding/hex"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const identityOrdering = "Identity"

// predefined gives the CMap of a name (ISO 32000, 9.7.5.2). An unknown one maps nothing.
func predefined(name string) *cmap {
	// A vertical CMap picks turned glyphs for the same characters.
	if stem, vertical := strings.CutSuffix(name, "V"); vertical && (stem == "" || strings.HasSuffix(stem, "-")) {
		c := &cmap{vertical: true}
		c.use(predefined(stem + "H"))
		return c
	}
	if c := packedCMap(name); c != nil {
		return c
	}
	switch {
	case strings.HasPrefix(name, "OneByteIdent"):
		return &cmap{ordering: identityOrdering, spaces: spacesOf("00 ff"), ranges: []codeRange{{high: 0xff, outer: -1}}}
	case strings.Contains(name, "Ident"):
		return &cmap{ordering: identityOrdering, ranges: []codeRange{{high: 0xffff, outer: -1}}}
	case strings.Contains(name, "-UTF8-"):
		return &cmap{charset: unicode.UTF8, spaces: spacesOf("00 7f c080 dfbf e08080 efbfbf f0808080 f7bfbfbf")}
	case strings.Contains(name, "-UTF32-"):
		return &cmap{charset: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), spaces: spacesOf("00000000 0010ffff")}
	case strings.Contains(name, "-UTF16-"), strings.Contains(name, "-UCS2-"):
		return &cmap{charset: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), spaces: spacesOf("d800dc00 dbffdfff")}
	}
	return new(cmap)
}

// spacesOf reads the lowest and highest code of each space. Codes that are in none take two bytes.
func spacesOf(bounds string) (spaces [][2][]byte) {
	for pair := range slices.Chunk(strings.Fields(bounds), 2) {
		low, _ := hex.DecodeString(pair[0])
		high, _ := hex.DecodeString(pair[1])
		spaces = append(spaces, [2][]byte{low, high})
	}
	return spaces
}

// packed holds a func() *cmap for each of the tables that has been asked for.
var packed sync.Map

// packedCMap is nil if the tables have none of that name.
func packedCMap(name string) *cmap {
	if _, err := fs.Stat(tables(), name); err != nil {
		return nil
	}
	load, _ := packed.LoadOrStore(name, sync.OnceValue(func() *cmap { return parseCMap(table(name)) }))
	return load.(func() *cmap)()
}

// collection is one of Adobe's numberings of Chinese, Japanese or Korean glyphs.
type collection struct {
	table string
	// cids gives the first glyph of each character.
	cids func() map[string]int
}

// collections are by their ordering.
var collections = map[string]*collection{
	"Japan1": newCollection("Adobe-Japan1-UCS2"), "GB1": newCollection("Adobe-GB1-UCS2"),
	"CNS1": newCollection("Adobe-CNS1-UCS2"), "Korea1": newCollection("Adobe-Korea1-UCS2"),
}

func newCollection(table string) *collection {
	c := &collection{table: table}
	c.cids = sync.OnceValue(func() map[string]int {
		texts, cids := packedCMap(table), map[string]int{}
		for _, r := range slices.Backward(texts.ranges) {
			for cid := r.low; cid <= r.high; cid++ {
				cids[texts.text(cid)] = cid
			}
		}
		return cids
	})
	return c
}

func (c *collection) text(cid int) string {
	if c == nil {
		return ""
	}
	return packedCMap(c.table).text(cid)
}
