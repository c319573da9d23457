package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"sync"

	"siglab/datasets"
	"siglab/internal/experiment/functional"
	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

// outputs is Z, what is predicted of each case, in the data's units.
type outputs struct {
	key   string
	cases *cases
	task  Task
	names []string
	// A case has steps × channels outputs.
	steps, channels int
	// values has a row for each case, with NaN where it is not known. The windows of a series
	// overlap, so there a PathTask reads the tracks.
	values dense.Matrix
	f      *functional.Functional
	// units has the moments of each group's training rows, or else one entry for all.
	// It takes a pass over the data, and a path needs it only to be scored.
	units func() []moments
}

func (o *outputs) Bytes() int64 { return o.values.Bytes() }

func (o *outputs) width() int { return o.steps * o.channels }

// realised is case i's outputs. It is short where a series ends before the horizon.
func (o *outputs) realised(i int) []float64 {
	if o.values.Rows > 0 {
		return o.values.Row(i)
	}
	span := o.cases.y[i]
	return o.cases.track(i).observed[int(span.First)*o.channels:][min(int(span.Len), o.cases.shape.firstStep())*o.channels : int(span.Len)*o.channels]
}

// unit is the moments that standardise case i's outputs, one entry a channel.
func (o *outputs) unit(i int) moments {
	units := o.units()
	if len(units) == 1 {
		return units[0]
	}
	return units[o.cases.group(o.cases.x[i].Path)]
}

// oneUnit reports whether all outputs are in the same unit.
func (o *outputs) oneUnit() bool {
	return o.task == ClassTask || (len(o.units()) == 1 && o.channels == 1)
}

// outputs reads or evaluates Z. Classes are those of the training cases, unless they are given.
func (r *run) outputs(c *cases, expression string, classes []string) (*outputs, error) {
	r.enter(signing)
	key := stageKey("outputs", c.key, expression, fmt.Sprintf("%q", classes))
	return cached(r, key, func() (*outputs, error) {
		o := &outputs{key: key, cases: c, task: NumberTask, steps: 1, channels: 1}
		var err error
		switch {
		case c.shape.Kind == datasets.Labelled && (classes != nil || c.source.Task == datasets.Classes):
			err = o.readClasses(classes)
		case c.shape.Kind == datasets.Labelled:
			o.names, o.values = []string{"label"}, dense.New(len(c.x), 1)
			for i := range c.x {
				if o.values.Data[i] = c.track(i).record.Number; c.track(i).record.Label == "" {
					o.values.Data[i] = math.NaN()
				}
			}
		case expression != "":
			err = o.evaluate(r, expression)
		default:
			o.readPaths()
		}
		o.units = sync.OnceValue(o.measure)
		return o, err
	})
}

func (o *outputs) measure() []moments {
	switch o.task {
	case PathTask:
		return o.measurePaths()
	case NumberTask:
		return o.measureNumbers()
	}
	return []moments{{Mean: make([]float64, o.channels), Spread: slices.Repeat([]float64{1}, o.channels)}}
}

// measureNumbers takes the moments of each group's training outputs. Where those show no spread,
// all groups together stand in.
func (o *outputs) measureNumbers() (units []moments) {
	c := o.cases
	train, byGroup := o.values.Data[:min(c.train, len(o.values.Data))], make([][]float64, c.groups())
	for i, value := range train {
		group := c.group(c.x[i].Path)
		byGroup[group] = append(byGroup[group], value)
	}
	all := tableMoments(train, 1)
	for group := range byGroup {
		own := byGroup[c.twin(group)]
		unit := tableMoments(own, 1)
		if len(own) == 0 {
			unit = all
		} else if unit.Constant != nil {
			unit.Spread = all.Spread
		}
		units = append(units, unit)
	}
	return units
}

func (o *outputs) readPaths() {
	c := o.cases
	o.task, o.names, o.steps, o.channels = PathTask, c.shape.Targets, c.shape.Steps, c.shape.targetWidth()
	if c.shape.Kind == datasets.Paths {
		values := dense.New(len(c.x), o.width())
		inChunks(values.Rows, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				for at := copy(values.Row(i), o.realised(i)); at < values.Cols; at++ {
					values.Row(i)[at] = math.NaN()
				}
			}
		})
		o.values = values
	}
}

