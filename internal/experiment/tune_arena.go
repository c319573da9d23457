package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/work"
)

// candidate is one model of a search.
type candidate struct {
	number int
	// name is the same for all genes that come to the same model.
	name  string
	genes genes
	// changes spells the genes as settings.
	changes  settings.Choices
	settings settings.Settings
	// work is that of its trial, and fullWork that of a fit on all cases.
	work, fullWork float64

	score float64
	// predicted has the sample's out-of-sample predictions. Only the best trials keep it.
	predicted []float32
}

// arena is a set of cases on which trials compare. It has no test case.
type arena struct {
	// changes is the past, where that is not the request's own.
	changes settings.Choices
	round   int
	// all has every training and validation case, and outputs has the given share of them.
	all *cases
	// pricedTests is testCases under a budget. Otherwise it is nominal, so that it sways no choice.
	testCases, pricedTests int
	// points and longest are the mean and the largest number of points in a past.
	points, longest int
	share           float64
	expression      string
	outputs         *outputs
	sample          *sample

	// start is the first trial, and ranked has all that succeeded, from the best down.
	start  *candidate
	ranked []*candidate
	blend  blend
	tried  map[string]bool
}

// newArena cuts the cases for some changes, and takes as many as leave time for many trials.
func (s *search) newArena(changes settings.Choices) (*arena, error) {
	used, err := s.resolve(changes)
	if err != nil {
		return nil, err
	}
	src := s.setup.outputs.cases.source
	sh, err := newShape(src, &used)
	if err != nil {
		return nil, err
	}
	defaultSplit(&used)
	c := s.setup.outputs.cases
	if len(s.shared)+len(changes) > 0 {
		if c, err = s.work.cases(src, sh, &used, toScore); err != nil {
			return nil, err
		}
	}
	a := &arena{changes: changes, round: 1, all: c.withoutTest(), testCases: len(c.x) - c.scored, expression: used.F}
	if a.pricedTests = a.testCases; !s.clock.timed {
		a.pricedTests = c.scored / 4
	}
	for _, x := range a.all.x {
		a.points, a.longest = a.points+int(x.Len), max(a.longest, int(x.Len))
	}
	a.points, a.outputs = a.points/a.all.scored, s.setup.outputs
	if s.arena != nil && changes != nil {
		return a.resized(s.work, s.arena.share)
	}
	resolveFeatures(a.all, &used)
	return a.resized(s.work, s.searchShare(a, &used))
}

func (s *search) resolve(changes settings.Choices) (settings.Settings, error) {
	return s.setup.request.Choices.Under(s.shared).Under(changes).Resolve(s.setup.data.Dataset)
}

// resized is an arena with no trials, on another share of the same cases.
func (a *arena) resized(r *run, share float64) (*arena, error) {
	other := new(*a)
	other.share, other.start, other.ranked, other.blend, other.tried = share, nil, nil, blend{}, map[string]bool{}
	var err error
	if other.outputs, err = r.outputs(a.all.thinned(share), a.expression, nil); err != nil {
		// A rare class or event may be missing from a part.
		if share < 1 && r.ctx.Err() == nil {
			return a.resized(r, min(1, 2*share))
		}
		return nil, err
	}
	other.sample = newSample(other.outputs)
	return other, nil
}

// withoutTest cuts off the test cases, and the series that only the test file has.
func (c *cases) withoutTest() *cases {
	cut := *c
	cut.key, cut.x, cut.y = stageKey("untested", c.key), c.x[:c.scored], c.y[:c.scored]
	if c.shape.Kind == datasets.Series {
		cut.tracks = c.tracks[:len(c.tracks)/len(c.source.Records)*c.source.own]
	}
	return &cut
}

// lot places case i in [0, 1). The cases below any share are evenly spread and in step with no
// season, and a window has the same lot whatever its past.
func (c *cases) lot(i int) float64 {
	place := float64(int(c.x[i].Path)/c.groups()) * math.Phi
	if c.shape.Kind == datasets.Series {
		place = float64(c.lastRow(i))*math.Phi + float64(c.x[i].Path)*math.Sqrt2
	}
	return place - math.Floor(place)
}

// thinned keeps a share of the cases, each in its own fold.
func (c *cases) thinned(share float64) *cases {
	if share == 1 {
		return c
	}
	part := *c
	part.key, part.x, part.y, part.folds, part.train = stageKey("part", c.key, fmt.Sprint(share)), nil, nil, nil, 0
	for i := range c.x {
		if c.lot(i) >= share {
			continue
		}
		if part.x, part.y = append(part.x, c.x[i]), append(part.y, c.y[i]); c.folds != nil {
			part.folds = append(part.folds, c.folds[i])
		}
		if i < c.train {
			part.train++
		}
	}
	part.scored = len(part.x)
	return &part
}

// candidate turns genes into settings, and predicts their cost.
func (s *search) candidate(a *arena, g genes) (c *candidate, err error) {
	c = &candidate{genes: g, changes: settings.Choices{}.Under(settings.Choices(g))}
	if c.settings, err = s.resolve(a.changes.Under(c.changes).Without(settings.Scale)); err != nil {
		return nil, err
	}
	resolveFeatures(a.all, &c.settings)
	if c.changes.Has(settings.Scale) {
		c.settings.Scale = c.multiply(settings.Scale, c.settings.Scale)
	}
	c.name = c.settings.Fingerprint(^settings.Stage(0))
	c.work, c.fullWork = a.work(&c.settings, a.share), a.fullWork(&c.settings)
	return c, nil
}

