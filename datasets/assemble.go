package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"siglab/datasets/limit"
)

// frame is a table with its roles settled.
type frame struct {
	rows   int
	times  []float64
	groups grouping
	// values holds a column for each channel, or one column whose rows go to the channels in slots.
	values [][]float64
	slots  grouping
}

// assemble builds the records, oldest first. Rows of one time become one, where the last value of
// each channel holds. It returns the record of each group, or -1.
func (r *tabular) assemble(f frame) ([]int, error) {
	d, counted := r.d, f.times == nil
	if counted && f.slots.codes != nil { // The nth value of each channel belongs to step n.
		both := f.groups.within(f.slots)
		seen := make([]float64, both.size())
		f.times = make([]float64, f.rows)
		for row, code := range both.codes {
			f.times[row] = seen[code]
			seen[code]++
		}
	}
	a, width := arrange(f.rows, f.times, f.groups), len(d.Channels)
	total := len(a.rows) - a.repeats
	if total == 0 {
		return nil, errors.New("no row has a time; name another column with --time, or none")
	}
	if err := limit.Shape(total, width); err != nil {
		return nil, err
	}
	values, times := missing(total*width), []float64(nil)
	if f.times != nil {
		times = make([]float64, total)
	}
	recordOf, out, clashes, firstClash := make([]int, f.groups.size()), 0, 0, 0
	for group := range recordOf {
		rows, start := a.rows[a.starts[group]:a.starts[group+1]], out
		for i, row := range rows {
			if times == nil || i == 0 || f.times[row] != f.times[rows[i-1]] {
				if out++; times != nil {
					times[out-1] = f.times[row]
				}
			}
			cells, clash := values[(out-1)*width+int(f.slots.of(int(row))):], false
			for channel, column := range f.values {
				if v := column[row]; !math.IsNaN(v) {
					clash = clash || cells[channel] != v && !math.IsNaN(cells[channel])
					cells[channel] = v
				}
			}
			if clash {
				if clashes++; clashes == 1 {
					firstClash = int(row) / (f.rows / r.Rows) // A row of the table may be several of the frame.
				}
			}
		}
		if recordOf[group] = -1; len(rows) == 0 {
			continue
		}
		record := Record{ID: strconv.Itoa(group), Values: values[start*width : out*width : out*width]}
		if f.groups.names != nil {
			record.ID = f.groups.names[group]
		}
		if !counted {
			record.Times = times[start:out:out]
		}
		recordOf[group], d.Records = len(d.Records), append(d.Records, record)
	}
	if 5*clashes > f.rows && clashes > 2 && min(a.forth, a.back) > 0 {
		return nil, fmt.Errorf("%s has the time of another row but other values, as do %d more; name the column that groups the rows with --id, or give --time none", r.Place(firstClash), clashes-1)
	}
	r.noteOrder(f, a, clashes, firstClash)
	return recordOf, nil
}

func (r *tabular) noteOrder(f frame, a arrangement, clashes, firstClash int) {
	d := r.d
	if untimed := f.rows - len(a.rows); untimed > 0 {
		d.note("Left out, as they have no time: %s, from %s on.", count(untimed, "row"), r.Place(slices.IndexFunc(f.times, math.IsNaN)))
	}
	if a.back > 0 && a.forth == 0 {
		d.note("The newest row came first, so the order is reversed.")
	} else if a.back > 0 && f.slots.codes == nil {
		d.note("The rows are sorted by time.")
	}
	if clashes > 0 {
		d.note("A time is repeated with other values on %s, such as %s. The last value of each time is kept; --id names a column that tells them apart.", count(clashes, "row"), r.Place(firstClash))
	} else if a.repeats > 0 && f.slots.codes == nil {
		d.note("Merged into the row of the same time: %s.", count(a.repeats, "repeated row"))
	}
}
