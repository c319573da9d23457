package experiment

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/regress"
)

// Grid is the validation error along one setting and λ₂. It holds no test scores, so that
// adopting a cell never chooses by the test data.
type Grid struct {
	Key     settings.Key
	Values  []string
	Lambdas []float64
	// Rows grows to one for each value.
	Rows []SweepRow
}

// SweepRow is the errors at one value of a setting, in the units of Result.Validation.
type SweepRow struct {
	// Error is with the other settings as they are.
	Error Figure
	// ByLambda is nil for a blend, and for a filter other than ridge.
	ByLambda []Figure
	Failure  string
}

// around lists the rungs of a setting's ladder within some steps of its value, each stride rungs apart.
func around(row *settings.Setting, value string, steps, stride int) []string {
	values := []string{value}
	for _, direction := range []int{-1, 1} {
		at, moved := value, true
		for rung := 1; rung <= steps*stride && moved; rung++ {
			if at, moved = row.Step(at, direction); moved && rung%stride == 0 && !slices.Contains(values, at) {
				values = append(values, at)
			}
		}
		if direction < 0 {
			slices.Reverse(values)
		}
	}
	return values
}

// Sweep refits along a setting. Each row's λ₂ path comes from its one factorisation.
func (e *Engine) Sweep(ctx context.Context, result *Result, key settings.Key, update func(Grid)) error {
	_, err := do(ctx, e, func(r *run) (struct{}, error) {
		row := settings.Find(key)
		grid := Grid{Key: key, Values: around(row, row.Text(&result.Used), 3, 1), Lambdas: regress.LambdaGrid()}
		switch {
		case len(row.Ladder) == 0:
			return struct{}{}, errors.New(row.Label + " has no range to sweep")
		case key == settings.Lambda2:
			grid.Values = []string{row.Text(&result.Asked)}
		case key == settings.Lambda1:
			grid.Values = around(row, row.Text(&result.Used), 13, 2)
		}
		for _, value := range grid.Values {
			q := Request{result.Request.Data, result.Request.Choices.Under(settings.Choices{key: value})}
			found, err := r.sweepRow(q)
			if r.trim(result.Used.Memory); ctx.Err() != nil {
				return struct{}{}, ctx.Err()
			} else if err != nil {
				found = SweepRow{Error: Undefined(), Failure: err.Error()}
			}
			grid.Rows = append(slices.Clip(grid.Rows), found)
			update(grid)
		}
		return struct{}{}, nil
	})
	return err
}

func (r *run) sweepRow(q Request) (row SweepRow, err error) {
	u, err := r.setUp(q)
	if err != nil {
		return row, err
	}
	e, err := r.ensemble(u)
	if err != nil {
		return row, err
	}
	if row.Error, err = r.validation(e); err != nil || len(e.members) > 1 || e.members[0].filter.Kind != regress.Ridge {
		return row, err
	}
	row.ByLambda, err = r.errorsAlong(e.members[0], e.members[0].problem, regress.RidgeGrid(), row.Error)
	return row, err
}

// errorsAlong is a problem's scores along some filters, in the units of the member's validation error.
func (r *run) errorsAlong(m *member, problem *regress.Problem, filters []regress.Filter, validation Figure) ([]Figure, error) {
	scores, err := problem.Scores(r.ctx, filters)
	if err != nil {
		return nil, err
	}
	own, err := m.problem.Scores(r.ctx, []regress.Filter{m.filter})
	if err != nil {
		return nil, err
	}
	errors := make([]Figure, len(scores))
	for i, score := range scores {
		errors[i] = validation * Figure(score/own[0])
	}
	return errors, nil
}

// Axis is what a curve of the error budget runs along.
type Axis uint8

// The axes.
const (
	OverCases Axis = iota
	OverLambda
	OverDepth
)

func (a Axis) String() string { return [...]string{"N", "λ₂", "m"}[a] }

// CurvePoint is the error budget of one fit along a curve.
type CurvePoint struct {
	At    float64
	Terms []Term
	Total Term
	// Choices repeats that fit.
	Choices settings.Choices
}

// points lists the values along an axis, as choices.
func (a Axis) points(result *Result) (key settings.Key, values []float64) {
	switch a {
	case OverLambda:
		for at, lambda := range regress.LambdaGrid() {
			if at%2 == 0 {
				values = append(values, lambda)
			}
		}
		return settings.Lambda2, values
	case OverDepth:
		for m := 1; m <= max(5, result.Used.M); m++ {
			values = append(values, float64(m))
		}
		return settings.M, values
	}
	least := 10
	if result.Data.Kind == datasets.Series {
		least = 20
	}
	for n := result.Cases.Train; len(values) == 0 || (n >= least && len(values) < 10); n /= 2 {
		values = append(values, float64(n))
	}
	slices.Reverse(values)
	return settings.MaxTrain, values
}

// Curve refits along an axis, and reports the budget of each fit. A fit that fails is left out.
func (e *Engine) Curve(ctx context.Context, result *Result, axis Axis, update func([]CurvePoint)) error {
	key, values := axis.points(result)
	var points []CurvePoint
	var failure error
	for _, value := range values {
		choices := result.Request.Choices.Without(settings.Backtest).Under(settings.Choices{key: strconv.FormatFloat(value, 'f', -1, 64)})
		fit, err := e.Fit(ctx, Request{result.Request.Data, choices})
		if ctx.Err() != nil {
			return ctx.Err()
		} else if failure = err; err == nil {
			points = append(slices.Clip(points), CurvePoint{value, fit.Bounds.Terms, fit.Bounds.Total, choices})
			update(points)
		}
	}
	if len(points) > 0 {
		return nil
	}
	return failure
}
