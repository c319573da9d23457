package stamp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"siglab/datasets/cell"
	"siglab/sigcore/work"
)

// Order says which part comes first in a date of three numbers.
type Order uint8

// The orders. Only the whole column can show that a year of two digits comes first.
const (
	AnyOrder Order = iota
	DayFirst
	MonthFirst
	yearFirst
)

// Column is a column of stamps.
type Column struct {
	// Times are seconds since 1970, or NaN where a cell is missing.
	Times     []float64
	Precision Precision
	// UTC is true where the stamps had zones and were converted.
	UTC   bool
	Notes []string
}

// CellError names the cell that keeps a column from being read.
type CellError struct {
	Row    int
	Reason string
}

func (e *CellError) Error() string { return e.Reason }

const blockRows = 1 << 14

// Read reads the dates that text gives for rows 0..n-1.
func Read(ctx context.Context, n int, text func(row int) string, order Order) (Column, error) {
	var model parsed
	for row := 0; row < n && model.layout == 0; row++ {
		if p, ok := parse(text(row)); ok {
			model = p
		}
	}
	c, dates := Column{Times: make([]float64, n)}, make([]fields, n)
	precisions := make([]Precision, (n+blockRows-1)/blockRows)
	err := work.Each(ctx, len(precisions), func(_, block int) error {
		finest := Year
		for row := block * blockRows; row < min(n, (block+1)*blockRows); row++ {
			switch p, ok := parse(text(row)); {
			case !ok || p.layout == timeOnly:
				if _, form := cell.Number(text(row)); form&cell.Missing == 0 {
					return &CellError{row, "is not a date; mend it, or name another column with --time"}
				}
				c.Times[row] = math.NaN()
			case p.layout != model.layout || p.shortYear != model.shortYear || (p.precision > Day) != (model.precision > Day):
				return &CellError{row, "is not in the layout of the dates above it; write all of them one way"}
			case p.zoned != model.zoned:
				return &CellError{row, "mixes times with and without a zone; give all of them one, or none"}
			default:
				c.Times[row], dates[row], finest = p.seconds, p.fields, min(finest, p.precision)
			}
		}
		precisions[block] = finest
		return nil
	})
	if err != nil {
		return c, err
	}
	c.Precision = slices.Min(append(precisions, Year))
	cal := calendar{dates: dates, seconds: c.Times, shortYear: model.shortYear}
	if model.layout == settled {
		order = MonthFirst
	} else if order == AnyOrder {
		var why string
		if order, why, err = cal.guessOrder(model.mark); err != nil {
			return c, err
		}
		c.Notes = append(c.Notes, fmt.Sprintf("Dates are read with the %s first, %s.", [...]string{DayFirst: "day", MonthFirst: "month", yearFirst: "year"}[order], why))
	}
	if model.zoned {
		c.settleZones(dates)
	}
	if row := cal.resolve(order, c.Times); row >= 0 {
		return c, &CellError{row, "is not a day of the calendar in the order of the other dates; mend it, or give --date-order"}
	}
	if model.shortYear {
		c.Notes = append(c.Notes, fmt.Sprintf("Years have two digits, and the latest is read as %d.", cal.lastYear(order)))
	}
	return c, nil
}

// settleZones converts to UTC, unless every row is at one time of its own day: then the rows are
// days, and their offsets would only make some 23 or 25 hours long.
func (c *Column) settleZones(dates []fields) {
	first := slices.IndexFunc(c.Times, func(t float64) bool { return !math.IsNaN(t) })
	distinct := slices.ContainsFunc(c.Times, func(t float64) bool { return t != c.Times[first] && !math.IsNaN(t) })
	offsets := slices.ContainsFunc(dates, func(f fields) bool { return f.offset != 0 })
	sameDay := false
	for row := 1; row < len(dates) && !distinct; row++ {
		f, g := dates[row-1], dates[row]
		sameDay = sameDay || f.year == g.year && f.a == g.a && f.b == g.b && f.offset != g.offset
	}
	if c.UTC = distinct || !offsets || sameDay; !c.UTC {
		c.Notes = append(c.Notes, "All rows are at the same local time of day, so their zones are dropped.")
	} else if offsets {
		for row, f := range dates {
			c.Times[row] -= 60 * float64(f.offset)
		}
		c.Notes = append(c.Notes, "Times are converted from their zones to UTC.")
	}
}

// calendar holds dates whose order is still open.
type calendar struct {
	dates     []fields
	seconds   []float64
	shortYear bool
}

func (f fields) in(order Order) (year, month, day int) {
	switch order {
	case DayFirst:
		return int(f.year), int(f.b), int(f.a)
	case yearFirst:
		return int(f.a), int(f.b), int(f.year)
	}
	return int(f.year), int(f.a), int(f.b)
}

