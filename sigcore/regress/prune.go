package regress

import (
	"context"
	"math"
	"slices"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// outputSizes holds ‖T‖² and ‖Z − T‖², for T the fitted and Z the observed outputs.
type outputSizes struct{ fitted, misfit float64 }

func (p *Problem) outputSizes(ctx context.Context) (*outputSizes, error) {
	if p.sizes != nil {
		return p.sizes, nil
	}
	buffers, byBlock := make([]dense.Matrix, work.Workers()), make([]outputSizes, p.fitted.Len)
	err := p.fitted.Each(ctx, func(worker, lo int, t dense.Matrix) error {
		if byBlock[lo].fitted = sumOfSquares(t); p.observed.Len == 0 {
			return nil
		}
		z, err := p.observed.Block(ctx, lo, lo+t.Rows, &buffers[worker])
		for i := range t.Rows {
			for j, value := range t.Row(i) {
				byBlock[lo].misfit += (z.At(i, j) - value) * (z.At(i, j) - value)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.sizes = &outputSizes{}
	for _, block := range byBlock {
		p.sizes.fitted, p.sizes.misfit = p.sizes.fitted+block.fitted, p.sizes.misfit+block.misfit
	}
	return p.sizes, nil
}

// contenders drops the filters that cannot have the best leave-one-out score. A left-out residual
// is never smaller than the fitted one, and the sum of those comes from the moments for nothing.
// The likely winners are scored first, and every filter whose floor lies above the best of them goes.
func (p *Problem) contenders(ctx context.Context, filters []Filter) ([]Filter, error) {
	if p.options.Folds != nil || p.options.Space != FeatureSpace {
		return filters, nil
	}
	b, err := p.trainingBasis(ctx)
	if err != nil {
		return nil, err
	}
	sizes, err := p.outputSizes(ctx)
	if err != nil {
		return nil, err
	}
	c, mean := p.meeting.coordinates(b)
	n, energy := float64(b.n), make([]float64, c.Cols)
	addColumnSums(squared(c, &dense.Matrix{}), energy)
	floors, guess := map[Filter]float64{}, math.Inf(1)
	for _, filter := range filters {
		residual, dimension := sizes.fitted-n*dense.Dot(mean, mean), 0.0
		for j, g := range filter.inverses(b.sigma) {
			residual, dimension = residual-energy[j]*g*(2-g*b.sigma[j])/n, dimension+g*b.sigma[j]
		}
		// The margin covers the rounding of that difference.
		residual = max(0, residual-1e-4*sizes.fitted)
		floors[filter] = math.Pow(max(0, math.Sqrt(residual)-math.Sqrt(sizes.misfit)), 2)
		// Generalised cross-validation guesses the score.
		guess = min(guess, residual/math.Pow(1-dimension/n, 2)+sizes.misfit+1e-4*sizes.fitted)
	}
	below := func(limit float64) []Filter {
		return slices.DeleteFunc(slices.Clone(filters), func(filter Filter) bool { return floors[filter] > limit })
	}
	scores, err := p.Scores(ctx, below(1.05*guess))
	if err != nil || len(scores) == 0 {
		return filters, err
	}
	return below(scores[Best(scores)] * n * float64(c.Rows)), nil
}
