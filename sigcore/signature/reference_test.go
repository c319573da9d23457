package signature

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"testing"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fillAll is every case's features and peak.
func fillAll(t testing.TB, f *Features) (dense.Matrix, []float64) {
	t.Helper()
	rows, peaks := dense.New(f.Len(), f.Width()), make([]float64, f.Len())
	if err := f.Fill(t.Context(), 0, f.Len(), rows, peaks); err != nil {
		t.Fatal(err)
	}
	return rows, peaks
}

func rowsOf(t testing.TB, batch path.Batch, recipe path.Recipe) dense.Matrix {
	t.Helper()
	rows, _ := fillAll(t, must(New(batch, recipe)))
	return rows
}

func featuresOf(t testing.TB, p path.Path, recipe path.Recipe) []float64 {
	t.Helper()
	return rowsOf(t, path.Whole([]path.Path{p}), recipe).Data
}

// near compares against the largest wanted magnitude.
func near(t testing.TB, name string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", name, len(got), len(want))
	}
	largest := 0.0
	for _, value := range want {
		largest = max(largest, math.Abs(value))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*largest) {
			t.Fatalf("%s: value %d is %v, want %v", name, i, got[i], want[i])
		}
	}
}

// The values in testdata come from a separate NumPy implementation.
func TestAgreesWithNumPy(t *testing.T) {
	file := must(os.Open("testdata/plane.csv"))
	defer file.Close()
	var paths []path.Path
	id := ""
	for _, record := range must(csv.NewReader(file).ReadAll())[1:] {
		if record[0] != id {
			id, paths = record[0], append(paths, path.Path{Channels: 2})
		}
		p := &paths[len(paths)-1]
		p.Times = append(p.Times, must(strconv.ParseFloat(record[1], 64)))
		p.Values = append(p.Values, must(strconv.ParseFloat(record[2], 64)), must(strconv.ParseFloat(record[3], 64)))
	}
	var want map[string][][]float64
	if err := json.Unmarshal(must(os.ReadFile("testdata/plane.json")), &want); err != nil {
		t.Fatal(err)
	}
	both := path.Time | path.Basepoint
	for name, recipe := range map[string]path.Recipe{
		"plain":          {Depth: 5},
		"time":           {Depth: 3, Augment: path.Time},
		"time-basepoint": {Depth: 4, Augment: both},
		"robust":         {Depth: 4, Augment: both, Norm: path.Norm{Kind: path.Robust, C: 4, A: 1}},
		"robust-tight":   {Depth: 3, Augment: both, Norm: path.Norm{Kind: path.Robust, C: 1.5, A: 2}},
	} {
		rows := rowsOf(t, path.Whole(paths), recipe)
		for i := range paths {
			near(t, name, rows.Row(i), want[name][i], 1e-12)
		}
	}
}

func TestBracketsAreNotWords(t *testing.T) {
	corner := path.Path{Values: []float64{0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1}, Channels: 3}
	log := NewLog(3, 3)
	coefficients := make([]float64, log.Width())
	log.Apply(featuresOf(t, corner, path.Recipe{Depth: 3}), coefficients)
	byName := map[string]float64{}
	for i, word := range LyndonWords(3, 3) {
		byName[Bracket(word, nil)] = coefficients[i]
	}
	got := []float64{byName["2"], byName["[1,2]"], byName["[1,[1,2]]"], byName["[[1,3],2]"], byName["[1,[2,3]]"]}
	near(t, "brackets", got, []float64{1, 1. / 2, 1. / 12, 1. / 6, 1. / 3}, 1e-14)
	if named := Bracket([]int{0, 2, 1}, []string{"t", "u", "v"}); named != "[[t,v],u]" {
		t.Errorf("got %s", named)
	}
}
