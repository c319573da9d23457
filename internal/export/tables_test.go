package export

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"testing"

	"codeberg.org/sbinet/npyio"

	"siglab/internal/experiment"
	"siglab/sigcore/dense"
)

func TestCellIsNoFormula(t *testing.T) {
	for text, want := range map[string]string{"": "", "a=b": "a=b", "-1.5": "-1.5", "=1+1": "'=1+1", "-A1": "'-A1", "+x": "'+x", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1"} {
		if got := cell(text); got != want {
			t.Errorf("cell(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestNumberReadsBack(t *testing.T) {
	for _, v := range []float64{0, 1.0 / 3, -1e12 - 0.1, 1e-12, 1e300} {
		if back, err := strconv.ParseFloat(number(experiment.Figure(v)), 64); back != v || err != nil {
			t.Errorf("%v reads back as %v, %v", v, back, err)
		}
	}
	if got := number(experiment.Undefined()); got != "" {
		t.Errorf("an unknown value is %q", got)
	}
}

func predictionRows(t *testing.T, r *experiment.Result) [][]string {
	var file bytes.Buffer
	must(t, Predictions(&file, r.Predictions()))
	rows, err := csv.NewReader(&file).ReadAll()
	must(t, err)
	return rows[1:]
}

func TestPredictionsRepeatTheScores(t *testing.T) {
	_, r := fitted(t, "sunspots", "horizon", "3")
	rows, squares := predictionRows(t, r), 0.0
	for _, row := range rows {
		predicted, _ := strconv.ParseFloat(row[3], 64)
		realised, _ := strconv.ParseFloat(row[4], 64)
		squares += (predicted - realised) * (predicted - realised)
	}
	if ratio := squares / float64(len(rows)) / float64(r.Test.MSE); len(rows) != 3*r.Cases.Test || !(ratio > 1-1e-9 && ratio < 1+1e-9) {
		t.Errorf("%d rows for %d cases, with %v times the MSE", len(rows), r.Cases.Test, ratio)
	}
	_, r = fitted(t, "loops", "cases", "60", "m", "2")
	rows = predictionRows(t, r)
	right := slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return row[3] != row[4] })
	if got := float64(len(right)) / float64(len(rows)); got != float64(r.Test.Accuracy) {
		t.Errorf("the file's accuracy is %v, and the fit's %v", got, r.Test.Accuracy)
	}
}

func TestNPYOpensInAnotherReader(t *testing.T) {
	m, file := dense.New(2, 3), new(bytes.Buffer)
	copy(m.Data, []float64{1, 2, 3, -4, 5e-300, 6})
	must(t, NPY(file, m))
	reader, err := npyio.NewReader(file)
	must(t, err)
	var values []float64
	must(t, reader.Read(&values))
	if !slices.Equal(values, m.Data) || !slices.Equal(reader.Header.Descr.Shape, []int{2, 3}) {
		t.Errorf("got %v in the shape %v", values, reader.Header.Descr.Shape)
	}
}
