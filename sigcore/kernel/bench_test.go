package kernel

import (
	"testing"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
)

// BenchmarkGram times Prepare and Gram together. measured/estimated compares the time with Cost.
func BenchmarkGram(b *testing.B) {
	const both = path.Time | path.Basepoint
	level, dyadic := path.Norm{Kind: path.Level}, path.Windows{Kind: path.Dyadic, Levels: 4}
	for _, c := range []struct {
		name                    string
		cases, points, channels int
		size                    float64
		recipe                  path.Recipe
	}{
		{"inf-256x50x3", 256, 50, 2, 1, path.Recipe{Depth: path.Untruncated, Augment: path.Time}},
		{"inf-128x200x8", 128, 200, 7, 1, path.Recipe{Depth: path.Untruncated, Augment: path.Time}},
		{"inf-robust-256x50x2", 256, 50, 1, 2, path.Recipe{Depth: path.Untruncated, Augment: both, Norm: robust}},
		{"inf-lift-128x100x7", 128, 100, 6, 3, path.Recipe{Depth: path.Untruncated, Augment: both, Norm: robust, Bandwidth: 1}},
		{"2-wide-64x100x1000", 64, 100, 999, 1, path.Recipe{Depth: 2, Augment: both, Norm: level}},
		{"2-lift-128x100x7", 128, 100, 6, 1, path.Recipe{Depth: 2, Augment: both, Norm: level, Bandwidth: 1}},
		{"4-lift-128x100x7", 128, 100, 6, 1, path.Recipe{Depth: 4, Augment: both, Norm: level, Bandwidth: 1}},
		{"4-lift-dyadic-180x51x25", 180, 51, 24, 1, path.Recipe{Depth: 4, Augment: both, Norm: level, Bandwidth: 1, Windows: dyadic}},
		{"6-lift-128x100x7", 128, 100, 6, 1, path.Recipe{Depth: 6, Augment: both, Norm: level, Bandwidth: 1}},
		{"10-32x50x4", 32, 50, 3, 1, path.Recipe{Depth: 10, Augment: both, Norm: robust}},
		{"3-short-2000x8x3", 2000, 8, 2, 1, path.Recipe{Depth: 3, Augment: both, Norm: level}},
	} {
		batch := path.Whole(walks(1, c.cases, c.points, c.points, c.channels, c.size))
		for _, level := range simd.Available() {
			b.Run(c.name+"/"+level.String(), func(b *testing.B) {
				for b.Loop() {
					mustGram(b, mustPrepare(b, batch, c.recipe, level))
				}
				estimate := Cost(batch, c.recipe) * float64(b.N*c.cases*c.cases/2)
				b.ReportMetric(float64(b.Elapsed())/estimate, "measured/estimated")
			})
		}
	}
}
