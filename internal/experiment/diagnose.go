package experiment

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// diagnose adds the validation error, the diagnostics, the error budget and the plan to a result.
func (r *run) diagnose(result *Result) (err error) {
	defer r.stepAside()()
	if result.Validation, err = r.validation(result.ensemble); err != nil {
		return err
	}
	m, d := result.lead(), &result.Diagnostics
	sigma, err := m.problem.Spectrum(r.ctx)
	if err != nil {
		return err
	}
	*d = Diagnostics{
		Squashed: m.squashed(), EffectiveDimension: Figure(floats.Sum(m.filter.Gains(sigma))),
		LOOMSE: Undefined(), EstimationActual: Undefined(), Landmarks: m.design.Plan.Landmarks,
	}
	if m.problem.Layout().Folds == nil {
		l, err := r.leaveOut(m)
		if err != nil {
			return err
		}
		d.LOOMSE, d.EstimationPlugin = l.mse, l.plugin
	} else if d.EstimationPlugin, err = estimationError(r, m.problem, m.filter, m.design.Scored, m.fitted); err != nil {
		return err
	}
	if p := m.targets.prepared; m.used.Lags > 0 && p.strays() {
		result.note("Some test values lie far outside the training range, and lags are not bounded, so those predictions extrapolate.")
	}
	return r.budget(result)
}

// squashed is the share of training paths with a window that normalisation changed.
func (m *member) squashed() Figure {
	norm, changed := m.used.XNorm(), 0
	for _, peak := range m.design.Peaks[:m.cases().train] {
		if (norm.Kind == path.Robust && peak > norm.C) || (norm.Kind == path.Level && peak > 1) {
			changed++
		}
	}
	return Figure(changed) / Figure(m.cases().train)
}

// validation is the out-of-sample error on the scored cases: the standardised mean squared error,
// and for classes and events the squared error of the raw scores, summed over the classes.
func (r *run) validation(e ensemble) (Figure, error) {
	m, o := e.members[0], e.members[0].outputs
	// Where scaled and standardised errors differ by one factor, no pass over the cases is needed.
	if p := m.targets.prepared; len(e.members) == 1 && (o.cases.shape.Kind == datasets.Series || o.cases.groups() == 1) &&
		o.task == PathTask && o.channels == 1 && !p.log && m.used.Scale != settings.Raw {
		unit := 1 / p.y.Gain[0]
		if p.levels == nil {
			unit /= o.unitOf(0)
		}
		score, err := r.scaledError(m)
		return score * Figure(unit*unit), err
	}
	predicted, err := e.leaveOut(r)
	if err != nil {
		return 0, err
	}
	return o.meanLoss(o.mark(predicted, 0, nil)), nil
}

// scaledError is the score that chooses λ.
func (r *run) scaledError(m *member) (Figure, error) {
	if m.leftOut != nil && m.leftOut.mse.Known() {
		return m.leftOut.mse, nil
	}
	scores, err := m.problem.Scores(r.ctx, []regress.Filter{m.filter})
	if err != nil {
		return 0, err
	}
	return Figure(scores[0]), nil
}

func (o *outputs) meanLoss(m marks) Figure {
	if o.task == ClassTask {
		return Figure(m.all.standardised / m.all.values * float64(o.channels))
	}
	return Figure(m.all.standardised / m.all.values)
}

// distance is the root mean square, over the rows of two tables of a width, of the distance between them.
func distance(a, b []float64, width int) Figure {
	difference := floats.SubTo(make([]float64, len(a)), a, b)
	return Figure(math.Sqrt(dense.Dot(difference, difference) / float64(len(a)/width)))
}
