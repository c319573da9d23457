package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
)

// judge holds all that scores a fit and does not depend on it: the truth and the baselines.
type judge struct {
	*outputs
	// totals has each group's sum of squares about each output's test mean.
	totals []float64
	// truthSpread is the root mean square distance of the truth from its own mean.
	truth       dense.Matrix
	truthSpread Figure
	// slots gives each test case its place in time. Cases in one slot, or in near ones, overlap.
	slots     []int
	baselines []judged
	notes     []string
}

// judged is a baseline with its marks.
type judged struct {
	kind BaselineKind
	marks
	scores Scores
}

func (j *judge) Bytes() int64 { return j.truth.Bytes() + 8*int64(len(j.slots)*(1+len(j.baselines))) }

func (r *run) judge(o *outputs, s *settings.Settings) (*judge, error) {
	return cached(r, stageKey("judge", o.key, s.Memory.String()), func() (*judge, error) {
		j := &judge{outputs: o, totals: o.totalSquares(), slots: o.cases.slots(o.cases.scored, len(o.cases.x))}
		var err error
		if j.truth, err = r.truth(o); err != nil {
			return nil, err
		}
		if j.truth.Rows > 0 {
			mean := tableMoments(j.truth.Data, j.truth.Cols).Mean
			j.truthSpread = distance(j.truth.Data, slices.Repeat(mean, j.truth.Rows), j.truth.Cols)
		}
		for _, kind := range []BaselineKind{LastBaseline, MeanBaseline, LinearBaseline, SeasonalBaseline} {
			predicted, err := r.baseline(kind, o, s)
			if r.ctx.Err() != nil {
				return nil, r.ctx.Err()
			} else if err != nil {
				j.notes = append(j.notes, "There is no "+kind.String()+" baseline: "+err.Error()+".")
			} else if predicted.Rows > 0 {
				m := o.mark(predicted, o.cases.scored, nil)
				scores, _ := j.overall(predicted, m)
				j.baselines = append(j.baselines, judged{kind, m, scores})
			}
		}
		return j, nil
	})
}

func (o *outputs) totalSquares() []float64 {
	c, k := o.cases, o.width()
	// Each output is summed about its first test value, so that a large level costs no digits.
	centre, sums, counts := dense.New(c.groups(), k), dense.New(c.groups(), k), dense.New(c.groups(), k)
	totals := make([]float64, c.groups())
	for i := c.scored; i < len(c.x); i++ {
		group := c.group(c.x[i].Path)
		first, sum, count, squares := centre.Row(group), sums.Row(group), counts.Row(group), 0.0
		for at, value := range o.realised(i) {
			if math.IsNaN(value) {
				continue
			}
			if count[at] == 0 {
				first[at] = value
			}
			d := value - first[at]
			sum[at], count[at], squares = sum[at]+d, count[at]+1, squares+d*d
		}
		totals[group] += squares
	}
	for at, sum := range sums.Data {
		totals[at/k] -= sum * sum / max(1, counts.Data[at])
	}
	return totals
}

// slots numbers cases lo..hi-1 by the time of their last observed row. Independent cases each have their own.
func (c *cases) slots(lo, hi int) []int {
	slots, stamps := make([]int, hi-lo), make([]float64, hi-lo)
	for i := range slots {
		if stamps[i] = float64(int(c.x[lo+i].Path) / c.groups()); c.shape.Kind == datasets.Series {
			stamps[i] = c.track(lo + i).record.Time(c.lastRow(lo + i))
		}
	}
	distinct := slices.Clone(stamps)
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	for i, stamp := range stamps {
		if i > 0 && slots[i-1]+1 < len(distinct) && distinct[slots[i-1]+1] == stamp {
			slots[i] = slots[i-1] + 1
		} else {
			slots[i], _ = slices.BinarySearch(distinct, stamp)
		}
	}
	return slots
}

// unitOf is the one training spread of a group's outputs, or 0 where its channels have several.
func (o *outputs) unitOf(group int) float64 {
	if spread := o.units()[min(group, len(o.units())-1)].Spread; len(spread) == 1 {
		return spread[0]
	}
	return 0
}

