package kernel

import (
	"context"
	"math"
	"slices"

	"siglab/sigcore/path"
)

// window is what Prepare learns about one window of one case.
type window struct {
	layout
	// before and after are the weighted squared norm, on either side of normalising.
	before, after float64
	dilation      float64
	// weights holds the factor on each level from 1 on.
	weights []float64
}

// gauge finds the norms of up to one window in each lane.
type gauge struct {
	*method
	solver  *solver
	bundle  bundle
	traces  [lanes]trace
	windows []*window
}

// squares solves each lane against itself. A lane with the zero layout sits out.
func (g *gauge) squares(ctx context.Context, layouts *[lanes]layout) ([]vector, error) {
	rows := 0
	for _, l := range layouts {
		rows = max(rows, l.rows)
	}
	g.reset(&g.bundle, rows)
	for lane, l := range layouts {
		if l.scale > 0 {
			g.pack(&g.bundle, lane, &g.traces[lane], l)
		}
	}
	return g.solver.itself(ctx, g.method, &g.bundle)
}

// noise is the share of its terms below which a level's squared norm is rounding error.
const noise = 1e-14

// truncated weights and normalises each level, from the levels' squared norms.
func (g *gauge) truncated(ctx context.Context) error {
	var layouts [lanes]layout
	for lane := range g.windows {
		t, piece := &g.traces[lane], math.Inf(1)
		if g.divides {
			piece = t.reach() / 2.5
		}
		layouts[lane] = g.lay(t.steps, 1, piece)
	}
	levels, err := g.squares(ctx, &layouts)
	if err != nil {
		return err
	}
	squares := make([]float64, g.levels+1)
	for lane, w := range g.windows {
		*w = window{layout: layouts[lane], before: 1, after: 1, dilation: 1, weights: w.weights}
		for k, level := range levels {
			squares[k+1] = g.Weights.At(k+1) * max(0, level[lane])
			w.before += squares[k+1]
		}
		if !finite(w.before) {
			return ErrOverflow
		}
		if g.Norm.Kind == path.Robust && w.before > g.Norm.C {
			w.dilation = dilation(squares, g.Norm.Target(w.before))
		}
		reach, terms, power := g.traces[lane].reach(), 1.0, 1.0
		for k, level := range levels {
			terms, power = terms*square(reach/float64(k+1)), power*w.dilation
			switch {
			case g.Norm.Kind != path.Level:
				w.weights[k] = math.Sqrt(g.Weights.At(k+1)) * power
			case level[lane] > noise*terms:
				w.weights[k] = 1 / math.Sqrt(level[lane])
			}
			w.after += w.weights[k] * level[lane] * w.weights[k]
		}
	}
	return nil
}

// dilation is the θ at which 1 + Σ θ²ᵏ squares[k], over k ≥ 1, is target.
func dilation(squares []float64, target float64) float64 {
	r := root{theta: 1, target: target - 1, high: 1}
	for k := 1; k < len(squares); k++ {
		// No single level can exceed the target.
		r.theta = min(r.theta, math.Pow(r.target/squares[k], 0.5/float64(k)))
	}
	for {
		f := 0.0
		for _, level := range slices.Backward(squares[1:]) {
			f = (f + level) * r.theta * r.theta
		}
		if r.settled(f, 2e-14) {
			return r.theta
		}
	}
}
