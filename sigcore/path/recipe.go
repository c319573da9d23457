package path

import "math"

// Depth is the highest level of a signature that is kept.
type Depth int

// Untruncated keeps every level. Only a kernel can do that.
const Untruncated Depth = -1

// MaxDepth is the largest finite depth.
const MaxDepth Depth = 16

// Recipe turns a case into features. Each window is cut, augmented, and its signature weighted
// and normalised. The windows are joined, divided by the root of their number, and the lags follow.
type Recipe struct {
	Depth   Depth
	Windows Windows
	Augment Augment
	Weights LevelWeights
	Norm    Norm
	// Lags is how many of the case's last points are appended as they stand.
	Lags int
	// Bandwidth, where positive, lifts the augmented path into the feature space of the kernel
	// exp(−‖x−y‖² / (2 Bandwidth²)) before its signature is taken. Only a kernel can do that.
	Bandwidth float64
}

// Terms is the number of terms in a signature of levels 0..depth. It is a float because the
// callers that refuse a size must be able to state it.
func Terms(channels int, depth Depth) float64 {
	total := 0.0
	for level := range int(depth) + 1 {
		total += math.Pow(float64(channels), float64(level))
	}
	return total
}

// Features is the number of signature terms over all windows of a case, without the lags.
func (r Recipe) Features(channels int) float64 {
	return float64(r.Windows.Count()) * Terms(r.Augment.Channels(channels), r.Depth)
}

// LevelWeights gives the γ_k of the inner product Σ γ_k ⟨S_k, S′_k⟩. The zero value is γ_k = 1.
type LevelWeights struct {
	// Base, where positive, makes γ_k = Baseᵏ (Remark B.4).
	Base float64
	// Factorial makes γ_k = k!, which needs a finite depth.
	Factorial bool
}

// At is γ_k.
func (w LevelWeights) At(level int) float64 {
	switch {
	case w.Factorial:
		return math.Gamma(float64(level) + 1)
	case w.Base > 0:
		return math.Pow(w.Base, float64(level))
	}
	return 1
}
