package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// cutSeries makes a case of each window.
func (c *cases) cutSeries(s *settings.Settings, use purpose) error {
	src, groups := c.source, c.source.overlapping()
	cuts := src.rowCuts(groups, s.Split, use)
	c.addSeriesTracks(cuts, use)
	var windows [3][]path.Span
	var gapped, incomplete int
	var leftOut []string
	perRecord := len(c.tracks) / len(src.Records)
	for i := range c.tracks {
		t, found := &c.tracks[i], false
		gaps := c.gappedPasts(t, i%perRecord)
		for part := range windows {
			first, last := c.originRows(cuts[i/perRecord], part, use)
			first = max(first, t.xStart+c.shape.Past-1)
			if use != toPredict {
				first = max(first, t.yStart)
			}
			windows[part] = slices.Grow(windows[part], max(0, last-first+1))
			for row := first; row <= last && t.scaleRows > 0; row++ {
				switch {
				case gaps != nil && gaps[row]:
					gapped++
				case gaps != nil && use != toPredict && !c.usableFuture(t, row, part):
					incomplete++
				default:
					found = true
					windows[part] = append(windows[part], path.Span{Path: int32(i), First: int32(row - c.shape.Past + 1), Len: int32(c.shape.Past)})
				}
			}
		}
		if !found {
			leftOut = append(leftOut, c.groupName(i))
		}
	}
	if use == toScore && s.MaxTrain > 0 && len(windows[0]) > s.MaxTrain {
		share := float64(s.MaxTrain) / float64(len(windows[0]))
		windows[0], windows[1] = thin(windows[0], share), thin(windows[1], share)
	}
	c.x, c.train, c.scored = slices.Concat(windows[:]...), len(windows[0]), len(windows[0])+len(windows[1])
	c.y = make([]path.Span, len(c.x))
	for i, x := range c.x {
		row := c.lastRow(i)
		c.y[i] = path.Span{Path: x.Path, First: int32(row), Len: int32(min(c.shape.Steps+1, c.track(i).y.Len()-row))}
	}
	if len(leftOut) > 0 {
		c.note("Left out %s: too few rows with values for a past of %d and a horizon of %d.", some(leftOut), c.shape.Past, c.shape.Steps)
	}
	if gapped > 0 {
		c.note("Left out %d windows whose past has a gap of over %d steps (--max-gap).", gapped, c.shape.MaxGap)
	}
	if incomplete > 0 {
		c.note("Left out %d windows with missing values in their future.", incomplete)
	}
	if counts := c.counts(); (use != toPredict && counts.Train < fewestTraining) || (use != toTrain && counts.Test == 0) {
		return c.tooFewRows(s.Split, use, gapped+incomplete)
	}
	if use == toScore {
		c.assignFolds(groups, perRecord)
		c.describeParts(cuts)
	}
	return nil
}

func (c *cases) tooFewRows(split settings.Split, use purpose, dropped int) error {
	sh, src := c.shape, c.source
	rows, needed := slices.Max(sortedLengths(src.Dataset, src.own)), sh.Past+sh.Steps+fewestTraining-1
	switch {
	case use == toPredict && rows < sh.Past:
		return fmt.Errorf("%s has %d rows, and the model needs the last %d", src.Name, rows, sh.Past)
	case use == toPredict:
		return fmt.Errorf("the last %d rows of %s have a gap of over %d steps; raise --max-gap", sh.Past, src.Name, sh.MaxGap)
	case dropped > 0:
		return fmt.Errorf("%s has too many missing values: %d windows had to be left out, and too few remain; shorten --horizon, or raise --step or --max-gap", src.Name, dropped)
	case use == toScore && src.hasTest && c.train >= fewestTraining:
		return fmt.Errorf("the test file has no new window: it needs %d rows that continue %s, or %d of its own", sh.Steps, src.Name, sh.Past+sh.Steps)
	case use == toScore && (!split.Shares() || (split[2] == 0 && !src.hasTest)):
		return fmt.Errorf("--split leaves too few of the %d rows: training needs %d, and the test %d", rows, needed, sh.Steps)
	case use == toScore:
		if needed = int(math.Ceil(float64(needed) / split[0])); !src.hasTest {
			needed = max(needed, int(math.Ceil(float64(sh.Steps)/split[2])))
		}
	}
	return fmt.Errorf("%s has %d rows, and a past of %d with a horizon of %d needs %d; shorten --past or --horizon", src.Name, rows, sh.Past, sh.Steps, needed)
}

