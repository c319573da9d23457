package datasets

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxGaussianSteps bounds the cubic cost of factorising a whole path's covariance.
const maxGaussianSteps = 500

func fbmSimulator() simulator {
	return simulator{
		name: "fbm", title: "Fractional Brownian motion, which remembers its whole past", kind: Paths, channels: []string{"x"},
		params: []ParamSpec{
			{Name: "hurst", Default: 0.8, Min: 0.01, Max: 0.99, Help: "above 0.5 trends persist, below it they reverse"},
			stepsParam(60, maxGaussianSteps),
		},
		build: func(v paramValues) process {
			variance := make([]float64, v.rows())
			for t := range variance {
				variance[t] = math.Pow(float64(t)/v["steps"], 2*v["hurst"])
			}
			g := gaussianPath{rows: v.rows(), channels: 1, covariance: func(s, t int) float64 {
				return (variance[s] + variance[t] - variance[max(s-t, t-s)]) / 2
			}}
			root := g.factorise(g.positions(0, g.rows, []int{0}))
			return process{
				fill: func(random *rand.Rand, r *Record) {
					x := r.Values
					fillNormal(random, x)
					// Going backwards, each value overwrites noise that no earlier one needs.
					for t, row := range slices.Backward(root) {
						x[t] = floats.Dot(row, x[:t+1])
					}
				},
				law: g.law,
			}
		},
	}
}

func filterSimulator() simulator {
	const observed, hidden, channels = 0, 1, 2
	return simulator{
		name: "filter", title: "A hidden wave, to be recovered from noisy readings", kind: Paths,
		channels: []string{observed: "observed", hidden: "hidden"},
		params: append(waveParams(0.95, 32),
			ParamSpec{Name: "noise", Default: 0.7, Min: 0.01, Max: 100, Help: "standard deviation of a reading's error; the wave's is 1"},
			stepsParam(32, maxGaussianSteps)),
		build: func(v paramValues) process {
			wave, noise, rows := newWave(v), v["noise"], v.rows()
			drawWave := recursiveProcess(wave).fill
			// With unit variance, the correlation at a lag is the mean that far after a lone 1.
			correlation := make([]float64, rows)
			correlation[0] = 1
			wave.expect(correlation[:1], correlation[1:])
			g := gaussianPath{rows: rows, channels: channels, covariance: func(i, j int) float64 {
				if i == j && i%channels == observed {
					return 1 + noise*noise
				}
				s, t := i/channels, j/channels
				return correlation[max(s-t, t-s)]
			}}
			return process{
				fill: func(random *rand.Rand, r *Record) {
					// The wave is drawn into the first half, and spread out from the end.
					x := r.Values
					r.Values = x[:rows]
					drawWave(random, r)
					for t, signal := range slices.Backward(r.Values) {
						x[t*channels+hidden], x[t*channels+observed] = signal, signal+noise*random.NormFloat64()
					}
					r.Values = x
				},
				law: g.law,
				start: []Start{
					{"split-at", "none"}, {"inputs", "observed"}, {"target", "hidden"}, {"windows", "dyadic:3"}, {"m", "3"},
				},
			}
		},
	}
}

// gaussianPath is a Gaussian process of mean zero, whose first channel is the one observed.
type gaussianPath struct {
	rows, channels int
	// covariance takes two positions in a record's Values.
	covariance func(i, j int) float64
}

// positions lists where rows lo..hi-1 of some channels stand in a record's Values.
func (g gaussianPath) positions(lo, hi int, channels []int) []int {
	var positions []int
	for row := lo; row < hi; row++ {
		for _, c := range channels {
			positions = append(positions, row*g.channels+c)
		}
	}
	return positions
}

// factorise gives the rows of the lower Cholesky factor of the values at these positions.
// A value that earlier ones determine gets a column of zeros, where a library would give up:
// fractional Brownian motion starts at 0, and a target may be an input too.
func (g gaussianPath) factorise(positions []int) [][]float64 {
	const determined = 1e-12
	root := make([][]float64, len(positions))
	for i, at := range positions {
		row := make([]float64, i+1)
		for j, above := range root[:i] {
			if above[j] > 0 {
				row[j] = (g.covariance(at, positions[j]) - floats.Dot(row[:j], above[:j])) / above[j]
			}
		}
		variance := g.covariance(at, at)
		if left := variance - floats.Dot(row, row); left > determined*variance {
			row[i] = math.Sqrt(left)
		}
		root[i] = row
	}
	return root
}

func (g gaussianPath) law(q Question) Law {
	if !slices.Equal(q.Inputs, []int{0}) {
		return nil
	}
	xEnd, yStart, yEnd := q.Split+1, q.Split+1, q.Split+1+q.Horizon
	if q.Split == WholePath {
		xEnd, yStart, yEnd = g.rows, 0, g.rows
	}
	if yEnd > g.rows {
		return nil
	}
	given := g.positions(0, xEnd, q.Inputs)
	root := g.factorise(slices.Concat(given, g.positions(yStart, yEnd, q.Targets)))
	return &gaussianLaw{given: given, xRoot: root[:len(given)], yRoot: root[len(given):]}
}

// gaussianLaw holds the joint Cholesky factor of X and then Y. X determines the noise behind its
// own columns, which gives Y's mean, and the other columns are a root of Y's conditional covariance.
type gaussianLaw struct {
	given        []int
	xRoot, yRoot [][]float64
}

func (l *gaussianLaw) Mean(r Record, dst []float64) {
	shocks := make([]float64, len(l.given))
	for i, row := range l.xRoot {
		if row[i] > 0 {
			shocks[i] = (r.Values[l.given[i]] - floats.Dot(row[:i], shocks[:i])) / row[i]
		}
	}
	for i, row := range l.yRoot {
		dst[i] = floats.Dot(row[:len(shocks)], shocks)
	}
}

func (l *gaussianLaw) Noise() int { return len(l.yRoot) }

func (l *gaussianLaw) Sampler(r Record) func(noise, dst []float64) {
	mean := make([]float64, len(l.yRoot))
	l.Mean(r, mean)
	return func(noise, dst []float64) {
		for i, row := range l.yRoot {
			dst[i] = mean[i] + floats.Dot(row[len(l.given):], noise[:i+1])
		}
	}
}
