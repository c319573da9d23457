package experiment

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"siglab/datasets"
	"siglab/sigcore/path"
)

// Ready is an expression for --f that is ready to use.
type Ready struct{ Name, Expression, Help string }

// ReadyFunctionals lists the usual expressions, with levels that suit the training data.
func ReadyFunctionals(result *Result) []Ready {
	c := result.cases()
	if c.shape.Kind == datasets.Labelled {
		return nil
	}
	var futures []path.Path
	positive := true
	for n := range min(c.train, meanSample) {
		i := evenPick(n, min(c.train, meanSample), c.train)
		if t := c.track(i); t.target == 0 {
			values, _, _ := extract(t.y.Values, t.y.Channels, []int{0}, int(c.y[i].First), int(c.y[i].First+c.y[i].Len))
			futures, positive = append(futures, path.Path{Values: values, Channels: 1}), positive && floats.Min(values) > 0
		}
	}
	m := batchMoments(path.Whole(futures))
	// A level is rounded to a tenth of the spread or so, to read well.
	rounded := func(level float64) string {
		digits := int(math.Floor(math.Log10(m.Spread[0] / 2)))
		return strconv.FormatFloat(math.Round(level/math.Pow10(digits))*math.Pow10(digits)+0, 'f', max(0, -digits), 64)
	}
	drawdown := Ready{"drawdown", "drawdown(y0, y)", "The largest fall from a peak, as a share of that peak."}
	if !positive {
		drawdown = Ready{"drawdown", "fall(y0, y)", "The largest fall from a peak."}
	}
	return []Ready{
		{"the path itself", "", "Every step of the future."},
		{"maximum", "max(y)", "The highest value of the future."},
		{"last value", "last(y)", "The value at the horizon."},
		{"mean", "mean(y)", "The average over the future."},
		{"realised variance", "rv(y0, y)", "The sum of the squared steps."},
		drawdown,
		{"call payoff", "max(last(y) - " + rounded(m.Mean[0]) + ", 0)", "How far the last value ends above a strike, or 0."},
		{"crosses a level", "max(y) > " + rounded(m.Mean[0]+m.Spread[0]/2), "The probability that the future goes above a level."},
		{"ends higher", "last(y) > y0", "The probability that the last value is above the present one."},
	}
}
