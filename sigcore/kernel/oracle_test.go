package kernel

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
)

// products gives the inner product of two steps, lifted where bandwidth is positive.
func products(x, y path.Path, bandwidth float64) func(i, j int) float64 {
	static := func(i, j int) (sum float64) {
		if bandwidth > 0 {
			return math.Exp(-squaredDistance(x.Point(i), y.Point(j)) / (2 * bandwidth * bandwidth))
		}
		for c, value := range x.Point(i) {
			sum += value * y.Point(j)[c]
		}
		return sum
	}
	return func(i, j int) float64 { return static(i+1, j+1) - static(i+1, j) - static(i, j+1) + static(i, j) }
}

// taylor solves the kernel's equation with long Taylor series along the edges of each cell.
func taylor(x, y path.Path, bandwidth, scale float64, terms int) float64 {
	rho := products(x, y, bandwidth)
	unit := func() []float64 { return append([]float64{1}, make([]float64, terms-1)...) }
	columns := make([][]float64, y.Len()-1)
	for j := range columns {
		columns[j] = unit()
	}
	result, line := 1.0, unit()
	for i := range x.Len() - 1 {
		row := unit()
		for j, column := range columns {
			// line holds the coefficients of sᵃtᵇ for one a after another.
			r := scale * rho(i, j)
			copy(line, row)
			for a := 1; a < terms; a++ {
				if a == 1 {
					column[0] = total(line)
				}
				for b := terms - 1; b > 0; b-- {
					line[b] = r * line[b-1] / float64(a*b)
					row[b] += line[b]
				}
				line[0] = column[a]
				row[0] += line[0]
				column[a] = total(line)
			}
		}
		result = total(row)
	}
	return result
}

func total(values []float64) (sum float64) {
	for _, value := range slices.Backward(values) {
		sum += value
	}
	return sum
}

// bessel is Σ ρⁿ/n!² up to the given level: I₀(2√ρ), or J₀(2√−ρ).
func bessel(rho float64, depth int) float64 {
	sum, term := 1.0, 1.0
	for n := 1; n <= depth; n++ {
		term *= rho / float64(n*n)
		sum += term
	}
	return sum
}

func TestStraightLinesGiveBesselFunctions(t *testing.T) {
	for _, points := range []int{2, 3, 30, 400} {
		for _, lengths := range [][]float64{{0, 0.1, 0.3, 0.45, 0.55, -0.57, 0.6, 0.8}, {1, 1.1, -1, 2, -3, 4, 7, -12}, {25, 26, -25, 120}} {
			t.Run(fmt.Sprint(points, lengths), func(t *testing.T) {
				paths := make([]path.Path, len(lengths))
				for i, length := range lengths {
					paths[i].Channels = 2
					for p := range points {
						along := length * float64(p) / float64(points-1)
						paths[i].Values = append(paths[i].Values, 0.6*along, 0.8*along)
					}
				}
				agree(t, gramOf(t, paths, path.Recipe{Depth: path.Untruncated}), func(i, j int) float64 {
					if rho := lengths[i] * lengths[j]; rho < 0 {
						return math.J0(2 * math.Sqrt(-rho))
					}
					return bessel(lengths[i]*lengths[j], 500)
				}, 1e-6)
				if points <= 3 {
					agree(t, gramOf(t, paths, path.Recipe{Depth: path.MaxDepth}),
						func(i, j int) float64 { return bessel(lengths[i]*lengths[j], int(path.MaxDepth)) }, 1e-12)
				}
			})
		}
	}
}

