package signature

import "unsafe"

//go:generate go run -C _asm . -out ../kernels_amd64.s -pkg signature

// tensor holds many signatures side by side: a row for each term, and a lane for each signature.
type tensor struct {
	data  []float64
	pitch int
}

// newTensor is a tensor of zeros, but for a first row of ones.
func newTensor(rows, pitch int) tensor {
	t := tensor{aligned(rows * pitch), pitch}
	fill(t.row(0, pitch), 1)
	return t
}

// row is a view of the first lanes of one term.
func (t tensor) row(term, lanes int) []float64 { return t.data[term*t.pitch:][:lanes] }

// from is the view that starts at a later lane.
func (t tensor) from(lane int) tensor { return tensor{t.data[lane:], t.pitch} }

// lineValues is the number of values in a cache line.
const lineValues = 8

// aligned is a new slice that starts a cache line, so that no vector in it straddles two.
func aligned(n int) []float64 {
	values := make([]float64, n+lineValues)
	skip := -uintptr(unsafe.Pointer(&values[0])) / 8 % lineValues
	return values[skip:][:n]
}

func fill(values []float64, value float64) {
	for i := range values {
		values[i] = value
	}
}

func ceilDiv(n, by int) int { return (n + by - 1) / by }

func roundUp(n, multiple int) int { return ceilDiv(n, multiple) * multiple }

// kernels is the inner loops for one instruction set. Each is described at its portable twin,
// for which a vector has one lane. No lane's result depends on another lane, every width is a
// whole number of vectors, and whatever is read or written along a row is at least a vector long.
type kernels struct {
	lanes, registers int

	horner      func(ops []op, state tensor, streams []float64, ahead []*float64, channels, steps int, fresh bool)
	combine     func(sums []sum, pairs []pair, dst, x, y tensor, width int)
	gather      func(dst []float64, sources [][]float64, count int)
	differences func(streams, points, gains []float64, spacing, steps int)
	scatter     func(dst []float64, starts []int, terms, factors tensor, levels []uint8)
	place       func(dst, values []float64, origin, gain float64)
	squares     func(dst, terms tensor, weights []float64, channels, width int)
	dilate      func(factors, squares tensor, scales []float64, width int)
	equalise    func(factors, squares tensor, scales []float64, width int)
}

func portableKernels() kernels {
	return kernels{1, 32, horner, combine, gather, differences, scatter, place, squares, dilate, equalise}
}
