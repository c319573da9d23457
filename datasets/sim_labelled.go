package datasets

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strconv"
)

func areaSimulator() simulator {
	return simulator{
		name: "area", title: "Random walks in the plane, labelled by the area they sweep",
		kind: Labelled, task: Numbers, channels: []string{"x", "y"},
		params: []ParamSpec{
			{Name: "noise", Default: 0.05, Min: 0, Max: 100, Help: "standard deviation of a label's error; the area's is about 0.5"},
			stepsParam(50, 10000),
		},
		build: func(v paramValues) process {
			shock, noise := 1/math.Sqrt(v["steps"]), v["noise"]
			return process{
				fill: func(random *rand.Rand, r *Record) {
					for i := 2; i < len(r.Values); i++ {
						r.Values[i] = r.Values[i-2] + shock*random.NormFloat64()
					}
					r.Number = sweptArea(r.Values) + noise*random.NormFloat64()
					r.Label = strconv.FormatFloat(r.Number, 'g', -1, 64)
				},
				law: planarLaw(func(r Record, dst []float64) { dst[0] = sweptArea(r.Values) }).answer,
				// Normalising would erase the size of level 2, which is the label.
				start: []Start{{"m", "2"}, {"windows", "global"}, {"norm", "none"}},
			}
		},
	}
}

// sweptArea is the Lévy area ½∫(x dy − y dx) of a piecewise linear path from the origin.
func sweptArea(xy []float64) float64 {
	sum := 0.0
	for i := 2; i < len(xy); i += 2 {
		sum += xy[i-2]*xy[i+1] - xy[i-1]*xy[i]
	}
	return sum / 2
}

func loopsSimulator() simulator {
	return simulator{
		name: "loops", title: "Noisy circles, drawn clockwise or anticlockwise",
		kind: Labelled, task: Classes, channels: []string{"x", "y"},
		params: []ParamSpec{
			{Name: "noise", Default: 0.2, Min: 0.001, Max: 100, Help: "standard deviation of each coordinate's error; a typical radius is 1"},
			stepsParam(31, 10000),
		},
		build: func(v paramValues) process {
			l := noisyLoop{turn: make([]complex128, v.rows()), noise: v["noise"]}
			for t := range l.turn {
				l.turn[t] = cmplx.Rect(1, 2*math.Pi*float64(t)/float64(len(l.turn)))
			}
			return process{fill: l.fill, law: planarLaw(l.posterior).answer}
		},
	}
}

// noisyLoop is centre + arm·turn[t] + error in the complex plane, or the same with turn conjugated.
// All three are normal, so the phase is uniform and the posterior has a closed form.
type noisyLoop struct {
	// turn holds points spaced evenly round the unit circle, anticlockwise.
	turn  []complex128
	noise float64
}

// loopArmVariance, of each coordinate of the arm, makes the mean squared radius 1.
const loopArmVariance = 0.5

func (l noisyLoop) fill(random *rand.Rand, r *Record) {
	normal := func(spread float64) complex128 {
		return complex(spread*random.NormFloat64(), spread*random.NormFloat64())
	}
	clockwise := random.IntN(2) == 1
	r.Label = "anticlockwise"
	if clockwise {
		r.Label = "clockwise"
	}
	centre, arm := normal(1), normal(math.Sqrt(loopArmVariance))
	for t, turn := range l.turn {
		if clockwise {
			turn = cmplx.Conj(turn)
		}
		z := centre + arm*turn + normal(l.noise)
		r.Values[2*t], r.Values[2*t+1] = real(z), imag(z)
	}
}

// posterior compares the Fourier coefficients at frequencies 1 and -1. The class decides which of
// them holds the arm as well as error, and changes the law of no other.
func (l noisyLoop) posterior(r Record, dst []float64) {
	var anticlockwise, clockwise complex128
	for t, turn := range l.turn {
		z := complex(r.Values[2*t], r.Values[2*t+1])
		anticlockwise += z * cmplx.Conj(turn)
		clockwise += z * turn
	}
	n := float64(len(l.turn))
	without := n * l.noise * l.noise
	with := without + n*n*loopArmVariance
	a, c := cmplx.Abs(anticlockwise), cmplx.Abs(clockwise)
	logOdds := (a*a - c*c) * (1/without - 1/with) / 2
	dst[0], dst[1] = 1/(1+math.Exp(-logOdds)), 1/(1+math.Exp(logOdds))
}

// planarLaw is the mean label of a path in the plane.
type planarLaw func(r Record, dst []float64)

// answer is the law itself where both coordinates are seen.
func (l planarLaw) answer(q Question) Law {
	if !slices.Contains(q.Inputs, 0) || !slices.Contains(q.Inputs, 1) {
		return nil
	}
	return l
}

func (l planarLaw) Mean(r Record, dst []float64) { l(r, dst) }

func (l planarLaw) Noise() int { return 0 }

// Sampler has no noise to draw with, so it repeats the mean.
func (l planarLaw) Sampler(r Record) func(noise, dst []float64) {
	return func(_, dst []float64) { l(r, dst) }
}
