package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"siglab/datasets/stamp"
)

const (
	// A column of numbers with a sureTimeName is the time. One with a maybeTimeName must also rise.
	sureTimeNames  = "t time timestamp time_stamp datetime date_time date ds datum zeit fecha"
	maybeTimeNames = "year yr step timestep time_step time_idx period epoch unix tick frame cycle elapsed " +
		"day days week month hour hours minute minutes second seconds sec secs ms millis t_s t_ms"
	timeWords = "time timestamp date datetime unix epoch"
)

// timeline is one reading of a table's time.
type timeline struct {
	fields []*field
	// times is nil where rows are simply counted.
	times []float64
	clock Clock
	notes []string
	// doubtful is true where only the order of the rows can confirm that this is the time.
	doubtful bool
}

func datedLine(c stamp.Column, fields ...*field) timeline {
	return timeline{fields: fields, times: c.Times, notes: c.Notes, clock: Clock{Dates: true, Precision: c.Precision, UTC: c.UTC}}
}

func (f *field) timeish() bool {
	return among(f.key, sureTimeNames) || slices.ContainsFunc(strings.Split(f.key, "_"), func(w string) bool { return among(w, timeWords) })
}

// holds reports whether most of a text column's first cells pass a test.
func (r *tabular) holds(f *field, test func(string) bool) bool {
	passed, seen := 0, 0
	for row := 0; f.Numbers == nil && row < r.Rows && seen < 50; row++ {
		if text := f.Text(row); len(text) > 3 {
			if seen++; test(text) {
				passed++
			}
		}
	}
	return 2*passed > seen
}

func isTimeOfDay(text string) bool {
	_, ok := stamp.TimeOfDay(text)
	return ok
}

