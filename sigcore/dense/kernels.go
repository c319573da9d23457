package dense

import "siglab/sigcore/internal/simd"

//go:generate go run -C _asm . -out ../vector_amd64.s -stubs ../vector_amd64.go -pkg dense

// kernels are the inner loops for one instruction set. They check no bounds.
type kernels struct {
	// height is the number of rows in a tile. tile[v-1] is v·height columns wide.
	height int
	tile   [tileVectors]tileFunc

	// copyRows copies a matrix with at least one row.
	copyRows func(dst []float64, dstRow int, src []float64, srcRow, rows, cols int)
	// transpose4 turns four rows into four columns. cols is a positive multiple of 4.
	transpose4 func(dst []float64, dstRow int, src []float64, srcRow, cols int)

	dot  func(a, b []float64) float64
	axpy func(alpha float64, x, y []float64)
	// On four rows a: dot4 adds a·x to dots, axpy4 adds aᵀ·weights to y, and dotAxpy4 does both.
	dot4     func(a []float64, aRow, cols int, x, dots []float64)
	axpy4    func(a []float64, aRow, cols int, weights, y []float64)
	dotAxpy4 func(a []float64, aRow, cols int, x, dots, weights, y []float64)

	// With gap = (pole − origin) − offset: poleSums is Σ z²/gap and Σ z²/gap², poleProduct
	// multiplies z by gap/(pole − other), and poleQuotient sets dst = z/gap.
	poleSums     func(poles, z []float64, origin, offset float64) (value, slope float64)
	poleProduct  func(poles, z []float64, origin, offset, other float64)
	poleQuotient func(poles, z []float64, origin, offset float64, dst []float64)
}

const (
	tileVectors = 3
	line        = 8 // values in a cache line, and the greatest height of a tile
)

// tileFunc sets one tile c = alpha·a·b + beta·c, over k ≥ 1 steps. At step s it reads
// a[i·aRow + s·aStep] and b[j + s·bStep], and may prefetch ahead[s·aheadStep], which need not exist.
type tileFunc func(k int, a []float64, aRow, aStep int, b []float64, bStep int, c []float64, cRow int, alpha, beta float64, ahead []float64, aheadStep int)

var kernel = kernelsFor(simd.Best())
