// Package design turns cases into the rows of a regression: their features, their kernel against
// the training cases, or a Nyström approximation of either. It picks the cheapest that is exact,
// and refuses what does not fit in memory before any work is done.
package design

import (
	"context"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
	"siglab/sigcore/signature"
)

// Cases is a batch of paths, each perhaps with some plain features besides.
type Cases struct {
	path.Batch
	// Extra has a row for each case, or no columns.
	Extra dense.Matrix
}

// Slice is a view of cases lo..hi-1.
func (c Cases) Slice(lo, hi int) Cases {
	if c.Batch = c.Batch.Slice(lo, hi); c.Extra.Cols > 0 {
		c.Extra = c.Extra.Slice(lo, hi)
	}
	return c
}

// Pick is the listed cases.
func (c Cases) Pick(cases []int) Cases {
	picked := Cases{Batch: c.Batch.Pick(cases), Extra: dense.New(len(cases), c.Extra.Cols)}
	if c.Extra.Cols > 0 {
		for i, from := range cases {
			copy(picked.Extra.Row(i), c.Extra.Row(from))
		}
	}
	return picked
}

// Map gives any case its row. With a model's weights, it is all that a prediction needs.
type Map struct {
	// Recipe may have depth 0, which takes no signature and leaves the lags.
	Recipe path.Recipe
	// Support holds the cases that a kernel is taken against. With none, a row is the features.
	Support Cases
}

// Kernel reports whether rows hold kernel values, and not features.
func (m Map) Kernel() bool { return m.Support.Len() > 0 }

// Rows is the rows of some cases, computed at each reading.
func (m Map) Rows(ctx context.Context, cases Cases) (regress.Rows, error) {
	if !m.Kernel() {
		return featureRows(cases, m.Recipe, nil)
	}
	support, err := kernel.Prepare(ctx, m.Support.Batch, m.Recipe)
	if err != nil {
		return regress.Rows{}, err
	}
	return m.kernelRows(support, cases, nil), nil
}

// Matrix is the rows of some cases, all at once.
func (m Map) Matrix(ctx context.Context, cases Cases) (dense.Matrix, error) {
	rows, err := m.Rows(ctx, cases)
	if err != nil {
		return dense.Matrix{}, err
	}
	return rows.Matrix(ctx)
}

// featureRows notes in peaks, where it is not nil, each case's largest squared norm as it is read.
func featureRows(cases Cases, recipe path.Recipe, peaks []float64) (regress.Rows, error) {
	width := recipe.Lags * cases.Channels
	fill := func(_ context.Context, lo, hi int, dst dense.Matrix, _ []float64) error {
		for i := lo; i < hi; i++ {
			cases.Lags(i, dst.Row(i-lo))
		}
		return nil
	}
	if recipe.Depth != 0 {
		features, err := signature.New(cases.Batch, recipe)
		if err != nil {
			return regress.Rows{}, err
		}
		width, fill = features.Width(), features.Fill
	}
	return regress.Replayed(cases.Len(), width+cases.Extra.Cols, func(ctx context.Context, lo, hi int, dst dense.Matrix) error {
		if cases.Extra.Cols > 0 {
			dst.Columns(width, dst.Cols).CopyFrom(cases.Extra.Slice(lo, hi))
		}
		if peaks == nil {
			return fill(ctx, lo, hi, dst.Columns(0, width), nil)
		}
		return fill(ctx, lo, hi, dst.Columns(0, width), peaks[lo:hi])
	}), nil
}

func (m Map) kernelRows(support *kernel.Set, cases Cases, peaks []float64) regress.Rows {
	return regress.Replayed(cases.Len(), support.Len(), func(ctx context.Context, lo, hi int, dst dense.Matrix) error {
		block := cases.Slice(lo, hi)
		set, err := kernel.Prepare(ctx, block.Batch, m.Recipe)
		if err != nil {
			return err
		}
		if err := kernel.Cross(ctx, set, support, dst); err != nil {
			return err
		}
		addExtra(dst, block, m.Support)
		if peaks != nil {
			notePeaks(set, peaks[lo:hi])
		}
		return nil
	})
}

func addExtra(gram dense.Matrix, a, b Cases) {
	if a.Extra.Cols > 0 {
		dense.Gemm(blas.NoTrans, blas.Trans, 1, a.Extra, b.Extra, 1, gram)
	}
}

func notePeaks(set *kernel.Set, peaks []float64) {
	for i := range peaks {
		peaks[i] = set.Peak(i)
	}
}
