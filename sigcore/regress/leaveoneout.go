package regress

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// hat describes the ridge hat matrix H through rows M that do not depend on λ. Apart from the
// 1/N of centring, I − H = identity·I + M diag(a) Mᵀ and H² = M diag(b) Mᵀ, with (a, b) = weights(σ, λ).
type hat struct {
	rows     Rows
	identity float64
	weights  func(sigma, lambda float64) (a, b float64)
}

// leftOut is a block of leave-one-out results, for several filters side by side.
type leftOut struct {
	lo int
	// predicted has k columns for each filter, and influence one.
	predicted, influence dense.Matrix
}

// eachLeftOut visits the training cases' leave-one-out predictions t − (t − t̂)/(1 − H_ii).
// Each equals a refit without that case at the same penalty Nλ.
func (p *Problem) eachLeftOut(ctx context.Context, filters []Filter, visit func(worker int, block leftOut) error) error {
	b, err := p.trainingBasis(ctx)
	if err != nil {
		return err
	}
	if p.hat == nil {
		h, err := p.space.hat(ctx, b)
		if err != nil {
			return err
		}
		p.hat = &h
	}
	c, mean := p.meeting.coordinates(b)
	k, count := c.Rows, len(filters)
	diagonals, stacked := dense.New(2*count, c.Cols), dense.New(count*k, c.Cols)
	for f, filter := range filters {
		if filter.Kind != Ridge {
			return errors.New("leave-one-out needs the ridge filter")
		}
		for j, sigma := range b.sigma {
			diagonals.Row(f)[j], diagonals.Row(count + f)[j] = p.hat.weights(sigma, filter.penalty(b.sigma))
		}
		scaleColumns(stacked.Slice(f*k, (f+1)*k), c, diagonals.Row(f))
	}
	centring := 1 / float64(b.n)
	if mean == nil {
		centring, mean = 0, make([]float64, k)
	}
	type scratch struct{ squares, leverage, predicted, outputs dense.Matrix }
	workers, identity := make([]scratch, work.Workers()), p.hat.identity
	return p.hat.rows.Each(ctx, func(worker, lo int, m dense.Matrix) error {
		w := &workers[worker]
		outputs, err := p.fitted.Block(ctx, lo, lo+m.Rows, &w.outputs)
		if err != nil {
			return err
		}
		predicted, leverage := w.predicted.Resize(m.Rows, count*k), w.leverage.Resize(m.Rows, 2*count)
		dense.Gemm(blas.NoTrans, blas.Trans, 1, m, stacked, 0, predicted)
		dense.Gemm(blas.NoTrans, blas.Trans, 1, squared(m, &w.squares), diagonals, 0, leverage)
		for i := range m.Rows {
			t, diagonal := outputs.Row(i), leverage.Row(i)
			for f := range count {
				inflation := 1 / (identity*(1-centring) + diagonal[f])
				if !(inflation > 0) {
					inflation = math.NaN()
				}
				row := predicted.Row(i)[f*k:][:len(t)]
				for j, value := range t {
					row[j] = value - (identity*(value-mean[j])+row[j])*inflation
				}
				diagonal[count+f] += centring
			}
		}
		return visit(worker, leftOut{lo, predicted, leverage.Columns(count, 2*count)})
	})
}

func squared(m dense.Matrix, buffer *dense.Matrix) dense.Matrix {
	squares := buffer.Resize(m.Rows, m.Cols)
	for i := range m.Rows {
		from := m.Row(i)
		to := squares.Row(i)[:len(from)]
		for j, value := range from {
			to[j] = value * value
		}
	}
	return squares
}

func (p *Problem) leaveOneOutScores(ctx context.Context, filters []Filter) ([]float64, error) {
	observed := p.observed
	if observed.Len == 0 {
		observed = p.fitted
	}
	// Each block has a row of its own, so that the total is added up in one order.
	buffers, byBlock := make([]dense.Matrix, work.Workers()), make([][]float64, p.rows.Len)
	err := p.eachLeftOut(ctx, filters, func(worker int, block leftOut) error {
		z, err := observed.Block(ctx, block.lo, block.lo+block.predicted.Rows, &buffers[worker])
		if err != nil {
			return err
		}
		sums := make([]float64, len(filters))
		for i := range z.Rows {
			predicted, row := block.predicted.Row(i), z.Row(i)
			for f := range sums {
				sum := 0.0
				for j, value := range predicted[f*len(row):][:len(row)] {
					sum += (row[j] - value) * (row[j] - value)
				}
				sums[f] += sum
			}
		}
		byBlock[block.lo] = sums
		return nil
	})
	scores := make([]float64, len(filters))
	for _, sums := range byBlock {
		if sums != nil {
			dense.Axpy(1/float64(observed.Len*observed.Width), sums, scores)
		}
	}
	return scores, err
}

func (p *Problem) leaveOneOut(ctx context.Context, filter Filter) (OutOfSample, error) {
	out := OutOfSample{Predicted: dense.New(p.rows.Len, p.fitted.Width), Influence: make([]float64, p.rows.Len)}
	return out, p.eachLeftOut(ctx, []Filter{filter}, func(_ int, block leftOut) error {
		n := block.predicted.Rows
		out.Predicted.Slice(block.lo, block.lo+n).CopyFrom(block.predicted)
		dense.Over(out.Influence[block.lo:], n, 1).CopyFrom(block.influence)
		return nil
	})
}
