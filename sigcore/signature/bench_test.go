package signature

import (
	"runtime/debug"
	"testing"

	"siglab/sigcore/dense"
	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

type workload struct {
	name   string
	batch  func() path.Batch
	recipe path.Recipe
}

func walksOf(cases, points, channels int) func() path.Batch {
	return func() path.Batch { return walks(newRandom(1), cases, points, channels) }
}

func seriesOf(cases, points, channels int) func() path.Batch {
	return func() path.Batch { return series(newRandom(1), cases, points, channels) }
}

func plainWorkloads() []workload {
	return []workload{
		{"10000x100x3,m=4", walksOf(10000, 100, 3), path.Recipe{Depth: 4}},
		{"10000x100x5,m=4", walksOf(10000, 100, 5), path.Recipe{Depth: 4}},
		{"2000x1000x2,m=8", walksOf(2000, 1000, 2), path.Recipe{Depth: 8}},
		{"1000x100x10,m=4", walksOf(1000, 100, 10), path.Recipe{Depth: 4}},
		{"1x1000000x4,m=4", walksOf(1, 1000000, 4), path.Recipe{Depth: 4}},
		{"25000x64x3+time,m=4", walksOf(25000, 64, 3), path.Recipe{Depth: 4, Augment: path.Time}},
		{"25000x12x3+time,m=4", walksOf(25000, 12, 3), path.Recipe{Depth: 4, Augment: path.Time}},
		{"2000x100x25,m=2", walksOf(2000, 100, 25), path.Recipe{Depth: 2}},
		{"2000x100x13,m=3", walksOf(2000, 100, 13), path.Recipe{Depth: 3}},
	}
}

// windowed is the usual recipe for paths and series.
func windowed(depth path.Depth, lags int) path.Recipe {
	return path.Recipe{
		Depth: depth, Augment: path.Time | path.Basepoint, Windows: path.Windows{Kind: path.Suffix, Levels: 4},
		Norm: path.Norm{Kind: path.Robust, C: 4, A: 1}, Lags: lags,
	}
}

// labelled is the usual recipe for labelled paths.
func labelled(depth path.Depth) path.Recipe {
	return path.Recipe{
		Depth: depth, Augment: path.Time | path.Basepoint, Windows: path.Windows{Kind: path.Dyadic, Levels: 4},
		Norm: path.Norm{Kind: path.Level},
	}
}

// BenchmarkFresh fills a whole batch into memory that has never been touched, planning included.
func BenchmarkFresh(b *testing.B) {
	for _, w := range plainWorkloads() {
		b.Run(w.name, func(b *testing.B) {
			batch := w.batch()
			width := must(New(batch, w.recipe)).Width()
			for _, level := range simd.Available() {
				b.Run(level.String(), func(b *testing.B) {
					for b.Loop() {
						b.StopTimer()
						debug.FreeOSMemory()
						dst := dense.New(batch.Len(), width)
						b.StartTimer()
						if err := forced(batch, w.recipe, level, fastestWords).Fill(b.Context(), 0, batch.Len(), dst, nil); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		})
	}
}

// BenchmarkBlocks streams a batch through one block of rows for each thread, as a fit does.
func BenchmarkBlocks(b *testing.B) {
	const rows = 256
	for _, w := range append(plainWorkloads(), []workload{
		{"series,1000000x64x1", seriesOf(1000000, 64, 1), windowed(4, 64)},
		{"series,1000000x336x1", seriesOf(1000000, 336, 1), windowed(4, 336)},
		{"series,100000x96x3", seriesOf(100000, 96, 3), windowed(4, 96)},
		{"series,20000x96x7,m=2", seriesOf(20000, 96, 7), windowed(2, 96)},
		{"suffix,20000x49x1", walksOf(20000, 49, 1), windowed(4, 0)},
		{"ragged,20000x100x2", func() path.Batch { return ragged(newRandom(1), 20000, 100, 2) }, windowed(4, 0)},
		{"dyadic,1000x150x3,m=4", walksOf(1000, 150, 3), labelled(4)},
		{"dyadic,1000x100x7,m=3", walksOf(1000, 100, 7), labelled(3)},
		{"dyadic,180x51x24,m=2", walksOf(180, 51, 24), labelled(2)},
	}...) {
		b.Run(w.name, func(b *testing.B) {
			batch := w.batch()
			stream := func(level simd.Level, choice words) func(*testing.B) {
				return func(b *testing.B) {
					f, blocks := forced(batch, w.recipe, level, choice), make([]dense.Matrix, work.Workers())
					for b.Loop() {
						err := work.Each(b.Context(), ceilDiv(f.Len(), rows), func(worker, block int) error {
							lo, hi := block*rows, min((block+1)*rows, f.Len())
							return f.Fill(b.Context(), lo, hi, blocks[worker].Resize(hi-lo, f.Width()), nil)
						})
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			}
			for _, level := range simd.Available() {
				b.Run(level.String(), stream(level, fastestWords))
			}
			b.Run("all-words", stream(simd.Best(), allWords))
		})
	}
}