func TestUntruncatedMatchesTaylorSeries(t *testing.T) {
	// hairpin goes out and comes back nearly the same way, which magnifies each step's error.
	hairpin := func(length, gap float64) path.Path {
		return path.Path{Values: []float64{0, 0, length / 3, gap, length, 0, length / 2, 0, 0.1, gap}, Channels: 2}
	}
	zigzag := func(step float64) path.Path {
		p := path.Path{Channels: 2}
		for at := range 40 {
			p.Values = append(p.Values, step*float64(at%5)/4, float64(at)/100)
		}
		return p
	}
	// The teeth of a saw retrace each other, but for a little noise.
	saws := func(seed uint64, height float64) []path.Path {
		paths := walks(seed, 4, 15, 25, 2, 0.05)
		for i, p := range paths {
			for at := range p.Values {
				p.Values[at] += height * float64(at/2%(i+3)) / float64(i+2)
			}
		}
		return paths
	}
	for _, c := range []struct {
		name            string
		paths           []path.Path
		bandwidth, base float64
	}{
		{"short steps", walks(1, 4, 60, 70, 2, 1), 0, 1},
		{"long steps", walks(2, 9, 2, 8, 2, 4), 0, 1},
		{"long paths", walks(3, 4, 50, 70, 2, 6), 0, 1},
		{"one channel", walks(4, 5, 10, 20, 1, 2), 0, 1},
		{"weights", walks(5, 5, 5, 20, 3, 1), 0, 5},
		{"hairpins", []path.Path{hairpin(1, 0), hairpin(2, 0.1), hairpin(3, 0.01), hairpin(5, 0), hairpin(5, 0.01), hairpin(5, 0.01).Slice(0, 3)}, 0, 1},
		{"zigzags", []path.Path{zigzag(0.2), zigzag(0.4), zigzag(0.6), zigzag(1), zigzag(3), hairpin(6, 0).Slice(0, 3)}, 0, 1},
		{"saws", saws(11, 3.2), 0, 1},
		{"lift", walks(6, 9, 1, 40, 3, 2), 1, 1},
		{"narrow lift", walks(7, 5, 5, 36, 2, 2), 0.1, 1},
		{"weighted lift", walks(8, 5, 5, 12, 2, 2), 0.5, 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			recipe := path.Recipe{Depth: path.Untruncated, Bandwidth: c.bandwidth, Weights: path.LevelWeights{Base: c.base}}
			agree(t, gramOf(t, c.paths, recipe), func(i, j int) float64 { return taylor(c.paths[i], c.paths[j], c.bandwidth, c.base, 28) }, 1e-6)

			recipe.Norm = robust
			s := mustPrepare(t, path.Whole(c.paths), recipe, simd.Best())
			agree(t, mustGram(t, s), func(i, j int) float64 {
				return taylor(c.paths[i], c.paths[j], c.bandwidth, c.base*s.Dilation(i, 0)*s.Dilation(j, 0), 28)
			}, 1e-6)
			for i, p := range c.paths {
				full := taylor(p, p, c.bandwidth, c.base, 28)
				if !(math.Abs(s.Diagonal(i)/robust.Target(full)-1) < 1e-6) {
					t.Errorf("case %d has the squared norm %v, want %v", i, s.Diagonal(i), robust.Target(full))
				}
				if margin := min(1e-6*full, 1e-2); !(s.Peak(i) < full*(1+margin) && s.Peak(i) > min(full*(1-margin), 1e9)) {
					t.Errorf("case %d has the peak %v, want %v", i, s.Peak(i), full)
				}
				if (full <= robust.C) != (s.Dilation(i, 0) == 1) {
					t.Errorf("case %d of squared norm %v has the dilation %v", i, full, s.Dilation(i, 0))
				}
			}
		})
	}
}

func TestHugePathsNormaliseToTheLimit(t *testing.T) {
	for _, norm := range []path.Norm{robust, {Kind: path.Robust, C: 1.5, A: 0.2}, {Kind: path.Robust, C: 1000, A: 3}} {
		for _, size := range []float64{1e3, 1e100} {
			paths := walks(9, 5, 2, 30, 2, size)
			s := mustPrepare(t, path.Whole(paths), path.Recipe{Depth: path.Untruncated, Norm: norm}, simd.Best())
			for i, p := range paths {
				got, want := taylor(p, p, 0, square(s.Dilation(i, 0)), 25), norm.Limit(path.Untruncated)
				if !(math.Abs(got-want) < 1e-6*want) || !finite(s.Peak(i)) {
					t.Errorf("%v at size %g: squared norm %v, want %v; peak %v", norm, size, got, want, s.Peak(i))
				}
			}
		}
	}
}

// Level k of the kernel is the coefficient of θᵏ in the untruncated kernel with ρ scaled by θ,
// so the first levels can be read from its values at small θ.
func TestTruncatedLiftMatchesTaylorSeries(t *testing.T) {
	paths := walks(10, 9, 1, 40, 3, 2)
	for _, c := range []struct {
		depth path.Depth
		base  float64
	}{{1, 1e-7}, {2, 1e-5}, {4, 1e-3}, {6, 1e-2}, {12, 0.2}} {
		recipe := path.Recipe{Depth: c.depth, Bandwidth: 0.8, Weights: path.LevelWeights{Base: c.base}}
		agree(t, gramOf(t, paths, recipe), func(i, j int) float64 { return taylor(paths[i], paths[j], 0.8, c.base, 12) }, 1e-12)
	}
}
