package blocks

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// Opinions is the scores from the earlier models.
type Opinions struct {
	// Text is the log-odds of each block by its TextTokens, and Names that of each box by its NameTokens.
	Text, Names []float32
	// Sections is the log-odds of each heading's section, and Genres that of the page being of each genre.
	Sections, Genres []float32
	// Belief is the chance so far that each block is content.
	Belief []float32
}

// amount is how much a stretch of blocks holds. good is its words, each weighed by the belief in it.
type amount struct{ blocks, words, linked, prose, good, text, money, headings, images float32 }

func (a amount) plus(b amount, sign float32) amount {
	return amount{
		a.blocks + sign*b.blocks, a.words + sign*b.words, a.linked + sign*b.linked, a.prose + sign*b.prose,
		a.good + sign*b.good, a.text + sign*b.text, a.money + sign*b.money, a.headings + sign*b.headings,
		a.images + sign*b.images,
	}
}

// Features describes the blocks of one page.
type Features struct {
	*Body
	Opinions
	// before holds the amount before each block, and lastly that of the whole page.
	before []amount
	whole  amount
	inBox  []amount
	paths  map[uint32]*amount
	// copies finds the blocks with the same words.
	copies map[uint32]copies
	// siblings counts, for each box, the children of its parent that are of its kind.
	siblings    []int32
	places      []neighbours
	description []uint32
	echoes      []echo
	// declaredWords counts the words that the page's metadata has too.
	declaredWords float32
	vocabulary    vocabulary
	// body is the box with the most good paragraphs of its own, and core the one with the most good words over bad.
	body, core int32
	// run is the stretch of blocks with the most good words over bad.
	run       span
	pageLevel []float32
}

type copies struct{ count, first int32 }

// neighbours gives the nearest headings and paragraphs around a block, or -1 and the number of blocks.
// outer is the heading of the section that it is in; for a heading, that is one of a higher rank.
type neighbours struct{ heading, nextHeading, prose, nextProse, outer int32 }

// Describe computes the features that do not depend on a model's scores.
func (p *Body) Describe() *Features {
	f := &Features{
		Body: p, before: make([]amount, len(p.Blocks)+1), copies: make(map[uint32]copies, len(p.Blocks)),
		inBox: make([]amount, len(p.Boxes)), description: firstWords(p.Facts.Description),
	}
	for i := range p.Blocks {
		same, seen := f.copies[p.Blocks[i].Hash]
		if !seen {
			same.first = int32(i)
		}
		same.count++
		f.copies[p.Blocks[i].Hash] = same
	}
	f.countSiblings()
	f.findPlaces()
	f.findEchoes()
	return f
}

// Consider sets the scores that the features build on. Call it before Row, and again when they change.
func (f *Features) Consider(opinions Opinions) {
	f.Opinions, f.paths = opinions, map[uint32]*amount{}
	clear(f.vocabulary[:])
	for i := range f.Blocks {
		b := &f.Blocks[i]
		words := float32(b.Words)
		own := amount{
			1, words, float32(b.Linked), float32(b.Prose()), words * f.Belief[i], words * f.Text[i],
			float32(min(b.money, 1)), float32(min(f.HeadingLevel(int32(i)), 1)), float32(min(b.images, 1)),
		}
		f.before[i+1] = f.before[i].plus(own, 1)
		path := f.paths[f.Boxes[b.Box].Path]
		if path == nil {
			path = &amount{}
			f.paths[f.Boxes[b.Box].Path] = path
		}
		*path = path.plus(own, 1)
		f.vocabulary.add(f.WordsOf(i), f.Belief[i])
	}
	f.whole = f.before[len(f.Blocks)]
	for i := range f.Boxes {
		f.inBox[i] = f.between(f.Boxes[i].First, f.Boxes[i].End)
	}
	f.findCore()
	f.describePage()
}

func (f *Features) between(from, to int32) amount {
	last := int32(len(f.Blocks))
	return f.before[min(max(to, 0), last)].plus(f.before[min(max(from, 0), last)], -1)
}

// HeadingLevel is 1 to 6 for a block that is a heading, and otherwise 0.
func (p *Body) HeadingLevel(block int32) int {
	box := &p.Boxes[p.Blocks[block].Box]
	level := slices.Index(headings[:], box.Tag)
	if level < 0 && box.Parent >= 0 {
		level = slices.Index(headings[:], p.Boxes[box.Parent].Tag)
	}
	return level + 1
}

