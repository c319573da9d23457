package experiment

import (
	"fmt"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/reshape"
)

// The patterns lift has this many points unless it is told, and this many channels at depth 1
// and at any other, where its terms are their square or more.
const (
	patternPoints                = 33
	flatPatterns, nestedPatterns = 512, 128
)

func reshaping(s *settings.Settings) reshape.Recipe {
	recipe := reshape.Recipe{Delays: s.Delays, Step: s.DelayStep, Centre: s.DelayCentre && s.Delays > 0, Points: max(0, s.Points)}
	if s.Lift != settings.Patterns {
		return recipe
	}
	points := patternPoints
	if recipe.Patterns, recipe.Bandwidth = nestedPatterns, s.Bandwidth; s.XDepth == 1 {
		// Level 1 sees only the ends of the windows.
		recipe.Patterns, points = flatPatterns, 1<<max(0, s.Windows.Levels-1)+1
	}
	if s.Points == settings.Auto {
		recipe.Points = points
	}
	return recipe
}

// reshapedBytes is the memory of some cases after reshaping, and the most that they may take.
func reshapedBytes(cases, points, channels int, s *settings.Settings) (needed, allowed settings.Bytes) {
	recipe := reshaping(s)
	values := float64(recipe.Len(points))*float64(recipe.Channels(channels)) + float64(s.Lags*channels)
	return settings.Bytes(8 * (float64(cases)*values + float64(points)*float64(channels)*float64(s.Delays))), s.Memory / 3
}

// prepare scales the cases, by what it learns from the training cases unless that is given, and
// reshapes X. It resolves the bandwidth.
func (r *run) prepare(c *cases, s *settings.Settings, given *scaling) (*prepared, error) {
	p, err := r.scale(c, s, given)
	if err != nil {
		return nil, err
	}
	longest := 0
	for _, span := range c.x {
		longest = max(longest, int(span.Len))
	}
	switch needed, allowed := reshapedBytes(len(c.x), longest, p.x.Channels, s); {
	case !s.Reshapes():
	case given == nil && needed > allowed:
		return nil, fmt.Errorf("the reshaped pasts need %v of memory, which is over a third of --memory %v.\nUse fewer --points or --delays, or raise --memory", needed, s.Memory)
	case needed > s.Memory:
		return nil, fmt.Errorf("the reshaped pasts of %s need %v of memory, and the model allows %v; split the file", c.source.Name, needed, s.Memory)
	}
	if s.Lift != settings.NoLift && s.Bandwidth == settings.Auto {
		if s.Bandwidth, err = r.medianDistance(p, s); err != nil {
			return nil, err
		}
	}
	if !s.Reshapes() {
		return p, nil
	}
	recipe := reshaping(s)
	key := stageKey("reshape", p.key, fmt.Sprint(recipe, s.Lags, s.KeepAnchor))
	return cached(r, key, func() (*prepared, error) {
		batch, err := recipe.Apply(r.ctx, p.x)
		if err != nil {
			return nil, err
		}
		// The lags stay those of X as it was.
		anchors, lags := p.past(s).Extra, s.Lags*p.x.Channels
		extra := dense.New(batch.Len(), lags+anchors.Cols)
		reshaped := *p
		reshaped.key, reshaped.reshaped, reshaped.copied = key, &design.Cases{Batch: batch, Extra: extra}, len(extra.Data)
		for i, one := range batch.Paths {
			if p.x.Lags(i, extra.Row(i)[:lags]); anchors.Cols > 0 {
				copy(extra.Row(i)[lags:], anchors.Row(i))
			}
			reshaped.copied += len(one.Values) + len(one.Times) + 8
		}
		return &reshaped, nil
	})
}

// medianDistance is the automatic bandwidth: the median distance between the points that the lift is given.
func (r *run) medianDistance(p *prepared, s *settings.Settings) (float64, error) {
	training, before, recipe := p.x.Slice(0, p.cases.train), reshaping(s), xRecipe(s)
	if !s.Reshapes() {
		return kernel.Bandwidth(training, recipe), nil
	}
	if s.Lift == settings.Patterns {
		before.Patterns, before.Points, recipe = 0, 0, path.Recipe{}
	}
	sample := make([]int, min(64, training.Len()))
	for i := range sample {
		sample[i] = evenPick(i, len(sample), training.Len())
	}
	batch, err := before.Apply(r.ctx, training.Pick(sample))
	if err != nil {
		return 0, err
	}
	return kernel.Bandwidth(batch, recipe), nil
}

// reshapedNames names the channels of X after reshaping.
func reshapedNames(inputs []string, s *settings.Settings) (names []string) {
	recipe := reshaping(s)
	for i := range recipe.Channels(len(inputs)) {
		switch delay := i / len(inputs); {
		case recipe.Patterns > 0:
			names = append(names, fmt.Sprint("p", i+1))
		case delay > 0:
			names = append(names, fmt.Sprintf("%s[t-%d]", inputs[i%len(inputs)], delay*recipe.Step))
		default:
			names = append(names, inputs[i])
		}
	}
	return names
}
