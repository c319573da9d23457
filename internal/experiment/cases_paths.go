package experiment

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// flaw is why a path gives no case.
type flaw uint8

const (
	sound flaw = iota
	tooShort
	noInput
	noOutput
	noPartner
	flawCount
)

func (c *cases) describe(f flaw) string {
	needed := c.shape.Past
	if c.shape.Follows {
		needed += c.shape.Steps
	} else if c.source.y == nil {
		needed = c.shape.Steps
	}
	return [...]string{
		tooShort:  fmt.Sprintf("too short (%d rows are needed)", max(1, needed)),
		noInput:   "an input channel has no value in the past",
		noOutput:  "what is to be predicted is missing",
		noPartner: "--y-data has no path with that id, or too short a one",
	}[f]
}

// fewestTraining is the fewest training cases that leave-one-out makes sense of.
const fewestTraining = 3

// cutPaths makes one case of each path, or of each of its channels.
func (c *cases) cutPaths(s *settings.Settings, use purpose) error {
	src, flaws := c.source, c.fillPaths(use)
	perRecord := c.groups()
	var own, test []int
	var leftOut [flawCount][]string
	for record := range src.Records {
		if worst := slices.Max(flaws[record*perRecord:][:perRecord]); worst != sound {
			leftOut[worst] = append(leftOut[worst], src.Records[record].ID)
		} else if use == toPredict || (use == toScore && record >= src.own) {
			test = append(test, record)
		} else {
			own = append(own, record)
		}
	}
	for f, ids := range leftOut {
		if len(ids) > 0 {
			c.note("Left out %s: %s.", some(ids), c.describe(flaw(f)))
		}
	}
	parts := [3][]int{own, nil, test}
	if use == toScore {
		var err error
		if parts, err = c.holdOut(own, test, s); err != nil {
			return err
		}
	}
	c.addPaths(parts, s, use)
	if counts := c.counts(); (use != toPredict && counts.Train < fewestTraining) || (use != toTrain && counts.Test == 0) {
		reason := fmt.Sprintf("At least %d paths are needed, or --kind series.", fewestTraining+1)
		if len(c.notes) > 0 {
			reason = c.notes[0]
		}
		return fmt.Errorf("%s gives %d training and %d test cases, which is too few.\n%s", src.Name, counts.Train, counts.Test, reason)
	}
	return nil
}

// fillPaths makes the tracks, and says of each why it gives no case.
func (c *cases) fillPaths(use purpose) []flaw {
	src, sets := c.source, c.channelSets()
	var partners map[string]int
	if src.y != nil {
		partners = recordsByID(src.y.Records)
	}
	c.tracks = make([]track, len(src.Records)*len(sets))
	c.x, c.y = make([]path.Span, 0, len(c.tracks)), make([]path.Span, 0, len(c.tracks))
	flaws := make([]flaw, len(c.tracks))
	inChunks(len(c.tracks), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			c.tracks[i] = track{record: &src.Records[i/len(sets)], target: i % len(sets)}
			flaws[i] = c.fillPath(&c.tracks[i], sets[i%len(sets)], partners, use)
		}
	})
	return flaws
}

// fillPath takes a track's X and Y from its record.
func (c *cases) fillPath(t *track, set channelSet, partners map[string]int, use purpose) flaw {
	sh, width := c.shape, len(c.source.Channels)
	rows := len(t.record.Values) / width
	past := cmp.Or(sh.Past, rows)
	if rows < past || past == 0 {
		return tooShort
	}
	t.x, _, t.xStart = extractPath(t.record, width, set.inputs, 0, past)
	if t.yRecord = t.record; t.xStart == past {
		return noInput
	}
	if sh.Kind == datasets.Labelled {
		if use != toPredict && (t.record.Label == "" || (c.source.Task == datasets.Numbers && math.IsNaN(t.record.Number))) {
			return noOutput
		}
		return sound
	}
	short := tooShort
	if y := c.source.y; y != nil {
		at, found := partners[t.record.ID]
		if !found {
			return noPartner
		}
		t.yRecord, width, rows, short = &y.Records[at], len(y.Channels), y.Rows(at), noPartner
	}
	end := cmp.Or(sh.Steps, rows)
	if sh.Follows {
		t.yRow, end = past-1, past+sh.Steps
	}
	if rows < end && use != toPredict {
		return short
	}
	t.y, t.observed, t.yStart = extractPath(t.yRecord, width, set.targets, t.yRow, min(rows, end))
	if t.gappy = hasMissing(t.observed[min(len(t.observed), sh.firstStep()*t.y.Channels):]); t.yStart > 0 && use != toPredict {
		return noOutput
	}
	return sound
}

