package dense

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// Gemm sets c = alpha·op(a)·op(b) + beta·c. With beta = 0, c's old values are not read.
func Gemm(ta, tb blas.Transpose, alpha float64, a, b Matrix, beta float64, c Matrix) {
	if c.Rows == 0 || c.Cols == 0 {
		return
	}
	a.Stride, b.Stride = max(1, a.Stride), max(1, b.Stride)
	blas64.Gemm(ta, tb, alpha, blas64.General(a), blas64.General(b), beta, blas64.General(c))
}

// Syrk sets the upper triangle of c to alpha·aᵀa + beta·c with blas.Trans, and to
// alpha·aaᵀ + beta·c with blas.NoTrans.
func Syrk(t blas.Transpose, alpha float64, a Matrix, beta float64, c Matrix) {
	blas64.Syrk(t, alpha, blas64.General(a), beta, blas64.Symmetric{N: c.Rows, Stride: c.Stride, Data: c.Data, Uplo: blas.Upper})
}

// Mirror copies the upper triangle of a square matrix into the lower.
func Mirror(m Matrix) {
	for i := range m.Rows {
		for j := range i {
			m.Data[i*m.Stride+j] = m.At(j, i)
		}
	}
}
