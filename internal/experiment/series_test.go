package experiment

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLaterRowsChangeNoEarlierPredictionOrBand(t *testing.T) {
	const rows, from = 400, 370
	changed := seriesFile(t, rows, func(i int, a, b *float64) {
		if i >= from {
			*a, *b = *a*7+3, 1
		}
	})
	for _, pairs := range [][]string{{"band=flat"}, {"band=drift"}, {"band=adaptive", "algorithm=1"}, {"inputs=b", "target=a", "anchor=mean"}, {"f=max(y)"}} {
		pairs = append(pairs, "past=16", "horizon=4")
		before, after := fitted(t, seriesFile(t, rows, nil), pairs...), fitted(t, changed, pairs...)
		compared := 0
		for i := range before.Cases.Test {
			if before.cases().lastRow(before.cases().scored+i) >= from {
				continue
			}
			for j, v := range before.Predictions().Values(i, nil) {
				if w := after.Predictions().Values(i, nil)[j]; v.Predicted != w.Predicted || v.Lower != w.Lower || v.Upper != w.Upper {
					t.Fatalf("%v: case %d moved from %+v to %+v", pairs, i, v, w)
				}
				compared++
			}
		}
		if compared < 50 {
			t.Errorf("%v: only %d values were compared", pairs, compared)
		}
	}
}

func TestAShiftOfAColumnShiftsItsPredictions(t *testing.T) {
	shifted := seriesFile(t, 300, func(_ int, a, _ *float64) { *a += 1000 })
	for _, pairs := range [][]string{{}, {"anchor=none"}, {"channels=joint", "algorithm=1", "m=2"}} {
		after := allValues(fitted(t, shifted, pairs...).Predictions())
		for i, v := range allValues(fitted(t, seriesFile(t, 300, nil), pairs...).Predictions()) {
			if shift := map[string]Figure{"a": 1000}[v.Output]; math.Abs(float64(after[i].Predicted-v.Predicted-shift)) > 1e-6 {
				t.Fatalf("%v: %+v became %+v", pairs, v, after[i])
			}
		}
	}
}

func TestUnitsDoNotMatter(t *testing.T) {
	want := fitted(t, seriesFile(t, 300, nil)).Test.MSEStandardised
	for name, change := range map[string]func(float64) float64{
		"times 1e12": func(v float64) float64 { return v * 1e12 }, "times 1e-12": func(v float64) float64 { return v * 1e-12 },
		"plus 1e12": func(v float64) float64 { return v + 1e12 },
	} {
		file := seriesFile(t, 300, func(_ int, a, b *float64) { *a, *b = change(*a), change(*b) })
		within(t, name, fitted(t, file).Test.MSEStandardised/want, 0.999, 1.001)
	}
}

func TestAConstantIsPredictedExactly(t *testing.T) {
	for _, v := range allValues(fitted(t, csvFile(t, "t,x", 200, func(i int) string { return fmt.Sprint(i, ",0.1") })).Predictions()) {
		if v.Predicted != 0.1 || v.Upper != 0.1 {
			t.Fatalf("got %+v", v)
		}
	}
}

func TestOneWildValueDoesNotSpoilTheFit(t *testing.T) {
	clean := fitted(t, seriesFile(t, 600, nil), "target=a", "past=16", "horizon=4")
	for _, row := range []int{100, 400} {
		wild := fitted(t, seriesFile(t, 600, func(i int, a, _ *float64) {
			if i == row {
				*a = 123456789
			}
		}), "target=a", "past=16", "horizon=4")
		within(t, fmt.Sprint("the error with a wild row ", row, " over last's"), wild.Test.RMSE/baselineOf(t, clean, LastBaseline).RMSE, 0, 1.05)
	}
}

func TestWindowsLieInTheirParts(t *testing.T) {
	result := fitted(t, seriesFile(t, 200, nil), "past=10", "horizon=5", "split=100,40,30")
	if want := (Counts{Train: 2 * 86, Validation: 2 * 36, Test: 2 * 26}); result.Cases != want {
		t.Errorf("got %+v, want %+v", result.Cases, want)
	}
	c := result.cases()
	for i := range c.scored {
		for j := range c.scored {
			apart := max(c.lastRow(i)-c.lastRow(j), c.lastRow(j)-c.lastRow(i))
			if fitted := c.folds[j].Index != c.folds[i].Index && c.folds[j].Near&(1<<c.folds[i].Index) == 0; fitted && apart <= 5 {
				t.Fatalf("the window at row %d helps to predict the one at %d", c.lastRow(j), c.lastRow(i))
			}
		}
	}
}

