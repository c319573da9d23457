package experiment

import (
	"math"
	"slices"
	"strconv"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

const (
	// barren is how many proposals in a row may be known or too dear before the search ends.
	barren = 500
	// notable is the share by which a trial must improve on the best to prolong the search.
	notable = 0.005
	// fewLandmarks stands in for the automatic number where that is too dear.
	fewLandmarks = 500
)

// patience is how many trials in a row may fail to improve notably before the search ends. A
// series gets one for each independent stretch, since a longer search would fit its noise.
func (a *arena) patience() int {
	const least, most = 30, 400
	if a.all.shape.Kind != datasets.Series {
		return most
	}
	return min(max(least, slices.Max(a.sample.slots)/a.sample.overlap), most)
}

// explore tries the typical model of each family, then draws from the families, and more and more
// varies the models that have done well.
func (s *search) explore() {
	a, families := s.arena, s.space.families(s.arena.points)
	// bests has the best score that each family has given.
	bests := slices.Repeat([]float64{math.Inf(1)}, len(families))
	patience, record := a.patience(), a.ranked[0].score
	for turn, stale, refused := 0, 0, 0; stale < patience && refused < barren && s.goesOn(0); turn++ {
		var g genes
		family := -1
		switch {
		case turn < len(families):
			family, g = turn, families[turn].typical()
		case s.rng.Float64() > 0.15+2*s.progress() || s.rng.IntN(8) == 0:
			rival := s.rng.IntN(len(families))
			if family = s.rng.IntN(len(families)); bests[rival] < bests[family] {
				family = rival
			}
			g = families[family].draw(s.rng)
		default:
			g = s.space.vary(s.rng, s.parent().genes)
		}
		c := s.admit(a, g)
		if refused++; c == nil {
			continue
		}
		if refused, stale = 0, stale+1; s.try(a, c) != nil {
			continue
		}
		if family >= 0 {
			bests[family] = min(bests[family], c.score)
		}
		if c.score < (1-notable)*record {
			stale, record = 0, c.score
		}
		// A blend takes longer to find than a small trial does to run.
		if stale == 0 || len(s.state.Trials)%8 == 0 {
			s.choose()
		}
	}
	s.choose()
}

// admit is the candidate for some genes, or nil where it is known, has no meaning or is too dear.
func (s *search) admit(a *arena, g genes) *candidate {
	g = s.space.tidy(g)
	c, err := s.candidate(a, g)
	// A kernel that is too dear on all cases may not be on fewer landmarks.
	if err == nil && c.settings.Lift == settings.RBF && c.fullWork > s.finalWork()/3 && a.all.train > 2*fewLandmarks &&
		!s.setup.request.Choices.Has(settings.Landmarks) {
		g[settings.Landmarks] = strconv.Itoa(fewLandmarks)
		c, err = s.candidate(a, g)
	}
	if err != nil || a.tried[c.name] || !s.affordable(c) {
		return nil
	}
	return c
}

// parent draws a model to vary: one of the best blend, which keeps the search broad, or of the best few.
func (s *search) parent() *candidate {
	a := s.arena
	if s.rng.IntN(2) == 0 {
		return a.blend.members[s.rng.IntN(len(a.blend.members))]
	}
	return a.ranked[min(len(a.ranked)-1, int(3*s.rng.ExpFloat64()))]
}
