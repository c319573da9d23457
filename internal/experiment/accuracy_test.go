package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"siglab/datasets"
)

func TestBothAlgorithmsConverge(t *testing.T) {
	for _, algorithm := range []string{"algorithm=1", "algorithm=2"} {
		last := Figure(math.Inf(1))
		for _, n := range []int{250, 1000, 3000, 16000} {
			now := overSeeds(2, func(seed string) Figure {
				return fitted(t, "ou", algorithm, seed, fmt.Sprint("cases=", n)).Test.OracleError
			})
			if within(t, fmt.Sprint(algorithm, " on ", n), now, 0, float64(last)); n == 3000 {
				within(t, algorithm, now, 0, 0.15)
			}
			last = now
		}
	}
}

func TestBandsCoverTheirLevel(t *testing.T) {
	for _, pairs := range [][]string{{"algorithm=2"}, {"algorithm=1"}, {"algorithm=1", "m=1"}, {"filter=rank", "centre=on"}} {
		within(t, fmt.Sprint("coverage with ", pairs), overSeeds(5, func(seed string) Figure {
			return fitted(t, "ou", append(pairs, seed, "cases=1000")...).Test.Coverage
		}), 0.88, 0.92)
	}
}

func TestDeeperSignaturesReadTheOscillatorBetter(t *testing.T) {
	e := NewEngine(nil)
	for m, want := range map[string]float64{"m=2": 0.77, "m=3": 0.33, "m=4": 0.13} {
		within(t, m, fitOn(t, e, "oscillator", m).Test.OracleError, want-0.06, want+0.06)
	}
}

func TestAnEventGetsItsProbability(t *testing.T) {
	squares, values := 0.0, allValues(fitted(t, "ou", "cases=3000", "f=last(y) > 0").Predictions())
	for _, v := range values {
		squares += math.Pow(float64(v.Predicted-v.Truth), 2)
	}
	within(t, "the distance to the true probability", Figure(math.Sqrt(squares/float64(len(values)))), 0, 0.05)
}

func TestACallIsPricedAsByBlackAndScholes(t *testing.T) {
	params := map[string]float64{}
	for _, param := range datasets.SimulatorParams("gbm") {
		params[param.Name] = param.Default
	}
	within(t, "the oracle error", overSeeds(3, func(seed string) Figure {
		result := fitted(t, "gbm", seed, "f=max(last(y) - 100, 0)")
		for i := range 20 {
			c := result.Case(i)
			trace := c.Traces[0]
			years := float64(len(trace.Times)) / params["steps"]
			forward, spread := trace.Past[len(trace.Past)-1]*math.Exp(params["drift"]*years), params["volatility"]*math.Sqrt(years)
			d := math.Log(forward/100)/spread + spread/2
			if want := forward*distuv.UnitNormal.CDF(d) - 100*distuv.UnitNormal.CDF(d-spread); math.Abs(float64(c.Answer.Truth)-want) > 0.3 {
				t.Errorf("Monte Carlo gives %.3f, and the closed form %.3f", c.Answer.Truth, want)
			}
		}
		return result.Test.OracleError
	}), 0, 0.15)
}

func TestFilterComesCloseToTheKalmanSmoother(t *testing.T) {
	var model, smoother float64
	for _, v := range allValues(fitted(t, "filter").Predictions()) {
		model, smoother = model+math.Pow(float64(v.Predicted-v.Realised), 2), smoother+math.Pow(float64(v.Truth-v.Realised), 2)
	}
	within(t, "the error over the smoother's", Figure(model/smoother), 1, 1.1)
}

func TestOnlyLevelTwoSeesTheArea(t *testing.T) {
	result := fitted(t, "area", "m=2")
	within(t, "m = 2", result.Test.OracleError, 0, 0.05)
	within(t, "m = 1", fitted(t, "area", "m=1").Test.OracleError, 0.95, 1.1)
	within(t, "linear", baselineOf(t, result, LinearBaseline).OracleError, 0.95, 1.1)
}

func TestEstimatedErrorMatchesTheActualOne(t *testing.T) {
	for _, name := range []string{"ou", "fbm", "filter"} {
		var estimated Figure
		actual := overSeeds(6, func(seed string) Figure {
			d := fitted(t, name, seed, "cases=400", "actual=on", "m=2", "lambda2=1e-3").Diagnostics
			estimated += d.EstimationPlugin / 6
			return d.EstimationActual
		})
		within(t, name+": estimated over actual", estimated/actual, 0.75, 1.25)
	}
}

func TestAdaptiveBandsCoverCalmAndWildCases(t *testing.T) {
	var inside [3]Figure
	const seeds = 4
	for seed := range seeds {
		result := fitted(t, "gbm", fmt.Sprint("seed=", seed), "band=adaptive")
		traces := make([]Trace, result.Cases.Test)
		for i := range traces {
			traces[i] = result.Case(i).Traces[0]
		}
		// The spread of the future is in proportion to the last price.
		slices.SortFunc(traces, func(a, b Trace) int { return cmp.Compare(a.Past[len(a.Past)-1], b.Past[len(b.Past)-1]) })
		for i, trace := range traces {
			for step, value := range trace.Realised {
				if value >= trace.Lower[step] && value <= trace.Upper[step] {
					inside[3*i/len(traces)] += 3 / Figure(seeds*len(traces)*len(trace.Realised))
				}
			}
		}
	}
	within(t, "coverage of the calmest third", inside[0], 0.85, 0.95)
	within(t, "coverage of the wildest third", inside[2], 0.85, 0.95)
}

func TestLandmarksComeCloseToTheExactKernel(t *testing.T) {
	pairs := []string{"preset=paper", "cases=400", "param=steps=15"}
	exact, approximate := fitted(t, "ou", pairs...), fitted(t, "ou", append(pairs, "landmarks=80")...)
	within(t, "the error over the exact one", approximate.Test.MSE/exact.Test.MSE, 0.98, 1.02)
	if approximate.Diagnostics.Landmarks != 80 || exact.Diagnostics.Landmarks != 0 {
		t.Errorf("the methods are %q and %q", exact.Method, approximate.Method)
	}
}

func TestSunspotsBeatTheLastValueAndMatchLinear(t *testing.T) {
	result := fitted(t, "sunspots", "past=22", "horizon=5")
	within(t, "the error over last's", result.Test.MSE/baselineOf(t, result, LastBaseline).MSE, 0, 1)
	within(t, "the error over linear's", result.Test.MSE/baselineOf(t, result, LinearBaseline).MSE, 0, 1.1)
}
