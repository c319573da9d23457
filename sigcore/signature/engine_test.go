package signature

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"siglab/sigcore/dense"
	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
)

// plainSignature multiplies the exponentials of the steps.
func plainSignature(p path.Path, depth path.Depth) []float64 {
	terms := LevelStart(p.Channels, int(depth)+1)
	signature, exponential := make([]float64, terms), make([]float64, terms)
	signature[0], exponential[0] = 1, 1
	for t := 1; t < p.Len(); t++ {
		for level := 1; level <= int(depth); level++ {
			for index, word := range wordsOf(p.Channels, level) {
				c := word[level-1]
				exponential[index] = exponential[(index-1)/p.Channels] * (p.Point(t)[c] - p.Point(t - 1)[c]) / float64(level)
			}
		}
		signature = Concat(signature, exponential, p.Channels, depth)
	}
	return signature
}

// plainFeatures follows the recipe to the letter, and finds θ by bisection.
func plainFeatures(batch path.Batch, recipe path.Recipe, i int) (row []float64, peak float64) {
	p, windows := batch.Case(i, nil), recipe.Windows.Count()
	for w := range windows {
		first, last := recipe.Windows.Cut(w, p.Len()-1)
		window := recipe.Augment.Apply(p.Slice(first, last+1), nil)
		signature := plainSignature(window, recipe.Depth)
		squares := make([]float64, recipe.Depth+1)
		for level := range squares {
			squares[level] = recipe.Weights.At(level) * squaredNorm(levelOf(signature, window.Channels, level))
		}
		dilated := func(x float64) (total float64) {
			for level := range squares {
				total = total*x + squares[len(squares)-1-level]
			}
			return total
		}
		peak = max(peak, dilated(1))
		low, high := -720.0, 0.0
		for i := 0; i < 64 && recipe.Norm.Kind == path.Robust && dilated(1) > recipe.Norm.C; i++ {
			if middle := (low + high) / 2; dilated(math.Exp(middle)) > recipe.Norm.Target(dilated(1)) {
				high = middle
			} else {
				low = middle
			}
		}
		for level, square := range squares {
			factor := math.Sqrt(recipe.Weights.At(level)/float64(windows)) * math.Exp(high*float64(level)/2)
			if recipe.Norm.Kind == path.Level && square > 0 {
				factor /= math.Sqrt(square)
			}
			for _, value := range levelOf(signature, window.Channels, level) {
				row = append(row, value*factor)
			}
		}
	}
	lags := make([]float64, recipe.Lags*batch.Channels)
	batch.Lags(i, lags)
	return append(row, lags...), peak
}

func squaredNorm(values []float64) (total float64) {
	for _, value := range values {
		total += value * value
	}
	return total
}

