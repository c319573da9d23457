package dense

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// secular is the eigenproblem of diag(poles) + z·zᵀ, for poles that rise strictly and z without
// zeros. Its eigenvalues are the roots of f(λ) = 1 + Σ z²/(pole − λ), one after each pole.
type secular struct {
	poles, z []float64
	// Root j is origins[j] + offsets[j]. The origin is the nearer pole, so that the distance from
	// a root to any pole is known to full relative accuracy.
	origins, offsets []float64
}

// solve finds the roots. Then it replaces z by the vector for which they are exact, which keeps
// the eigenvectors orthogonal however close the roots are (Gu and Eisenstat, 1995).
func (s secular) solve(ctx context.Context, squares []float64) error {
	k := len(s.poles)
	band := bandOf(k)
	err := eachIf(ctx, k >= 2*sharedEigen, ceilDiv(k, band), func(b int) error {
		for j := b * band; j < min(k, (b+1)*band); j++ {
			s.origins[j], s.offsets[j] = s.root(j)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, pole := range s.poles {
		squares[i] = s.origins[i] - pole + s.offsets[i]
	}
	for j, pole := range s.poles {
		kernel.poleProduct(s.poles[:j], squares, s.origins[j], s.offsets[j], pole)
		kernel.poleProduct(s.poles[j+1:], squares[j+1:], s.origins[j], s.offsets[j], pole)
	}
	for i, square := range squares {
		s.z[i] = math.Copysign(math.Sqrt(square), s.z[i])
	}
	return nil
}

// vector writes the unit eigenvector of root j.
func (s secular) vector(j int, dst []float64) {
	kernel.poleQuotient(s.poles, s.z, s.origins[j], s.offsets[j], dst)
	floats.Scale(1/math.Sqrt(Dot(dst, dst)), dst)
}

// modelSteps is where root gives up its model for bisection. It usually takes four or five.
const modelSteps = 40

// root finds root j. Each step fits c + a/(left − x) + b/(right − x), on the two nearest poles,
// to f's value and to the slopes of the sums on either side (Li's middle way, 1994).
func (s secular) root(j int) (origin, x float64) {
	k := len(s.poles)
	origin = s.poles[j]
	if k == 1 {
		return origin, s.z[0] * s.z[0]
	}
	split, last := min(j+1, k-1), j == k-1
	var lo, hi float64
	if last {
		hi = 2 * Dot(s.z, s.z)
	} else {
		hi = s.poles[j+1] - origin
	}
	x = hi / 2
	for step := 0; ; step++ {
		below, belowSlope := kernel.poleSums(s.poles[:split], s.z, origin, x)
		above, aboveSlope := kernel.poleSums(s.poles[split:], s.z[split:], origin, x)
		f := 1 + below + above
		if step == 0 && f < 0 && !last {
			origin, lo, x, hi = s.poles[j+1], -hi, -x, 0
		}
		if math.Abs(f) <= epsilon*(2*(1+math.Abs(below)+math.Abs(above))+math.Abs(x)*(belowSlope+aboveSlope)) {
			return origin, x
		}
		if f < 0 {
			lo = x
		} else {
			hi = x
		}

		left, right := s.poles[split-1]-origin, s.poles[split]-origin
		a, b := belowSlope*(left-x)*(left-x), aboveSlope*(right-x)*(right-x)
		if step == 0 {
			// The poles' own weights lead straight to a root that lies very near one of them.
			a, b = s.z[split-1]*s.z[split-1], s.z[split]*s.z[split]
		}
		c := f - a/(left-x) - b/(right-x)
		next := quadraticRoot(c, c*(left+right)+a+b, a*right+b*left, last)
		if !(lo < next && next < hi) || step >= modelSteps {
			if next = (lo + hi) / 2; !(lo < next && next < hi) {
				return origin, x
			}
		}
		x = next
	}
}

// quadraticRoot is (q ± √(q² − 4pr)) / 2p, a root of p·x² − q·x + r, without cancellation.
func quadraticRoot(p, q, r float64, plus bool) float64 {
	radical := math.Sqrt(math.Abs(q*q - 4*p*r))
	if !plus {
		radical = -radical
	}
	if (q > 0) == plus {
		return (q + radical) / (2 * p)
	}
	return 2 * r / (q - radical)
}