// overlapping groups the first file's series by whether they overlap in time.
func (src *source) overlapping() (groups [][]int) {
	order := make([]int, src.own)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(src.Records[a].Time(0), src.Records[b].Time(0)) })
	end := math.Inf(-1)
	for _, i := range order {
		record := src.Records[i]
		if record.Times == nil || record.Time(0) > end {
			groups = append(groups, nil)
		}
		groups[len(groups)-1], end = append(groups[len(groups)-1], i), max(end, record.Time(src.ownRows(i)-1))
	}
	return groups
}

// rowsBefore counts the rows of a record before a stamp.
func (src *source) rowsBefore(record int, stamp float64) int {
	return sort.Search(src.Rows(record), func(row int) bool { return src.Records[record].Time(row) >= stamp })
}

// ownRows counts the rows of a record that come from the first file.
func (src *source) ownRows(record int) int {
	if end, continued := src.testFrom[record]; continued {
		return src.rowsBefore(record, math.Nextafter(end, math.Inf(1)))
	}
	return src.Rows(record)
}

// rowCuts gives the rows at which each record's training, validation and test parts end.
// The series of a group are cut at the same stamps.
func (src *source) rowCuts(groups [][]int, split settings.Split, use purpose) [][3]int {
	cuts := make([][3]int, len(src.Records))
	for i := range cuts {
		if cuts[i][2] = src.Rows(i); use == toTrain {
			cuts[i][0], cuts[i][1] = cuts[i][2], cuts[i][2]
		}
	}
	if use != toScore {
		return cuts
	}
	for _, group := range groups {
		if len(group) == 1 {
			cuts[group[0]] = cutPoints(split, src.ownRows(group[0]))
			continue
		}
		var stamps []float64
		for _, i := range group {
			stamps = append(stamps, src.Records[i].Times[:src.ownRows(i)]...)
		}
		if slices.Sort(stamps); !split.Shares() {
			stamps = slices.Compact(stamps)
		}
		for part, cut := range cutPoints(split, len(stamps)) {
			for _, i := range group {
				if cuts[i][part] = src.ownRows(i); cut < len(stamps) {
					cuts[i][part] = min(cuts[i][part], src.rowsBefore(i, stamps[cut]))
				}
			}
		}
	}
	for i := range src.own {
		if src.hasTest {
			cuts[i][1], cuts[i][2] = src.ownRows(i), src.Rows(i)
		}
	}
	return cuts
}

func (c *cases) addSeriesTracks(cuts [][3]int, use purpose) {
	src, sets := c.source, c.channelSets()
	byID := recordsByID(src.Records[:src.own])
	for i := range src.Records {
		twin, rows := i, cuts[i][0]
		if at, known := byID[src.Records[i].ID]; use == toPredict {
			rows = cuts[i][2]
		} else if use == toScore && i >= src.own && (known || src.own == 1) {
			twin, rows = at, cuts[at][0]
		} else if use == toScore && i >= src.own {
			// A series that training has not seen is scaled by its first past, which no test sees as its future.
			rows = min(c.shape.Past, cuts[i][2])
		}
		for target, set := range sets {
			t := track{record: &src.Records[i], yRecord: &src.Records[i], target: target, twin: twin*len(sets) + target, scaleRows: rows}
			t.x, t.observed, t.xStart = extractPath(t.record, len(src.Channels), set.inputs, 0, src.Rows(i))
			if t.y, t.yStart = t.x, t.xStart; !slices.Equal(set.inputs, set.targets) {
				t.y, t.observed, t.yStart = extractPath(t.record, len(src.Channels), set.targets, 0, src.Rows(i))
			}
			// The clock of a series counts steps.
			t.x.Times, t.y.Times = nil, nil
			if twin == i && use != toPredict && rows < max(t.xStart, t.yStart)+2 {
				t.scaleRows = 0
			} else if twin != i {
				t.scaleRows = c.tracks[t.twin].scaleRows
			}
			c.tracks = append(c.tracks, t)
		}
	}
}

// originRows is the range of last observed rows for the windows whose future lies in a part.
func (c *cases) originRows(cuts [3]int, part int, use purpose) (first, last int) {
	switch {
	case use == toPredict && part == 2:
		return cuts[2] - 1, cuts[2] - 1
	case part > 0:
		first = cuts[part-1] - 1
	}
	return first, cuts[part] - 1 - c.shape.Steps
}

