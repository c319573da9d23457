package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/regress"
)

// Forecast is what a model predicts for some data.
type Forecast struct {
	Predictions
	Notes []string
}

// Model refits a result on all its rows, with the same settings and λ, as a model to save.
func (e *Engine) Model(ctx context.Context, result *Result) (*Model, error) {
	return do(ctx, e, func(r *run) (*Model, error) { return r.refit(result) })
}

// Forecast predicts the steps beyond the last row of a series, by the model of all its rows.
func (e *Engine) Forecast(ctx context.Context, result *Result) (*Forecast, error) {
	return do(ctx, e, func(r *run) (*Forecast, error) {
		c := result.cases()
		if c.shape.Kind != datasets.Series {
			return nil, settings.Usagef("a forecast continues a series, and %s is of kind %s; use --save and siglab predict for new paths", c.source.Name, c.shape.Kind)
		}
		model, err := r.refit(result)
		if err != nil {
			return nil, err
		}
		last, err := r.cases(c.source, c.shape, &result.Used, toPredict)
		if err != nil {
			return nil, err
		}
		return r.apply(model, last)
	})
}

func (r *run) refit(result *Result) (*Model, error) {
	c, err := r.cases(result.cases().source, result.cases().shape, &result.Used, toTrain)
	if err != nil {
		return nil, err
	}
	o, err := r.outputs(c, result.Used.F, nil)
	if err != nil {
		return nil, err
	}
	model := &Model{Reading: settings.Choices{}, Shape: c.shape, Task: o.task, Outputs: o.names, F: result.Used.F, PairedY: c.source.y != nil}
	for _, row := range settings.Table() {
		if (row.Group == settings.Reading || row.Key == settings.Step) && result.Request.Choices.Has(row.Key) {
			model.Reading[row.Key] = result.Request.Choices[row.Key]
		}
	}
	for _, key := range []settings.Key{settings.KindKey, settings.Task} {
		model.Reading[key] = settings.Find(key).Text(&result.Used)
	}
	if c.shape.Kind == datasets.Series {
		model.Step, model.Open = c.source.Clock.Step().String(), c.source.Clock.OpenTimes()
	}
	for i, held := range result.ensemble.members {
		m, err := r.member(o, held.used)
		if err != nil {
			return nil, err
		}
		stored, err := r.store(m, result.ensemble.weights[i])
		if err != nil {
			return nil, err
		}
		model.Members = append(model.Members, stored)
	}
	model.Band = result.storedBand()
	return model, nil
}

// store is the member's own model, with the expected signature where that stabilises it.
func (r *run) store(m *member, weight float64) (storedMember, error) {
	stored := m.stored(weight, m.model)
	if m.outer != nil && m.used.Stabilise {
		expected, err := r.expectedSignature(m)
		if err != nil {
			return stored, err
		}
		stored.Expected, stored.Limit = new(storeAffine(m.design.OverMap(*expected))), m.outer.limit()
	}
	return stored, nil
}

// stored is a model of the member's rows, with all that gives a new case its row.
func (m *member) stored(weight float64, model regress.Model) storedMember {
	stored := storedMember{
		Estimator: signatureRegression, Weight: weight, Settings: settings.Choices{},
		Scaling: m.targets.prepared.scaling, Outputs: m.targets.outputScale,
		Support: storeCases(m.design.Map.Support), Model: storeAffine(m.design.OverMap(model)),
	}
	for _, row := range settings.Table() {
		if row.InMember() {
			stored.Settings[row.Key] = row.Text(&m.used)
		}
	}
	return stored
}

// storedBand is the band of a forecast: from the validation and test residuals together, or for
// one that follows drift, where the last outcome left it.
func (result *Result) storedBand() *storedBand {
	b, c := result.held.band, result.cases()
	if b == nil {
		return nil
	}
	widths := b.drifted
	if widths.Rows == 0 || slices.ContainsFunc(widths.Data, math.IsNaN) {
		widths = result.outputs.halfWidths(result.Used.Level, b.calibration, b.test)
	}
	stored := &storedBand{Level: result.Used.Level, HalfWidths: map[string][]float64{}}
	for group := range c.groups() {
		if row := widths.Row(group); !hasMissing(row) {
			stored.HalfWidths[c.levelName(group)] = row
		}
	}
	if b.spread != nil {
		stored.Spread = new(result.lead().stored(1, *b.spread))
	}
	return stored
}

