package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %.2g", what, got, want, tolerance)
	}
}

// wantMean allows five standard errors.
func wantMean(t *testing.T, what string, sample []float64, want float64) {
	t.Helper()
	mean, spread := stat.MeanStdDev(sample, nil)
	wantNear(t, "the mean of "+what, mean, want, 5*spread/math.Sqrt(float64(len(sample)))+1e-9)
}

func measured[T any](items []T, f func(T) float64) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = f(item)
	}
	return values
}

func sampledFutures(law Law, r Record, n int) [][]float64 {
	random, sample := rand.New(rand.NewPCG(1, 2)), law.Sampler(r)
	noise, futures := make([]float64, law.Noise()), make([][]float64, n)
	for i := range futures {
		fillNormal(random, noise)
		futures[i] = make([]float64, law.Noise())
		sample(noise, futures[i])
	}
	return futures
}

func ownFuture(split, horizon int) Question {
	return Question{Split: split, Horizon: horizon, Inputs: []int{0}, Targets: []int{0}}
}

// waveCovariance is the closed form of an AR(2) with complex roots and unit variance.
func waveCovariance(root, period float64) func(s, t int) float64 {
	w := 2 * math.Pi / period
	return func(s, t int) float64 {
		lag := math.Abs(float64(s - t))
		return math.Pow(root, lag) * (math.Cos(w*lag) + (1-root*root)/(1+root*root)/math.Tan(w)*math.Sin(w*lag))
	}
}

func TestGaussianPathsAndLawsFollowTheirCovariance(t *testing.T) {
	const steps = 12
	fractional := func(hurst float64) func(s, t int) float64 {
		power := func(t int) float64 { return math.Pow(math.Abs(float64(t))/steps, 2*hurst) }
		return func(s, t int) float64 { return (power(s) + power(t) - power(s-t)) / 2 }
	}
	for _, c := range []struct {
		name       string
		params     []Param
		covariance func(s, t int) float64
	}{
		{"oscillator", nil, waveCovariance(0.98, 24)},
		{"oscillator", []Param{{"root", 0.7}, {"period", 5}}, waveCovariance(0.7, 5)},
		{"ou", []Param{{"reversion", 3}, {"volatility", 2}}, func(s, t int) float64 {
			return 4.0 / 6 * math.Exp(-3*math.Abs(float64(s-t))/steps)
		}},
		{"fbm", nil, fractional(0.8)},
		{"fbm", []Param{{"hurst", 0.2}}, fractional(0.2)},
	} {
		d := simulated(t, c.name, 10000, append(c.params, Param{"steps", steps})...)
		for _, at := range [][2]int{{0, 0}, {1, 1}, {3, 3}, {12, 12}, {0, 1}, {1, 2}, {4, 9}, {2, 12}} {
			products := measured(d.Records, func(r Record) float64 { return r.Values[at[0]] * r.Values[at[1]] })
			wantMean(t, fmt.Sprint(c.name, " products at ", at), products, c.covariance(at[0], at[1]))
		}
		for _, split := range []int{0, 1, 7} {
			t.Run(fmt.Sprint(c.name, c.params, split), func(t *testing.T) {
				checkConditioning(t, d, split, 4, c.covariance)
			})
		}
	}
}

// checkConditioning compares a law with the Schur complement of the covariance.
func checkConditioning(t *testing.T, d *Dataset, split, horizon int, covariance func(s, t int) float64) {
	r, given := d.Records[0], split+1
	xx, xy := mat.NewDense(given, given, nil), mat.NewDense(given, horizon, nil)
	xx.Apply(func(i, j int, _ float64) float64 { return covariance(i, j) }, xx)
	xy.Apply(func(i, j int, _ float64) float64 { return covariance(i, given+j) }, xy)
	if xx.At(0, 0) == 0 {
		xx.Set(0, 0, 1) // A fixed start is independent of the rest, so any variance will do.
	}
	var weights mat.Dense
	if err := weights.Solve(xx, xy); err != nil {
		t.Fatal(err)
	}
	law, mean := d.Simulation.Law(ownFuture(split, horizon)), slices.Repeat([]float64{math.NaN()}, horizon)
	law.Mean(r, mean)
	futures := sampledFutures(law, r, 10000)
	for i := range horizon {
		wantNear(t, "Mean", mean[i], floats.Dot(mat.Col(nil, i, &weights), r.Values[:given]), 1e-9)
		wantMean(t, "draws", measured(futures, func(y []float64) float64 { return y[i] }), mean[i])
		for j := range i + 1 {
			products := measured(futures, func(y []float64) float64 { return (y[i] - mean[i]) * (y[j] - mean[j]) })
			wantMean(t, "centred products", products, covariance(given+i, given+j)-mat.Dot(weights.ColView(i), xy.ColView(j)))
		}
	}
}

