package experiment

import (
	"math"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/work"
)

// moments holds each channel's mean and population standard deviation. A constant has spread 1.
type moments struct {
	Mean   []float64 `json:"mean"`
	Spread []float64 `json:"spread"`
	// Constant lists the channels that do not vary.
	Constant []int `json:"constant,omitempty"`
}

// chunkCases is how many cases make one share of a parallel loop.
const chunkCases = 1024

// inChunks calls do on ranges that cover 0..n-1, in parallel. Chunk i starts at i·chunkCases.
func inChunks(n int, do func(worker, lo, hi int)) {
	work.Must((n+chunkCases-1)/chunkCases, func(worker, i int) { do(worker, i*chunkCases, min(n, (i+1)*chunkCases)) })
}

// sumChunks adds up a row of sums from each chunk, in one order on any number of cores.
func sumChunks(n, width int, add func(lo, hi int, sums []float64)) []float64 {
	partial, total := dense.New((n+chunkCases-1)/chunkCases, width), make([]float64, width)
	inChunks(n, func(_, lo, hi int) { add(lo, hi, partial.Row(lo/chunkCases)) })
	for i := range partial.Rows {
		dense.Axpy(1, partial.Row(i), total)
	}
	return total
}

// sumsAbout sums v − centre and its square over every stride-th value.
func sumsAbout(values []float64, stride int, centre float64) (sum, squares float64) {
	// Two chains of additions run side by side.
	var sum2, squares2 float64
	at := 0
	for ; at+stride < len(values); at += 2 * stride {
		a, b := values[at]-centre, values[at+stride]-centre
		sum, squares, sum2, squares2 = sum+a, squares+a*a, sum2+b, squares2+b*b
	}
	if at < len(values) {
		a := values[at] - centre
		sum, squares = sum+a, squares+a*a
	}
	return sum + sum2, squares + squares2
}

// batchMoments is the moments of all points of a batch about their origins, without missing values.
// The sums are taken about one of the points, so that values near 1e12 keep their digits.
func batchMoments(b path.Batch) moments {
	m := moments{Mean: make([]float64, b.Channels), Spread: make([]float64, b.Channels)}
	origin := func(i, c int) float64 {
		if b.Origins == nil {
			return 0
		}
		return b.Origin(i)[c]
	}
	for c := 0; c < b.Channels && b.Len() > 0; c++ {
		for at, values := c, b.Values(0); at < len(values); at += b.Channels {
			if !math.IsNaN(values[at]) {
				m.Mean[c] = values[at] - origin(0, c)
				break
			}
		}
	}
	sums := sumChunks(b.Len(), 3*b.Channels, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			values := b.Values(i)
			for c := range min(b.Channels, len(values)) {
				centre, count := m.Mean[c]+origin(i, c), int(b.Spans[i].Len)
				sum, squares := sumsAbout(values[c:], b.Channels, centre)
				if math.IsNaN(sum) {
					sum, squares, count = 0, 0, 0
					for at := c; at < len(values); at += b.Channels {
						if d := values[at] - centre; !math.IsNaN(d) {
							sum, squares, count = sum+d, squares+d*d, count+1
						}
					}
				}
				sums[3*c], sums[3*c+1], sums[3*c+2] = sums[3*c]+sum, sums[3*c+1]+squares, sums[3*c+2]+float64(count)
			}
		}
	})
	for c := range b.Channels {
		count := max(1, sums[3*c+2])
		shift := sums[3*c] / count
		m.Mean[c] += shift
		if m.Spread[c] = math.Sqrt(max(0, sums[3*c+1]/count-shift*shift)); m.Spread[c] == 0 {
			m.Spread[c], m.Constant = 1, append(m.Constant, c)
		}
		// Values that vary, and whose squares underflow, have no spread that can be trusted.
		if sums[3*c] != 0 && sums[3*c+1] < 1e-290 {
			m.Spread[c] = math.NaN()
		}
	}
	return m
}

// tableMoments is the moments of a table's columns.
func tableMoments(values []float64, width int) moments {
	return batchMoments(path.Whole([]path.Path{{Values: values, Channels: width}}))
}

// standardised is a copy of a table with each column brought to mean 0 and spread 1.
func (m moments) standardised(table []float64) []float64 {
	result := make([]float64, len(table))
	for c, mean := range m.Mean {
		for at := c; at < len(table); at += len(m.Mean) {
			result[at] = (table[at] - mean) / m.Spread[c]
		}
	}
	return result
}

// apply makes a batch's points have mean 0 and the given spread, if these are their moments.
func (m moments) apply(b *path.Batch, spread float64) {
	if b.Origins == nil {
		b.Origins = make([]float64, b.Len()*b.Channels)
	}
	b.Gain = make([]float64, b.Channels)
	for c := range b.Gain {
		b.Gain[c] = spread / m.Spread[c]
		for at := c; at < len(b.Origins); at += b.Channels {
			b.Origins[at] += m.Mean[c]
		}
	}
}
