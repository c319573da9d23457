package signature

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
)

func TestCornerHasTheKnownTerms(t *testing.T) {
	corner := path.Path{Values: []float64{0, 0, 1, 0, 1, 1}, Channels: 2}
	if got := featuresOf(t, corner, path.Recipe{Depth: 2}); !slices.Equal(got, []float64{1, 1, 1, 0.5, 1, 0, 0.5}) {
		t.Fatal(got)
	}
}

func TestWordsAreInShortlexOrder(t *testing.T) {
	for index, want := range [][]int{{}, {0}, {1}, {0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 0, 0}} {
		if got := Word(2, index); !slices.Equal(got, want) || wordIndex(2, got) != index {
			t.Errorf("word %d is %v, want %v", index, got, want)
		}
	}
	if got := Word(1, 3); !slices.Equal(got, []int{0, 0, 0}) || LevelStart(3, 3) != 13 {
		t.Errorf("got the word %v and the start %d", got, LevelStart(3, 3))
	}
}

func TestChensIdentity(t *testing.T) {
	p, recipe := walk(newRandom(1), 40, 3), path.Recipe{Depth: 5}
	joined := Concat(featuresOf(t, p.Slice(0, 14), recipe), featuresOf(t, p.Slice(13, 40), recipe), 3, 5)
	near(t, "joined", joined, featuresOf(t, p, recipe), 1e-13)
}

func TestShuffleIdentity(t *testing.T) {
	s := featuresOf(t, walk(newRandom(2), 30, 3), path.Recipe{Depth: 4})
	at := func(word ...int) float64 { return s[wordIndex(3, word)] }
	shuffled := at(0, 1, 2, 1) + 2*at(0, 2, 1, 1) + 2*at(2, 0, 1, 1) + at(2, 1, 0, 1)
	near(t, "01 with 21", []float64{shuffled}, []float64{at(0, 1) * at(2, 1)}, 1e-12)
}

func TestSpeedAlongThePathDoesNotMatter(t *testing.T) {
	random := newRandom(3)
	p, slower := walk(random, 20, 2), path.Path{Channels: 2}
	for i := range p.Len() {
		to := p.Point(min(i+1, p.Len()-1))
		for _, share := range []float64{0, 0, random.Float64()} {
			for c, from := range p.Point(i) {
				slower.Values = append(slower.Values, from+share*(to[c]-from))
			}
		}
	}
	near(t, "slower", featuresOf(t, slower, path.Recipe{Depth: 6}), featuresOf(t, p, path.Recipe{Depth: 6}), 1e-13)
}

func TestLeadLagAreaIsTheQuadraticVariation(t *testing.T) {
	p, variation := walk(newRandom(4), 500, 1), 0.0
	for i := 1; i < p.Len(); i++ {
		variation += math.Pow(p.Values[i]-p.Values[i-1], 2)
	}
	s := featuresOf(t, p, path.Recipe{Depth: 2, Augment: path.LeadLag})
	near(t, "twice the area", []float64{s[wordIndex(2, []int{0, 1})] - s[wordIndex(2, []int{1, 0})]}, []float64{variation}, 1e-12)
}

// By Fawcett's formula it is exp(½ Σ eᵢ ⊗ eᵢ) over unit time.
func TestExpectedSignatureOfBrownianMotion(t *testing.T) {
	const cases = 20000
	rows := rowsOf(t, walks(newRandom(5), cases, 65, 2), path.Recipe{Depth: 4})
	mean, want := make([]float64, rows.Cols), make([]float64, rows.Cols)
	for i := range cases {
		floats.AddScaled(mean, 1.0/cases, rows.Row(i))
	}
	want[0] = 1
	for i := range 2 {
		want[wordIndex(2, []int{i, i})] = 1. / 2
		for j := range 2 {
			want[wordIndex(2, []int{i, i, j, j})] = 1. / 8
		}
	}
	near(t, "mean", mean, want, 0.025)
}

// expand writes a Lyndon word's bracket as a tensor.
func expand(word []int, channels int, depth path.Depth) []float64 {
	if len(word) == 1 {
		letter := make([]float64, LevelStart(channels, int(depth)+1))
		letter[1+word[0]] = 1
		return letter
	}
	left, right := factors(word)
	a, b := expand(left, channels, depth), expand(right, channels, depth)
	bracket := Concat(a, b, channels, depth)
	floats.Sub(bracket, Concat(b, a, channels, depth))
	return bracket
}

