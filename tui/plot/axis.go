package plot

import (
	"math"
	"strconv"

	"siglab/internal/round"
)

// Scale is how an axis spaces and labels its values.
type Scale uint8

const (
	// Linear has round numbers for ticks.
	Linear Scale = iota
	// Whole is Linear with no ticks between the whole numbers.
	Whole
	// Log leaves out the values that are not positive.
	Log
	// Dates are seconds since 1970 in UTC.
	Dates
	// Offsets are whole steps before and after now, which is 0.
	Offsets
)

// Axis is one side of a chart.
type Axis struct {
	Scale Scale
	// Name stands at the end of the horizontal axis.
	Name string
	// Include lists values that the axis covers, whatever the data.
	Include []float64
	// Ticks, where given, replace the round values of the horizontal axis.
	Ticks []Tick
}

// Tick is a labelled value of an axis.
type Tick struct {
	At    float64
	Label string
}

// span is the stretch that an axis covers, after its scale is applied.
type span struct {
	scale     Scale
	low, high float64
}

func newSpan(a Axis) span {
	s := span{a.Scale, math.Inf(1), math.Inf(-1)}
	s.cover(a.Include)
	return s
}

// warp is NaN for a value that has no place on the axis.
func (s span) warp(v float64) float64 {
	if s.scale == Log {
		v = math.Log10(v)
	}
	if !(math.Abs(v) < 1e300) {
		return math.NaN()
	}
	return v
}

func (s *span) cover(values []float64) {
	for _, v := range values {
		v = s.warp(v)
		if v < s.low {
			s.low = v
		}
		if v > s.high {
			s.high = v
		}
	}
}

// open gives a constant some room, and reports whether there is anything to draw.
func (s *span) open() bool {
	if s.low > s.high {
		return false
	}
	if size := max(math.Abs(s.low), math.Abs(s.high)); s.high-s.low <= max(1e-14*size, 1e-290) {
		room := 1.0
		if (s.scale == Linear && size > 1e-280) || size > 1e12 {
			room = size / 10
		}
		s.low, s.high = s.low-room, s.high+room
	}
	return true
}

// share is 0 at the low end and 1 at the high end. Far outside, it stops growing.
func (s span) share(v float64) float64 { return min(max((s.warp(v)-s.low)/(s.high-s.low), -1), 2) }

// ticks gives at most about count ticks.
func (s span) ticks(count int) []Tick {
	count = max(count, 2)
	switch {
	case s.scale == Dates && math.Abs(s.low) < 1e12 && math.Abs(s.high) < 1e12:
		return dateTicks(s.low, s.high, count)
	case s.scale == Log && s.high-s.low < 1.5:
		return span{Linear, math.Pow(10, s.low), math.Pow(10, s.high)}.ticks(count)
	}
	every := func(count int) []Tick { return s.ticksEvery(s.allowed(roundStep((s.high - s.low) / float64(count)))) }
	if ticks := every(count); len(ticks) >= 2 {
		return ticks
	}
	// One tick gives no scale.
	return every(2 * count)
}

func (s span) allowed(step float64) float64 {
	if s.scale != Linear {
		return max(step, 1)
	}
	return step
}

// snap widens a vertical span a little, so that its ticks lie a whole number of rows apart, and
// returns them. That also keeps the axis still under small changes of the data.
func (s *span) snap(rows int) []Tick {
	length, count := s.high-s.low, max(min(rows/2, 3+rows/6), 2)
	if s.scale == Dates || (s.scale == Log && length < 1.5) {
		return s.ticks(count)
	}
	step, unit := 0.0, math.Inf(1)
	for _, count := range []int{count, count + count/2, count - count/3} {
		try := s.allowed(roundStep(length / float64(count)))
		if apart := math.Floor(try * float64(rows-1) / length); apart >= 2 && try/apart < 0.95*unit {
			step, unit = try, try/apart
		}
	}
	if unit*float64(rows-1) > 1.3*length {
		return s.ticks(count)
	}
	low, high := math.Round(s.low/unit), math.Round(s.high/unit)
	if low != 0 {
		low -= math.Floor((float64(rows-1) - (high - low)) / 2)
	}
	s.low, s.high = low*unit, (low+float64(rows-1))*unit
	return s.ticksEvery(step)
}

func (s span) ticksEvery(step float64) (ticks []Tick) {
	first := math.Ceil(s.low/step - 1e-9)
	for i := range int((s.high-s.low)/step) + 2 {
		v := (first + float64(i)) * step
		if v > s.high+1e-9*step {
			break
		}
		tick := Tick{v, tickLabel(v, step, max(math.Abs(s.low), math.Abs(s.high)))}
		switch {
		case s.scale == Log:
			tick.At = math.Pow(10, v)
			tick.Label = Number(tick.At)
		case s.scale == Offsets && v == 0:
			tick.Label = "now"
		case s.scale == Offsets && v > 0:
			tick.Label = "+" + tick.Label
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// roundStep is a round step about as large as least.
func roundStep(least float64) float64 { return round.Step(0.85 * least) }

// tickLabel has just the digits that tell ticks a step apart, on an axis that reaches size.
func tickLabel(v, step, size float64) string {
	place := int(math.Floor(math.Log10(step) + 1e-9))
	switch {
	case v == 0:
		return "0"
	case size < 1e6 && size >= 1e-3:
		return strconv.FormatFloat(v, 'f', max(-place, 0), 64)
	}
	return round.Scientific(v, max(0, int(math.Floor(math.Log10(math.Abs(v))+1e-9))-place))
}

// Number writes v to about three digits, in at most eight cells for any usual size. What is not
// finite is a dash.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case v-v != 0:
		return "–"
	case v == 0:
		return "0"
	case size >= 99999.5 || size < 0.000995:
		return round.Scientific(v, 1)
	case size < 0.01:
		return strconv.FormatFloat(v, 'g', 2, 64)
	case size >= 99.95:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

func dateTicks(low, high float64, count int) (ticks []Tick) {
	least := (high - low) / float64(count)
	if least > 365*86400 {
		least *= 0.85
	}
	dates, unit := round.Dates(low, high, least)
	for _, t := range dates {
		layout := [...]string{"05.000", "15:04:05", "15:04", "Jan 2", "2006-01", "2006"}[unit]
		if unit < round.Day && t.UnixMilli()%86400_000 == 0 {
			layout = "Jan 2"
		}
		ticks = append(ticks, Tick{float64(t.UnixMilli()) / 1000, t.Format(layout)})
	}
	return ticks
}
