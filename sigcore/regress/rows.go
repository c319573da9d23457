package regress

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// Rows is a matrix with a row for each case, read block by block. It is either held in memory or
// computed again at each reading, and its readers cannot tell which.
type Rows struct {
	Len, Width int
	held       dense.Matrix
	fill       Fill
}

// Fill writes rows lo..hi-1 into dst. It may be called from many goroutines.
type Fill func(ctx context.Context, lo, hi int, dst dense.Matrix) error

// Held is the rows of a matrix.
func Held(m dense.Matrix) Rows { return Rows{Len: m.Rows, Width: m.Cols, held: m} }

// Replayed is rows that fill computes at each reading.
func Replayed(n, width int, fill Fill) Rows { return Rows{Len: n, Width: width, fill: fill} }

// Block gives rows lo..hi-1, which must not be changed. They may be stored in buffer.
func (r Rows) Block(ctx context.Context, lo, hi int, buffer *dense.Matrix) (dense.Matrix, error) {
	if r.fill == nil {
		return r.held.Slice(lo, hi), nil
	}
	block := buffer.Resize(hi-lo, r.Width)
	return block, r.fill(ctx, lo, hi, block)
}

// Slice is rows lo..hi-1.
func (r Rows) Slice(lo, hi int) Rows {
	if r.fill == nil {
		return Held(r.held.Slice(lo, hi))
	}
	return Replayed(hi-lo, r.Width, func(ctx context.Context, from, to int, dst dense.Matrix) error {
		return r.fill(ctx, lo+from, lo+to, dst)
	})
}

// Bytes is the memory that the rows take now.
func (r Rows) Bytes() int64 { return r.held.Bytes() }

// blockRows is how many rows of a width are read at a time: enough for a fast product, and few
// enough to stay in the cache. It does not depend on the cores, so neither do the sums.
func blockRows(width int) int {
	if width > 1<<14 {
		return max(8, 1<<22/width)
	}
	return min(max(256, 1<<16/max(1, width)&^63), 1024)
}

// blocks calls do on ranges that cover 0..n-1, in parallel, and reports progress.
func blocks(ctx context.Context, n, width int, do func(ctx context.Context, worker, lo, hi int) error) error {
	size := blockRows(width)
	ctx, meter := work.NewMeter(ctx, n)
	return work.Each(ctx, (n+size-1)/size, func(worker, i int) error {
		lo, hi := i*size, min(n, (i+1)*size)
		defer meter.Add(hi - lo)
		return do(ctx, worker, lo, hi)
	})
}

// Each reads all the rows once, in parallel. The block starts at row lo.
func (r Rows) Each(ctx context.Context, visit func(worker, lo int, block dense.Matrix) error) error {
	buffers := make([]dense.Matrix, work.Workers())
	return blocks(ctx, r.Len, r.Width, func(ctx context.Context, worker, lo, hi int) error {
		block, err := r.Block(ctx, lo, hi, &buffers[worker])
		if err != nil {
			return err
		}
		return visit(worker, lo, block)
	})
}

// Matrix gives all the rows at once. They must not be changed.
func (r Rows) Matrix(ctx context.Context) (dense.Matrix, error) {
	if r.fill == nil {
		return r.held, nil
	}
	m := dense.New(r.Len, r.Width)
	return m, blocks(ctx, r.Len, r.Width, func(ctx context.Context, _, lo, hi int) error {
		return r.fill(ctx, lo, hi, m.Slice(lo, hi))
	})
}

// Hold computes the rows once and keeps them, if they take at most the given number of bytes.
func (r Rows) Hold(ctx context.Context, bytes float64) (Rows, error) {
	if 8*float64(r.Len)*float64(r.Width) > bytes {
		return r, nil
	}
	m, err := r.Matrix(ctx)
	return Held(m), err
}

// Model is an affine map from a case's row to its outputs.
type Model struct {
	// Weights has a row for each output.
	Weights dense.Matrix
	// Offset is added to the outputs. Nil means zero.
	Offset []float64
}

// Outputs is the model's outputs for each of the rows, computed at each reading.
func (m Model) Outputs(rows Rows) Rows {
	buffers := sync.Pool{New: func() any { return new(dense.Matrix) }}
	size := blockRows(rows.Width)
	return Replayed(rows.Len, m.Weights.Rows, func(ctx context.Context, lo, hi int, dst dense.Matrix) error {
		buffer := buffers.Get().(*dense.Matrix)
		defer buffers.Put(buffer)
		for from := lo; from < hi; from += size {
			to := min(hi, from+size)
			block, err := rows.Block(ctx, from, to, buffer)
			if err != nil {
				return err
			}
			m.apply(block, dst.Slice(from-lo, to-lo))
		}
		return nil
	})
}

// Predict is the model's outputs for each of the rows.
func (m Model) Predict(ctx context.Context, rows Rows) (dense.Matrix, error) {
	outputs := dense.New(rows.Len, m.Weights.Rows)
	return outputs, rows.Each(ctx, func(_, lo int, block dense.Matrix) error {
		m.apply(block, outputs.Slice(lo, lo+block.Rows))
		return nil
	})
}

func (m Model) apply(block, dst dense.Matrix) {
	dense.Gemm(blas.NoTrans, blas.Trans, 1, block, m.Weights, 0, dst)
	addToRows(dst, 1, m.Offset)
}

// After is the model that applies first and then m.
func (m Model) After(first Model) Model {
	both := Model{Weights: product(blas.NoTrans, blas.NoTrans, m.Weights, first.Weights), Offset: m.Offset}
	if first.Offset != nil {
		both.Offset = make([]float64, m.Weights.Rows)
		m.apply(asRow(first.Offset), asRow(both.Offset))
	}
	return both
}
