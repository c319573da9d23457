package kernel

import (
	"context"
	"math"
	"slices"

	"siglab/sigcore/path"
)

const (
	// maxSquare is the largest squared norm that leaves room for sums of many.
	maxSquare = 1e280
	// maxReach is a distance at which a path either overflows or cancels.
	maxReach = 1000
	// firstReach is a size of path whose norm is sure to be cheap to find.
	firstReach = 3
	// maxSlack is the most by which the tolerance grows for a norm that is far above its limit.
	maxSlack = 5000
)

// search follows one window's squared norm. Under robust normalisation it climbs to θ = 1 by
// doubling, so that it can stop before a norm that is too large to matter becomes costly, and then
// descends to the target. The target is 0 during the climb.
type search struct {
	root
	// The next solve counts on a squared norm of assumed, and may have slack times the usual error.
	// It is sure to be floor or more.
	assumed, floor, slack float64
	done                  bool
}

// untruncated finds each window's norm and, where it is to be normalised, its dilation.
func (g *gauge) untruncated(ctx context.Context) error {
	gain := math.Sqrt(g.Weights.At(1))
	searches := make([]search, len(g.windows))
	for lane := range searches {
		t, s := &g.traces[lane], &searches[lane]
		*s = search{root: root{theta: 1, high: 1}, assumed: maxSquare, floor: 1, slack: 1}
		if g.Norm.Kind == path.Robust {
			s.theta = min(1, firstReach/gain/max(t.size(), t.reach()))
		} else if !(gain*t.reach() < maxReach) {
			return ErrOverflow
		}
	}
	for slices.ContainsFunc(searches, func(s search) bool { return !s.done }) {
		var layouts [lanes]layout
		for lane, s := range searches {
			if t := &g.traces[lane]; !s.done {
				layouts[lane], _ = g.accurate(t, gain*s.theta, s.assumed, s.slack)
				if g.Norm.Kind != path.Robust && t.tooLong(layouts[lane]) {
					return ErrOverflow
				}
			}
		}
		levels, err := g.squares(ctx, &layouts)
		if err != nil {
			return err
		}
		for lane, w := range g.windows {
			s, t, l, f := &searches[lane], &g.traces[lane], layouts[lane], levels[0][lane]
			if s.done {
				continue
			}
			if !finite(f) && g.Norm.Kind != path.Robust {
				return ErrOverflow
			} else if !finite(f) {
				f = math.Inf(1)
			}
			found := max(1+f, s.floor)
			finer, loss := g.accurate(t, l.scale, found, s.slack)
			if found < s.assumed/2 && finer.rows > l.rows {
				s.assumed = found
				continue
			}
			// A search may pass through a loss that would be too much to keep.
			if loss > 30*maxLoss {
				return ErrCancellation
			}
			w.layout, w.after, w.dilation, w.weights[0] = l, 1+f, s.theta, 1
			if s.target == 0 {
				w.before = s.climb(g.Norm, f, t.tooLong(l))
			}
			if s.target > 0 {
				s.assumed, s.floor, s.slack = 1+s.target, 1, 1
				s.done = s.settled(f, 1e-9+1e-16*loss*loss)
			}
		}
	}
	return g.verify(ctx)
}

// climb takes in f at theta. It then doubles theta, sets the target, or finds that there is nothing
// to normalise. It returns a lower bound on the full squared norm, which is exact at θ = 1.
func (s *search) climb(norm path.Norm, f float64, costly bool) float64 {
	// log f is convex in log θ, so it stays above its secants.
	slope := 2.0
	if s.last.f > 1e-6 {
		slope = max(slope, math.Log(f/s.last.f)/math.Log(s.theta/s.last.theta))
	}
	full, limit := 1+f*math.Pow(s.theta, -slope), min(maxSquare, norm.Limit(path.Untruncated))
	// An error in the full norm reaches the target divided by excess.
	excess := math.Pow(full/norm.C, norm.A)
	switch {
	case norm.Kind != path.Robust || s.theta == 1 && full <= norm.C:
		s.done = true
	case full > maxSquare || s.theta < 1 && (excess > 1e9 || costly):
		s.target = limit - 1
	case s.theta == 1:
		s.target = norm.Target(full) - 1
	default:
		if 1+f > limit {
			s.high, s.slack = min(s.high, s.theta), min(excess, maxSlack)
		}
		s.last, s.theta = sample{s.theta, f}, min(1, 2*s.theta)
		s.assumed, s.floor = maxSquare, 1+f*math.Pow(s.theta/s.last.theta, slope)
	}
	return full
}
