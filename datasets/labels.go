package datasets

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"siglab/datasets/cell"
)

// guessLabel takes a column that is called a label and keeps one value in each group. Where labelled
// paths were asked for, the only column that keeps one value will do.
func (r *tabular) guessLabel(groups grouping) {
	kind := cmp.Or(r.o.Kind, r.d.Kind)
	if r.o.Label != "" || groups.codes == nil || groups.size() < 2 && kind != Labelled {
		return
	}
	steady := allOf(r.fields, func(f *field) bool {
		named := among(f.key, labelNames)
		return (!f.settled && (named || kind == Labelled) || named && f.why == whyEmpty) && r.changeOfLabel(f, groups) < 0
	})
	f := firstOf(steady, func(f *field) bool { return among(f.key, labelNames) })
	if f == nil && len(steady) == 1 {
		f = steady[0]
	}
	switch {
	case f == nil || f.why == whyEmpty && kind != Labelled:
	case kind == Paths || kind == Series:
		f.take(RoleIgnored, "a label")
	default:
		r.label = f
		f.take(RoleLabel, "it keeps one value on each path")
		r.d.note("The labels are taken from %.40q; --label names another column, or none.", f.Name)
	}
}

// likelyClasses lists the text columns left out that keep one of a few recurring values on each group.
func (r *tabular) likelyClasses(groups grouping) []*field {
	return allOf(r.fields, func(f *field) bool {
		if r.label != nil || r.o.Label != "" || groups.size() < 4 || f.why != whyText || r.changeOfLabel(f, groups) >= 0 {
			return false
		}
		g, few := r.fewWords(f)
		return few && 2*g.size() <= groups.size()
	})
}

// changeOfLabel is the first row whose cell differs from an earlier one of its group, or -1.
func (r *tabular) changeOfLabel(f *field, groups grouping) int {
	seen := make([]string, groups.size())
	for row := range r.Rows {
		first := &seen[groups.of(row)]
		if text := f.Text(row); *first == "" {
			*first = text
		} else if text != *first && text != "" {
			return row
		}
	}
	return -1
}

// readLabels labels each record from the cells of its group, which may be empty on all rows but one.
func (r *tabular) readLabels(groups grouping, recordOf []int) error {
	if row := r.changeOfLabel(r.label, groups); row >= 0 {
		return r.CellError(r.label.Column, row, fmt.Sprintf("differs from the label above it on path %.40q; a path has one label", groups.names[groups.of(row)]))
	}
	for row := range r.Rows {
		if i := recordOf[groups.of(row)]; i >= 0 && r.d.Records[i].Label == "" {
			r.setLabel(&r.d.Records[i], row)
		}
	}
	return r.label.Err
}

func (r *tabular) setLabel(record *Record, row int) {
	r.d.Kind = Labelled
	f := r.label
	record.Label, record.Number = cell.Clean(f.Text(row)), math.NaN()
	if f.Numbers != nil && f.Forms&cell.Truth == 0 {
		record.Number = f.Numbers[row]
		if _, stray := slices.BinarySearch(f.Strays, row); math.IsNaN(record.Number) && !stray {
			record.Label = ""
		}
	} else if among(strings.ToLower(record.Label), "? na n/a nan null") || strings.EqualFold(record.Label, r.o.Missing) && r.o.Missing != none {
		record.Label = ""
	}
}
