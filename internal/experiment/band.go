package experiment

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/bounds"
	"siglab/sigcore/dense"
	"siglab/sigcore/regress"
	"siglab/sigcore/work"
)

// band is the conformal half-widths of a fit, in the data's units. NaN means that there is none.
type band struct {
	// byGroup has a row for each series or separate channel, and byCase, where widths vary, one
	// for each test case.
	byGroup, byCase dense.Matrix
	// calibration is what set the widths, and test the test cases in the same form.
	calibration, test residuals
	// spread predicts the relative spread, for an adaptive band.
	spread *regress.Model
	// drifted is byGroup after the last test outcome, for a band that follows drift.
	drifted dense.Matrix
}

// halfWidth is the half-widths of a test case of a group, or nil without a band.
func (b *band) halfWidth(testCase, group int) []float64 {
	switch {
	case b == nil:
		return nil
	case b.byCase.Rows > 0:
		return b.byCase.Row(testCase)
	}
	return b.byGroup.Row(group)
}

// residuals is out-of-sample predictions of the cases from first on.
type residuals struct {
	first     int
	predicted dense.Matrix
	// spread divides each residual. It has no rows for a flat band.
	spread dense.Matrix
}

// band calibrates on the validation cases, or where there are none on the cases left out in turn.
func (r *run) band(e ensemble, predicted dense.Matrix, s *settings.Settings, result *Result) (*band, error) {
	o := e.members[0].outputs
	if o.task >= EventTask {
		return nil, nil
	}
	c, b := o.cases, &band{test: residuals{first: o.cases.scored, predicted: predicted}}
	var err error
	if c.scored > c.train {
		b.calibration.first = c.train
		b.calibration.predicted, err = e.predict(r, validationPart)
	} else {
		b.calibration.predicted, err = e.leaveOut(r)
	}
	if err == nil && s.Band == settings.Adaptive {
		err = r.predictSpread(e, b)
	}
	if err != nil {
		return nil, err
	}
	b.byGroup = o.halfWidths(s.Level, b.calibration)
	var lacking []string
	for group := range c.groups() {
		if math.IsNaN(b.byGroup.At(group, 0)) && (c.groups() == 1 || c.tracks[group].scaleRows > 0) {
			lacking = append(lacking, c.groupName(group))
		}
	}
	if len(lacking) > 0 {
		result.note("The test cases of %s have no band: a level of %g needs %d held-out residuals, and there are fewer.", some(lacking), s.Level, bounds.Needed(s.Level))
	}
	switch s.Band {
	case settings.Adaptive:
		b.widen(c, b.test.spread)
	case settings.Drift:
		b.followDrift(o, s.Level)
	}
	return b, nil
}

// widen gives each test case its group's half-widths, times its own relative spread.
func (b *band) widen(c *cases, spread dense.Matrix) {
	b.byCase = spread.Clone()
	for i := range b.byCase.Rows {
		floats.Mul(b.byCase.Row(i), b.byGroup.Row(c.group(c.x[c.scored+i].Path)))
	}
}

// halfWidths has the conformal quantile of the residuals for each group and output.
func (o *outputs) halfWidths(level float64, sets ...residuals) dense.Matrix {
	c, k := o.cases, o.width()
	// byGroup has each group's absolute residuals, output by output, with room for all its cases.
	byGroup, sizes := make([]dense.Matrix, c.groups()), make([]int, c.groups())
	places := make([][]int32, len(sets))
	for at, set := range sets {
		places[at] = make([]int32, set.predicted.Rows)
		for i := range places[at] {
			group := c.twin(c.group(c.x[set.first+i].Path))
			places[at][i] = int32(sizes[group])
			sizes[group]++
		}
	}
	for group, size := range sizes {
		// A stride of an odd number of cache lines keeps the rows from evicting one another.
		byGroup[group] = dense.New(k, size&^15+24).Columns(0, size)
	}
	for at, set := range sets {
		inChunks(set.predicted.Rows, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				to, predicted := byGroup[c.twin(c.group(c.x[set.first+i].Path))], set.predicted.Row(i)
				for j, value := range o.realised(set.first + i) {
					miss := math.Abs(value - predicted[j])
					if set.spread.Rows > 0 {
						miss /= set.spread.At(i, j)
					}
					to.Data[j*to.Stride+int(places[at][i])] = miss
				}
			}
		})
	}
	widths := dense.New(c.groups(), k)
	work.Must(len(widths.Data), func(_, at int) {
		if group := at / k; c.twin(group) == group {
			widths.Data[at] = bounds.HalfWidth(known(byGroup[group].Row(at%k)), level)
		}
	})
	for group := range c.groups() {
		copy(widths.Row(group), widths.Row(c.twin(group)))
	}
	return widths
}

