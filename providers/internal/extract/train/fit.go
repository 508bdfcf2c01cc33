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
}{{56, 0.17}, {240, 0.12}}

// Each stage must learn how far to trust the one before on a new site. So the sites are dealt into parts,
// and the opinions on each part come from models that were trained on the others.
const parts = 4

func partOf(site uint32) uint32 { return site / folds % parts }

// fit trains a model.
func fit(examples []*example) *selection.Model {
	everySite := func(uint32) bool { return true }
	apartFrom := func(part uint32) func(uint32) bool {
		return func(site uint32) bool { return partOf(site) != part }
	}
	samples := linearSamples(examples)
	model := &selection.Model{Linears: samples.fit(everySite)}
	var linears [parts]selection.Linears
	for part := range uint32(parts) {
		linears[part] = samples.fit(apartFrom(part))
	}
	features, logOdds := make([]*blocks.Features, len(examples)), make([][]float32, len(examples))
	for i, e := range examples {
		features[i], logOdds[i] = e.page.Describe(), make([]float32, len(e.page.Blocks))
		features[i].Consider(linears[partOf(e.site)].Opinions(e.page))
	}

	random := rand.New(rand.NewPCG(2, 2))
	for number, round := range rounds {
		t := tabulate(examples, features, logOdds, random)
		model.Rounds, model.Features = append(model.Rounds, t.boost(round.trees, round.rate, everySite, random)), t.width
		if number == len(rounds)-1 {
			break
		}
		var forests [parts]selection.Forest
		for part := range uint32(parts) {
			forests[part] = t.boost(round.trees, round.rate, apartFrom(part), random)
		}
		for i, e := range examples {
			opinions := features[i].Opinions
			opinions.Belief = forests[partOf(e.site)].Refine(context.Background(), features[i], logOdds[i])
			features[i].Consider(opinions)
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
				places, t.site = append(places, place{i, block}), append(t.site, e.site)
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
