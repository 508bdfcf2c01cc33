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

// Trained is the embedded model. The command in ../train makes it, from the data credited in docs/extraction.md.
var Trained = sync.OnceValue(func() *Model {
	model, err := Decode(trained)
	if err != nil {
		panic("the embedded model is damaged: " + err.Error())
	}
	return model
})

// Model gives each block of a page its chance of being content. Two linear models read the words and
// the names. Rounds of boosted trees then read the features, each with the probabilities (beliefs)
// from the round before.
type Model struct {
	Text, Names Linear
	Rounds      []Forest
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

// FirstOpinions scores a page with the linear models.
func FirstOpinions(page *blocks.Body, text, names Linear) blocks.Opinions {
	o := blocks.Opinions{
		Text: make([]float32, len(page.Blocks)), Belief: make([]float32, len(page.Blocks)),
		Names: make([]float32, len(page.Boxes)),
	}
	var tokens []uint32
	worst := make([]float32, len(page.Boxes))
	for i := range page.Boxes {
		tokens = page.NameTokens(i, tokens[:0])
		o.Names[i] = names.Score(tokens)
		if i > 0 {
			worst[i] = min(o.Names[i], worst[page.Boxes[i].Parent])
		}
	}
	for i := range page.Blocks {
		tokens = page.TextTokens(i, tokens[:0])
		o.Text[i] = text.Score(tokens)
		o.Belief[i] = Chance(o.Text[i] + worst[page.Blocks[i].Box])
	}
	return o
}

// Settled is the log-odds below which a block is not looked at in later rounds. Menus are most of a page's blocks.
const Settled = -4.5

// Refine adds a round's trees to the log-odds of each block, and gives features the new beliefs.
func (f Forest) Refine(ctx context.Context, features *blocks.Features, logOdds []float32) {
	var row Row
	beliefs := make([]float32, len(logOdds))
	for i := range logOdds {
		if ctx.Err() != nil {
			return
		}
		if logOdds[i] > Settled {
			features.Row(i, row[:0])
			logOdds[i] += f.Score(&row)
		}
		beliefs[i] = Chance(logOdds[i])
	}
	features.Consider(blocks.Opinions{Text: features.Text, Names: features.Names, Belief: beliefs})
}

// Beliefs gives each block of a page its chance of being content.
func (m *Model) Beliefs(ctx context.Context, page *blocks.Body) []float32 {
	features, logOdds := page.Describe(), make([]float32, len(page.Blocks))
	features.Consider(FirstOpinions(page, m.Text, m.Names))
	for _, round := range m.Rounds {
		round.Refine(ctx, features, logOdds)
	}
	return features.Belief
}
