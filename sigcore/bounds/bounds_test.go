package bounds

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// With one constant feature √c, the ridge fit is c·mean(z)/(c+λ), and its limit is 0.
func TestGuaranteedHoldsWherePrintedFails(t *testing.T) {
	const c, lambda, delta, n, trials = 8.0, 100.0, 0.05, 100, 20000
	rng := rand.New(rand.NewPCG(1, 2))
	var guaranteed, printed float64
	for range trials {
		sum := 0.0
		for range n {
			sum += rng.NormFloat64()
		}
		distance := math.Abs(c * sum / n / (c + lambda))
		guaranteed += float64(count(distance > Guaranteed(c, 1, lambda).At(n, delta))) / trials
		printed += float64(count(distance > Printed(c, 1, lambda).At(n, delta))) / trials
	}
	if guaranteed > delta || printed < 0.08 || printed > 0.1 {
		t.Errorf("the guaranteed bound failed in %.3f of trials, and the printed one in %.3f", guaranteed, printed)
	}
}

func TestCasesIsTheLeastThatSuffices(t *testing.T) {
	rate := Guaranteed(8, 0.7, 0.3)
	if n := int(rate.Cases(0.5, 0.05)); rate.At(n, 0.05) > 0.5 || rate.At(n-1, 0.05) <= 0.5 {
		t.Errorf("got %d cases", n)
	}
}

func TestNinetyPercentNeedsNineResiduals(t *testing.T) {
	residuals := []float64{3, 1, 4, 1, 5, 9, 2, 6, 5}
	if few, enough := HalfWidth(residuals[:8], 0.9), HalfWidth(residuals, 0.9); !math.IsNaN(few) || enough != 9 || Needed(0.9) != 9 {
		t.Errorf("8 residuals gave %v and 9 gave %v; %d are said to be needed", few, enough, Needed(0.9))
	}
}

func TestSelectionAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 300 {
		values, distinct := make([]float64, 1+rng.IntN(5000)), []int{1, 2, 7, 1 << 30}[trial%4]
		for i := range values {
			values[i] = float64(rng.IntN(distinct))
		}
		sorted, k := slices.Sorted(slices.Values(values)), rng.IntN(len(values))
		if got := selectSmallest(values, k); got != sorted[k] {
			t.Fatalf("index %d of %d is %v, want %v", k, len(values), got, sorted[k])
		}
	}
}

func TestTrackerKeepsItsLevelUnderDrift(t *testing.T) {
	const outcomes = 4000
	rng, tracker, misses := rand.New(rand.NewPCG(5, 6)), NewTracker(1.645, 0.9, 0.05), 0.0
	for i := range outcomes {
		missed := math.Abs(rng.NormFloat64())*(1+3*float64(i)/outcomes) > tracker.Width
		tracker.Observe(missed)
		misses += float64(count(missed)) / outcomes
	}
	if math.Abs(misses-0.1) > 0.015 {
		t.Errorf("the band missed %.3f of the outcomes", misses)
	}
}
