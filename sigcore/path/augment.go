package path

// Augment is a set of changes made to a window before its signature is taken.
type Augment uint8

const (
	// Time adds the window's own clock, mapped to [0,1], as the first channel.
	Time Augment = 1 << iota
	// Basepoint puts the origin in front as one more point, with no time passing.
	Basepoint
	// LeadLag doubles the channels: the lead takes each step first and the lag follows, each in
	// half of the step's time. The area between them is the quadratic variation.
	LeadLag
	// Diff adds each channel's latest increment as a channel, 0 at the window's first point.
	Diff
)

// Has reports whether every change in other is in the set.
func (a Augment) Has(other Augment) bool { return a&other == other }

// Channels is the number of channels after augmenting. Their order is time, then the lead's
// values and increments, then the lag's.
func (a Augment) Channels(channels int) int {
	if a.Has(Diff) {
		channels *= 2
	}
	if a.Has(LeadLag) {
		channels *= 2
	}
	if a.Has(Time) {
		channels++
	}
	return channels
}

// Points is the number of points after augmenting.
func (a Augment) Points(points int) int {
	if a.Has(LeadLag) {
		points = 2*points - 1
	}
	if a.Has(Basepoint) {
		points++
	}
	return points
}

// Apply augments a window. The values of the result reuse buffer where that is large enough.
func (a Augment) Apply(window Path, buffer []float64) Path {
	out := Path{Values: buffer[:0], Channels: a.Channels(window.Channels)}
	if a.Has(Basepoint) {
		out.Values = append(out.Values, make([]float64, out.Channels)...)
	}
	state := func(i int) {
		point := window.Point(i)
		out.Values = append(out.Values, point...)
		if a.Has(Diff) {
			for c, before := range window.Point(max(0, i-1)) {
				out.Values = append(out.Values, point[c]-before)
			}
		}
	}
	point := func(lead, lag int) {
		if a.Has(Time) {
			out.Values = append(out.Values, (window.Clock(lead)+window.Clock(lag))/2)
		}
		state(lead)
		if a.Has(LeadLag) {
			state(lag)
		}
	}
	for i := range window.Len() {
		if a.Has(LeadLag) && i > 0 {
			point(i, i-1)
		}
		point(i, i)
	}
	return out
}

// Clock is the time of point i, mapped so that the path runs from 0 to 1. Where no time passes
// at all, the points count as evenly spaced.
func (p Path) Clock(i int) float64 {
	if i == 0 {
		return 0
	}
	last := p.Len() - 1
	if p.Times == nil || p.Times[last] == p.Times[0] {
		return float64(i) / float64(last)
	}
	return (p.Times[i] - p.Times[0]) / (p.Times[last] - p.Times[0])
}