// overall scores a predictor on all test cases.
func (j *judge) overall(predicted dense.Matrix, m marks) (Scores, *ClassReport) {
	unit := 0.0
	if j.oneUnit() {
		unit = j.unitOf(0)
	}
	s := j.scores(m.all, floats.Sum(j.totals), unit)
	if j.truth.Rows > 0 {
		s.OracleError = distance(predicted.Data, j.truth.Data, j.truth.Cols) / j.truthSpread
	}
	if j.task < EventTask {
		return s, nil
	}
	report := j.classReport(predicted, &s)
	return s, report
}

// report writes the scores of a fit, and of the baselines beside it, into its result.
func (j *judge) report(result *Result) {
	c, held := j.cases, result.held
	m := j.mark(held.predicted, c.scored, held.band)
	held.truth, held.losses = j.truth, m.losses
	result.Test, result.Classes = j.overall(held.predicted, m)
	result.Notes = append(result.Notes, j.notes...)
	for _, b := range j.baselines {
		lead, noise, verdict := compare(m.losses, b.losses, j.slots, c.overlap())
		result.Baselines = append(result.Baselines, Baseline{b.kind, b.scores, lead, noise, verdict})
	}
	if len(m.byGroup) == 1 {
		return
	}
	members := make([][]int, len(m.byGroup))
	for i := range m.losses {
		group := c.group(c.x[c.scored+i].Path)
		members[group] = append(members[group], i)
	}
	for group, t := range m.byGroup {
		if t.values == 0 {
			continue
		}
		losses, slots := picked(m.losses, members[group]), picked(j.slots, members[group])
		one := SeriesScores{Name: c.groupName(group), Test: j.scores(t, j.totals[group], j.unitOf(group))}
		for _, b := range j.baselines {
			scores := j.scores(b.byGroup[group], j.totals[group], j.unitOf(group))
			lead, noise, verdict := compare(losses, picked(b.losses, members[group]), slots, c.overlap())
			one.Baselines = append(one.Baselines, Baseline{b.kind, scores, lead, noise, verdict})
		}
		result.BySeries = append(result.BySeries, one)
	}
}

func picked[T any](values []T, at []int) []T {
	result := make([]T, len(at))
	for i, index := range at {
		result[i] = values[index]
	}
	return result
}

// overlap is how many slots apart two cases must lie for their errors to be nearly independent.
func (c *cases) overlap() int {
	if c.shape.Kind == datasets.Series {
		return 2 * c.shape.Steps
	}
	return 1
}

// compare tests whether the model's mean loss differs from a rival's, as Diebold and Mariano do.
// The variance comes from overlapping sums of that many slots, which is Bartlett's window.
// The lead and its noise are shares of the rival's loss.
func compare(model, rival []float64, slots []int, overlap int) (lead, noise Figure, verdict Verdict) {
	first := slices.Min(slots)
	sums := make([]float64, slices.Max(slots)-first+1)
	total := 0.0
	for i, slot := range slots {
		if d := rival[i] - model[i]; !math.IsNaN(d) {
			sums[slot-first] += d
			total += rival[i]
		}
	}
	n, gain := float64(len(sums)), floats.Sum(sums)
	width := min(overlap, len(sums))
	batches, window, squares := n/float64(width), 0.0, 0.0
	for slot, sum := range sums {
		if window += sum - gain/n; slot >= width {
			window -= sums[slot-width] - gain/n
		}
		if slot >= width-1 {
			squares += window * window
		}
	}
	if batches < 2 {
		return Figure(gain / total), Undefined(), WithinNoise
	}
	deviation := math.Sqrt(squares / (n - float64(width) + 1) * batches * batches / (batches - 1))
	switch limit := deviation * (distuv.StudentsT{Sigma: 1, Nu: batches - 1}).Quantile(0.975); {
	case gain > limit:
		verdict = ModelAhead
	case gain < -limit:
		verdict = BaselineAhead
	}
	return Figure(gain / total), Figure(deviation / total), verdict
}
