package datasets

import (
	"iter"
	"math"
	"slices"
)

const (
	// jitter is how far a gap may be from a whole number of steps, as a share of itself. It covers
	// a logger that is a little late, and a day of 23 or 25 hours.
	jitter = 0.1
	// weekendSlack is how far a weekend and a holiday can move a monthly date.
	weekendSlack = 4
)

// neighbours yields each stamp of a dataset with the one after it.
func neighbours(d *Dataset) iter.Seq2[float64, float64] {
	return func(yield func(from, to float64) bool) {
		for i, r := range d.Records {
			for row := range d.Rows(i) - 1 {
				if !yield(r.Time(row), r.Time(row+1)) {
					return
				}
			}
		}
	}
}

// cadence finds the clock that a series keeps. Where it keeps none, even is false and the clock's
// step is the median gap.
func cadence(d *Dataset) (c Clock, even bool) {
	c = d.Clock
	gap := medianGap(d)
	if gap == 0 {
		c.Every = c.Step()
		return c, true
	}
	if c.Dates && gap >= 25*day {
		if monthly, ok := monthlyClock(d, gap); ok {
			return monthly, true
		}
	}
	c.Every = Span{gap, inPlain}
	if c.Dates {
		c.Every.unit = inSeconds
	}
	if c.Dates && gap > day+hour && gap < week-hour && keepsStep(d, day, jitter/2) { // A few days of each week.
		if open := findSchedule(d, Span{day, inSeconds}, unmoved); open != nil && len(open.open) > 1 && len(open.open) < 5 {
			c.Every.size = day
			return c.keeping(open), true
		}
	}
	slack := jitter
	if c.Dates && gap == week {
		slack = 2.5 / 7 // Holidays move a weekly date by a day or two.
	}
	if !keepsStep(d, gap, slack) || takeTurns(d, gap) {
		return c, false
	}
	return c.keeping(findSchedule(d, c.Every, unmoved)), true
}

func unmoved(t float64) float64 { return t }

// keepsStep is true where each gap is a whole number of steps, within a share of itself.
func keepsStep(d *Dataset, step, slack float64) bool {
	for from, to := range neighbours(d) {
		if steps := (to - from) / step; math.Abs(steps-math.Round(steps)) > slack*math.Round(steps) {
			return false
		}
	}
	return true
}

// medianGap is the lower median of the gaps, cleared of rounding error, or 0 where there are none.
func medianGap(d *Dataset) float64 {
	var gap, largest float64
	total, same := 0, 0
	for from, to := range neighbours(d) {
		if total++; total == 1 {
			gap = to - from
		}
		if to-from == gap {
			same++
		}
		largest = max(largest, math.Abs(from), math.Abs(to))
	}
	if total == 0 {
		return 0
	}
	if 2*same <= total {
		// An odd stride samples a long clock without falling in with its rhythm.
		stride, seen := total>>17|1, 0
		var gaps []float64
		for from, to := range neighbours(d) {
			if seen++; seen%stride == 0 {
				gaps = append(gaps, to-from)
			}
		}
		gap = median(gaps)
	}
	if whole(gap) {
		return gap
	}
	return significant(gap, min(max(int(15+math.Log10(gap/largest)), 1), 12))
}

// median sorts values and returns the lower middle one.
func median[T int | float64](values []T) T {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// monthlyClock tests for steps of whole months: each record keeps about one day of the month.
func monthlyClock(d *Dataset, gap float64) (Clock, bool) {
	months := int(math.Round(gap / meanMonth))
	ends, nearEnds, nearStarts, sameDay, weekdays := true, true, true, true, true
	for from, to := range neighbours(d) {
		apart, dayFrom, dayTo := monthNumber(to)-monthNumber(from), date(from).Day(), date(to).Day()
		if apart == 0 || apart%months != 0 || max(dayFrom-dayTo, dayTo-dayFrom) > 2*weekendSlack {
			return Clock{}, false
		}
		left := max(daysLeft(from), daysLeft(to))
		ends, nearEnds = ends && left == 0, nearEnds && left <= weekendSlack
		nearStarts = nearStarts && max(dayFrom, dayTo) <= 1+weekendSlack
		sameDay, weekdays = sameDay && dayFrom == dayTo, weekdays && !weekend(from) && !weekend(to)
	}
	c := d.Clock
	c.Every, c.MonthEnd = Span{float64(months), inMonths}, ends || nearEnds && !sameDay
	c.Weekdays = weekdays && !ends && !sameDay && (nearEnds || nearStarts)
	// Every four or every 52 weeks drifts through the calendar.
	return c, sameDay || ends || !everyGapIs(d, gap)
}

func everyGapIs(d *Dataset, gap float64) bool {
	for from, to := range neighbours(d) {
		if to-from != gap {
			return false
		}
	}
	return true
}

func (d *Dataset) row(record, row int) []float64 {
	return d.Records[record].Values[row*len(d.Channels):][:len(d.Channels)]
}

func allMissing(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) })
}
