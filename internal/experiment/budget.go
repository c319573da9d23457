package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/bounds"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

func newTerm(symbol, plain, name, help, formula string) Term {
	none := Undefined()
	return Term{symbol, plain, name, help, formula, 1, none, none, none, none}
}

// budget fills in the error budget of the lead model, and the plan.
func (r *run) budget(result *Result) error {
	m, none := result.lead(), Undefined()
	result.Bounds = Bounds{
		Estimation: none, EstimationPrinted: none, Outer: none, OuterPrinted: none, Inner: none, InnerPrinted: none,
		Cutoff: none, CutoffBound: none, ReadoutNorm: none, Unmet: unmet(result),
	}
	ratio := float64(result.Diagnostics.EstimationPlugin) / result.Used.Epsilon
	result.Plan = Plan{
		N: none, M: none, Cases: none, CasesEstimated: Figure(max(1, math.Ceil(float64(result.Cases.Train)*ratio*ratio))),
		Unchecked: []string{"λ must lie below the moduli (84)–(85), which depend on the unknown law"},
	}
	if m.used.XDepth != path.Untruncated {
		result.Plan.Unchecked = append(result.Plan.Unchecked, "the theorem needs --x-depth inf")
	}
	actual, err := r.actualErrors(result)
	if err != nil {
		return err
	}
	result.Diagnostics.EstimationActual = actual.estimation
	if m.outer == nil {
		directBudget(result, actual)
	} else if err := r.twoStageBudget(result, actual); err != nil {
		return err
	}
	b := &result.Bounds
	b.Total = newTerm("Σ", "sum", "total", "The distance from the prediction to E[Z | X]. No bound covers the approximation terms, so the sum leaves them out.", b.Sum)
	for _, term := range b.Terms {
		addKnown(&b.Total.Guaranteed, term.Factor, term.Guaranteed)
		addKnown(&b.Total.Printed, term.Factor, term.Printed)
		addKnown(&b.Total.Estimated, term.Factor, term.Estimated)
	}
	b.Total.Actual = actual.total
	return nil
}

func addKnown(sum *Figure, factor float64, term Figure) {
	if !term.Known() {
		return
	}
	if !sum.Known() {
		*sum = 0
	}
	*sum += Figure(factor) * term
}

// penalty is λ₂. The other filters have none, and so no finite bound.
func (m *member) penalty() float64 {
	if m.filter.Kind != regress.Ridge {
		return math.NaN()
	}
	return m.filter.Lambda
}

func directBudget(result *Result, actual actualErrors) {
	m, b, s, n := result.lead(), &result.Bounds, &result.Used, result.Cases.Train
	rate := bounds.Guaranteed(m.design.Limit(), m.targets.norm(), m.penalty())
	b.Estimation = Figure(rate.At(n, s.Delta))
	b.EstimationPrinted = Figure(bounds.Printed(m.design.Limit(), m.targets.norm(), m.penalty()).At(n, s.Delta))
	approximation := newTerm("Rᴵ", "R1", "approximation", "What these features and this λ₂ would miss even with endless data. It depends on the unknown law.",
		"‖E[Z | X] − g_λ‖, which falls to 0 with λ at depth inf (Corollary 5.8).")
	estimation := newTerm("Rᴵᴵ", "R2", "estimation", "How far this fit lies from the one that endless data would give.",
		"Guaranteed: c ‖Z‖ / (λ₂ √(Nδ)). Printed (103): √c in place of c.\nEstimated: √(Σ_i ‖r_i‖² (H²)_ii / N), from the leave-one-out residuals r_i.")
	approximation.Actual = actual.approximation
	estimation.Guaranteed, estimation.Printed = b.Estimation, b.EstimationPrinted
	estimation.Estimated, estimation.Actual = result.Diagnostics.EstimationPlugin, actual.estimation
	b.Terms, b.Sum = []Term{approximation, estimation}, "error ≤ Rᴵ + Rᴵᴵ"
	result.Plan.Cases = Figure(rate.Cases(s.Epsilon/2, s.Delta))
}

// readoutErrors is what the data says of a readout's own error terms.
type readoutErrors struct{ approximation, estimation Figure }

func (readoutErrors) Bytes() int64 { return 0 }