// multiply turns a gene that is a factor on some value into a setting.
func (c *candidate) multiply(key settings.Key, value float64) float64 {
	factor, _ := strconv.ParseFloat(c.genes[key], 64)
	c.changes[key] = settings.Number(rounded(factor * value))
	return rounded(factor * value)
}

// rounded keeps two digits, so that a command stays short.
func rounded(value float64) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 2, 64), 64)
	return value
}

// score fits a candidate, and predicts each case of the sample from a fit without it.
func (a *arena) score(r *run, c *candidate) (err error) {
	// A fault in one model must not cost the whole search.
	defer work.Recover(&err)
	if c.changes.Has(settings.Bandwidth) && c.number == 0 {
		p, err := r.scale(a.outputs.cases, &c.settings, nil)
		if err != nil {
			return err
		}
		median, err := r.medianDistance(p, &c.settings)
		if err != nil {
			return err
		}
		c.settings.Bandwidth = c.multiply(settings.Bandwidth, median)
	}
	m, err := r.member(a.outputs, c.settings)
	if err != nil {
		return err
	}
	out, err := m.problem.OutOfSample(r.ctx, m.filter)
	if err != nil {
		return err
	}
	m.targets.restore(out.Predicted, 0)
	c.predicted = a.sample.take(out.Predicted)
	if c.score = a.sample.score(c.predicted, nil); !Figure(c.score).Known() {
		return errors.New("there are too few cases, or too large values, to score a model out of sample")
	}
	return nil
}

// kept is how many of the best trials keep their predictions, and so may join a blend.
const kept = 48

func (a *arena) rank(c *candidate) {
	a.start = cmp.Or(a.start, c)
	at := slices.IndexFunc(a.ranked, func(other *candidate) bool { return c.score < other.score })
	if at < 0 {
		at = len(a.ranked)
	}
	a.ranked = slices.Insert(a.ranked, at, c)
	for _, poor := range a.ranked[min(kept, len(a.ranked)):] {
		if poor != a.start && !slices.Contains(a.blend.members, poor) {
			poor.predicted = nil
		}
	}
}

// choosePast tries a few models at each of several pasts, and goes on with the past whose best
// model does best on the windows that all have. The request's own stays unless that is beyond noise.
func (s *search) choosePast() {
	arenas := []*arena{s.arena}
	for _, past := range s.space.pasts {
		changes := settings.Choices{settings.Past: strconv.Itoa(past)}
		if !s.mayProbe() {
			break
		}
		// A past that leaves out many windows would be judged on an easier problem.
		a, err := s.newArena(changes)
		if err != nil || 3*a.all.scored < 2*s.arena.all.scored || a.all.trainedGroups() < s.arena.all.trainedGroups() {
			continue
		}
		a.round = len(arenas) + 1
		if c := s.admit(a, nil); c != nil && s.try(a, c) == nil {
			arenas = append(arenas, a)
		}
	}
	if len(arenas) == 1 {
		return
	}
	for _, probe := range probes() {
		for _, a := range arenas {
			if c := s.admit(a, probe.typical()); c != nil && s.mayProbe() {
				_ = s.try(a, c) // A failure is listed with the trials.
			}
		}
	}
	losses, own := commonLosses(arenas), s.arena
	best, gain := own, Figure(0)
	for i, a := range arenas[1:] {
		if lead, noise := own.sample.lead(losses[i+1], losses[0]); lead > noise && lead > gain {
			best, gain = a, lead
		}
	}
	if s.arena = best; best != own {
		s.pastEffect = []Effect{{settings.Past, best.changes[settings.Past], gain}}
	}
	s.choose()
}

// trainedGroups counts the series that have a training window.
func (c *cases) trainedGroups() (count int) {
	for i, x := range c.x[:c.train] {
		if i == 0 || x.Path != c.x[i-1].Path {
			count++
		}
	}
	return count
}

// commonLosses gives the losses of each arena's best trial on the first arena's sample. They are
// NaN at the windows that some arena lacks.
func commonLosses(arenas []*arena) [][]float64 {
	type window struct{ track, row int }
	byWindow := make([]map[window]float64, len(arenas))
	at := func(a *arena, k int) window {
		c, i := a.outputs.cases, a.sample.cases[k]
		return window{int(c.x[i].Path), c.lastRow(i)}
	}
	for n, a := range arenas {
		byWindow[n] = map[window]float64{}
		for k, loss := range a.sample.losses(a.ranked[0].predicted) {
			byWindow[n][at(a, k)] = loss
		}
	}
	losses := make([][]float64, len(arenas))
	for k := range arenas[0].sample.cases {
		w := at(arenas[0], k)
		lacking := slices.ContainsFunc(byWindow, func(m map[window]float64) bool { _, has := m[w]; return !has })
		for n := range arenas {
			if losses[n] = append(losses[n], byWindow[n][w]); lacking {
				losses[n][k] = math.NaN()
			}
		}
	}
	return losses
}
