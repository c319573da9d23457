package experiment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/optimize"

	"siglab/internal/experiment/settings"
)

func tuned(t *testing.T, trials int, data string, pairs ...string) (*Result, Tuning) {
	t.Helper()
	result, tuning, err := NewEngine(nil).Tune(t.Context(), request(t, data, pairs...), TuneOptions{Trials: trials}, nil)
	if err != nil {
		t.Fatalf("%s %v: %v", data, pairs, err)
	}
	return result, tuning
}

// classesFile has noisy cycles whose speed is their class, as label spells it.
func classesFile(t *testing.T, seed uint64, paths int, label func(class int) int) string {
	const points = 16
	rng := rand.New(rand.NewPCG(seed, 0))
	return csvFile(t, "id,t,x,label", paths*points, func(row int) string {
		id, at := row/points, row%points
		return fmt.Sprint(seed, "-", id, ",", at, ",", math.Sin(float64(id+at*(1+id%2))/2)+0.5*rng.NormFloat64(), ",c", label(id%2))
	})
}

func sameSearch(t *testing.T, what string, a, b Tuning) {
	t.Helper()
	if fmt.Sprint(a) != fmt.Sprint(b) {
		t.Errorf("%s changed the search:\n%v\n%v", what, a, b)
	}
}

func TestTuningIgnoresTheTestLabels(t *testing.T) {
	right, wrong := func(class int) int { return class }, func(class int) int { return 1 - class }
	train := classesFile(t, 1, 40, right)
	honest, first := tuned(t, 20, train, "test="+classesFile(t, 2, 40, right))
	flipped, second := tuned(t, 20, train, "test="+classesFile(t, 3, 70, wrong))
	sameSearch(t, "another test file", first, second)
	within(t, "the accuracy", honest.Test.Accuracy, 0.9, 1)
	within(t, "the accuracy on flipped labels", flipped.Test.Accuracy, 0, 0.1)
}

func TestTuningIgnoresTheTestRows(t *testing.T) {
	search := func(change func(value float64) float64) (Tuning, error) {
		values := wave(1, 200)
		file := csvFile(t, "t,y", len(values), func(i int) string {
			// Growth by a share makes the logarithm win.
			value := values[i] * math.Exp(float64(i)/50)
			if i >= 170 {
				value = change(value)
			}
			return fmt.Sprint(i, ",", value)
		})
		_, tuning, err := NewEngine(nil).Tune(t.Context(), request(t, file, "horizon=2"), TuneOptions{Trials: 40}, nil)
		return tuning, err
	}
	first, err := search(func(value float64) float64 { return value })
	if err != nil || !slices.ContainsFunc(first.Trials, func(trial Trial) bool { return trial.Changes.Has(settings.Past) }) {
		t.Fatalf("%v, after %v", err, first)
	}
	second, _ := search(func(value float64) float64 { return 1000 - value/2 })
	sameSearch(t, "other test rows", first, second)
	third, err := search(func(value float64) float64 { return -value })
	sameSearch(t, "test rows that have no logarithm", first, third)
	if err == nil || !strings.Contains(err.Error(), "--transform none") {
		t.Errorf("the winner %v met negative values, and gave %v", first.Changes, err)
	}
}

func TestTuningClaimsNoLeadOnNoise(t *testing.T) {
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(seed, 7))
		series := csvFile(t, "t,y", 120, func(i int) string { return fmt.Sprint(i, ",", rng.NormFloat64()) })
		classes := csvFile(t, "id,t,x,label", 50*8, func(i int) string { return fmt.Sprint(i/8, ",", i%8, ",", rng.NormFloat64(), ",c", i/8%2) })
		for _, data := range [][]string{{series, "horizon=2"}, {classes}} {
			result, _ := tuned(t, 20, data[0], data[1:]...)
			if mean := baselineOf(t, result, MeanBaseline); mean.Verdict == ModelAhead {
				t.Errorf("seed %d, %s: a lead of %.3g over the mean is claimed", seed, result.Shape(), mean.Lead)
			}
		}
	}
}

