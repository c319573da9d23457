package datasets

import (
	"strconv"
	"time"
)

// Clock says what the time stamps of a dataset mean.
type Clock struct {
	// Dates is true where stamps are seconds since 1970 in UTC, and false where they are plain numbers.
	Dates bool
}

// Format writes a stamp in ISO 8601, or as the number.
func (c Clock) Format(t float64) string {
	if c.Dates {
		return time.Unix(int64(t), 0).UTC().Format("2006-01-02T15:04:05")
	}
	return strconv.FormatFloat(t, 'f', -1, 64)
}