func extractPath(record *datasets.Record, width int, columns []int, lo, hi int) (p path.Path, observed []float64, start int) {
	p.Values, observed, start = extract(record.Values, width, columns, lo, hi)
	if p.Channels = len(columns); record.Times != nil {
		p.Times = record.Times[lo:hi]
	}
	return p, observed, start
}

// holdOut draws the parts. Each class is spread evenly along a shuffled order, so that any
// stretch of that order, be it a part or a fold, has the classes in their overall shares.
func (c *cases) holdOut(own, test []int, s *settings.Settings) ([3][]int, error) {
	rng := rand.New(rand.NewPCG(uint64(s.Seed), 0x5eed))
	rng.Shuffle(len(own), func(i, j int) { own[i], own[j] = own[j], own[i] })
	if records := c.source.Records; c.source.Task == datasets.Classes && c.shape.Kind == datasets.Labelled {
		size, seen, place := map[string]int{}, map[string]int{}, make([]float64, len(records))
		for _, record := range own {
			size[records[record].Label]++
		}
		for _, record := range own {
			class := records[record].Label
			if size[class] == 1 && !c.source.hasTest {
				return [3][]int{}, fmt.Errorf("the class %q has only one case, so it cannot be both learnt and tested; merge or remove it, or use --task number", class)
			} else if size[class] == 1 {
				c.note("The class %q has only one training case.", class)
			}
			place[record] = (float64(seen[class]) + 0.5) / float64(size[class])
			seen[class]++
		}
		slices.SortStableFunc(own, func(a, b int) int { return cmp.Compare(place[a], place[b]) })
	}
	if s.Split == (settings.Split{}) {
		return [3][]int{own, nil, test}, nil
	}
	cuts := cutPoints(s.Split, len(own))
	if !c.source.hasTest {
		test = slices.Sorted(slices.Values(own[cuts[1]:cuts[2]]))
	}
	return [3][]int{own[:cuts[0]], own[cuts[0]:cuts[1]], test}, nil
}

// addPath makes a case of a track.
func (c *cases) addPath(i int) {
	t := &c.tracks[i]
	c.x = append(c.x, path.Span{Path: int32(i), First: int32(t.xStart), Len: int32(t.x.Len() - t.xStart)})
	c.y = append(c.y, path.Span{Path: int32(i), Len: int32(len(t.y.Values) / max(1, t.y.Channels))})
}

// addPaths lists the cases of each part's records.
func (c *cases) addPaths(parts [3][]int, s *settings.Settings, use purpose) {
	incomplete, perRecord := 0, c.groups()
	// Within a fold the order is free, and the file's own is the fastest to read.
	if train := parts[0]; len(parts[1]) == 0 && (s.MaxTrain == settings.All || s.MaxTrain >= len(train)*perRecord) {
		for f := range regress.FoldCount {
			slices.Sort(train[f*len(train)/regress.FoldCount : (f+1)*len(train)/regress.FoldCount])
		}
	}
	for part, records := range parts {
		for _, record := range records {
			for i := record * perRecord; i < (record+1)*perRecord; i++ {
				if part < 2 && c.tracks[i].gappy {
					incomplete++
				} else if part > 0 || use != toScore || len(c.x) != s.MaxTrain {
					c.addPath(i)
				}
			}
		}
		if part == 0 {
			c.train = len(c.x)
		} else if part == 1 {
			c.scored = len(c.x)
		}
	}
	if incomplete > 0 {
		c.note("Left out %d training cases with a missing value in their future.", incomplete)
	}
	// The channels of one path are not independent, so they must not be scored against each other.
	if use == toScore && (c.scored > c.train || perRecord > 1) {
		c.folds = regress.EvenFolds(c.scored)
		for i := 1; i < c.scored; i++ {
			if c.track(i).record == c.track(i-1).record {
				c.folds[i] = c.folds[i-1]
			}
		}
	}
}
