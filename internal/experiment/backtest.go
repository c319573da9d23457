package experiment

import (
	"fmt"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// backtest moves the cuts through the test rows in equal strides. Each origin is a whole fit on
// the rows before it, with its own scales, λ and bands, scored on the rows up to the next origin.
func (r *run) backtest(u *setup) ([]Origin, error) {
	if u.data.Kind != datasets.Series {
		return nil, nil
	}
	var origins []Origin
	split, count := u.used.Split, u.used.Backtest
	for i := range count {
		from, to := split[2]*float64(i)/float64(count), split[2]*float64(i+1)/float64(count)
		if !split.Shares() {
			from, to = float64(int(from)), float64(int(to))
		}
		moved := *u
		moved.used.Split = settings.Split{split[0] + from, split[1], to - from}
		result, err := r.scratch().scoreOn(&moved)
		if err != nil {
			return nil, fmt.Errorf("--backtest %d fails at origin %d, so try fewer: %w", count, i+1, err)
		}
		test := result.Parts[len(result.Parts)-1]
		origins = append(origins, Origin{test.Start, test.End, result.Test, result.Baselines})
	}
	return origins, nil
}

// scoreOn cuts the cases of a setup afresh, and scores a fit on them.
func (r *run) scoreOn(u *setup) (*Result, error) {
	old := u.outputs.cases
	c, err := r.cases(old.source, old.shape, &u.used, toScore)
	if err != nil {
		return nil, err
	}
	if u.outputs, err = r.outputs(c, u.used.F, nil); err != nil {
		return nil, err
	}
	return r.score(u)
}
