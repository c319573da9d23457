package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// Predictions is predicted cases: the test cases of a fit, or a forecast.
type Predictions struct {
	Task Task
	// Outputs names the target channels, the expression, the label or the classes.
	Outputs []string
	Clock   datasets.Clock

	outputs *outputs
	held    *heldOut
}

// Predictions is the test cases.
func (result *Result) Predictions() Predictions {
	return Predictions{result.Task, result.Outputs, result.Data.Clock, result.outputs, result.held}
}

// Case is test case i.
func (result *Result) Case(i int) Case { return result.Predictions().Case(i) }

// Len is the number of cases.
func (p Predictions) Len() int { return p.held.predicted.Rows }

// Track is the cases that follow one another along one series, or one separate channel of it.
type Track struct {
	Name         string
	First, Cases int
}

// Tracks divides the cases among their series. Cases that are no windows make one track.
func (p Predictions) Tracks() (tracks []Track) {
	c := p.outputs.cases
	if c.shape.Kind != datasets.Series {
		return []Track{{Cases: p.Len()}}
	}
	for i := range p.Len() {
		if at := c.scored + i; i == 0 || c.x[at].Path != c.x[at-1].Path {
			tracks = append(tracks, Track{Name: c.groupName(c.group(c.x[at].Path)), First: i})
		}
		tracks[len(tracks)-1].Cases++
	}
	return tracks
}

// Value is one predicted output of a case, in the data's units.
type Value struct {
	// Time is the stamp that is predicted. A label has none.
	Time                                     Figure
	Output                                   string
	Predicted, Realised, Lower, Upper, Truth Figure
}

// ID names case i.
func (p Predictions) ID(i int) string { return p.outputs.cases.id(p.outputs.cases.scored + i) }

// Values appends the outputs of case i, by step and then by channel or class.
func (p Predictions) Values(i int, values []Value) []Value {
	o, c := p.outputs, p.outputs.cases
	at, none := c.scored+i, Undefined()
	realised, widths := o.realised(at), p.held.band.halfWidth(i, c.group(c.x[at].Path))
	for j, predicted := range p.held.predicted.Row(i) {
		v := Value{Time: none, Output: o.names[j%o.channels], Predicted: Figure(predicted), Realised: none, Lower: none, Upper: none, Truth: none}
		switch {
		case o.task == PathTask:
			v.Time, v.Output = Figure(c.stepTime(at, j/o.channels)), o.names[c.track(at).target+j%o.channels]
		case o.f != nil:
			v.Time = Figure(c.stepTime(at, max(0, c.futureSteps(at)-1)))
			if targets := c.shape.Targets; len(targets) > c.shape.targetWidth() {
				v.Output += " of " + targets[c.track(at).target]
			}
		}
		if j < len(realised) {
			v.Realised = Figure(realised[j])
		}
		if widths != nil {
			v.Lower, v.Upper = Figure(predicted-widths[j]), Figure(predicted+widths[j])
		}
		if p.held.truth.Rows > 0 {
			v.Truth = Figure(p.held.truth.At(i, j))
		}
		values = append(values, v)
	}
	return values
}

// Label is the label of case i as it was written, or empty.
func (p Predictions) Label(i int) string {
	return p.outputs.cases.track(p.outputs.cases.scored + i).record.Label
}

// futureSteps is the number of Y's points that count in case i.
func (c *cases) futureSteps(i int) int { return cmp.Or(c.shape.Steps, int(c.y[i].Len)) }

func (t *Trace) add(v Value) {
	t.Predicted, t.Lower, t.Upper = append(t.Predicted, float64(v.Predicted)), append(t.Lower, float64(v.Lower)), append(t.Upper, float64(v.Upper))
	t.Truth = append(t.Truth, float64(v.Truth))
}

// tidy drops the lines of which nothing is known.
func (t *Trace) tidy() {
	for _, line := range []*[]float64{&t.Lower, &t.Upper, &t.Truth} {
		if !slices.ContainsFunc(*line, func(value float64) bool { return Figure(value).Known() }) {
			*line = nil
		}
	}
}

// Case is case i, ready to plot.
func (p Predictions) Case(i int) Case {
	o, c := p.outputs, p.outputs.cases
	at := c.scored + i
	shown, values := Case{ID: c.id(at), Traces: c.traces(at), Error: Undefined()}, p.Values(i, nil)
	if p.held.losses != nil {
		shown.Error = root(Figure(p.held.losses[i]))
	}
	if o.task == PathTask {
		for j, v := range values {
			shown.Traces[j%o.channels].add(v)
		}
		for j := range o.channels {
			shown.Traces[j].tidy()
		}
		return shown
	}
	v, class := values[0], 0
	shown.Answer = &Answer{RealisedClass: p.Label(i)}
	if o.task == ClassTask {
		class = o.task.likeliest(p.held.predicted.Row(i))
		v, shown.Answer.Probabilities, shown.Answer.Class = values[class], p.held.predicted.Row(i), class
	}
	a := shown.Answer
	a.Predicted, a.Realised, a.Lower, a.Upper, a.Truth = v.Predicted, v.Realised, v.Lower, v.Upper, v.Truth
	return shown
}

