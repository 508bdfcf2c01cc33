package matrix

const (
	// headWidth is the columns of one attention head, and of one call of the product kernel.
	headWidth = 32
	// MaxRows is the most tokens that attend to one another.
	MaxRows = 256
)

// Attention is the inputs of self-attention, and its working space.
type Attention struct {
	Queries, Keys, Values [MaxRows]Row

	turnedKeys [headWidth]Row
	scores     [MaxRows]Row
}

// Apply replaces each of the first count queries with the mix of values that it attends to.
func (a *Attention) Apply(count int) {
	// The kernels take rows in pairs and columns by eights. What they make of the extra ones is not used.
	rows, columns := roundUp(count, 2), roundUp(count, 8)
	clear(a.Queries[count:rows])
	scale := 1 / sqrt(headWidth)
	for head := 0; head < Width; head += headWidth {
		for token := range count {
			for i, key := range a.Keys[token][head : head+headWidth] {
				a.turnedKeys[i][token] = key * scale
			}
		}
		for first := 0; first < count; first += headWidth {
			active.product(a.scores[:rows], first, a.Queries[:rows], head, a.turnedKeys[:], first)
		}
		for token := range count {
			scores := a.scores[token][:columns]
			for i := count; i < columns; i++ {
				scores[i] = -1e30
			}
			_, high := active.bounds(scores)
			active.softmax(scores, high)
		}
		active.product(a.Queries[:rows], head, a.scores[:rows], 0, a.Values[:count], head)
	}
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }
