package experiment

import (
	"math"
	"math/rand/v2"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/functional"
	"siglab/sigcore/dense"
)

// These bound the draws of conditional Monte Carlo: for one case, and over all cases.
const mostDraws, fewestDraws, totalDraws = 1024, 128, 1 << 20

// truth is E[Z | X] for the test cases, where a simulator knows the law of Y given X.
func (r *run) truth(o *outputs) (dense.Matrix, error) {
	c, sh := o.cases, o.cases.shape
	if c.source.Simulation == nil || c.source.y != nil || c.groups() > 1 || sh.Kind == datasets.Series {
		return dense.Matrix{}, nil
	}
	set := c.channelSets()[0]
	q := datasets.Question{Split: datasets.WholePath, Horizon: sh.Steps, Inputs: set.inputs, Targets: set.targets}
	if sh.Follows {
		q.Split = sh.Past - 1
	}
	law := c.source.Simulation.Law(q)
	if law == nil {
		return dense.Matrix{}, nil
	}
	truth := dense.New(len(c.x)-c.scored, o.width())
	if o.f == nil {
		for i := range truth.Rows {
			law.Mean(*c.track(c.scored + i).record, truth.Row(i))
		}
		return truth, nil
	}
	noise := balancedNoise(min(max(totalDraws/truth.Rows, fewestDraws), mostDraws)/2, law.Noise())
	err := o.eachEvaluator(r, truth.Rows, 8, func(e *functional.Evaluator, lo, hi int) error {
		var points []float64
		for i := lo; i < hi; i++ {
			c.future(c.scored+i, &points)
			draw := law.Sampler(*c.track(c.scored + i).record)
			for n := range noise.Rows {
				draw(noise.Row(n), points[sh.firstStep()*sh.targetWidth():])
				value, _ := e.Value(points, sh.firstStep())
				truth.Data[i] += value / float64(noise.Rows)
			}
		}
		return nil
	})
	if slices.ContainsFunc(truth.Data, math.IsNaN) {
		return dense.Matrix{}, err
	}
	return truth, err
}

// balancedNoise is normal draws in opposite pairs, made orthonormal where there are enough of them.
// Their mean and covariance are then exact, which takes most of the error out of an average.
func balancedNoise(pairs, width int) dense.Matrix {
	rng, columns := rand.New(rand.NewPCG(1, 1)), dense.New(width, pairs)
	noise := dense.New(2*pairs, width)
	for j := range width {
		column := columns.Row(j)
		for i := range column {
			column[i] = rng.NormFloat64()
		}
		for earlier := 0; earlier < j && 2*width <= pairs; earlier++ {
			other := columns.Row(earlier)
			dense.Axpy(-dense.Dot(column, other)/dense.Dot(other, other), other, column)
		}
		gain := math.Sqrt(float64(pairs) / dense.Dot(column, column))
		for i, value := range column {
			noise.Row(2 * i)[j], noise.Row(2*i + 1)[j] = gain*value, -gain*value
		}
	}
	return noise
}
