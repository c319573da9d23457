package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"siglab/internal/round"
)

// Scale is how an axis labels its values.
type Scale uint8

const (
	// Numbers has round ticks.
	Numbers Scale = iota
	// Whole has no ticks between the whole numbers.
	Whole
	// Dates are seconds since 1970 in UTC.
	Dates
	// Powers are exponents of ten.
	Powers
	// Shares run from 0 to 1, and read as percentages.
	Shares
)

// Axis is one side of a panel.
type Axis struct {
	Name  string
	Scale Scale
	// Zero makes the axis reach 0. A vertical one that passes 0 has a line there.
	Zero bool
	// Names, where given, label the values 0, 1, 2 and so on, and the axis covers just those.
	Names []string
}

func finite(v float64) bool { return math.Abs(v) < 1e300 }

// span is the stretch that an axis covers.
type span struct{ low, high float64 }

func (s span) holds(v float64) bool { return v >= s.low && v <= s.high }

func (s span) widened(share float64) span {
	room := share * (s.high - s.low)
	return span{s.low - room, s.high + room}
}

// within is the span of those values that lie in s.
func (s span) within(lists [][]float64) span {
	found := span{math.Inf(1), math.Inf(-1)}
	for _, values := range lists {
		for _, v := range values {
			if s.holds(v) {
				found = span{min(found.low, v), max(found.high, v)}
			}
		}
	}
	return found
}

// sortedSample has a few thousand of the finite values.
func sortedSample(lists ...[]float64) (sample []float64) {
	for _, values := range lists {
		for i := 0; i < len(values); i += 1 + len(values)/2000 {
			if finite(values[i]) {
				sample = append(sample, values[i])
			}
		}
	}
	slices.Sort(sample)
	return sample
}

// cover is the span of all the lists, unless some values are wild: over ten times the width of the
// bulk away from it. The bulk is 96% of the observed values, and the median of every list.
func (a Axis) cover(lists, observed [][]float64) span {
	switch {
	case a.Names != nil:
		return span{-0.5, float64(len(a.Names)) - 0.5}
	case a.Scale == Shares:
		return span{0, 1}.widened(0.04)
	}
	s := span{-1e300, 1e300}.within(lists)
	if sample := sortedSample(observed...); len(sample) >= 8 {
		trim := 1 + len(sample)/50
		bulk := span{sample[trim], sample[len(sample)-1-trim]}
		// Where nearly all values are one number, as with rainfall, the rest are the signal.
		varies := bulk.high > bulk.low
		for _, values := range lists {
			if sample := sortedSample(values); len(sample) > 0 {
				bulk = span{min(bulk.low, sample[len(sample)/2]), max(bulk.high, sample[len(sample)/2])}
			}
		}
		if far := bulk.widened(10); varies && !(far.holds(s.low) && far.holds(s.high)) {
			s = bulk.widened(1).within(lists)
		}
	}
	if a.Scale == Powers {
		s = span{math.Floor(s.low), math.Ceil(s.high)}
	}
	fromZero := a.Zero && s.low >= 0
	if a.Zero || s.low > s.high {
		s = span{min(s.low, 0), max(s.high, 0)}
	}
	// What differs only by rounding is a constant, and is given some room.
	if size := max(math.Abs(s.low), math.Abs(s.high)); s.high-s.low <= max(1e-14*size, 1e-290) {
		room := 1.0
		if a.Scale == Numbers && size > 1e-280 || size > 1e12 {
			room = size / 10
		}
		s = span{s.low - room, s.high + room}
	}
	covered := s.widened(0.04)
	if fromZero {
		covered.low = 0
	}
	return covered
}

// ticks has about one tick for each apart points of length, and fewer where labels side by side would touch.
func (a Axis) ticks(s span, length, apart vg.Length, sideBySide bool) (ticks plot.ConstantTicks) {
	// With five strides, even a step rounded up 2.5 times leaves two ticks.
	for count := max(5, int(length/apart)); count >= 1; count-- {
		least := (s.high - s.low) / float64(count)
		if a.Scale == Dates {
			ticks = dateTicks(s, least)
		} else {
			ticks = a.roundTicks(s, least)
		}
		widest := vg.Length(0)
		for _, tick := range ticks {
			widest = max(widest, small().Width(tick.Label)+8)
		}
		if !sideBySide || len(ticks) < 2 || widest < length*vg.Length((ticks[1].Value-ticks[0].Value)/(s.high-s.low)) {
			break
		}
	}
	return ticks
}

func (a Axis) roundTicks(s span, least float64) (ticks []plot.Tick) {
	step := round.Step(least)
	if a.Scale == Whole || a.Scale == Powers {
		step = max(step, 1)
	}
	for i := 0.0; ; i++ {
		v := (math.Ceil(s.low/step) + i) * step
		if v > s.high {
			return ticks
		}
		label := Rounded(v, step)
		switch a.Scale {
		case Powers:
			label = Rounded(math.Pow(10, v), math.Pow(10, v))
		case Shares:
			label = Rounded(100*v, 100*step) + "%"
		}
		ticks = append(ticks, plot.Tick{Value: v, Label: label})
	}
}

// Rounded writes v down to the decimal place of grain, with an exponent where that saves many zeros.
func Rounded(v, grain float64) string {
	place := int(math.Floor(math.Log10(grain) + 1e-9))
	if math.Abs(v) < math.Pow10(place)/2 {
		return "0"
	}
	size := int(math.Floor(math.Log10(math.Abs(v)) + 1e-9))
	if size >= -4 && place < 5 {
		text := strconv.FormatFloat(v, 'f', max(0, -place), 64)
		whole, _, _ := strings.Cut(text, ".")
		for at := len(whole) - 3; size >= 4 && at > 0 && text[at-1] != '-'; at -= 3 {
			text = text[:at] + "," + text[at:]
		}
		return text
	}
	return round.Scientific(v, max(0, size-place))
}

// dateTicks lie on the calendar's round dates, at least so many seconds apart.
// The first also gives the part of the date that the others leave out.
func dateTicks(s span, least float64) (ticks []plot.Tick) {
	dates, unit := round.Dates(s.low, s.high, least)
	layout := [...]string{"15:04:05.000", "15:04:05", "15:04", "2 Jan", "Jan", "2006"}[unit]
	context := [...]string{"\n2 Jan 2006", "\n2 Jan 2006", "\n2 Jan 2006", "\n2006", "\n2006", ""}[unit]
	for i, t := range dates {
		second := t.Format(context)
		// A blank second line keeps the first lines level.
		if i > 0 && second != "" && second == dates[i-1].Format(context) {
			second = "\n "
		}
		ticks = append(ticks, plot.Tick{Value: float64(t.UnixMilli()) / 1000, Label: t.Format(layout) + second})
	}
	return ticks
}