func (r *run) twoStageBudget(result *Result, actual actualErrors) error {
	m, b, s := result.lead(), &result.Bounds, &result.Used
	outer, fitted := m.outer, m.outer.readout
	k, n, cY := float64(m.targets.rows.Width), outer.targets.prepared.cases.train, outer.limit()
	outerRate := bounds.Guaranteed(cY, outer.targets.largest(), fitted.Filter.Lambda)
	innerRate := bounds.Guaranteed(m.design.Limit(), math.Sqrt(cY), m.penalty())
	b.Outer = Figure(outerRate.At(n, s.Delta))
	b.OuterPrinted = Figure(bounds.Printed(cY, math.Sqrt(cY), fitted.Filter.Lambda).At(n, s.Delta))
	b.Inner = Figure(innerRate.At(result.Cases.Train, s.Delta))
	b.InnerPrinted = Figure(bounds.Printed(m.design.Limit(), math.Sqrt(cY), m.penalty()).At(result.Cases.Train, s.Delta))
	b.ReadoutNorm, b.Cutoff, b.CutoffBound = Figure(fitted.Norm), Figure(floats.Max(fitted.Cutoffs)), 0
	tails, err := outer.sample.Tails(r.ctx)
	if err != nil {
		return err
	}
	if tails != nil {
		b.CutoffBound = Figure(fitted.Alpha * tails[m.used.M])
		if enough := slices.IndexFunc(tails, func(tail float64) bool { return math.Sqrt(cY)*fitted.Alpha*tail <= s.Epsilon/(5*k) }); enough >= 0 {
			result.Plan.M = Figure(max(1, enough))
		} else {
			result.Plan.Unchecked = append(result.Plan.Unchecked, "m must exceed "+settings.Number(float64(len(tails)-1))+", the deepest level that was measured")
		}
	}
	result.Plan.N = Figure(outerRate.Cases(s.Epsilon/(5*k), s.Delta/(2*k)))
	result.Plan.Cases = Figure(innerRate.Cases(s.Epsilon/(5*fitted.Norm), s.Delta/2))
	estimated, err := cached(r, stageKey("readout errors", outer.key), func() (e readoutErrors, err error) {
		e.approximation, e.estimation, err = outer.errors(r)
		return e, err
	})
	if err != nil {
		return err
	}
	b.Terms = twoStageTerms()
	perOutput, perNorm := Figure(1/k), Figure(1/fitted.Norm)
	t := b.Terms
	t[0].Factor, t[0].Estimated, t[0].Actual = k, estimated.approximation*perOutput, actual.readoutApproximation
	t[1].Factor, t[1].Guaranteed, t[1].Printed = k, b.Outer, b.OuterPrinted
	t[1].Estimated, t[1].Actual = estimated.estimation*perOutput, actual.readoutEstimation
	t[2].Factor, t[2].Guaranteed, t[2].Printed = k*math.Sqrt(cY), b.CutoffBound, b.CutoffBound
	t[2].Estimated = Figure(floats.Sum(fitted.Cutoffs)) * perOutput
	t[2].Actual = t[2].Estimated
	t[3].Factor, t[3].Actual = fitted.Norm, actual.approximation*perNorm
	t[4].Factor, t[4].Guaranteed, t[4].Printed = fitted.Norm, b.Inner, b.InnerPrinted
	t[4].Estimated, t[4].Actual = result.Diagnostics.EstimationPlugin*perNorm, actual.estimation*perNorm
	b.Sum = "error ≤ k (rᴵ + rᴵᴵ + √c rᴵᴵᴵ) + ‖ℓ‖ (Rᴵ + Rᴵᴵ), for k outputs"
	return nil
}

func twoStageTerms() []Term {
	return []Term{
		newTerm("rᴵ", "r1", "readout misfit", "How much of the answer cannot be read off the future's signature. A larger m lowers it.",
			"‖f − ⟨ℓ_λ, S⟩‖ for one output (99). Estimated by the readout's out-of-sample error."),
		newTerm("rᴵᴵ", "r2", "readout estimation", "How far the readout lies from the one that endless data would give.",
			"Guaranteed: c ‖f‖ / (λ₁ √(nδ)). Printed (103): without ‖f‖."),
		newTerm("rᴵᴵᴵ", "r3", "cut-off", "The part of the readout above level m, which is dropped. It is 0 with the within readout.",
			"Exact (100): the norm of ℓ's levels above m. Bound (158): ‖α‖₂ √(Σ_l ‖levels above m of S(Y_l)‖²)."),
		newTerm("Rᴵ", "R1", "approximation", "What the past's features and λ₂ would miss even with endless data. It depends on the unknown law.",
			"‖Υ − Υ_λ‖ (101). The actual figure is what is left of the error with 50 N cases, over ‖ℓ‖."),
		newTerm("Rᴵᴵ", "R2", "estimation", "How far the expected signature lies from the one that endless data would give.",
			"Guaranteed: c_X √c_Y / (λ₂ √(Nδ)). Printed (103): √c_X in place of c_X.\nThe estimated and actual figures are those of the predictions, over ‖ℓ‖."),
	}
}

// unmet lists the assumptions of the bounds that a fit breaks.
func unmet(result *Result) []string {
	m, asked := result.lead(), &result.Asked
	s, twoStages := &m.used, m.outer != nil
	chosen := asked.Lambda2 == settings.Auto || (twoStages && asked.Lambda1 == settings.Auto) || len(asked.Blend) > 0
	list := []string{}
	for _, assumption := range []struct {
		broken bool
		text   string
	}{
		{result.Data.Kind == datasets.Series || result.cases().groups() > 1, "the cases are not independent"},
		{s.NormX == path.NoNorm || (twoStages && s.NormY == path.NoNorm), "without normalisation the features are not bounded"},
		{s.Lags > 0 || s.KeepAnchor == settings.On, "lags and a kept anchor are not bounded"},
		{s.Filter != regress.Ridge, "the filter is not ridge"},
		{s.Centre, "the fit is centred"},
		{m.design.Plan.Landmarks > 0 || (twoStages && m.outer.sample.Design.Plan.Landmarks > 0), "the fit uses Nyström landmarks"},
		{chosen && s.Filter == regress.Ridge, "λ was chosen from the data"},
		{s.Lift != settings.NoLift && asked.Bandwidth == settings.Auto, "the bandwidth was chosen from the data"},
		{s.Scale != settings.Raw, "the scales and the output mean come from the data"},
		{len(asked.Blend) > 1, "the bounds are those of the blend's first model"},
	} {
		if assumption.broken {
			list = append(list, assumption.text)
		}
	}
	return list
}
