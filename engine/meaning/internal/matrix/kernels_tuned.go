//go:build (amd64 || arm64) && !purego

package matrix

import (
	"math"

	"golang.org/x/sys/cpu"
)

func choose() (_ kernels, tuned bool) {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA || cpu.ARM64.HasASIMDDP {
		return kernels{multiply, product, bounds, round, softmax, gelu, moments, rescale}, true
	}
	return plain, false
}

// expTable is for softmax: the least exponent, the factor to a power of two, and a least-squares polynomial
// for 2^x from -0.5 to 0.5, highest term first. It is right to six parts in a million.
//
//nolint:unused // the assembly reads it
var expTable = [8]float32{minExponent, math.Log2E, 0.009553986, 0.055871095, 0.24024704, 0.69312796, 0.99999944}

// geluTable has the bounds past which the normal distribution counts as 0 or 1, and for between them, a least-squares
// polynomial P, highest term first, and the half of x*P(x*x) + 0.5. GELU is then right to 0.0003.
//
//nolint:unused // the assembly reads it
var geluTable = [...]float32{
	-4, 4, 2.3276913e-08, -1.6239831e-06, 4.8453269e-05, -0.00081868713, 0.0087937446, -0.064615711, 0.39790972, 0.5,
}

func multiply(out []Row, column int, in []Quantized, p *panel)
func product(out []Row, outColumn int, a []Row, aColumn int, b []Row, bColumn int)
func bounds(x []float32) (low, high float32)
func round(out *Quantized, r *Row, inverseScale float32)
func softmax(x []float32, high float32)
func gelu(r *Row)
func moments(r *Row) (sum, squares float32)
func rescale(r *Row, n *Norm, mean, inverseDeviation float32)
