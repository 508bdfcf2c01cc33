package selection

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/gob"
	"math"
	"sync"

	"forage/providers/internal/extract/blocks"
)

//go:embed model.bin
var trained []byte

// Trained is the embedded model. The command in ../train makes it, from the data credited in docs/evaluation.md.
var Trained = sync.OnceValue(func() *Model {
	model, err := Decode(trained)
	if err != nil {
		panic("the embedded model is damaged: " + err.Error())
	}
	return model
})

// Model gives each block of a page its chance of being content. Linear models read the words and
// the names. Rounds of boosted trees then read the features, each with the probabilities (beliefs)
// from the round before.
type Model struct {
	Linears Linears
	Rounds  []Forest
	// Features is the length of the rows that it was trained on.
	Features int
}

// Decode reads a model that was written with encoding/gob.
func Decode(data []byte) (*Model, error) {
	model := &Model{}
	return model, gob.NewDecoder(bytes.NewReader(data)).Decode(model)
}

// Linear holds a signed byte for each bucket of hashed tokens, in steps of LinearStep. Its length is a power of two.
type Linear []byte

// LinearStep is the log-odds of one unit of a Linear's weight.
const LinearStep = 1.0 / 32

// Score is the log-odds for a set of tokens. A longer set says more, but not in proportion.
func (l Linear) Score(tokens []uint32) float32 {
	sum, mask := 0, uint32(len(l)-1)
	for _, token := range tokens {
		sum += int(int8(l[token&mask]))
	}
	return float32(sum) * LinearStep / float32(math.Sqrt(float64(max(len(tokens), 1))))
}

// Depth is the number of splits from a tree's root to a leaf.
const Depth = 6

// Tree is a full binary tree. The children of node n are 2n and 2n+1, and the root is 1.
type Tree struct {
	// A row goes right if its Feature is above Threshold.
	Feature   [1 << Depth]uint8
	Threshold [1 << Depth]float32
	Leaf      [1 << Depth]float32
}

// Forest is a sum of trees, in log-odds.
type Forest []Tree

// Row has room for as many features as a Tree can name.
type Row [256]float32

// Score walks four trees at a time without branching, so that the processor can overlap their steps.
func (f Forest) Score(row *Row) (sum float32) {
	const last = 1<<Depth - 1
	step := func(t *Tree, node uint) uint {
		right := uint(0)
		if row[t.Feature[node&last]] > t.Threshold[node&last] {
			right = 1
		}
		return 2*node + right
	}
	for ; len(f) >= 4; f = f[4:] {
		a, b, c, d := uint(1), uint(1), uint(1), uint(1)
		for range Depth {
			a, b, c, d = step(&f[0], a), step(&f[1], b), step(&f[2], c), step(&f[3], d)
		}
		sum += f[0].Leaf[a&last] + f[1].Leaf[b&last] + f[2].Leaf[c&last] + f[3].Leaf[d&last]
	}
	return sum
}

// Chance turns log-odds into a probability.
func Chance(logOdds float32) float32 { return float32(1 / (1 + math.Exp(-float64(logOdds)))) }

// Linears judge a block by its words, a box by its names or a section by its heading, and a page's genre.
type Linears struct{ Text, Names, Genre Linear }

// Genres are the types of page that the model tells apart, as the corpora name them.
var Genres = [...]string{"article", "news", "forum", "product", "collection", "listing", "service"}

// Opinions scores a page with the linear models.
func (l Linears) Opinions(page *blocks.Body) blocks.Opinions {
	o := blocks.Opinions{
		Text: make([]float32, len(page.Blocks)), Belief: make([]float32, len(page.Blocks)),
		Names: make([]float32, len(page.Boxes)), Sections: make([]float32, len(page.Blocks)),
	}
	tokens := page.PageTokens()
	for genre := range Genres {
		o.Genres = append(o.Genres, l.Genre.Score(blocks.Salted(tokens, genre)))
	}
	worst := make([]float32, len(page.Boxes))
	for i := range page.Boxes {
		tokens = page.NameTokens(i, tokens[:0])
		o.Names[i] = l.Names.Score(tokens)
		if i > 0 {
			worst[i] = min(o.Names[i], worst[page.Boxes[i].Parent])
		}
	}
	for i := range page.Blocks {
		tokens = page.TextTokens(i, tokens[:0])
		o.Text[i] = l.Text.Score(tokens)
		if page.HeadingLevel(int32(i)) > 0 {
			o.Sections[i] = l.Names.Score(page.SectionTokens(i))
		}
		o.Belief[i] = Chance(o.Text[i] + worst[page.Blocks[i].Box])
	}
	return o
}

// Settled is the log-odds below which a block is not looked at in later rounds. Menus are most of a page's blocks.
const Settled = -4.5

// Refine adds a round's trees to the log-odds of each block, and returns the new beliefs.
func (f Forest) Refine(ctx context.Context, features *blocks.Features, logOdds []float32) []float32 {
	var row Row
	beliefs := make([]float32, len(logOdds))
	for i := 0; i < len(logOdds) && ctx.Err() == nil; i++ {
		if logOdds[i] > Settled {
			features.Row(i, row[:0])
			logOdds[i] += f.Score(&row)
		}
		beliefs[i] = Chance(logOdds[i])
	}
	return beliefs
}

// Opinions gives each block of a page its chance of being content.
func (m *Model) Opinions(ctx context.Context, page *blocks.Body) blocks.Opinions {
	features, logOdds := page.Describe(), make([]float32, len(page.Blocks))
	opinions := m.Linears.Opinions(page)
	for _, round := range m.Rounds {
		features.Consider(opinions)
		opinions.Belief = round.Refine(ctx, features, logOdds)
	}
	return opinions
}
