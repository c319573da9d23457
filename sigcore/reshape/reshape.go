// Package reshape makes new paths of old ones, before a signature is taken: it adds delayed
// copies as channels, averages a path down to fewer points, and counts the patterns along it.
// Each case is reshaped by itself, so its result depends on no other.
package reshape

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

// Recipe lists the changes, in the order that they are made.
type Recipe struct {
	// Delays is how many earlier points, Step apart, join each point as channels. Before its
	// start a path counts as standing still.
	Delays, Step int
	// Centre takes the mean of a point and its delays off them all, channel by channel.
	Centre bool
	// Patterns, where positive, is an even number of random Fourier features φ of the kernel
	// exp(−‖x−y‖² / (2 Bandwidth²)) (Rahimi and Recht, 2007). The path becomes ∫ φ(x) dt from 0,
	// for t from 0 to 1 by index. Its level 1 is then the mean of φ: which points occur, in any order.
	Patterns  int
	Bandwidth float64
	// Points, where positive, is the most points of the result. Each is the mean of an equal
	// stretch, or with patterns the integral up to the end of one. It is at least 2.
	Points int
}

// Channels is the number of channels of the result.
func (r Recipe) Channels(channels int) int {
	if r.Patterns > 0 {
		return r.Patterns
	}
	return channels * (r.Delays + 1)
}

// Len is the number of points of the result.
func (r Recipe) Len(points int) int {
	if r.Patterns > 0 {
		points++
	}
	if r.Points > 0 {
		return min(points, r.Points)
	}
	return points
}

// Apply reshapes every case of a batch.
func (r Recipe) Apply(ctx context.Context, batch path.Batch) (path.Batch, error) {
	type scratch struct {
		raw             []float64
		delayed, phases dense.Matrix
	}
	const chunk = 8
	paths, workers := make([]path.Path, batch.Len()), make([]scratch, work.Workers())
	frequencies := r.frequencies(batch.Channels * (r.Delays + 1))
	err := work.Each(ctx, (len(paths)+chunk-1)/chunk, func(worker, task int) error {
		w := &workers[worker]
		for i := task * chunk; i < min(len(paths), (task+1)*chunk); i++ {
			p := batch.Case(i, w.raw)
			w.raw = p.Values
			points := r.delay(p, &w.delayed)
			out := dense.New(r.Len(p.Len()), r.Channels(p.Channels))
			if paths[i] = (path.Path{Values: out.Data, Channels: out.Cols}); r.Patterns > 0 {
				integrate(points, frequencies, out, &w.phases)
				continue
			}
			if average(points, out); p.Times != nil {
				paths[i].Times = make([]float64, out.Rows)
				average(dense.Over(p.Times, p.Len(), 1), dense.Over(paths[i].Times, out.Rows, 1))
			}
		}
		return nil
	})
	if err != nil {
		return path.Batch{}, err
	}
	return path.Whole(paths), nil
}

func (r Recipe) delay(p path.Path, buffer *dense.Matrix) dense.Matrix {
	points := buffer.Resize(p.Len(), p.Channels*(r.Delays+1))
	for t := range points.Rows {
		row := points.Row(t)
		for delay := range r.Delays + 1 {
			copy(row[delay*p.Channels:], p.Point(max(0, t-delay*r.Step)))
		}
		for c := 0; r.Centre && c < p.Channels; c++ {
			sum := 0.0
			for at := c; at < len(row); at += p.Channels {
				sum += row[at]
			}
			for at := c; at < len(row); at += p.Channels {
				row[at] -= sum / float64(r.Delays+1)
			}
		}
	}
	return points
}

// average adds to each row of dst the mean of an equal stretch of the points.
func average(points, dst dense.Matrix) {
	for i := range dst.Rows {
		lo, hi := i*points.Rows/dst.Rows, (i+1)*points.Rows/dst.Rows
		for t := lo; t < hi; t++ {
			dense.Axpy(1/float64(hi-lo), points.Row(t), dst.Row(i))
		}
	}
}

// frequencies has a row for each pair of features, in turns per unit. A saved model relies on
// these draws, so they come straight from the bits of a fixed generator.
func (r Recipe) frequencies(channels int) dense.Matrix {
	m, bits := dense.New(r.Patterns/2, channels), rand.NewPCG(1, 2)
	for i := range m.Data {
		uniform := (float64(bits.Uint64()>>12) + 0.5) * 0x1p-52
		m.Data[i] = math.Sqrt2 * math.Erfinv(2*uniform-1) / (2 * math.Pi * r.Bandwidth)
	}
	return m
}

// integrate writes the running integral of the points' features, which have norm 1, into dst.
func integrate(points, frequencies, dst dense.Matrix, buffer *dense.Matrix) {
	const block = 64
	steps, pairs := dst.Rows-1, frequencies.Rows
	weight := 1 / (float64(points.Rows) * math.Sqrt(float64(pairs)))
	for i := range steps {
		sums := dst.Row(i + 1)
		for lo, end := i*points.Rows/steps, (i+1)*points.Rows/steps; lo < end; lo += block {
			phases := buffer.Resize(min(block, end-lo), pairs)
			dense.Gemm(blas.NoTrans, blas.Trans, 1, points.Slice(lo, lo+phases.Rows), frequencies, 0, phases)
			for t := range phases.Rows {
				for j, turns := range phases.Row(t) {
					sin, cos := sinCos(turns)
					sums[2*j], sums[2*j+1] = sums[2*j]+sin, sums[2*j+1]+cos
				}
			}
		}
		for j, before := range dst.Row(i) {
			sums[j] = before + weight*sums[j]
		}
	}
}

// sinCos is the sine and cosine of 2π·turns, to 1e-5: by the series of a quarter of the angle,
// doubled twice. It has no branch, and the draw of the frequencies errs far more.
func sinCos(turns float64) (sin, cos float64) {
	x := (turns - math.RoundToEven(turns)) * (math.Pi / 2)
	xx := x * x
	sin = x * (1 + xx*(-1.0/6+xx*(1.0/120-xx*(1.0/5040))))
	cos = 1 + xx*(-1.0/2+xx*(1.0/24+xx*(-1.0/720+xx*(1.0/40320))))
	sin, cos = 2*sin*cos, cos*cos-sin*sin
	return 2 * sin * cos, cos*cos - sin*sin
}
