package dense

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func gramOf(x Matrix) Matrix {
	g := New(x.Rows, x.Rows)
	Syrk(blas.NoTrans, 1, x, 0, g)
	Mirror(g)
	return g
}

// symmetric has f(i, j) at i ≤ j.
func symmetric(n int, f func(i, j int) float64) Matrix {
	m := New(n, n)
	for i := range n {
		for j := i; j < n; j++ {
			m.Row(i)[j] = f(i, j)
		}
	}
	Mirror(m)
	return m
}

func banded(n int, diagonal, off func(i int) float64) Matrix {
	return symmetric(n, func(i, j int) float64 {
		switch j - i {
		case 0:
			return diagonal(i)
		case 1:
			return off(i)
		}
		return 0
	})
}

// withSpectrum hides the given eigenvalues behind three random reflections.
func withSpectrum(r *rand.Rand, n int, value func(i int) float64) Matrix {
	x := banded(n, func(i int) float64 { return math.Sqrt(value(i)) }, constant(0))
	for range 3 {
		v, w := random(r, n, 1), New(1, n)
		Gemm(blas.Trans, blas.NoTrans, 1, v, x, 0, w)
		Gemm(blas.NoTrans, blas.NoTrans, -2/Dot(v.Data, v.Data), v, w, 1, x)
	}
	return gramOf(x)
}

func constant(x float64) func(int) float64 { return func(int) float64 { return x } }

func scaledRows(x Matrix, factor func(i int) float64) Matrix {
	for i := range x.Rows {
		floats.Scale(factor(i), x.Row(i))
	}
	return x
}

func hardMatrices(r *rand.Rand, n int) map[string]Matrix {
	decades := func(span float64) func(int) float64 {
		return func(i int) float64 { return math.Pow(10, -span*float64(i)/float64(n)) }
	}
	few := gramOf(random(r, 7, 7))
	return map[string]Matrix{
		"indefinite":    symmetric(n, func(_, _ int) float64 { return r.NormFloat64() }),
		"full rank":     gramOf(random(r, n, n)),
		"low rank":      gramOf(random(r, n, n/5+1)),
		"zero":          New(n, n),
		"ones":          symmetric(n, func(_, _ int) float64 { return 1 }),
		"identity":      banded(n, constant(1), constant(0)),
		"hilbert":       symmetric(n, func(i, j int) float64 { return 1 / float64(i+j+1) }),
		"repeated rows": symmetric(n, func(i, j int) float64 { return few.At(i%7, j%7) }),
		"zero rows":     gramOf(scaledRows(random(r, n, n), func(i int) float64 { return float64(i % 3) })),
		"graded rows":   gramOf(scaledRows(random(r, n, n), decades(8))),
		"rising rows":   gramOf(scaledRows(random(r, n, n), decades(-8))),
		"wild rows":     gramOf(scaledRows(random(r, n, n), func(int) float64 { return math.Pow(10, 150*r.Float64()-75) })),
		"huge":          gramOf(scaledRows(random(r, n, n), constant(1e150))),
		"tiny":          gramOf(scaledRows(random(r, n, n), constant(1e-150))),
		"graded values": withSpectrum(r, n, decades(16)),
		"clusters":      withSpectrum(r, n, func(i int) float64 { return float64(i%3) + 1e-14*r.Float64() }),
		"laplacian":     banded(n, constant(2), constant(-1)),
		"near identity": banded(n, constant(1), constant(3e-15)),
		"wilkinson":     banded(n, func(i int) float64 { return math.Abs(float64(i - n/2)) }, constant(1)),
		"glued": banded(n, func(i int) float64 { return math.Abs(float64(i%21 - 10)) },
			func(i int) float64 { return []float64{1e-8, 1}[min(1, (i+1)%21)] }),
	}
}

// eigenErrors are the largest entries of V·Vᵀ − I and of (V·A − Λ·V)/‖A‖₂, in units of epsilon.
func eigenErrors(a Matrix, values []float64, vectors Matrix) (orthogonality, residual float64) {
	n := a.Rows
	norm := max(floats.Norm(values, math.Inf(1)), math.SmallestNonzeroFloat64)
	gram, image := gramOf(vectors), New(n, n)
	Gemm(blas.NoTrans, blas.NoTrans, 1, vectors, a, 0, image)
	for i := range n {
		for j := range n {
			if i == j {
				gram.Row(i)[i]--
			}
			orthogonality = max(orthogonality, math.Abs(gram.At(i, j)))
			residual = max(residual, math.Abs(image.At(i, j)-values[i]*vectors.At(i, j))/norm)
		}
	}
	return orthogonality / epsilon, residual / epsilon
}