// traces has what was observed of case i: the targets, and then the other inputs.
func (c *cases) traces(i int) []Trace {
	t, set := c.track(i), c.channelSets()[c.track(i).target]
	lo, hi := int(c.x[i].First), c.lastRow(i)+1
	pastTimes := make([]float64, hi-lo)
	for row := range pastTimes {
		pastTimes[row] = t.record.Time(lo + row)
	}
	past := func(column int) []float64 {
		_, observed, _ := extract(t.record.Values, len(c.source.Channels), []int{column}, lo, hi)
		return observed
	}
	var traces []Trace
	for channel, column := range set.targets {
		trace := Trace{Name: c.yData().Channels[column]}
		if c.shape.Follows {
			trace.PastTimes, trace.Past = pastTimes, past(column)
		}
		for step := range c.futureSteps(i) {
			value := math.NaN()
			if point := c.shape.firstStep() + step; point < int(c.y[i].Len) {
				value = t.observed[(int(c.y[i].First)+point)*len(set.targets)+channel]
			}
			trace.Times, trace.Realised = append(trace.Times, c.stepTime(i, step)), append(trace.Realised, value)
		}
		traces = append(traces, trace)
	}
	for _, column := range set.inputs {
		if c.source.y != nil || !slices.Contains(set.targets, column) {
			traces = append(traces, Trace{Name: c.source.Channels[column], PastTimes: pastTimes, Past: past(column)})
		}
	}
	return traces
}

// Extremes gives the test cases with the least, the median and the largest error.
func (result *Result) Extremes() (best, median, worst int) {
	losses := result.held.losses
	var order []int
	for i, loss := range losses {
		if !math.IsNaN(loss) {
			order = append(order, i)
		}
	}
	if len(order) == 0 {
		return 0, 0, 0
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(losses[a], losses[b]), a-b) })
	return order[0], order[len(order)/2], order[len(order)-1]
}

// Stretch is all test windows of one test case's series, each predicted a number of steps ahead,
// from 1 to Steps. It has a trace for each output, and takes O(test cases).
func (result *Result) Stretch(testCase, step int) []Trace {
	p, c, channels := result.Predictions(), result.cases(), result.outputs.channels
	traces := make([]Trace, channels)
	var values []Value
	for i := range p.Len() {
		if c.x[c.scored+i].Path != c.x[c.scored+testCase].Path {
			continue
		}
		values = p.Values(i, values[:0])
		for j, v := range values[(min(max(step, 1), result.Steps)-1)*channels:][:channels] {
			t := &traces[j]
			t.Name, t.Times, t.Realised = v.Output, append(t.Times, float64(v.Time)), append(t.Realised, float64(v.Realised))
			t.add(v)
		}
	}
	for j := range traces {
		traces[j].tidy()
	}
	return traces
}

// Pairs is an even sample of the predicted and realised values, standardised where they have several units.
func (result *Result) Pairs(most int) (predicted, realised []float64) {
	o, all := result.outputs, result.held.predicted
	for n, total := 0, len(all.Data); n < min(most, total); n++ {
		at := evenPick(n, min(most, total), total)
		i, j := at/all.Cols, at%all.Cols
		x, y := all.Data[at], o.realised(o.cases.scored + i)[j]
		if unit := o.unit(o.cases.scored + i); !o.oneUnit() {
			mean, spread := unit.Mean[j%o.channels], unit.Spread[j%o.channels]
			x, y = (x-mean)/spread, (y-mean)/spread
		}
		if !math.IsNaN(y) {
			predicted, realised = append(predicted, x), append(realised, y)
		}
	}
	return predicted, realised
}

// Headline is the name of Scores.Error.
func (result *Result) Headline() string {
	switch {
	case result.Task >= EventTask:
		return "Brier"
	case result.outputs.oneUnit():
		return "RMSE"
	}
	return "std RMSE"
}

// BestBaseline is the baseline with the least error.
func (result *Result) BestBaseline() (best Baseline, found bool) {
	for _, b := range result.Baselines {
		if b.Error.Known() && (!found || b.Error < best.Error) {
			best, found = b, true
		}
	}
	return best, found
}

// Shape says briefly what is predicted from what.
func (result *Result) Shape() string {
	c := result.cases()
	shortest, longest := c.pastLengths()
	from := fmt.Sprintf("%d points", longest)
	switch {
	case c.shape.Follows && c.shape.Kind == datasets.Paths:
		from = fmt.Sprintf("past %d", longest-1)
	case c.shape.Follows:
		from = fmt.Sprintf("past %d", longest)
	case shortest < longest:
		from = fmt.Sprintf("%d to %d points", shortest, longest)
	}
	switch {
	case result.Task == ClassTask:
		return fmt.Sprintf("%s → %d classes", from, len(result.Outputs))
	case c.shape.Kind == datasets.Labelled:
		return from + " → a number"
	case !c.shape.Follows:
		return fmt.Sprintf("%s of %s → %s", from, some(c.shape.Inputs), some(c.shape.Targets))
	}
	return fmt.Sprintf("%s → %d", from, c.shape.Steps)
}

// Summary is what is worth remembering of a fit.
type Summary struct {
	Request    Request `json:"request"`
	Headline   string  `json:"headline"`
	Validation Figure  `json:"validation,omitzero"`
	Error      Figure  `json:"error,omitzero"`
	Accuracy   Figure  `json:"accuracy,omitzero"`
	Coverage   Figure  `json:"coverage,omitzero"`
	// Used has every setting, with auto resolved.
	Used settings.Choices `json:"used"`
}

// Summary is what is worth remembering of the fit.
func (result *Result) Summary() Summary {
	t := result.Test
	return Summary{result.Request, result.Headline(), result.Validation, t.Error, t.Accuracy, t.Coverage, result.Used.All()}
}

// Command is the command line, quoted for a POSIX shell, that repeats a request.
func (q Request) Command(verb string) string {
	data := q.Data
	if data != "-" && strings.HasPrefix(data, "-") {
		data = "./" + data
	}
	words := slices.Concat([]string{"siglab"}, strings.Fields(verb), []string{data}, q.Choices.Args())
	for i, word := range words {
		words[i] = shellescape.Quote(word)
	}
	return strings.Join(words, " ")
}