func TestResidualsAreUncorrelatedWithThePast(t *testing.T) {
	for _, name := range []string{"oscillator", "ou", "gbm", "fbm", "filter"} {
		d := simulated(t, name, 10000)
		q, channels := openingQuestion(d), len(d.Channels)
		law, mean := d.Simulation.Law(q), make([]float64, q.Horizon)
		residuals := measured(d.Records, func(r Record) float64 {
			law.Mean(r, mean)
			return r.Values[len(r.Values)-1] - mean[q.Horizon-1]
		})
		wantMean(t, name+" residuals", residuals, 0)
		for row := 1; row <= q.Split; row++ {
			past := measured(d.Records, func(r Record) float64 { return r.Values[row*channels] })
			wantNear(t, fmt.Sprint(name, " correlation with row ", row), stat.Correlation(residuals, past, nil), 0, 0.045)
		}
		sample, noise := law.Sampler(d.Records[0]), make([]float64, law.Noise())
		if n := testing.AllocsPerRun(10, func() { sample(noise, mean) }); n > 0 {
			t.Errorf("%s allocates %v times a draw", name, n)
		}
	}
}

func TestGBMPricesACallAndABarrier(t *testing.T) {
	const drift, volatility, dt, left = 0.3, 0.4, 1.0 / 60, 1.0 / 3
	d := simulated(t, "gbm", 5000, Param{"drift", drift}, Param{"volatility", volatility})
	growth := measured(d.Records, func(r Record) float64 { return math.Log(r.Values[60] / 100) })
	wantMean(t, "log growth", growth, drift-volatility*volatility/2)
	wantNear(t, "its spread", stat.StdDev(growth, nil), volatility, 0.02)

	r, cdf := d.Records[0], distuv.UnitNormal.CDF
	futures := sampledFutures(d.Simulation.Law(ownFuture(40, 20)), r, 50000)
	spot, spread := r.Values[40], volatility*math.Sqrt(left)
	forward, strike := spot*math.Exp(drift*left), 1.05*spot
	d1 := math.Log(forward/strike)/spread + spread/2
	payoffs := measured(futures, func(y []float64) float64 { return max(y[19]-strike, 0) })
	wantMean(t, "call payoffs", payoffs, forward*cdf(d1)-strike*cdf(d1-spread))

	// Watching only at the steps acts like a barrier 0.5826·σ·√dt further off.
	distance, trend := math.Log(1.25)+0.5826*volatility*math.Sqrt(dt), (drift-volatility*volatility/2)*left
	crossed := measured(futures, func(y []float64) float64 {
		if slices.Max(y) > 1.25*spot {
			return 1
		}
		return 0
	})
	wantMean(t, "crossings", crossed,
		cdf((trend-distance)/spread)+math.Exp(2*trend*distance/(spread*spread))*cdf((-trend-distance)/spread))
}

// smoothedWave runs the Kalman filter and the Rauch-Tung-Striebel smoother on the state (x[t], x[t-1]).
func smoothedWave(readings []float64, root, period, noise float64) (mean, variance []float64) {
	product := func(factors ...mat.Matrix) *mat.Dense {
		var m mat.Dense
		m.Product(factors...)
		return &m
	}
	a, b, c := 2*root*math.Cos(2*math.Pi/period), -root*root, waveCovariance(root, period)
	step, shock := mat.NewDense(2, 2, []float64{a, b, 1, 0}), 1-a*c(0, 1)-b*c(0, 2)
	type belief struct{ x, p *mat.Dense }
	before := []belief{{mat.NewDense(2, 1, nil), mat.NewDense(2, 2, []float64{1, c(0, 1), c(0, 1), 1})}}
	var after []belief
	for t, reading := range readings {
		x, p := mat.DenseCopyOf(before[t].x), mat.DenseCopyOf(before[t].p)
		column, total := before[t].p.ColView(0), p.At(0, 0)+noise*noise
		x.RankOne(x, (reading-x.At(0, 0))/total, column, mat.NewVecDense(1, []float64{1}))
		p.RankOne(p, -1/total, column, column)
		next := belief{product(step, x), product(step, p, step.T())}
		next.p.Set(0, 0, next.p.At(0, 0)+shock)
		before, after = append(before, next), append(after, belief{x, p})
	}
	for t := len(readings) - 2; t >= 0; t-- {
		var inverse, dx, dp mat.Dense
		if err := inverse.Inverse(before[t+1].p); err != nil {
			panic(err)
		}
		gain := product(after[t].p, step.T(), &inverse)
		dx.Sub(after[t+1].x, before[t+1].x)
		dp.Sub(after[t+1].p, before[t+1].p)
		after[t].x.Add(after[t].x, product(gain, &dx))
		after[t].p.Add(after[t].p, product(gain, &dp, gain.T()))
	}
	return measured(after, func(s belief) float64 { return s.x.At(0, 0) }), measured(after, func(s belief) float64 { return s.p.At(0, 0) })
}