func TestExpOfTheLogSignatureIsTheSignature(t *testing.T) {
	// The widths are Witt's counts of Lyndon words.
	for _, size := range []struct{ channels, depth, width int }{{1, 3, 1}, {4, 1, 4}, {2, 8, 71}, {3, 5, 80}, {5, 3, 55}} {
		channels, depth := size.channels, path.Depth(size.depth)
		signature, log := featuresOf(t, walk(newRandom(6), 12, channels), path.Recipe{Depth: depth}), NewLog(channels, depth)
		if log.Width() != size.width {
			t.Fatalf("%+v: got width %d", size, log.Width())
		}
		coefficients, lie := make([]float64, log.Width()), make([]float64, len(signature))
		log.Apply(signature, coefficients)
		log.Apply(signature, coefficients)
		for i, word := range LyndonWords(channels, depth) {
			floats.AddScaled(lie, coefficients[i], expand(word, channels, depth))
		}
		exponential := make([]float64, len(signature))
		for n := size.depth + 1; n >= 1; n-- {
			exponential = Concat(lie, exponential, channels, depth)
			floats.Scale(1/float64(n), exponential)
			exponential[0] = 1
		}
		near(t, "exponential", exponential, signature, 1e-12)
	}
}

func TestRobustNormMeetsItsTargetAtAnySize(t *testing.T) {
	for _, level := range simd.Available() {
		for _, depth := range []path.Depth{1, 2, 4, 7, 16} {
			batch, recipe := walks(newRandom(7), 61, 6, 1+min(1, 7/int(depth))), path.Recipe{Depth: depth}
			for i, p := range batch.Paths {
				floats.Scale(math.Pow(10, float64(i-5)*145/55/float64(depth))/4, p.Values)
			}
			plain, peaks := fillAll(t, forced(batch, recipe, level, allWords))
			if largest := slices.Max(peaks); largest < 1e230 {
				t.Fatalf("the largest squared norm is only %g", largest)
			}
			for _, recipe.Norm = range []path.Norm{{Kind: path.Robust, C: 4, A: 1}, {Kind: path.Robust, C: 1.001, A: 0.01}} {
				rows, _ := fillAll(t, forced(batch, recipe, level, allWords))
				for i, peak := range peaks {
					got := squaredNorm(rows.Row(i))
					near(t, "squared norm", []float64{got}, []float64{recipe.Norm.Target(peak)}, 1e-12)
					if got > recipe.Norm.Limit(depth)*(1+1e-12) || peak <= recipe.Norm.C && !slices.Equal(rows.Row(i), plain.Row(i)) {
						t.Fatalf("%v, %+v: a squared norm of %g became %g", level, recipe, peak, got)
					}
				}
			}
		}
	}
}

func TestLevelNormLeavesEmptyLevelsAlone(t *testing.T) {
	still := path.Whole([]path.Path{{Values: []float64{3, 4, 3, 4}, Channels: 2}})
	for _, level := range simd.Available() {
		rows, _ := fillAll(t, forced(still, path.Recipe{Depth: 3, Norm: path.Norm{Kind: path.Level}}, level, allWords))
		if rows.Data[0] != 1 || squaredNorm(rows.Data) != 1 {
			t.Errorf("%v: got %v", level, rows.Data)
		}
	}
}

// Straight lines are the hard case for the shuffles: their terms are smallest beside the products.
func TestRecoveredWordsKeepTheirDigits(t *testing.T) {
	line := path.Path{Channels: 2}
	for i := range 50 {
		line.Values = append(line.Values, 1e6*float64(i)/49, 1e-6*float64(i)/49)
	}
	for depth, tolerance := range map[path.Depth]float64{4: 1e-13, 6: 1e-12, maxLyndonDepth: 1e-10} {
		rows, _ := fillAll(t, forced(path.Whole([]path.Path{line}), path.Recipe{Depth: depth}, simd.Best(), lyndonWords))
		worst := 0.0
		for index, got := range rows.Data {
			want := 1.0
			for k, letter := range Word(2, index) {
				want *= line.Point(49)[letter] / float64(k+1)
			}
			worst = max(worst, math.Abs(got/want-1))
		}
		if t.Logf("depth %d: relative error %.1e", depth, worst); !(worst <= tolerance) {
			t.Fail()
		}
	}
}
