package experiment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"siglab/internal/experiment/settings"
)

// request parses settings of the form key=value.
func request(t testing.TB, data string, pairs ...string) Request {
	t.Helper()
	q := Request{Data: data}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		var err error
		if q.Choices, err = q.Choices.With(settings.Key(key), value); err != nil {
			t.Fatal(err)
		}
	}
	return q
}

func fitOn(t testing.TB, e *Engine, data string, pairs ...string) *Result {
	t.Helper()
	result, err := e.Fit(t.Context(), request(t, data, pairs...))
	if err != nil {
		t.Fatalf("%s %v: %v", data, pairs, err)
	}
	return result
}

func fitted(t testing.TB, data string, pairs ...string) *Result {
	t.Helper()
	return fitOn(t, NewEngine(nil), data, pairs...)
}

func refused(t *testing.T, want, data string, pairs ...string) {
	t.Helper()
	if _, err := NewEngine(nil).Fit(t.Context(), request(t, data, pairs...)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %v: got %v, want %q in it", filepath.Base(data), pairs, err, want)
	}
}

// csvFile writes a header and n rows.
func csvFile(t testing.TB, header string, n int, row func(i int) string) string {
	t.Helper()
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	name := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(name, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

// wave is a noisy cycle.
func wave(seed uint64, n int) []float64 {
	rng, values, drift := rand.New(rand.NewPCG(seed, 0)), make([]float64, n), 0.0
	for i := range values {
		drift = 0.9*drift + 0.3*rng.NormFloat64()
		values[i] = 10 + 2*math.Sin(float64(i)/3) + drift
	}
	return values
}

// seriesFile writes two channels, after change has had its say on each row.
func seriesFile(t testing.TB, n int, change func(i int, a, b *float64)) string {
	as, bs := wave(1, n), wave(2, n)
	return csvFile(t, "t,a,b", n, func(i int) string {
		if change != nil {
			change(i, &as[i], &bs[i])
		}
		return fmt.Sprint(i, ",", as[i], ",", bs[i])
	})
}

func allValues(p Predictions) (values []Value) {
	for i := range p.Len() {
		values = p.Values(i, values)
	}
	return values
}

func baselineOf(t *testing.T, result *Result, kind BaselineKind) Baseline {
	t.Helper()
	for _, b := range result.Baselines {
		if b.Kind == kind {
			return b
		}
	}
	t.Fatalf("there is no %s baseline", kind)
	return Baseline{}
}

func within(t *testing.T, what string, got Figure, low, high float64) {
	t.Helper()
	if !(float64(got) >= low && float64(got) <= high) {
		t.Errorf("%s is %.4g, want %g to %g", what, got, low, high)
	} else {
		t.Logf("%s is %.4g", what, got)
	}
}

// overSeeds is the mean of a figure over some seeds.
func overSeeds(seeds int, of func(seed string) Figure) (mean Figure) {
	for seed := range seeds {
		mean += of(fmt.Sprint("seed=", seed+1)) / Figure(seeds)
	}
	return mean
}
