package dense

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// BLAS is gonum's implementation with this package's matrix products in place of its own.
// After blas64.Use(dense.BLAS{}), gonum's matrices and factorisations run on them.
type BLAS struct{ gonum.Implementation }

// Dgemm is Gemm.
func (BLAS) Dgemm(ta, tb blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	Gemm(ta, tb, alpha, stored(ta, m, k, a, lda), stored(tb, k, n, b, ldb), beta, stored(blas.NoTrans, m, n, c, ldc))
}

// Dsyrk is Syrk for the upper triangle.
func (b BLAS) Dsyrk(half blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if half != blas.Upper {
		b.Implementation.Dsyrk(half, t, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	Syrk(t, alpha, stored(t, n, k, a, lda), beta, stored(blas.NoTrans, n, n, c, ldc))
}

// stored is the matrix m for which op(m) is rows × cols.
func stored(t blas.Transpose, rows, cols int, data []float64, stride int) Matrix {
	if t != blas.NoTrans {
		rows, cols = cols, rows
	}
	return Matrix{Rows: rows, Cols: cols, Stride: stride, Data: data}
}
