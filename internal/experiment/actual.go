package experiment

import (
	"fmt"
	"math"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/regress"
)

// actualErrors is the error terms as a simulator shows them, in scaled units, over the test cases.
type actualErrors struct {
	total, approximation, estimation Figure
	// These are root mean squares for one output.
	readoutApproximation, readoutEstimation Figure
}

func (actualErrors) Bytes() int64 { return 0 }

// freshFactor is how many fresh cases, for each training case, stand in for endless data.
const freshFactor = 50

func (r *run) actualErrors(result *Result) (actualErrors, error) {
	m, none := result.lead(), Undefined()
	actual := actualErrors{none, none, none, none, none}
	if result.held.truth.Rows > 0 {
		actual.total = m.targets.distance(result.held.predicted, result.held.truth)
	}
	if !result.Used.Actual || result.cases().source.Simulation == nil {
		return actual, nil
	}
	total := actual.total
	actual, err := cached(r, stageKey("actual", m.key), func() (actualErrors, error) {
		err := r.scratch().refitOnFresh(m, result.held.truth, &actual)
		return actual, err
	})
	if err != nil {
		return actual, fmt.Errorf("--actual: %w", err)
	}
	actual.total = total
	return actual, nil
}

// distance is the distance between two predictions of the test cases in the data's units,
// restated in scaled units. Under a logarithm there is no one factor between the two.
func (t *targets) distance(a, b dense.Matrix) Figure {
	p := t.prepared
	if t.task != PathTask || p.y.Gain == nil {
		return distance(a.Data, b.Data, a.Cols) * Figure(t.Gain)
	}
	if p.log || p.levels != nil {
		return Undefined()
	}
	sum := 0.0
	for at, value := range a.Data {
		d := (value - b.Data[at]) * p.y.Gain[at%p.y.Channels]
		sum += d * d
	}
	return Figure(math.Sqrt(sum / float64(a.Rows)))
}

// refitOnFresh repeats a member's regressions on many fresh cases, with its preparation, its
// readout and its λ held fixed, and measures how far the predictions move.
func (r *run) refitOnFresh(m *member, truth dense.Matrix, actual *actualErrors) error {
	c, s := m.cases(), &m.used
	count := freshFactor * c.train
	if c.shape.Kind == datasets.Series {
		count = freshFactor * c.tracks[0].scaleRows
	}
	if bytes := settings.Bytes(loaded{Dataset: c.source.Dataset}.Bytes() * freshFactor); bytes > s.Memory {
		return fmt.Errorf("%d fresh cases need %v; lower --cases, or raise --memory", count, bytes)
	}
	data := *c.source.Dataset
	data.Records = data.Simulation.Draw(1, count)
	fresh, err := r.otherTargets(loaded{&data, "fresh"}, m.targets, s)
	if err != nil {
		return err
	}
	fitted := fresh.rows
	if m.outer != nil {
		if fitted, err = r.refitReadout(m, fresh, actual); err != nil {
			return err
		}
	}
	d, err := design.New(r.ctx, fresh.prepared.past(s), xRecipe(s), designOptions(fresh.prepared.cases, s))
	if err != nil {
		return err
	}
	limit, _, err := d.Fit(r.ctx, fitted, regress.Rows{}, s.Centre, m.filter)
	if err != nil {
		return err
	}
	rows, err := d.Map.Rows(r.ctx, m.targets.prepared.past(s).Slice(c.scored, len(c.x)))
	if err != nil {
		return err
	}
	endless, err := limit.Predict(r.ctx, rows)
	if err != nil {
		return err
	}
	own, err := m.model.Predict(r.ctx, m.design.Rest)
	actual.estimation = distance(own.Data, endless.Data, own.Cols)
	if m.targets.restore(endless, c.scored); truth.Rows > 0 {
		actual.approximation = m.targets.distance(endless, truth)
	}
	return err
}

// readoutProbes is how many fresh futures two readouts are compared on.
const readoutProbes = 4096

// refitReadout measures the readout's terms, and gives ⟨ℓ, S(Y)⟩ of the fresh futures under the member's own ℓ.
func (r *run) refitReadout(m *member, fresh *targets, actual *actualErrors) (regress.Rows, error) {
	fit := &outerFit{targets: fresh}
	if _, err := r.poseReadout(fit, &m.used); err != nil {
		return regress.Rows{}, err
	}
	limit, err := fit.sample.Fit(r.ctx, fit.problem, m.outer.readout.Filter)
	if err != nil {
		return regress.Rows{}, err
	}
	proxy, n := m.outer.readout.Model.Outputs(fit.sample.Signatures), min(readoutProbes, fresh.rows.Len)
	var tables [3][]float64
	for i, rows := range []regress.Rows{proxy, limit.Model.Outputs(fit.sample.Signatures), fresh.rows} {
		table, err := rows.Slice(0, n).Matrix(r.ctx)
		if err != nil {
			return regress.Rows{}, err
		}
		tables[i] = table.Data
	}
	actual.readoutEstimation, actual.readoutApproximation = distance(tables[0], tables[1], 1), distance(tables[1], tables[2], 1)
	return proxy, nil
}
