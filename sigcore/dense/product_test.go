package dense

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"siglab/sigcore/internal/simd"
)

var transposes = []blas.Transpose{blas.NoTrans, blas.Trans}

// eachLevel runs a test or a benchmark on every instruction set of this machine.
func eachLevel[T interface{ Run(string, func(T)) bool }](t T, run func(T)) {
	defer func(best *kernels) { kernel = best }(kernel)
	for _, level := range simd.Available() {
		kernel = kernelsFor(level)
		t.Run(level.String(), run)
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func random(r *rand.Rand, rows, cols int) Matrix {
	m := New(rows, cols)
	for i := range m.Data {
		m.Data[i] = 2*r.Float64() - 1
	}
	return m
}

// fenced is a random m with op(m) rows × cols. Between its rows lies NaN, which shows a stray read or write.
func fenced(r *rand.Rand, t blas.Transpose, rows, cols int) Matrix {
	m := stored(t, rows, cols, nil, 0)
	m.Stride = m.Cols + r.IntN(3)
	m.Data = slices.Repeat([]float64{math.NaN()}, m.Rows*m.Stride)
	m.CopyFrom(random(r, m.Rows, m.Cols))
	return m
}

func opAt(t blas.Transpose, m Matrix, i, j int) float64 {
	if t == blas.Trans {
		i, j = j, i
	}
	return m.At(i, j)
}

func near(t *testing.T, got, want []float64, tolerance float64, what ...any) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) && !(math.IsNaN(got[i]) && math.IsNaN(want[i])) {
			t.Fatalf("%v: value %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

// shapes are m, n, k: many small ones, and some that cross each limit of blocking and sharing.
func shapes(r *rand.Rand) [][3]int {
	all := [][3]int{{67, 211, 259}, {205, 29, 401}, {9, 5, 4200}, {530, 1, 301}, {1, 530, 301}, {19, 801, 7}}
	for range 60 {
		all = append(all, [3]int{r.IntN(35), r.IntN(55), r.IntN(20)}, [3]int{r.IntN(3), r.IntN(3), r.IntN(3)})
	}
	return all
}

// checkProduct compares multiply with the definition, on all of c's storage.
func checkProduct(t *testing.T, r *rand.Rand, ta, tb blas.Transpose, a, b Matrix, upper bool, multiply func(alpha, beta float64, c Matrix)) {
	t.Helper()
	m, n, k := operandOf(ta, a).rows, operandOf(tb, b).cols, operandOf(ta, a).cols
	alpha, beta := []float64{1, -0.7}[r.IntN(2)], []float64{0, 1, 0.3}[r.IntN(3)]
	c := fenced(r, blas.NoTrans, m, n)
	want := slices.Clone(c.Data)
	for i := range m {
		for j := range n {
			if upper && j < i {
				continue
			}
			sum := 0.0
			for s := range k {
				sum += opAt(ta, a, i, s) * opAt(tb, b, s, j)
			}
			want[i*c.Stride+j] = alpha*sum + beta*c.At(i, j)
			if beta == 0 {
				c.Row(i)[j] = math.NaN()
			}
		}
	}
	multiply(alpha, beta, c)
	near(t, c.Data, want, 1e-14*float64(k+1), string(ta), string(tb), m, n, k, alpha, beta)
}

func TestProductsMatchTheirDefinitions(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		r := seeded()
		for _, s := range shapes(r) {
			for i, ta := range transposes {
				a := fenced(r, ta, s[0], s[2])
				for _, tb := range transposes {
					b := fenced(r, tb, s[2], s[1])
					checkProduct(t, r, ta, tb, a, b, false, func(alpha, beta float64, c Matrix) { Gemm(ta, tb, alpha, a, b, beta, c) })
				}
				if s[0] < 500 {
					checkProduct(t, r, ta, transposes[1-i], a, a, true, func(alpha, beta float64, c Matrix) { Syrk(ta, alpha, a, beta, c) })
				}
			}
		}
	})
}

func TestVectorsMatchTheirDefinitions(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		r := seeded()
		for n := range 75 {
			x, y := random(r, 1, n).Data, random(r, 1, n+2).Data
			product, sum := 0.0, slices.Clone(y)
			for i := range x {
				product += x[i] * y[i]
				sum[i] += 0.3 * x[i]
			}
			near(t, []float64{Dot(x, y)}, []float64{product}, 1e-14, "dot", n)
			Axpy(0.3, x, y)
			near(t, y, sum, 1e-15, "axpy", n)

			for _, op := range transposes {
				a := fenced(r, op, r.IntN(n+1), n)
				want := slices.Clone(y)
				for i := range operandOf(op, a).rows {
					want[i] = 0
					for j := range x {
						want[i] += opAt(op, a, i, j) * x[j]
					}
				}
				MulVec(op, a, x, y)
				near(t, y, want, 1e-14, "mulvec", string(op), a.Rows, a.Cols)
			}
		}
	})
}

func TestMirror(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		for n := range 55 {
			m := fenced(seeded(), blas.NoTrans, n, n)
			want := slices.Clone(m.Data)
			for i := range n {
				for j := range i {
					want[i*m.Stride+j] = m.At(j, i)
				}
			}
			Mirror(m)
			near(t, m.Data, want, 0, n)
		}
	})
}

// sameOnAnyCores fails unless compute gives the same bits on 1, 2 and 7 cores.
func sameOnAnyCores(t *testing.T, compute func() []float64) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := compute()
	for _, cores := range []int{2, 7} {
		runtime.GOMAXPROCS(cores)
		near(t, compute(), want, 0, cores, "cores")
	}
}

func TestProductsAreTheSameOnAnyCores(t *testing.T) {
	eachLevel(t, func(t *testing.T) {
		a := random(seeded(), 701, 333)
		sameOnAnyCores(t, func() []float64 {
			c := random(seeded(), 333, 333)
			Syrk(blas.Trans, 0.7, a, 0.3, c)
			Syrk(blas.NoTrans, 0.7, a.Slice(0, 333), 0.3, c)
			for _, n := range []int{1, 13, 130} {
				Gemm(blas.Trans, blas.NoTrans, 0.7, a, a.Columns(0, n), 0.3, c.Columns(0, n))
			}
			return c.Data
		})
	})
}

func TestWrongShapesPanicBeforeAKernelRuns(t *testing.T) {
	short := Matrix{Rows: 9, Cols: 9, Stride: 9, Data: make([]float64, 80)}
	for name, call := range map[string]func(){
		"inner":   func() { Gemm(blas.NoTrans, blas.NoTrans, 1, New(2, 3), New(4, 2), 0, New(2, 2)) },
		"storage": func() { Syrk(blas.Trans, 1, short, 0, New(9, 9)) },
		"mirror":  func() { Mirror(New(3, 2)) },
		"vector":  func() { MulVec(blas.NoTrans, New(4, 4), make([]float64, 3, 4), make([]float64, 4)) },
		"dot":     func() { Dot(make([]float64, 4), make([]float64, 3, 4)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

func TestGonumFactorisesOnBLAS(t *testing.T) {
	defer blas64.Use(blas64.Implementation())
	factor := func(implementation blas.Float64) []float64 {
		blas64.Use(implementation)
		var gram mat.SymDense
		gram.SymOuterK(1, mat.NewDense(150, 400, random(seeded(), 150, 400).Data))
		var cholesky mat.Cholesky
		if !cholesky.Factorize(&gram) {
			t.Fatal("not positive definite")
		}
		return mat.DenseCopyOf(cholesky.RawU()).RawMatrix().Data
	}
	near(t, factor(BLAS{}), factor(gonum.Implementation{}), 1e-12)
}
