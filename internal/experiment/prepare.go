package experiment

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
)

// scaling is what preparation learns from the training cases. A saved model carries it.
type scaling struct {
	// Levels standardises each of several series or separate channels, by levelName.
	// It is empty where there is only one.
	Levels map[string]level `json:"levels,omitempty"`
	// X and Y are the moments of the anchored training points, and Anchors those of the
	// cases' origins: each anchor plus X's mean.
	X       moments `json:"x"`
	Y       moments `json:"y"`
	Anchors moments `json:"anchors"`
}

// level is the moments of one series' training rows.
type level struct {
	X moments `json:"x"`
	Y moments `json:"y"`
}

// prepared is the cases after transforming, anchoring and scaling.
type prepared struct {
	key   string
	cases *cases
	scaling
	log  bool
	x, y path.Batch
	// reshaped is X with its lags and anchors, where the settings reshape it.
	reshaped *design.Cases
	// levels has each track's level, or is nil.
	levels []level
	// strays reports whether test cases lie far outside the training range.
	strays func() bool
	// copied counts the values that preparation had to copy.
	copied int
}

func (p *prepared) Bytes() int64 {
	return 8*int64(p.copied+len(p.x.Origins)+len(p.y.Origins)) + 120*int64(len(p.x.Paths))
}

// scale learns the scaling from the training cases, unless one is given.
func (r *run) scale(c *cases, s *settings.Settings, given *scaling) (*prepared, error) {
	r.enter(signing)
	key := stageKey("prepare", c.key, s.Fingerprint(settings.PrepareStage), fmt.Sprint(given))
	return cached(r, key, func() (*prepared, error) {
		p := &prepared{key: key, cases: c, log: s.Transform == settings.Log}
		if p.strays = sync.OnceValue(p.findStrays); given != nil {
			p.scaling = *given
		}
		if err := p.takeValues(); err != nil {
			return nil, err
		}
		learn, raw := given == nil, s.Scale == settings.Raw
		if several := c.groups() > 1 && !raw; (learn && several) || p.Levels != nil {
			p.standardiseTracks(learn)
		}
		p.anchor(s.Anchor)
		if learn && !raw {
			p.X, p.Y = batchMoments(p.x.Slice(0, c.train)), batchMoments(p.y.Slice(0, c.train))
			if slices.ContainsFunc(slices.Concat(p.X.Spread, p.Y.Spread), func(sd float64) bool { return !Figure(sd).Known() }) {
				return nil, fmt.Errorf("the values of %s are too large or too small to square; rescale them by a power of ten", c.source.Name)
			}
		}
		if !raw {
			p.X.apply(&p.x, s.Scale)
			p.Y.apply(&p.y, s.Scale)
		}
		if learn && s.Anchor != settings.NoAnchor {
			p.Anchors = tableMoments(p.x.Origins[:c.train*p.x.Channels], p.x.Channels)
		}
		return p, nil
	})
}

// takeValues makes the batches, and transforms them.
func (p *prepared) takeValues() error {
	c := p.cases
	p.x = path.Batch{Paths: make([]path.Path, len(c.tracks)), Spans: c.x, Channels: c.track(0).x.Channels}
	p.y = path.Batch{Paths: make([]path.Path, len(c.tracks)), Spans: c.y, Channels: c.shape.targetWidth()}
	inChunks(len(c.tracks), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			p.x.Paths[i], p.y.Paths[i] = c.tracks[i].x, c.tracks[i].y
		}
	})
	if !p.log {
		return nil
	}
	if err := p.takeLogarithms(p.x, c.shape.Inputs); err != nil {
		return err
	}
	return p.takeLogarithms(p.y, c.shape.Targets)
}

// takeLogarithms changes the rows that the cases reach or that set a scale, and no others.
func (p *prepared) takeLogarithms(batch path.Batch, names []string) error {
	reach := make([]int, len(batch.Paths))
	for _, span := range batch.Spans {
		reach[span.Path] = max(reach[span.Path], int(span.First+span.Len))
	}
	for i, whole := range batch.Paths {
		t := &p.cases.tracks[i]
		batch.Paths[i].Values = slices.Clone(whole.Values)
		p.copied += len(whole.Values)
		for at, value := range whole.Values[:min(len(whole.Values), max(reach[i], t.scaleRows)*whole.Channels)] {
			if value <= 0 {
				return settings.Usagef("--transform log needs positive values, and %s has %g; use --transform none", names[t.target+at%whole.Channels], value)
			}
			batch.Paths[i].Values[at] = math.Log(value)
		}
	}
	return nil
}

// groups counts the series and separate channels, which each have a level, a band and a score.
func (c *cases) groups() int {
	if c.shape.Kind == datasets.Series {
		return len(c.tracks)
	}
	return len(c.tracks) / len(c.source.Records)
}

// group is the series or separate channel of a track.
func (c *cases) group(track int32) int {
	switch {
	case c.shape.Kind == datasets.Series:
		return int(track)
	case c.shape.Separate:
		return int(track) % len(c.shape.Targets)
	}
	return 0
}

// twin is the group whose training rows speak for a group: itself, unless it is from a test file.
func (c *cases) twin(group int) int {
	if c.shape.Kind == datasets.Series {
		return c.tracks[group].twin
	}
	return group
}

// levelName names a group in a saved model.
func (c *cases) levelName(group int) string {
	t := &c.tracks[group]
	if c.shape.Kind == datasets.Series {
		return t.record.ID + "/" + strconv.Itoa(t.target)
	}
	return strconv.Itoa(t.target)
}