// measurePaths takes a path's past and future as its training rows; those of a series reach to the cut.
func (o *outputs) measurePaths() (units []moments) {
	c := o.cases
	paths, spans := make([]path.Path, len(c.tracks)), c.y
	for i := range c.tracks {
		paths[i] = path.Path{Values: c.tracks[i].observed, Channels: o.channels}
	}
	if c.shape.Kind == datasets.Series || !c.shape.Follows {
		for group := range c.groups() {
			units = append(units, batchMoments(c.trainingRows(paths, spans, group)))
		}
		return units
	}
	spans = slices.Clone(spans[:max(1, c.train)])
	for i := range spans {
		t := c.track(i)
		paths[spans[i].Path] = path.Path{Values: t.record.Values, Channels: len(c.source.Channels)}
		spans[i].Len += int32(t.yRow)
	}
	for group, set := range c.channelSets() {
		all, unit := batchMoments(c.trainingRows(paths, spans, group)), moments{}
		for _, column := range set.targets {
			unit.Mean, unit.Spread = append(unit.Mean, all.Mean[column]), append(unit.Spread, all.Spread[column])
		}
		units = append(units, unit)
	}
	return units
}

// mostClasses bounds the outputs of a classification. More are almost surely numbers.
const mostClasses = 1000

func (o *outputs) readClasses(classes []string) error {
	c := o.cases
	if classes == nil {
		seen := map[string]bool{}
		for i := range c.scored {
			seen[c.track(i).record.Label] = true
		}
		if classes = slices.SortedFunc(maps.Keys(seen), compareClasses); len(classes) == 1 {
			return fmt.Errorf("every training case has the class %q, so there is nothing to tell apart", classes[0])
		} else if len(classes) > mostClasses {
			return fmt.Errorf("there are %d classes, and the limit is %d; if they are numbers, use --task number", len(classes), mostClasses)
		}
	}
	o.task, o.names, o.channels, o.values = ClassTask, classes, len(classes), dense.New(len(c.x), len(classes))
	for i := range c.x {
		// A class that training never saw has no indicator, and every prediction of it is wrong.
		if at := slices.Index(classes, c.track(i).record.Label); at >= 0 {
			o.values.Row(i)[at] = 1
		}
	}
	return nil
}

// compareClasses puts numbers first, by value, and then the other names by their text.
func compareClasses(a, b string) int {
	value := func(name string) float64 {
		if number, err := strconv.ParseFloat(name, 64); err == nil {
			return number
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(value(a), value(b)), cmp.Compare(a, b))
}

// evaluate applies the expression to every future. It must succeed on the whole ones that are scored.
func (o *outputs) evaluate(r *run, expression string) (err error) {
	c := o.cases
	if o.f, err = compile(expression, c.shape.caseTargets()); err != nil {
		return err
	}
	o.names, o.values = []string{expression}, dense.New(len(c.x), 1)
	err = o.eachEvaluator(r, len(c.x), chunkCases, func(e *functional.Evaluator, lo, hi int) error {
		var buffer []float64
		for i := lo; i < hi; i++ {
			var err error
			if o.values.Data[i], err = e.Value(c.future(i, &buffer), c.shape.firstStep()); err != nil && i < c.scored && !hasMissing(buffer) {
				return fmt.Errorf("--f %.60q fails on %s: %v", expression, c.id(i), err)
			}
			if c.shape.Follows && int(c.y[i].Len) <= c.shape.Steps {
				o.values.Data[i] = math.NaN()
			}
		}
		return nil
	})
	if err != nil || !o.f.Event {
		return err
	}
	o.task = EventTask
	for value, adverb := range []string{"always", "never"} {
		if c.train > 0 && !slices.Contains(o.values.Data[:c.train], float64(value)) {
			return fmt.Errorf("the event %.60q %s happens in the %d training cases, so its probability cannot be learnt; move its threshold", expression, adverb, c.train)
		}
	}
	return nil
}

// eachEvaluator covers 0..n-1 in parallel, in ranges of a size, each with an evaluator of f.
func (o *outputs) eachEvaluator(r *run, n, size int, do func(e *functional.Evaluator, lo, hi int) error) error {
	ctx, meter := work.NewMeter(r.ctx, n)
	return work.Each(ctx, (n+size-1)/size, func(_, i int) error {
		defer meter.Add(min(size, n-i*size))
		return do(o.f.Evaluator(), i*size, min(n, (i+1)*size))
	})
}

// finish turns raw predictions into probabilities, where that is what they are.
func (task Task) finish(predicted dense.Matrix) {
	for i := 0; i < predicted.Rows && task >= EventTask; i++ {
		row, sum := predicted.Row(i), 0.0
		if task == EventTask {
			row[0] = min(max(row[0], 0), 1)
			continue
		}
		for j := range row {
			row[j] = max(row[j], 0)
			sum += row[j]
		}
		for j := range row {
			if row[j] /= sum; sum == 0 {
				row[j] = 1 / float64(len(row))
			}
		}
	}
}
