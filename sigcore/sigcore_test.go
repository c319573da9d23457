package sigcore_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"siglab/sigcore"
	"siglab/sigcore/path"
)

func failure[T any](_ T, err error) error { return err }

func TestBadInputIsAnError(t *testing.T) {
	ctx, plain := t.Context(), sigcore.Options{Past: sigcore.Standard(2)}
	pasts, futures, last := decays(20)
	model, err := sigcore.FitDirect(ctx, pasts, last, plain)
	if err != nil {
		t.Fatal(err)
	}
	wide := sigcore.Path{Values: make([]float64, 80), Channels: 40}
	for want, err := range map[string]error{
		"point 1 has 1 values": failure(sigcore.NewPath([]float64{0, 0}, []float64{1})),
		"not whole points":     failure(sigcore.Signature(sigcore.Path{}, 2)),
		"NaN":                  failure(sigcore.Signature(sigcore.Path{Values: []float64{0, math.NaN()}, Channels: 1}, 2)),
		"never falling":        failure(sigcore.Signature(sigcore.Path{Values: []float64{0, 1}, Times: []float64{1, 0}, Channels: 1}, 2)),
		"depth 0":              failure(sigcore.Signature(pasts[0], 0)),
		"finite depth":         failure(sigcore.Signature(pasts[0], sigcore.Untruncated)),
		"depth 4 would fit":    failure(sigcore.Signature(wide, 16)),
		"no paths":             failure(sigcore.Gram(ctx, nil, plain.Past)),
		"path 1 has 40":        failure(sigcore.Kernel(pasts[0], wide, plain.Past)),
		"levels of windows":    failure(sigcore.Features(ctx, pasts, sigcore.Recipe{Depth: 2, Windows: path.Windows{Kind: path.Suffix}})),
		"20 rows":              failure(sigcore.FitDirect(ctx, pasts[:5], last, plain)),
		"no outputs":           failure(sigcore.FitDirect(ctx, pasts, nil, plain)),
		"penalty -1":           failure(sigcore.FitDirect(ctx, pasts, last, sigcore.Options{Past: plain.Past, Lambda: -1})),
		"as many futures":      failure(sigcore.FitTwoStage(ctx, pasts, futures[:3], last, plain, sigcore.Readout{Future: plain.Past})),
		"fitted on 1":          failure(model.Predict(ctx, []sigcore.Path{wide})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

// A signature of depth 12 is all but untruncated on these small paths.
func TestTheKernelFitsAsDeepFeaturesDo(t *testing.T) {
	pasts, futures, last := decays(60)
	var predicted []*mat.Dense
	for _, depth := range []sigcore.Depth{12, sigcore.Untruncated} {
		model, err := sigcore.FitTwoStage(t.Context(), pasts[:50], futures[:50], last.SliceVec(0, 50),
			sigcore.Options{Past: sigcore.Standard(depth), Lambda: 1e-3, Centre: true}, sigcore.Readout{Future: sigcore.Standard(3), Cut: true})
		if err != nil {
			t.Fatal(err)
		}
		values, err := model.Predict(t.Context(), pasts[50:])
		if err != nil {
			t.Fatal(err)
		}
		predicted = append(predicted, values)
	}
	if !mat.EqualApprox(predicted[0], predicted[1], 1e-4) {
		t.Errorf("got %v and %v", predicted[0].RawMatrix().Data, predicted[1].RawMatrix().Data)
	}
}
