package dense

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
)

// Dot is Σ a[i]·b[i]. b is at least as long as a.
func Dot(a, b []float64) float64 { return floats.Dot(a, b[:len(a)]) }

// Axpy adds alpha·x to y, which is at least as long as x.
func Axpy(alpha float64, x, y []float64) { floats.AddScaled(y[:len(x)], alpha, x) }

// MulVec sets y = op(a)·x.
func MulVec(t blas.Transpose, a Matrix, x, y []float64) {
	if t == blas.NoTrans {
		for i := range a.Rows {
			y[i] = Dot(a.Row(i), x)
		}
		return
	}
	clear(y[:a.Cols])
	for i := range a.Rows {
		Axpy(x[i], a.Row(i), y)
	}
}