// timelines lists the readings of time that the open columns offer, the likeliest first.
func (r *tabular) timelines() ([]timeline, error) {
	open := r.open()
	dates := allOf(open, func(f *field) bool { return r.holds(f, stamp.IsDate) })
	if len(dates) > 0 {
		line, err := r.datesOf(slices.MaxFunc(dates, func(a, b *field) int { return r.changes(a) - r.changes(b) }))
		if err != nil {
			return nil, err
		}
		line, err = r.withTimeOfDay(line, open, false)
		return []timeline{line}, err
	}
	var lines []timeline
	if parts := calendarParts(open); len(parts) > 1 {
		line, err := r.fromParts(parts)
		if err == nil {
			line, err = r.withTimeOfDay(line, open, false)
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	var doubtful []timeline
	for _, f := range open {
		sure := among(f.key, sureTimeNames) && f.Name != "T"
		switch {
		case r.holds(f, isTimeOfDay):
			line, err := r.timesOfDay(f)
			if line.doubtful = true; err == nil {
				doubtful = append(doubtful, line)
			}
		case f.Numbers == nil:
		case sure || f.timeish() || among(f.key, maybeTimeNames) || f == r.fields[0]:
			line, err := r.numbersOf(f)
			if err == nil && line.clock.Dates {
				line, err = r.withTimeOfDay(line, open, false)
			}
			switch {
			case err != nil && sure:
				return nil, err
			case err != nil:
			case sure && line.clock.Dates:
				lines = slices.Insert(lines, 0, line)
			case sure && (f == r.fields[0] || slices.ContainsFunc(r.fields, isIDName)):
				lines = append(lines, line)
			case line.clock.Dates || f.timeish() || among(f.key, maybeTimeNames):
				line.doubtful = true
				doubtful = append(doubtful, line)
			}
		}
	}
	return append(lines, doubtful...), nil
}

// changes ranks columns of dates: the clock is the one that moves most. 18.01.02 beside a real
// date is its time of day.
func (r *tabular) changes(f *field) int {
	if f.Missing > r.Rows/2 || r.holds(f, isTimeOfDay) && slices.ContainsFunc(r.fields, func(g *field) bool { return r.holds(g, stamp.IsDate) && !r.holds(g, isTimeOfDay) }) {
		return -1
	}
	return f.runs(min(r.Rows, 5000))
}

// namedTimeline reads the columns that --time names.
func (r *tabular) namedTimeline(fields []*field) (line timeline, err error) {
	f := fields[0]
	switch {
	case len(fields) > 1 && r.holds(f, isTimeOfDay) && r.holds(fields[1], stamp.IsDate) && !r.holds(f, stamp.IsDate):
		return r.namedTimeline(append([]*field{fields[1], f}, fields[2:]...))
	case len(fields) == 1 && r.holds(f, isTimeOfDay) && !r.holds(f, stamp.IsDate):
		return r.timesOfDay(f)
	case f.Numbers == nil:
		line, err = r.datesOf(f)
	case len(fields) == 1 || f.Numbers[0] > 9999:
		line, err = r.numbersOf(f)
	default:
		parts := calendarParts(fields)
		if len(parts) < 2 {
			parts = []part{{f, inYears}, {fields[1], inMonthsOfYear}}
			if len(fields) > 2 {
				parts = append(parts, part{fields[2], inDays})
			}
		}
		line, err = r.fromParts(parts)
	}
	if err == nil && len(line.fields) < len(fields) {
		if line, err = r.withTimeOfDay(line, fields, true); err == nil && len(line.fields) < len(fields) {
			err = fmt.Errorf("--time: %s do not make one time; name a date and a time of day, or year, month, day, hour, minute and second in that order", quoted(fields, 6))
		}
	}
	return line, err
}

func (r *tabular) datesOf(f *field) (timeline, error) {
	text := f.Text
	if missing := r.o.Missing; missing != "" {
		text = func(row int) string {
			if strings.EqualFold(f.Text(row), missing) {
				return ""
			}
			return f.Text(row)
		}
	}
	c, err := stamp.Read(r.ctx, r.Rows, text, r.o.DateOrder)
	if bad, ok := errors.AsType[*stamp.CellError](err); ok {
		err = r.CellError(f.Column, bad.Row, bad.Reason)
	}
	return datedLine(c, f), err
}

// numbersOf reads a column of numbers as dates, where its name and all its values fit a code.
func (r *tabular) numbersOf(f *field) (timeline, error) {
	if err := r.trust(f); err != nil {
		return timeline{}, err
	}
	digits, dated := stamp.Digits(), strings.Contains(f.key, "dat") || among(f.key, "ds day fecha")
	var codes []stamp.Code
	switch {
	case dated || among(f.key, "month period yyyymm yearmonth year_month"):
		codes = slices.Concat(digits, stamp.Epochs(), []stamp.Code{stamp.Years(), stamp.Serials()})
	case among(f.key, "year yr jahr"):
		codes = []stamp.Code{stamp.Years()}
	case f.timeish() || f.settled || among(f.key, maybeTimeNames+" ts dt") || f.unnamed && r.Rows >= 10:
		codes = slices.Concat(digits[1:], stamp.Epochs())
	case r.Rows >= 10:
		codes = digits[1:2]
	}
	for _, code := range codes {
		if c, ok := code.Read(f.Numbers); ok {
			c.Notes = []string{fmt.Sprintf("The numbers in %.40q are read as %s.", f.Name, code.Name)}
			return datedLine(c, f), nil
		}
	}
	return timeline{fields: []*field{f}, times: f.Numbers}, nil
}

// timesOfDay reads a clock with no dates as seconds, and carries it over midnight.
func (r *tabular) timesOfDay(f *field) (timeline, error) {
	times, err := r.secondsOfDay(f)
	for row, carried := 1, 0.0; row < len(times); row++ {
		if times[row]+carried < times[row-1]-23*hour+1 {
			carried += day
		}
		times[row] += carried
	}
	note := fmt.Sprintf("The times in %.40q have no date, so they are read as seconds.", f.Name)
	return timeline{fields: []*field{f}, times: times, notes: []string{note}}, err
}

func (r *tabular) secondsOfDay(f *field) ([]float64, error) {
	times := make([]float64, r.Rows)
	for row := range times {
		// A range such as 00:00 - 00:15 counts from its start.
		text, _, _ := strings.Cut(f.Text(row), " - ")
		var ok bool
		if times[row], ok = stamp.TimeOfDay(text); text == "" {
			times[row] = math.NaN()
		} else if !ok {
			return nil, r.CellError(f.Column, row, "is not a time of day; mend it, or name the time with --time")
		}
	}
	return times, nil
}

// dropOtherTimes leaves out the columns that only repeat the time.
func (r *tabular) dropOtherTimes(line timeline) {
	for _, f := range r.open() {
		again := r.holds(f, stamp.IsDate) || r.holds(f, isTimeOfDay)
		if f.Numbers != nil && line.times != nil {
			if again = line.clock.Dates && among(f.key, "year quarter month week day hour") && f.whole(); !again && (f.timeish() && f.key != "t" || f.unnamed && line.clock.Dates) {
				other, _ := r.numbersOf(f)
				again = (other.clock.Dates || !f.unnamed) && movesWith(f.Numbers, line.times) || other.clock.Dates && !f.unnamed
			}
		}
		if again && line.times != nil {
			f.take(RoleIgnored, whyTime)
		}
	}
}

// movesWith is true where two columns nearly always rise and fall together.
func movesWith(a, b []float64) bool {
	against := 0
	for row := 1; row < len(a); row++ {
		if (a[row] > a[row-1]) != (b[row] > b[row-1]) {
			against++
		}
	}
	return len(a) >= 10 && 100*against <= len(a)
}
