package experiment

import (
	"context"
	"fmt"
	"math"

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
}

// targets is the outputs as they are fitted.
type targets struct {
	key      string
	prepared *prepared
	task     Task
	outputScale
	// rows has the scored cases.
	rows regress.Rows
	// norm is ‖Z‖, the root mean square of the training outputs' norm, and largest the same for
	// the largest single output.
	norm, largest float64
}

func (t *targets) Bytes() int64 { return t.rows.Bytes() }

// heldOutputs is the most bytes of outputs that are kept. They are cheap to compute again.
const heldOutputs = 32e6

func (r *run) targets(p *prepared, o *outputs, s *settings.Settings, given *outputScale) (*targets, error) {
	key := stageKey("targets", p.key, o.key, fmt.Sprint(given))
	return cached(r, key, func() (*targets, error) {
		c, k := p.cases, o.width()
		t := &targets{key: key, prepared: p, task: o.task, outputScale: outputScale{make([]float64, k), 1}}
		fill := func(i int, row []float64) {
			if o.task == PathTask {
				p.y.Lags(i, row)
			} else {
				copy(row, o.values.Row(i))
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
		case o.task == NumberTask:
			t.Mean, t.Gain = o.units[0].Mean, s.Scale/o.units[0].Spread[0]
		default:
			centre = true
		}
		moments := sums()
		for j, square := range moments[k:] {
			// Prepared outputs are of order 1, so nothing cancels here.
			if centre {
				t.Mean[j], square = moments[j], max(0, square-moments[j]*moments[j])
			}
			t.norm, t.largest = math.Hypot(t.norm, math.Sqrt(square)), max(t.largest, math.Sqrt(square))
		}
		var err error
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
			if t.task != PathTask {
				for j, mean := range t.Mean {
					row[j] = row[j]/t.Gain + mean
				}
				continue
			}
			dense.Axpy(1, t.Mean, row)
			t.prepared.restore(first+i, row)
		}
	})
}
