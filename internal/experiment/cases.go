package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// purpose says what cases are cut for.
type purpose uint8

const (
	// toScore holds data out.
	toScore purpose = iota
	// toTrain makes every case a training case.
	toTrain
	// toPredict makes every case a test case, which needs no future. A series gives its last window.
	toPredict
)

// track is one record, or one channel of it where channels are separate.
type track struct {
	record *datasets.Record
	// target is the track's channel among the shape's targets, where they are separate.
	target int
	// x and y hold the inputs and the targets in the data's units, filled forward.
	x, y path.Path
	// observed is y's values with NaN where they were filled. They start at row yRow of yRecord.
	observed []float64
	yRecord  *datasets.Record
	yRow     int
	// xStart and yStart are the first points at which every channel has been observed.
	xStart, yStart int
	// gappy is true where a path lacks a value of its future.
	gappy bool

	// scaleRows is how many rows of the track twin set the scale of a series.
	twin, scaleRows int
}

// cases lists the training cases, then the validation cases, then the test cases.
type cases struct {
	key    string
	source *source
	shape  shape
	tracks []track
	// x and y have a span of a track for each case. A case to predict may lack some or all of its y.
	x, y          []path.Span
	train, scored int
	// folds is nil where the cases are independent and none is for validation.
	folds []regress.Fold
	parts []Part
	notes []string
}

// Bytes takes the first track's Y for typical.
func (c *cases) Bytes() int64 {
	return int64(26*len(c.x) + len(c.tracks)*(250+8*len(c.tracks[0].y.Values)))
}

func (r *run) cases(src *source, sh shape, s *settings.Settings, use purpose) (*cases, error) {
	r.enter(signing)
	key := stageKey("cases", src.key, fmt.Sprintf("%#v", sh), fmt.Sprint(use, s.Seed, s.Split, s.MaxTrain))
	return cached(r, key, func() (*cases, error) {
		c := &cases{key: key, source: src, shape: sh}
		if sh.Kind == datasets.Series {
			return c, c.cutSeries(s, use)
		}
		return c, c.cutPaths(s, use)
	})
}

func (c *cases) counts() Counts {
	return Counts{Train: c.train, Validation: c.scored - c.train, Test: len(c.x) - c.scored}
}

func (c *cases) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *cases) track(i int) *track { return &c.tracks[c.x[i].Path] }

// lastRow is the row of case i's last observed point.
func (c *cases) lastRow(i int) int { return int(c.x[i].First+c.x[i].Len) - 1 }

// future is the points of case i's Y as they were observed, with the split point as X has it.
func (c *cases) future(i int, buffer *[]float64) []float64 {
	t, span := c.track(i), c.y[i]
	lo, hi := int(span.First)*t.y.Channels, int(span.First+span.Len)*t.y.Channels
	*buffer = append((*buffer)[:0], t.observed[lo:hi]...)
	if c.shape.Follows && hi > lo {
		copy(*buffer, t.y.Point(int(span.First)))
	}
	return *buffer
}

// groupName names a series by its id and, where channels are separate and several, its channel.
func (c *cases) groupName(group int) string {
	t := &c.tracks[group]
	switch {
	case c.groups() == 1:
		return c.source.Name
	case !c.shape.Separate || len(c.shape.Targets) == 1:
		return t.record.ID
	case len(c.source.Records) == 1 || c.shape.Kind != datasets.Series:
		return c.shape.Targets[t.target]
	}
	return t.record.ID + " " + c.shape.Targets[t.target]
}

// id names a case: a path by its own id, and a window by its series and its last observed time.
func (c *cases) id(i int) string {
	t := c.track(i)
	if c.shape.Kind != datasets.Series {
		return t.record.ID
	}
	return cmp.Or(t.record.ID, "series") + "@" + c.source.Clock.Format(t.record.Time(c.lastRow(i)))
}

// stepTime is the stamp of a predicted step of case i, from 0. It may lie beyond the last row.
func (c *cases) stepTime(i, step int) float64 {
	t := c.track(i)
	record, row := t.yRecord, t.yRow+int(c.y[i].First)+c.shape.firstStep()+step
	last := len(record.Times) - 1
	switch {
	case record.Times == nil || row <= last:
		return record.Time(row)
	case c.shape.Kind == datasets.Series:
		return c.source.Clock.After(record.Times[last], row-last)
	}
	return record.Times[last] + float64(row-last)*(record.Times[last]-record.Times[0])/float64(max(1, last))
}

// channelSet is the channels of one track, as columns of the data.
type channelSet struct{ inputs, targets []int }

// channelSets has one entry, or one for each target where they are separate.
func (c *cases) channelSets() []channelSet {
	columns := func(names []string, d *datasets.Dataset) (found []int) {
		for _, name := range names {
			found = append(found, channelIndex(d.Channels, name))
		}
		return found
	}
	all := channelSet{columns(c.shape.Inputs, c.source.Dataset), columns(c.shape.Targets, c.yData())}
	if !c.shape.Separate {
		return []channelSet{all}
	}
	sets := make([]channelSet, len(all.targets))
	for i := range sets {
		sets[i] = channelSet{all.targets[i : i+1], all.targets[i : i+1]}
	}
	return sets
}

func (c *cases) yData() *datasets.Dataset { return cmp.Or(c.source.y, c.source.Dataset) }

func hasMissing(values []float64) bool { return math.IsNaN(dense.Dot(values, values)) }

// extract takes some columns of rows lo..hi-1 of a table. In filled, a missing value is the last
// one before it; start is the first point that lacks none. Both share the table where they can.
func extract(table []float64, width int, columns []int, lo, hi int) (filled, observed []float64, start int) {
	observed = table[lo*width : hi*width]
	if len(columns) != width || !slices.IsSorted(columns) {
		observed = make([]float64, (hi-lo)*len(columns))
		for c, column := range columns {
			for to, from := c, lo*width+column; to < len(observed); to, from = to+len(columns), from+width {
				observed[to] = table[from]
			}
		}
	}
	if !hasMissing(observed) {
		return observed, observed, 0
	}
	filled = slices.Clone(observed)
	for c, column := range columns {
		last := math.NaN()
		for row := range hi {
			if value := table[row*width+column]; !math.IsNaN(value) {
				last = value
			}
			if row >= lo {
				if filled[(row-lo)*len(columns)+c] = last; math.IsNaN(last) {
					start = max(start, row-lo+1)
				}
			}
		}
	}
	return filled, observed, start
}

// cutPoints gives the ends of the training, validation and test parts of n things.
func cutPoints(split settings.Split, n int) (cuts [3]int) {
	sum := 0.0
	for i, part := range split {
		if sum += part; split.Shares() {
			cuts[i] = min(n, int(sum*float64(n)*(1+1e-14)))
		} else {
			cuts[i] = min(n, int(sum))
		}
	}
	return cuts
}

// defaultSplit fills in an automatic split. With a test file, the first file holds no test data.
func defaultSplit(s *settings.Settings) {
	series, test := s.Kind() == datasets.Series, s.Test != ""
	switch {
	case s.Split != settings.Split{} || (test && !series):
	case test:
		s.Split = settings.Split{0.8, 0.2, 0}
	case series:
		s.Split = settings.Split{0.6, 0.2, 0.2}
	default:
		s.Split = settings.Split{0.8, 0, 0.2}
	}
}
