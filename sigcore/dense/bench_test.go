package dense

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/blas"
)

func rate(b *testing.B, name string, flops int, prepare func() func()) {
	b.Run(name, func(b *testing.B) {
		run := prepare()
		for b.Loop() {
			run()
		}
		b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
	})
}

// filled is a random m with op(m) rows × cols.
func filled(t blas.Transpose, rows, cols int) Matrix {
	shape := stored(t, rows, cols, nil, 0)
	return random(seeded(), shape.Rows, shape.Cols)
}

func BenchmarkGemm(b *testing.B) {
	const N, T = blas.NoTrans, blas.Trans
	eachLevel(b, func(b *testing.B) {
		for _, s := range []struct {
			ta, tb  blas.Transpose
			m, n, k int
		}{
			{N, N, 8, 8, 8},
			{T, N, 341, 1, 1024}, {T, N, 341, 8, 1024}, {T, N, 341, 24, 1024}, {T, N, 1500, 24, 2048}, {T, N, 256, 96, 1024},
			{N, N, 1024, 1, 341}, {N, N, 1024, 8, 341}, {N, N, 1024, 24, 341}, {N, N, 16000, 8, 250}, {N, N, 1024, 648, 250},
			{N, T, 1024, 125, 125}, {N, T, 1024, 341, 341}, {N, T, 1024, 1024, 1024}, {N, T, 1024, 1500, 1500},
		} {
			rate(b, fmt.Sprintf("%c%c/%dx%dx%d", s.ta, s.tb, s.m, s.n, s.k), 2*s.m*s.n*s.k, func() func() {
				x, y, c := filled(s.ta, s.m, s.k), filled(s.tb, s.k, s.n), New(s.m, s.n)
				return func() { Gemm(s.ta, s.tb, 1, x, y, 0, c) }
			})
		}
	})
}

func BenchmarkSyrk(b *testing.B) {
	eachLevel(b, func(b *testing.B) {
		for t, sizes := range [][][2]int{
			{{40, 10000}, {500, 10000}, {2000, 1000}},
			{{30, 1024}, {125, 1024}, {341, 1024}, {1024, 1024}, {1500, 1024}},
		} {
			for _, s := range sizes {
				rate(b, fmt.Sprintf("%c/%dx%d", transposes[t], s[0], s[1]), s[0]*s[0]*s[1], func() func() {
					a, c := filled(transposes[t], s[0], s[1]), New(s[0], s[0])
					return func() { Syrk(transposes[t], 1, a, 1, c) }
				})
			}
		}
	})
}

func BenchmarkMulVec(b *testing.B) {
	const rows, cols = 16000, 250
	eachLevel(b, func(b *testing.B) {
		for _, t := range transposes {
			rate(b, string(t), 2*rows*cols, func() func() {
				a, x, y := random(seeded(), rows, cols), random(seeded(), 1, rows).Data, make([]float64, rows)
				return func() { MulVec(t, a, x, y) }
			})
		}
	})
}
