package datasets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"siglab/datasets/archive"
	"siglab/datasets/limit"
	"siglab/datasets/stamp"
)

func readArchive(ctx context.Context, r io.Reader, o Options) (*Dataset, error) {
	f, err := archive.Read(ctx, r, o.Missing, o.DateOrder)
	if err != nil {
		return nil, err
	}
	d := &Dataset{Kind: Paths, Horizon: f.Horizon, Notes: f.Notes, Channels: unnamedChannels(len(f.Cases[0].Channels))}
	d.Clock = Clock{Dates: f.Dates, Precision: f.Precision, UTC: f.UTC}
	switch {
	case f.Forecasting:
		d.Kind = Series
		if err := d.setFrequency(f); err != nil {
			return nil, err
		}
	case f.Classes:
		d.Kind, d.Task = Labelled, Classes
	case f.Numbers:
		d.Kind, d.Task = Labelled, Numbers
	}
	uneven, repeats, total := 0, 0, 0
	for i, c := range f.Cases {
		record := Record{ID: cmp.Or(c.ID, strconv.Itoa(i)), Label: c.Label, Number: labelNumber(c.Label)}
		rows := len(slices.MaxFunc(c.Channels, func(a, b []float64) int { return len(a) - len(b) }))
		if c.Times != nil {
			record.Times = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Times...))))
			rows = len(record.Times)
		}
		if rows == 0 {
			return nil, fmt.Errorf("line %d has no values", c.Line)
		}
		total += rows
		if err := limit.Shape(total, len(d.Channels)); err != nil {
			return nil, err
		}
		record.Values = missing(rows * len(d.Channels))
		for channel, values := range c.Channels {
			for row, v := range values {
				if c.Times != nil {
					row, _ = slices.BinarySearch(record.Times, c.Times[channel][row])
				}
				at := &record.Values[row*len(d.Channels)+channel]
				if !math.IsNaN(*at) {
					repeats++
				}
				*at = v
			}
		}
		if slices.ContainsFunc(c.Channels, func(values []float64) bool { return len(values) < rows }) {
			uneven++
		}
		if f.Forecasting && d.Clock.Dates {
			record.Times = make([]float64, rows)
			for row := range record.Times {
				record.Times[row] = d.Clock.After(c.Start, row)
			}
		}
		d.Records, f.Cases[i] = append(d.Records, record), archive.Case{}
	}
	if uneven > 0 {
		d.note("The channels differ in length in %s; the shorter ones have missing values.", count(uneven, "case"))
	}
	if repeats > 0 {
		d.note("A time is repeated for %s. The last value of each time is kept.", count(repeats, "value"))
	}
	return d, nil
}

// setFrequency gives a .tsf file its clock. Dates need both a start and a frequency.
func (d *Dataset) setFrequency(f *archive.File) (err error) {
	if !f.Dates || f.Step == "" {
		d.Clock = Clock{}
		d.note("The file does not give both a start and a frequency, so its time counts steps.")
		return nil
	}
	if d.Clock.Every, err = ParseSpan(f.Step); err != nil {
		return err
	}
	d.Clock.Precision, d.Clock.MonthEnd = stamp.Day, d.Clock.Every.unit == inMonths
	if d.Clock.Every.unit == inSeconds {
		d.Clock.Precision = stamp.PrecisionOf(d.Clock.Every.size)
	}
	for _, c := range f.Cases {
		d.Clock.Precision = min(d.Clock.Precision, stamp.PrecisionOf(c.Start))
		d.Clock.MonthEnd = d.Clock.MonthEnd && daysLeft(c.Start) == 0
	}
	return nil
}