// lastYear places years of two digits: the longest run of absent ones follows the latest.
func (c calendar) lastYear(order Order) int {
	var present [100]bool
	for row, f := range c.dates {
		if year, _, _ := f.in(order); !math.IsNaN(c.seconds[row]) {
			present[year%100] = true
		}
	}
	last, longest := 0, -1
	for year := range present {
		run := 0
		for present[year] && !present[(year+run+1)%100] {
			run++
		}
		if present[year] && run > longest {
			last, longest = year, run
		}
	}
	if last < 50 {
		return 2000 + last
	}
	return 1900 + last
}

// resolve writes the stamps to dst. It returns the first row that is no real day, or -1.
func (c calendar) resolve(order Order, dst []float64) int {
	last := 0
	if c.shortYear {
		last = c.lastYear(order)
	}
	previous, midnight := fields{year: -1}, 0.0
	for row, f := range c.dates {
		if f != previous && !math.IsNaN(c.seconds[row]) {
			year, month, day := f.in(order)
			if c.shortYear {
				year = last - (last-year)%100
			}
			var ok bool
			if midnight, ok = Midnight(year, month, day); !ok {
				return row
			}
			previous = f
		}
		dst[row] = midnight + c.seconds[row]
	}
	return -1
}

// guessOrder picks the one order that the calendar allows, or else the one that spaces the rows evenly.
func (c calendar) guessOrder(mark byte) (Order, string, error) {
	orders := []Order{DayFirst, MonthFirst}
	if c.shortYear {
		orders = append(orders, yearFirst)
	}
	var readings [yearFirst + 1][]float64
	furthest := -1
	orders = slices.DeleteFunc(orders, func(order Order) bool {
		readings[order] = make([]float64, len(c.dates))
		row := c.resolve(order, readings[order])
		furthest = max(furthest, row)
		readings[order] = slices.DeleteFunc(readings[order], math.IsNaN)
		return row >= 0
	})
	if len(orders) == 0 {
		return 0, "", &CellError{furthest, "is not a day of the calendar in the order of the dates above it; write all of them one way"}
	}
	if len(orders) > 1 && orders[len(orders)-1] == yearFirst {
		// Almost any day passes for a year, so that reading must be the less jumpy one to win.
		jumps := travel(readings[yearFirst])
		if orders = orders[:len(orders)-1]; !slices.ContainsFunc(orders, func(o Order) bool { return travel(readings[o]) <= jumps }) {
			return yearFirst, "as that keeps neighbouring rows closest", nil
		}
	}
	if len(orders) == 1 || slices.Equal(readings[DayFirst], readings[MonthFirst]) {
		return orders[0], "as no other order fits them all", nil
	}
	const settles = "; --date-order settles it"
	switch days, months := evenlySpaced(readings[DayFirst]), evenlySpaced(readings[MonthFirst]); {
	case days && !months:
		return DayFirst, "as only that spaces them evenly" + settles, nil
	case months && !days:
		return MonthFirst, "as only that spaces them evenly" + settles, nil
	case mark == '.':
		return DayFirst, "as is usual with points between their parts" + settles, nil
	}
	row := slices.IndexFunc(c.dates, func(f fields) bool { return f.a != f.b })
	return 0, "", &CellError{row, "could have the day or the month first, and no other date settles it; give --date-order dmy or mdy"}
}

// travel measures how far the stamps jump from row to row, with a turn back counting many times.
func travel(times []float64) float64 {
	var forth, back float64
	for i := 1; i < len(times); i++ {
		forth, back = forth+max(0, times[i]-times[i-1]), back+max(0, times[i-1]-times[i])
	}
	return max(forth, back) + 100*min(forth, back)
}

// evenlySpaced sorts times, and allows for months of unequal length.
func evenlySpaced(times []float64) bool {
	slices.Sort(times)
	times = slices.Compact(times)
	least, most := math.Inf(1), 0.0
	for i := 1; i < len(times); i++ {
		least, most = min(least, times[i]-times[i-1]), max(most, times[i]-times[i-1])
	}
	return len(times) > 3 && most <= 1.25*least
}

// Midnight is the stamp at which a day starts, and whether the calendar has that day.
func Midnight(year, month, day int) (float64, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return float64(t.Unix()), year >= 0 && year <= 9999 && month >= 1 && month <= 12 && t.Day() == day && day <= 31
}

// WeekStart is the Monday of a week of ISO 8601.
func WeekStart(year, week int) time.Time {
	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	return fourth.AddDate(0, 0, 7*(week-1)-(int(fourth.Weekday())+6)%7)
}
