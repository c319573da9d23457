package experiment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWhatHasNoMeaningIsNamed(t *testing.T) {
	refused(t, "--norm level needs a finite depth", "ou", "x-depth=inf", "norm=level")
	refused(t, "factorial needs a finite depth", "ou", "x-depth=inf", "level-weights=factorial")
	refused(t, "never happens", "ou", "f=max(y) > 1000")
	refused(t, "character 8", "ou", "f=max(y) ) 2")
	refused(t, "--scale", "gbm", "cases=20", "x-depth=inf", "norm=none", "scale=5000")
	refused(t, "--transform log needs positive values", "ou", "transform=log")
	refused(t, `no channel "z"`, "ou", "target=z")
	refused(t, "needs 44", csvFile(t, "t,x", 30, func(i int) string { return fmt.Sprint(i, ",", i*i%7) }), "past=20", "horizon=4")
	refused(t, "holds nothing that", seriesFile(t, 99, nil), "test="+seriesFile(t, 99, nil))
	refused(t, "too small to square", seriesFile(t, 99, func(_ int, a, _ *float64) { *a *= 1e-200 }), "target=a")
	refused(t, "rows are needed", "ou", "split-at=500")
	refused(t, `class "rare" has only one case`, csvFile(t, "id,t,x,label", 93, func(i int) string {
		return fmt.Sprint(i/3, ",", i%3, ",", i*i%11, ",", map[bool]string{true: "rare", false: fmt.Sprint("c", i/3%2)}[i >= 90])
	}), "label=label")
}

// widePaths has many channels and few steps.
func widePaths(t *testing.T, channels int) string {
	rng, header := rand.New(rand.NewPCG(1, 1)), "id,t"
	for c := range channels {
		header += fmt.Sprint(",c", c)
	}
	return csvFile(t, header, 12*6, func(i int) string {
		var row strings.Builder
		fmt.Fprint(&row, "p", i/6, ",", i%6)
		for range channels {
			fmt.Fprint(&row, ",", rng.IntN(100))
		}
		return row.String()
	})
}

func TestTooManyFeaturesAreRefusedWithWhatWouldFit(t *testing.T) {
	file := widePaths(t, 1345)
	refused(t, "--m 2 would fit", file, "m=6", "memory=2GB")
	if result := fitted(t, file, "target=c0", "memory=500MB"); result.Used.M != 2 || !result.lead().design.Plan.Kernel {
		t.Errorf("got m = %d, %s", result.Used.M, result.Method)
	}
}

func TestABandNeedsEnoughResiduals(t *testing.T) {
	few, enough := fitted(t, "ou", "cases=12", "split=8,0,4"), fitted(t, "ou", "cases=12", "split=9,0,3")
	if few.Case(0).Traces[0].Lower != nil || few.Test.Coverage.Known() || !strings.Contains(strings.Join(few.Notes, ""), "needs 9") {
		t.Errorf("8 residuals gave coverage %v and the notes %v", few.Test.Coverage, few.Notes)
	}
	largest := 0.0
	for i := range 9 {
		miss := enough.outputs.realised(i)[0] - enough.held.band.calibration.predicted.At(i, 0)
		largest = max(largest, miss, -miss)
	}
	if got := enough.held.band.byGroup.At(0, 0); got != largest {
		t.Errorf("9 residuals gave %v, and the largest is %v", got, largest)
	}
}

func TestNearlyEqualPathsStayFinite(t *testing.T) {
	rng, e := rand.New(rand.NewPCG(1, 1)), NewEngine(nil)
	result := fitOn(t, e, csvFile(t, "id,t,x", 100*12, func(i int) string {
		return fmt.Sprint("p", i/12, ",", i%12, ",", float64(i%12*(i%12))/50+1e-9*rng.NormFloat64())
	}), "x-depth=inf", "lambda2=1e-12")
	within(t, "the error", result.Test.RMSE, 0, 1e-6)
	if spectrum, err := e.Spectrum(t.Context(), result); err != nil || slices.Min(spectrum.Values) < 0 {
		t.Errorf("got %v, %v", spectrum, err)
	}
}