func newRandom(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// walk is a Brownian path over unit time, from a random start.
func walk(random *rand.Rand, points, channels int) path.Path {
	p := path.Path{Values: make([]float64, points*channels), Channels: channels}
	for i := range p.Values {
		if p.Values[i] = random.NormFloat64(); i >= channels {
			p.Values[i] = p.Values[i-channels] + p.Values[i]/math.Sqrt(float64(points-1))
		}
	}
	return p
}

func walks(random *rand.Rand, cases, points, channels int) path.Batch {
	paths := make([]path.Path, cases)
	for i := range paths {
		paths[i] = walk(random, points, channels)
	}
	return path.Whole(paths)
}

// series is the windows of one path, one step apart, each with its last point as its origin.
func series(random *rand.Rand, cases, points, channels int) path.Batch {
	p := walk(random, cases+points-1, channels)
	batch := path.Batch{Paths: []path.Path{p}, Channels: channels}
	for i := range cases {
		batch.Spans = append(batch.Spans, path.Span{First: int32(i), Len: int32(points)})
		batch.Origins = append(batch.Origins, p.Point(i+points-1)...)
	}
	for range channels {
		batch.Gain = append(batch.Gain, math.Sqrt(float64(p.Len())/float64(points)))
	}
	return batch
}

// ragged has paths of any length from one point, on clocks that are even, uneven, halting or stopped.
func ragged(random *rand.Rand, cases, points, channels int) path.Batch {
	batch := path.Batch{Channels: channels}
	for i := range cases {
		p := walk(random, 3+random.IntN(points), channels)
		for t, kind, now := 0, random.IntN(5), 1e3; kind > 1 && t < p.Len(); t++ {
			if p.Times = append(p.Times, now); kind == 2 || kind == 3 && random.IntN(3) == 0 {
				now += random.Float64()
			}
		}
		batch.Paths = append(batch.Paths, p)
		batch.Spans = append(batch.Spans, path.Span{Path: int32(i), First: 1, Len: int32(p.Len() - 2)})
		batch.Origins = append(batch.Origins, walk(random, 1, channels).Values...)
	}
	for range channels {
		batch.Gain = append(batch.Gain, 0.5+random.Float64())
	}
	return batch
}

// forced is Features with the instruction set and the words chosen.
func forced(batch path.Batch, recipe path.Recipe, level simd.Level, choice words) *Features {
	f, p := must(New(batch, recipe)), newPlan(batch, recipe, level, choice)
	f.plan = func() *plan { return p }
	return f
}

// checkEngines compares every instruction set and both sets of words with the plain definition,
// on some rows of a matrix that is wider than the features and full of NaN.
func checkEngines(t *testing.T, batch path.Batch, recipe path.Recipe) {
	t.Helper()
	rows, peaks := map[int][]float64{}, map[int]float64{}
	for i := batch.Len() - 1; i >= 0; i -= 1 + 2*(batch.Len()/24) {
		rows[i], peaks[i] = plainFeatures(batch, recipe, i)
	}
	choices := []words{allWords, lyndonWords}
	if recipe.Depth > maxLyndonDepth {
		choices = choices[:1]
	}
	for _, level := range simd.Available() {
		for _, choice := range choices {
			name := fmt.Sprintf("%v, words %d, %d cases of %d channels, %+v", level, choice, batch.Len(), batch.Channels, recipe)
			f := forced(batch, recipe, level, choice)
			dst, gotPeaks := dense.New(f.Len(), f.Width()+1), make([]float64, f.Len())
			fill(dst.Data, math.NaN())
			fill(gotPeaks, math.NaN())
			if err := f.Fill(t.Context(), 0, f.Len(), dst.Columns(0, f.Width()), gotPeaks); err != nil {
				t.Fatal(name, err)
			}
			for i, row := range rows {
				near(t, name, dst.Row(i)[:f.Width()], row, 1e-11)
				near(t, name+", peak", gotPeaks[i:i+1], []float64{peaks[i]}, 1e-11)
				if !math.IsNaN(dst.At(i, f.Width())) {
					t.Fatalf("%s: wrote past the end of row %d", name, i)
				}
			}
		}
	}
}

func randomRecipe(random *rand.Rand, channels int, mostTerms float64) path.Recipe {
	recipe := path.Recipe{
		Depth:   path.Depth(1 + random.IntN(6)),
		Windows: path.Windows{Kind: path.WindowKind(random.IntN(3)), Levels: 1 + random.IntN(4)},
		Augment: path.Augment(random.IntN(16)),
		Weights: []path.LevelWeights{{}, {}, {Base: 2.5}, {Factorial: true}}[random.IntN(4)],
		Norm:    path.Norm{Kind: path.NormKind(random.IntN(3)), C: 1.5 + 3*random.Float64(), A: float64(1+random.IntN(3)) / 2},
		Lags:    random.IntN(2) * random.IntN(20),
	}
	if random.IntN(2) == 0 {
		recipe.Augment &^= path.Diff
	}
	// Without time a level can be zero but for rounding, and Level would blow that up.
	if recipe.Norm.Kind == path.Level {
		recipe.Augment |= path.Time
	}
	for recipe.Depth > 1 && path.Terms(recipe.Augment.Channels(channels), recipe.Depth) > mostTerms {
		recipe.Depth--
	}
	return recipe
}

func TestRaggedCasesAgreeWithTheDefinition(t *testing.T) {
	for seed := range 150 {
		random := newRandom(seed)
		channels := 1 + random.IntN(3)
		checkEngines(t, ragged(random, 1+random.IntN(45), 1+random.IntN(75), channels), randomRecipe(random, channels, 200))
	}
}

func TestEveryTileAndBranchAgreesWithTheDefinition(t *testing.T) {
	random := newRandom(1)
	for channels := 1; channels <= 27; channels++ {
		for depth := path.Depth(1); depth <= path.MaxDepth && path.Terms(channels, depth) < 3000; depth++ {
			checkEngines(t, walks(random, 3, 5, channels), path.Recipe{Depth: depth})
		}
	}
}

func TestSlidingWindowsAgreeWithTheDefinition(t *testing.T) {
	slid := 0
	for seed := range 60 {
		random := newRandom(seed)
		channels := 1 + random.IntN(5)/4
		batch, recipe := series(random, 100+random.IntN(200), 3+random.IntN(100), channels), randomRecipe(random, channels, 45)
		if _, slides := newPlan(batch, recipe, simd.Portable, allWords).runFrom(0, 1); slides {
			slid++
			checkEngines(t, batch, recipe)
		}
	}
	if slid < 20 {
		t.Fatalf("only %d batches shared tables", slid)
	}
}

func TestLongPathsAgreeWithTheDefinition(t *testing.T) {
	for seed := range 24 {
		random := newRandom(seed)
		channels := 1 + random.IntN(2)
		checkEngines(t, ragged(random, 1+seed%2, 600<<(seed%5), channels), randomRecipe(random, channels, 45))
	}
}
