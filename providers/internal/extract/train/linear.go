package main

import (
	"math"
	"math/rand/v2"

	"forage/providers/internal/extract/selection"
)

const (
	buckets      = 1 << 17
	linearPasses = 2
	linearRate   = 0.25
)

// sample is a set of tokens with its label.
type sample struct {
	tokens         []uint32
	target, weight float32
	site           uint32
}

// thin keeps a light sample only by chance, and makes it heavier to match. Most blocks are a word or two of a menu.
func thin(weight float32, random *rand.Rand) float32 {
	const light = 0.004
	switch {
	case weight >= light:
		return weight
	case random.Float32()*light < weight:
		return light
	}
	return 0
}

// linearSamples are the blocks by their words, and the boxes by their names.
func linearSamples(examples []*example) (text, names []sample) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, e := range examples {
		for i := range e.page.Blocks {
			if weight := thin(e.weight[i], random); weight > 0 {
				text = append(text, sample{e.page.TextTokens(i, nil), e.share[i], min(weight, 0.03), e.site})
			}
		}
		for i, box := range e.page.Boxes {
			var weight, labelled float32
			for j := box.First; j < box.End; j++ {
				weight, labelled = weight+e.weight[j], labelled+e.weight[j]*e.share[j]
			}
			if kept := thin(weight, random); kept > 0 {
				names = append(names, sample{e.page.NameTokens(i, nil), labelled / weight, min(kept, 0.06), e.site})
			}
		}
	}
	for _, samples := range [][]sample{text, names} {
		random.Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	}
	return text, names
}

// fitLinear is logistic regression by AdaGrad, on the samples from the sites that it may use.
func fitLinear(samples []sample, mayUse func(site uint32) bool) selection.Linear {
	// The starting sum of squares keeps a token that few pages have from getting a large weight.
	const damping = 1e-4
	type bucket struct{ weight, squares float32 }
	table := make([]bucket, buckets)
	for range linearPasses {
		for _, s := range samples {
			if !mayUse(s.site) {
				continue
			}
			scale, sum := 1/float32(math.Sqrt(float64(len(s.tokens)))), float32(0)
			for _, token := range s.tokens {
				sum += table[token%buckets].weight
			}
			gradient := (selection.Chance(sum*scale) - s.target) * s.weight * scale
			for _, token := range s.tokens {
				b := &table[token%buckets]
				b.squares += gradient * gradient
				b.weight -= linearRate * gradient / float32(math.Sqrt(float64(b.squares+damping)))
			}
		}
	}
	linear := make(selection.Linear, buckets)
	for i, b := range table {
		linear[i] = byte(int8(max(-127, min(127, math.Round(float64(b.weight/selection.LinearStep))))))
	}
	return linear
}
