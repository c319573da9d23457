package experiment

import (
	"fmt"
	"math"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/readout"
	"siglab/sigcore/regress"
)

// member is one fitted model. A plain fit has one, and a blend several.
type member struct {
	key string
	// used has every auto resolved.
	used    settings.Settings
	outputs *outputs
	targets *targets
	design  *design.Design
	// outer is nil for Algorithm II.
	outer *outerFit
	// fitted is what the regression on X is fitted to: the targets, or ⟨ℓ, S(Y)⟩.
	fitted  regress.Rows
	problem *regress.Problem
	filter  regress.Filter
	model   regress.Model

	// These are computed on first use.
	expected  *regress.Model
	leftOut   *leftOut
	predicted [2]dense.Matrix
}

func (m *member) Bytes() int64 {
	total := m.model.Weights.Bytes() + m.predicted[0].Bytes() + m.predicted[1].Bytes()
	if m.leftOut != nil {
		total += m.leftOut.predicted.Bytes()
	}
	return total
}

func (m *member) cases() *cases { return m.outputs.cases }

// member fits one model. Its settings must have been through resolveFeatures.
func (r *run) member(o *outputs, s settings.Settings) (*member, error) {
	if s.KeepAnchor == settings.AutoSwitch {
		return r.betterAnchor(o, s)
	}
	p, err := r.prepare(o.cases, &s, nil)
	if err != nil {
		return nil, err
	}
	m := &member{used: s, outputs: o}
	if m.targets, err = r.targets(p, o, &s, nil); err != nil {
		return nil, err
	}
	if m.fitted = m.targets.rows; s.Algorithm == settings.AlgorithmI {
		if _, err := design.NewPlan(p.past(&s), xRecipe(&s), designOptions(p.cases, &s)); err != nil {
			return nil, m.sizeAdvice(err)
		}
		if m.outer, err = r.outerFit(m.targets, o, &s); err != nil {
			return nil, sizeAdvice(err, "future", settings.M, &s)
		}
		m.fitted, m.used.Lambda1 = m.outer.proxy, m.outer.readout.Filter.Lambda
	}
	if err := r.pose(m); err != nil {
		return nil, m.sizeAdvice(err)
	}
	r.enter(solving)
	return r.solve(m)
}

func (m *member) sizeAdvice(err error) error {
	if m.used.XDepth == path.Depth(m.used.M) {
		return sizeAdvice(err, "past", settings.M, &m.used)
	}
	return sizeAdvice(err, "past", settings.XDepth, &m.used)
}

// betterAnchor keeps the anchor as a feature where the score that chooses λ is better for it.
func (r *run) betterAnchor(o *outputs, s settings.Settings) (*member, error) {
	var members []*member
	var scores []float64
	for _, s.KeepAnchor = range []settings.Switch{settings.On, settings.Off} {
		m, err := r.member(o, s)
		if err != nil {
			return nil, err
		}
		score, err := m.problem.Scores(r.ctx, []regress.Filter{m.filter})
		if err != nil {
			return nil, err
		}
		members, scores = append(members, m), append(scores, score[0])
	}
	return members[regress.Best(scores)], nil
}

// pose takes X's features, and sums their moments with what is to be fitted.
func (r *run) pose(m *member) (err error) {
	r.enter(signing)
	s, p := &m.used, m.targets.prepared
	designKey := stageKey("design", p.key, s.Fingerprint(settings.XFeatureStage))
	if m.design, err = cached(r, designKey, func() (*design.Design, error) {
		return design.New(r.ctx, p.past(s), xRecipe(s), designOptions(p.cases, s))
	}); err != nil {
		return err
	}
	r.enter(summing)
	folds := p.cases.folds
	if folds == nil && s.Filter != regress.Ridge {
		folds = regress.EvenFolds(p.cases.scored)
	}
	solverKey := stageKey("solver", designKey, s.Fingerprint(settings.FactorStage), fmt.Sprint(folds == nil))
	solver, err := cached(r, solverKey, func() (*regress.Solver, error) { return m.design.Solver(folds, s.Centre) })
	if err != nil {
		return err
	}
	observed := regress.Rows{}
	if m.key = stageKey("problem", solverKey, m.targets.key); m.outer != nil {
		m.key, observed = stageKey("problem", solverKey, m.outer.key), m.targets.rows
	}
	m.problem, err = cached(r, m.key, func() (*regress.Problem, error) { return solver.PoseProxy(r.ctx, m.fitted, observed) })
	return err
}

// candidates lists the filters that the settings leave open.
func candidates(kind regress.FilterKind, lambda float64, rank, order int) []regress.Filter {
	switch {
	case kind == regress.Ridge && lambda == settings.Auto:
		return regress.RidgeGrid()
	case kind == regress.Ridge:
		return []regress.Filter{{Lambda: lambda}}
	case kind == regress.Rank && rank == settings.Auto:
		return regress.RankGrid(order)
	}
	return []regress.Filter{{Kind: kind, Rank: rank}}
}

