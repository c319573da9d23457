package experiment

import (
	"fmt"
	"math"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/readout"
	"siglab/sigcore/regress"
)

// outerFit is the readout of Algorithm I, and what it makes of the scored futures.
type outerFit struct {
	key     string
	sample  *readout.Sample
	readout *readout.Readout
	problem *regress.Problem
	// targets is f on the readout's own sample.
	targets *targets
	// signatures has the scored cases' S(Y), and proxy their ⟨ℓ, S(Y)⟩.
	signatures, proxy regress.Rows
}

func (o *outerFit) Bytes() int64 { return o.proxy.Bytes() + o.readout.Model.Weights.Bytes() }

// limit is c_Λ.
func (o *outerFit) limit() float64 { return o.sample.Design.Limit() }

func (r *run) outerFit(t *targets, o *outputs, s *settings.Settings) (*outerFit, error) {
	fit := &outerFit{targets: t}
	var err error
	if s.ReadoutData != "" {
		data, err := r.read(s.ReadoutData, s)
		if err != nil {
			return nil, err
		}
		if fit.targets, err = r.otherTargets(data, t, s); err != nil {
			return nil, fmt.Errorf("--readout-data: %w", err)
		}
	}
	sampleKey, err := r.poseReadout(fit, s)
	if err != nil {
		return nil, err
	}
	r.enter(solving)
	fit.key = stageKey("readout", sampleKey, fit.targets.key, t.key, s.Fingerprint(settings.ReadoutStage))
	return cached(r, fit.key, func() (*outerFit, error) {
		if fit.readout, err = fit.sample.Fit(r.ctx, fit.problem, candidates(regress.Ridge, s.Lambda1, 0, 0)...); err != nil {
			return nil, err
		}
		if fit.signatures = fit.sample.Signatures; fit.targets != t {
			if fit.signatures, err = yRecipe(s).Signatures(r.ctx, t.prepared.y.Slice(0, o.cases.scored)); err != nil {
				return nil, err
			}
		}
		fit.proxy, err = fit.readout.Model.Outputs(fit.signatures).Hold(r.ctx, float64(s.Memory)/8)
		return fit, err
	})
}

// poseReadout takes the signatures of the readout's futures, and sums their moments with f.
func (r *run) poseReadout(fit *outerFit, s *settings.Settings) (sampleKey string, err error) {
	r.enter(signing)
	p := fit.targets.prepared
	sampleKey = stageKey("sample", p.key, s.Fingerprint(settings.YFeatureStage))
	if fit.sample, err = cached(r, sampleKey, func() (*readout.Sample, error) {
		folds := p.cases.folds
		if folds == nil && p.cases.shape.Kind == datasets.Series {
			folds = regress.EvenFolds(p.cases.scored)
		}
		return readout.NewSample(r.ctx, p.y, yRecipe(s), designOptions(p.cases, s), folds)
	}); err != nil {
		return "", err
	}
	r.enter(summing)
	fit.problem, err = cached(r, stageKey("outer", sampleKey, fit.targets.key), func() (*regress.Problem, error) {
		return fit.sample.Solver.Pose(r.ctx, fit.targets.rows)
	})
	return sampleKey, err
}

// otherCases cuts another dataset as the shape says. Of its channels it needs the inputs and, to
// train on, the targets.
func (r *run) otherCases(data loaded, y loaded, sh shape, s *settings.Settings, use purpose) (*cases, error) {
	needed, channels := sh.Inputs, sh.Inputs
	if y.Dataset == nil {
		if channels = slices.Concat(sh.Inputs, without(sh.Targets, sh.Inputs)); use != toPredict {
			needed = channels
		}
	}
	aligned, absent := withChannels(data.Dataset, channels)
	if missing := without(needed, without(needed, absent)); len(missing) > 0 {
		return nil, fmt.Errorf("%s lacks the channels %s; it has %s", data.Name, some(missing), some(data.Channels))
	}
	alone := *s
	alone.Test, alone.YData = "", ""
	src, err := r.source(loaded{aligned, stageKey("aligned", data.key, fmt.Sprintf("%q", channels))}, &alone)
	if err != nil {
		return nil, err
	}
	if y.Dataset != nil {
		src = new(*src)
		src.y, src.key = y.Dataset, stageKey("paired", src.key, y.key)
	}
	return r.cases(src, sh, s, use)
}

// otherTargets makes training cases of another dataset, prepared and scaled exactly as like is.
func (r *run) otherTargets(data loaded, like *targets, s *settings.Settings) (*targets, error) {
	c, err := r.otherCases(data, loaded{}, like.prepared.cases.shape, s, toTrain)
	if err != nil {
		return nil, err
	}
	p, err := r.prepare(c, s, &like.prepared.scaling)
	if err != nil {
		return nil, err
	}
	o, err := r.outputs(c, s.F, nil)
	if err != nil {
		return nil, err
	}
	if o.width() != like.rows.Width {
		return nil, fmt.Errorf("%s has %d outputs, and the training data has %d", data.Name, o.width(), like.rows.Width)
	}
	return r.targets(p, o, s, &like.outputScale)
}

// expectedSignature is Υ: the regression of Y's whole truncated signature on X, under the member's filter.
func (r *run) expectedSignature(m *member) (*regress.Model, error) {
	if m.expected != nil {
		return m.expected, nil
	}
	// Each group of cases has its own sums of S(Y) against X's features.
	if bytes := settings.Bytes(8 * 20 * float64(m.outer.signatures.Width) * float64(m.design.Scored.Width)); bytes > 4*m.used.Memory {
		return nil, fmt.Errorf("the expected signature has %d terms, which need about %v; lower --m, or raise --memory", m.outer.signatures.Width, bytes)
	}
	problem, err := m.problem.Solver.Pose(r.ctx, m.outer.signatures)
	if err != nil {
		return nil, err
	}
	model, err := problem.Fit(r.ctx, m.filter)
	if err != nil {
		return nil, err
	}
	m.expected = &model
	return m.expected, nil
}

// errors estimates the readout's own error terms from the data, each summed over the outputs.
func (o *outerFit) errors(r *run) (approximation, estimation Figure, err error) {
	scores, err := o.problem.Scores(r.ctx, []regress.Filter{o.readout.Filter})
	if err != nil {
		return 0, 0, err
	}
	// With outputs of like size, a sum of k norms is √k times their joint norm.
	k := float64(o.targets.rows.Width)
	joint, err := estimationError(r, o.problem, o.readout.Filter, o.sample.Design.Scored, o.targets.rows)
	return Figure(k * math.Sqrt(scores[0])), Figure(math.Sqrt(k)) * joint, err
}

// spreadRows is how many cases the folds' fits are compared on.
const spreadRows = 2048

// estimationError estimates how far a fit lies from its limit for infinitely many cases: by the
// leave-one-out residuals where there are any, and otherwise by the spread between the folds.
func estimationError(r *run, problem *regress.Problem, filter regress.Filter, rows, fitted regress.Rows) (Figure, error) {
	if problem.Layout().Folds != nil {
		spread, err := problem.FoldSpread(r.ctx, filter, rows.Slice(max(0, rows.Len-spreadRows), rows.Len))
		return Figure(spread), err
	}
	out, err := problem.OutOfSample(r.ctx, filter)
	if err != nil {
		return 0, err
	}
	_, weighted, err := residualSums(r, out, fitted)
	return Figure(math.Sqrt(weighted)), err
}
