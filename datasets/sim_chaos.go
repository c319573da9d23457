package datasets

import "math/rand/v2"

// Chaos turns one rounding into another series. So each product that feeds a sum below is
// converted to float64, which stops a compiler from fusing the two on some processors only.

func readingNoiseParam() ParamSpec {
	return ParamSpec{Name: "noise", Min: 0, Max: 100, Help: "standard deviation of the error added to each value"}
}

func mackeyGlassSimulator() simulator {
	return simulator{
		name: "mackey-glass", title: "A chaotic series, driven by its own delayed value", kind: Series, channels: []string{"x"},
		params: []ParamSpec{
			{Name: "delay", Default: 17, Min: 5, Max: 100, Whole: true, Help: "age of the value that is fed back; chaos begins at 17"},
			{Name: "interval", Default: 2, Min: 1, Max: 10, Whole: true, Help: "units of time between rows"},
			readingNoiseParam(),
		},
		build: func(v paramValues) process {
			return process{fill: func(random *rand.Rand, r *Record) {
				m := newMackeyGlass(int(v["delay"]), 0.5+random.Float64())
				m.run(1000)
				interval, noise := int(v["interval"]), v["noise"]
				for t := range r.Values {
					m.run(interval)
					r.Values[t] = m.x + noise*random.NormFloat64()
				}
			}}
		},
	}
}

// mackeyGlass solves x' = 0.2·d/(1 + d¹⁰) − 0.1·x, with d the delayed x, by the trapezoidal rule.
type mackeyGlass struct {
	x float64
	// feedback is a ring of the first term, for each x from one delay ago to now.
	feedback []float64
	oldest   int
}

const mackeyGlassSubsteps = 10

func newMackeyGlass(delay int, history float64) *mackeyGlass {
	m := &mackeyGlass{x: history, feedback: make([]float64, delay*mackeyGlassSubsteps+1)}
	for i := range m.feedback {
		m.feedback[i] = mackeyGlassFeedback(history)
	}
	return m
}

func mackeyGlassFeedback(x float64) float64 {
	fifth := x * x * x * x * x
	return 0.2 * x / (1 + float64(fifth*fifth))
}

func (m *mackeyGlass) run(duration int) {
	const (
		half = 0.5 / mackeyGlassSubsteps
		keep = (1 - 0.1*half) / (1 + 0.1*half)
		gain = half / (1 + 0.1*half)
	)
	for range duration * mackeyGlassSubsteps {
		next := m.oldest + 1
		if next == len(m.feedback) {
			next = 0
		}
		m.x = float64(keep*m.x) + float64(gain*(m.feedback[m.oldest]+m.feedback[next]))
		m.feedback[m.oldest], m.oldest = mackeyGlassFeedback(m.x), next
	}
}

func lorenzSimulator() simulator {
	return simulator{
		name: "lorenz", title: "The Lorenz butterfly, a chaotic series in three channels", kind: Series, channels: []string{"x", "y", "z"},
		params: []ParamSpec{
			{Name: "rho", Default: 28, Min: 25, Max: 100, Help: "how hard the system is driven"},
			{Name: "interval", Default: 0.02, Min: 0.001, Max: 0.1, Help: "units of time between rows"},
			readingNoiseParam(),
		},
		build: func(v paramValues) process {
			return process{
				fill: func(random *rand.Rand, r *Record) {
					rho, interval, noise := v["rho"], v["interval"], v["noise"]
					// Starting far from the two fixed points avoids a long, slow spiral out of one.
					p := lorenzPoint{1 + random.Float64(), 1 + random.Float64(), 1 + random.Float64()}.after(30, rho)
					for t := 0; t < len(r.Values); t += 3 {
						p = p.after(interval, rho)
						for c, value := range [...]float64{p.x, p.y, p.z} {
							r.Values[t+c] = value + noise*random.NormFloat64()
						}
					}
				},
				start: []Start{{"channels", "joint"}, {"past", "48"}, {"horizon", "12"}, {"m", "3"}},
			}
		},
	}
}

type lorenzPoint struct{ x, y, z float64 }

func (p lorenzPoint) velocity(rho float64) lorenzPoint {
	return lorenzPoint{float64(10 * (p.y - p.x)), float64(p.x*(rho-p.z)) - p.y, float64(p.x*p.y) - float64(8.0/3*p.z)}
}

func (p lorenzPoint) plus(h float64, v lorenzPoint) lorenzPoint {
	return lorenzPoint{p.x + float64(h*v.x), p.y + float64(h*v.y), p.z + float64(h*v.z)}
}

// after follows the flow by classical Runge-Kutta steps shorter than 0.01.
func (p lorenzPoint) after(duration, rho float64) lorenzPoint {
	steps := int(duration/0.01) + 1
	h := duration / float64(steps)
	for range steps {
		k1 := p.velocity(rho)
		k2 := p.plus(h/2, k1).velocity(rho)
		k3 := p.plus(h/2, k2).velocity(rho)
		k4 := p.plus(h, k3).velocity(rho)
		p = p.plus(h/6, k1).plus(h/3, k2).plus(h/3, k3).plus(h/6, k4)
	}
	return p
}
