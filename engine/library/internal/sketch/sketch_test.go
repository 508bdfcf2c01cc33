package sketch

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"forage/engine/meaning"
)

// near is a unit vector whose cosine to around is about 0.7, or any unit vector if around is zero.
func near(random *rand.Rand, around meaning.Vector) (vector meaning.Vector) {
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	vector.ToUnit()
	vector.Add(&around, 1)
	vector.ToUnit()
	return vector
}

func TestASketchAnswersAsItsVectorsWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var pages [][]meaning.Vector
	var sketches []*Page
	var summaries []byte
	for id := range 20 {
		subject, page := near(random, meaning.Vector{}), new(Page)
		var vectors []meaning.Vector
		for n := range 40 {
			vectors = append(vectors, near(random, subject))
			page.Add(1000*n, vectors[n])
		}
		pages, sketches = append(pages, vectors), append(sketches, page)
		summaries = append(summaries, page.Summary(int64(id))...)
	}
	for id, vectors := range pages {
		asked := near(random, vectors[2*id])
		var cosines []float32
		for _, vector := range vectors {
			cosines = append(cosines, asked.Dot(&vector))
		}
		slices.Sort(cosines)
		want := bestWeight*slices.Max(cosines) + fewWeight*mean(cosines[len(cosines)-maxFew:]) + wholeWeight*mean(cosines)
		question := NewQuestion(asked)
		got := question.Compare(sketches[id].Units)
		if first := question.Order(summaries)[0]; first != int64(id) || got.Offset != 2000*id ||
			math.Abs(got.Page-float64(want)) > 0.06 {
			t.Errorf("page %d: page %d is first; got %+v, want %.3f", id, first, got, want)
		}
	}
}

func TestAResumedSketchIsTheSame(t *testing.T) {
	random, whole, resumed := rand.New(rand.NewPCG(2, 2)), new(Page), new(Page)
	for n := range 10 {
		vector := near(random, meaning.Vector{})
		whole.Add(n, vector)
		resumed = Resume(resumed.Units)
		resumed.Add(n, vector)
	}
	if !bytes.Equal(whole.Units, resumed.Units) || !bytes.Equal(whole.Summary(1), resumed.Summary(1)) {
		t.Error("it differs from one made at once")
	}
}
