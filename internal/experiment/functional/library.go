package functional

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/conf"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// functionNames lists the functions that pathOptions adds.
func functionNames() []string {
	config := conf.CreateNew()
	for _, option := range pathOptions() {
		option(config)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(config.Functions)), func(name string) bool { return strings.HasPrefix(name, "path") })
}

// pathOptions adds the functions and operators on whole paths. Those that expr also has are
// replaced, because its own go through reflection.
func pathOptions() []expr.Option {
	options := []expr.Option{expr.DisableBuiltin("now"), expr.DisableBuiltin("repeat")}
	for name, reduce := range map[string]func([]float64) float64{
		"max":      floats.Max,
		"min":      floats.Min,
		"mean":     func(x []float64) float64 { return stat.Mean(x, nil) },
		"std":      func(x []float64) float64 { return stat.PopStdDev(x, nil) },
		"variance": func(x []float64) float64 { return stat.PopVariance(x, nil) },
		"first":    func(x []float64) float64 { return x[0] },
		"last":     func(x []float64) float64 { return x[len(x)-1] },
		"rv":       func(x []float64) float64 { return floats.Dot(increments(x), increments(x)) },
		"fall":     func(x []float64) float64 { return largestFall(x, func(peak, v float64) float64 { return peak - v }) },
		"drawdown": func(x []float64) float64 { return largestFall(x, relativeFall) },
	} {
		options = append(options, expr.Function(name, func(args ...any) (any, error) {
			values, err := joined(args)
			if err != nil {
				return nil, err
			}
			return reduce(values), nil
		}, new(func(any, ...any) float64)))
	}
	for name, change := range map[string]func([]float64) []float64{
		"diff":   increments,
		"cumsum": func(x []float64) []float64 { return floats.CumSum(make([]float64, len(x)), x) },
	} {
		options = append(options, expr.Function(name, func(args ...any) (any, error) {
			values, err := joined(args)
			return change(values), err
		}, new(func(any, ...any) []float64)))
	}
	for name, each := range map[string]func(float64) float64{"log": math.Log, "exp": math.Exp, "sqrt": math.Sqrt, "abs": math.Abs} {
		options = append(options, expr.Function(name, func(args ...any) (any, error) {
			return elementwise(args[0], 0, func(x, _ float64) float64 { return each(x) })
		}, new(func(float64) float64), new(func(int) float64), new(func([]float64) []float64)))
	}
	operators := map[string]func(a, b float64) float64{
		"+": func(a, b float64) float64 { return a + b }, "-": func(a, b float64) float64 { return a - b },
		"*": func(a, b float64) float64 { return a * b }, "/": func(a, b float64) float64 { return a / b },
		"^": math.Pow, "**": math.Pow,
	}
	for _, symbol := range slices.Sorted(maps.Keys(operators)) {
		combine := operators[symbol]
		options = append(options, expr.Function("path"+symbol, func(args ...any) (any, error) {
			return elementwise(args[0], args[1], combine)
		}, new(func(a, b []float64) []float64),
			new(func([]float64, float64) []float64), new(func(float64, []float64) []float64),
			new(func([]float64, int) []float64), new(func(int, []float64) []float64),
		), expr.Operator(symbol, "path"+symbol))
	}
	return options
}

func number(value any) (float64, bool) {
	if whole, ok := value.(int); ok {
		return float64(whole), true
	}
	x, ok := value.(float64)
	return x, ok
}

// joined strings numbers and paths together, so that max(y0, y) takes in the split point.
func joined(args []any) ([]float64, error) {
	var values []float64
	for _, arg := range args {
		switch arg := arg.(type) {
		case []float64:
			if len(args) == 1 && len(arg) > 0 {
				return arg, nil
			}
			values = append(values, arg...)
		case []any:
			inner, err := joined(arg)
			if err != nil {
				return nil, err
			}
			values = append(values, inner...)
		default:
			x, ok := number(arg)
			if !ok {
				return nil, fmt.Errorf("%.40s is not a number", fmt.Sprint(arg))
			}
			values = append(values, x)
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("there are no values")
	}
	return values, nil
}

// elementwise combines two numbers, a path with a number, or two paths of one length.
func elementwise(a, b any, combine func(a, b float64) float64) (any, error) {
	x, xNumber := number(a)
	y, yNumber := number(b)
	if xNumber && yNumber {
		return combine(x, y), nil
	}
	xs, _ := a.([]float64)
	ys, _ := b.([]float64)
	if !xNumber && !yNumber && len(xs) != len(ys) {
		return nil, fmt.Errorf("paths of %d and %d values cannot be combined", len(xs), len(ys))
	}
	result := make([]float64, max(len(xs), len(ys)))
	for i := range result {
		if !xNumber {
			x = xs[i]
		}
		if !yNumber {
			y = ys[i]
		}
		result[i] = combine(x, y)
	}
	return result, nil
}

func increments(x []float64) []float64 {
	if len(x) == 0 {
		return nil
	}
	return floats.SubTo(make([]float64, len(x)-1), x[1:], x[:len(x)-1])
}

// relativeFall is a fall as a share of the peak, which only has meaning for a positive peak.
func relativeFall(peak, value float64) float64 {
	if peak <= 0 {
		return math.NaN()
	}
	return 1 - value/peak
}

func largestFall(x []float64, fall func(peak, value float64) float64) float64 {
	peak, largest := x[0], 0.0
	for _, value := range x {
		peak = max(peak, value)
		largest = max(largest, fall(peak, value))
	}
	return largest
}
