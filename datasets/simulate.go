package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	defaultSimulatedPaths = 2000
	defaultSimulatedRows  = 3000
	// Together these keep a simulated dataset near a gigabyte at most.
	maxSimulatedCases  = 5_000_000
	maxSimulatedValues = 100_000_000
)

// Param sets one parameter of a simulator.
type Param struct {
	Name  string
	Value float64
}

// ParamSpec describes one parameter of a simulator. Its range includes both ends.
type ParamSpec struct {
	Name              string
	Default, Min, Max float64
	// Whole is true where only whole numbers are allowed.
	Whole bool
	Help  string
}

// Range spells out the allowed values.
func (s ParamSpec) Range() string {
	if s.Whole {
		return fmt.Sprintf("a whole number from %g to %g", s.Min, s.Max)
	}
	return fmt.Sprintf("from %g to %g", s.Min, s.Max)
}

func (s ParamSpec) allows(v float64) bool {
	return s.Min <= v && v <= s.Max && (!s.Whole || v == math.Trunc(v))
}

// paramValues holds a checked value for every parameter of a simulator.
type paramValues map[string]float64

// rows is the length of a path.
func (v paramValues) rows() int { return int(v["steps"]) + 1 }

func stepsParam(usual, most float64) ParamSpec {
	return ParamSpec{Name: "steps", Default: usual, Min: 3, Max: most, Whole: true, Help: "steps in each path"}
}

// simulator is a family of processes, one for each choice of parameters.
type simulator struct {
	name, title string
	kind        Kind
	task        Task
	channels    []string
	params      []ParamSpec
	build       func(paramValues) process
}

func simulatorTable() []simulator {
	return []simulator{
		oscillatorSimulator(), ouSimulator(), gbmSimulator(), fbmSimulator(), filterSimulator(),
		areaSimulator(), loopsSimulator(), mackeyGlassSimulator(), lorenzSimulator(),
	}
}

func findSimulator(name string) (simulator, error) {
	var names []string
	for _, s := range simulatorTable() {
		if s.name == name {
			return s, nil
		}
		names = append(names, s.name)
	}
	return simulator{}, fmt.Errorf("there is no simulator %q; choose from %s", name, strings.Join(names, ", "))
}

// Simulators lists the simulators in the order in which to teach them.
func Simulators() []Entry {
	var entries []Entry
	for _, s := range simulatorTable() {
		entries = append(entries, Entry{Name: s.name, Title: s.title, Kind: s.kind})
	}
	return entries
}

// SimulatorParams lists a simulator's parameters. It is nil for any other name.
func SimulatorParams(name string) []ParamSpec {
	s, _ := findSimulator(name)
	return s.params
}

// Simulate draws a dataset of so many paths, or rows of a series; 0 asks for the usual number.
// More cases extend the same data. Of two values for one parameter, the later counts.
func Simulate(name string, seed uint64, cases int, params []Param) (*Dataset, error) {
	s, err := findSimulator(name)
	if err != nil {
		return nil, err
	}
	values, err := s.resolve(params)
	if err != nil {
		return nil, err
	}
	usual, perCase := defaultSimulatedPaths, values.rows()*len(s.channels)
	if s.kind == Series {
		usual, perCase = defaultSimulatedRows, len(s.channels)
	}
	if cases == 0 {
		cases = usual
	}
	if most := min(maxSimulatedCases, maxSimulatedValues/perCase); cases < 0 || cases > most {
		return nil, fmt.Errorf("--cases %d is out of range: with these parameters, %s draws from 1 to %d", cases, name, most)
	}
	run := &seededProcess{process: s.build(values), seed: seed, kind: s.kind, perCase: perCase}
	return &Dataset{
		Name: s.name, Title: s.title, Kind: s.kind, Task: s.task, Channels: s.channels,
		Records: run.Draw(0, cases), Start: run.start, Simulation: run,
	}, nil
}

// resolve checks the given parameters, and fills in the others.
func (s simulator) resolve(params []Param) (paramValues, error) {
	values := paramValues{}
	var names []string
	for _, spec := range s.params {
		values[spec.Name] = spec.Default
		names = append(names, spec.Name)
	}
	valid := strings.Join(names, ", ")
	for _, p := range params {
		i := slices.Index(names, p.Name)
		if i < 0 {
			return nil, fmt.Errorf("--param: %s has no parameter %q; it takes %s", s.name, p.Name, valid)
		}
		if spec := s.params[i]; !spec.allows(p.Value) {
			return nil, fmt.Errorf("--param %s=%g: %s must be %s (%s takes %s)", p.Name, p.Value, p.Name, spec.Range(), s.name, valid)
		}
		values[p.Name] = p.Value
	}
	return values, nil
}
