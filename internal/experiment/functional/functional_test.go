package functional

import (
	"math"
	"strings"
	"testing"
)

var (
	targets = []string{"Close", "pm2.5"}
	// future has Close 10 at the split point and then 12, 9, 11; pm2.5 lacks its second step.
	future = []float64{10, 1, 12, 2, 9, math.NaN(), 11, 6}
)

func TestValues(t *testing.T) {
	for source, want := range map[string]float64{
		"max(y)": 12, "last(y) - y0": 1, "mean(pm2_5)": 4, "max(last(Close) - 10.5, 0)": 0.5,
		"rv(y0, y)": 17, "drawdown(y0, y)": 0.25, "fall(y)": 3, "min(y / y0) - 1": -0.1,
		"sum(diff(y)^2)": 13, "y[0] + y[-1]": 23, "count(y, # > 10)": 2, "log(last(y) / y0)": math.Log(1.1),
		"max(y) > 11": 1, "any(y, # < 5)": 0, "max(abs(y - 11))": 2, "median(y)": 11, "last(y) > y0 ? 2 : 3": 2,
		"let top = max(close); top - y0": 2, "max(map(y, # * 2))": 24, "abs(median(y) - 12)": 1, "rv(log(y))": math.Pow(math.Log(0.75), 2) + math.Pow(math.Log(11./9), 2),
	} {
		f, err := Compile(source, targets)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		if got, err := f.Evaluator().Value(future, 1); err != nil || math.Abs(got-want) > 1e-12 {
			t.Errorf("%s = %v, %v; want %v", source, got, err, want)
		}
		if event := source == "max(y) > 11" || source == "any(y, # < 5)"; f.Event != event {
			t.Errorf("%s: Event is %v", source, f.Event)
		}
	}
}

func TestErrorsSayWhere(t *testing.T) {
	for source, want := range map[string]string{
		"max(y":                   "character 5",
		"max(y) + opne":           `character 10 ("opne")`,
		"max(opne) > y0":          `unknown name at character 5`,
		"drawdwon(y)":             "drawdown",
		"y > 3":                   "reduce it first",
		"y":                       "one number",
		"3":                       "does not depend",
		strings.Repeat("y", 3000): "limit",
	} {
		if _, err := Compile(source, targets); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q in it", source, err, want)
		}
	}
}

func TestWhatIsNoNumberIsAnError(t *testing.T) {
	for _, source := range []string{"log(y0 - max(y))", "y[7]", "max(y + pm2_5)"} {
		f, err := Compile(source, targets)
		if err != nil {
			t.Fatal(err)
		}
		if value, err := f.Evaluator().Value(future, 1); err == nil {
			t.Errorf("%s = %v", source, value)
		}
	}
}
