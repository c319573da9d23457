package reshape

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"siglab/sigcore/path"
)

func apply(t *testing.T, r Recipe, p path.Path) path.Path {
	t.Helper()
	out, err := r.Apply(t.Context(), path.Whole([]path.Path{p}))
	if err != nil {
		t.Fatal(err)
	}
	if got := out.Raw(0); got.Len() != r.Len(p.Len()) || got.Channels != r.Channels(p.Channels) {
		t.Fatalf("%+v gives %d × %d, which is not what it announces", r, got.Len(), got.Channels)
	}
	return out.Raw(0)
}

func TestDelaysAndMeans(t *testing.T) {
	p := path.Path{Values: []float64{1, 2, 4, 8, 16}, Times: []float64{0, 1, 2, 4, 9}, Channels: 1}
	for _, c := range []struct {
		recipe        Recipe
		values, times []float64
	}{
		{Recipe{Delays: 1, Step: 2}, []float64{1, 1, 2, 1, 4, 1, 8, 2, 16, 4}, p.Times},
		{Recipe{Delays: 1, Step: 1, Centre: true}, []float64{0, 0, 0.5, -0.5, 1, -1, 2, -2, 4, -4}, p.Times},
		{Recipe{Points: 2}, []float64{1.5, 28.0 / 3}, []float64{0.5, 5}},
		{Recipe{Points: 9}, p.Values, p.Times},
	} {
		if got := apply(t, c.recipe, p); !floats.EqualApprox(got.Values, c.values, 1e-14) || !floats.EqualApprox(got.Times, c.times, 1e-14) {
			t.Errorf("%+v gives %v at %v, want %v at %v", c.recipe, got.Values, got.Times, c.values, c.times)
		}
	}
}

// The ends of two integrals have the mean of the Gaussian kernel over all pairs of points as their product.
func TestPatternsEmbedThePoints(t *testing.T) {
	rng, r := rand.New(rand.NewPCG(3, 4)), Recipe{Patterns: 20000, Bandwidth: 1.5, Points: 3}
	var paths [2]path.Path
	for i, n := range []int{7, 150} {
		paths[i].Channels = 2
		for range 2 * n {
			paths[i].Values = append(paths[i].Values, rng.NormFloat64()+float64(i))
		}
	}
	want := 0.0
	for i := range 7 {
		for j := range 150 {
			d := floats.Distance(paths[0].Point(i), paths[1].Point(j), 2) / r.Bandwidth
			want += math.Exp(-d*d/2) / (7 * 150)
		}
	}
	if got := floats.Dot(apply(t, r, paths[0]).Point(2), apply(t, r, paths[1]).Point(2)); math.Abs(got-want) > 0.01 {
		t.Errorf("the product is %g, want %g", got, want)
	}
}

func TestApplyEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Recipe{Delays: 1}).Apply(ctx, path.Whole([]path.Path{{Values: []float64{1}, Channels: 1}})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSinCos(t *testing.T) {
	for turns := -3.0; turns < 3; turns += 0.003 {
		sin, cos := sinCos(turns)
		if math.Hypot(sin-math.Sin(2*math.Pi*turns), cos-math.Cos(2*math.Pi*turns)) > 1e-5 {
			t.Fatalf("at %g turns: %g, %g", turns, sin, cos)
		}
	}
}
