package kernel

import (
	"context"
	"math"

	"siglab/sigcore/path"
)

const (
	// tolerance is the relative error allowed in one signature. A pair has two.
	tolerance = 2e-7
	// A piece of length z changes the signature by z⁷/padeError of its norm.
	padeError = 100800
	// maxLoss is the largest loss whose square, times the rounding error, is below 1e-6.
	maxLoss = 3e4
	// maxSquare is the largest squared norm that leaves room for sums of many.
	maxSquare = 1e280
	// firstReach is a size of path whose norm is sure to be cheap to find.
	firstReach = 3
)

// accurate is the coarsest layout that keeps t's signature at that scale within tolerance, where
// cancellation magnifies the error of a step by loss.
func (m *method) accurate(t *trace, scale, loss float64) layout {
	piece := 0.0
	for _, step := range t.steps {
		piece = max(piece, step)
	}
	budget := tolerance * padeError / loss
	for piece = min(piece, math.Pow(budget, 1.0/7)/scale); ; piece *= 0.9 {
		sum := 0.0
		for _, step := range t.steps {
			z := scale * step
			if step > piece {
				z /= float64(pieces(step, piece))
			}
			sum += scale * step * square(z*z*z)
		}
		if sum <= budget {
			return m.lay(t, scale, max(piece, math.SmallestNonzeroFloat64))
		}
	}
}

// logLine is about log I₀(2r), the logarithm of the squared norm of a line of length r.
func logLine(r float64) float64 {
	root := math.Hypot(1, 2*r)
	return root - 1 - math.Log(root)/2
}

// loss estimates ‖S(x up to p)‖ ‖S(x from p)‖ / ‖S(x)‖ at the furthest point p. It is large only
// for a path that goes far and comes back the same way.
func (t *trace) loss(scale, squared float64) float64 {
	return math.Exp((logLine(scale*t.out) + logLine(scale*t.back) - math.Log(max(1, squared))) / 2)
}

// search follows one window's squared norm f(θ), less its level 0. It climbs to θ = 1 by doubling,
// so that it can stop before a norm that is too large to matter becomes costly, and then descends
// to the target.
type search struct {
	// theta is the next dilation to try, and loss the cancellation to allow for.
	theta, loss float64
	last        sample
	// target is 0 during the climb. After it, the root lies between low and high.
	target, low, high float64
	tries             int
	done              bool
}

type sample struct{ theta, f float64 }

// untruncated finds each window's norm and, where it is to be normalised, its dilation.
func (g *gauge) untruncated(ctx context.Context) error {
	gain := math.Sqrt(g.Weights.At(1))
	searches := make([]search, len(g.windows))
	for lane := range searches {
		t := &g.traces[lane]
		searches[lane] = search{theta: min(1, firstReach/gain/max(t.size(), t.out, t.back)), loss: 1}
	}
	for open := len(searches); open > 0; {
		var layouts [lanes]layout
		for lane, s := range searches {
			if !s.done {
				layouts[lane] = g.accurate(&g.traces[lane], gain*s.theta, s.loss)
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
			if !finite(f) {
				f = math.Inf(1)
			}
			switch loss := t.loss(l.scale, 1+f); {
			case loss > maxLoss:
				return ErrCancellation
			case loss > 2*s.loss && g.accurate(t, l.scale, loss).rows > l.rows:
				s.loss = loss
				continue
			}
			w.layout, w.after, w.dilation, w.weights[0] = l, 1+f, s.theta, 1
			if err := s.advance(g.Norm, w, sample{s.theta, f}); err != nil {
				return err
			}
			if s.done {
				open--
			}
		}
	}
	return nil
}

// advance takes in a sample, and chooses the next.
func (s *search) advance(norm path.Norm, w *window, now sample) error {
	before := s.last
	s.last, s.loss = now, 1
	if s.target == 0 {
		// log f is convex in log θ, so a secant gives a lower bound on f(1).
		slope := 2.0
		if before.f > 1e-6 {
			slope = max(slope, math.Log(now.f/before.f)/math.Log(now.theta/before.theta))
		}
		w.before = 1 + now.f*math.Pow(now.theta, -slope)
		switch {
		case now.theta < 1 && !(w.before > ceiling(norm)):
			s.theta = min(1, 2*now.theta)
			return nil
		case norm.Kind != path.Robust && w.before > maxSquare:
			return ErrOverflow
		case norm.Kind != path.Robust || w.before <= norm.C:
			s.done = true
			return nil
		case w.before > ceiling(norm):
			s.target = min(maxSquare, norm.Limit(path.Untruncated)) - 1
		default:
			s.target = norm.Target(w.before) - 1
		}
		s.high = 1
	}
	s.descend(before, now)
	return nil
}

// ceiling is the squared norm above which the exact figure changes nothing.
func ceiling(norm path.Norm) float64 {
	if norm.Kind != path.Robust {
		return maxSquare
	}
	return min(maxSquare, norm.C*math.Pow(1e9, 1/norm.A))
}

// descend takes a secant step on log log (1 + f) against log θ, which is nearly a straight line:
// its slope is 2 for short or rough paths, and 1 for long straight ones.
func (s *search) descend(before, now sample) {
	height := func(f float64) float64 { return math.Log(math.Log1p(f)) }
	if now.f > s.target {
		s.high = now.theta
	} else {
		s.low = now.theta
	}
	// f jumps, by less than the tolerance, where a step gains a piece. The count ends a search there.
	if s.tries++; math.Abs(now.f-s.target) <= 1e-9*(1+s.target) || s.tries > 40 {
		s.done = true
		return
	}
	slope := (height(now.f) - height(before.f)) / math.Log(now.theta/before.theta)
	if !(slope > 0 && finite(slope)) {
		slope = 1.6
	}
	s.theta = now.theta * math.Exp((height(s.target)-height(now.f))/slope)
	// A long jump upwards could be costly.
	s.theta = min(s.theta, 2*now.theta)
	if !(s.theta > s.low && s.theta < s.high) {
		s.theta = (s.low + s.high) / 2
	}
}
