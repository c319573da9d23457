package regress

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"siglab/sigcore/dense"
)

func random(seed uint64, rows, cols int) dense.Matrix {
	rng, m := rand.New(rand.NewPCG(seed, 0)), dense.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = 0.3 + rng.NormFloat64()
	}
	return m
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("%s: got %v, want %v", what, got[:min(4, len(got))], want[:min(4, len(want))])
	}
}

// refit solves the normal equations of the listed cases by gonum, and predicts one case.
func refit(x, z dense.Matrix, cases []int, penalty float64, centre bool, at int) []float64 {
	fx, fz, row := pick(x, cases, nil), pick(z, cases, nil), pick(x, []int{at}, nil)
	mean := make([]float64, z.Cols)
	if centre {
		mean = columnMeans(fz)
		addToRows(row, -1, columnMeans(fx))
		addToRows(fx, -1, columnMeans(fx))
		addToRows(fz, -1, mean)
	}
	a := mat.NewDense(fx.Rows, fx.Cols, fx.Data)
	var normal, right, weights, predicted mat.Dense
	normal.Mul(a.T(), a)
	for j := range x.Cols {
		normal.Set(j, j, normal.At(j, j)+penalty)
	}
	right.Mul(a.T(), mat.NewDense(fz.Rows, fz.Cols, fz.Data))
	if err := weights.Solve(&normal, &right); err != nil {
		panic(err)
	}
	predicted.Mul(mat.NewDense(1, x.Cols, row.Data), &weights)
	floats.Add(mean, predicted.RawRowView(0))
	return mean
}

func upTo(n int, keep func(int) bool) (cases []int) {
	for i := range n {
		if keep(i) {
			cases = append(cases, i)
		}
	}
	return cases
}

// inEverySpace runs a check in all three spaces, centred or not, with few features and with many.
func inEverySpace(t *testing.T, layout Layout, check func(t *testing.T, x, fitted, observed dense.Matrix, rows Rows, p *Problem)) {
	n := layout.Scored()
	for _, width := range []int{7, 45} {
		x, fitted, observed := random(1, n+3, width), random(2, n, 3), random(3, n, 3)
		for _, space := range []Space{FeatureSpace, CaseSpace, KernelSpace} {
			for _, centre := range []bool{false, true} {
				t.Run(fmt.Sprint(width, space, centre), func(t *testing.T) {
					rows := Held(x)
					if space == KernelSpace {
						rows = Held(product(blas.NoTrans, blas.Trans, x, x.Slice(0, n)))
					}
					solver := must(NewSolver(rows, Options{Layout: layout, Space: space, Centre: centre}))
					check(t, x, fitted, observed, rows, must(solver.PoseProxy(t.Context(), Held(fitted), Held(observed))))
				})
			}
		}
	}
}

func meanSquaredDistance(a, b dense.Matrix) float64 {
	return math.Pow(floats.Distance(a.Data, b.Data, 2), 2) / float64(len(a.Data))
}

func TestLeaveOneOutEqualsRefits(t *testing.T) {
	const n, lambda = 30, 0.02
	inEverySpace(t, Layout{Train: n}, func(t *testing.T, x, fitted, observed dense.Matrix, rows Rows, p *Problem) {
		filter := Filter{Lambda: lambda}
		predicted := must(must(p.Fit(t.Context(), filter)).Predict(t.Context(), rows))
		all := upTo(n, func(int) bool { return true })
		near(t, "a new case", predicted.Row(n+1), refit(x, fitted, all, n*lambda, p.options.Centre, n+1))

		out, unit := must(p.OutOfSample(t.Context(), filter)), dense.New(n, n)
		for i := range n {
			unit.Row(i)[i] = 1
		}
		for i := range n {
			others := upTo(n, func(j int) bool { return j != i })
			near(t, "a case left out", out.Predicted.Row(i), refit(x, fitted, others, n*lambda, p.options.Centre, i))
			hatRow := refit(x, unit, all, n*lambda, p.options.Centre, i)
			near(t, "the influence", out.Influence[i:i+1], []float64{floats.Dot(hatRow, hatRow)})
		}
		near(t, "the score", must(p.Scores(t.Context(), []Filter{{Lambda: 1}, filter}))[1:], []float64{meanSquaredDistance(out.Predicted, observed)})
	})
}

