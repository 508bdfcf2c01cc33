package main

import (
	"context"
	"math/rand/v2"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/selection"
)

// rounds gives the number of trees in each, a multiple of four, and their learning rate.
var rounds = []struct {
	trees int
	rate  float32
}{{48, 0.2}, {240, 0.06}}

// fit trains a model.
func fit(examples []*example) *selection.Model {
	text, names := linearSamples(examples)
	everySite := func(uint32) bool { return true }
	model := &selection.Model{Text: fitLinear(text, everySite), Names: fitLinear(names, everySite)}

	// The trees must learn how far to trust the linear models on a new site,
	// so each page is read by a pair that never saw its own.
	const parts = 4
	partOf := func(site uint32) uint32 { return site / folds % parts }
	features, logOdds := make([]*blocks.Features, len(examples)), make([][]float32, len(examples))
	for part := range uint32(parts) {
		others := func(site uint32) bool { return partOf(site) != part }
		textModel, namesModel := fitLinear(text, others), fitLinear(names, others)
		for i, e := range examples {
			if partOf(e.site) == part {
				features[i], logOdds[i] = e.page.Describe(), make([]float32, len(e.page.Blocks))
				features[i].Consider(selection.FirstOpinions(e.page, textModel, namesModel))
			}
		}
	}

	random := rand.New(rand.NewPCG(2, 2))
	for number, round := range rounds {
		t := tabulate(examples, features, logOdds, random)
		forest := t.boost(round.trees, round.rate, random)
		model.Rounds, model.Features = append(model.Rounds, forest), t.width
		if number == len(rounds)-1 {
			break
		}
		for i := range examples {
			forest.Refine(context.Background(), features[i], logOdds[i])
		}
	}
	return model
}

func tabulate(examples []*example, features []*blocks.Features, logOdds [][]float32, random *rand.Rand) *table {
	type place struct{ example, block int }
	var (
		t      table
		places []place
	)
	for i, e := range examples {
		for block, weight := range e.weight {
			weight = thin(weight, random)
			if weight > 0 && logOdds[i][block] > selection.Settled {
				places = append(places, place{i, block})
				t.target, t.weight, t.logOdds = append(t.target, e.share[block]), append(t.weight, weight),
					append(t.logOdds, logOdds[i][block])
			}
		}
	}
	t.width = len(features[places[0].example].Row(places[0].block, nil))
	if t.width > len(selection.Row{}) {
		panic("there are more features than a tree can name")
	}
	values := make([]float32, 0, len(places)*t.width)
	for _, p := range places {
		values = features[p.example].Row(p.block, values)
	}
	t.bin(values)
	return &t
}
