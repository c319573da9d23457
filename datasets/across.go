package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/cell"
	"siglab/datasets/stamp"
	"siglab/datasets/table"
)

// readAcross reads a table whose time runs along its rows, if it is one.
func (r *tabular) readAcross(ids []*field) (done bool, err error) {
	open := r.open()
	if year, parts := seasonColumns(open); r.o.Time == "" && year != nil {
		return true, r.readSeasons(year, parts, ids)
	}
	if r.o.Time == "" {
		if steps, line, err := r.datedColumns(open); err != nil {
			return true, err
		} else if steps != nil {
			return true, r.readRows(steps, line, ids, "the columns are named by dates")
		}
	}
	if r.o.Time == "" && slices.ContainsFunc(open, func(f *field) bool {
		return among(f.key, sureTimeNames+" step year") || r.holds(f, stamp.IsDate) || r.holds(f, isTimeOfDay)
	}) {
		return false, nil
	}
	return r.guessRows(open, ids)
}

// seasonColumns finds a column of years beside one for each month or quarter.
func seasonColumns(fields []*field) (year *field, parts []*field) {
	months, quarters := make([]*field, 12), make([]*field, 4)
	for _, f := range fields {
		if m := stamp.MonthNumber(f.key); m > 0 && months[m-1] == nil {
			months[m-1] = f
		} else if n := strings.TrimLeft(f.key, "qtr_"); among(n, "1 2 3 4") && f.key[0] == 'q' {
			quarters[n[0]-'1'] = f
		} else if year == nil && f.Numbers != nil && f.Missing == 0 {
			if _, ok := stamp.Years().Read(f.Numbers); ok && (f == fields[0] || among(f.key, "year yr jahr")) {
				year = f
			}
		}
	}
	for _, parts := range [][]*field{months, quarters} {
		if !slices.Contains(parts, nil) {
			return year, parts
		}
	}
	return nil, nil
}

// readSeasons reads one row a year as one series of months or quarters.
func (r *tabular) readSeasons(year *field, parts, ids []*field) error {
	if err := r.checkValues(parts); err != nil {
		return err
	}
	year.take(RoleTime, "it holds years")
	for _, f := range parts {
		f.take(RoleChannel, "it holds one part of each year")
	}
	groups := r.groupsOfAll(ids)
	if r.o.ID == "" {
		c := r.guessGroups(timeline{times: year.Numbers}, grouping{})
		for _, f := range c.fields {
			f.take(RoleID, c.why)
		}
		groups = c.grouping
	}
	r.ignoreRest("no part of the year")
	f := frame{rows: r.Rows * len(parts), values: make([][]float64, 1), groups: grouping{names: groups.names}}
	for row, y := range year.Numbers {
		for i, p := range parts {
			t, _ := stamp.Midnight(int(y), 1+i*12/len(parts), 1)
			f.times, f.values[0] = append(f.times, t), append(f.values[0], p.Numbers[row])
			f.groups.codes = append(f.groups.codes, groups.of(row))
		}
	}
	r.d.Channels, r.d.Clock = []string{"value"}, Clock{Dates: true, Precision: stamp.Month}
	r.d.note("Each row is a year, so the columns %.40q to %.40q are read as one series; --time %.40q keeps them as channels.", parts[0].Name, parts[len(parts)-1].Name, year.Name)
	_, err := r.assemble(f)
	r.trimRecords()
	return err
}

// datedColumns finds columns that are named by dates or years, oldest first.
func (r *tabular) datedColumns(fields []*field) ([]*field, timeline, error) {
	steps := allOf(fields, func(f *field) bool { return stamp.IsDate(f.Name) })
	var c stamp.Column
	if len(steps) >= 3 {
		var err error
		c, err = stamp.Read(r.ctx, len(steps), func(i int) string { return steps[i].Name }, r.o.DateOrder)
		if bad, ok := errors.AsType[*stamp.CellError](err); ok {
			err = fmt.Errorf("the header's %.40q %s", steps[bad.Row].Name, bad.Reason)
		}
		if err != nil {
			return nil, timeline{}, err
		}
	} else {
		steps = allOf(fields, func(f *field) bool { v := labelNumber(f.key); return v >= 1700 && v < 2200 && len(f.key) == 4 })
		years := make([]float64, len(steps))
		for i, f := range steps {
			years[i] = labelNumber(f.key)
		}
		var ok bool
		if c, ok = stamp.Years().Read(years); !ok || len(steps) < 3 || len(fields)-len(steps) > 8 {
			return nil, timeline{}, nil
		}
	}
	a := arrange(len(steps), c.Times, grouping{})
	if a.repeats > 0 {
		return nil, timeline{}, errors.New("the header names one date twice; keep one column for each date")
	}
	line, sorted := datedLine(c), make([]*field, len(steps))
	line.times = make([]float64, len(steps))
	for i, from := range a.rows {
		sorted[i], line.times[i] = steps[from], c.Times[from]
	}
	return sorted, line, nil
}

