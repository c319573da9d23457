package path

import (
	"math"
	"slices"
	"testing"
)

func equal[T comparable](t *testing.T, name string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

func TestCasesAreMovedAndScaled(t *testing.T) {
	values := []float64{1, 10, 2, 20, 4, 40, 8, 80}
	batch := Batch{
		Paths: []Path{{Values: values, Times: []float64{0, 1, 5, 6}, Channels: 2}}, Channels: 2,
		Spans:   []Span{{0, 0, 2}, {0, 1, 3}},
		Origins: []float64{0, 0, 8, 80}, Gain: []float64{2, 0.5},
	}
	equal(t, "values", batch.Case(1, nil).Values, -12, -30, -8, -20, 0, 0)
	equal(t, "times", batch.Case(1, nil).Times, 1, 5, 6)
	equal(t, "slice", batch.Slice(1, 2).Case(0, nil).Values, -12, -30, -8, -20, 0, 0)
	equal(t, "pick", batch.Pick([]int{1, 0}).Case(1, nil).Values, 2, 5, 4, 10)
	equal(t, "whole", Whole(batch.Paths).Case(0, nil).Values, 1, 10, 2, 20, 4, 40, 8, 80)

	lags := make([]float64, 6)
	batch.Lags(1, lags[:4])
	equal(t, "lags", lags[:4], -8, -20, 0, 0)
	batch.Lags(0, lags)
	equal(t, "lags of a short case", lags, 2, 5, 2, 5, 4, 10)
}

func TestWindowsAreCutByIndex(t *testing.T) {
	cuts := func(w Windows, steps int) (all [][2]int) {
		for i := range w.Count() {
			first, last := w.Cut(i, steps)
			all = append(all, [2]int{first, last})
		}
		return all
	}
	equal(t, "global", cuts(Windows{}, 7), [][2]int{{0, 7}}...)
	equal(t, "suffix", cuts(Windows{Suffix, 4}, 7), [][2]int{{0, 7}, {4, 7}, {6, 7}, {6, 7}}...)
	equal(t, "dyadic", cuts(Windows{Dyadic, 3}, 7), [][2]int{{0, 7}, {0, 3}, {3, 7}, {0, 1}, {1, 3}, {3, 5}, {5, 7}}...)
	equal(t, "short", cuts(Windows{Dyadic, 3}, 2), [][2]int{{0, 2}, {0, 1}, {1, 2}, {0, 1}, {0, 1}, {1, 2}, {1, 2}}...)
	equal(t, "one point", cuts(Windows{Suffix, 2}, 0), [][2]int{{0, 0}, {0, 0}}...)
}

func TestAugmentations(t *testing.T) {
	p := Path{Values: []float64{3, 5, 4}, Times: []float64{10, 11, 14}, Channels: 1}
	equal(t, "time and basepoint", (Time|Basepoint).Apply(p, nil).Values, 0, 0, 0, 3, 0.25, 5, 1, 4)
	equal(t, "diff", Diff.Apply(p, nil).Values, 3, 0, 5, 2, 4, -1)
	equal(t, "lead-lag", (Time|LeadLag).Apply(p, nil).Values, 0, 3, 3, 0.125, 5, 3, 0.25, 5, 5, 0.625, 4, 5, 1, 4, 4)
	for a := range Diff << 1 {
		out := a.Apply(p, nil)
		equal(t, "shape", []int{out.Len(), out.Channels}, a.Points(3), a.Channels(1))
	}
	p.Times = []float64{7, 7, 7}
	equal(t, "stopped clock", Time.Apply(p, nil).Values, 0, 3, 0.5, 5, 1, 4)
}

func TestNormsAndSizes(t *testing.T) {
	robust := Norm{Kind: Robust, C: 4, A: 1}
	equal(t, "targets", []float64{robust.Target(3), robust.Target(8), Norm{Robust, 4, 2}.Target(8)}, 3, 6, 5.5)
	equal(t, "limits", []float64{robust.Limit(3), Norm{Kind: Level}.Limit(3), Norm{}.Limit(3)}, 8, 4, math.Inf(1))
	equal(t, "weights", []float64{LevelWeights{}.At(3), LevelWeights{Base: 2}.At(3), LevelWeights{Factorial: true}.At(3)}, 1, 8, 6)
	recipe := Recipe{Depth: 4, Windows: Windows{Suffix, 4}, Augment: Time | Basepoint}
	equal(t, "sizes", []float64{Terms(4, 4), Terms(1, 3), recipe.Features(1)}, 341, 4, 124)
}
