package datasets

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

const (
	// paceSample is the most gaps of a channel that are looked at.
	paceSample = 1 << 14
	// A value that comes within onTime usual gaps of the last has no lost one before it.
	onTime = 1.5
	// A grid may leave a hole before one in jitterHoles values that are on time, and one in anyHoles of all.
	jitterHoles, anyHoles = 100, 8
)

// ownNeighbours yields the stamp of each of a channel's first values with that of its next.
func ownNeighbours(d *Dataset, channel int) iter.Seq2[float64, float64] {
	return func(yield func(from, to float64) bool) {
		left := paceSample
		for i, r := range d.Records {
			previous := -1
			for row := range d.Rows(i) {
				if math.IsNaN(r.Values[row*len(d.Channels)+channel]) {
					continue
				}
				if previous >= 0 {
					if left--; left < 0 || !yield(r.Time(previous), r.Time(row)) {
						return
					}
				}
				previous = row
			}
		}
	}
}

// pace is the median of a number of gaps between one channel's own values.
type pace struct {
	channel, gaps int
	gap           float64
}

// paces yields the pace of each channel that has one.
func paces(d *Dataset) iter.Seq[pace] {
	return func(yield func(pace) bool) {
		var gaps []float64
		for channel := range d.Channels {
			gaps = gaps[:0]
			for from, to := range ownNeighbours(d, channel) {
				gaps = append(gaps, to-from)
			}
			if len(gaps) > 0 && !yield(pace{channel, len(gaps), median(gaps)}) {
				return
			}
		}
	}
}

// takeTurns is true where there are several channels, and all are slower than the rows.
func takeTurns(d *Dataset, rowGap float64) bool {
	slower := 0
	for p := range paces(d) {
		if slower++; p.gap <= onTime*rowGap {
			return false
		}
	}
	return slower > 1
}

// gridStep is the shortest round step at which the channel of middle pace leaves few holes.
func gridStep(d *Dataset, rowGap Span) Span {
	all := slices.SortedStableFunc(paces(d), func(a, b pace) int { return cmp.Compare(a.gap, b.gap) })
	if len(all) == 0 {
		return rowGap
	}
	// A channel with hardly any values must not thin out the others.
	most := slices.MaxFunc(all, func(a, b pace) int { return a.gaps - b.gaps }).gaps
	all = slices.DeleteFunc(all, func(p pace) bool { return 20*p.gaps < most })
	p := all[len(all)/2]
	step := Span{roundAbove((1-jitter)*p.gap, d.Clock.Dates), rowGap.unit}
	for step.size < 10*p.gap && leavesHoles(d, p, step) {
		step.size = roundAbove(step.size, d.Clock.Dates)
	}
	return step
}

func leavesHoles(d *Dataset, p pace, step Span) bool {
	open, origin := findSchedule(d, step, roundUp(step)), gridOrigin(d.Records[0].Time(0), step)
	place := func(t float64) float64 { return origin + gridSlot(t, origin, step.size)*step.size }
	moves, holes, jittered := 0, 0, 0
	for from, to := range ownNeighbours(d, p.channel) {
		steps := math.Round((place(to) - place(from)) / step.size)
		if open != nil {
			steps = float64(open.steps(place(from), place(to)))
		}
		if steps > 0 {
			moves++
		}
		if steps > 1 {
			if holes++; to-from < onTime*p.gap {
				jittered++
			}
		}
	}
	return jitterHoles*jittered > moves || anyHoles*holes > max(moves, anyHoles)
}

// roundUp gives the function that moves a stamp to the next multiple of a step.
func roundUp(step Span) func(float64) float64 {
	return func(t float64) float64 { return gridSlot(t, 0, step.size) * step.size }
}

// roundAbove is the least round step above a size: for dates a whole part of a minute, an hour or
// a day, or whole days.
func roundAbove(size float64, dates bool) float64 {
	if dates && size >= 1 {
		for _, u := range [...]struct{ unit, whole float64 }{{1, minute}, {minute, hour}, {hour, day}} {
			for n := u.unit; n <= u.whole; n += u.unit {
				if n > size && whole(u.whole/n) {
					return n
				}
			}
		}
		return math.Ceil(size*1.05/day) * day
	}
	decade := math.Pow(10, math.Floor(math.Log10(size)))
	for _, n := range [...]float64{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10} {
		if round := tidy(n * decade); round > size {
			return round
		}
	}
	return tidy(12 * decade)
}
