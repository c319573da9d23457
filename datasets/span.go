package datasets

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	week   = 7 * day
	// meanMonth is a twelfth of the Gregorian year.
	meanMonth = 365.2425 * day / 12
)

type spanUnit uint8

const (
	inPlain spanUnit = iota
	inSeconds
	inMonths
)

// Span is a stretch of time: a plain number, a duration, or a number of calendar months.
// The zero value stands for auto.
type Span struct {
	size float64
	unit spanUnit
}

// spanNames lists the units from the largest down. The first name is the one that is written.
var spanNames = [...]struct {
	names string
	Span
}{
	{"y yr year years", Span{12, inMonths}},
	{"q quarter quarters", Span{3, inMonths}},
	{"mo month months", Span{1, inMonths}},
	{"w wk week weeks", Span{week, inSeconds}},
	{"d day days", Span{day, inSeconds}},
	{"h hr hour hours", Span{hour, inSeconds}},
	{"min mins minute minutes", Span{minute, inSeconds}},
	{"s sec second seconds", Span{1, inSeconds}},
	{"ms millisecond milliseconds", Span{0.001, inSeconds}},
}

// ParseSpan reads "auto", a plain number such as "5", a duration such as "15min", "2h", "1d" or
// "1w", or a calendar span such as "1mo", "1q" or "1y".
func ParseSpan(text string) (Span, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	if lower == "" || lower == "auto" {
		return Span{}, nil
	}
	digits := strings.TrimRight(lower, "abcdefghijklmnopqrstuvwxyz")
	name := lower[len(digits):]
	size, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if digits == "" {
		size, err = 1, nil
	}
	if err == nil && size >= 1e-300 && size < 1e18 {
		if name == "" {
			return Span{size, inPlain}, nil
		}
		for _, u := range spanNames {
			if s := (Span{tidy(size * u.size), u.unit}); among(name, u.names) && s.fitsCalendar() {
				return s, nil
			}
		}
	}
	return Span{}, fmt.Errorf("%q is not a span; write a positive number, or one such as 30s, 15min, 2h, 1d, 1w, 1mo, 1q or 1y", text)
}

// fitsCalendar is true from a microsecond to a thousand years, and for whole months only.
func (s Span) fitsCalendar() bool {
	return s.seconds() >= 1e-6 && s.seconds() <= 12_000*meanMonth && (s.unit != inMonths || whole(s.size))
}

// String writes the span so that ParseSpan reads it back.
func (s Span) String() string {
	if s == (Span{}) {
		return "auto"
	}
	for _, u := range spanNames {
		if n := tidy(s.size / u.size); u.unit == s.unit && (whole(n) || u.size == 1 && n > 1 || u.size < 1) {
			name, _, _ := strings.Cut(u.names, " ")
			return plain(n) + name
		}
	}
	return plain(s.size)
}

// MarshalText is String, for saved settings and models.
func (s Span) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is ParseSpan.
func (s *Span) UnmarshalText(text []byte) (err error) {
	*s, err = ParseSpan(string(text))
	return err
}

// seconds is the span's mean length, or its number where it is plain.
func (s Span) seconds() float64 {
	if s.unit == inMonths {
		return s.size * meanMonth
	}
	return s.size
}

// tidy drops the last bits that sums of decimals leave: 0.30000000000000004 becomes 0.3.
func tidy(v float64) float64 { return significant(v, 15) }

func significant(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return v
}

func whole(v float64) bool { return v == math.Trunc(v) }

// plain writes a number so that it reads back exactly, with an exponent only at the extremes.
func plain(v float64) string { return string(appendPlain(nil, v)) }

func appendPlain(text []byte, v float64) []byte {
	if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(text, v, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'f', -1, 64)
}

// among reports whether word is one of the words of a list with spaces between them.
func among(word, list string) bool {
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
