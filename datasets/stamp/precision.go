// Package stamp reads dates and times. A whole column gets one layout, and the machine's zone is
// never used.
package stamp

import "math"

const secondsPerDay = 86400

// Precision is the finest unit that stamps state. A finer one compares as smaller.
type Precision int8

// The precisions, with seconds as the zero value.
const (
	Microsecond Precision = iota - 2
	Millisecond
	Second
	Day
	Month
	Year
)

// Layout is the precision's form in ISO 8601, for time.Format.
func (p Precision) Layout() string {
	const full = "2006-01-02T15:04:05.000000"
	return full[:[...]int{26, 23, 19, 10, 7, 4}[min(max(p, Microsecond), Year)-Microsecond]]
}

// PrecisionOf is the coarsest precision, up to a day, that holds a number of seconds.
func PrecisionOf(seconds float64) Precision {
	micro := int64(math.Round((seconds - math.Floor(seconds)) * 1e6))
	switch {
	case micro%1000 != 0:
		return Microsecond
	case micro%1e6 != 0:
		return Millisecond
	case int64(math.Round(seconds))%secondsPerDay != 0:
		return Second
	}
	return Day
}
