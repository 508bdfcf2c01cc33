// Package sketch keeps a page's vectors in one bit a number, and compares a question's exact vector with them.
//
// The units of a page are alike, so each is stored as its difference from a running mean of those before it:
// the signs of that difference, and one scale. This has a quarter less error than the signs of the vector itself.
package sketch

import (
	"encoding/binary"
	"math"
	"slices"

	"forage/engine/meaning"
)

const (
	signBytes = meaning.Width / 8
	// UnitBytes is the size of a unit: its offset in the page, its scale and its signs.
	UnitBytes = 4 + 2 + signBytes
	// SummaryBytes is the size of a summary: a page's id, and the signs of its mean vector.
	SummaryBytes = 8 + signBytes
	// scaleStep is what a stored scale counts.
	scaleStep = 1.0 / (1 << 17)
)

// pull is how far the running mean moves towards the nth unit.
func pull(n int) float32 { return max(0.25, 1/float32(n+2)) }

type unit []byte

func (u unit) offset() int    { return int(binary.LittleEndian.Uint32(u)) }
func (u unit) scale() float32 { return float32(binary.LittleEndian.Uint16(u[4:])) * scaleStep }
func (u unit) signs() []byte  { return u[6:] }

// Page is the sketch of a page, as it is made.
type Page struct {
	// Units is what is stored.
	Units        []byte
	running, sum meaning.Vector
}

// Resume goes on from stored units.
func Resume(units []byte) *Page {
	p := new(Page)
	for u := range slices.Chunk(units, UnitBytes) {
		p.append(u)
	}
	return p
}

// Add takes the vector of the next unit.
func (p *Page) Add(offset int, vector meaning.Vector) {
	vector.Add(&p.running, -1)
	magnitude := 1e-9
	for _, number := range vector {
		magnitude += math.Abs(float64(number))
	}
	// With this scale, a product with the signs is on average that with the difference itself.
	scale := float64(vector.Dot(&vector)) / magnitude
	u := binary.LittleEndian.AppendUint32(nil, uint32(offset))
	u = binary.LittleEndian.AppendUint16(u, uint16(min(scale/scaleStep, math.MaxUint16)))
	p.append(appendSigns(u, &vector))
}

func (p *Page) append(u unit) {
	var difference meaning.Vector
	for i := range difference {
		difference[i] = u.scale() * signOf(u.signs()[i/8], i%8)
	}
	p.sum.Add(&p.running, 1)
	p.sum.Add(&difference, 1)
	p.running.Add(&difference, pull(len(p.Units)/UnitBytes))
	p.Units = append(p.Units, u...)
}

// Summary stands for the whole page, among all the others. It is nil for a page with no units.
func (p *Page) Summary(id int64) []byte {
	if len(p.Units) == 0 {
		return nil
	}
	return appendSigns(binary.LittleEndian.AppendUint64(nil, uint64(id)), &p.sum)
}

func appendSigns(to []byte, vector *meaning.Vector) []byte {
	var signs [signBytes]byte
	for i, number := range vector {
		if number > 0 {
			signs[i/8] |= 1 << (i % 8)
		}
	}
	return append(to, signs[:]...)
}

func signOf(signs byte, bit int) float32 { return float32(signs>>bit&1)*2 - 1 }
