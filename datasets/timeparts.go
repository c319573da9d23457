package datasets

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/stamp"
)

// partUnit is what one column of a date counts.
type partUnit uint8

const (
	inYears partUnit = iota
	inQuarters
	inMonthsOfYear
	inWeeks
	inDays
	inDaysOfYear
)

type part struct {
	*field
	unit partUnit
}

// calendarParts finds a year and the columns that divide it, by their names.
func calendarParts(fields []*field) (parts []part) {
	add := func(unit partUnit, names string) bool {
		f := firstOf(fields, func(f *field) bool { return among(f.key, names) && (f.Numbers == nil || f.whole()) })
		if f != nil {
			parts = append(parts, part{f, unit})
		}
		return f != nil
	}
	if !add(inYears, "year yr yyyy yy jahr año année") {
		return nil
	}
	if _, high, _ := extent(parts[0].Numbers, 0, 0); high < 1000 && parts[0].key != "yy" {
		return nil // Year 1, year 2 and so on are no dates.
	}
	if add(inMonthsOfYear, "month mo mon mm mnth monat mes mois") {
		if add(inDays, "day dy dd da tag dia día jour day_of_month") && parts[2].Numbers == nil {
			return parts[:2] // Names of weekdays.
		}
	} else {
		_ = add(inDaysOfYear, "doy day_of_year dayofyear yday jday day") || add(inWeeks, "week wk") || add(inQuarters, "quarter qtr q")
	}
	return parts
}

// number reads a part: a number, the name of a month, or one such as Q1 or M01.
func (p part) number(row int) float64 {
	if p.Numbers != nil {
		return p.Numbers[row]
	}
	if month := stamp.MonthNumber(p.Text(row)); month > 0 && p.unit == inMonthsOfYear {
		return float64(month)
	}
	if n, err := strconv.Atoi(strings.TrimLeft(p.Text(row), "QqMmWw")); err == nil {
		return float64(n)
	}
	return math.NaN()
}

// fromParts joins a year and its divisions into dates.
func (r *tabular) fromParts(parts []part) (timeline, error) {
	c := stamp.Column{Times: make([]float64, r.Rows), Precision: stamp.Day}
	if last := parts[len(parts)-1].unit; last <= inMonthsOfYear {
		c.Precision = stamp.Month
	}
rows:
	for row := range c.Times {
		year, month, dayOfMonth, later := 0, 1, 1, 0.0
		for _, p := range parts {
			v := p.number(row)
			if math.IsNaN(v) && p.Text(row) == "" {
				c.Times[row] = v
				continue rows
			}
			n, most := int(v), [...]float64{9999, 4, 12, 53, 31, 366}[p.unit]
			switch p.unit {
			case inYears:
				if year = n; n < 100 {
					year = 1950 + (n+50)%100
				}
			case inQuarters:
				month = 3*n - 2
			case inMonthsOfYear:
				month = n
			case inWeeks:
				january, _ := stamp.Midnight(year, 1, 1)
				later = float64(stamp.WeekStart(year, n).Unix()) - january
			case inDays:
				dayOfMonth = n
			case inDaysOfYear:
				later = (v - 1) * day
			}
			midnight, ok := stamp.Midnight(year, month, dayOfMonth)
			if !ok || !whole(v) || v > most || v < 1 && p.unit != inYears {
				return timeline{}, r.CellError(p.Column, row, "does not fit the calendar; mend it, or name the time with --time")
			}
			c.Times[row] = midnight + later
		}
	}
	line := datedLine(c)
	for _, p := range parts {
		line.fields = append(line.fields, p.field)
	}
	return line, nil
}

// withTimeOfDay adds to whole days the time that other columns hold. Unless they were named, it
// does so only where a day has several rows or a column is called the time.
func (r *tabular) withTimeOfDay(line timeline, others []*field, named bool) (timeline, error) {
	if line.clock.Precision > stamp.Day || !line.clock.Dates || slices.ContainsFunc(line.times, func(t float64) bool { return timeOfDay(t) > 0 }) {
		return line, nil
	}
	others = allOf(others, func(f *field) bool { return !slices.Contains(line.fields, f) })
	repeats := named
	for row := 1; row < r.Rows && !repeats; row++ {
		repeats = line.times[row] == line.times[row-1]
	}
	add := func(f *field, seconds func(row int) float64) {
		line.fields, line.clock.Precision = append(line.fields, f), min(line.clock.Precision, stamp.Second)
		for row := range line.times {
			line.times[row] += seconds(row)
			if t := line.times[row]; !whole(t) && !math.IsNaN(t) {
				line.clock.Precision = min(line.clock.Precision, stamp.PrecisionOf(t))
			}
		}
	}
	clocks := allOf(others, func(f *field) bool {
		return r.holds(f, func(text string) bool { start, _, _ := strings.Cut(text, " - "); return isTimeOfDay(start) }) &&
			(repeats || among(f.key, sureTimeNames))
	})
	if len(clocks) > 0 {
		seconds, err := r.secondsOfDay(clocks[0])
		if err == nil {
			add(clocks[0], func(row int) float64 { return seconds[row] })
		}
		return line, err
	}
	for i, names := range []string{"hour hr hh time hhmm hour_ending stunde hora", "minute min mn mm", "second sec ss"} {
		f := firstOf(others, func(f *field) bool { return f.Numbers != nil && (named || among(f.key, names) && f.whole()) })
		if f == nil || !repeats || r.trust(f) != nil {
			break
		}
		low, high, _ := extent(f.Numbers, math.NaN(), math.NaN())
		if i == 0 && low >= 0 && high >= 100 && high <= 240000 {
			scale := 100.0 // hhmm, or else hhmmss
			if high > 2400 {
				scale = 1
			}
			if slices.ContainsFunc(f.Numbers, func(v float64) bool { return int(v*scale)%100 >= 60 || int(v*scale)/100%100 >= 60 }) {
				break
			}
			add(f, func(row int) float64 {
				v := f.Numbers[row] * scale
				return math.Floor(v/1e4)*hour + math.Mod(math.Floor(v/100), 100)*minute + math.Mod(v, 100)
			})
			break
		}
		if low < 0 || high > [...]float64{24, 60, 60}[i] {
			break
		}
		add(f, func(row int) float64 { return f.Numbers[row] * [...]float64{hour, minute, 1}[i] })
		others = allOf(others, func(g *field) bool { return g != f })
	}
	return line, nil
}
