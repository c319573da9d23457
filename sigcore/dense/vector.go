package dense

import (
	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/work"
)

// Dot is Σ a[i]·b[i]. b is at least as long as a.
func Dot(a, b []float64) float64 { return kernel.dot(a, b[:len(a):len(b)]) }

// Axpy adds alpha·x to y, which is at least as long as x.
func Axpy(alpha float64, x, y []float64) { kernel.axpy(alpha, x, y[:len(x):len(y)]) }

// bandValues is how much of a matrix is worth a core's waking, where each value is used once.
const bandValues = 1 << 17

// MulVec sets y = op(a)·x. The vectors are at least as long as a needs, and do not overlap.
func MulVec(t blas.Transpose, a Matrix, x, y []float64) {
	op := operandOf(t, a)
	x, y = x[:op.cols:len(x)], y[:op.rows:len(y)]
	clear(y)
	if a.Rows == 0 || a.Cols == 0 {
		return
	}
	band := evenly(a.Rows, max(bandValues/a.Cols, 64), 4)
	bands := ceilDiv(a.Rows, band)
	switch {
	case bands == 1 && t == blas.NoTrans:
		addDots(a, x, y)
	case bands == 1:
		addRows(a, x, y)
	default:
		mulBands(t, a, x, y, band)
	}
}

func mulBands(t blas.Transpose, a Matrix, x, y []float64, band int) {
	bands := ceilDiv(a.Rows, band)
	rows := func(i int) Matrix { return a.Slice(i*band, min(a.Rows, (i+1)*band)) }
	if t == blas.NoTrans {
		work.Must(bands, func(_, i int) { addDots(rows(i), x, y[i*band:]) })
	} else {
		sumParts(bands, y, func(i int, sum []float64) { addRows(rows(i), x[i*band:], sum) })
	}
}

// sumParts lets each part add to zeros of its own, in parallel, and adds those to y in order.
func sumParts(parts int, y []float64, add func(part int, sum []float64)) {
	stride := roundUp(len(y), line)
	room := borrow(parts * stride)
	defer room.release()
	sums := Over(room.values, parts, stride).Columns(0, len(y))
	work.Must(parts, func(_, i int) {
		clear(sums.Row(i))
		add(i, sums.Row(i))
	})
	for i := range parts {
		Axpy(1, sums.Row(i), y)
	}
}

// addDots adds a·x to y.
func addDots(a Matrix, x, y []float64) {
	i := 0
	for ; i+4 <= a.Rows; i += 4 {
		kernel.dot4(a.Data[i*a.Stride:], a.Stride, a.Cols, x, y[i:i+4])
	}
	for ; i < a.Rows; i++ {
		y[i] += Dot(a.Row(i), x)
	}
}

// addRows adds aᵀ·weights to y.
func addRows(a Matrix, weights, y []float64) {
	i := 0
	for ; i+4 <= a.Rows; i += 4 {
		kernel.axpy4(a.Data[i*a.Stride:], a.Stride, a.Cols, weights[i:i+4], y)
	}
	for ; i < a.Rows; i++ {
		Axpy(weights[i], a.Row(i), y)
	}
}

// scaled is beta·x, and 0 for beta = 0 even where x is not finite.
func scaled(beta, x float64) float64 {
	if beta == 0 {
		return 0
	}
	return beta * x
}
