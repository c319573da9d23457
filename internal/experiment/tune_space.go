package experiment

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// genes is how a model differs from the request. Its scale and bandwidth are factors on those
// that it would otherwise have.
type genes settings.Choices

// dimension is a setting that a search may vary.
type dimension struct {
	key    settings.Key
	values []string
	// ordered values are varied by a step or two, and others at random.
	ordered bool
}

// space is what a search may vary.
type space struct {
	setup      *setup
	dimensions []dimension
	// own spells the request's settings as genes do.
	own     settings.Choices
	pasts   []int
	longest int
}

func newSpace(u *setup, c *cases) space {
	used := u.used
	resolveFeatures(c, &used)
	sp := space{setup: u, own: used.All().Under(settings.Choices{settings.Bandwidth: "1", settings.Scale: "1"})}
	for _, key := range []settings.Key{settings.Lags, settings.XDepth} {
		sp.own[key] = settings.Find(key).Text(&u.used)
	}
	if u.used.F != "" {
		sp.own[settings.KeepAnchor] = "auto"
	}
	shortest, longest := c.pastLengths()
	sp.longest = longest
	add := func(key settings.Key, ordered bool, values string) {
		if !u.request.Choices.Fixes(key) {
			sp.dimensions = append(sp.dimensions, dimension{key, strings.Fields(values), ordered})
		}
	}
	windows, lags := "global", "0"
	for levels := 2; levels <= 6 && longest>>(levels-1) >= 2; levels++ {
		windows = "suffix:" + strconv.Itoa(levels) + " " + windows + " dyadic:" + strconv.Itoa(levels)
	}
	for count := 1; count < shortest; count *= 2 {
		lags += " " + strconv.Itoa(count)
	}
	add(settings.M, true, "1 2 3 4 5 6 7 8")
	// Another depth on the past would override a given m.
	if !u.request.Choices.Fixes(settings.M) {
		add(settings.XDepth, false, "m inf")
	}
	add(settings.Windows, true, windows)
	add(settings.Lags, false, lags+" all")
	add(settings.Augment, false, "none time basepoint time,basepoint time,diff time,basepoint,diff time,basepoint,lead-lag")
	add(settings.Scale, true, "0.05 0.12 0.25 0.5 1 2 3 5")
	add(settings.Norm, false, "none robust level")
	add(settings.NormC, true, "1.5 4 16 100")
	add(settings.LevelWeights, true, "0.25 0.5 none 2 4 factorial")
	// A series that wanders will reach levels that no fold has, where a model of the level fails.
	// An expression may need the level all the same.
	if c.shape.Kind == datasets.Series && u.used.F == "" && u.used.Anchor != settings.NoAnchor && c.wander() > 0.5 {
		add(settings.AnchorKey, false, "last mean")
	} else {
		add(settings.AnchorKey, false, "none last mean")
		add(settings.KeepAnchor, false, "off on")
	}
	add(settings.LiftKey, false, "none rbf patterns")
	add(settings.Delays, true, "0 1 2 3 5 8 12")
	add(settings.DelayStep, true, upTo(longest/4, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128))
	add(settings.DelayCentre, false, "off on")
	add(settings.Points, true, upTo(longest*2/3, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256)+" auto")
	add(settings.Bandwidth, true, "0.12 0.18 0.25 0.35 0.5 0.7 1 1.4 2 3")
	add(settings.Centre, false, "off on")
	if c.positive() {
		add(settings.TransformKey, false, "none log")
	}
	if c.shape.Kind == datasets.Series && !u.request.Choices.Has(settings.Past) {
		sp.pasts = pastsAround(c.shape.Past, c.source.Clock.Period())
	}
	return sp
}

// upTo spells the first value, and the others up to a limit.
func upTo(limit int, values ...int) string {
	text := strconv.Itoa(values[0])
	for _, value := range values[1:] {
		if value <= limit {
			text += " " + strconv.Itoa(value)
		}
	}
	return text
}

// pastsAround lists other pasts, the likeliest first. One of a season and a step sees last season's change.
func pastsAround(own, period int) (pasts []int) {
	for _, past := range []int{2 * own, own / 2, period + 1, 4 * own, 2*period + 1, own / 4, 8 * own} {
		near := func(other int) bool { return 4*past > 3*other && 3*past < 4*other }
		if past > 2 && !near(own) && !slices.ContainsFunc(pasts, near) {
			pasts = append(pasts, past)
		}
	}
	return pasts
}

