package datasets

import (
	"fmt"
	"math"
	"slices"
)

// A channel has wild values where at most mostWild of them lie wildFactor times as far from its
// median as any of the others, and there are enough others to tell. Heavy tails leave no such gap.
const (
	mostWild   = 3
	wildFactor = 25
	fewestTame = 30
)

// WithoutWild is d with its wild values missing, and a note on each channel that had some. One
// mistyped value would otherwise set the scale of a whole fit. Each series is judged by itself,
// and paths all together.
func WithoutWild(d *Dataset) *Dataset {
	tamed, copied := *d, map[int]bool{}
	tamed.Records, tamed.Notes = slices.Clone(d.Records), slices.Clip(d.Notes)
	together := len(d.Records)
	if d.Kind == Series {
		together = 1
	}
	for first := 0; first < len(d.Records); first += together {
		for c, name := range d.Channels {
			for _, wild := range wildValues(d.Records[first:first+together], c, len(d.Channels)) {
				record := &tamed.Records[first+wild.record]
				if !copied[first+wild.record] {
					record.Values, copied[first+wild.record] = slices.Clone(record.Values), true
				}
				if len(tamed.Notes) < len(d.Notes)+2*mostWild {
					tamed.Notes = append(tamed.Notes, fmt.Sprintf("The value %g of %q at %s lies far outside all others, and counts as missing; --missing none keeps it.",
						record.Values[wild.at], name, d.Clock.Format(record.Time(wild.at/len(d.Channels)))))
				}
				record.Values[wild.at] = math.NaN()
			}
		}
	}
	if len(copied) == 0 {
		return d
	}
	return &tamed
}

// outlier is one value, with its distance from the median.
type outlier struct {
	record, at int
	distance   float64
}

// wildValues finds the wild values of channel c in one pass, with the median taken from a sample.
func wildValues(records []Record, c, channels int) []outlier {
	const sampled = 101
	sample := make([]float64, 0, sampled)
	for i := range sampled {
		values := records[i*len(records)/sampled].Values
		if rows := len(values) / channels; rows > 0 {
			if value := values[i*len(records)%sampled*rows/sampled*channels+c]; !math.IsNaN(value) {
				sample = append(sample, value)
			}
		}
	}
	if len(sample) == 0 {
		return nil
	}
	slices.Sort(sample)
	median, varied := sample[len(sample)/2], 0
	var farthest [mostWild + 1]outlier
	for r, record := range records {
		for at := c; at < len(record.Values); at += channels {
			distance := math.Abs(record.Values[at] - median)
			if distance > 0 {
				varied++
			}
			for place := mostWild; place >= 0 && distance > farthest[place].distance; place-- {
				copy(farthest[place+1:], farthest[place:place+1])
				farthest[place] = outlier{r, at, distance}
			}
		}
	}
	for wild := mostWild; wild > 0 && varied >= fewestTame; wild-- {
		if farthest[wild-1].distance > wildFactor*farthest[wild].distance {
			return farthest[:wild]
		}
	}
	return nil
}
