package design

import (
	"context"
	"slices"

	"siglab/sigcore/dense"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// Design is the rows of some cases, ready for a solver.
type Design struct {
	Plan Plan
	Map  Map
	// Scored has the rows of the cases that the solver sees, and Rest those of the later ones.
	Scored, Rest regress.Rows
	// Peaks has each case's largest squared norm of a window before normalising. An entry is
	// there once that case's row has been read.
	Peaks []float64

	options Options
	// projection maps the rows of Map to the landmarks' features.
	projection *regress.Model
}

// New computes the rows of the cases, and keeps them where they fit.
func New(ctx context.Context, cases Cases, recipe path.Recipe, o Options) (*Design, error) {
	plan, err := NewPlan(cases, recipe, o)
	if err != nil {
		return nil, err
	}
	d := &Design{Plan: plan, Map: Map{Recipe: recipe}, Peaks: make([]float64, cases.Len()), options: o}
	landmarks := make([]int, plan.Landmarks)
	for i := range landmarks {
		landmarks[i] = i * o.Train / len(landmarks)
	}
	if plan.Kernel {
		err = d.byKernel(ctx, cases, landmarks)
	} else {
		err = d.byFeatures(ctx, cases, landmarks)
	}
	if err != nil {
		return nil, err
	}
	keep := o.keep(plan, cases)
	if d.Scored, err = d.Scored.Hold(ctx, keep); err != nil {
		return nil, err
	}
	d.Rest, err = d.Rest.Hold(ctx, min(keep, o.Memory-float64(d.Scored.Bytes()))/2)
	return d, err
}

func (d *Design) byFeatures(ctx context.Context, cases Cases, landmarks []int) error {
	rows, err := featureRows(cases, d.Map.Recipe, d.Peaks)
	if err != nil {
		return err
	}
	if len(landmarks) > 0 {
		features, err := d.Map.Matrix(ctx, cases.Pick(landmarks))
		if err != nil {
			return err
		}
		whitening, err := regress.Whitening(ctx, dense.Gram(features))
		if err != nil {
			return err
		}
		d.projection = new(whitening.After(regress.Model{Weights: features}))
	}
	d.divide(rows)
	return nil
}

func (d *Design) byKernel(ctx context.Context, cases Cases, landmarks []int) error {
	if d.Map.Support = cases.Slice(0, d.options.Scored); len(landmarks) > 0 {
		d.Map.Support = cases.Pick(landmarks)
	}
	support, err := kernel.Prepare(ctx, d.Map.Support.Batch, d.Map.Recipe)
	if err != nil {
		return err
	}
	gram, err := support.Gram(ctx)
	if err != nil {
		return err
	}
	addExtra(gram, d.Map.Support, d.Map.Support)
	if len(landmarks) > 0 {
		whitening, err := regress.Whitening(ctx, gram)
		if err != nil {
			return err
		}
		d.projection = &whitening
	}
	if d.divide(d.Map.kernelRows(support, cases, d.Peaks)); len(landmarks) == 0 {
		d.Scored = regress.Held(gram)
		notePeaks(support, d.Peaks[:support.Len()])
	}
	return nil
}

func (d *Design) divide(rows regress.Rows) {
	if d.projection != nil {
		rows = d.projection.Outputs(rows)
	}
	d.Scored, d.Rest = rows.Slice(0, d.options.Scored), rows.Slice(d.options.Scored, rows.Len)
}

// Solver is the regression on the scored rows.
func (d *Design) Solver(folds []regress.Fold, centre bool) (*regress.Solver, error) {
	return regress.NewSolver(d.Scored, regress.Options{
		Layout: regress.Layout{Train: d.options.Train, Folds: folds},
		Space:  d.Plan.Space, Centre: centre, Keep: d.options.Memory * keptShare,
	})
}

// Fit is a whole regression on independent cases, with the best of some filters. Its model is of
// the Map's rows. For fitted and observed, see regress.Solver.PoseProxy.
func (d *Design) Fit(ctx context.Context, fitted, observed regress.Rows, centre bool, filters ...regress.Filter) (model regress.Model, best regress.Filter, err error) {
	solver, err := d.Solver(nil, centre)
	if err != nil {
		return model, best, err
	}
	problem, err := solver.PoseProxy(ctx, fitted, observed)
	if err != nil {
		return model, best, err
	}
	if best, err = problem.Choose(ctx, filters); err != nil {
		return model, best, err
	}
	if model, err = problem.Fit(ctx, best); err != nil {
		return model, best, err
	}
	return d.OverMap(model), best, nil
}

// OverMap restates a model of the design's rows as one of its Map's rows, for use on new cases.
func (d *Design) OverMap(m regress.Model) regress.Model {
	if d.projection == nil {
		return m
	}
	return m.After(*d.projection)
}

// Limit is c, the bound on a signature's squared norm. Without normalisation it is the largest
// among the training cases, whose rows must have been read.
func (d *Design) Limit() float64 {
	if recipe := d.Map.Recipe; recipe.Norm.Kind != path.NoNorm {
		return recipe.Norm.Limit(recipe.Depth)
	}
	return slices.Max(d.Peaks[:d.options.Train])
}

// Bytes is the memory that the design holds.
func (d *Design) Bytes() int64 {
	total := d.Scored.Bytes() + d.Rest.Bytes() + 8*int64(len(d.Peaks))
	if d.projection != nil {
		total += d.projection.Weights.Bytes()
	}
	return total
}