// wander is the share of the variance of a series' level that lies between its fifths, as a mean
// over the series and targets. It is about 0.8 for a random walk, and near 0 where the level returns.
func (c *cases) wander() float64 {
	const parts = 5
	rows := make([]int, len(c.tracks))
	for i, x := range c.x {
		rows[x.Path] = max(rows[x.Path], c.lastRow(i)+1)
	}
	var shares []float64
	for i := range c.tracks {
		t := &c.tracks[i]
		for channel := 0; channel < t.y.Channels && rows[i]-t.yStart >= parts; channel++ {
			values, means := make([]float64, rows[i]-t.yStart), make([]float64, parts)
			for row := range values {
				values[row] = t.y.Point(t.yStart + row)[channel]
			}
			for part := range means {
				means[part] = stat.Mean(values[part*len(values)/parts:(part+1)*len(values)/parts], nil)
			}
			if total := stat.PopVariance(values, nil); total > 0 {
				shares = append(shares, stat.PopVariance(means, nil)/total)
			}
		}
	}
	return floats.Sum(shares) / float64(max(1, len(shares)))
}

// positive reports whether every value that the cases reach lies well above zero. One that comes
// near zero in training may well reach it later, where it has no logarithm.
func (c *cases) positive() bool {
	reach := make([][2]int, len(c.tracks))
	for i, x := range c.x {
		reach[x.Path] = [2]int{max(reach[x.Path][0], int(x.First+x.Len)), max(reach[x.Path][1], int(c.y[i].First+c.y[i].Len))}
	}
	for i := range c.tracks {
		t := &c.tracks[i]
		for side, values := range [][]float64{t.x.Values[:reach[i][0]*t.x.Channels], t.y.Values[:reach[i][1]*t.y.Channels]} {
			channels := [...]int{t.x.Channels, t.y.Channels}[side]
			for channel := range min(channels, len(values)) {
				low, high := math.Inf(1), 0.0
				for at := channel; at < len(values); at += channels {
					if !math.IsNaN(values[at]) {
						low, high = min(low, values[at]), max(high, values[at])
					}
				}
				if low <= high/200 {
					return false
				}
			}
		}
	}
	return true
}

// tidy drops the genes that are fixed or not on offer, that have no effect, or that equal the request's own.
// An automatic depth follows the other settings, so one that is named stays named.
func (sp space) tidy(g genes) genes {
	tidied := settings.Choices{}
	for _, d := range sp.dimensions {
		if value, has := g[d.key]; has && (d.ordered || slices.Contains(d.values, value)) && (value != sp.own[d.key] || d.key == settings.M) {
			tidied[d.key] = value
		}
	}
	if s, err := sp.setup.request.Choices.Under(tidied).Resolve(sp.setup.data.Dataset); err == nil {
		maps.DeleteFunc(tidied, func(key settings.Key, _ string) bool { return settings.Find(key).Idle(&s) != "" })
	}
	return genes(tidied)
}

// vary changes one gene, and now and then more.
func (sp space) vary(rng *rand.Rand, parent genes) genes {
	child := genes(settings.Choices{}.Under(settings.Choices(parent)))
	for again := len(sp.dimensions) > 0; again; again = rng.IntN(5) < 2 {
		d := sp.dimensions[rng.IntN(len(sp.dimensions))]
		at := rng.IntN(len(d.values))
		if now := slices.Index(d.values, sp.own.Under(settings.Choices(child))[d.key]); d.ordered && now >= 0 {
			at = min(max(now+[...]int{-2, -1, -1, 1, 1, 2}[rng.IntN(6)], 0), len(d.values)-1)
		}
		child[d.key] = d.values[at]
	}
	return child
}

// nearest is the value of a dimension that is nearest to a number by ratio. A word counts as all of the points.
func (sp space) nearest(key settings.Key, number float64) string {
	gap := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			value = float64(sp.longest)
		}
		return math.Abs(math.Log(value / number))
	}
	for _, d := range sp.dimensions {
		if d.key == key {
			return slices.MinFunc(d.values, func(a, b string) int { return cmp.Compare(gap(a), gap(b)) })
		}
	}
	return sp.own[key]
}
