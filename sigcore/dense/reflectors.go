package dense

import (
	"context"

	"gonum.org/v1/gonum/blas"
)

// reflectors is the orthogonal matrix H₀·H₁·…, where Hᵢ = I − tau[i]·vᵢ·vᵢᵀ and row i of v is
// zero before start[i].
type reflectors struct {
	v     Matrix
	tau   []float64
	start []int
}

const largestGroup = 96

// apply replaces each row x of z by q·x, in up to 2n³ operations. It uses y, as large as z, for scratch.
//
// A group of reflectors, last first, is I − vᵀy (Bischof and Van Loan, 1987), which makes the
// work two matrix products.
func (q reflectors) apply(ctx context.Context, z, y Matrix) error {
	if len(q.tau) == 0 {
		return nil
	}
	n := z.Cols
	size := min(largestGroup, roundUp(ceilDiv(n, 8), tileVectors*line))
	groups := ceilDiv(len(q.tau), size)
	group := func(m Matrix, g int) Matrix {
		return m.Slice(g*size, min(len(q.tau), (g+1)*size)).Columns(q.start[g*size], n)
	}
	err := eachIf(ctx, n >= sharedEigen, groups, func(g int) error {
		accumulate(group(q.v, g), q.tau[g*size:], group(y, g))
		return nil
	})
	if err != nil {
		return err
	}
	band := bandOf(n)
	return eachIf(ctx, n >= sharedEigen, ceilDiv(n, band), func(i int) error {
		rows := z.Slice(i*band, min(n, (i+1)*band))
		room := borrow(rows.Rows * size)
		defer room.release()
		for g := groups - 1; g >= 0 && ctx.Err() == nil; g-- {
			v, part := group(q.v, g), rows.Columns(q.start[g*size], n)
			w := Over(room.values, rows.Rows, v.Rows)
			Gemm(blas.NoTrans, blas.Trans, 1, part, v, 0, w)
			Gemm(blas.NoTrans, blas.NoTrans, -1, w, group(y, g), 1, part)
		}
		return ctx.Err()
	})
}

// accumulate sets y = l·v, for the lower triangle l that gives yᵢ = tauᵢ·(vᵢ − Σ_{j<i} (vᵢ·vⱼ)·yⱼ).
func accumulate(v Matrix, tau []float64, y Matrix) {
	k := v.Rows
	room := borrow(2 * k * k)
	defer room.release()
	gram, l := Over(room.values, k, k), Over(room.values[k*k:], k, k)
	Syrk(blas.NoTrans, -1, v, 0, gram)
	Mirror(gram)
	clear(l.Data)
	for i := range k {
		weights := gram.Row(i)[:i]
		for j := range weights {
			weights[j] *= tau[i]
		}
		addRows(l.Slice(0, i).Columns(0, i), weights, l.Row(i))
		l.Row(i)[i] = tau[i]
	}
	Gemm(blas.NoTrans, blas.NoTrans, 1, l, v, 0, y)
}
