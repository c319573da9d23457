package datasets

import (
	"io"
	"strconv"

	"siglab/datasets/limit"
	"siglab/datasets/npy"
)

// shortestRowPath is the fewest columns that are read as the steps of a path without being asked.
const shortestRowPath = 8

func readArray(r io.Reader, size int64, o Options) (*Dataset, error) {
	a, err := npy.Read(r, size)
	if err != nil {
		return nil, err
	}
	d := &Dataset{}
	cases, steps, channels := 1, a.Shape[0], 1
	switch {
	case len(a.Shape) == 3:
		cases, steps, channels = a.Shape[0], a.Shape[1], a.Shape[2]
		if d.note("The array's axes are taken as %s × %s × %s.", count(cases, "case"), count(steps, "step"), count(channels, "channel")); cases > 1 {
			d.Kind = Paths
		}
	case len(a.Shape) == 1:
		d.note("The array's one axis is taken as %s.", count(steps, "step"))
	case o.Kind == Paths && a.Shape[1] >= shortestRowPath:
		cases, steps = a.Shape[0], a.Shape[1]
		d.note("The array's axes are taken as %s × %s.", count(cases, "case"), count(steps, "step"))
	default:
		channels = a.Shape[1]
		d.note("The array's axes are taken as %s × %s.", count(steps, "step"), count(channels, "channel"))
	}
	if err := limit.Shape(cases*steps, channels); err != nil {
		return nil, err
	}
	if a.Infinite > 0 {
		d.note("Counted as missing: %s.", count(a.Infinite, "infinite value"))
	}
	d.Channels, d.Records = unnamedChannels(channels), make([]Record, cases)
	for i, size := 0, steps*channels; i < cases; i++ {
		d.Records[i] = Record{ID: strconv.Itoa(i), Values: a.Values[i*size : (i+1)*size : (i+1)*size]}
	}
	return d, nil
}
