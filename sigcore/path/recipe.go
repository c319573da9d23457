package path

import (
	"errors"
	"fmt"
	"math"
)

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

// Check refuses a recipe that has no meaning for a batch.
func (r Recipe) Check(batch Batch) error {
	above := func(value, floor float64) bool { return value > floor && value <= math.MaxFloat64 }
	switch untruncated := r.Depth == Untruncated; {
	case untruncated && r.Norm.Kind == Level:
		return errors.New("--norm level has no meaning at depth inf: use --norm robust or a finite depth")
	case untruncated && r.Weights.Factorial:
		return errors.New("--level-weights factorial has no meaning at depth inf: use other weights or a finite depth")
	case !untruncated && (r.Depth < 1 || r.Depth > MaxDepth):
		return fmt.Errorf("depth %d is outside 1..%d", r.Depth, MaxDepth)
	case r.Norm.Kind == Robust && !above(r.Norm.C, 1):
		return fmt.Errorf("robust normalisation needs a finite C above 1, not %g", r.Norm.C)
	case r.Norm.Kind == Robust && !above(r.Norm.A, 0):
		return fmt.Errorf("robust normalisation needs a finite a above 0, not %g", r.Norm.A)
	case r.Weights.Base != 0 && !(above(r.Weights.Base, 0) && above(r.Weights.At(max(1, int(r.Depth))), 0)):
		return fmt.Errorf("level weights of base %g are not finite and positive at every level", r.Weights.Base)
	case r.Bandwidth != 0 && !above(r.Bandwidth, 0):
		return fmt.Errorf("--bandwidth must be finite and above 0, not %g", r.Bandwidth)
	case r.Windows.Kind != Global && (r.Windows.Levels < 1 || r.Windows.Levels > MaxWindowLevels):
		return fmt.Errorf("%d levels of windows are outside 1..%d", r.Windows.Levels, MaxWindowLevels)
	case r.Lags < 0:
		return fmt.Errorf("%d lags are below 0", r.Lags)
	case batch.Channels < 1 && batch.Len() > 0:
		return errors.New("the paths have no channels")
	}
	return nil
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
