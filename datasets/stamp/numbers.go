package stamp

import "math"

// Code is a way to write a date as one number.
type Code struct {
	// Name completes "is read as".
	Name      string
	low, high float64
	precision Precision
	decode    func(v float64) (float64, bool)
}

// Years is the code of whole years.
func Years() Code {
	return Code{"years", 1000, 3000, Year, func(v float64) (float64, bool) { return packed(v*1e10 + 101e6) }}
}

// Digits lists the codes that run the parts of a date together.
func Digits() []Code {
	scaled := func(scale, add float64) func(float64) (float64, bool) {
		return func(v float64) (float64, bool) {
			t, ok := packed(v*scale + add)
			return t, ok && v == math.Trunc(v)
		}
	}
	return []Code{
		{"dates in the form yyyymm", 1700e2, 2200e2, Month, scaled(1e8, 1e6)},
		{"dates in the form yyyymmdd", 1700e4, 2200e4, Day, scaled(1e6, 0)},
		{"dates in the form yyyymmddhh", 1900e6, 2100e6, Second, scaled(1e4, 0)},
		{"dates in the form yyyymmddhhmm", 1900e8, 2100e8, Second, scaled(1e2, 0)},
		{"dates in the form yyyymmddhhmmss", 1900e10, 2100e10, Second, scaled(1, 0)},
	}
}

// Epochs lists the codes that count from 1970. They cover 1980 to 2096, so none overlaps another.
func Epochs() []Code {
	var codes []Code
	for i, unit := range [...]string{"seconds", "milliseconds", "microseconds", "nanoseconds"} {
		per := math.Pow(1000, float64(i))
		codes = append(codes, Code{unit + " since 1970", 3.15e8 * per, 4e9 * per, Second, func(v float64) (float64, bool) { return v / per, true }})
	}
	return codes
}

// Serials is the code of spreadsheets, from 1927 to 2099.
func Serials() Code {
	return Code{"a spreadsheet's day numbers", 1e4, 73e3, Day, func(v float64) (float64, bool) { return FromSerial(v), true }}
}

// FromSerial turns a spreadsheet's count of days into a stamp.
func FromSerial(days float64) float64 {
	seconds := (days - 25569) * secondsPerDay
	if math.Abs(seconds-math.Round(seconds)) < 0.0009 {
		return math.Round(seconds)
	}
	return math.Round(seconds*1000) / 1000
}

// packed reads yyyymmddhhmmss.
func packed(v float64) (float64, bool) {
	n := int(v)
	hours, minutes, seconds := n/1e4%100, n/100%100, n%100
	midnight, ok := Midnight(n/1e10, n/1e8%100, n/1e6%100)
	return midnight + float64(3600*hours+60*minutes+seconds), ok && hours <= 24 && minutes < 60 && seconds < 60
}

// Read decodes a column, if every value that is not NaN fits the code.
func (c Code) Read(values []float64) (Column, bool) {
	for _, v := range values {
		if v < c.low || v >= c.high || c.precision == Year && v != math.Trunc(v) && !math.IsNaN(v) {
			return Column{}, false
		}
	}
	column := Column{Times: make([]float64, len(values)), Precision: c.precision}
	for row, v := range values {
		t, ok := v, true
		if !math.IsNaN(v) {
			if t, ok = c.decode(v); !ok {
				return Column{}, false
			}
			if p := PrecisionOf(t); p < Day {
				column.Precision = min(column.Precision, p)
			}
		}
		column.Times[row] = t
	}
	return column, true
}
