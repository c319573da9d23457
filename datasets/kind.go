package datasets

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// likelyKind guesses how records without labels are cut into cases, and gives the reason.
func likelyKind(d *Dataset) (Kind, string) {
	lengths := make([]int, len(d.Records))
	for i := range lengths {
		lengths[i] = d.Rows(i)
	}
	groups, length := len(lengths), median(lengths)
	switch {
	case groups == 1:
		return Series, ""
	case d.Clock.Dates:
		return Series, "they have dates"
	case length >= 50 && (groups <= 30 || length >= 20*groups):
		return Series, "they are few and long"
	}
	return Paths, "they are short for their number"
}

// settleKind gives d the kind that was asked for, or else the one that its format implies, or a guess.
func settleKind(d *Dataset, o Options) error {
	d.Kind = cmp.Or(o.Kind, d.Kind)
	if d.Kind == AutoKind {
		var why string
		if d.Kind, why = likelyKind(d); why != "" {
			d.note("The %d groups of rows are taken as %s, because %s; --kind settles it.", len(d.Records), d.Kind, why)
		}
	}
	if d.Kind == Labelled {
		return settleTask(d, o.Task)
	}
	d.Task = AutoTask
	for i := range d.Records {
		d.Records[i].Label, d.Records[i].Number = "", 0
	}
	return nil
}

// likelyTask takes labels for classes where they are words, or a few whole numbers that recur.
// It expects each Number to be its label's value, or NaN.
func likelyTask(d *Dataset) Task {
	distinct, known, fractions := map[float64]bool{}, 0, false
	for _, r := range d.Records {
		if r.Label == "" {
			continue
		}
		if math.IsNaN(r.Number) {
			return Classes
		}
		distinct[r.Number], fractions, known = true, fractions || !whole(r.Number), known+1
	}
	if fractions || len(distinct) > 60 || len(distinct) > max(2, known/2) {
		return Numbers
	}
	return Classes
}

func settleTask(d *Dataset, asked Task) error {
	if d.Task = cmp.Or(asked, d.Task); d.Task == AutoTask {
		d.Task = likelyTask(d)
		d.note("The labels are taken as %s; --task settles it.", [...]string{Classes: "classes", Numbers: "numbers"}[d.Task])
	}
	for i := range d.Records {
		r := &d.Records[i]
		if d.Task == Classes {
			r.Number = 0
		} else if r.Label == "" {
			r.Number = math.NaN()
		} else if math.IsNaN(r.Number) {
			return fmt.Errorf("the label %.40q of path %.40q is not a number; mend it, or give --task classes", r.Label, r.ID)
		}
	}
	return nil
}

// unnamedChannels gives x1, x2 and so on.
func unnamedChannels(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}
