// Package signature computes truncated signatures of piecewise linear paths, and the features
// that a path.Recipe makes of them.
//
// With d channels after augmenting and depth m, a step costs about dᵐ multiplications, or dᵐ/m in
// a batch large enough to compute the Lyndon words alone. Each lane of a vector takes one case.
// Nested windows take each step once, overlapping windows of n steps cost O(log n) products each,
// and a long path is split over lanes and threads. No inverse is ever used.
package signature

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"siglab/sigcore/dense"
	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

// MaxWidth is the largest number of features that one case may have.
const MaxWidth = 1 << 26

// ErrOverflow says that a signature, or its squared norm, is too large for a float64.
var ErrOverflow = errors.New("the signature overflows: use a smaller --scale or a lower depth")

// Features is a source of the feature rows of a batch. It is safe for concurrent use.
type Features struct {
	cases, width int
	plan         func() *plan
}

// New checks a recipe against a batch. It computes no signature.
func New(batch path.Batch, recipe path.Recipe) (*Features, error) {
	if err := check(batch, recipe); err != nil {
		return nil, err
	}
	terms := LevelStart(recipe.Augment.Channels(batch.Channels), int(recipe.Depth)+1)
	return &Features{
		cases: batch.Len(), width: recipe.Windows.Count()*terms + recipe.Lags*batch.Channels,
		plan: sync.OnceValue(func() *plan { return newPlan(batch, recipe, simd.Best(), fastestWords) }),
	}, nil
}

const (
	// maxHalvings is where a window of the longest span has come down to one step.
	maxHalvings = 32
	// maxChannels bounds the scratch space for a block of steps.
	maxChannels = 1 << 16
)

func check(batch path.Batch, recipe path.Recipe) error {
	if err := recipe.Check(batch); err != nil {
		return err
	}
	switch {
	case recipe.Depth == path.Untruncated:
		return errors.New("an untruncated signature has no list of terms: choose a finite depth")
	case recipe.Bandwidth > 0:
		return errors.New("a lifted path has no list of signature terms: only a kernel can use the lift")
	case batch.Channels > maxChannels:
		return fmt.Errorf("%d channels are more than the limit of %d: are rows and columns swapped?", batch.Channels, maxChannels)
	}
	if width := recipe.Features(batch.Channels) + float64(recipe.Lags)*float64(batch.Channels); width > MaxWidth {
		return fmt.Errorf("%.3g features for each case are more than the limit of %d: lower the depth, or use fewer channels or windows",
			width, MaxWidth)
	}
	return nil
}

// Len is the number of cases.
func (f *Features) Len() int { return f.cases }

// Width is the number of features of a case: each window's terms, level 0 first and then in
// shortlex order, and after them the lags.
func (f *Features) Width() int { return f.width }

// Fill writes cases lo..hi-1 to the rows of dst. Where peaks is not nil, peaks[i-lo] becomes the
// largest weighted squared norm among case i's windows before normalising. A case's features
// depend on no point outside its span, and its bits on neither lo, hi nor the number of threads.
func (f *Features) Fill(ctx context.Context, lo, hi int, dst dense.Matrix, peaks []float64) error {
	cases := hi - lo
	if cases == 0 {
		return nil
	}
	// The vector kernels check no bounds.
	if dst.Stride < f.Width() || len(dst.Data) < (cases-1)*dst.Stride+f.Width() {
		return fmt.Errorf("%d cases of %d features do not fit a matrix of %d × %d", cases, f.Width(), dst.Rows, dst.Cols)
	}
	p := f.plan()
	size := p.taskSize(lo, hi)
	tasks := ceilDiv(cases, size)
	// Tasks that run at the same time lie far apart, so that they do not fault on the same page.
	regions := min(tasks, work.Workers())
	perRegion := ceilDiv(tasks, regions)
	ctx, meter := work.NewMeter(ctx, cases)
	return work.Each(ctx, regions*perRegion, func(_, turn int) error {
		first := min(lo+(turn%regions*perRegion+turn/regions)*size, hi)
		last := min(first+size, hi)
		w := p.borrow(job{ctx, lo, dst, peaks})
		defer w.release()
		defer meter.Add(last - first)
		return w.fillCases(first, last)
	})
}

// taskSize is the number of cases that a thread takes at a time. Small tasks balance the threads,
// while large ones sort ragged cases into better groups, and let sliding windows share more.
func (p *plan) taskSize(lo, hi int) int {
	cases, tasks := hi-lo, 16*work.Workers()
	if _, slides := p.runFrom(lo, lo+1); slides {
		size := max(slideCases, 2*int(p.batch.Spans[lo].Len))
		return roundUp(ceilDiv(cases, max(1, cases/size)), p.width)
	}
	if p.ragged {
		tasks = 2 * work.Workers()
	}
	size := min(ceilDiv(cases, tasks), slideCases)
	if cases < p.width*work.Workers() {
		return roundUp(size, p.lanes)
	}
	return roundUp(size, p.width)
}
