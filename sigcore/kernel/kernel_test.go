package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"siglab/sigcore/dense"
	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
	"siglab/sigcore/signature"
	"siglab/sigcore/work"
)

var robust = path.Norm{Kind: path.Robust, C: 4, A: 1}

// walks makes random walks of shortest..longest points on uneven clocks, whose ends are about size apart.
func walks(seed uint64, n, shortest, longest, channels int, size float64) []path.Path {
	random := rand.New(rand.NewPCG(seed, 1))
	paths := make([]path.Path, n)
	for i := range paths {
		points := shortest + random.IntN(longest-shortest+1)
		p := path.Path{Values: make([]float64, points*channels), Times: make([]float64, points), Channels: channels}
		for at := range p.Values {
			p.Values[at] = size * random.NormFloat64() / math.Sqrt(float64(points*channels))
			if at >= channels {
				p.Values[at] += p.Values[at-channels]
			}
		}
		for at := 1; at < points; at++ {
			p.Times[at] = p.Times[at-1] + 0.5 + random.Float64()
		}
		paths[i] = p
	}
	return paths
}

func mustPrepare(t testing.TB, batch path.Batch, recipe path.Recipe, level simd.Level) *Set {
	t.Helper()
	s, err := prepare(t.Context(), batch, recipe, level)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustGram(t testing.TB, s *Set) dense.Matrix {
	t.Helper()
	gram, err := s.Gram(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return gram
}

func gramOf(t testing.TB, paths []path.Path, recipe path.Recipe) dense.Matrix {
	t.Helper()
	return mustGram(t, mustPrepare(t, path.Whole(paths), recipe, simd.Best()))
}

// agree checks |Δk|/√(k(x,x) k(y,y)).
func agree(t *testing.T, got dense.Matrix, want func(i, j int) float64, tolerance float64) {
	t.Helper()
	worst, norms := 0.0, make([]float64, got.Rows)
	for i := range norms {
		norms[i] = math.Sqrt(want(i, i))
	}
	for i := range got.Rows {
		for j := range i + 1 {
			worst = max(worst, math.Abs(got.At(i, j)-want(i, j))/norms[i]/norms[j])
		}
	}
	t.Logf("error %.2g", worst)
	if !(worst <= tolerance) {
		t.Errorf("the error is above %g", tolerance)
	}
}

func TestReferenceValues(t *testing.T) {
	text, err := os.ReadFile("testdata/gram.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases map[string]struct{ Paths, Gram [][]float64 }
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	for name, recipe := range map[string]path.Recipe{
		"truncated":          {Depth: 4},
		"factorial":          {Depth: 4, Weights: path.LevelWeights{Factorial: true}},
		"untruncated":        {Depth: path.Untruncated},
		"untruncated-robust": {Depth: path.Untruncated, Norm: path.Norm{Kind: path.Robust, C: 2, A: 1}},
		"bessel":             {Depth: path.Untruncated},
	} {
		t.Run(name, func(t *testing.T) {
			var paths []path.Path
			for _, values := range cases[name].Paths {
				paths = append(paths, path.Path{Values: values, Channels: 2})
			}
			if len(paths) == 0 {
				t.Fatal("no paths")
			}
			agree(t, gramOf(t, paths, recipe), func(i, j int) float64 { return cases[name].Gram[i][j] }, toleranceAt(recipe.Depth))
		})
	}
}

func toleranceAt(depth path.Depth) float64 {
	if depth == path.Untruncated {
		return 1e-6
	}
	return 1e-12
}

func TestFiniteDepthsMatchExplicitFeatures(t *testing.T) {
	recipes := []path.Recipe{
		{Depth: 3, Augment: path.Time | path.Basepoint, Windows: path.Windows{Kind: path.Suffix, Levels: 4}, Norm: robust, Lags: 5},
		{Depth: 4, Augment: path.Time | path.Basepoint, Windows: path.Windows{Kind: path.Dyadic, Levels: 3}, Norm: path.Norm{Kind: path.Level}},
		{Depth: 2, Augment: path.LeadLag | path.Diff, Weights: path.LevelWeights{Base: 3}, Norm: path.Norm{Kind: path.Robust, C: 1.5, A: 2}},
		{Depth: 5, Weights: path.LevelWeights{Factorial: true}, Norm: robust},
		{Depth: 3, Weights: path.LevelWeights{Base: 0.5}, Norm: path.Norm{Kind: path.Level}},
	}
	for _, depth := range []path.Depth{1, 2, 3, 4, 5, 6, 7, 8, 11} {
		recipes = append(recipes, path.Recipe{Depth: depth})
	}
	batch := path.Whole(append(walks(1, 10, 2, 20, 2, 2), walks(2, 1, 1, 1, 2, 1)...))
	batch.Gain, batch.Origins = []float64{0.8, 1.3}, walks(3, 1, batch.Len(), batch.Len(), 2, 1)[0].Values
	for _, recipe := range recipes {
		t.Run(fmt.Sprint(recipe), func(t *testing.T) {
			source, err := signature.New(batch, recipe)
			if err != nil {
				t.Fatal(err)
			}
			features, peaks := dense.New(batch.Len(), source.Width()), make([]float64, batch.Len())
			if err := source.Fill(t.Context(), 0, batch.Len(), features, peaks); err != nil {
				t.Fatal(err)
			}
			s := mustPrepare(t, batch, recipe, simd.Best())
			agree(t, mustGram(t, s), func(i, j int) float64 { return dense.Dot(features.Row(i), features.Row(j)) }, 1e-12)
			for i, peak := range peaks {
				if !(math.Abs(s.Peak(i)-peak) <= 1e-12*peak) {
					t.Errorf("case %d has the peak %v, want %v", i, s.Peak(i), peak)
				}
			}
		})
	}
}

func TestEveryInstructionSetAgrees(t *testing.T) {
	for _, depth := range []path.Depth{path.Untruncated, 1, 2, 3, 4, 5, 6, 7} {
		for _, bandwidth := range []float64{0, 0.7} {
			for _, shape := range []struct{ cases, longest, channels int }{{11, 41, 3}, {3, 9, 1}, {2, 13, 1031}} {
				recipe := path.Recipe{Depth: depth, Bandwidth: bandwidth, Norm: robust, Lags: 1}
				batch := path.Whole(walks(4, shape.cases, 1, shape.longest, shape.channels, 1.5))
				want := mustGram(t, mustPrepare(t, batch, recipe, simd.Portable))
				for _, level := range simd.Available()[1:] {
					t.Run(fmt.Sprint(level, depth, bandwidth, shape), func(t *testing.T) {
						agree(t, mustGram(t, mustPrepare(t, batch, recipe, level)), want.At, 1e-12)
					})
				}
			}
		}
	}
}

var everyKind = []path.Recipe{
	{Depth: path.Untruncated, Augment: path.Time | path.Basepoint, Norm: robust},
	{Depth: path.Untruncated, Norm: robust, Bandwidth: 0.5, Windows: path.Windows{Kind: path.Suffix, Levels: 2}, Lags: 2},
	{Depth: 3, Norm: path.Norm{Kind: path.Level}, Bandwidth: 1, Lags: 1},
}

func TestBitsDependOnNeitherThreadsNorBlocks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	batch := path.Whole(walks(5, 270, 1, 7, 2, 2))
	for _, recipe := range everyKind {
		runtime.GOMAXPROCS(1)
		whole := mustPrepare(t, batch, recipe, simd.Best())
		gram, cross := mustGram(t, whole), dense.New(batch.Len(), batch.Len())
		if err := Cross(t.Context(), whole, whole, cross); err != nil {
			t.Fatal(err)
		}
		agree(t, cross, gram.At, 1e-12)

		runtime.GOMAXPROCS(5)
		if !slices.Equal(gram.Data, mustGram(t, mustPrepare(t, batch, recipe, simd.Best())).Data) {
			t.Error("the Gram matrix depends on the threads")
		}
		wide := dense.New(batch.Len(), batch.Len()+3).Columns(0, batch.Len())
		var group sync.WaitGroup
		for _, block := range [][2]int{{0, 1}, {1, 14}, {14, 270}} {
			a := mustPrepare(t, batch.Slice(block[0], block[1]), recipe, simd.Best())
			group.Go(func() {
				if err := Cross(t.Context(), a, whole, wide.Slice(block[0], block[1])); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if !slices.Equal(wide.Clone().Data, cross.Data) {
			t.Error("the kernel depends on the blocks")
		}
	}
}

func TestNearlyEqualPathsGiveASymmetricSemiDefiniteMatrix(t *testing.T) {
	paths := walks(6, 60, 25, 25, 2, 2)
	for i, p := range paths[20:] {
		for at := range p.Values {
			p.Values[at] = paths[i%4].Values[at] + p.Values[at]*math.Pow(10, -float64(i)/3)
		}
		copy(p.Times, paths[i%4].Times)
	}
	for _, recipe := range everyKind {
		gram := gramOf(t, paths, recipe)
		square := mat.NewDense(gram.Rows, gram.Cols, gram.Data)
		if !mat.Equal(square, square.T()) {
			t.Error("the matrix is not symmetric")
		}
		var eigen mat.EigenSym
		eigen.Factorize(mat.NewSymDense(gram.Rows, gram.Data), false)
		values := eigen.Values(nil)
		t.Log(values[0], values[len(values)-1])
		if !(values[0] > -1e-9*values[len(values)-1]) {
			t.Errorf("the eigenvalues run from %g to %g", values[0], values[len(values)-1])
		}
		if distance := gram.At(3, 3) + gram.At(59, 59) - 2*gram.At(3, 59); !(math.Abs(distance) < 1e-10) {
			t.Errorf("paths 1e-13 apart have the squared distance %g", distance)
		}
	}
}

func TestLevelNormLeavesAVanishingLevelAtZero(t *testing.T) {
	loops := walks(12, 5, 9, 30, 2, 1)
	for _, p := range loops {
		copy(p.Point(p.Len()-1), p.Point(0))
	}
	// Level 2 of a loop in the plane is its signed area, so normalised ones have the product ±1.
	for _, k := range gramOf(t, loops, path.Recipe{Depth: 2, Norm: path.Norm{Kind: path.Level}}).Data {
		if !(math.Abs(math.Abs(k-1)-1) < 1e-9) {
			t.Fatalf("got %v, want 0 or 2", k)
		}
	}
}

func TestNoCasesAndSinglePoints(t *testing.T) {
	for _, recipe := range everyKind {
		recipe.Augment, recipe.Lags = 0, 0
		if gram := gramOf(t, nil, recipe); gram.Rows != 0 {
			t.Errorf("no cases gave %v", gram)
		}
		agree(t, gramOf(t, walks(13, 3, 1, 1, 2, 1), recipe), func(_, _ int) float64 { return 1 }, 0)
	}
}

func TestRefusals(t *testing.T) {
	line := func(values ...float64) path.Batch { return path.Whole([]path.Path{{Values: values, Channels: 2}}) }
	short := line(0, 0, 1, 1)
	for _, c := range []struct {
		batch  path.Batch
		recipe path.Recipe
		want   string
	}{
		{short, path.Recipe{Depth: path.Untruncated, Norm: path.Norm{Kind: path.Level}}, "--norm level"},
		{short, path.Recipe{Depth: path.Untruncated, Weights: path.LevelWeights{Factorial: true}}, "factorial"},
		{short, path.Recipe{Depth: 17}, "depth 17"},
		{short, path.Recipe{Depth: 2, Bandwidth: math.NaN()}, "--bandwidth"},
		{line(0, 0, 400, 0), path.Recipe{Depth: path.Untruncated}, "--scale"},
		{line(0, 0, 1e9, 0, 0, 1e9), path.Recipe{Depth: path.Untruncated}, "--scale"},
		{line(0, 0, 1e200, 0), path.Recipe{Depth: path.Untruncated, Norm: robust}, "--scale"},
		{line(0, 0, 1e100, 0), path.Recipe{Depth: 4}, "--scale"},
		{line(1e200, 0, 1e200, 0), path.Recipe{Depth: 1, Lags: 1}, "--scale"},
		{line(0, 0, 30, 0, 0, 0), path.Recipe{Depth: path.Untruncated}, "retraces"},
	} {
		if _, err := Prepare(t.Context(), c.batch, c.recipe); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gave %v, want an error with %q", c.recipe, err, c.want)
		}
	}
	a, b := mustPrepare(t, short, path.Recipe{Depth: 2}, simd.Best()), mustPrepare(t, short, path.Recipe{Depth: 3}, simd.Best())
	if Cross(t.Context(), a, b, dense.New(1, 1)) == nil {
		t.Error("sets of two recipes were compared")
	}
}

// countdown is a context that ends after it has been looked at a number of times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingStopsInsideOnePair(t *testing.T) {
	batch := path.Whole(walks(7, 1, 50000, 50000, 2, 1))
	if _, err := Prepare(&countdown{t.Context(), 5}, batch, path.Recipe{Depth: path.Untruncated}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestGramReportsProgress(t *testing.T) {
	var mu sync.Mutex
	var shares []float64
	ctx := work.WithProgress(t.Context(), func(share float64) {
		mu.Lock()
		defer mu.Unlock()
		shares = append(shares, share)
	})
	if _, err := mustPrepare(t, path.Whole(walks(8, 21, 3, 9, 2, 1)), path.Recipe{Depth: 2}, simd.Best()).Gram(ctx); err != nil {
		t.Fatal(err)
	}
	if len(shares) < 10 || slices.Max(shares) != 1 {
		t.Errorf("got %v", shares)
	}
}

func TestBandwidthIsTheMedianDistance(t *testing.T) {
	// Two uniform points of [0,10] are 10(1 − 1/√2) apart in the median.
	ramp := path.Path{Channels: 1}
	for at := range 1001 {
		ramp.Values = append(ramp.Values, float64(at)/100)
	}
	if got, want := Bandwidth(path.Whole([]path.Path{ramp}), path.Recipe{}), 10*(1-1/math.Sqrt2); math.Abs(got-want) > 0.1 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Bandwidth(path.Whole([]path.Path{ramp.Slice(5, 6)}), path.Recipe{}); got != 1 {
		t.Errorf("a single point gave %v", got)
	}
}
