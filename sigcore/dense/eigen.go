package dense

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/work"
)

// ErrNotFinite is Eigen's error for a matrix with NaN or ±Inf in it, or with an eigenvalue that overflows.
var ErrNotFinite = errors.New("the matrix or one of its eigenvalues is not finite")

const (
	epsilon = 0x1p-52
	// negligible values, beside a largest of about 1, become 0 before they can breed slow subnormals.
	negligible = 0x1p-200
)

// Eigen decomposes the symmetric matrix whose upper triangle is in a, which it does not change.
// The values fall, and row j of vectors is the unit eigenvector of value j.
//
// Errors are a small multiple of 2⁻⁵² times the largest eigenvalue, so values below that are
// noise and may be negative. Order n takes at most 5n³ operations and three n × n matrices.
func Eigen(ctx context.Context, a Matrix) (values []float64, vectors Matrix, err error) {
	n := a.Rows
	if a.Cols != n {
		panic(shapeMismatch)
	}
	// An odd number of cache lines in a row spreads each column over the whole cache.
	rows, stride := roundUp(n, 4), (ceilDiv(n, line)|1)*line
	first, second := borrow(rows*stride), borrow(rows*stride)
	defer first.release()
	defer second.release()
	reduced, spare := Over(first.values, rows, stride), Over(second.values, n, stride)

	exponent, err := normalise(reduced, a)
	if err != nil {
		return nil, Matrix{}, err
	}
	t, q, err := tridiagonalise(ctx, reduced, n)
	if err != nil {
		return nil, Matrix{}, err
	}
	vectors = New(n, n)
	if values, err = t.eigen(ctx, vectors, spare.Columns(0, n)); err != nil {
		return nil, Matrix{}, err
	}
	if err := q.apply(ctx, vectors, spare.Columns(0, n)); err != nil {
		return nil, Matrix{}, err
	}
	for i, value := range values {
		if values[i] = math.Ldexp(value, exponent); math.IsInf(values[i], 0) {
			return nil, Matrix{}, ErrNotFinite
		}
	}
	return values, vectors, nil
}

// normalise fills dst with zeros and a's upper triangle over 2^exponent, which brings the largest value near 1.
func normalise(dst, a Matrix) (exponent int, err error) {
	// Without their signs, floats order as their bits do, with Inf and NaN on top.
	var largest uint64
	for i := range a.Rows {
		for _, x := range a.Row(i)[i:] {
			largest = max(largest, math.Float64bits(x)<<1)
		}
	}
	size := math.Float64frombits(largest >> 1)
	if math.IsNaN(size) || math.IsInf(size, 0) {
		return 0, ErrNotFinite
	}
	_, exponent = math.Frexp(size)
	// 2^-exponent itself can overflow.
	half, rest := math.Ldexp(1, -exponent/2), math.Ldexp(1, exponent/2-exponent)
	clear(dst.Data)
	for i := range a.Rows {
		row := dst.Row(i)[i:]
		for j, x := range a.Row(i)[i:] {
			if x = x * half * rest; math.Abs(x) > negligible {
				row[j] = x
			}
		}
	}
	return exponent, nil
}

// addUpper adds alpha·aᵀb to the upper triangle of c.
func addUpper(alpha float64, a, b, c Matrix) {
	p := product{a: operandOf(blas.Trans, a), b: operandOf(blas.NoTrans, b), c: operandOf(blas.NoTrans, c), alpha: alpha, beta: 1, upper: true}
	p.run()
}

const (
	sharedEigen = 100 // the order from which a stage is worth waking another core for
	bandRows    = 256
)

// bandOf is the number of rows, out of n, that make one task. Large n gets an even number of tasks.
func bandOf(n int) int {
	if n < sharedEigen {
		return n
	}
	return roundUp(ceilDiv(n, 2*ceilDiv(n, 2*bandRows)), line)
}

// eachIf is work.Each for a large job, and a plain loop for a small one.
func eachIf(ctx context.Context, large bool, n int, do func(i int) error) error {
	if large {
		return work.Each(ctx, n, func(_, i int) error { return do(i) })
	}
	for i := range n {
		if err := do(i); err != nil {
			return err
		}
	}
	return nil
}