func TestTuningKeepsWhatIsFixedForEveryTask(t *testing.T) {
	for _, words := range []string{"ou cases=80 m=2", "ou cases=80 algorithm=1 m=2 lift=none", "gbm cases=80 f=max(y)>110 windows=global",
		"area cases=80 scale=0.5", "filter cases=60 lambda2=0.01", "sunspots f=max(y) past=8 filter=rank", "ou cases=40 preset=paper"} {
		fields := strings.Fields(words)
		result, tuning := tuned(t, 10, fields[0], fields[1:]...)
		if own := fitted(t, fields[0], fields[1:]...); len(tuning.Trials) != 10 || len(tuning.Trials[0].Changes) > 0 || tuning.Score > tuning.Start ||
			(len(tuning.Changes) == 0 && result.Test.Error != own.Test.Error) {
			t.Errorf("%s: got %v", words, tuning)
		}
		for _, trial := range tuning.Trials {
			for key := range trial.Changes {
				if request(t, fields[0], fields[1:]...).Choices.Fixes(key) || (key == settings.XDepth && strings.Contains(words, " m=")) {
					t.Errorf("%s: trial %d changes %s", words, trial.Number, key)
				}
			}
		}
	}
}

func TestTuningKeepsTheLevelOutWhereItWanders(t *testing.T) {
	for _, trend := range []float64{0, 0.2} {
		values := wave(1, 120)
		file := csvFile(t, "t,y", len(values), func(i int) string { return fmt.Sprint(i, ",", values[i]+trend*float64(i)) })
		_, tuning := tuned(t, 8, file, "past=6", "horizon=2")
		sees := slices.ContainsFunc(tuning.Trials, func(trial Trial) bool {
			return trial.Changes[settings.AnchorKey] == "none" || trial.Changes[settings.KeepAnchor] == "on"
		})
		if sees != (trend == 0) {
			t.Errorf("with a trend of %g, the trials are %v", trend, tuning.Trials)
		}
	}
}

func TestTuningEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, _, err := NewEngine(nil).Tune(ctx, request(t, "sunspots"), TuneOptions{Trials: 1000}, func(Tuning) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLogLossFindsItsTemperature(t *testing.T) {
	const n, k = 50, 3
	rng, s := rand.New(rand.NewPCG(1, 2)), &sample{cases: make([]int, n), width: k}
	var scores []float32
	for i := range n {
		s.classes = append(s.classes, i%k)
		for range k {
			scores = append(scores, 0.03*float32(rng.NormFloat64()))
		}
		scores[i*k+i%k] += 0.05
	}
	want, err := optimize.Minimize(optimize.Problem{Func: func(temperature []float64) (loss float64) {
		for at, score := range scores {
			sum, aim := 0.0, 1.0/n/k
			for _, other := range scores[at/k*k:][:k] {
				sum += math.Exp(temperature[0] * float64(other-score))
			}
			if at%k == s.classes[at/k] {
				aim += 1 - 1.0/n
			}
			loss += aim * math.Log(sum) / n
		}
		return loss
	}}, []float64{1}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	within(t, "the log loss", Figure(s.score(scores, nil)), want.F-1e-3, want.F+1e-3)
}

// A saved model of all cases, applied to those cases, knows them as well as the fit knows new ones.
func TestReshapedModelsAreSavedAndExplained(t *testing.T) {
	file := classesFile(t, 1, 60, func(class int) int { return class })
	for _, words := range []string{"lift=patterns delays=3 augment=none windows=global lags=2", "lift=rbf delays=3 delay-centre=on points=8 anchor=mean keep-anchor=on",
		"delays=1 delay-step=2 m=2 lags=3 anchor=last keep-anchor=on"} {
		e := NewEngine(nil)
		result := fitOn(t, e, file, strings.Fields(words)...)
		if x, err := e.Explain(t.Context(), result, 0); err != nil || (result.Features > 0 && len(x.Terms) != result.Features) {
			t.Fatalf("%s: %v", words, err)
		}
		var saved bytes.Buffer
		model, err := e.Model(t.Context(), result)
		if err == nil {
			err = model.Write(&saved)
		}
		if err == nil {
			model, err = decodeModel(&saved)
		}
		if err != nil {
			t.Fatal(err)
		}
		forecast, err := NewEngine(nil).Predict(t.Context(), model, Request{Data: file})
		if err != nil {
			t.Fatal(err)
		}
		right := 0
		for i := range forecast.Len() {
			if ClassTask.likeliest(forecast.held.predicted.Row(i)) == forecast.outputs.realisedClass(i) {
				right++
			}
		}
		within(t, words, Figure(right)/60, 0.9, 1)
	}
	refused(t, "fewer --points", "mackey-glass", "lift=patterns", "memory=20MB")
}
