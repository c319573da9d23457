package datasets

import (
	"fmt"
	"math"
	"slices"
	"time"

	"siglab/datasets/limit"
	"siglab/datasets/stamp"
)

// A grid of over gridFloor values may have at most gridGrowth times the rows that were read.
const gridFloor, gridGrowth = 2_000_000, 20

// Regular gives the series with its rows one step apart. An absent step becomes a row of NaN, and
// closed days and hours are left out. An uneven clock, or one that is not of the step asked for,
// goes on a grid whose rows hold the last value up to their stamp. Records that need no change
// share their memory with d.
func Regular(d *Dataset, step Span) (*Dataset, error) {
	clock, even := cadence(d)
	if !even && (step == Span{} || step.unit == inPlain && clock.Dates) {
		clock.Every = gridStep(d, clock.Every)
	}
	switch {
	case step == Span{}:
	case step.unit != inPlain && !clock.Dates:
		return nil, fmt.Errorf("--step %s needs dates, and the time of %s is a plain number; give a plain number, or name the dates with --time", step, d.Name)
	case step.unit == inPlain && clock.Dates:
		if step = (Span{step.size * clock.Every.size, clock.Every.unit}); !step.fitsCalendar() {
			return nil, fmt.Errorf("--step does not fit the %s step of %s; give a span such as 1h, 1d or 1mo", clock.Every, d.Name)
		}
	}
	if step != (Span{}) && (step != clock.Every || !even) {
		clock, even = gridClock(d, step), false
	} else if !even {
		clock = gridClock(d, clock.Every)
	}
	out := *d
	out.Clock, out.Records, out.Notes = clock, slices.Clone(d.Records), slices.Clone(d.Notes)

	plans, rows := make([]placement, len(d.Records)), 0.0
	for i := range plans {
		switch {
		case even:
			plans[i] = placeSteps(d, i, clock, unmoved)
		case clock.open != nil:
			plans[i] = placeSteps(d, i, clock, roundUp(clock.Every))
		default:
			plans[i] = placeOnGrid(d, i, clock)
		}
		rows += plans[i].rows
	}
	if values := rows * float64(len(d.Channels)); !(values <= limit.Values) || values > gridFloor && rows > gridGrowth*float64(d.TotalRows()) {
		return nil, fmt.Errorf("a step of %s would turn the %d rows of %s into %.3g; give a longer --step, or --time none to count rows", clock.Every, d.TotalRows(), d.Name, rows)
	}
	empty, dropped := 0, 0
	for i, p := range plans {
		if p.slots != nil {
			e, gone := p.apply(d, i, clock, &out.Records[i])
			empty, dropped = empty+e, dropped+gone
		}
	}
	if !even {
		out.note("The rows are put on a grid of %s, where each step holds the last value up to its time; --step sets another.", clock.Every)
	}
	if clock.open != nil {
		out.note("%s", clock.open.describe())
	}
	if dropped > 0 && clock.open.perDay == 1 {
		out.note("Left out as holidays: %s.", count(dropped, "empty row"))
	}
	if empty > 0 {
		out.note("Absent, and so missing: %s of %s.", count(empty, "step"), clock.Every)
	}
	return &out, nil
}

// gridClock is the clock of a grid.
func gridClock(d *Dataset, step Span) Clock {
	c := d.Clock.keeping(findSchedule(d, step, roundUp(step)))
	c.Every = step
	c.MonthEnd = step.unit == inMonths && c.Precision >= stamp.Day
	switch {
	case step.unit == inMonths && step.size < 12:
		c.Precision = min(c.Precision, stamp.Month)
	case step.unit == inSeconds:
		c.Precision = min(c.Precision, stamp.PrecisionOf(step.size))
	}
	return c
}

// placement says where the rows of one record go.
type placement struct {
	// slots holds the new row of each old one, or -1 to drop it. It is nil where nothing moves.
	slots []float64
	rows  float64
	// onGrid is true where stamps are counted from origin, and false where rows keep their own.
	onGrid bool
	origin float64
	// place gives the stamp that a row keeps.
	place func(float64) float64
}

