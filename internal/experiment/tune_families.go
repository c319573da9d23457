package experiment

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// family is a kind of model, written as key=a|b|c for each gene, with the typical value first.
// Settings that work only together are hard to reach one step at a time, so a search starts from these.
type family string

func (f family) genes(pick func(n int) int) genes {
	g := genes{}
	for pair := range strings.FieldsSeq(string(f)) {
		key, list, _ := strings.Cut(pair, "=")
		values := strings.Split(list, "|")
		g[settings.Key(key)] = values[pick(len(values))]
	}
	return g
}

func (f family) typical() genes { return f.genes(func(int) int { return 0 }) }

func (f family) draw(rng *rand.Rand) genes { return f.genes(rng.IntN) }

// probes are the models that each past is tried with, besides the request's own.
func probes() []family {
	return []family{"m=1 windows=global", "m=2 anchor=mean keep-anchor=on", "m=1 windows=global transform=log"}
}

// families suit pasts of the given number of points.
func (sp space) families(points int) []family {
	// steps makes five delays span some shares of the path.
	steps := func(shares ...float64) family {
		var values []string
		for _, share := range shares {
			values = append(values, sp.nearest(settings.DelayStep, share*float64(points)/6))
		}
		return family(" delay-step=" + strings.Join(values, "|"))
	}
	coarse := family(fmt.Sprintf(" points=%s|%s", sp.nearest(settings.Points, 32), sp.nearest(settings.Points, 64)))
	if sp.setup.data.Kind == datasets.Labelled {
		const anchors = " anchor=none|none|mean keep-anchor=off"
		const lifted = "lift=rbf m=3|2|4 bandwidth=0.7|0.35|0.5|1 scale=1|0.5|3 augment=time,basepoint|basepoint|time norm=level|level|robust" + anchors
		const patterns = "lift=patterns bandwidth=0.7|0.35|0.5|1 augment=none delay-centre=off|on" + anchors
		return []family{
			lifted + " windows=global|dyadic:2 delays=5|2|8" + steps(0.2, 0.03, 0.1, 0.3) + coarse,
			patterns + " m=1 windows=dyadic:3|global|dyadic:2|dyadic:4 delays=5|2|8" + steps(0.03, 0.1, 0.25),
			lifted + " windows=dyadic:2|global|dyadic:3" + coarse,
			"m=3|2|4 norm=robust|none scale=0.5|0.25|1|2 windows=global|dyadic:2|dyadic:3 anchor=mean|none|last keep-anchor=off|on lags=0|0|all",
			"m=3|2|4 augment=time,basepoint,diff|time,basepoint windows=dyadic:4|global|dyadic:3|dyadic:5 scale=1|0.5|2|5" + anchors,
			patterns + " m=2 windows=global|dyadic:2 delays=8|2|5 points=" + family(sp.nearest(settings.Points, 24)) + steps(0.1, 0.03, 0.25),
		}
	}
	const anchors = " anchor=last|last|mean|none keep-anchor=off|off|on transform=none|none|log"
	return []family{
		"m=2|1|3 windows=suffix:4|global|suffix:6 augment=time,basepoint|time" + anchors,
		"m=2|3 anchor=mean|last keep-anchor=on|off scale=1|0.5|2 windows=suffix:4|suffix:6|dyadic:3",
		"m=2|1|3 transform=log scale=1|0.25",
		"m=3|2|4 windows=dyadic:3|dyadic:2|dyadic:4 augment=time|time,basepoint" + anchors,
		"m=2|3|4 lags=4|0|1|16 scale=0.5|0.25|1|2 windows=suffix:4|suffix:2|suffix:6" + anchors,
		"m=3|2|4 norm=level windows=suffix:5|suffix:3|dyadic:3" + anchors,
		"m=2|3 augment=time,basepoint,lead-lag|time,basepoint,diff|time,diff scale=1|0.5|2" + anchors,
		"lift=rbf m=3|2 bandwidth=1|0.5|2 windows=suffix:4|global lags=4|0|all" + anchors + coarse,
		"lift=patterns m=1 bandwidth=1|0.5|2 augment=none windows=suffix:2|global delays=2|5" + anchors,
	}
}
