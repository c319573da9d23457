// Package signature computes truncated signatures of piecewise linear paths, and the features
// that a path.Recipe makes of them.
package signature

import (
	"context"
	"errors"
	"fmt"
	"math"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

// MaxWidth is the largest number of features that one case may have.
const MaxWidth = 1 << 26

// ErrOverflow says that a signature, or its squared norm, is too large for a float64.
var ErrOverflow = errors.New("the signature overflows: use a smaller --scale or a lower depth")

// Features is a source of the feature rows of a batch. It is safe for concurrent use.
type Features struct {
	batch  path.Batch
	recipe path.Recipe
	// channels and terms describe one window's signature, after augmenting.
	channels, terms int
}

// New checks a recipe against a batch. It computes no signature.
func New(batch path.Batch, recipe path.Recipe) (*Features, error) {
	if err := check(batch, recipe); err != nil {
		return nil, err
	}
	channels := recipe.Augment.Channels(batch.Channels)
	return &Features{batch: batch, recipe: recipe, channels: channels, terms: LevelStart(channels, int(recipe.Depth)+1)}, nil
}

// maxWindowLevels is where a window of the longest span has come down to one step.
const maxWindowLevels = 32

func check(batch path.Batch, recipe path.Recipe) error {
	finiteAbove := func(value, floor float64) bool { return value > floor && !math.IsInf(value, 0) }
	switch norm, windows := recipe.Norm, recipe.Windows; {
	case recipe.Depth == path.Untruncated:
		return errors.New("an untruncated signature has no list of terms: choose a finite depth")
	case recipe.Depth < 1 || recipe.Depth > path.MaxDepth:
		return fmt.Errorf("depth %d is outside 1..%d", recipe.Depth, path.MaxDepth)
	case recipe.Bandwidth > 0:
		return errors.New("a lifted path has no list of signature terms: only a kernel can use the lift")
	case norm.Kind == path.Robust && !finiteAbove(norm.C, 1):
		return fmt.Errorf("robust normalisation needs a finite C above 1, not %g", norm.C)
	case norm.Kind == path.Robust && !finiteAbove(norm.A, 0):
		return fmt.Errorf("robust normalisation needs a finite a above 0, not %g", norm.A)
	case recipe.Weights.Base != 0 && !finiteAbove(recipe.Weights.At(int(recipe.Depth)), 0), recipe.Weights.Base < 0:
		return fmt.Errorf("level weights of base %g are not finite and positive up to depth %d", recipe.Weights.Base, recipe.Depth)
	case windows.Kind != path.Global && (windows.Levels < 1 || windows.Levels > maxWindowLevels):
		return fmt.Errorf("%d levels of windows are outside 1..%d", windows.Levels, maxWindowLevels)
	case recipe.Lags < 0:
		return fmt.Errorf("%d lags are below 0", recipe.Lags)
	case batch.Channels < 1 && batch.Len() > 0:
		return errors.New("the paths have no channels")
	}
	if width := recipe.Features(batch.Channels) + float64(recipe.Lags)*float64(batch.Channels); width > MaxWidth {
		return fmt.Errorf("%.3g features for each case are more than the limit of %d: lower the depth, or use fewer channels or windows",
			width, MaxWidth)
	}
	return nil
}

// Len is the number of cases.
func (f *Features) Len() int { return f.batch.Len() }

// Width is the number of features of a case: each window's terms, level 0 first and then in
// shortlex order, and after them the lags.
func (f *Features) Width() int {
	return f.recipe.Windows.Count()*f.terms + f.recipe.Lags*f.batch.Channels
}

// Fill writes cases lo..hi-1 to the rows of dst. Where peaks is not nil, peaks[i-lo] becomes the
// largest weighted squared norm among case i's windows before normalising.
func (f *Features) Fill(ctx context.Context, lo, hi int, dst dense.Matrix, peaks []float64) error {
	return work.Each(ctx, hi-lo, func(_, i int) error {
		row, count := dst.Row(i), f.recipe.Windows.Count()
		p, peak, depth := f.batch.Case(lo+i, nil), 0.0, int(f.recipe.Depth)
		for w := range count {
			first, last := f.recipe.Windows.Cut(w, p.Len()-1)
			window := f.recipe.Augment.Apply(p.Slice(first, last+1), nil)
			s := row[w*f.terms:][:f.terms]
			clear(s)
			s[0] = 1
			step, u, v := make([]float64, f.channels), make([]float64, f.terms), make([]float64, f.terms)
			for t := 1; t < window.Len(); t++ {
				for level := depth; level >= 1; level-- {
					u = append(u[:0], 1)
					for k := 1; k <= level; k++ {
						for c := range step {
							step[c] = (window.Point(t)[c] - window.Point(t - 1)[c]) / float64(level-k+1)
						}
						v = append(v[:0], levelOf(s, f.channels, k)...)
						addOuter(v, u, step)
						u, v = v, u
					}
					copy(levelOf(s, f.channels, level), u)
				}
			}
			squares := make([]float64, depth+1)
			for k := range squares {
				for _, x := range levelOf(s, f.channels, k) {
					squares[k] += f.recipe.Weights.At(k) * x * x
				}
			}
			norm := func(x float64) (sum float64) {
				for k := depth; k >= 0; k-- {
					sum = sum*x + squares[k]
				}
				return sum
			}
			total, x := norm(1), 1.0
			if !(total <= math.MaxFloat64) {
				return ErrOverflow
			}
			peak = max(peak, total)
			if f.recipe.Norm.Kind == path.Robust && total > f.recipe.Norm.C {
				low, high, target := -720.0, 0.0, f.recipe.Norm.Target(total)
				for range 64 {
					if x = math.Exp((low + high) / 2); norm(x) > target {
						high = (low + high) / 2
					} else {
						low = (low + high) / 2
					}
				}
			}
			for k, square := range squares {
				factor := math.Sqrt(f.recipe.Weights.At(k)/float64(count)) * math.Pow(x, float64(k)/2)
				if f.recipe.Norm.Kind == path.Level && square > 0 {
					factor /= math.Sqrt(square)
				}
				for j := range levelOf(s, f.channels, k) {
					levelOf(s, f.channels, k)[j] *= factor
				}
			}
		}
		f.batch.Lags(lo+i, row[count*f.terms:f.Width()])
		if peaks != nil {
			peaks[i] = peak
		}
		return nil
	})
}