// known drops the missing values, in place.
func known(values []float64) []float64 {
	if !hasMissing(values) {
		return values
	}
	kept := values[:0]
	for _, value := range values {
		if !math.IsNaN(value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// varianceFloor is the least predicted variance, as a share of the mean one.
const varianceFloor = 0.1

// toSpread turns predictions of the relative variance less 1 into relative spreads.
func toSpread(predicted dense.Matrix) dense.Matrix {
	for at, value := range predicted.Data {
		predicted.Data[at] = math.Sqrt(max(1+value, varianceFloor))
	}
	return predicted
}

// predictSpread regresses the squared residuals on the first member's features: the diagonal of
// C(Z | X), relative to its mean for each group and output.
func (r *run) predictSpread(e ensemble, b *band) error {
	m, o := e.members[0], e.members[0].outputs
	c := o.cases
	predicted, err := e.leaveOut(r)
	if err != nil {
		return err
	}
	squares, means, counts := dense.New(c.scored, o.width()), dense.New(c.groups(), o.width()), make([]float64, c.groups())
	for i := range c.scored {
		for j, value := range o.realised(i) {
			if miss := value - predicted.At(i, j); !math.IsNaN(miss) {
				squares.Row(i)[j] = miss * miss
			}
		}
		group := c.group(c.x[i].Path)
		dense.Axpy(1, squares.Row(i), means.Row(group))
		counts[group]++
	}
	for i := range c.scored {
		group := c.group(c.x[i].Path)
		for j, sum := range means.Row(group) {
			if sum > 0 {
				squares.Row(i)[j] = squares.At(i, j)*counts[group]/sum - 1
			}
		}
	}
	problem, err := m.problem.Solver.Pose(r.ctx, regress.Held(squares))
	if err != nil {
		return err
	}
	filter, err := problem.Choose(r.ctx, regress.RidgeGrid())
	if err != nil {
		return err
	}
	model, err := problem.Fit(r.ctx, filter)
	if err != nil {
		return err
	}
	var calibration regress.OutOfSample
	if c.scored > c.train {
		calibration.Predicted, err = model.Predict(r.ctx, m.rows(validationPart))
	} else {
		calibration, err = problem.OutOfSample(r.ctx, filter)
	}
	if err != nil {
		return err
	}
	test, err := model.Predict(r.ctx, m.rows(testPart))
	b.spread, b.calibration.spread, b.test.spread = &model, toSpread(calibration.Predicted), toSpread(test)
	return err
}

// driftRate is the tracker's step size γ one step ahead. An outcome h steps ahead arrives h windows
// late and resembles its neighbours, so there the step is γ/√h.
const driftRate = 0.1

// followDrift gives each test window the widths that the outcomes known by its last row lead to.
func (b *band) followDrift(o *outputs, level float64) {
	c := o.cases
	b.byCase, b.drifted = dense.New(b.test.predicted.Rows, o.width()), b.byGroup.Clone()
	var starts []int
	for i := c.scored; i < len(c.x); i++ {
		if i == c.scored || c.x[i].Path != c.x[i-1].Path {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(c.x))
	work.Must(len(starts)-1, func(_, at int) {
		lo, hi := starts[at], starts[at+1]
		widths := b.drifted.Row(c.group(c.x[lo].Path))
		// next has, for each output, the first window whose outcome has not been taken in.
		trackers, delays, next := make([]bounds.Tracker, len(widths)), make([]int, len(widths)), make([]int, len(widths))
		for j, width := range widths {
			if delays[j] = j/o.channels + 1; o.task != PathTask {
				delays[j] = c.shape.Steps
			}
			trackers[j], next[j] = bounds.NewTracker(width, level, driftRate/math.Sqrt(float64(delays[j]))), lo
		}
		for i := lo; i <= hi; i++ {
			now := math.MaxInt32
			if i < hi {
				now = c.lastRow(i)
			}
			for j := range trackers {
				for ; next[j] < i && c.lastRow(next[j])+delays[j] <= now; next[j]++ {
					row := next[j] - c.scored
					if miss := math.Abs(o.realised(next[j])[j] - b.test.predicted.At(row, j)); !math.IsNaN(miss) {
						trackers[j].Observe(miss > b.byCase.At(row, j))
					}
				}
				if widths[j] = trackers[j].Width; i < hi {
					b.byCase.Row(i - c.scored)[j] = widths[j]
				}
			}
		}
	})
}
