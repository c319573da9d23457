package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gonum.org/v1/gonum/floats"
)

// TestMain puts this binary on the PATH as siglab, so that the commands run as processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"siglab": func() { os.Exit(Main(os.Args[1:])) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits STATUS ARGS... runs siglab, which must end with that status.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			if fault, ok := ts.Exec("siglab", args[1:]...).(*exec.ExitError); !ok || strconv.Itoa(fault.ExitCode()) != args[0] {
				ts.Fatalf("got %v, want exit status %s", fault, args[0])
			}
			if lines := strings.Count(ts.ReadFile("stderr"), "\n"); lines > 2 {
				ts.Fatalf("the error has %d lines", lines)
			}
		},
	}})
}

func siglab(t *testing.T, folder string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command("siglab", args...)
	command.Dir, command.Stderr = folder, &stderr
	command.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	out, err := command.Output()
	if err != nil {
		t.Fatalf("siglab %v: %v\n%s", args, err, &stderr)
	}
	return out
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// numbers flattens a JSON value, after following a dotted key into it.
func numbers(value any, key string) (flat []float64) {
	switch value := value.(type) {
	case map[string]any:
		first, rest, _ := strings.Cut(key, ".")
		return numbers(value[first], rest)
	case []any:
		for _, item := range value {
			flat = append(flat, numbers(item, "")...)
		}
	case float64:
		return []float64{value}
	}
	return flat
}

func report(t *testing.T, folder string, args ...string) (object map[string]any) {
	t.Helper()
	if err := json.Unmarshal(siglab(t, folder, append(args, "--json")...), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

// columns gives the numbers in some columns of a CSV table.
func columns(table []byte, names ...string) (values []float64) {
	rows := must(csv.NewReader(bytes.NewReader(table)).ReadAll())
	for _, row := range rows[1:] {
		for at, cell := range row {
			if value, err := strconv.ParseFloat(cell, 64); err == nil && slices.Contains(names, rows[0][at]) {
				values = append(values, value)
			}
		}
	}
	return values
}

func agree(got, want []float64, tolerance float64) bool {
	return len(want) > 0 && len(got) == len(want) && floats.Distance(got, want, math.Inf(1)) <= tolerance*floats.Norm(want, math.Inf(1))
}

// The expected values come from a separate NumPy implementation of the method.
func TestReferenceValues(t *testing.T) {
	var cases []struct {
		Name      string
		Args      []string
		Tolerance float64
		Expect    map[string]any
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference/cases.json")), &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "predictions.csv")
			if c.Args[0] == "fit" {
				c.Args = append(c.Args, "--predictions", file)
			}
			object := report(t, "testdata/reference", c.Args...)
			for key, expected := range c.Expect {
				got := numbers(object, key)
				if key == "predictions" {
					got = columns(must(os.ReadFile(file)), "predicted")
				}
				if want := numbers(expected, ""); !agree(got, want, c.Tolerance) {
					t.Errorf("%s: got %.10g, want %.10g", key, got[:min(4, len(got))], want[:min(4, len(want))])
				}
			}
		})
	}
}

// The models were saved by the release that introduced their format. Never write them again.
func TestModelsOfEveryFormatVersionOpen(t *testing.T) {
	models := must(filepath.Glob("testdata/models/*.model"))
	if len(models) == 0 {
		t.Fatal("there are no models")
	}
	for _, model := range models {
		name := strings.TrimSuffix(model, ".model")
		kept := []string{"predicted", "lower", "upper", "clockwise"}
		got, want := columns(siglab(t, "", "predict", model, name+".input.csv"), kept...), columns(must(os.ReadFile(name+".output.csv")), kept...)
		if !agree(got, want, 1e-6) {
			t.Errorf("%s: got %v, want %v", model, got, want)
		}
	}
}

func TestThePrintedCommandRepeatsTheRun(t *testing.T) {
	first := report(t, "", "fit", "gbm", "--cases", "200", "--f", `max(y) > 110 && "it's" != "$x"`, "--stabilise=off", "--blend", "1 m=2", "--blend", "2 lags=3")
	out, err := exec.Command("sh", "-c", first["command"].(string)+" --json").Output()
	var second map[string]any
	if err != nil || json.Unmarshal(out, &second) != nil || !slices.Equal(numbers(first, "test.brier"), numbers(second, "test.brier")) {
		t.Errorf("%s: %v, with the scores %v and then %v", first["command"], err, first["test"], second["test"])
	}
}

func TestSecondsAddUp(t *testing.T) {
	seconds, sum := report(t, "", "fit", "ou")["seconds"].(map[string]any), 0.0
	for _, stage := range []string{"read", "signature", "gram", "solve", "predict", "diagnostics", "write"} {
		sum += seconds[stage].(float64)
	}
	if !agree([]float64{sum}, numbers(seconds, "total"), 1e-9) {
		t.Errorf("got %v", seconds)
	}
}

// The archives are not part of the project, so this runs only where they lie beside it.
func TestDefaultsOnTheArchives(t *testing.T) {
	const folder = "../../../shared/data/"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public data is absent")
	}
	accuracy := 0.0
	for _, name := range []string{"BasicMotions", "Epilepsy", "Handwriting", "NATOPS", "RacketSports"} {
		accuracy += numbers(report(t, folder+"labelled", "fit", name+"_TRAIN.ts", "--test", name+"_TEST.ts"), "test.accuracy")[0] / 5
	}
	ett := report(t, folder+"series", "fit", "ETTh1.csv", "--past", "96", "--horizon", "24")
	mse, last, linear := numbers(ett, "test.mse")[0], numbers(ett, "baselines.last.mse")[0], numbers(ett, "baselines.linear.mse")[0]
	if accuracy < 0.79 || mse > last || mse > 1.1*linear {
		t.Errorf("the mean accuracy is %.3f; on ETTh1 the error is %.4g, against %.4g for last and %.4g for linear", accuracy, mse, last, linear)
	}
}
