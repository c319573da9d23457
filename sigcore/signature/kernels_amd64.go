//go:build amd64 && !purego

package signature

import "siglab/sigcore/internal/simd"

func kernelsFor(level simd.Level) kernels {
	switch level {
	case simd.AVX512:
		return kernels{level.Lanes(), 32, hornerAVX512, combineAVX512, gatherAVX512, differencesAVX512,
			scatterAVX512, placeAVX512, squaresAVX512, dilateAVX512, equaliseAVX512}
	case simd.AVX2:
		return kernels{level.Lanes(), 16, hornerAVX2, combineAVX2, gatherAVX2, differencesAVX2,
			scatterAVX2, placeAVX2, squaresAVX2, dilateAVX2, equaliseAVX2}
	}
	return portableKernels()
}

func hornerAVX2(ops []op, state tensor, streams []float64, ahead []*float64, channels, steps int, fresh bool)
func combineAVX2(sums []sum, pairs []pair, dst, x, y tensor, width int)
func gatherAVX2(dst []float64, sources [][]float64, count int)
func differencesAVX2(streams, points, gains []float64, spacing, steps int)
func scatterAVX2(dst []float64, starts []int, terms, factors tensor, levels []uint8)
func placeAVX2(dst, values []float64, origin, gain float64)
func squaresAVX2(dst, terms tensor, weights []float64, channels, width int)
func dilateAVX2(factors, squares tensor, scales []float64, width int)
func equaliseAVX2(factors, squares tensor, scales []float64, width int)

func hornerAVX512(ops []op, state tensor, streams []float64, ahead []*float64, channels, steps int, fresh bool)
func combineAVX512(sums []sum, pairs []pair, dst, x, y tensor, width int)
func gatherAVX512(dst []float64, sources [][]float64, count int)
func differencesAVX512(streams, points, gains []float64, spacing, steps int)
func scatterAVX512(dst []float64, starts []int, terms, factors tensor, levels []uint8)
func placeAVX512(dst, values []float64, origin, gain float64)
func squaresAVX512(dst, terms tensor, weights []float64, channels, width int)
func dilateAVX512(factors, squares tensor, scales []float64, width int)
func equaliseAVX512(factors, squares tensor, scales []float64, width int)
