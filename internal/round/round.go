// Package round finds the round numbers and dates that label an axis, and spells exponents briefly.
package round

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Step is the least of 1, 2 or 5 times a power of ten that is no less than least.
func Step(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	factors := []float64{1, 2, 5, 10, 20}
	at, _ := slices.BinarySearch(factors, least/power)
	return factors[at] * power
}

// Scientific writes v like 1.5e-7. With −1 decimals it has just those that read back exactly.
func Scientific(v float64, decimals int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', decimals, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// Unit is the finest part of a date in which some round dates differ.
type Unit uint8

// The units.
const (
	Millisecond Unit = iota
	Second
	Minute
	Day
	Month
	Year
)

// Dates lists the calendar's round dates from low to high, at least so far apart.
// All three are in seconds, and the first two count from 1970 in UTC.
func Dates(low, high, least float64) (dates []time.Time, unit Unit) {
	const hour, day, month = 3600, 86400, 30 * 86400
	steps := []float64{.001, .01, .1, .5, 1, 5, 15, 30, 60, 300, 900, 1800, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 4 * day, 7 * day, 14 * day}
	if at, _ := slices.BinarySearch(steps, least); at < len(steps) {
		step := steps[at]
		for n := math.Ceil(low / step); n*step <= high; n++ {
			dates = append(dates, time.UnixMilli(int64(math.Round(n*step*1000))).UTC())
		}
		return dates, Unit(slices.IndexFunc([]float64{1, 60, day, month}, func(next float64) bool { return step < next }))
	}
	months, unit := 12*int(Step(max(1, least/(365*day)))), Year
	for _, fewer := range []int{6, 3, 2, 1} {
		if float64(fewer*month) >= least {
			months, unit = fewer, Month
		}
	}
	year := time.Unix(int64(low), 0).UTC().Year()
	for t := time.Date(year-year%max(1, months/12), 1, 1, 0, 0, 0, 0, time.UTC); float64(t.Unix()) <= high; t = t.AddDate(0, months, 0) {
		if float64(t.Unix()) >= low {
			dates = append(dates, t)
		}
	}
	return dates, unit
}
