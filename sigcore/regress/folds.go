package regress

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// foldScores needs no pass over the cases. With the outputs' coordinates C, a filter's inverses g
// and the held cases' coordinates P, the squared error ‖Z − P diag(g/n) Cᵀ‖² is a quadratic form
// in g, which costs O(p²) a filter for any number of outputs.
func (p *Problem) foldScores(ctx context.Context, filters []Filter) ([]float64, error) {
	folds, err := p.foldBases(ctx)
	if err != nil {
		return nil, err
	}
	byFold := dense.New(len(folds), len(filters))
	err = work.Each(ctx, len(folds), func(_, index int) error {
		f := folds[index]
		c, mean := p.meeting.coordinates(f.basis)
		cross, squares := p.meeting.heldOut(f, mean)
		linear := make([]float64, c.Cols)
		for output := range c.Rows {
			for j, value := range c.Row(output) {
				linear[j] += value * cross.At(output, j)
			}
		}
		quadratic := product(blas.Trans, blas.NoTrans, c, c)
		for i, value := range f.moment.Data {
			quadratic.Data[i] *= value
		}
		g := dense.New(len(filters), c.Cols)
		for i, filter := range filters {
			dense.Axpy(1/float64(f.basis.n), filter.inverses(f.sigma), g.Row(i))
		}
		form := product(blas.NoTrans, blas.NoTrans, g, quadratic)
		for i := range filters {
			sum := squares - 2*dense.Dot(g.Row(i), linear) + dense.Dot(g.Row(i), form.Row(i))
			if sum < -1e-6*squares {
				sum = math.NaN()
			}
			byFold.Row(index)[i] = max(0, sum)
		}
		return nil
	})
	scores, cases := make([]float64, len(filters)), 0
	for _, f := range folds {
		cases += f.n
	}
	addColumnSums(byFold, scores)
	return scaled(1/float64(cases*p.fitted.Width), scores), err
}

func (p *Problem) outOfFold(ctx context.Context, filter Filter) (OutOfSample, error) {
	folds, err := p.foldBases(ctx)
	if err != nil {
		return OutOfSample{}, err
	}
	var models [FoldCount + 1]*Model
	for _, f := range folds {
		model := p.fitIn(f.basis, filter)
		for _, g := range p.groups {
			if f.held(g) {
				models[g.Index] = &model
			}
		}
	}
	predicted, place := dense.New(p.rows.Len, p.fitted.Width), p.options.Folds
	return OutOfSample{Predicted: predicted}, p.rows.Each(ctx, func(_, lo int, block dense.Matrix) error {
		for from, to := 0, 1; from < block.Rows; from, to = to, to+1 {
			for to < block.Rows && place[lo+to].Index == place[lo+from].Index {
				to++
			}
			dst := predicted.Slice(lo+from, lo+to)
			if model := models[place[lo+from].Index]; model != nil {
				model.apply(block.Slice(from, to), dst)
				continue
			}
			for i := range dst.Data {
				dst.Data[i] = math.NaN()
			}
		}
		return nil
	})
}

// FoldSpread estimates the estimation error of a fit under a filter from how far the folds' fits
// lie apart: a jackknife over folds, in root mean square over the given rows.
func (p *Problem) FoldSpread(ctx context.Context, filter Filter, rows Rows) (float64, error) {
	folds, err := p.foldBases(ctx)
	if err != nil || len(folds) < 2 || rows.Len == 0 {
		return math.NaN(), err
	}
	if rows, err = rows.Hold(ctx, math.Inf(1)); err != nil {
		return 0, err
	}
	byFold := dense.New(len(folds), rows.Len*p.fitted.Width)
	for i, f := range folds {
		p.fitIn(f.basis, filter).apply(rows.held, dense.Over(byFold.Row(i), rows.Len, p.fitted.Width))
	}
	addToRows(byFold, -1, columnMeans(byFold))
	// The jackknife speaks of a fit on all scored cases, and the training fit has fewer.
	shrink := float64(len(folds)-1) / float64(len(folds)) * float64(p.rows.Len) / float64(p.options.Train)
	return math.Sqrt(shrink * sumOfSquares(byFold) / float64(rows.Len)), nil
}
