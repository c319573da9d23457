package kernel

import (
	"context"
	"math"
	"slices"

	"siglab/sigcore/path"
)

const (
	// tolerance is the relative error allowed in one signature. A pair has two.
	tolerance = 3e-7
	// A piece of length z changes its own signature by z⁷/padeError.
	padeError = 100800
	// Rounding errors grow as the square of the loss, and reach 1e-6 at maxLoss.
	maxLoss = 1e5
	// The error lies in the levels from 7 on, and counts only as far as the other path reaches
	// them too. One of squared norm c sees about c/fullNorm of it at most.
	fullNorm = 50
)

// logLine is about log I₀(2r), the logarithm of the squared norm of a line of length r.
func logLine(r float64) float64 {
	root := math.Sqrt(1 + 4*r*r)
	return root - 1 - math.Log(root)/2
}

// accurate is the coarsest layout that keeps t's error within slack times the tolerance, where its
// signature at that scale has about the given squared norm.
//
// An error at point p is magnified by ‖S(x up to p)‖ ‖S(x from p)‖ / ‖S(x)‖, which is large where
// a path has gone far and will come back the same way. The worst such loss is returned too.
func (m *method) accurate(t *trace, scale, squared, slack float64) (l layout, loss float64) {
	logNorm := math.Log(squared)
	logLoss := func(p int) float64 {
		return max(0, logLine(scale*t.out[p])+logLine(scale*t.back[p])-logNorm) / 2
	}
	// A step's strain is the length that would give its error without any loss.
	t.strain = t.strain[:0]
	longest, worst, before := 0.0, 0.0, logLoss(0)
	for p, step := range t.steps {
		after := logLoss(p + 1)
		strain := scale * step * math.Exp(min(max(before, after), math.Log(maxLoss))/7)
		t.strain = append(t.strain, strain)
		longest, worst, before = max(longest, strain), max(worst, after), after
	}
	seen := max(5, squared, m.Norm.Limit(path.Untruncated)) / fullNorm
	budget := slack * tolerance * padeError / min(1, seen)
	// The cell's series in ρ hold for pieces up to length 1.
	for piece := min(longest, 1, math.Pow(budget, 1.0/7)); ; piece *= 0.95 {
		sum := 0.0
		for _, strain := range t.strain {
			z := strain
			if z > piece {
				z /= math.Ceil(z / piece)
			}
			sum += strain * square(z*z*z)
		}
		if !(sum > budget) {
			return m.lay(t.strain, scale, piece), math.Exp(worst)
		}
	}
}

// verify checks each window that reaches far against a finer layout, and refines it until the two
// agree. The estimate of the loss sees one detour, but those of several can multiply.
func (g *gauge) verify(ctx context.Context) error {
	const far, tighter, rounds = 8, 30, 3
	var open [lanes]bool
	for lane, w := range g.windows {
		open[lane] = w.scale*g.traces[lane].reach() > far
	}
	for round := 1; slices.Contains(open[:], true); round++ {
		var layouts [lanes]layout
		for lane, w := range g.windows {
			if !open[lane] {
				continue
			}
			l, loss := g.accurate(&g.traces[lane], w.scale, w.after, math.Pow(tighter, -float64(round)))
			if layouts[lane] = l; loss > maxLoss || round > rounds {
				return ErrCancellation
			}
		}
		levels, err := g.squares(ctx, &layouts)
		if err != nil {
			return err
		}
		for lane, w := range g.windows {
			finer := 1 + levels[0][lane]
			if open[lane] = open[lane] && !(math.Abs(finer-w.after) <= 2*tolerance*finer); open[lane] {
				w.layout, w.after = layouts[lane], max(1, finer)
				if w.dilation == 1 {
					w.before = w.after
				}
			}
		}
	}
	return nil
}

// tooLong says that a layout has so many pieces that a pair would take a good part of a second,
// and over 64 times as long as the steps alone.
func (t *trace) tooLong(l layout) bool { return l.rows > 8*len(t.steps)+8192 }
