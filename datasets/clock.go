package datasets

import (
	"fmt"
	"math"
	"time"

	"siglab/datasets/stamp"
)

// Clock says what the time stamps of a dataset mean.
type Clock struct {
	// Dates is true where stamps are seconds since 1970 in UTC, and false where they are plain numbers.
	Dates bool
	// Precision is the finest unit that the dates state.
	Precision stamp.Precision
	// UTC is true where the file gave zones. Other dates are read as they stand on the wall.
	UTC bool
	// Every is the step, where the file states it or Regular has found it.
	Every Span
	// MonthEnd is true where calendar steps fall on the last day of their month.
	MonthEnd bool
	// Weekdays is true where no step falls on a weekend.
	Weekdays bool
	// open is nil unless steps skip closed days or hours.
	open *schedule
}

// date turns a stamp into a time, to the microsecond that a float64 holds.
func date(t float64) time.Time {
	seconds := math.Floor(t)
	return time.Unix(int64(seconds), int64(math.Round((t-seconds)*1e6))*1000).UTC()
}

// Format writes a stamp in ISO 8601 at the data's own precision, or as the number.
func (c Clock) Format(t float64) string {
	if !c.Dates {
		return plain(t)
	}
	text := date(t).Format(c.Precision.Layout())
	if c.UTC && c.Precision <= stamp.Second {
		text += "Z"
	}
	return text
}

// Step is the time from one row of a regular series to the next.
func (c Clock) Step() Span {
	switch {
	case c.Every != Span{}:
		return c.Every
	case c.Dates:
		return Span{day, inSeconds}
	}
	return Span{1, inPlain}
}

// After is the stamp that lies a number of steps after t, or before it where steps is negative.
// Month ends stay month ends, and closed days and hours are skipped.
func (c Clock) After(t float64, steps int) float64 {
	step := c.Step()
	switch {
	case steps == 0:
		return t
	case step.unit == inMonths:
		return c.afterMonths(t, steps*int(step.size))
	case c.open != nil:
		return c.open.after(t, steps)
	}
	after := t + float64(float64(steps)*step.size)
	if c.Dates || whole(after) {
		return after
	}
	return tidy(after)
}

func (c Clock) afterMonths(t float64, months int) float64 {
	year, month, dayOfMonth := date(t).Date()
	last := time.Date(year, month+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	after, inwards := float64(last.Unix()), -1.0
	if !c.MonthEnd {
		if c.Weekdays {
			dayOfMonth, inwards = 1, 1
		}
		after -= float64(max(0, last.Day()-dayOfMonth)) * day
	}
	for c.Weekdays && weekend(after) {
		after += inwards * day
	}
	return after + timeOfDay(t)
}

// Steps is the number of whole steps in a span. A plain number counts steps on a clock of dates,
// and the clock's own units on any other.
func (c Clock) Steps(s Span) (int, error) {
	steps := s.seconds() / c.Step().seconds()
	switch {
	case s.unit != inPlain && !c.Dates:
		return 0, fmt.Errorf("%s needs dates, and this data's time is a plain number; give a plain number", s)
	case s.unit == inPlain && c.Dates:
		steps = s.size
	case c.open != nil && s.seconds() >= week:
		steps = s.seconds() / week * float64(len(c.open.open))
	case c.open != nil && s.seconds() >= day:
		steps = s.seconds() / day * float64(c.open.longestDay())
	}
	return int(min(steps+1e-9, math.MaxInt32)), nil
}

// Period is the season that the dates imply, in steps: a day, a week or a year. It is 0 if none.
func (c Clock) Period() int {
	step, steps := c.Step(), 0.0
	switch {
	case !c.Dates:
	case step.unit == inMonths:
		steps = 12 / step.size
	case c.open != nil:
		steps = float64(c.open.period())
	case step.size < day:
		steps = tidy(day / step.size)
	case step.size == day:
		steps = 7
	case whole(step.size / week):
		steps = 52 * week / step.size
	}
	if steps < 2 || !whole(steps) {
		return 0
	}
	return int(steps)
}

// firstMonday is 5 January 1970.
const firstMonday = 4 * day

func timeOfDay(t float64) float64 { return t - math.Floor(t/day)*day }

func weekend(t float64) bool {
	weekday := date(t).Weekday()
	return weekday == time.Saturday || weekday == time.Sunday
}

// keeping is the clock with a schedule, which may be nil.
func (c Clock) keeping(s *schedule) Clock {
	c.open, c.Weekdays = s, s != nil && s.days[5]+s.days[6] == 0
	return c
}

func monthNumber(t float64) int {
	year, month, _ := date(t).Date()
	return 12*year + int(month) - 1
}

// daysLeft counts the days of t's month that come after it.
func daysLeft(t float64) int {
	year, month, dayOfMonth := date(t).Date()
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day() - dayOfMonth
}