// guessRows reads one path a row where a flag asks for it, or where the columns have no names of
// their own and the values run more smoothly along the rows than down the columns.
func (r *tabular) guessRows(open, ids []*field) (bool, error) {
	steps := allOf(open, func(f *field) bool { return f.Numbers != nil })
	if len(steps) < 2 || r.Rows < 2 && r.o.Kind == AutoKind {
		return false, nil
	}
	own := ids
	if id := firstOf(open, isIDName); r.o.ID == "" && id != nil {
		own, steps = []*field{id}, allOf(steps, func(f *field) bool { return f != id })
	}
	if own != nil && r.groupsOfAll(own).size() < r.Rows {
		return false, nil
	}
	if steps[0] == r.fields[0] && r.isCounter(steps[0]) {
		steps = steps[1:]
	}
	label := r.label
	if r.o.Label == "" {
		label = r.rowLabel(allOf(open, func(f *field) bool { return !slices.Contains(own, f) }), steps)
		steps = allOf(steps, func(f *field) bool { return f != label })
	}
	// Steps are the columns whose names differ only in a number.
	stem := func(f *field) string { return strings.TrimRight(f.key, "0123456789_") }
	if len(steps) < 2 {
		return false, nil
	}
	last := stem(steps[len(steps)/2])
	numbered := allOf(steps, func(f *field) bool { return stem(f) == last && (f.unnamed || f.key != last) })
	asked := r.label != nil || r.o.Kind == Labelled || r.o.Kind == Paths && len(numbered) >= shortestRowPath
	why := "that was asked for"
	inOrder := len(numbered) >= max(2, len(steps)-8) && 2*len(numbered) > len(steps)
	if inOrder {
		steps = numbered
	} else if !asked {
		return false, nil
	}
	if asked && own == nil && r.runsDown(label, inOrder && len(steps) >= shortestRowPath) {
		return false, nil
	}
	// A label alone does not make columns with names of their own the steps of a path.
	asked = asked && (inOrder || r.o.Kind != AutoKind)
	if !asked {
		words := firstOf(open, func(f *field) bool { return f.Numbers == nil && f != label })
		if words != nil && own == nil && r.groupsOfAll([]*field{words}).size() < r.Rows || len(steps) < 4 || r.o.Kind == Series && words == nil && own == nil {
			return false, nil
		}
		switch along, down := r.roughness(steps); {
		case inOrder && label != nil && !label.unnamed && among(label.key, labelNames):
			why = "each has a label"
		case among(last, "t time step") || own != nil && len(steps) >= shortestRowPath && !steps[0].unnamed && last == "":
			why = "the columns are named as steps"
		case len(steps) >= shortestRowPath && along < 0.6*down:
			why = "the values run more smoothly along the rows than down the columns"
		case label != nil && len(steps) >= 20 && label == r.fields[0] && label.unnamed && along < 1.5*down:
			why = "the first column holds a few classes"
		default:
			return false, nil
		}
	}
	if label != r.label {
		r.label = label
		label.take(RoleLabel, "it holds a few values that recur")
		r.d.note("The labels are taken from %.40q; --label names another column, or none.", label.Name)
	}
	return true, r.readRows(steps, timeline{}, ids, why)
}

// runsDown is true where groups of rows are the paths that a label belongs to. Columns that look
// like the steps of a path give way only to a column of times.
func (r *tabular) runsDown(label *field, likeSteps bool) bool {
	var lines []timeline
	if r.o.Time == "" {
		lines, _ = r.timelines()
	}
	if lines = lines[:min(len(lines), mostTimelines)]; !likeSteps {
		lines = append(lines, timeline{})
	}
	return r.o.ID == "" && slices.ContainsFunc(lines, func(line timeline) bool {
		c := r.guessGroups(line, grouping{})
		if slices.Contains(c.fields, label) { // What looked like a label is the id, if the time starts again with it.
			return line.times != nil && arrange(r.Rows, line.times, c.grouping).oneWay()
		}
		return c.size() > 1 && (label == nil || r.changeOfLabel(label, c.grouping) < 0)
	})
}

