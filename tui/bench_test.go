package tui

import (
	"testing"

	"siglab/internal/experiment/settings"
)

// benchData has the opening screen, many paths and a long series.
var benchData = []struct{ name, words string }{
	{"oscillator", "oscillator algorithm=1"},
	{"20k-paths", "ou cases=20000"},
	{"1M-rows", "mackey-glass cases=1000000"},
}

// BenchmarkFrame lays out and draws each view at 140 × 40. The target is 4 ms.
func BenchmarkFrame(b *testing.B) {
	for _, data := range benchData {
		b.Run(data.name, func(b *testing.B) {
			w := openBench(b, data.words, 140, 40)
			for id, v := range views() {
				b.Run(v.name, func(b *testing.B) {
					w.keys(string(rune('1' + id)))
					for b.Loop() {
						w.Update(frameMsg{})
					}
				})
			}
		})
	}
}

// BenchmarkNewLambda times a change of λ₂ up to the frame with its fit. The target is 16 ms.
func BenchmarkNewLambda(b *testing.B) {
	for _, data := range benchData[:2] {
		b.Run(data.name, func(b *testing.B) {
			w, lambda := openBench(b, data.words, 140, 40), 1e-4
			for b.Loop() {
				// No value comes twice, so no solution is cached.
				lambda *= 1.001
				if err := w.set(settings.Lambda2, settings.Number(lambda)); err != nil {
					b.Fatal(err)
				}
				w.send(frameMsg{})
				w.settle()
			}
		})
	}
}
