package design

import (
	"fmt"
	"math"

	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// AutoLandmarks uses landmarks only where an exact fit would be slow or too large.
const AutoLandmarks = -1

// Options describes the regression that a design is for.
type Options struct {
	// Train and Scored count the cases, from the first on, that are fitted and that choose the filter.
	Train, Scored int
	// Landmarks is their number, 0 for an exact fit, or AutoLandmarks.
	Landmarks int
	// Memory is the number of bytes that the fit may use.
	Memory float64
}

const (
	// exactOrder is the largest eigenproblem that is solved unasked. It takes a second or two.
	exactOrder = 2500
	// mostLandmarks and fewestLandmarks bound their automatic number.
	mostLandmarks, fewestLandmarks = 1500, 200
	// kernelBudget is the core-nanoseconds that the automatic landmarks may cost.
	kernelBudget = 60e9
	// scratchRows is the rows of features that are in flight besides those that are kept.
	scratchRows = 32
	// keptShare is the share of the memory that one matrix may take only to save recomputing it.
	keptShare = 1.0 / 8
)

// Plan is how a regression will be solved.
type Plan struct {
	// Kernel is true where the features are never formed.
	Kernel bool
	// Features is their number, or 0 for a kernel.
	Features  float64
	Landmarks int
	Space     regress.Space
	// Bytes is the memory that the fit cannot do without.
	Bytes float64
}

// String names the method.
func (p Plan) String() string {
	switch {
	case p.Landmarks > 0:
		return fmt.Sprintf("Nyström approximation on %d landmarks", p.Landmarks)
	case p.Kernel:
		return "exact, by the kernel"
	case p.Space == regress.CaseSpace:
		return "exact, in case space"
	}
	return "exact, in feature space"
}

// TooLargeError is a fit that does not fit in memory.
type TooLargeError struct {
	Plan
	// Fits is the largest depth that would fit, or 0 where none does.
	Fits path.Depth
}

func (e *TooLargeError) Error() string {
	if e.Fits == 0 {
		return fmt.Sprintf("that needs %.3g bytes, which is over the limit", e.Bytes)
	}
	return fmt.Sprintf("%.3g features need %.3g bytes, which is over the limit; depth %d would fit", e.Features, e.Bytes, e.Fits)
}

// refuse is a *TooLargeError where the plan of a recipe exceeds the memory.
func refuse(recipe path.Recipe, memory float64, planOf func(path.Recipe) Plan) error {
	plan := planOf(recipe)
	if plan.Bytes <= memory {
		return nil
	}
	for recipe.Depth = max(0, recipe.Depth-1); recipe.Depth > 0 && planOf(recipe).Bytes > memory; {
		recipe.Depth--
	}
	return &TooLargeError{plan, recipe.Depth}
}

// NewPlan decides how to solve, from sizes alone.
func NewPlan(cases Cases, recipe path.Recipe, o Options) (Plan, error) {
	return o.plan(cases, recipe), refuse(recipe, o.Memory, func(recipe path.Recipe) Plan { return o.plan(cases, recipe) })
}

// CheckFeatures refuses a regression that could only be done by a kernel.
func CheckFeatures(cases Cases, recipe path.Recipe, o Options) error {
	return refuse(recipe, o.Memory, func(recipe path.Recipe) Plan { return o.planAs(false, cases, recipe) })
}

func (o Options) plan(cases Cases, recipe path.Recipe) Plan {
	plan := o.planAs(recipe.Depth == path.Untruncated || recipe.Bandwidth > 0, cases, recipe)
	// A shallow kernel costs little more than the channels, however many features they make.
	if plan.Bytes > o.Memory && recipe.Depth > 0 && recipe.Depth <= 2 {
		return o.planAs(true, cases, recipe)
	}
	return plan
}

func (o Options) planAs(byKernel bool, cases Cases, recipe path.Recipe) Plan {
	plan, n := Plan{Kernel: byKernel, Landmarks: o.Landmarks, Space: regress.KernelSpace}, float64(o.Scored)
	order := n
	if !byKernel {
		plan.Features, plan.Space = float64(recipe.Lags*cases.Channels+cases.Extra.Cols), regress.CaseSpace
		if recipe.Depth > 0 {
			plan.Features += recipe.Features(cases.Channels)
		}
		if plan.Features <= n {
			order, plan.Space = plan.Features, regress.FeatureSpace
		}
	}
	// Matrices of that order: the moments and the eigensolver's, and for folds each one's own.
	copies := 6.0
	if o.Scored > o.Train {
		copies = 32
	}
	if affordable := int(math.Sqrt(o.Memory / 8 / copies)); o.Landmarks == AutoLandmarks {
		if plan.Landmarks = 0; order > float64(min(exactOrder, affordable)) {
			plan.Landmarks = min(mostLandmarks, affordable)
			if byKernel {
				timely := kernelBudget / (float64(cases.Len()) * kernel.Cost(cases.Batch, recipe))
				plan.Landmarks = min(plan.Landmarks, int(max(fewestLandmarks, min(timely, mostLandmarks))))
			}
		}
	}
	kept := 0.0
	if plan.Landmarks = min(plan.Landmarks, o.Train); plan.Landmarks > 0 {
		order, kept, plan.Space = float64(plan.Landmarks), 2*float64(plan.Landmarks), regress.FeatureSpace
	} else if plan.Space == regress.CaseSpace {
		kept = n
	}
	plan.Bytes = 8 * (copies*order*order + plan.Features*(kept+scratchRows))
	return plan
}

// A feature of a path of up to quickPoints, or of windows that share their work, is computed about
// as fast as it is fetched from memory. Such features are kept only up to cachedBytes.
const quickPoints, cachedBytes = 128, 32e6

// keep is the most bytes of rows that are worth keeping.
func (o Options) keep(plan Plan, cases Cases) float64 {
	switch {
	case plan.Space == regress.CaseSpace:
		return o.Memory
	case plan.Kernel || plan.Landmarks > 0:
		return o.Memory / 2
	case cases.Spans[0].Len <= quickPoints || cases.Len() > 2*len(cases.Paths):
		return min(cachedBytes, o.Memory*keptShare)
	}
	return o.Memory * keptShare
}
