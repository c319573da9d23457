package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
)

// Fit fits a request, and scores it on the held-out data.
func (e *Engine) Fit(ctx context.Context, q Request) (*Result, error) {
	return do(ctx, e, func(r *run) (*Result, error) { return r.fit(q) })
}

// setup is a request that has been read and cut into cases.
type setup struct {
	request Request
	data    loaded
	// asked has the defaults filled in, and used also the settings of the cases resolved.
	asked, used settings.Settings
	outputs     *outputs
}

func (r *run) setUp(q Request) (*setup, error) {
	data, asked, err := r.open(q)
	if err != nil {
		return nil, err
	}
	u := &setup{request: q, data: data, asked: asked, used: asked}
	src, err := r.source(data, &u.used)
	if err != nil {
		return nil, err
	}
	sh, err := newShape(src, &u.used)
	if err != nil {
		return nil, err
	}
	defaultSplit(&u.used)
	c, err := r.cases(src, sh, &u.used, toScore)
	if err != nil {
		return nil, err
	}
	u.outputs, err = r.outputs(c, u.used.F, nil)
	return u, err
}

// ensemble is a weighted average of members. The weights add up to 1.
type ensemble struct {
	members []*member
	weights []float64
}

// ensemble fits each model of a blend, or else the one model of the settings.
func (r *run) ensemble(u *setup) (ensemble, error) {
	var e ensemble
	blend, total := u.asked.Blend, 0.0
	if len(blend) == 0 {
		blend = []settings.Member{{Weight: 1}}
	}
	for _, part := range blend {
		total += part.Weight
	}
	for _, part := range blend {
		s, err := u.request.Choices.Without(settings.Blend).Under(part.Choices).Resolve(u.data.Dataset)
		if err != nil {
			return e, err
		}
		resolveFeatures(u.outputs.cases, &s)
		m, err := r.member(u.outputs, s)
		if err != nil {
			return e, err
		}
		e.members, e.weights = append(e.members, m), append(e.weights, part.Weight/total)
	}
	return e, nil
}

// average is the weighted average of a matrix from each of n models. It must not be changed.
func average(weights []float64, of func(i int) (dense.Matrix, error)) (dense.Matrix, error) {
	if len(weights) == 1 {
		return of(0)
	}
	var sum dense.Matrix
	for i, weight := range weights {
		m, err := of(i)
		if err != nil {
			return sum, err
		}
		if i == 0 {
			sum = dense.New(m.Rows, m.Cols)
		}
		dense.Axpy(weight, m.Data, sum.Data)
	}
	return sum, nil
}

func (e ensemble) predict(r *run, p part) (dense.Matrix, error) {
	return average(e.weights, func(i int) (dense.Matrix, error) { return r.predict(e.members[i], p) })
}

// leaveOut predicts each scored case from fits without it.
func (e ensemble) leaveOut(r *run) (dense.Matrix, error) {
	return average(e.weights, func(i int) (dense.Matrix, error) {
		l, err := r.leaveOut(e.members[i])
		if err != nil {
			return dense.Matrix{}, err
		}
		return l.predicted, nil
	})
}

// heldOut is the predictions of the test cases, in the data's units.
type heldOut struct {
	predicted dense.Matrix
	band      *band
	// truth is E[Z | X], where a simulator knows it.
	truth dense.Matrix
	// losses has each case's standardised mean squared error.
	losses []float64
}

func (r *run) fit(q Request) (*Result, error) {
	u, err := r.setUp(q)
	if err != nil {
		return nil, err
	}
	defer r.trim(u.used.Memory)
	result, err := r.score(u)
	if err != nil {
		return nil, err
	}
	if err := r.diagnose(result); err != nil {
		return nil, err
	}
	if result.Backtest, err = r.backtest(u); err != nil {
		return nil, err
	}
	result.Advice = result.advice()
	r.enter(diagnosing)
	result.Seconds = r.seconds
	return result, nil
}

// score fits, predicts the test cases, and compares them with the baselines.
func (r *run) score(u *setup) (*Result, error) {
	e, err := r.ensemble(u)
	if err != nil {
		return nil, err
	}
	r.enter(predicting)
	o, held := u.outputs, &heldOut{}
	if held.predicted, err = e.predict(r, testPart); err != nil {
		return nil, err
	}
	if held.predicted, err = o.finished(held.predicted); err != nil {
		return nil, err
	}
	r.enter(diagnosing)
	defer r.stepAside()()
	result := newResult(u, e, held)
	if held.band, err = r.band(e, held.predicted, &u.used, result); err != nil {
		return nil, err
	}
	j, err := r.judge(o, &u.used)
	if err != nil {
		return nil, err
	}
	j.report(result)
	return result, nil
}

// finished is raw predictions as they are shown. It refuses any that are not numbers.
func (o *outputs) finished(raw dense.Matrix) (dense.Matrix, error) {
	if slices.ContainsFunc(raw.Data, func(value float64) bool { return !(math.Abs(value) < 1e150) }) {
		return raw, fmt.Errorf("the predictions overflow on %s; lower --scale, or use --norm robust", o.cases.source.Name)
	}
	if o.task >= EventTask {
		raw = raw.Clone()
		o.task.finish(raw)
	}
	return raw, nil
}

func newResult(u *setup, e ensemble, held *heldOut) *Result {
	o, lead := u.outputs, e.members[0]
	result := &Result{
		Request: u.request, Data: o.cases.source.describe(u.data), Asked: u.asked, Used: u.used,
		Task: o.task, Steps: o.steps, Outputs: o.names, Cases: o.cases.counts(), Parts: o.cases.parts,
		Features: int(lead.design.Plan.Features), Method: lead.design.Plan.String(),
		Notes: slices.Clone(o.cases.notes), outputs: o, ensemble: e, held: held,
	}
	for _, row := range settings.Table() {
		if row.InMember() {
			row.Copy(&result.Used, &lead.used)
		}
		if reason := row.Idle(&u.asked); reason != "" && u.request.Choices.Has(row.Key) {
			result.note("--%s has no effect: %s.", row.Key, reason)
		}
	}
	if sh := o.cases.shape; o.f != nil && o.f.Anonymous && u.asked.Target == nil && len(o.cases.yData().Channels) > 1 && sh.targetWidth() == len(sh.Targets) {
		result.note("In the expression, y is %q, the first channel; --target names another.", sh.Targets[0])
	}
	result.Used.Landmarks = lead.design.Plan.Landmarks
	if len(e.members) > 1 {
		result.Method = fmt.Sprintf("a blend of %d models; the first is %s", len(e.members), result.Method)
	}
	return result
}

func (result *Result) note(format string, args ...any) {
	result.Notes = append(result.Notes, fmt.Sprintf(format, args...))
}

// lead is the model that the diagnostics of a blend describe.
func (result *Result) lead() *member { return result.ensemble.members[0] }

func (result *Result) cases() *cases { return result.outputs.cases }
