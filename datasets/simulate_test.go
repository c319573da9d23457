package datasets

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func simulated(t testing.TB, name string, cases int, params ...Param) *Dataset {
	t.Helper()
	d, err := Simulate(name, 1, cases, params)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func joinedValues(records []Record) []float64 {
	var values []float64
	for _, r := range records {
		values = append(values, r.Values...)
	}
	return values
}

// openingQuestion is a question that every simulator with a law can answer.
func openingQuestion(d *Dataset) Question {
	if d.Kind == Labelled {
		return Question{Inputs: []int{0, 1}}
	}
	split := 2 * (d.Rows(0) - 1) / 3
	return Question{Split: split, Horizon: d.Rows(0) - 1 - split, Inputs: []int{0}, Targets: []int{len(d.Channels) - 1}}
}

func TestSimulationsDependOnSeedStreamAndIndexAlone(t *testing.T) {
	for _, e := range Simulators() {
		t.Run(e.Name, func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
			large := joinedValues(simulated(t, e.Name, 700).Records)
			runtime.GOMAXPROCS(1)
			d := simulated(t, e.Name, 300)
			small := joinedValues(d.Records)
			if len(small)*7 != len(large)*3 || !slices.Equal(small, large[:len(small)]) {
				t.Error("more cases do not extend fewer")
			}
			if !slices.Equal(small, joinedValues(d.Simulation.Draw(0, 300))) {
				t.Error("stream 0 is not the dataset")
			}
			other, _ := Simulate(e.Name, 2, 300, nil)
			ends := map[float64]bool{}
			for _, r := range slices.Concat(d.Records, d.Simulation.Draw(1, 300), other.Records, other.Simulation.Draw(1, 300)) {
				ends[r.Values[len(r.Values)-1]] = true
			}
			if len(ends) != 4*len(d.Records) {
				t.Error("records repeat across seeds, streams or indices")
			}
		})
	}
}

func TestSimulatorsAreFiniteAtEveryCornerOfTheirRanges(t *testing.T) {
	for _, e := range Simulators() {
		specs := SimulatorParams(e.Name)
		for corner := range 1 << len(specs) {
			var params []Param
			for i, s := range specs {
				if !s.allows(s.Default) {
					t.Fatalf("%s: the default %s is out of range", e.Name, s.Name)
				}
				params = append(params, Param{s.Name, []float64{s.Min, s.Max}[corner>>i&1]})
			}
			d := simulated(t, e.Name, 3, params...)
			values := joinedValues(d.Records)
			if law := d.Simulation.Law(openingQuestion(d)); (law == nil) != (d.Kind == Series) {
				t.Fatalf("%s %v: law is %v", e.Name, params, law)
			} else if law != nil {
				draw := make([]float64, max(2, law.Noise()))
				law.Sampler(d.Records[0])(slices.Repeat([]float64{1}, law.Noise()), draw)
				values = append(values, draw...)
			}
			if slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) < 1e100) }) {
				t.Errorf("%s %v: a value is not finite", e.Name, params)
			}
		}
	}
}

func TestSimulateRefuses(t *testing.T) {
	for _, c := range []struct {
		name   string
		cases  int
		params []Param
		want   string
	}{
		{"oo", 0, nil, `no simulator "oo"; choose from oscillator, ou,`},
		{"ou", 0, []Param{{"theta", 1}}, `--param: ou has no parameter "theta"; it takes reversion, volatility, steps`},
		{"fbm", 0, []Param{{"hurst", 1}}, "--param hurst=1: hurst must be from 0.01 to 0.99 (fbm takes hurst, steps)"},
		{"fbm", 0, []Param{{"hurst", math.NaN()}}, "--param hurst=NaN"},
		{"ou", 0, []Param{{"steps", 10.5}}, "a whole number from 3 to 10000"},
		{"ou", -1, nil, "--cases -1"},
		{"ou", 20000, []Param{{"steps", 9999}}, "from 1 to 10000"},
		{"lorenz", math.MaxInt, nil, "from 1 to 5000000"},
	} {
		if _, err := Simulate(c.name, 1, c.cases, c.params); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestOscillatorOpensOnItsWholePath(t *testing.T) {
	for steps, want := range map[float64][]Start{
		72: {{"split-at", "48"}, {"horizon", "24"}},
		10: {{"split-at", "6"}, {"horizon", "4"}},
	} {
		d := simulated(t, Simulators()[0].Name, 0, Param{"steps", steps})
		if len(d.Records) != 2000 || d.Rows(0) != int(steps)+1 || !slices.Equal(d.Start[:2], want) {
			t.Errorf("%v steps: %d paths of %d rows, opening with %v", steps, len(d.Records), d.Rows(0), d.Start)
		}
	}
}

func TestUnknownLawsAreNil(t *testing.T) {
	first, second := []int{0}, []int{1}
	for _, c := range []struct {
		name string
		q    Question
	}{
		{"ou", Question{Split: 5, Horizon: 5, Targets: first}},
		{"ou", Question{Split: 5, Inputs: first, Targets: first}},
		{"gbm", Question{Split: WholePath, Inputs: first, Targets: first}},
		{"fbm", Question{Split: 50, Horizon: 11, Inputs: first, Targets: first}},
		{"filter", Question{Split: WholePath, Inputs: second, Targets: first}},
		{"area", Question{Inputs: first}},
		{"loops", Question{Inputs: second}},
	} {
		if simulated(t, c.name, 1).Simulation.Law(c.q) != nil {
			t.Errorf("%s claims to know %+v", c.name, c.q)
		}
	}
}

func BenchmarkSimulate(b *testing.B) {
	for _, e := range Simulators() {
		b.Run(e.Name, func(b *testing.B) {
			for b.Loop() {
				simulated(b, e.Name, 0)
			}
		})
	}
}

func BenchmarkSampler(b *testing.B) {
	for _, name := range []string{"oscillator", "ou", "gbm", "fbm", "filter"} {
		b.Run(name, func(b *testing.B) {
			d := simulated(b, name, 1)
			law := d.Simulation.Law(openingQuestion(d))
			sample := law.Sampler(d.Records[0])
			noise, dst := slices.Repeat([]float64{0.5}, law.Noise()), make([]float64, law.Noise())
			b.ReportAllocs()
			for b.Loop() {
				sample(noise, dst)
			}
		})
	}
}

func TestManualListsEverySimulatorParameter(t *testing.T) {
	page, err := os.ReadFile("../docs/simulators.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range Simulators() {
		_, section, _ := strings.Cut(string(page), "\n## "+e.Name)
		section, _, _ = strings.Cut(section, "\n## ")
		for _, s := range SimulatorParams(e.Name) {
			if row := fmt.Sprintf("| `%s` | %g | %g to %g |", s.Name, s.Default, s.Min, s.Max); !strings.Contains(section, row) {
				t.Errorf("the section on %s lacks %s", e.Name, row)
			}
		}
	}
}