func TestAFilledValueIsNeverRealised(t *testing.T) {
	values := wave(1, 300)
	file := csvFile(t, "t,x", 300, func(i int) string {
		if i == 50 || i == 270 || (i >= 100 && i < 110) {
			return fmt.Sprint(i, ",")
		}
		return fmt.Sprint(i, ",", values[i])
	})
	result := fitted(t, file, "past=8", "horizon=3")
	// Of 170 windows, 3 predict row 50, 12 the long gap, and 8 more have its end in their past.
	if result.Cases.Train != 170-3-12-8 {
		t.Errorf("%d windows train; %v", result.Cases.Train, result.Notes)
	}
	for _, v := range allValues(result.Predictions()) {
		if v.Realised.Known() == (v.Time == 270) {
			t.Errorf("got %+v", v)
		}
	}
}

func TestAShortSeriesIsLeftOutByName(t *testing.T) {
	values := wave(1, 2001)
	result := fitted(t, csvFile(t, "id,date,y", 2001, func(i int) string {
		return fmt.Sprintf("s%d,%s,%v", i/100, time.Date(2020, 1, 1+i%100, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), values[i])
	}))
	if len(result.BySeries) != 20 || !slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, "Left out s20") }) {
		t.Errorf("%d series were scored; %v", len(result.BySeries), result.Notes)
	}
}

func TestTheForecastKeepsToMonthEnds(t *testing.T) {
	values, e := wave(1, 96), NewEngine(nil)
	forecast, err := e.Forecast(t.Context(), fitOn(t, e, csvFile(t, "date,y", 96, func(i int) string {
		return fmt.Sprint(time.Date(2016, time.Month(i+2), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), ",", values[i])
	}), "horizon=3"))
	if err != nil {
		t.Fatal(err)
	}
	var dates []string
	for _, v := range allValues(forecast.Predictions) {
		dates = append(dates, forecast.Clock.Format(float64(v.Time)))
	}
	if want := []string{"2024-01-31", "2024-02-29", "2024-03-31"}; !slices.Equal(dates, want) {
		t.Errorf("got %v", dates)
	}
}

func TestATestFileContinuesItsSeries(t *testing.T) {
	values := wave(1, 250)
	rows := func(from, to int) string {
		return csvFile(t, "t,x", to-from, func(i int) string { return fmt.Sprint(from+i, ",", values[from+i]) })
	}
	want := fitted(t, rows(0, 250), "past=12", "horizon=3", "split=160,40,50").Test.MSE
	// Rows that the first file holds too are not tested on.
	for _, from := range []int{200, 150} {
		within(t, "the error over one file's", fitted(t, rows(0, 200), "past=12", "horizon=3", "test="+rows(from, 250)).Test.MSE/want, 1-1e-9, 1+1e-9)
	}
	refused(t, "no new window", rows(0, 200), "past=12", "horizon=3", "test="+rows(100, 200))
}

func TestABacktestOriginIsAWholeFit(t *testing.T) {
	file := seriesFile(t, 500, nil)
	origins := fitted(t, file, "past=12", "horizon=3", "backtest=4").Backtest
	if len(origins) != 4 || origins[2].Start != 450 || origins[2].End != 474 {
		t.Fatalf("got %+v", origins)
	}
	within(t, "its error over that fit's", origins[2].Test.MSE/fitted(t, file, "past=12", "horizon=3", "split=350,100,25").Test.MSE, 1-1e-9, 1+1e-9)
}

func TestBandsFollowDrift(t *testing.T) {
	file := seriesFile(t, 3000, func(i int, a, _ *float64) { *a = (*a - 10) * (1 + math.Pow(float64(i)/2000, 4)) })
	within(t, "flat coverage", fitted(t, file, "target=a", "horizon=3", "band=flat").Test.Coverage, 0, 0.8)
	within(t, "drifting coverage", fitted(t, file, "target=a", "horizon=3", "band=drift").Test.Coverage, 0.87, 0.93)
}

func TestTheSeasonalBaselineRepeatsTheSeason(t *testing.T) {
	result := fitted(t, csvFile(t, "date,y", 120, func(i int) string { return fmt.Sprintf("%d-%02d,%d", 2000+i/12, i%12+1, i%12*i%12%7) }), "horizon=14")
	within(t, "its error", baselineOf(t, result, SeasonalBaseline).MSE, 0, 0)
}

func TestTheSameNumbersOnAnyCores(t *testing.T) {
	file := seriesFile(t, 4000, nil)
	on := func(cores int) (all string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		for _, result := range []*Result{fitted(t, file), fitted(t, "gbm", "cases=3000", "band=adaptive"), fitted(t, "ou", "preset=paper", "cases=60")} {
			all += fmt.Sprint(result.Test, result.Baselines, result.Bounds, result.Diagnostics, result.Validation, result.Case(3))
		}
		return all
	}
	if on(1) != on(5) {
		t.Error("one core and five give different numbers")
	}
}

func TestStreamedFeaturesGiveTheSameFit(t *testing.T) {
	file := seriesFile(t, 6000, nil)
	held, streamed := fitted(t, file, "past=16"), fitted(t, file, "past=16", "memory=20MB")
	if streamed.lead().design.Scored.Bytes() != 0 || held.lead().design.Scored.Bytes() == 0 {
		t.Error("the features should be held in one fit, and not in the other")
	}
	within(t, "the streamed error over the held one", streamed.Test.MSE/held.Test.MSE, 1-1e-9, 1+1e-9)
}

func TestAValidationWindowWithAGapStillSetsTheBand(t *testing.T) {
	values := wave(1, 400)
	file := csvFile(t, "t,x", 400, func(i int) string {
		if i >= 240 && i%5 == 0 {
			return fmt.Sprint(i, ",")
		}
		return fmt.Sprint(i, ",", values[i])
	})
	for _, pairs := range [][]string{{}, {"f=y[5]"}, {"algorithm=1", "band=adaptive"}, {"x-depth=inf", "lags=0"}} {
		result := fitted(t, file, append(pairs, "past=12", "horizon=7")...)
		within(t, fmt.Sprint("coverage with ", pairs), result.Test.Coverage, 0.7, 1)
		within(t, "the validation error", result.Validation, 0, 1)
	}
}

func TestAConstantChannelAmongOthersStaysPut(t *testing.T) {
	for _, v := range allValues(fitted(t, seriesFile(t, 300, func(_ int, _, b *float64) { *b = 7e-12 })).Predictions()) {
		if v.Output == "b" && v.Predicted != 7e-12 {
			t.Fatalf("got %+v", v)
		}
	}
}

func TestAnExpressionKeepsTheUnitsOfEachSeries(t *testing.T) {
	values := wave(1, 800)
	result := fitted(t, csvFile(t, "id,t,y", 800, func(i int) string {
		return fmt.Sprint("s", i/400, ",", i%400, ",", values[i]*math.Pow(1000, float64(i/400)))
	}), "f=max(y)", "horizon=4")
	for _, series := range result.BySeries {
		within(t, series.Name+": R²", series.Test.R2, 0.7, 1)
		if last := series.Baselines[0]; last.Verdict != ModelAhead {
			t.Errorf("%s: against %s it is %s", series.Name, last.Kind, last.Verdict)
		}
	}
}

func TestAnExpressionPicksItsTargets(t *testing.T) {
	for f, want := range map[string][]string{"max(B) - y0": {"b"}, "max(y)": {"a"}, "max(b) - max(y)": {"a", "b"}} {
		if got := fitted(t, seriesFile(t, 200, nil), "f="+f).Used.Target; !slices.Equal(got, want) {
			t.Errorf("%s has the targets %v, want %v", f, got, want)
		}
	}
}

func TestAModelRemembersTheClosedDays(t *testing.T) {
	values, e := wave(1, 300), NewEngine(nil)
	// Six rows a week, from Monday 1 January 2024 on.
	days := func(n int) string {
		return csvFile(t, "date,sales", n, func(i int) string {
			return fmt.Sprint(time.Date(2024, 1, 1+i+i/6, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), ",", values[i])
		})
	}
	model, err := e.Model(t.Context(), fitOn(t, e, days(300), "past=6", "horizon=1"))
	if err != nil {
		t.Fatal(err)
	}
	forecast, err := e.Predict(t.Context(), model, Request{Data: days(6)})
	if err != nil {
		t.Fatal(err)
	}
	if date := forecast.Clock.Format(float64(allValues(forecast.Predictions)[0].Time)); date != "2024-01-08" {
		t.Errorf("after Saturday 6 January comes %s", date)
	}
}
