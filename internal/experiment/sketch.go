package experiment

import (
	"context"
	"errors"
	"slices"

	"siglab/datasets"
)

// Redraw is what a fit predicts for a test case once the past of one of its traces is replaced.
// The other channels stay as they are, and nothing is realised. It costs one case, and no refit.
func (e *Engine) Redraw(ctx context.Context, result *Result, testCase, trace int, past []float64) (Case, error) {
	return do(ctx, e, func(r *run) (Case, error) {
		c := result.cases()
		at := c.scored + testCase
		old, record := c.traces(at)[trace], *c.track(at).record
		if len(past) != len(old.Past) || len(past) == 0 {
			return Case{}, errors.New("the drawn past must have as many points as the case's own")
		}
		width, first := len(c.source.Channels), int(c.x[at].First)
		record.Values, record.Times = slices.Clone(record.Values[first*width:][:len(past)*width]), old.PastTimes
		for row, value := range past {
			record.Values[row*width+channelIndex(c.source.Channels, old.Name)] = value
		}
		data := *c.source.Dataset
		data.Records, data.Simulation = []datasets.Record{record}, nil

		model, err := r.heldModel(result)
		if err != nil {
			return Case{}, err
		}
		// No later fit will want the stages of a drawing.
		aside := r.scratch()
		drawn, s := loaded{&data, "drawn"}, result.Used
		s.YData = ""
		y, err := aside.partners(model, drawn, &s)
		if err != nil {
			return Case{}, err
		}
		cases, err := aside.otherCases(drawn, y, c.shape, &s, toPredict)
		if err != nil {
			return Case{}, err
		}
		forecast, err := aside.apply(model, cases)
		if err != nil {
			return Case{}, err
		}
		// Separate channels make a case each.
		return forecast.Case(min(c.track(at).target, forecast.Len()-1)), nil
	})
}

// heldModel is the model that predicted the test cases.
func (r *run) heldModel(result *Result) (*Model, error) {
	c := result.cases()
	model := &Model{Shape: c.shape, Task: result.Task, Outputs: result.Outputs, F: result.Used.F, PairedY: c.source.y != nil, Band: result.storedBand()}
	for i, m := range result.ensemble.members {
		stored, err := r.store(m, result.ensemble.weights[i])
		if err != nil {
			return nil, err
		}
		model.Members = append(model.Members, stored)
	}
	return model, nil
}
