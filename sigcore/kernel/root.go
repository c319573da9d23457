package kernel

import "math"

// sample is a window's squared norm f, less its level 0, when it is dilated by theta.
type sample struct{ theta, f float64 }

// root looks for the θ at which f is target, one sample at a time, since a sample may cost a grid.
type root struct {
	// theta is the dilation to try next.
	theta float64
	// The root lies between low and high.
	target, low, high float64
	last              sample
	tries             int
}

// maxTries ends a search at a place where f jumps, as it does by less than the kernel's tolerance
// where a step gains a piece. Most searches take about five.
const maxTries = 40

// settled takes in f at theta, and reports whether that is within a relative tolerance of the
// target. If not, it takes a secant step on log log (1 + f) against log θ. That is nearly a straight
// line: its slope is 2 for short or rough paths, and 1 for long straight ones.
func (r *root) settled(f, tolerance float64) bool {
	if r.tries++; math.Abs(f-r.target) <= tolerance*(1+r.target) || r.tries > maxTries {
		return true
	}
	if f > r.target {
		r.high = min(r.high, r.theta)
	} else {
		r.low = r.theta
	}
	rise := func(from, to float64) float64 { return math.Log(math.Log1p(to) / math.Log1p(from)) }
	slope := rise(r.last.f, f) / math.Log(r.theta/r.last.theta)
	if !(slope > 0 && finite(slope)) {
		slope = 1.6
	}
	r.last = sample{r.theta, f}
	// A long jump upwards could be costly.
	r.theta *= min(2, math.Exp(rise(f, r.target)/slope))
	if !(r.theta > r.low && r.theta < r.high) {
		r.theta = (r.low + r.high) / 2
	}
	return false
}