// placeSteps places the rows of a record that keeps the clock once place has moved its stamps.
func placeSteps(d *Dataset, record int, c Clock, place func(float64) float64) placement {
	r, n := d.Records[record], d.Rows(record)
	var slots []float64
	slot, previous := -1.0, -1
	for row := range n {
		steps, t := 1.0, r.Time(row)
		drop := c.open != nil && allMissing(d.row(record, row)) && (previous >= 0 || row < n-1)
		switch {
		case drop || previous < 0:
		case c.open != nil:
			steps = float64(c.open.steps(place(r.Time(previous)), place(t)))
		case c.Every.unit == inMonths:
			steps = float64(monthNumber(t)-monthNumber(r.Time(previous))) / c.Every.size
		default:
			steps = math.Round((t - r.Time(previous)) / c.Every.size)
		}
		if (steps != 1 || drop || place(t) != t) && slots == nil {
			slots = make([]float64, row, n)
			for i := range slots {
				slots[i] = float64(i)
			}
		}
		if drop {
			slots = append(slots, -1)
			continue
		}
		slot, previous = slot+steps, row
		if slots != nil {
			slots = append(slots, slot)
		}
	}
	return placement{slots: slots, rows: slot + 1, place: place}
}

// placeOnGrid gives each row the first grid stamp that is not before it.
func placeOnGrid(d *Dataset, record int, c Clock) placement {
	r, size := d.Records[record], c.Every.size
	p := placement{slots: make([]float64, d.Rows(record)), onGrid: true, origin: gridOrigin(r.Time(0), c.Every), place: unmoved}
	slot := func(t float64) float64 { return gridSlot(t, p.origin, size) }
	if c.Every.unit == inMonths {
		period := func(t float64) float64 {
			if !c.MonthEnd {
				t -= 1e-3 // Midnight on the first closes the month before.
			}
			return math.Floor(float64(monthNumber(t)) / size)
		}
		first := period(r.Time(0))
		p.origin = float64(time.Date(0, time.Month((first+1)*size+1), 1, 0, 0, 0, 0, time.UTC).Unix())
		if c.MonthEnd {
			p.origin -= day
		}
		slot = func(t float64) float64 { return period(t) - first }
	}
	for row := range p.slots {
		p.slots[row] = max(0, slot(r.Time(row)))
	}
	p.rows = p.slots[len(p.slots)-1] + 1
	return p
}

// gridOrigin starts a grid at the first stamp or, where there are dates, at the next round time.
func gridOrigin(first float64, step Span) float64 {
	if step.unit != inSeconds {
		return first
	}
	return roundUp(Span{min(step.size, day), inSeconds})(first)
}

// gridSlot counts steps from origin to the first grid stamp that is not before t. A stamp that
// rounding put a hair after a grid point still belongs to it.
func gridSlot(t, origin, size float64) float64 {
	return math.Ceil((t-origin)/size - min(1e-9+math.Abs(t)*4e-16/size, 0.01))
}

// apply builds the record, and counts the new rows that stay empty and the old ones dropped.
func (p placement) apply(d *Dataset, record int, c Clock, out *Record) (empty, dropped int) {
	r, width := d.Records[record], len(d.Channels)
	out.Values, out.Times = missing(int(p.rows)*width), missing(int(p.rows))
	for row, slot := range p.slots {
		if slot < 0 {
			dropped++
			continue
		}
		out.Times[int(slot)] = p.place(r.Time(row))
		for channel, v := range d.row(record, row) {
			if !math.IsNaN(v) {
				out.Values[int(slot)*width+channel] = v
			}
		}
	}
	known := 0
	for row, t := range out.Times {
		if math.IsNaN(t) {
			empty++
		} else {
			known = row
		}
		if p.onGrid {
			out.Times[row] = c.After(p.origin, row)
		} else {
			out.Times[row] = c.After(out.Times[known], row-known)
		}
	}
	return empty, dropped
}

// missing returns n missing values.
func missing(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }
