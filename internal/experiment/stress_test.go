package experiment

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/work"
)

// randomChoices picks a few settings from the low rungs of their ladders, which keeps the fits small.
func randomChoices(rng *rand.Rand) settings.Choices {
	choices, table := settings.Choices{settings.M: "2"}, settings.Table()
	for range 2 + rng.IntN(14) {
		switch row := table[rng.IntN(len(table))]; {
		case row.Key == settings.F:
			choices[row.Key] = []string{"max(y)", "last(y) > y0", "rv(y0, y)"}[rng.IntN(3)]
		case row.Key == settings.Blend:
			choices[row.Key] = "2 m=1;1 windows=global lags=2"
		case row.Key == settings.XDepth:
			choices[row.Key] = []string{"1", "3", "inf"}[rng.IntN(3)]
		case row.Key == settings.M:
			choices[row.Key] = row.Ladder[rng.IntN(3)]
		case len(row.Ladder) > 0 && row.Stage != settings.ReadStage && row.Key != settings.Actual:
			choices[row.Key] = row.Ladder[rng.IntN(min(len(row.Ladder), 9))]
		}
	}
	if rng.IntN(3) == 0 {
		choices[settings.AlgorithmKey] = "1"
	}
	return choices
}

func stressRequests(t *testing.T) []Request {
	values := wave(3, 600)
	gappy := csvFile(t, "id,date,a,b", 240, func(i int) string {
		b := fmt.Sprint(values[300+i])
		if i%37 == 0 {
			b = ""
		}
		return fmt.Sprintf("s%d,%d-%02d,%v,%s", i/120, 2000+i%120/12, i%12+1, values[i], b)
	})
	uneven := csvFile(t, "id,t,a,b", 300, func(i int) string {
		id := int(math.Sqrt(float64(i+100)) * 3)
		return fmt.Sprint("p", id, ",", float64(i)+values[i]/50, ",", values[i], ",", values[300+i])
	})
	return []Request{
		request(t, "gbm", "cases=40", "param=steps=12"), request(t, "filter", "cases=40", "param=steps=8"),
		request(t, "loops", "cases=40", "param=steps=8"), request(t, "area", "cases=40", "param=steps=8"),
		request(t, seriesFile(t, 90, nil), "past=6"), request(t, gappy, "past=6", "horizon=2"), request(t, uneven, "kind=paths"),
		request(t, uneven, "kind=paths", "y-data="+uneven, "inputs=a", "target=b"),
	}
}

func TestRandomSettingsFitAndReloadOrAreRefused(t *testing.T) {
	rng, e, bases, fits := rand.New(rand.NewPCG(7, 7)), NewEngine(nil), stressRequests(t), 0
	const trials = 160
	for trial := range trials {
		q := bases[trial%len(bases)]
		q.Choices = q.Choices.Under(randomChoices(rng))
		result, err := e.Fit(t.Context(), q)
		if crash, ok := errors.AsType[*work.PanicError](err); ok {
			t.Fatalf("%s: %v\n%s", q.Command("fit"), err, crash.Stack)
		} else if err != nil {
			continue
		}
		fits++
		if err := useEverything(t, e, result); err != nil {
			if crash, ok := errors.AsType[*work.PanicError](err); ok {
				t.Log(string(crash.Stack))
			}
			t.Errorf("%s: %v", q.Command("fit"), err)
		}
	}
	if fits < trials/3 {
		t.Errorf("only %d of %d trials were fitted", fits, trials)
	}
}