// gappedPasts marks the rows at which a past would end that has a gap over MaxGap. It looks only
// backwards. It is nil where the track has no missing value at all.
func (c *cases) gappedPasts(t *track, set int) []bool {
	if !hasMissing(t.record.Values) {
		return nil
	}
	gapped, width := make([]bool, t.x.Len()), len(c.source.Channels)
	for _, column := range c.channelSets()[set].inputs {
		age, clearFrom := 0, 0
		for row := range gapped {
			if age++; !math.IsNaN(t.record.Values[row*width+column]) {
				age = 0
			} else if age > c.shape.MaxGap {
				clearFrom = row + c.shape.Past
			}
			gapped[row] = gapped[row] || row < clearFrom
		}
	}
	return gapped
}

// usableFuture reports whether the future after a row is whole or, outside training, not wholly missing.
func (c *cases) usableFuture(t *track, row, part int) bool {
	future := t.observed[(row+1)*t.y.Channels:][:c.shape.Steps*t.y.Channels]
	if part == 0 {
		return !hasMissing(future)
	}
	return slices.ContainsFunc(future, func(value float64) bool { return !math.IsNaN(value) })
}

// thin keeps an evenly spread share of the windows.
func thin(windows []path.Span, share float64) []path.Span {
	kept := make([]path.Span, int(math.Round(share*float64(len(windows)))))
	for i := range kept {
		kept[i] = windows[evenPick(i, len(kept), len(windows))]
	}
	return kept
}

// evenPick is pick i of n among total things: one from each equal stretch. The golden ratio places
// it there, so that the picks fall in step with no season.
func evenPick(i, n, total int) int {
	lo, hi := i*total/n, (i+1)*total/n
	_, offset := math.Modf(float64(i) * math.Phi)
	return lo + int(offset*float64(hi-lo))
}

// assignFolds cuts each group's scored windows into contiguous folds by time. A window is near
// every fold that has a window within one horizon of it.
func (c *cases) assignFolds(groups [][]int, perRecord int) {
	groupOf, stamps := make([]int, len(c.source.Records)), make([][]float64, len(groups))
	for g, group := range groups {
		for _, record := range group {
			groupOf[record] = g
		}
	}
	stamps[0] = make([]float64, 0, c.scored)
	for i, x := range c.x[:c.scored] {
		g := groupOf[int(x.Path)/perRecord]
		stamps[g] = append(stamps[g], c.track(i).record.Time(c.lastRow(i)))
	}
	// starts has, for each record, the row at which each later fold starts.
	starts := make([][regress.FoldCount - 1]int, len(groupOf))
	for g, group := range groups {
		slices.Sort(stamps[g])
		for f := 1; f < regress.FoldCount && len(stamps[g]) > 0; f++ {
			for _, record := range group {
				starts[record][f-1] = c.source.rowsBefore(record, stamps[g][f*len(stamps[g])/regress.FoldCount])
			}
		}
	}
	c.folds = make([]regress.Fold, c.scored)
	for i, x := range c.x[:c.scored] {
		row, fold := c.lastRow(i), &c.folds[i]
		for f, start := range starts[int(x.Path)/perRecord] {
			if row >= start {
				fold.Index++
			}
			if row >= start && row-c.shape.Steps < start {
				fold.Near |= 1 << f
			} else if row < start && row+c.shape.Steps >= start {
				fold.Near |= 1 << (f + 1)
			}
		}
		// A validation window with a missing value still counts for the bands.
		if i >= c.train && !c.usableFuture(c.track(i), row, 0) {
			*fold = regress.Apart()
		}
	}
}

func (c *cases) describeParts(cuts [][3]int) {
	for part, name := range []string{"training", "validation", "test"} {
		p := Part{Name: name, Start: math.Inf(1), End: math.Inf(-1)}
		for i, record := range c.source.Records {
			lo, hi := 0, cuts[i][part]
			if part > 0 {
				lo = cuts[i][part-1]
			}
			if hi > lo {
				p.Rows, p.Start, p.End = p.Rows+hi-lo, min(p.Start, record.Time(lo)), max(p.End, record.Time(hi-1))
			}
		}
		if p.Rows > 0 {
			c.parts = append(c.parts, p)
		}
	}
}
