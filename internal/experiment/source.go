package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// channelIndex finds a channel by name, in any letter case where none has it exactly. It is −1 if absent.
func channelIndex(channels []string, name string) int {
	if at := slices.Index(channels, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(channels, func(channel string) bool { return strings.EqualFold(channel, name) })
}

// withChannels is d with exactly the given channels. Those that it lacks are empty, and listed.
func withChannels(d *datasets.Dataset, channels []string) (aligned *datasets.Dataset, absent []string) {
	if slices.Equal(d.Channels, channels) {
		return d, nil
	}
	from := make([]int, len(channels))
	for c, name := range channels {
		if from[c] = channelIndex(d.Channels, name); from[c] < 0 {
			absent = append(absent, name)
		}
	}
	aligned = new(*d)
	aligned.Channels, aligned.Records = channels, slices.Clone(d.Records)
	for i, record := range d.Records {
		values := make([]float64, 0, d.Rows(i)*len(channels))
		for row := range slices.Chunk(record.Values, len(d.Channels)) {
			for _, c := range from {
				if c < 0 {
					values = append(values, math.NaN())
				} else {
					values = append(values, row[c])
				}
			}
		}
		aligned.Records[i].Values = values
	}
	return aligned, absent
}

// addTest appends the records of the test file.
func (src *source) addTest(test *datasets.Dataset) error {
	if src.Kind == datasets.Series && test.Clock.Dates != src.Clock.Dates {
		return fmt.Errorf("only one of %s and %s has dates; --test needs the same kind of clock", src.Name, test.Name)
	}
	test, src.absent = withChannels(test, src.Channels)
	all := *src.Dataset
	all.Records, all.Simulation = slices.Clone(all.Records), nil
	all.Notes = slices.Clip(all.Notes)
	for _, note := range test.Notes {
		if !slices.Contains(all.Notes, note) {
			all.Notes = append(all.Notes, test.Name+": "+note)
		}
	}
	if repeated := countRepeats(all.Records, test.Records); repeated == len(test.Records) {
		return settings.Usagef("--test: %s holds nothing that %s does not, so its scores would mean nothing; leave --test out to hold out a fifth", test.Name, src.Name)
	} else if repeated > 0 {
		all.Notes = append(all.Notes, fmt.Sprintf("%d of the %d test paths are also in the training data, which flatters the scores.", repeated, len(test.Records)))
	}
	src.Dataset, src.hasTest, src.testFrom = &all, true, map[int]float64{}
	byID := map[string]int{}
	if src.Kind == datasets.Series {
		byID = recordsByID(all.Records)
	}
	for _, record := range test.Records {
		at, same := byID[record.ID]
		if src.Kind == datasets.Series && src.own == 1 && len(test.Records) == 1 {
			at, same = 0, true
		}
		if !same || !src.continues(at, record) {
			all.Records = append(all.Records, record)
		}
	}
	return nil
}

// countRepeats counts the test records whose values a training record has too.
func countRepeats(train, test []datasets.Record) (repeated int) {
	// The sum of the bits of some values tells nearly all records apart, and takes no pass over them.
	digest := func(values []float64) (sum uint64) {
		for at := len(values) - 1; at >= 0; at -= 1 + len(values)/16 {
			sum = sum*31 + math.Float64bits(values[at])
		}
		return sum
	}
	byDigest := make(map[uint64]int, len(train))
	for i, record := range train {
		byDigest[digest(record.Values)] = i
	}
	for _, record := range test {
		if i, found := byDigest[digest(record.Values)]; found && floats.Same(record.Values, train[i].Values) {
			repeated++
		}
	}
	return repeated
}

func recordsByID(records []datasets.Record) map[string]int {
	byID := make(map[string]int, len(records))
	for i, record := range records {
		byID[record.ID] = i
	}
	return byID
}

// continues appends the later rows of a test series to a training series, if it is the same one:
// it starts afterwards, or agrees with it on the last stamp that they share.
// Rows that both hold then count as training rows alone.
func (src *source) continues(at int, test datasets.Record) bool {
	own, width := &src.Records[at], len(src.Channels)
	if len(own.Times) == 0 || len(test.Times) == 0 {
		return false
	}
	end := own.Times[len(own.Times)-1]
	later, shared := slices.BinarySearch(test.Times, end)
	if shared {
		later++
	}
	if later > 0 {
		row, found := slices.BinarySearch(own.Times, test.Times[later-1])
		if !found || !slices.EqualFunc(own.Values[row*width:][:width], test.Values[(later-1)*width:][:width],
			func(a, b float64) bool { return a == b || math.IsNaN(a) || math.IsNaN(b) }) {
			return false
		}
	}
	own.Times, own.Values = slices.Concat(own.Times, test.Times[later:]), slices.Concat(own.Values, test.Values[later*width:])
	src.testFrom[at] = end
	return true
}
