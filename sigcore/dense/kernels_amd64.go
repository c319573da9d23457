//go:build !purego

package dense

import "siglab/sigcore/internal/simd"

func kernelsFor(level simd.Level) *kernels {
	return [...]*kernels{simd.Portable: &portable, simd.AVX2: &avx2, simd.AVX512: &avx512}[level]
}

var avx2 = kernels{
	height: 4, tile: [...]tileFunc{tile1AVX2, tile2AVX2, tile3AVX2},
	copyRows: copyRowsAVX2, transpose4: transpose4AVX2,
	dot: dotAVX2, axpy: axpyAVX2, dot4: dot4AVX2, axpy4: axpy4AVX2, dotAxpy4: dotAxpy4AVX2,
	poleSums: poleSumsAVX2, poleProduct: poleProductAVX2, poleQuotient: poleQuotientAVX2,
}

var avx512 = kernels{
	height: 8, tile: [...]tileFunc{tile1AVX512, tile2AVX512, tile3AVX512},
	copyRows: copyRowsAVX512, transpose4: transpose4AVX2,
	dot: dotAVX512, axpy: axpyAVX512, dot4: dot4AVX512, axpy4: axpy4AVX512, dotAxpy4: dotAxpy4AVX512,
	poleSums: poleSumsAVX512, poleProduct: poleProductAVX512, poleQuotient: poleQuotientAVX512,
}