func (m *member) order() int { return min(m.design.Scored.Width, m.cases().train) }

// solve chooses the filter and fits. Members that come to the same filter are one entry in the cache.
func (r *run) solve(m *member) (*member, error) {
	s := &m.used
	var err error
	if m.filter, err = m.problem.Choose(r.ctx, candidates(s.Filter, s.Lambda2, s.Rank, m.order())); err != nil {
		return nil, err
	}
	switch s.Filter {
	case regress.Ridge:
		s.Lambda2 = m.filter.Lambda
	case regress.Rank:
		s.Rank = m.filter.Rank
	}
	m.key = stageKey("member", m.key, s.Fingerprint(settings.SolveStage|settings.ReadoutStage|settings.YFeatureStage))
	return cached(r, m.key, func() (*member, error) {
		m.model, err = m.problem.Fit(r.ctx, m.filter)
		return m, err
	})
}

// part is the validation or the test cases.
type part uint8

const (
	validationPart part = iota
	testPart
)

// first is the first case of a part.
func (c *cases) first(p part) int { return [...]int{c.train, c.scored}[p] }

func (m *member) rows(p part) regress.Rows {
	if p == testPart {
		return m.design.Rest
	}
	return m.design.Scored.Slice(m.cases().train, m.cases().scored)
}

// predict gives the member's raw predictions of a part, in the data's units.
func (r *run) predict(m *member, p part) (dense.Matrix, error) {
	if m.predicted[p].Cols == 0 {
		predicted, err := r.scaledPredictions(m, m.rows(p))
		if err != nil {
			return predicted, err
		}
		m.targets.restore(predicted, m.cases().first(p))
		m.predicted[p] = predicted
	}
	return m.predicted[p], nil
}

func (r *run) scaledPredictions(m *member, rows regress.Rows) (dense.Matrix, error) {
	e := estimate{Model: m.model}
	if m.outer != nil && m.used.Stabilise {
		expected, err := r.expectedSignature(m)
		if err != nil {
			return dense.Matrix{}, err
		}
		e.Expected, e.Limit = expected, m.outer.limit()
	}
	return e.predict(r, rows)
}

// estimate maps rows to scaled predictions.
type estimate struct {
	Model regress.Model
	// Expected is Υ where predictions are stabilised, and Limit is then c_Λ.
	Expected *regress.Model
	Limit    float64
}

func (e estimate) predict(r *run, rows regress.Rows) (dense.Matrix, error) {
	predicted, err := e.Model.Predict(r.ctx, rows)
	if err != nil || e.Expected == nil {
		return predicted, err
	}
	return predicted, e.Expected.Outputs(rows).Each(r.ctx, func(_, lo int, expected dense.Matrix) error {
		readout.Stabilise(predicted.Slice(lo, lo+expected.Rows), expected, e.Limit)
		return nil
	})
}

// leftOut is a member's predictions of the scored cases, each from a fit without it.
type leftOut struct {
	// predicted is raw, and in the data's units.
	predicted dense.Matrix
	// mse and plugin are diagnostics of leave-one-out, in scaled units.
	mse, plugin Figure
}

func (r *run) leaveOut(m *member) (*leftOut, error) {
	if m.leftOut != nil {
		return m.leftOut, nil
	}
	out, err := m.problem.OutOfSample(r.ctx, m.filter)
	if err != nil {
		return nil, err
	}
	l := &leftOut{predicted: out.Predicted, mse: Undefined(), plugin: Undefined()}
	if out.Influence != nil {
		squares, weighted, err := residualSums(r, out, m.fitted)
		if m.outer != nil && err == nil {
			squares, _, err = residualSums(r, out, m.targets.rows)
		}
		if err != nil {
			return nil, err
		}
		l.mse, l.plugin = Figure(squares/float64(out.Predicted.Cols)), Figure(math.Sqrt(weighted))
	}
	m.targets.restore(l.predicted, 0)
	m.leftOut = l
	return l, nil
}

// residualSums gives the means over the cases of ‖r_i‖² and of ‖r_i‖² (H²)_ii.
func residualSums(r *run, out regress.OutOfSample, realised regress.Rows) (squares, weighted float64, err error) {
	norms := make([]float64, out.Predicted.Rows)
	err = realised.Slice(0, len(norms)).Each(r.ctx, func(_, lo int, block dense.Matrix) error {
		for i := range block.Rows {
			sum, predicted := 0.0, out.Predicted.Row(lo+i)
			for j, value := range block.Row(i) {
				sum += (value - predicted[j]) * (value - predicted[j])
			}
			norms[lo+i] = sum
		}
		return nil
	})
	for i, norm := range norms {
		squares, weighted = squares+norm, weighted+norm*out.Influence[i]
	}
	return squares / float64(len(norms)), weighted / float64(len(norms)), err
}
