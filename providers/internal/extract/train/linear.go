package main

import (
	"math"
	"math/rand/v2"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/selection"
)

const (
	buckets      = 1 << 17
	linearPasses = 4
	linearRate   = 0.16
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

// sampleSets holds the samples for each of the linear models.
type sampleSets struct{ text, names, genre []sample }

func (s sampleSets) fit(mayUse func(site uint32) bool) selection.Linears {
	return selection.Linears{
		Text: fitLinear(s.text, mayUse), Names: fitLinear(s.names, mayUse), Genre: fitLinear(s.genre, mayUse),
	}
}

// No sample weighs more than this, lest one long paragraph or one wrapper decide what its tokens mean.
const heaviestText, heaviestName, genreWeight = 0.03, 0.06, 0.15

// linearSamples are the blocks by their words, the boxes and sections by their names, and the pages by their genre.
func linearSamples(examples []*example) (s sampleSets) {
	for _, e := range examples {
		addNamed := func(tokens []uint32, from, to int32) {
			var weight, labelled float32
			for i := from; i < to; i++ {
				weight, labelled = weight+e.weight[i], labelled+e.weight[i]*e.share[i]
			}
			if weight > 0 {
				s.names = append(s.names, sample{tokens, labelled / weight, min(weight, heaviestName), e.site})
			}
		}
		for i := range e.page.Blocks {
			if weight := e.weight[i]; weight > 0 {
				s.text = append(s.text, sample{e.page.TextTokens(i, nil), e.share[i], min(weight, heaviestText), e.site})
			}
			if e.page.HeadingLevel(int32(i)) > 0 {
				addNamed(e.page.SectionTokens(i), int32(i), sectionEnd(e.page, int32(i)))
			}
		}
		for i, box := range e.page.Boxes {
			addNamed(e.page.NameTokens(i, nil), box.First, box.End)
		}
		tokens := e.page.PageTokens()
		for genre, name := range selection.Genres {
			s.genre = append(s.genre, sample{blocks.Salted(tokens, genre), float32(one(e.Type == name)), genreWeight, e.site})
		}
	}
	return s
}

// sectionEnd is the next heading of the same rank or above. The last section would else run on into the footer.
func sectionEnd(page *blocks.Body, heading int32) int32 {
	const longest = 30
	end := min(heading+longest, int32(len(page.Blocks)))
	for i := heading + 1; i < end; i++ {
		if level := page.HeadingLevel(i); level > 0 && level <= page.HeadingLevel(heading) {
			return i
		}
	}
	return end
}

// fitLinear is logistic regression by AdaGrad, on the samples from the sites that it may use.
func fitLinear(samples []sample, mayUse func(site uint32) bool) selection.Linear {
	// The starting sum of squares keeps a token that few pages have from getting a large weight.
	const damping = 1e-4
	type bucket struct{ weight, squares float32 }
	table, random := make([]bucket, buckets), rand.New(rand.NewPCG(1, 1))
	for range linearPasses {
		for _, i := range random.Perm(len(samples)) {
			s := samples[i]
			s.weight = thin(s.weight, random)
			if !mayUse(s.site) || s.weight == 0 {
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