// trainingRows is the stretches of paths, one for each track, that set a group's scale.
func (c *cases) trainingRows(paths []path.Path, spans []path.Span, group int) path.Batch {
	rows := path.Batch{Paths: paths, Channels: paths[spans[0].Path].Channels}
	if c.shape.Kind == datasets.Series {
		twin := c.twin(group)
		rows.Spans = []path.Span{{Path: int32(twin), Len: int32(min(c.tracks[group].scaleRows, paths[twin].Len()))}}
		return rows
	}
	for _, span := range spans[:c.train] {
		if c.group(span.Path) == group {
			rows.Spans = append(rows.Spans, span)
		}
	}
	return rows
}

// standardiseTracks brings every group to mean 0 and spread 1 on its own training rows.
func (p *prepared) standardiseTracks(learn bool) {
	c, own := p.cases, p.cases.shape.ownInputs()
	p.levels = make([]level, c.groups())
	if learn {
		p.Levels = map[string]level{}
	}
	for group := range p.levels {
		l, known := p.Levels[c.levelName(group)]
		if learn || !known {
			l = level{batchMoments(c.trainingRows(p.x.Paths, c.x, group)), batchMoments(c.trainingRows(p.y.Paths, c.y, group))}
			// An anchor passes from X to Y, so a target has one level on both sides.
			for target, input := range own {
				if input >= 0 {
					l.Y.Mean[target], l.Y.Spread[target] = l.X.Mean[input], l.X.Spread[input]
				}
			}
		}
		if p.levels[group] = l; learn {
			p.Levels[c.levelName(group)] = l
		}
	}
	for i := range c.tracks {
		l := p.levels[c.group(int32(i))]
		p.x.Paths[i].Values, p.y.Paths[i].Values = l.X.standardised(p.x.Paths[i].Values), l.Y.standardised(p.y.Paths[i].Values)
		p.copied += len(p.x.Paths[i].Values) + len(p.y.Paths[i].Values)
	}
}

// anchor makes X's last point or its mean the origin of X, and of the targets whose past X holds.
func (p *prepared) anchor(anchor settings.Anchor) {
	if anchor == settings.NoAnchor {
		return
	}
	n, own := p.x.Len(), p.cases.shape.ownInputs()
	p.x.Origins, p.y.Origins = make([]float64, n*p.x.Channels), make([]float64, n*p.y.Channels)
	inChunks(n, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			values, origin := p.x.Values(i), p.x.Origin(i)
			last := values[len(values)-len(origin):]
			for c := range origin {
				// Summed about the last value, a constant's mean is exactly that constant.
				if origin[c] = last[c]; anchor == settings.MeanAnchor {
					sum, _ := sumsAbout(values[c:], len(origin), last[c])
					origin[c] += sum / float64(p.x.Spans[i].Len)
				}
			}
			for target, input := range own {
				if input >= 0 {
					p.y.Origin(i)[target] = origin[input]
				}
			}
		}
	})
}

// past is X as a design takes it.
func (p *prepared) past(s *settings.Settings) design.Cases {
	if p.reshaped != nil {
		return *p.reshaped
	}
	if s.KeepAnchor != settings.On {
		return design.Cases{Batch: p.x}
	}
	return design.Cases{Batch: p.x, Extra: dense.Over(p.Anchors.standardised(p.x.Origins), p.x.Len(), p.x.Channels)}
}

// largestExponent keeps a wild prediction of a logarithm, and its square, finite.
const largestExponent = 300

// restore turns the points of a prepared Y of case i back into the data's units.
func (p *prepared) restore(i int, points []float64) {
	for c := range p.y.Channels {
		factor, shift := 1.0, 0.0
		if p.y.Gain != nil {
			factor /= p.y.Gain[c]
		}
		if p.y.Origins != nil {
			shift = p.y.Origin(i)[c]
		}
		if p.levels != nil {
			l := p.levels[p.cases.group(p.y.Spans[i].Path)].Y
			factor, shift = factor*l.Spread[c], shift*l.Spread[c]+l.Mean[c]
			// A series that never moved in training has no unit for what the others taught, so it stays put.
			if slices.Contains(l.Constant, c) {
				if factor, shift = 0, l.Mean[c]; p.cases.shape.ownInputs()[c] >= 0 {
					shift += p.y.Values(i)[c] * l.Spread[c]
				}
			}
		}
		for at := c; at < len(points); at += p.y.Channels {
			points[at] = points[at]*factor + shift
		}
	}
	if p.log {
		for at, value := range points {
			points[at] = math.Exp(min(value, largestExponent))
		}
	}
}

// findStrays reports whether a test case starts or ends over a whole training range outside that range.
func (p *prepared) findStrays() bool {
	for c := range p.x.Channels {
		low, high := math.Inf(1), math.Inf(-1)
		for i := range p.x.Len() {
			values, origin := p.x.Values(i), 0.0
			if p.x.Origins != nil {
				origin = p.x.Origin(i)[c]
			}
			for _, value := range [...]float64{values[c] - origin, values[len(values)-p.x.Channels+c] - origin} {
				switch {
				case i >= p.cases.train:
					if i >= p.cases.scored && (value < 2*low-high || value > 2*high-low) {
						return true
					}
				case value < low || value > high:
					low, high = min(low, value), max(high, value)
				}
			}
		}
	}
	return false
}
