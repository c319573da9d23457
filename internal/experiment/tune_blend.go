package experiment

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// blend is a weighted sum of trials, the heaviest first. The weights add up to 1.
type blend struct {
	members   []*candidate
	weights   []float64
	predicted []float32
	score     float64
}

func alone(c *candidate) blend { return blend{[]*candidate{c}, []float64{1}, c.predicted, c.score} }

// mix writes into dst the predictions of b with a share given to c.
func (b blend) mix(c *candidate, share float64, dst []float32) []float32 {
	for i, value := range b.predicted {
		dst[i] = value + (c.predicted[i]-value)*float32(share)
	}
	return dst
}

// with is b with a share given to c.
func (b blend) with(c *candidate, share float64, s *sample) blend {
	weights := map[*candidate]float64{c: share}
	for i, member := range b.members {
		weights[member] += (1 - share) * b.weights[i]
	}
	next := blend{predicted: b.mix(c, share, make([]float32, len(b.predicted)))}
	next.members = slices.SortedFunc(maps.Keys(weights), func(x, y *candidate) int {
		return cmp.Or(cmp.Compare(rounded(weights[y]), rounded(weights[x])), cmp.Compare(x.score, y.score), x.number-y.number)
	})
	for _, member := range next.members {
		next.weights = append(next.weights, weights[member])
	}
	next.score = s.score(next.predicted, nil)
	return next
}

func (b blend) fullWork() (work float64) {
	for _, c := range b.members {
		work += c.fullWork
	}
	return work
}

// changes spells a blend as settings.
func (b blend) changes() settings.Choices {
	if len(b.members) == 1 {
		return b.members[0].changes
	}
	parts := make([]string, len(b.members))
	for i, c := range b.members {
		parts[i] = strings.TrimSpace(settings.Number(rounded(b.weights[i])) + " " + c.changes.String())
	}
	return settings.Choices{settings.Blend: strings.Join(parts, ";")}
}

// A blend has at most blendShares equal shares, among at most blendModels models.
const (
	blendShares = 8
	blendModels = 5
)

// bestBlend starts from the best trial, and gives one share at a time to the trial that helps
// most (Caruana et al., 2004). Fitting its models on all cases takes at most the given work.
func (a *arena) bestBlend(work float64) blend {
	b := alone(a.ranked[0])
	best, buffer := b, make([]float32, len(b.predicted))
	for shares := 2.0; shares <= blendShares; shares++ {
		added, lowest := a.ranked[0], math.Inf(1)
		for _, c := range a.ranked {
			full := len(b.members) == blendModels || b.fullWork()+c.fullWork > work
			if c.predicted == nil || (full && !slices.Contains(b.members, c)) {
				continue
			}
			if score := a.sample.score(b.mix(c, 1/shares, buffer), nil); score < lowest {
				added, lowest = c, score
			}
		}
		if b = b.with(added, 1/shares, a.sample); b.score < best.score {
			best = b
		}
	}
	return best
}

// evidence is how many paired standard errors the best blend lies ahead of a trial. It is 0 where
// there are too few cases to tell.
func (a *arena) evidence(over *candidate) float64 {
	lead, noise := a.sample.lead(a.sample.losses(a.blend.predicted), a.sample.losses(over.predicted))
	if !(lead > 0) || !noise.Known() {
		return 0
	}
	return float64(lead / noise)
}

// doubt is the squared evidence at which the request's own model keeps half the weight on a series.
const doubt = 6

// winner is the request's own model, or else the best trial, unless the best blend beats it by
// more than one standard error.
//
// A series has few independent stretches, and its future need not be like them, so much of a
// small lead is luck. There the request's own model keeps a share that falls with the evidence,
// and with a gain of over half.
func (a *arena) winner() blend {
	z, series := a.evidence(a.start), a.all.shape.Kind == datasets.Series
	own := doubt / (doubt + z*z) * min(1, 2*a.blend.score/a.start.score)
	switch {
	case z <= 1:
		return alone(a.start)
	case series && own >= 0.1:
		return a.blend.with(a.start, own, a.sample)
	case a.evidence(a.ranked[0]) <= 1:
		return alone(a.ranked[0])
	}
	return a.blend
}
