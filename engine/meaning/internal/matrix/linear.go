package matrix

import "math"

// panelColumns is how many outputs the multiply kernel works out at once. Their weights, 24 KiB, stay in the
// first-level cache while every token passes them.
const panelColumns = 64

type panel struct {
	// weights has, for each four inputs, each column's four weights side by side: one 32-bit lane of a register.
	weights [Width / 4][panelColumns][4]int8
	// A weight stands for scale times itself, and sum is what a column's weights stand for together.
	scale, sum, bias [panelColumns]float32
}

// Linear is a square matrix of 8-bit weights, with a bias.
type Linear [Width / panelColumns]panel

// maxLaneSum bounds the positive weights that meet in one 16-bit lane, and likewise the negative ones.
// AVX2 has no 8-bit product that widens to 32 bits, and widening each pair would double the multiplications.
// So that kernel first adds eight products in 16 bits, which is exact while 255 times this sum fits.
// It is 128, less what rounding eight weights may add.
const maxLaneSum = 124

// SetOutput quantizes the weights that give one output.
func (l *Linear) SetOutput(output int, weights *Row, bias float32) {
	p, column := &l[output/panelColumns], output%panelColumns
	scale := max(largestLaneSum(weights), 1e-20) / maxLaneSum
	// Rounding to bytes and back lets the kernel for activations do the work.
	shifted := Quantized{low: -128 * scale}
	active.round(&shifted, weights, 1/scale)
	sum := -128 * Width
	for i := range p.weights {
		v := shifted.values[4*i : 4*i+4]
		p.weights[i][column] = [4]int8{int8(v[0] - 128), int8(v[1] - 128), int8(v[2] - 128), int8(v[3] - 128)}
		sum += int(v[0]) + int(v[1]) + int(v[2]) + int(v[3])
	}
	p.scale[column], p.sum[column], p.bias[column] = scale, scale*float32(sum), bias
}

// largestLaneSum looks at each 16 inputs, of which one lane has the first two of each four, and another the rest.
func largestLaneSum(weights *Row) (largest float32) {
	abs := func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
	for start := 0; start < Width; start += 16 {
		for _, first := range [...]int{start, start + 2} {
			w := weights[first : first+14]
			sum := w[0] + w[1] + w[4] + w[5] + w[8] + w[9] + w[12] + w[13]
			size := abs(w[0]) + abs(w[1]) + abs(w[4]) + abs(w[5]) + abs(w[8]) + abs(w[9]) + abs(w[12]) + abs(w[13])
			if ofOneSign := (size + abs(sum)) / 2; ofOneSign > largest {
				largest = ofOneSign
			}
		}
	}
	return largest
}

// AddTo adds the product of each row of in to that row of out. There must be a row at least.
func (l *Linear) AddTo(out []Row, in []Quantized) {
	for i := range l {
		active.multiply(out[:len(in)], i*panelColumns, in, &l[i])
	}
}
