package dense

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// tridiagonal is a symmetric matrix in which off[i] joins rows i and i+1.
type tridiagonal struct{ diagonal, off []float64 }

const (
	panelReflectors = 32
	// From sharedOrder on, the product with a vector is bound by memory, and more cores fetch more.
	sharedOrder = 1000
	sharedParts = 4
)

// reduction is Householder's reduction under way, blocked as by Dongarra, Hammarling and
// Sorensen (1989). What remains to be reduced is u + uᵀ − Σ (v·wᵀ + w·vᵀ).
type reduction struct {
	n int
	// u is the upper triangle with its diagonal halved, and zeros below and beyond it. So the
	// kernels can run over whole cache lines, with no special case for the diagonal.
	u Matrix
	// pending holds the rows v₀, w₀, v₁, w₁, … that u has not yet been updated with.
	pending, swapped Matrix
	count            int
	weights          []float64
}

// tridiagonalise finds t = qᵀaq in 4n³/3 operations, or fewer where a's rank is low.
// a is the upper triangle of order n, padded with zeros to fours of rows and whole cache lines.
// It becomes q's storage.
func tridiagonalise(ctx context.Context, a Matrix, n int) (t tridiagonal, q reflectors, err error) {
	rows := 2 * panelReflectors
	room := borrow(2*rows*a.Stride + rows)
	defer room.release()
	both := Over(room.values, 2*rows, a.Stride)
	r := reduction{n: n, u: a, pending: both.Slice(0, rows), swapped: both.Slice(rows, 2*rows), weights: room.values[len(both.Data):][:rows]}
	r.scaleDiagonal(0, 0.5)

	t = tridiagonal{make([]float64, n), make([]float64, n)}
	norm := 0.5 // never above ‖a‖₂, unless a is 0
	for j := range n {
		row := r.finishRow(j)
		t.diagonal[j] = row[0]
		if j == n-1 {
			break
		}
		t.off[j] = row[1]
		norm = max(norm, math.Abs(row[0]))
		// A tail that is smaller than the rounding errors of a reflector needs none.
		tail := Dot(row[2:], row[2:])
		if math.Sqrt(tail) <= epsilon/2*norm {
			continue
		}
		t.off[j] = -math.Copysign(math.Sqrt(row[1]*row[1]+tail), row[1])
		norm = max(norm, math.Abs(t.off[j]))
		tau := (t.off[j] - row[1]) / t.off[j]
		v := r.pending.Row(r.count)
		clear(v)
		v[j+1] = 1
		Axpy(1/(row[1]-t.off[j]), row[2:], v[j+2:])
		r.reflect(j+1, tau)
		copy(a.Row(len(q.tau)), v)
		q.tau, q.start = append(q.tau, tau), append(q.start, j+1)
		if r.count == rows {
			if err := ctx.Err(); err != nil {
				return t, q, err
			}
			r.flush(j + 1)
		}
	}
	q.v = a.Slice(0, len(q.tau)).Columns(0, n)
	return t, q, nil
}

func (r *reduction) scaleDiagonal(from int, factor float64) {
	for i := from; i < r.n; i++ {
		r.u.Data[i*r.u.Stride+i] *= factor
	}
}

// finishRow brings row j up to date, and returns it from the diagonal on.
func (r *reduction) finishRow(j int) []float64 {
	row := r.u.Row(j)
	row[j] *= 2
	for i := range r.count {
		r.weights[i] = -r.pending.At(i^1, j)
	}
	lo := j &^ (line - 1)
	addRows(r.pendingFrom(lo), r.weights, row[lo:])
	return row[j:r.n]
}

func (r *reduction) pendingFrom(column int) Matrix {
	return r.pending.Slice(0, r.count).Columns(column, roundUp(r.n, line))
}

// reflect applies I − tau·v·vᵀ from both sides, for the v in the next pending row, which is
// zero before start. It does so by adding its w = p − (tau/2)(pᵀv)v, where p = tau·A·v.
func (r *reduction) reflect(start int, tau float64) {
	v, w := r.pending.Row(r.count), r.pending.Row(r.count+1)
	clear(w)
	r.multiply(start, v, w)

	lo, weights := start&^(line-1), r.weights[:r.count]
	pending := r.pendingFrom(lo)
	clear(weights)
	addDots(pending, v[lo:], weights)
	for i := 0; i < r.count; i += 2 {
		weights[i], weights[i+1] = -weights[i+1], -weights[i]
	}
	addRows(pending, weights, w[lo:])

	clear(w[lo:start])
	v, w = v[start:r.n], w[start:r.n]
	floats.Scale(tau, w)
	Axpy(-tau/2*Dot(w, v), v, w)
	r.count += 2
}

// multiply adds (u + uᵀ)·v to w, reading u once. It leaves w arbitrary before start.
func (r *reduction) multiply(start int, v, w []float64) {
	if r.n-start < sharedOrder {
		r.multiplyPart(start, 0, 1, v, w)
		return
	}
	sumParts(sharedParts, w, func(part int, sum []float64) { r.multiplyPart(start, part, sharedParts, v, sum) })
}

// multiplyPart takes one in every parts fours of rows. Successive reflectors run in opposite
// directions, so each begins with what is still in the cache.
func (r *reduction) multiplyPart(start, part, parts int, v, w []float64) {
	first, end := start&^3, roundUp(r.n, line)
	for passed := 4 * part; first+passed < r.u.Rows; passed += 4 * parts {
		i := first + passed
		if start%2 == 0 {
			i = r.u.Rows - 4 - passed
		}
		lo := i &^ (line - 1)
		kernel.dotAxpy4(r.u.Data[i*r.u.Stride+lo:], r.u.Stride, end-lo, v[lo:], w[i:], v[i:], w[lo:])
	}
}

// flush applies the pending updates to u from row and column start on.
func (r *reduction) flush(start int) {
	for i := range r.count {
		copy(r.swapped.Row(i)[start:], r.pending.Row(i ^ 1)[start:])
	}
	r.scaleDiagonal(start, 2)
	addUpper(-1, r.pending.Columns(start, r.n), r.swapped.Columns(start, r.n), r.u.Slice(start, r.n).Columns(start, r.n))
	r.scaleDiagonal(start, 0.5)
	r.count = 0
}
