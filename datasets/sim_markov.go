package datasets

import (
	"math"
	"math/rand/v2"
	"strconv"
)

func oscillatorSimulator() simulator {
	return simulator{
		name: "oscillator", title: "A wave that random shocks keep swinging", kind: Paths, channels: []string{"x"},
		params: append(waveParams(0.98, 24), stepsParam(72, 10000)),
		build: func(v paramValues) process {
			steps := int(v["steps"])
			split := 2 * steps / 3
			p := recursiveProcess(newWave(v))
			p.start = []Start{
				{"split-at", strconv.Itoa(split)}, {"horizon", strconv.Itoa(steps - split)},
				{"scale", "0.1"}, {"algorithm", "1"}, {"m", "2"},
			}
			return p
		},
	}
}

func ouSimulator() simulator {
	return simulator{
		name: "ou", title: "Ornstein-Uhlenbeck paths, which are pulled back to their mean", kind: Paths, channels: []string{"x"},
		params: []ParamSpec{
			{Name: "reversion", Default: 1, Min: 0.01, Max: 100, Help: "rate of the pull to zero; a path lasts one unit of time"},
			{Name: "volatility", Default: 1, Min: 0.001, Max: 1000, Help: "size of the shocks over one unit of time"},
			stepsParam(60, 10000),
		},
		build: func(v paramValues) process {
			decay := math.Exp(-v["reversion"] / v["steps"])
			return recursiveProcess(newAutoregression(decay, 0, v["volatility"]/math.Sqrt(2*v["reversion"])))
		},
	}
}

func gbmSimulator() simulator {
	return simulator{
		name: "gbm", title: "Geometric Brownian motion, the textbook share price", kind: Paths, channels: []string{"price"},
		params: []ParamSpec{
			{Name: "start", Default: 100, Min: 0.001, Max: 100000, Help: "the first price"},
			{Name: "drift", Default: 0.05, Min: -2, Max: 2, Help: "growth rate of the mean; a path lasts one unit of time"},
			{Name: "volatility", Default: 0.25, Min: 0.001, Max: 2, Help: "standard deviation of the log price after one unit of time"},
			stepsParam(60, 10000),
		},
		build: func(v paramValues) process {
			return recursiveProcess(geometricWalk{
				start: v["start"], drift: v["drift"] / v["steps"], volatility: v["volatility"] / math.Sqrt(v["steps"]),
			})
		},
	}
}

// recursion is a process of one channel whose future follows from its last few values.
type recursion interface {
	// first turns a standard normal number into the first value.
	first(noise float64) float64
	// advance turns standard normal numbers into the steps after past. noise may be dst.
	advance(past, noise, dst []float64)
	// expect writes the mean of the steps after past.
	expect(past, dst []float64)
}

func recursiveProcess(r recursion) process {
	return process{
		fill: func(random *rand.Rand, record *Record) {
			x := record.Values
			fillNormal(random, x)
			x[0] = r.first(x[0])
			r.advance(x[:1], x[1:], x[1:])
		},
		law: func(q Question) Law {
			if q.Split == WholePath || len(q.Inputs) != 1 || len(q.Targets) != 1 {
				return nil
			}
			return recursiveLaw{r, q.Split, q.Horizon}
		},
	}
}

type recursiveLaw struct {
	recursion
	split, horizon int
}

func (l recursiveLaw) Mean(r Record, dst []float64) { l.expect(r.Values[:l.split+1], dst[:l.horizon]) }

func (l recursiveLaw) Noise() int { return l.horizon }

func (l recursiveLaw) Sampler(r Record) func(noise, dst []float64) {
	past := r.Values[:l.split+1]
	return func(noise, dst []float64) { l.advance(past, noise, dst[:l.horizon]) }
}

// autoregression is the stationary process x[t] = a·x[t-1] + b·x[t-2] + shock·noise.
type autoregression struct {
	a, b, shock float64
	// spread is the standard deviation of a value, and rho its correlation with the next.
	spread, rho float64
}

// newAutoregression finds the shock that gives this spread, from the Yule-Walker equations.
func newAutoregression(a, b, spread float64) autoregression {
	rho := a / (1 - b)
	return autoregression{a: a, b: b, shock: spread * math.Sqrt((1-b*b)*(1-rho*rho)), spread: spread, rho: rho}
}

func waveParams(root, period float64) []ParamSpec {
	return []ParamSpec{
		{Name: "root", Default: root, Min: 0, Max: 0.999, Help: "share of the wave's swing that survives a step"},
		{Name: "period", Default: period, Min: 3, Max: 200, Help: "steps in one swing"},
	}
}

// newWave is the autoregression of unit variance whose roots are root·exp(±2πi/period).
func newWave(v paramValues) autoregression {
	root := v["root"]
	return newAutoregression(2*root*math.Cos(2*math.Pi/v["period"]), -root*root, 1)
}

func (p autoregression) first(noise float64) float64 { return p.spread * noise }

// state is the last two values. A lone value's predecessor is replaced by its conditional mean.
func (p autoregression) state(past []float64) (before, last float64) {
	last = past[len(past)-1]
	if len(past) == 1 {
		return p.rho * last, last
	}
	return past[len(past)-2], last
}

func (p autoregression) advance(past, noise, dst []float64) {
	before, last := p.state(past)
	shock := p.shock
	if len(past) == 1 {
		// The unseen predecessor adds its own uncertainty to the first step.
		shock = p.spread * math.Sqrt(1-p.rho*p.rho)
	}
	for t := range dst {
		before, last = last, shock*noise[t]+p.b*before+p.a*last
		dst[t], shock = last, p.shock
	}
}

func (p autoregression) expect(past, dst []float64) {
	clear(dst)
	p.advance(past, dst, dst)
}

// geometricWalk is geometric Brownian motion, with the drift and volatility of one step.
type geometricWalk struct{ start, drift, volatility float64 }

func (p geometricWalk) first(float64) float64 { return p.start }

func (p geometricWalk) advance(past, noise, dst []float64) {
	price, logDrift := past[len(past)-1], p.drift-p.volatility*p.volatility/2
	for t := range dst {
		price *= math.Exp(logDrift + p.volatility*noise[t])
		dst[t] = price
	}
}

func (p geometricWalk) expect(past, dst []float64) {
	for t := range dst {
		dst[t] = past[len(past)-1] * math.Exp(p.drift*float64(t+1))
	}
}
