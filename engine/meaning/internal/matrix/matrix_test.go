package matrix

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRows(random *rand.Rand, count int, spread float64) []Row {
	rows := make([]Row, count)
	for i := range rows {
		for j := range rows[i] {
			rows[i][j] = float32(random.NormFloat64() * spread)
		}
	}
	return rows
}

func near(t *testing.T, got, want []Row, tolerance float64) {
	t.Helper()
	for i := range want {
		for j := range want[i] {
			if difference := math.Abs(float64(got[i][j] - want[i][j])); !(difference <= tolerance) {
				t.Fatalf("row %d of %d, column %d: got %v, want %v", i, len(want), j, got[i][j], want[i][j])
			}
		}
	}
}

// eachPath runs a test with the plain kernels and, on a processor that has them, with the tuned ones.
func eachPath(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	chosen := active
	defer func() { active = chosen }()
	t.Run("tuned", func(t *testing.T) {
		if !IsTuned() {
			t.Skip("this processor has no kernels in assembly")
		}
		test(t, rand.New(rand.NewPCG(1, 2)))
	})
	active = plain
	t.Run("plain", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
}

func linearOf(weights []Row, bias *Row) *Linear {
	l := new(Linear)
	for i := range weights {
		l.SetOutput(i, &weights[i], bias[i])
	}
	return l
}

func quantized(rows []Row) []Quantized {
	all := make([]Quantized, len(rows))
	for i := range rows {
		all[i].Set(&rows[i])
	}
	return all
}

func TestLinearAddsTheProductToItsRowsAlone(t *testing.T) {
	eachPath(t, func(t *testing.T, random *rand.Rand) {
		weights, bias, in := randomRows(random, Width, 0.05), randomRows(random, 1, 1), randomRows(random, 5, 1)
		clear(weights[7][:])
		clear(in[2][:])
		got := randomRows(random, 6, 1)
		want := slices.Clone(got)
		for i := range in {
			for j := range weights {
				want[i][j] += in[i].Dot(&weights[j]) + bias[0][j]
			}
		}
		linearOf(weights, &bias[0]).AddTo(got, quantized(in))
		near(t, got, want, 0.09)
	})
}

// The worst case for sums in 16 bits is inputs at their highest under weights of one sign.
func TestNoSumOverflows(t *testing.T) {
	eachPath(t, func(t *testing.T, random *rand.Rand) {
		weights, in := randomRows(random, Width, 1), make([]Row, 2)
		for j := range Width {
			for i := range Width / 2 {
				weights[i][j] = float32(1-2*(i%2)) * (1 + random.Float32()*float32(i)/100)
			}
			in[0][j], in[1][j] = 1, float32(random.IntN(2))
		}
		in[0][0] = 0
		l, got, want := linearOf(weights, new(Row)), make([]Row, 2), make([]Row, 2)
		l.AddTo(got, quantized(in))
		for row, q := range quantized(in) {
			for j := range Width {
				p, column, sum := &l[j/panelColumns], j%panelColumns, 0
				for i, value := range q.values {
					sum += int(value) * int(p.weights[i/4][column][i%4])
				}
				want[row][j] = float32(sum) * p.scale[column] * q.scale
			}
		}
		near(t, got, want, 0.001)
	})
}

func TestQuantizingErrsByHalfAStepAtMost(t *testing.T) {
	eachPath(t, func(t *testing.T, random *rand.Rand) {
		for _, row := range randomRows(random, 20, 3) {
			var q Quantized
			q.Set(&row)
			near(t, []Row{q.Row()}, []Row{row}, float64(slices.Max(row[:])-slices.Min(row[:]))/255*0.501)
		}
	})
}

func TestGELUAndNorm(t *testing.T) {
	eachPath(t, func(t *testing.T, random *rand.Rand) {
		var got, want Row
		for i := range got {
			x := float64(i-Width/2) / 20
			got[i], want[i] = float32(x), float32(x*(1+math.Erf(x/math.Sqrt2))/2)
		}
		got.GELU()
		near(t, []Row{got}, []Row{want}, 0.0003)

		norm := Norm{randomRows(random, 1, 1)[0], randomRows(random, 1, 1)[0]}
		for i := range got {
			sign := float32(1 - 2*(i%2))
			got[i], want[i] = 3+5*sign, sign*norm.Gain[i]+norm.Bias[i]
		}
		norm.Apply(&got)
		near(t, []Row{got}, []Row{want}, 0.0001)
	})
}

func attend(a *Attention, count int) []Row {
	out := make([]Row, count)
	for head := 0; head < Width; head += headWidth {
		for i := range count {
			weights, sum := make([]float64, count), 0.0
			for j := range count {
				for k := head; k < head+headWidth; k++ {
					weights[j] += float64(a.Queries[i][k] * a.Keys[j][k])
				}
				weights[j] = math.Exp(weights[j] / math.Sqrt(headWidth))
				sum += weights[j]
			}
			for j, weight := range weights {
				for k := head; k < head+headWidth; k++ {
					out[i][k] += float32(weight/sum) * a.Values[j][k]
				}
			}
		}
	}
	return out
}

func TestAttentionAtEveryKindOfLength(t *testing.T) {
	eachPath(t, func(t *testing.T, random *rand.Rand) {
		a := new(Attention) // it is used again, with what the longer texts left in it
		for _, count := range []int{MaxRows, 1, 2, 7, 8, 31, 32, 33, 65} {
			copy(a.Queries[:], randomRows(random, count, 5))
			copy(a.Keys[:], randomRows(random, count, 5))
			copy(a.Values[:], randomRows(random, count, 1))
			want := attend(a, count)
			a.Apply(count)
			near(t, a.Queries[:count], want, 0.001)
		}
	})
}

func BenchmarkLinear(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	l, in := linearOf(randomRows(random, Width, 1), new(Row)), quantized(randomRows(random, 96, 1))
	out := make([]Row, len(in))
	for b.Loop() {
		l.AddTo(out, in)
	}
	b.ReportMetric(float64(b.N*len(in))*Width*Width/b.Elapsed().Seconds()/1e9, "Gproducts/s")
}
