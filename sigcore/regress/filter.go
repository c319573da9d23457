package regress

import (
	"math"
	"strconv"
)

// FilterKind is a way to invert the eigenvalues σ of the features' second moment.
type FilterKind uint8

const (
	// Ridge inverts by 1/(σ+λ).
	Ridge FilterKind = iota
	// Rank inverts the largest few by 1/σ (SM2.4).
	Rank
	// Pseudoinverse inverts by 1/σ all that are above 1e-12 of the largest.
	Pseudoinverse
)

// Filter is an inverse, with its parameter.
type Filter struct {
	Kind   FilterKind
	Lambda float64
	Rank   int
}

const (
	// negligible is the share of the largest eigenvalue below which one counts as zero.
	negligible = 1e-12
	// rounding is the share of the largest eigenvalue by which rounding moves the others.
	// A smaller penalty would divide by noise, so it is raised to this.
	rounding = 1e-15
)

// LambdaGrid lists the penalties that are tried for λ = auto: 1e-10 to 1e3, in half decades.
func LambdaGrid() []float64 {
	var grid []float64
	for half := -20; half <= 6; half++ {
		// Fifteen digits make whole decades exact, and every value short enough to read back.
		lambda, _ := strconv.ParseFloat(strconv.FormatFloat(math.Pow(10, float64(half)/2), 'e', 14, 64), 64)
		grid = append(grid, lambda)
	}
	return grid
}

// RidgeGrid is a ridge filter for each penalty of LambdaGrid.
func RidgeGrid() []Filter {
	var filters []Filter
	for _, lambda := range LambdaGrid() {
		filters = append(filters, Filter{Lambda: lambda})
	}
	return filters
}

// RankGrid is rank filters from 1 up to most, about a quarter apart.
func RankGrid(most int) []Filter {
	var filters []Filter
	for rank := 1; rank < most; rank += max(1, rank/4) {
		filters = append(filters, Filter{Kind: Rank, Rank: rank})
	}
	return append(filters, Filter{Kind: Rank, Rank: max(1, most)})
}

func (f Filter) penalty(sigma []float64) float64 {
	if len(sigma) == 0 {
		return f.Lambda
	}
	return max(f.Lambda, rounding*sigma[0])
}

// inverses applies the filter to falling eigenvalues.
func (f Filter) inverses(sigma []float64) []float64 {
	inverses, lambda := make([]float64, len(sigma)), f.penalty(sigma)
	for j, value := range sigma {
		switch {
		case f.Kind == Ridge:
			inverses[j] = 1 / (value + lambda)
		case value > negligible*sigma[0] && (f.Kind == Pseudoinverse || j < f.Rank):
			inverses[j] = 1 / value
		}
	}
	return inverses
}

// Gains is the share of each eigen-direction that a fit keeps. For the ridge filter their sum is
// the effective dimension, Σ σ/(σ+λ).
func (f Filter) Gains(sigma []float64) []float64 {
	gains := f.inverses(sigma)
	for j := range gains {
		gains[j] *= sigma[j]
	}
	return gains
}

// resolvable reports whether the score of this filter stands clear of rounding.
func (f Filter) resolvable(sigma []float64) bool {
	return f.Kind != Ridge || len(sigma) == 0 || f.Lambda >= 10*rounding*sigma[0]
}

// Best is the index of the lowest score. One that is not finite loses, and where all are, the
// last filter is taken: on RidgeGrid, the strongest penalty.
func Best(scores []float64) int {
	best := len(scores) - 1
	for i, score := range scores {
		if score < scores[best] || (math.IsNaN(scores[best]) && !math.IsNaN(score)) {
			best = i
		}
	}
	return best
}
