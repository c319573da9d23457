package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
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

// roundStep is the least of 1, 2 or 5 times a power of ten that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	factors := []float64{1, 2, 5, 10, 20}
	at, _ := slices.BinarySearch(factors, least/power)
	return factors[at] * power
}

func (a Axis) roundTicks(s span, least float64) (ticks []plot.Tick) {
	step := roundStep(least)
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
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(0, size-place), 64), "e")
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// dateTicks lie on the calendar's round dates, at least so many seconds apart.
// The first also gives the part of the date that the others leave out.
func dateTicks(s span, least float64) (ticks []plot.Tick) {
	const hour, day, month = 3600, 86400, 30 * 86400
	low := time.Unix(int64(s.low), 0).UTC()
	add := func(t time.Time, layout, context string) {
		if at := float64(t.UnixMilli()) / 1000; s.holds(at) {
			if len(ticks) == 0 || t.Format(context) != low.Format(context) {
				layout, low = layout+context, t
			} else if context != "" {
				// A blank second line keeps the first lines level.
				layout += "\n "
			}
			ticks = append(ticks, plot.Tick{Value: at, Label: t.Format(layout)})
		}
	}
	steps := []float64{.001, .01, .1, .5, 1, 5, 15, 30, 60, 300, 900, 1800, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 4 * day, 7 * day, 14 * day}
	if at, _ := slices.BinarySearch(steps, least); at < len(steps) {
		step, layout, context := steps[at], "15:04", "\n2 Jan 2006"
		switch {
		case step >= day:
			layout, context = "2 Jan", "\n2006"
		case step < 1:
			layout += ":05.000"
		case step < 60:
			layout += ":05"
		}
		for n := math.Ceil(s.low / step); n*step <= s.high; n++ {
			add(time.UnixMilli(int64(math.Round(n*step*1000))).UTC(), layout, context)
		}
		return ticks
	}
	months, layout, context := 12*int(roundStep(max(1, least/(365*day)))), "2006", ""
	for _, fewer := range []int{6, 3, 2, 1} {
		if float64(fewer*month) >= least {
			months, layout, context = fewer, "Jan", "\n2006"
		}
	}
	year := low.Year() - low.Year()%max(1, months/12)
	for t := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC); float64(t.Unix()) <= s.high; t = t.AddDate(0, months, 0) {
		add(t, layout, context)
	}
	return ticks
}
