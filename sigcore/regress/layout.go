package regress

// FoldCount is the number of folds.
const FoldCount = 5

// Layout says which cases train the model, and how its filter is scored.
type Layout struct {
	// Train is how many cases, from the first on, the model is fitted on.
	Train int
	// Folds has an entry for each case that is scored: the training cases, and perhaps more.
	// Nil scores the training cases by leave-one-out, which needs the ridge filter.
	Folds []Fold
}

// Fold places one case among the folds.
type Fold struct {
	// Index is the fold in which the case is predicted.
	Index uint8
	// Near has bit f set where the case overlaps fold f, and so is left out of that fold's fit too.
	Near uint8
}

// Apart is the place of a case that no fold fits or predicts. Its outputs may be NaN.
func Apart() Fold { return Fold{Index: FoldCount, Near: 1<<FoldCount - 1} }

// EvenFolds cuts n independent cases into contiguous folds.
func EvenFolds(n int) []Fold {
	folds := make([]Fold, n)
	for i := range folds {
		folds[i].Index = uint8(i * FoldCount / n)
	}
	return folds
}

// Scored is the number of cases that are predicted out of sample.
func (l Layout) Scored() int { return max(l.Train, len(l.Folds)) }

// interval is the cases lo..hi-1.
type interval struct{ lo, hi int }

// group is the cases that enter exactly the same fits, so that their moments are summed once.
type group struct {
	Fold
	train bool
	cases []interval
	n     int
}

// subset is a union of groups.
type subset func(*group) bool

func training(g *group) bool { return g.train }

func inFold(f int) subset { return func(g *group) bool { return int(g.Index) == f } }

func fittedForFold(f int) subset {
	return func(g *group) bool { return int(g.Index) != f && g.Near&(1<<f) == 0 }
}

func (l Layout) groups() []*group {
	if l.Folds == nil {
		return []*group{{train: true, cases: []interval{{0, l.Train}}, n: l.Train}}
	}
	type key struct {
		Fold
		train bool
	}
	var groups []*group
	found := map[key]*group{}
	for lo, hi := 0, 1; lo < len(l.Folds); lo, hi = hi, hi+1 {
		for hi < len(l.Folds) && hi != l.Train && l.Folds[hi] == l.Folds[lo] {
			hi++
		}
		k := key{l.Folds[lo], lo < l.Train}
		if found[k] == nil {
			found[k] = &group{Fold: k.Fold, train: k.train}
			groups = append(groups, found[k])
		}
		found[k].cases = append(found[k].cases, interval{lo, hi})
		found[k].n += hi - lo
	}
	return groups
}

// members lists the cases of a subset.
func members(groups []*group, in subset) []int {
	var cases []int
	for _, g := range groups {
		if !in(g) {
			continue
		}
		for _, span := range g.cases {
			for i := span.lo; i < span.hi; i++ {
				cases = append(cases, i)
			}
		}
	}
	return cases
}

func count(groups []*group, in subset) (n int) {
	for _, g := range groups {
		if in(g) {
			n += g.n
		}
	}
	return n
}
