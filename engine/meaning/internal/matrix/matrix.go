// Package matrix is the arithmetic of the model. Its inner loops are kernels, written in plain Go and again in
// assembly for AVX2 and arm64.
package matrix

import "math"

// Width is how many numbers a row has. A larger matrix is cut into squares of this size.
const Width = 384

// Row is one token's vector.
type Row [Width]float32

func (r *Row) Dot(other *Row) float32 {
	var a, b, c, d float32 // four sums do not wait for one another
	for i := 0; i < Width; i += 4 {
		a += r[i] * other[i]
		b += r[i+1] * other[i+1]
		c += r[i+2] * other[i+2]
		d += r[i+3] * other[i+3]
	}
	return a + b + c + d
}

// Add adds a multiple of another row.
func (r *Row) Add(other *Row, times float32) {
	for i := range r {
		r[i] += times * other[i]
	}
}

// Length is never quite zero, so it can divide.
func (r *Row) Length() float32 { return sqrt(r.Dot(r) + 1e-20) }

// ToUnit scales the row to a length of one, unless it is all zeros.
func (r *Row) ToUnit() {
	inverse := 1 / r.Length()
	for i := range r {
		r[i] *= inverse
	}
}

// GELU applies the Gaussian error linear unit to each number.
func (r *Row) GELU() { active.gelu(r) }

// Norm is a layer normalisation.
type Norm struct{ Gain, Bias Row }

func (n *Norm) Apply(r *Row) {
	sum, squares := active.moments(r)
	mean := sum / Width
	active.rescale(r, n, mean, 1/sqrt(max(squares/Width-mean*mean, 0)+1e-12))
}

// Quantized is a Row in 8 bits a number, each of which stands for low + scale*value.
type Quantized struct {
	values     [Width]uint8
	scale, low float32
}

func (q *Quantized) Set(r *Row) {
	low, high := active.bounds(r[:])
	q.low, q.scale = low, max(high-low, 1e-20)/255
	active.round(q, r, 1/q.scale)
}

func (q *Quantized) Row() (r Row) {
	for i, value := range &q.values {
		r[i] = q.low + q.scale*float32(value)
	}
	return r
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