func TestEigenDecomposesHardMatrices(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for _, n := range []int{0, 1, 2, 3, 4, 5, 8, 17, 33, 64, 131} {
			for name, a := range hardMatrices(seeded(), n) {
				upper := fenced(seeded(), blas.NoTrans, n, n)
				for i := range n {
					floats.AddConst(math.NaN(), upper.Row(i))
					copy(upper.Row(i)[i:], a.Row(i)[i:])
				}
				values, vectors, err := Eigen(t.Context(), upper)
				if err != nil {
					t.Fatal(name, n, err)
				}
				orthogonality, residual := eigenErrors(a, values, vectors)
				if limit := 8 + float64(n)/2; !(orthogonality <= limit && residual <= limit) {
					t.Errorf("%s, order %d: orthogonality %.1f eps, residual %.1f eps", name, n, orthogonality, residual)
				}
				if slices.Reverse(values); !slices.IsSorted(values) {
					t.Errorf("%s, order %d: the values do not fall", name, n)
				}
			}
		}
	})
}

func TestEigenvaluesMatchGonum(t *testing.T) {
	const n = 90
	for name, a := range hardMatrices(seeded(), n) {
		var reference mat.EigenSym
		values, _, err := Eigen(t.Context(), a)
		if err != nil || !reference.Factorize(mat.NewSymDense(n, a.Data), true) {
			t.Fatal(name, err)
		}
		slices.Reverse(values)
		near(t, values, reference.Values(nil), n*epsilon*floats.Norm(values, math.Inf(1)), name)
	}
}

func TestLargeEigenIsRightAndTheSameOnAnyCores(t *testing.T) {
	a := gramOf(random(seeded(), sharedOrder+21, 250))
	sameOnAnyCores(t, func() []float64 {
		values, vectors, err := Eigen(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		if orthogonality, residual := eigenErrors(a, values, vectors); !(orthogonality < 100 && residual < 100) {
			t.Errorf("orthogonality %.1f eps, residual %.1f eps", orthogonality, residual)
		}
		return append(values, vectors.Data...)
	})
}

func TestEigenAtTheEndsOfTheRange(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64} {
		a := Over([]float64{1, 0, 0, 0, bad, bad, 0, bad, bad}, 3, 3)
		if _, _, err := Eigen(t.Context(), a); !errors.Is(err, ErrNotFinite) {
			t.Errorf("%g: error %v", bad, err)
		}
	}
	for _, x := range []float64{math.SmallestNonzeroFloat64, math.MaxFloat64 / 4} {
		values, _, err := Eigen(t.Context(), Over([]float64{2 * x, x, x, 2 * x}, 2, 2))
		if err != nil {
			t.Fatal(x, err)
		}
		near(t, values, []float64{3 * x, x}, 8*epsilon*x, x)
	}
}

// fuse is a context that ends once it has been asked a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestEigenStopsAtEveryCheck(t *testing.T) {
	a := gramOf(random(seeded(), 210, 210))
	for checks := int64(0); ; checks++ {
		ctx := &fuse{Context: t.Context()}
		ctx.left.Store(checks)
		_, _, err := Eigen(ctx, a)
		if ctx.left.Load() >= 0 {
			if err != nil || checks < 20 {
				t.Errorf("finished after %d checks with error %v", checks, err)
			}
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped at check %d with error %v", checks, err)
		}
	}
}

func BenchmarkEigen(b *testing.B) {
	eachLevel(b, func(b *testing.B) {
		for _, n := range []int{30, 125, 341, 1000, 2000} {
			for _, rank := range []int{n, n / 5} {
				b.Run(fmt.Sprintf("%d/rank%d", n, rank), func(b *testing.B) {
					a := gramOf(random(seeded(), n, rank))
					for b.Loop() {
						if _, _, err := Eigen(b.Context(), a); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	})
}
