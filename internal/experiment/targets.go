package experiment

import (
	"context"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/regress"
)

// outputScale is what is taken off the outputs before they are fitted. A saved model carries it.
type outputScale struct {
	// Mean is each output's training mean, after preparation. It is zero with --scale raw.
	Mean []float64 `json:"mean"`
	// Gain multiplies a number. A path has the gains of its preparation.
	Gain float64 `json:"gain"`
	// Levels first standardises a number for each of several series or separate channels, by levelName.
	Levels map[string]moments `json:"levels,omitempty"`
}

// levelsOf has the level of each group of some cases, or is nil where there are none.
func (scale outputScale) levelsOf(c *cases) ([]moments, error) {
	var levels []moments
	for group := 0; scale.Levels != nil && group < c.groups(); group++ {
		level, known := scale.Levels[c.levelName(group)]
		if !known {
			return nil, fmt.Errorf("the model has not seen the series %s, and its expression has a level of its own in each; fit with that series in", c.groupName(group))
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// targets is the outputs as they are fitted.
type targets struct {
	key      string
	prepared *prepared
	task     Task
	outputScale
	levels []moments
	// rows has the scored cases.
	rows regress.Rows
	// squares has each output's mean square over the training cases. Only the bounds need it.
	squares func() []float64
}

func (t *targets) Bytes() int64 { return t.rows.Bytes() }

// norm is ‖Z‖, the root mean square of the training outputs' norm.
func (t *targets) norm() float64 { return math.Sqrt(floats.Sum(t.squares())) }

// largest is norm for the largest single output.
func (t *targets) largest() float64 { return math.Sqrt(floats.Max(t.squares())) }

// heldOutputs is the most bytes of outputs that are kept. They are cheap to compute again.
const heldOutputs = 32e6

func (r *run) targets(p *prepared, o *outputs, s *settings.Settings, given *outputScale) (*targets, error) {
	key := stageKey("targets", p.key, o.key, fmt.Sprint(given))
	return cached(r, key, func() (*targets, error) {
		c, k := p.cases, o.width()
		t := &targets{key: key, prepared: p, task: o.task, outputScale: outputScale{Mean: make([]float64, k), Gain: 1}}
		fill := func(i int, row []float64) {
			if o.task == PathTask {
				p.y.Lags(i, row)
			} else {
				copy(row, o.values.Row(i))
			}
			if t.levels != nil {
				level := t.levels[c.group(c.x[i].Path)]
				row[0] = (row[0] - level.Mean[0]) / level.Spread[0]
			}
			for j, mean := range t.Mean[:len(row)] {
				row[j] = (row[j] - mean) * t.Gain
			}
		}
		// sums has each output's mean over the training cases, and then its mean square.
		sums := func() []float64 {
			return sumChunks(c.train, 2*k, func(lo, hi int, sums []float64) {
				row, share := make([]float64, k), 1/float64(c.train)
				for i := lo; i < hi; i++ {
					fill(i, row)
					for j, value := range row {
						sums[j], sums[k+j] = sums[j]+value*share, sums[k+j]+value*value*share
					}
				}
			})
		}
		centre := false
		switch {
		case given != nil:
			t.outputScale = *given
		case s.Scale == settings.Raw:
		case o.task == NumberTask && len(o.units()) > 1:
			t.Gain, t.Levels = s.Scale, map[string]moments{}
			for group, unit := range o.units() {
				t.Levels[c.levelName(group)] = unit
			}
		case o.task == NumberTask:
			t.Mean, t.Gain = o.units()[0].Mean, s.Scale/o.units()[0].Spread[0]
		default:
			centre = true
		}
		var err error
		if t.levels, err = t.levelsOf(c); err != nil {
			return nil, err
		}
		t.squares = sync.OnceValue(func() []float64 { return sums()[k:] })
		if centre {
			means := sums()
			for j, mean := range means[:k] {
				// Prepared outputs are of order 1, so nothing cancels here.
				t.Mean[j], means[k+j] = mean, max(0, means[k+j]-mean*mean)
			}
			t.squares = func() []float64 { return means[k:] }
		}
		t.rows, err = regress.Replayed(c.scored, k, func(_ context.Context, lo, hi int, dst dense.Matrix) error {
			for i := lo; i < hi; i++ {
				fill(i, dst.Row(i-lo))
			}
			return nil
		}).Hold(r.ctx, heldOutputs)
		return t, err
	})
}

// restore turns the scaled predictions of the cases from first on into the data's units.
func (t *targets) restore(predicted dense.Matrix, first int) {
	inChunks(predicted.Rows, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := predicted.Row(i)
			if t.task == PathTask {
				dense.Axpy(1, t.Mean, row)
				t.prepared.restore(first+i, row)
				continue
			}
			for j, mean := range t.Mean {
				row[j] = row[j]/t.Gain + mean
			}
			if c := t.prepared.cases; t.levels != nil {
				level := t.levels[c.group(c.x[first+i].Path)]
				row[0] = row[0]*level.Spread[0] + level.Mean[0]
			}
		}
	})
}
