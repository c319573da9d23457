package signature

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
)

// scenario is one way through the package, for the tests that must hold on all of them.
type scenario struct {
	name   string
	batch  path.Batch
	recipe path.Recipe
}

func scenarios() []scenario {
	random := newRandom(1)
	// A series with dropped cases has runs of many lengths.
	var kept []int
	for i := range 1500 {
		if i > 700 || random.IntN(40) > 0 {
			kept = append(kept, i)
		}
	}
	return []scenario{
		{"sliding", series(random, 1500, 40, 1).Pick(kept), windowed(4, 40)},
		{"suffix", ragged(random, 300, 70, 2), windowed(3, 5)},
		{"dyadic", ragged(random, 150, 70, 2), labelled(3)},
		{"separate", ragged(random, 150, 70, 1), path.Recipe{Depth: 3, Augment: path.Diff | path.LeadLag}},
		{"long", walks(random, 2, 30000, 2), windowed(3, 0)},
	}
}

func TestBitsDependOnNeitherThreadsNorBlocks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, s := range scenarios() {
		runtime.GOMAXPROCS(1)
		want := rowsOf(t, s.batch, s.recipe)
		runtime.GOMAXPROCS(5)
		f := must(New(s.batch, s.recipe))
		for _, block := range []int{f.Len(), 101, 7} {
			got := dense.New(f.Len(), f.Width())
			for lo := 0; lo < f.Len(); lo += block {
				hi := min(lo+block, f.Len())
				if err := f.Fill(t.Context(), lo, hi, got.Slice(lo, hi), nil); err != nil {
					t.Fatal(err)
				}
			}
			if !slices.Equal(got.Data, want.Data) {
				t.Errorf("%s: blocks of %d give other bits", s.name, block)
			}
		}
	}
}

func TestARunLongerThanATableSlidesInParts(t *testing.T) {
	batch, recipe := series(newRandom(1), 1300, 20, 1), windowed(3, 0)
	f := must(New(batch, recipe))
	got := dense.New(f.Len(), f.Width())
	if err := f.plan().borrow(job{ctx: t.Context(), dst: got}).fillCases(0, f.Len()); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Data, rowsOf(t, batch, recipe).Data) {
		t.Error("one task gives other bits")
	}
}

func TestACaseSeesNothingOutsideItsSpan(t *testing.T) {
	for _, s := range scenarios() {
		want, i := rowsOf(t, s.batch, s.recipe), s.batch.Len()*2/3
		own := slices.Clone(s.batch.Raw(i).Values)
		for _, p := range s.batch.Paths {
			for at := range p.Values {
				p.Values[at] *= 1e9
			}
		}
		copy(s.batch.Raw(i).Values, own)
		if !slices.Equal(rowsOf(t, s.batch, s.recipe).Row(i), want.Row(i)) {
			t.Errorf("%s: other points changed the case", s.name)
		}
	}
}

func TestAFarOriginCostsNoDigits(t *testing.T) {
	for _, s := range scenarios() {
		if s.batch.Origins == nil {
			s.batch.Origins = make([]float64, s.batch.Len()*s.batch.Channels)
		}
		shift := func(by float64) {
			for _, p := range append(slices.Clone(s.batch.Paths), path.Path{Values: s.batch.Origins}) {
				for at := range p.Values {
					p.Values[at] += by
				}
			}
		}
		shift(1e12)
		far := rowsOf(t, s.batch, s.recipe)
		shift(-1e12)
		if !slices.Equal(far.Data, rowsOf(t, s.batch, s.recipe).Data) {
			t.Errorf("%s: moving the values and the origins changed the features", s.name)
		}
	}
}

func TestOverflowNamesTheScale(t *testing.T) {
	for _, s := range scenarios() {
		f := must(New(s.batch, s.recipe))
		i := slices.IndexFunc(s.batch.Spans, func(span path.Span) bool { return span.Len > 1 })
		s.batch.Raw(i).Values[0] = 1e200
		dst := dense.New(f.Len(), f.Width())
		if err := f.Fill(t.Context(), 0, f.Len(), dst, nil); !errors.Is(err, ErrOverflow) || !strings.Contains(err.Error(), "--scale") {
			t.Errorf("%s: got %v", s.name, err)
		}
		if err := f.Fill(t.Context(), f.Len()-1, f.Len(), dst, nil); err != nil {
			t.Errorf("%s: a sound case after the overflow gave %v", s.name, err)
		}
	}
}

func TestFillStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := must(New(walks(newRandom(1), 3, 10, 2), path.Recipe{Depth: 2}))
	if err := f.Fill(ctx, 0, 3, dense.New(3, f.Width()), nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func TestFillRefusesASmallMatrix(t *testing.T) {
	f := must(New(walks(newRandom(1), 3, 10, 2), path.Recipe{Depth: 3}))
	for _, dst := range []dense.Matrix{dense.New(2, f.Width()), dense.New(9, f.Width()-1)} {
		if f.Fill(t.Context(), 0, 3, dst, nil) == nil {
			t.Errorf("filled a matrix of %d × %d", dst.Rows, dst.Cols)
		}
	}
}

func TestCasesAllocateNothing(t *testing.T) {
	for _, s := range scenarios()[:4] {
		f := must(New(s.batch, s.recipe))
		w := f.plan().borrow(job{ctx: t.Context(), dst: dense.New(f.Len(), f.Width())})
		allocations := testing.AllocsPerRun(2, func() {
			if err := w.fillCases(0, f.Len()); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations", s.name, allocations)
		}
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	batch := walks(newRandom(1), 1, 3, 5)
	for cause, recipe := range map[string]path.Recipe{
		"depth 0":           {},
		"depth 17":          {Depth: 17},
		"finite depth":      {Depth: path.Untruncated},
		"lift":              {Depth: 2, Bandwidth: 1},
		"C above 1":         {Depth: 2, Norm: path.Norm{Kind: path.Robust, C: 1, A: 1}},
		"a above 0":         {Depth: 2, Norm: path.Norm{Kind: path.Robust, C: 2, A: math.NaN()}},
		"level weights":     {Depth: 4, Weights: path.LevelWeights{Base: 1e100}},
		"levels of windows": {Depth: 2, Windows: path.Windows{Kind: path.Dyadic, Levels: 70}},
		"lags":              {Depth: 2, Lags: -1},
		"1.91e+11 features": {Depth: 16},
	} {
		if _, err := New(batch, recipe); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}
