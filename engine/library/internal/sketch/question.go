package sketch

import (
	"encoding/binary"
	"math"
	"slices"

	"forage/engine/meaning"
)

// Question has a vector's product with every value of every byte of signs.
type Question [signBytes][256]float32

func NewQuestion(vector meaning.Vector) *Question {
	q := new(Question)
	for i, number := range vector {
		for signs := range 256 {
			q[i/8][signs] += number * signOf(byte(signs), i%8)
		}
	}
	return q
}

func (q *Question) dot(signs []byte) (sum float32) {
	for i, value := range signs[:signBytes] {
		sum += q[i][value]
	}
	return sum
}

// Order gives the ids of the pages whose summaries these are, closest first.
func (q *Question) Order(summaries []byte) []int64 {
	// A key is a distance, whose bits sort as it does, and then a place: plain numbers sort much faster.
	keys := make([]uint64, len(summaries)/SummaryBytes)
	for n := range keys {
		distance := meaning.Width - q.dot(summaries[n*SummaryBytes+8:])
		keys[n] = uint64(math.Float32bits(distance))<<32 | uint64(n)
	}
	slices.Sort(keys)
	ids := make([]int64, len(keys))
	for i, key := range keys {
		ids[i] = int64(binary.LittleEndian.Uint64(summaries[int(uint32(key))*SummaryBytes:]))
	}
	return ids
}

// A page is close if one unit is, more so if a few are, and more so if it is about that as a whole.
const (
	bestWeight, fewWeight, wholeWeight = 0.375, 0.375, 0.25
	// The few are a tenth of the units, and no more than this.
	maxFew = 3
	// A short unit, such as a table's row, is close by chance more often. It loses up to shortDiscount,
	// which fades over shortBytes.
	shortDiscount, shortBytes = 0.15, 100
)

// Closeness is how close a page is to a question, on the scale of a cosine.
type Closeness struct {
	// Unit is the cosine of its best unit, which starts at Offset.
	Page, Unit float64
	Offset     int
}

// Compare needs at least one unit.
func (q *Question) Compare(units []byte) (c Closeness) {
	scores := make([]float32, len(units)/UnitBytes)
	var running, best float32
	for n := range scores {
		u := unit(units[n*UnitBytes:])
		difference := u.scale() * q.dot(u.signs())
		cosine := running + difference
		running += difference * pull(n)
		scores[n] = cosine
		if next := u[UnitBytes:]; len(next) > 0 {
			scores[n] *= float32(1 - shortDiscount*math.Exp(float64(u.offset()-next.offset())/shortBytes))
		}
		if n == 0 || scores[n] > best {
			best, c.Unit, c.Offset = scores[n], float64(cosine), u.offset()
		}
	}
	slices.Sort(scores)
	few := scores[len(scores)-min(1+len(scores)/10, maxFew):]
	c.Page = float64(bestWeight*best + fewWeight*mean(few) + wholeWeight*mean(scores))
	return c
}

func mean(numbers []float32) (sum float32) {
	for _, number := range numbers {
		sum += number
	}
	return sum / float32(len(numbers))
}