var headings = [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

func (f *Features) countSiblings() {
	key := func(b *Box) uint64 { return uint64(b.Parent)<<32 | uint64(b.Kind) }
	count := map[uint64]int32{}
	for i := range f.Boxes {
		count[key(&f.Boxes[i])]++
	}
	f.siblings = make([]int32, len(f.Boxes))
	for i := range f.Boxes {
		f.siblings[i] = count[key(&f.Boxes[i])]
	}
}

func (f *Features) findPlaces() {
	count := int32(len(f.Blocks))
	f.places = make([]neighbours, count)
	heading, prose := int32(-1), int32(-1)
	for i := range count {
		outer := heading
		if level := f.HeadingLevel(i); level > 0 {
			for outer >= 0 && f.HeadingLevel(outer) >= level {
				outer = f.places[outer].outer
			}
			heading = i
		}
		f.places[i] = neighbours{heading: heading, prose: prose, outer: outer}
		if f.Blocks[i].Prose() > 0 {
			prose = i
		}
	}
	heading, prose = count, count
	for i := count - 1; i >= 0; i-- {
		f.places[i].nextHeading, f.places[i].nextProse = heading, prose
		if f.HeadingLevel(i) > 0 {
			heading = i
		}
		if f.Blocks[i].Prose() > 0 {
			prose = i
		}
	}
}

func firstWords(text string) []uint32 {
	const mostWords = 60
	words := AppendWords(nil, text)
	return words[:min(len(words), mostWords)]
}

func (p *Body) findHeadline() {
	p.title, p.Headline = firstWords(p.Facts.Title), -1
	best := float32(0)
	for i := range p.Blocks {
		level := p.HeadingLevel(int32(i))
		if level == 0 || p.Boxes[p.Blocks[i].Box].Hidden {
			continue
		}
		words := p.WordsOf(i)
		score := overlap(words, p.title) + overlap(p.title, words) + flag(level == 1)
		if score > best && score >= 1 {
			p.Headline, best = int32(i), score
		}
	}
}

// overlap is the share of the first words of a that b has.
func overlap(a, b []uint32) float32 {
	const firstWords = 20
	a, b = a[:min(len(a), firstWords)], b[:min(len(b), 3*firstWords)]
	// A bit for each word of b rules out most of the words of a without a search.
	var bits [4]uint64
	filter, shared := hashSet(bits[:]), 0
	for _, word := range b {
		filter.add(word)
	}
	for _, word := range a {
		if filter.has(word) && slices.Contains(b, word) {
			shared++
		}
	}
	return ratio(float32(shared), float32(len(a)))
}

func ratio(part, whole float32) float32 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}

func (f *Features) findCore() {
	gain := func(from, to int32) float32 {
		return 2*(f.before[to].good-f.before[from].good) - (f.before[to].words - f.before[from].words)
	}
	paragraphs := make([]float32, len(f.Boxes))
	f.run, f.body, f.core = span{}, 0, 0
	for i, start := int32(0), int32(0); i < int32(len(f.Blocks)); i++ {
		b := &f.Blocks[i]
		box := max(f.Boxes[b.Box].Parent, 0)
		paragraphs[box] += float32(b.Prose()) * f.Belief[i]
		paragraphs[max(f.Boxes[box].Parent, 0)] += float32(b.Prose()) * f.Belief[i] / 2
		if sum := gain(start, i+1); sum <= 0 {
			start = i + 1
		} else if sum > gain(f.run.from, f.run.to) {
			f.run = span{start, i + 1}
		}
	}
	for box := range int32(len(f.Boxes)) {
		if paragraphs[box] > paragraphs[f.body] {
			f.body = box
		}
		if gain(f.Boxes[box].First, f.Boxes[box].End) >= gain(f.Boxes[f.core].First, f.Boxes[f.core].End) {
			f.core = box
		}
	}
}

var (
	pageTypes = [][]string{
		{"og:article"}, {"Article", "BlogPosting", "TechArticle"}, {"NewsArticle", "ReportageNewsArticle"},
		{"og:product", "Product", "ProductGroup"},
		{"QAPage", "DiscussionForumPosting"}, {"FAQPage"}, {"CollectionPage", "ItemList", "og:product.group"},
		{"og:website"},
	}
	pathWords = [][]string{
		{"/blog", "/news", "/article", "/20"}, {"/product"}, {"/collection", "/categor", "/shop", "/c/"},
		{"/thread", "/t/", "/question", "topic", "forum"}, {"/doc", "/wiki", "/guide"}, {"service"},
	}
)

// describePage gives the features that all its blocks share.
func (f *Features) describePage() {
	whole, body, core := f.whole, f.inBox[f.body], f.inBox[f.core]
	row := append(f.pageLevel[:0],
		whole.words, whole.good, ratio(whole.prose, whole.words), ratio(whole.linked, whole.words),
		ratio(whole.money, whole.blocks),
		ratio(body.good, whole.good), body.prose, ratio(core.good, whole.good), ratio(core.prose, core.words),
		ratio(core.words, core.blocks),
		ratio(core.headings, core.blocks), ratio(f.declaredWords, whole.good),
	)
	row = append(row, f.Genres...)
	for _, types := range pageTypes {
		row = append(row, flag(slices.ContainsFunc(types, func(name string) bool { return f.Facts.Types[name] })))
	}
	path := f.claimedPath()
	row = append(row, float32(strings.Count(path, "/")),
		float32(strings.Count(path[strings.LastIndexByte(path, '/')+1:], "-")))
	for _, words := range pathWords {
		row = append(row, flag(slices.ContainsFunc(words, func(word string) bool { return strings.Contains(path, word) })))
	}
	for _, topic := range []Topics{Author, Comment, Answer, post, product, card} {
		count := 0
		for i := range f.Boxes {
			count += int(bit(f.Boxes[i].Topics&topic != 0))
		}
		row = append(row, ratio(float32(count), float32(len(f.Boxes))))
	}
	f.pageLevel = row
}

// claimedPath is the path of the page's canonical address. The one at which it was read may be a mirror's.
func (p *Body) claimedPath() string {
	if p.Facts.Canonical == p.Facts.Address {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(p.Facts.Canonical.Path), "/")
}

func flag(yes bool) float32 { return float32(bit(yes)) }
