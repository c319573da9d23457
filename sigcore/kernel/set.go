// Package kernel computes inner products of the features that a path.Recipe defines, without
// forming the features. It serves the untruncated signature, the Gaussian lift, and any depth at
// which there would be too many terms.
//
// A pair of windows of m and n steps in d channels costs O(mn(d + depth³)) time and O(m + n) space.
// Finite depths are exact up to rounding. Without truncation a cell costs as much as at depth 4,
// and steps longer than about 0.4 are cut into pieces, so that |Δk|/√(k(x,x)k(y,y)) stays below 1e-6.
package kernel

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unsafe"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/kernel/internal/cell"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

var (
	// ErrOverflow says that a kernel is too large for a float64, or that without normalisation
	// a path would have to be cut into more than 8,192 pieces and 8 for each step.
	ErrOverflow = errors.New("the paths are so large that the signature kernel would overflow or take too long: use a smaller --scale")
	// ErrCancellation says that a path retraces so long a stretch that rounding would swamp its kernel.
	ErrCancellation = errors.New("a path retraces itself too far for the untruncated kernel to be accurate: use a smaller --scale")
)

// Set is a batch of cases that are ready to be compared. It is safe for concurrent use, and keeps
// no reference to the batch.
type Set struct {
	*method
	// count is the number of windows of a case, and windows holds them case by case.
	count    int
	windows  []window
	diagonal []float64
	// order lists the cases from the longest down, so that a group of lanes has similar lengths.
	order []int
	// bundles holds each group's windows, and lags each group's lagWidth values.
	bundles  []bundle
	lags     []vector
	lagWidth int
}

// Prepare cuts and augments each case's windows, and finds their norms and dilations. A case comes
// out the same whatever other cases are in the batch.
func Prepare(ctx context.Context, batch path.Batch, recipe path.Recipe) (*Set, error) {
	return prepare(ctx, batch, recipe, simd.Best())
}

func prepare(ctx context.Context, batch path.Batch, recipe path.Recipe, level simd.Level) (*Set, error) {
	if err := recipe.Check(batch); err != nil {
		return nil, err
	}
	n, count := batch.Len(), recipe.Windows.Count()
	s := &Set{
		method: newMethod(recipe, batch.Channels, level), count: count, lagWidth: recipe.Lags * batch.Channels,
		windows: make([]window, n*count), diagonal: make([]float64, n), order: make([]int, n),
	}
	for i := range s.order {
		s.order[i] = i
	}
	gauges := make([]gauge, work.Workers())
	s.sort(func(i int) int { return int(batch.Spans[i].Len) })
	if err := s.measure(ctx, batch, gauges); err != nil {
		return nil, err
	}
	s.sort(func(i int) (rows int) {
		for _, w := range s.of(i) {
			rows += w.rows
		}
		return rows
	})
	if err := s.bundle(ctx, batch, gauges); err != nil {
		return nil, err
	}
	return s, nil
}

// sort orders the cases by falling size.
func (s *Set) sort(size func(i int) int) {
	sizes := make([]int, s.Len())
	for i := range sizes {
		sizes[i] = size(i)
	}
	slices.SortFunc(s.order, func(i, j int) int { return cmp.Or(sizes[j]-sizes[i], i-j) })
}

// of is the windows of case i.
func (s *Set) of(i int) []window { return s.windows[i*s.count:][:s.count] }

func (s *Set) groups() int { return (s.Len() + lanes - 1) / lanes }

// group is the cases in the lanes of group g.
func (s *Set) group(g int) []int { return s.order[g*lanes : min((g+1)*lanes, s.Len())] }

// measure fills in the windows.
func (s *Set) measure(ctx context.Context, batch path.Batch, gauges []gauge) error {
	weights := make([]float64, len(s.windows)*s.levels)
	for i := range s.windows {
		s.windows[i].weights = weights[i*s.levels:][:s.levels]
	}
	return work.Each(ctx, s.groups()*s.count, func(worker, task int) error {
		g, w := &gauges[worker], task%s.count
		g.method, g.solver, g.windows = s.method, solvers.Get().(*solver), g.windows[:0]
		defer solvers.Put(g.solver)
		for lane, i := range s.group(task / s.count) {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.cut(&g.traces[lane], batch, i, w)
			if !s.survey(&g.traces[lane]) {
				return ErrOverflow
			}
			g.windows = append(g.windows, &s.of(i)[w])
		}
		if s.Depth == path.Untruncated {
			return g.untruncated(ctx)
		}
		return g.truncated(ctx)
	})
}

// bundle packs the windows and the lags into lanes. It cuts each window anew, which costs less
// than keeping a second copy of them all.
func (s *Set) bundle(ctx context.Context, batch path.Batch, gauges []gauge) error {
	s.bundles = make([]bundle, s.groups()*s.count)
	s.lags = make([]vector, roundUp(s.groups(), cell.BlockCols)*s.lagWidth)
	return work.Each(ctx, s.groups(), func(worker, g int) error {
		t := &gauges[worker].traces[0]
		for w := range s.count {
			b, rows := &s.bundles[g*s.count+w], 0
			for _, i := range s.group(g) {
				rows = max(rows, s.of(i)[w].rows)
			}
			s.reset(b, rows)
			b.weights = make([]vector, s.levels)
			for lane, i := range s.group(g) {
				if err := ctx.Err(); err != nil {
					return err
				}
				window := &s.of(i)[w]
				s.cut(t, batch, i, w)
				s.pack(b, lane, t, window.layout)
				for k, weight := range window.weights {
					b.weights[k][lane] = weight
				}
				s.diagonal[i] += window.after / float64(s.count)
			}
		}
		lags := make([]float64, s.lagWidth)
		for lane, i := range s.group(g) {
			batch.Lags(i, lags)
			for k, lag := range lags {
				s.lags[g*s.lagWidth+k][lane] = lag
				s.diagonal[i] += lag * lag
			}
			if !(s.diagonal[i] <= maxSquare) {
				return ErrOverflow
			}
		}
		return nil
	})
}

// Len is the number of cases.
func (s *Set) Len() int { return len(s.order) }

// Bytes is the memory that the set holds.
func (s *Set) Bytes() int64 {
	vectors := len(s.lags)
	for _, b := range s.bundles {
		vectors += len(b.values) + len(b.shares) + len(b.weights)
	}
	pieces := 0
	for _, w := range s.windows {
		pieces += len(w.pieces)
	}
	return int64(4*pieces + 8*(lanes*vectors+len(s.windows)*s.levels+2*s.Len()) +
		len(s.windows)*int(unsafe.Sizeof(window{})) + len(s.bundles)*int(unsafe.Sizeof(bundle{})))
}

// Peak is the largest weighted squared norm among case i's windows, before normalising. It is
// always finite. Under robust normalisation without truncation, a large one is found only as well
// as its target needs: to 1%, and as a lower bound once the target is within 1e-9 of the limit.
func (s *Set) Peak(i int) float64 {
	peak := 0.0
	for _, w := range s.of(i) {
		peak = max(peak, w.before)
	}
	return min(peak, maxSquare)
}

// Dilation is the θ by which robust normalisation scaled a window of case i, and otherwise 1.
func (s *Set) Dilation(i, window int) float64 { return s.of(i)[window].dilation }

// Diagonal is k(xᵢ, xᵢ).
func (s *Set) Diagonal(i int) float64 { return s.diagonal[i] }
