package experiment

import (
	"errors"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment/functional"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/regress"
)

// baseline predicts the test cases. It has no rows where the baseline does not apply.
func (r *run) baseline(kind BaselineKind, o *outputs, s *settings.Settings) (dense.Matrix, error) {
	c := o.cases
	seesTargets := c.shape.Follows && !slices.Contains(c.shape.ownInputs(), -1)
	switch period := c.source.Clock.Period(); {
	case kind == MeanBaseline:
		return o.trainingMeans(), nil
	case kind == LinearBaseline:
		return r.linearBaseline(o, s)
	case kind == LastBaseline && seesTargets:
		return o.repeatPast(r, 1)
	case kind == SeasonalBaseline && seesTargets && c.shape.Kind == datasets.Series && period > 1:
		return o.repeatPast(r, period)
	}
	return dense.Matrix{}, nil
}

// repeatPast takes for each step the latest known value a whole number of periods before it, or
// the last value where the record is too short. An expression is applied to that path.
func (o *outputs) repeatPast(r *run, period int) (dense.Matrix, error) {
	c, sh := o.cases, o.cases.shape
	width := sh.targetWidth()
	predicted := dense.New(len(c.x)-c.scored, o.width())
	fill := func(i int, points []float64) {
		t, now := c.track(i), int(c.y[i].First)
		for step := range sh.Steps + 1 {
			row := now + step - (step+period-1)/period*period
			if row < t.yStart {
				row = now
			}
			for channel, value := range t.y.Point(row) {
				points[step*width+channel] = value
			}
		}
	}
	if o.f == nil {
		inChunks(predicted.Rows, func(_, lo, hi int) {
			points := make([]float64, (sh.Steps+1)*width)
			for i := lo; i < hi; i++ {
				fill(c.scored+i, points)
				copy(predicted.Row(i), points[width:])
			}
		})
		return predicted, nil
	}
	return predicted, o.eachEvaluator(r, predicted.Rows, chunkCases, func(e *functional.Evaluator, lo, hi int) (err error) {
		points := make([]float64, (sh.Steps+1)*width)
		for i := lo; i < hi && err == nil; i++ {
			fill(c.scored+i, points)
			predicted.Data[i], err = e.Value(points, 1)
		}
		return err
	})
}

// trainingMeans predicts the mean of a series' training rows, or else of each output in training.
func (o *outputs) trainingMeans() dense.Matrix {
	c, k := o.cases, o.width()
	means, counts := dense.New(c.groups(), k), make([]float64, c.groups())
	for group := range counts {
		copy(means.Row(group), slices.Repeat(o.units()[min(group, len(o.units())-1)].Mean, o.steps))
	}
	for i := 0; i < c.train && (o.task != PathTask || c.shape.Kind != datasets.Series); i++ {
		group := c.group(c.x[i].Path)
		mean := means.Row(group)
		counts[group]++
		for at, value := range o.realised(i) {
			mean[at] += (value - mean[at]) / counts[group]
		}
	}
	predicted := dense.New(len(c.x)-c.scored, k)
	for i := range predicted.Rows {
		copy(predicted.Row(i), means.Row(c.twin(c.group(c.x[c.scored+i].Path))))
	}
	return predicted
}

// linearSettings is centred ridge on the standardised past, without anchor or signature.
func linearSettings(c *cases, like *settings.Settings) (settings.Settings, error) {
	shortest, longest := c.pastLengths()
	for i := c.train; i < len(c.x) && c.shape.Past == 0; i++ {
		longest = max(longest, c.track(i).x.Len())
	}
	if shortest != longest {
		return settings.Settings{}, errors.New("the pasts differ in length")
	}
	s, err := settings.Choices{}.Resolve(nil)
	s.XDepth, s.Lags, s.Scale, s.KeepAnchor, s.Centre = noSignature, shortest, 1, settings.Off, true
	s.Filter, s.F, s.Memory = regress.Ridge, like.F, like.Memory
	return s, err
}

func (r *run) linearBaseline(o *outputs, like *settings.Settings) (dense.Matrix, error) {
	s, err := linearSettings(o.cases, like)
	if err != nil {
		return dense.Matrix{}, err
	}
	scratch := r.scratch()
	m, err := scratch.member(o, s)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), ".\n")
		return dense.Matrix{}, errors.New(cause)
	}
	predicted, err := scratch.predict(m, testPart)
	if err != nil {
		return predicted, err
	}
	return o.finished(predicted)
}