func TestFilterLawIsTheKalmanSmoother(t *testing.T) {
	d := simulated(t, "filter", 4000)
	r, rows := d.Records[0], d.Rows(0)
	readings := make([]float64, rows)
	for i := range readings {
		readings[i] = r.Values[2*i]
	}
	smoothed, variance := smoothedWave(readings, 0.95, 32, 0.7)

	law := d.Simulation.Law(Question{Split: WholePath, Inputs: []int{0}, Targets: []int{1, 0}})
	mean, futures := make([]float64, 2*rows), sampledFutures(law, r, 4000)
	law.Mean(r, mean)
	for i := range rows {
		wantNear(t, "the hidden mean", mean[2*i], smoothed[i], 1e-9)
		wantMean(t, "squared deviations", measured(futures, func(y []float64) float64 { return math.Pow(y[2*i]-smoothed[i], 2) }), variance[i])
		wantNear(t, "a draw of what was observed", futures[0][2*i+1], readings[i], 1e-9)
	}
	for _, i := range []int{0, rows / 2, rows - 1} {
		wantMean(t, "squared errors", measured(d.Records, func(r Record) float64 {
			law.Mean(r, mean)
			return math.Pow(r.Values[2*i+1]-mean[2*i], 2)
		}), variance[i])
	}
}

func TestAreaLabels(t *testing.T) {
	d := simulated(t, "area", 10000)
	law, area := d.Simulation.Law(Question{Inputs: []int{1, 0}}), []float64{0}
	law.Mean(Record{Values: []float64{0, 0, 2, 0, 2, 3, 0, 3}}, area)
	wantNear(t, "the area of three sides of a rectangle", area[0], 6, 1e-12)
	wantMean(t, "squared noise", measured(d.Records, func(r Record) float64 {
		law.Mean(r, area)
		return math.Pow(r.Number-area[0], 2)
	}), 0.05*0.05)
	// Lévy's variance of 1/4, less the share that lies within the 50 steps.
	wantMean(t, "squared labels", measured(d.Records, func(r Record) float64 { return r.Number * r.Number }), 0.25*49/50+0.05*0.05)
	if r := d.Records[0]; r.Label != fmt.Sprint(r.Number) {
		t.Errorf("label %q for %v", r.Label, r.Number)
	}
}

func TestLoopProbabilitiesAreCalibrated(t *testing.T) {
	anticlockwise := map[string]float64{"anticlockwise": 1, "clockwise": 0}
	d, p := simulated(t, "loops", 20000, Param{"noise", 2}), make([]float64, 2)
	law := d.Simulation.Law(Question{Inputs: []int{0, 1}})
	surprises := map[int][]float64{}
	for _, r := range d.Records {
		law.Mean(r, p)
		wantNear(t, "the total probability", p[0]+p[1], 1, 1e-12)
		bin := min(4, int(5*p[0]))
		surprises[bin] = append(surprises[bin], anticlockwise[r.Label]-p[0])
	}
	for bin := range 5 {
		wantMean(t, fmt.Sprint("surprises in bin ", bin), surprises[bin], 0)
	}
	for _, r := range simulated(t, "loops", 50, Param{"noise", 0.001}).Records {
		x := r.Values
		if turnsLeft := (x[16]-x[0])*(x[33]-x[17]) > (x[17]-x[1])*(x[32]-x[16]); turnsLeft != (r.Label == "anticlockwise") {
			t.Errorf("loop %s is not %s", r.ID, r.Label)
		}
	}
}

// slopeAt is the five-point derivative of x, whose neighbours in time are stride apart.
func slopeAt(x []float64, i, stride int, dt float64) float64 {
	return (8*(x[i+stride]-x[i-stride]) - x[i+2*stride] + x[i-2*stride]) / (12 * dt)
}

func TestChaoticSeriesSolveTheirEquations(t *testing.T) {
	x := simulated(t, "mackey-glass", 500, Param{"interval", 1}).Records[0].Values
	for i := 17; i < len(x)-2; i++ {
		wantNear(t, "the Mackey-Glass slope", slopeAt(x, i, 1, 1), 0.2*x[i-17]/(1+math.Pow(x[i-17], 10))-0.1*x[i], 3e-4)
	}
	wantNear(t, "the Mackey-Glass spread", stat.StdDev(x, nil), 0.23, 0.02)

	p := simulated(t, "lorenz", 2000, Param{"interval", 0.005}).Records[0].Values
	for i := 6; i < len(p)-6; i += 3 {
		x, y, z := p[i], p[i+1], p[i+2]
		for c, want := range []float64{10 * (y - x), x*(28-z) - y, x*y - 8*z/3} {
			wantNear(t, "the Lorenz slope", slopeAt(p, i+c, 3, 0.005), want, 0.02)
		}
	}
	if slices.Min(p) > -10 {
		t.Error("the Lorenz series never reaches its negative wing")
	}
}