// rowLabel finds the label of one path a row: by its name, or as a first or last column of a few
// recurring words or whole numbers that is unlike the steps.
func (r *tabular) rowLabel(open, steps []*field) *field {
	if f := firstOf(open, func(f *field) bool { return among(f.key, labelNames+" y") }); f != nil || len(steps) == 0 {
		return f
	}
	middle := steps[len(steps)/2]
	_, middleIsFew := r.groupsOf(middle, max(2, min(60, r.Rows/2)))
	for _, f := range []*field{open[0], open[len(open)-1]} {
		g, few := r.groupsOf(f, max(2, min(60, r.Rows/2)))
		if few && g.size() > 1 && f.Missing == 0 && (f.Numbers == nil || f.whole() && (!middle.whole() || !middleIsFew)) {
			return f
		}
	}
	if r.o.Kind == Labelled && open[0].unnamed && open[0].whole() && !middle.whole() {
		return open[0]
	}
	return nil
}

// roughness sums the changes from column to column, and those from row to row.
func (r *tabular) roughness(steps []*field) (along, down float64) {
	for i := 1; i < min(len(steps), 500); i++ {
		for row := 1; row < min(r.Rows, 500); row++ {
			v := steps[i].Numbers[row]
			if a, d := math.Abs(v-steps[i-1].Numbers[row]), math.Abs(v-steps[i].Numbers[row-1]); !math.IsNaN(a + d) {
				along, down = along+a, down+d
			}
		}
	}
	return along, down
}

// readRows makes each row a record of one channel.
func (r *tabular) readRows(steps []*field, line timeline, ids []*field, why string) error {
	for _, f := range steps {
		if err := r.trust(f); err != nil {
			return err
		}
		f.take(RoleChannel, "it is one step of each path")
	}
	// All steps hold one quantity, so they are checked as one column.
	all := &field{Column: &table.Column{Name: "the values", Numbers: make([]float64, r.Rows*len(steps))}}
	for i, f := range steps {
		all.Forms, all.Note = all.Forms|f.Forms, cmp.Or(all.Note, f.Note)
		for row, v := range f.Numbers {
			all.Numbers[row*len(steps)+i] = v
		}
	}
	if err := r.checkValues([]*field{all}); err != nil {
		return err
	}
	if r.o.ID == "" {
		if f := firstOf(r.open(), func(f *field) bool {
			return (f.Numbers == nil || isIDName(f)) && r.groupsOfAll([]*field{f}).size() == r.Rows
		}); f != nil {
			f.take(RoleID, "it differs on every row")
			ids = []*field{f}
		}
	}
	r.ignoreRest("no step of a path")
	d := r.d
	d.Channels, d.Clock, d.Notes = unnamedChannels(1), line.clock, append(d.Notes, line.notes...)
	d.note("Each row is read as one record, because %s; --kind and --time settle it.", why)
	for row := range r.Rows {
		record := Record{ID: strconv.Itoa(row), Values: all.Numbers[row*len(steps):][:len(steps)], Times: line.times}
		for i, f := range ids {
			if i == 0 {
				record.ID = cell.Clean(f.Text(row))
			} else {
				record.ID += "/" + cell.Clean(f.Text(row))
			}
		}
		if r.label != nil {
			r.setLabel(&record, row)
		}
		d.Records = append(d.Records, record)
	}
	r.trimRecords()
	return nil
}

func (r *tabular) ignoreRest(why string) {
	for _, f := range r.open() {
		if f.take(RoleIgnored, why); f.Missing == r.Rows {
			f.why = whyEmpty
		}
	}
}

// trimRecords cuts off the empty cells that pad records of one channel to the table's width.
func (r *tabular) trimRecords() {
	d := r.d
	for i := range d.Records {
		record := &d.Records[i]
		from, to := 0, len(record.Values)
		for to > 0 && math.IsNaN(record.Values[to-1]) {
			to--
		}
		if record.Times != nil {
			for from < to && math.IsNaN(record.Values[from]) {
				from++
			}
			record.Times = record.Times[from:to:to]
		}
		record.Values = record.Values[from:to:to]
	}
	before := len(d.Records)
	if d.Records = slices.DeleteFunc(d.Records, func(r Record) bool { return len(r.Values) == 0 }); len(d.Records) < before {
		d.note("Left out, as they hold no value: %s.", count(before-len(d.Records), "record"))
	}
}
