package path

import "math"

// NormKind is a way to bound the size of a signature.
type NormKind uint8

const (
	// NoNorm leaves the signature alone.
	NoNorm NormKind = iota
	// Robust dilates a large signature, level k by θᵏ, until its squared norm is Norm.Target.
	Robust
	// Level brings each level that is not zero to norm 1. It needs a finite depth.
	Level
)

// Norm is a tensor normalisation (Definition 3.18).
type Norm struct {
	Kind NormKind
	// C > 1 is the squared norm up to which Robust changes nothing, and A > 0 sets how fast
	// larger ones approach the limit C (1 + 1/A).
	C, A float64
}

// Target is the squared norm that Robust gives to a signature of squared norm s:
// s up to C, and C + C^(1+a) (C^−a − s^−a) / a above it (Chevyrev and Oberhauser).
func (n Norm) Target(s float64) float64 {
	if s <= n.C {
		return s
	}
	ratio := n.C / s
	if n.A != 1 {
		ratio = math.Pow(ratio, n.A)
	}
	return n.C + n.C*(1-ratio)/n.A
}

// Limit is c, the bound on the squared norm after normalising. NoNorm has none, and gives +Inf.
func (n Norm) Limit(depth Depth) float64 {
	switch n.Kind {
	case Robust:
		return n.C * (1 + 1/n.A)
	case Level:
		return float64(depth) + 1
	}
	return math.Inf(1)
}
