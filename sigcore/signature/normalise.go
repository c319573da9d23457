package signature

import (
	"math"

	"siglab/sigcore/path"
)

const (
	// maxSquare is the largest squared norm. It leaves room for the slope in Newton's method.
	maxSquare = 1e305
	// Newton's method settles within ten rounds; the limit is for values that underflow.
	newtonRounds    = 64
	newtonTolerance = 0x1p-46
)

// normalise sets the factor of each level of the signatures in out, and records their peaks.
func (w *workspace) normalise() error {
	norm, used := w.recipe.Norm, w.used()
	w.squares(w.norms, w.out, w.weights, w.channels, used)
	totals := w.norms.row(0, used)
	for lane, i := range w.cases {
		total := totals[lane]
		if !(total <= maxSquare) {
			return ErrOverflow
		}
		if w.peaks != nil && total > w.peaks[i-w.lo] {
			w.peaks[i-w.lo] = total
		}
		// The room for the levels above 0 takes the place of the total.
		totals[lane] = math.MaxFloat64
		if norm.Kind == path.Robust && total > norm.C {
			totals[lane] = norm.Target(total) - 1
		}
	}
	switch norm.Kind {
	case path.Robust:
		fill(totals[len(w.cases):], math.MaxFloat64)
		w.dilate(w.factors, w.norms, w.scales, used)
	case path.Level:
		w.equalise(w.factors, w.norms, w.scales, used)
	}
	return nil
}

// squares writes each level's weighted squared norm to its row of dst, and their total to row 0.
func squares(dst, terms tensor, weights []float64, channels, width int) {
	for lane := range width {
		total, size, at := weights[0], 1, lane+terms.pitch
		for level := 1; level < len(weights); level++ {
			size *= channels
			var even, odd float64
			for range size / 2 {
				a, b := terms.data[at], terms.data[at+terms.pitch]
				even, odd, at = even+a*a, odd+b*b, at+2*terms.pitch
			}
			if size%2 == 1 {
				even, at = even+terms.data[at]*terms.data[at], at+terms.pitch
			}
			square := (even + odd) * weights[level]
			dst.data[level*dst.pitch+lane] = square
			total += square
		}
		dst.data[lane] = total
	}
}

// dilate sets the factor of level k to scales[k] θᵏ, for the largest θ ≤ 1 at which the sum of
// squares[k] θ²ᵏ over k ≥ 1 is at most squares[0]. That sum is convex in x = θ², so Newton's
// method converges. It starts where the largest single level alone would fill the room, which is
// within a factor of about 2 of the root. A lane that has settled stays as it is.
func dilate(factors, squares tensor, scales []float64, width int) {
	depth, roots := len(scales)-1, factors.row(0, width)
	// A positive float's bits are nearly linear in its logarithm.
	logarithm := func(value float64) float64 { return float64(int64(math.Float64bits(value))) }
	for lane := range roots {
		room, least := logarithm(squares.data[lane]), 0.0
		for level := 1; level <= depth; level++ {
			least = min(least, (room-logarithm(squares.data[level*squares.pitch+lane]))/float64(level))
		}
		roots[lane] = math.Float64frombits(uint64(int64(logarithm(1) + max(least, -1022*0x1p52))))
	}
	for round, moved := 0, true; moved && round < newtonRounds; round++ {
		moved = false
		for lane, x := range roots {
			at := depth*squares.pitch + lane
			value, slope := squares.data[at], 0.0
			for at -= squares.pitch; at > lane; at -= squares.pitch {
				value, slope = value*x+squares.data[at], slope*x+value
			}
			next := min(1, x-(value*x-squares.data[lane])/(slope*x+value))
			if math.Abs(next-x) > newtonTolerance*x {
				roots[lane], moved = next, true
			}
		}
	}
	for lane, x := range roots {
		theta, power := math.Sqrt(x), 1.0
		for level, scale := range scales {
			factors.data[level*factors.pitch+lane] = scale * power
			power *= theta
		}
	}
}

// equalise sets the factor of each level k ≥ 1 to scales[k] / √squares[k], or scales[k] where that is 0.
func equalise(factors, squares tensor, scales []float64, width int) {
	for level := 1; level < len(scales); level++ {
		row := factors.row(level, width)
		for lane, square := range squares.row(level, width) {
			if row[lane] = scales[level]; square > 0 {
				row[lane] /= math.Sqrt(square)
			}
		}
	}
}