// Predict applies a saved model to the data of a request. A series is forecast beyond its last row.
// Of the request's choices, only those for reading count.
func (e *Engine) Predict(ctx context.Context, model *Model, q Request) (*Forecast, error) {
	return do(ctx, e, func(r *run) (*Forecast, error) {
		s, err := model.Reading.Under(q.Choices).Resolve(nil)
		if err != nil {
			return nil, err
		}
		sh := model.Shape
		sh.Kind = s.Kind()
		s.Reading.Keep = slices.Concat(s.Reading.Keep, sh.Inputs, sh.Targets)
		data, err := r.read(q.Data, &s)
		if err != nil && sh.Kind == datasets.Labelled {
			// New paths need no labels.
			s.Reading.Kind, s.Reading.Task, s.Reading.Label = datasets.Paths, datasets.AutoTask, ""
			data, err = r.read(q.Data, &s)
		}
		if err != nil {
			return nil, err
		}
		if model.Open != nil {
			data = loaded{data.WithOpenTimes(*model.Open), stageKey("open", data.key, fmt.Sprint(*model.Open))}
		}
		y, err := r.partners(model, data, &s)
		if err != nil {
			return nil, err
		}
		c, err := r.otherCases(data, y, sh, &s, toPredict)
		if err != nil {
			return nil, err
		}
		if step := c.source.Clock.Step().String(); sh.Kind == datasets.Series && step != model.Step {
			return nil, fmt.Errorf("the model's step is %s, and that of %s is %s; fit a model on such data or, if it is finer, use --step %[1]s", model.Step, data.Name, step)
		}
		forecast, err := r.apply(model, c)
		if err == nil {
			forecast.Notes = slices.Concat(c.source.Notes, forecast.Notes)
		}
		return forecast, err
	})
}

// partners is Y for a model that had it from a file of its own: that file, or else empty paths.
func (r *run) partners(model *Model, data loaded, s *settings.Settings) (loaded, error) {
	if !model.PairedY {
		return loaded{}, nil
	}
	y := loaded{&datasets.Dataset{Channels: model.Shape.Targets}, "no partners"}
	for _, record := range data.Records {
		y.Records = append(y.Records, datasets.Record{ID: record.ID})
	}
	if s.YData == "" {
		return y, nil
	}
	y, err := r.read(s.YData, s)
	if err == nil {
		y.Dataset, _ = withChannels(y.Dataset, model.Shape.Targets)
	}
	return y, err
}

// apply predicts cases by a model.
func (r *run) apply(model *Model, c *cases) (*Forecast, error) {
	var classes []string
	if model.Task == ClassTask {
		classes = model.Outputs
	}
	o, err := r.outputs(c, model.F, classes)
	if err != nil {
		return nil, err
	}
	weights, held := make([]float64, len(model.Members)), &heldOut{}
	for i, m := range model.Members {
		weights[i] = m.Weight
	}
	if held.predicted, err = average(weights, func(i int) (dense.Matrix, error) {
		predicted, t, err := r.applyMember(model.Members[i], o)
		if err == nil {
			t.restore(predicted, 0)
		}
		return predicted, err
	}); err != nil {
		return nil, err
	}
	if held.predicted, err = o.finished(held.predicted); err != nil {
		return nil, err
	}
	forecast := &Forecast{Predictions{o.task, o.names, c.source.Clock, o, held}, slices.Clone(c.notes)}
	if model.Band != nil {
		err = r.applyBand(model, forecast)
	}
	return forecast, err
}

// applyMember gives a stored member's scaled predictions, and what restores them.
func (r *run) applyMember(stored storedMember, o *outputs) (dense.Matrix, *targets, error) {
	s, err := stored.Settings.Resolve(nil)
	if err != nil {
		return dense.Matrix{}, nil, err
	}
	p, err := r.prepare(o.cases, &s, &stored.Scaling)
	if err != nil {
		return dense.Matrix{}, nil, err
	}
	r.enter(predicting)
	rows, err := design.Map{Recipe: xRecipe(&s), Support: stored.Support.cases(p.past(&s).Channels)}.Rows(r.ctx, p.past(&s))
	if err != nil {
		return dense.Matrix{}, nil, err
	}
	e := estimate{Model: stored.Model.model(), Limit: stored.Limit}
	if e.Model.Weights.Cols != rows.Width || e.Model.Weights.Rows != o.width() {
		return dense.Matrix{}, nil, fmt.Errorf("the model's weights do not match its settings")
	}
	if stored.Expected != nil {
		e.Expected = new(stored.Expected.model())
	}
	t := &targets{prepared: p, task: o.task, outputScale: stored.Outputs}
	if t.levels, err = t.levelsOf(o.cases); err != nil {
		return dense.Matrix{}, nil, err
	}
	predicted, err := e.predict(r, rows)
	return predicted, t, err
}

func (r *run) applyBand(model *Model, forecast *Forecast) error {
	o, stored := forecast.outputs, model.Band
	c, b := o.cases, &band{byGroup: dense.New(o.cases.groups(), o.width())}
	var lacking []string
	for group := range c.groups() {
		widths, known := stored.HalfWidths[c.levelName(group)]
		// A model of one series has one unit, whatever the new series is called.
		if model.Members[0].Scaling.Levels == nil && len(stored.HalfWidths) == 1 {
			for _, widths = range stored.HalfWidths {
				known = true
			}
		}
		if !known {
			widths, lacking = slices.Repeat([]float64{math.NaN()}, o.width()), append(lacking, c.groupName(group))
		}
		copy(b.byGroup.Row(group), widths)
	}
	if len(lacking) > 0 {
		forecast.Notes = append(forecast.Notes, fmt.Sprintf("The forecast has no band for %s: the model saw no series of exactly that name, or too little of it.", some(lacking)))
	}
	if forecast.held.band = b; stored.Spread != nil {
		spread, _, err := r.applyMember(*stored.Spread, o)
		if err != nil {
			return err
		}
		b.widen(c, toSpread(spread))
	}
	return nil
}
