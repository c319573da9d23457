package experiment

import (
	"fmt"
	"testing"
)

// BenchmarkKey times what one key press costs once the data is open. Each value is new to the cache.
func BenchmarkKey(b *testing.B) {
	for _, data := range [][]string{{"oscillator"}, {"ou", "cases=20000"}, {"ou", "cases=20000", "algorithm=1"}} {
		b.Run(fmt.Sprint("lambda/", data), func(b *testing.B) {
			e, n := NewEngine(nil), 0.0
			fitOn(b, e, data[0], data[1:]...)
			for b.Loop() {
				n++
				fitOn(b, e, data[0], append(data[1:], fmt.Sprint("lambda2=", 1e-3+n*1e-9))...)
			}
		})
		// At m = 5 there are 252 features. A new C stands in for coming to it for the first time.
		b.Run(fmt.Sprint("m/", data), func(b *testing.B) {
			e, n := NewEngine(nil), 0.0
			fitOn(b, e, data[0], data[1:]...)
			for b.Loop() {
				n++
				fitOn(b, e, data[0], append(data[1:], "m=5", fmt.Sprint("norm-c=", 4+n*1e-9))...)
			}
		})
	}
}

// BenchmarkFit times whole fits from a cold start.
func BenchmarkFit(b *testing.B) {
	for name, data := range map[string][]string{
		"oscillator": {"oscillator"},
		"paper":      {"ou", "preset=paper", "param=steps=50"},
		"functional": {"gbm", "cases=20000", "f=drawdown(y0, y) > 0.1"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				fitted(b, data[0], data[1:]...)
			}
		})
	}
}

// BenchmarkLongSeries times default fits from a CSV file. Ten times the rows should take ten times as long.
func BenchmarkLongSeries(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			values := wave(1, rows)
			file := csvFile(b, "x", rows, func(i int) string { return fmt.Sprintf("%.6f", values[i]) })
			b.ReportAllocs()
			for b.Loop() {
				fitted(b, file, "past=64", "horizon=8")
			}
		})
	}
}
