package bounds

import (
	"math"
	"slices"
)

// rank is ⌈(R+1)q⌉, safe from the rounding of a product that should be whole.
func rank(residuals int, level float64) int {
	return max(1, int(math.Ceil(float64(residuals+1)*level-1e-9)))
}

// Needed is the fewest residuals that give a band at a level: 9 for 0.9.
func Needed(level float64) int { return max(1, int(math.Ceil(level/(1-level)-1e-9))) }

// HalfWidth is the ⌈(R+1)q⌉-th smallest of R absolute residuals, or NaN where R is too small.
// It reorders them, and takes O(R) time.
func HalfWidth(absolute []float64, level float64) float64 {
	k := rank(len(absolute), level)
	if k > len(absolute) {
		return math.NaN()
	}
	return selectSmallest(absolute, k-1)
}

// selectSmallest is the value that sorting would put at index k. Each round brackets it between two
// values of a small sorted sample, and keeps only what lies between them. Those passes have no
// branch to mispredict, which makes them several times as fast as partitioning.
func selectSmallest(values []float64, k int) float64 {
	const sampled, margin = 64, 8
	for len(values) > 4*sampled {
		var sample [sampled]float64
		for i := range sample {
			sample[i] = values[i*(len(values)/sampled)]
		}
		slices.Sort(sample[:])
		at := k * sampled / len(values)
		low, high := sample[max(0, at-margin)], sample[min(sampled-1, at+margin)]
		below, above := 0, 0
		for _, value := range values {
			below += count(value < low)
			above += count(value > high)
		}
		switch {
		case k < below:
			low, high, below = math.Inf(-1), math.Nextafter(low, math.Inf(-1)), 0
		case k >= len(values)-above:
			low, high, below = math.Nextafter(high, math.Inf(1)), math.Inf(1), len(values)-above
		case low == high:
			return low
		}
		kept := 0
		for i, value := range values {
			values[i], values[kept] = values[kept], value
			kept += count(value >= low) & count(value <= high)
		}
		if k -= below; kept == len(values) {
			break
		}
		values = values[:kept]
	}
	slices.Sort(values)
	return values[k]
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Tracker is a half-width that follows drift, in the manner of adaptive conformal inference. Each
// known outcome moves its logarithm by γ (miss − (1 − q)). After T outcomes the share of misses
// therefore differs from 1 − q by log(width / first width) / (γT), whatever the data does.
type Tracker struct {
	Width        float64
	grow, shrink float64
}

// NewTracker starts from a half-width, with step size gamma.
func NewTracker(width, level, gamma float64) Tracker {
	return Tracker{Width: width, grow: math.Exp(gamma * level), shrink: math.Exp(-gamma * (1 - level))}
}

// Observe takes in whether an outcome lay outside the band that was given for it.
func (t *Tracker) Observe(missed bool) {
	if missed {
		t.Width *= t.grow
	} else {
		t.Width *= t.shrink
	}
}
