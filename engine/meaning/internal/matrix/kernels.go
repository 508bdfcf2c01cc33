package matrix

import "math"

// kernels are the inner loops. The plain ones, below, define what each does.
type kernels struct {
	multiply func(out []Row, column int, in []Quantized, p *panel)
	product  func(out []Row, outColumn int, a []Row, aColumn int, b []Row, bColumn int)
	bounds   func(x []float32) (low, high float32)
	round    func(out *Quantized, r *Row, inverseScale float32)
	softmax  func(x []float32, high float32)
	gelu     func(r *Row)
	moments  func(r *Row) (sum, squares float32)
	rescale  func(r *Row, n *Norm, mean, inverseDeviation float32)
}

var plain = kernels{
	plainMultiply, plainProduct, plainBounds, plainRound, plainSoftmax, plainGELU, plainMoments, plainRescale,
}

var active, isTuned = choose()

// IsTuned reports that this processor runs the kernels in assembly.
func IsTuned() bool { return isTuned }

// plainMultiply adds the product of each row of in with a panel to the panel's columns of out, which start at column.
// It takes four rows at once, in the 16-bit lanes of an integer, which maxLaneSum makes safe.
func plainMultiply(out []Row, column int, in []Quantized, p *panel) {
	for first := 0; first < len(in); first += 4 {
		rows := in[first:min(first+4, len(in))]
		var inputs [Width / 4][4]int64
		for lane := range rows {
			for i, value := range &rows[lane].values {
				inputs[i/4][i%4] += int64(value) << (16 * lane)
			}
		}
		for j := range panelColumns {
			sums := columnSums(&inputs, p, j)
			for lane := range rows {
				q := &rows[lane]
				out[first+lane][column+j] += float32(sums[lane])*p.scale[j]*q.scale + q.low*p.sum[j] + p.bias[j]
			}
		}
	}
}

func columnSums(inputs *[Width / 4][4]int64, p *panel, column int) [4]int32 {
	// Each lane starts at its middle, so that a negative sum borrows nothing from the next. Then it is widened.
	const middles, everyOther, middle = 0x8000_8000_8000_8000, 0xffff_0000_ffff, 0x8000 * Width / 8
	var even, odd uint64
	column &= panelColumns - 1 // spares the checks of bounds
	for i := 0; i < Width/4-3; i += 4 {
		var front, back int64
		for k := range 4 {
			v, w := &inputs[i+k], &p.weights[i+k][column]
			front += v[0]*int64(w[0]) + v[1]*int64(w[1])
			back += v[2]*int64(w[2]) + v[3]*int64(w[3])
		}
		a, b := uint64(front)+middles, uint64(back)+middles
		even += a&everyOther + b&everyOther
		odd += a>>16&everyOther + b>>16&everyOther
	}
	return [4]int32{int32(even) - middle, int32(odd) - middle, int32(even>>32) - middle, int32(odd>>32) - middle}
}

// plainProduct sets headWidth columns of out to the product of len(b) columns of a with headWidth columns of b.
// There is an even number of rows in out.
func plainProduct(out []Row, outColumn int, a []Row, aColumn int, b []Row, bColumn int) {
	for row := range out {
		var sums [headWidth]float32
		for k, factor := range a[row][aColumn : aColumn+len(b)] {
			for j, value := range b[k][bColumn : bColumn+headWidth] {
				sums[j] += factor * value
			}
		}
		copy(out[row][outColumn:], sums[:])
	}
}

// plainBounds takes a multiple of eight numbers, as plainSoftmax does.
func plainBounds(x []float32) (low, high float32) {
	low, high = x[0], x[0]
	for _, value := range x {
		low, high = min(low, value), max(high, value)
	}
	return low, high
}

// plainRound sets the values of out, whose low is set already.
func plainRound(out *Quantized, r *Row, inverseScale float32) {
	for i, value := range r {
		out.values[i] = uint8(math.RoundToEven(float64((value - out.low) * inverseScale)))
	}
}

// minExponent keeps the least weights of a softmax from being subnormal numbers, which are very slow to multiply.
const minExponent = -40

func plainSoftmax(x []float32, high float32) {
	var sum float32
	for i, value := range x {
		x[i] = float32(math.Exp(float64(max(value-high, minExponent))))
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

func plainGELU(r *Row) {
	for i, x := range r {
		r[i] = x * float32(1+math.Erf(float64(x)/math.Sqrt2)) / 2
	}
}

func plainMoments(r *Row) (sum, squares float32) {
	for _, x := range r {
		sum, squares = sum+x, squares+x*x
	}
	return sum, squares
}

func plainRescale(r *Row, n *Norm, mean, inverseDeviation float32) {
	for i, x := range r {
		r[i] = (x-mean)*inverseDeviation*n.Gain[i] + n.Bias[i]
	}
}