// useEverything calls all that the screen and the commands call on a result.
func useEverything(t *testing.T, e *Engine, result *Result) error {
	if !result.Test.Error.Known() {
		return fmt.Errorf("the error is %v", result.Test.Error)
	}
	_, _, worst := result.Extremes()
	if predicted, _ := result.Pairs(50); len(predicted) == 0 || len(result.Case(worst).Traces) == 0 || len(result.Stretch(worst, 1)) == 0 {
		return errors.New("there is nothing to plot")
	}
	for _, ready := range ReadyFunctionals(result) {
		if _, err := compile(ready.Expression, []string{"x"}); err != nil && ready.Expression != "" {
			return err
		}
	}
	_, spectrumErr := e.Spectrum(t.Context(), result)
	_, explainErr := e.Explain(t.Context(), result, worst)
	model, err := e.Model(t.Context(), result)
	if err = errors.Join(err, spectrumErr, explainErr); err != nil {
		return err
	}
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		return err
	}
	reloaded, err := decodeModel(&file)
	if err != nil {
		return err
	}
	data := Request{result.Request.Data, settings.Choices{}}
	for _, key := range []settings.Key{settings.Cases, settings.Param} {
		data.Choices[key] = settings.Find(key).Text(&result.Used)
	}
	want, err := e.Predict(t.Context(), model, data)
	if err == nil && result.Data.Kind == datasets.Series {
		want, err = e.Forecast(t.Context(), result)
	}
	if err != nil {
		return err
	}
	got, err := NewEngine(nil).Predict(t.Context(), reloaded, data)
	if err != nil {
		return err
	}
	got.Case(0)
	if fmt.Sprint(allValues(got.Predictions)) != fmt.Sprint(allValues(want.Predictions)) {
		return errors.New("the reloaded model predicts differently")
	}
	return nil
}

// A model that is trained on all cases must predict as a held-out fit on those same cases does.
func TestASavedModelIsTheFitOnAllCases(t *testing.T) {
	rows := func(from, to int) string {
		values := wave(5, 1000)
		return csvFile(t, "id,t,x", 10*(to-from), func(i int) string { return fmt.Sprint("p", from+i/10, ",", i%10, ",", values[10*from+i]) })
	}
	train, test := rows(0, 80), rows(80, 100)
	for _, pairs := range [][]string{{"anchor=last", "keep-anchor=on", "centre=on"}, {"x-depth=inf", "transform=log"}, {"algorithm=1", "lambda1=1e-3", "stabilise=on"}, {"lift=rbf", "bandwidth=1"}} {
		pairs = append(pairs, "lambda2=1e-3")
		e := NewEngine(nil)
		model, err := e.Model(t.Context(), fitOn(t, e, train, pairs...))
		if err != nil {
			t.Fatal(err)
		}
		got, err := e.Predict(t.Context(), model, Request{Data: test})
		if err != nil {
			t.Fatal(err)
		}
		want := allValues(fitted(t, train, append(pairs, "test="+test)...).Predictions())
		if !slices.EqualFunc(allValues(got.Predictions), want, func(a, b Value) bool { return math.Abs(float64(a.Predicted-b.Predicted)) < 1e-5 }) {
			t.Errorf("%v: got %v, want %v", pairs, allValues(got.Predictions)[0], want[0])
		}
	}
}

func TestChangingSettingsForLongGrowsNothing(t *testing.T) {
	e, goroutines := NewEngine(nil), runtime.NumGoroutine()
	heap := func(from, to int) float64 {
		for i := from; i < to; i++ {
			fitOn(t, e, "ou", "cases=200", "m=3", "memory=20MB", fmt.Sprint("scale=", 0.1+float64(i/3)/1000), fmt.Sprint("lambda2=", 1+i%3))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	early, late := heap(0, 150), heap(150, 600)
	if runtime.KeepAlive(e); late > early+2e6 || runtime.NumGoroutine() > goroutines {
		t.Errorf("the heap went from %.0f to %.0f bytes, and the goroutines from %d to %d", early, late, goroutines, runtime.NumGoroutine())
	}
}

func TestAChangeRepeatsOnlyItsStages(t *testing.T) {
	e := NewEngine(nil)
	first := fitOn(t, e, "ou", "cases=200").lead()
	if next := fitOn(t, e, "ou", "cases=200", "lambda2=0.5").lead(); next.problem != first.problem {
		t.Error("a new λ summed the moments again")
	}
	if next := fitOn(t, e, "ou", "cases=200", "f=max(y)").lead(); next.problem.Solver != first.problem.Solver {
		t.Error("a new f factorised again")
	}
	if next := fitOn(t, e, "ou", "cases=200", "m=2").lead(); next.design == first.design || next.targets != first.targets {
		t.Error("a new m must take new features of the same preparation")
	}
}