func TestFoldsEqualRefits(t *testing.T) {
	const n, train, lambda = 40, 29, 0.05
	folds := EvenFolds(n)
	for i := range folds {
		for j := max(0, i-2); j < min(n, i+3); j++ {
			folds[i].Near |= 1 << folds[j].Index
		}
	}
	inEverySpace(t, Layout{Train: train, Folds: folds}, func(t *testing.T, x, fitted, observed dense.Matrix, rows Rows, p *Problem) {
		filter := Filter{Lambda: lambda}
		predicted := must(must(p.Fit(t.Context(), filter)).Predict(t.Context(), rows))
		near(t, "the training fit", predicted.Row(n), refit(x, fitted, upTo(train, func(int) bool { return true }), train*lambda, p.options.Centre, n))
		out := must(p.OutOfSample(t.Context(), filter))
		for i := range n {
			others := upTo(n, func(j int) bool { return folds[j].Near&(1<<folds[i].Index) == 0 })
			near(t, "a case out of fold", out.Predicted.Row(i), refit(x, fitted, others, float64(len(others))*lambda, p.options.Centre, i))
		}
		near(t, "the score", must(p.Scores(t.Context(), []Filter{filter})), []float64{meanSquaredDistance(out.Predicted, observed)})
	})
}

func TestFiltersAgreeBetweenSpaces(t *testing.T) {
	x, z := random(4, 40, 9), random(5, 35, 2)
	for _, filter := range []Filter{{Kind: Rank, Rank: 4}, {Kind: Pseudoinverse}} {
		var results [2][]float64
		for space := range results {
			solver := must(NewSolver(Held(x), Options{Layout: Layout{35, EvenFolds(35)}, Space: Space(space), Centre: true}))
			p := must(solver.Pose(t.Context(), Held(z)))
			results[space] = slices.Concat(must(p.Scores(t.Context(), []Filter{filter})), must(must(p.Fit(t.Context(), filter)).Predict(t.Context(), Held(x))).Data)
		}
		near(t, fmt.Sprint(filter), results[0], results[1])
		if filter.Kind == Pseudoinverse {
			near(t, "least squares", results[0][1:3], refit(x, z, upTo(35, func(int) bool { return true }), 0, true, 0))
		}
	}
}

func TestSameBitsOnAnyCoresHeldOrReplayed(t *testing.T) {
	x, z := random(6, 5000, 20), random(7, 5000, 2)
	replayed := Model{Weights: random(8, 20, 20)}.Outputs(Held(x))
	run := func(cores int, keep float64) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		p := must(must(NewSolver(must(replayed.Hold(t.Context(), keep)), Options{Layout: Layout{Train: 5000}, Keep: keep})).Pose(t.Context(), Held(z)))
		return slices.Concat(must(p.Scores(t.Context(), RidgeGrid())), must(p.Fit(t.Context(), Filter{Lambda: 1e-3})).Weights.Data)
	}
	if one, many := run(1, 1e9), run(5, 0); !slices.Equal(one, many) {
		t.Errorf("one core gave %v, and five %v", one[:3], many[:3])
	}
}

func TestBestPassesOverWhatIsNotFinite(t *testing.T) {
	nan := math.NaN()
	for want, scores := range [][]float64{{1, 2, nan}, {nan, 1, 2}, {nan, nan, nan}} {
		if got := Best(scores); got != want {
			t.Errorf("Best(%v) = %d, want %d", scores, got, want)
		}
	}
}

func TestChooseFindsTheBestOfAllScores(t *testing.T) {
	for seed := range uint64(40) {
		x, noise := random(seed, 60, 3+int(seed)), random(seed+100, 60, 2)
		fitted := product(blas.NoTrans, blas.NoTrans, x, random(seed+200, x.Cols, 2))
		dense.Axpy(math.Pow(10, float64(seed%6)-4), noise.Data, fitted.Data)
		observed := fitted.Clone()
		dense.Axpy(float64(seed%2), random(seed+300, 60, 2).Data, observed.Data)
		p := must(must(NewSolver(Held(x), Options{Layout: Layout{Train: 60}, Centre: seed%3 == 0})).PoseProxy(t.Context(), Held(fitted), Held(observed)))
		if got, want := must(p.Choose(t.Context(), RidgeGrid())), RidgeGrid()[Best(must(p.Scores(t.Context(), RidgeGrid())))]; got != want {
			t.Errorf("seed %d: chose %v, and the best is %v", seed, got, want)
		}
	}
}
