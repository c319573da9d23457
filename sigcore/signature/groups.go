package signature

import (
	"cmp"
	"slices"

	"siglab/sigcore/path"
)

// minTimeShare is the least share of a case's time that a window may span and still be computed
// on the case's clock. Its power at the greatest depth is far from underflow.
const minTimeShare = 1e-9

// maxAheadValues is how much of a case is fetched ahead. The processor sees a longer one coming.
const maxAheadValues = 1024

// route is how a case's windows are computed. The cases of a group share one.
type route uint8

const (
	// nested builds the longer windows from the shorter. Otherwise each is computed by itself.
	nested route = 1 << iota
	// split spreads each stretch of a single case over lanes and threads.
	split
)

// entry is a case that waits for a group.
type entry struct {
	route        route
	steps, index int
}

// fillCases computes cases lo..hi-1.
func (w *workspace) fillCases(lo, hi int) error {
	if w.peaks != nil {
		clear(w.peaks[lo-w.lo : hi-w.lo])
	}
	w.pending = w.pending[:0]
	for lo < hi {
		end, slides := w.runFrom(lo, hi)
		if slides {
			if err := w.slide(lo, end); err != nil {
				return err
			}
			lo = end
		}
		for ; lo < end; lo++ {
			w.pending = append(w.pending, w.entryOf(lo))
		}
	}
	// A vector takes as long as its longest case, so like goes with like.
	slices.SortFunc(w.pending, func(a, b entry) int {
		return cmp.Or(int(a.route)-int(b.route), a.steps-b.steps, a.index-b.index)
	})
	for pending := w.pending; len(pending) > 0; {
		route, size := pending[0].route, 1
		for route&split == 0 && size < min(w.width, len(pending)) && pending[size].route == route {
			size++
		}
		if err := w.fillGroup(pending[:size], pending[min(w.lanes, len(pending)):], route); err != nil {
			return err
		}
		pending = pending[size:]
	}
	return nil
}

func (w *workspace) entryOf(i int) entry {
	e := entry{steps: int(w.batch.Spans[i].Len) - 1, index: i}
	if w.isLong(e.steps) {
		e.route |= split
	}
	if w.shares && w.windows > 1 && w.nests(i, e.steps) {
		e.route |= nested
	}
	return e
}

// nests says whether each window of a case is made of the shorter ones, on a multiple of their clock.
func (w *workspace) nests(i, steps int) bool {
	windows, shortest := w.recipe.Windows, w.windows-1
	if windows.Kind == path.Dyadic {
		if shortest = w.windows / 2; steps <= shortest {
			return false
		}
	}
	times := w.times(i)
	for window := shortest; times != nil && window < w.windows; window++ {
		if first, last := windows.Cut(window, steps); times[last]-times[first] < minTimeShare*(times[steps]-times[0]) {
			return false
		}
	}
	return true
}

// fillGroup computes a group. later is the cases from its second vector on, which it fetches ahead.
func (w *workspace) fillGroup(group, later []entry, route route) error {
	w.cases = w.cases[:0]
	for lane, e := range group {
		w.cases = append(w.cases, e.index)
		s := &w.stretches[lane]
		s.values, s.times, s.origin = w.values(e.index), w.times(e.index), w.batch.Origin(e.index)
		s.steps, s.based = e.steps, false
		s.setClock(0, e.steps)
		if s.next = nil; lane < len(later) {
			next := w.values(later[lane].index)
			s.next = next[:min(len(next), maxAheadValues)]
		}
	}
	w.emitLags()
	g := grouped{w, w.stretches[:len(group)], route&split != 0}
	if route&nested == 0 {
		return g.separately()
	}
	w.needFrame()
	if w.recipe.Windows.Kind == path.Suffix {
		return g.suffixes()
	}
	return g.halves(0, 0)
}

// values is the raw points of case i.
func (p *plan) values(i int) []float64 {
	span := p.batch.Spans[i]
	return p.batch.Paths[span.Path].Values[int(span.First)*p.batch.Channels:][:int(span.Len)*p.batch.Channels]
}

// times is the stamps of case i, or nil where it has none or the recipe has no use for them.
func (p *plan) times(i int) []float64 {
	span := p.batch.Spans[i]
	if times := p.batch.Paths[span.Path].Times; times != nil && p.recipe.Augment.Has(path.Time) {
		return times[span.First:][:span.Len]
	}
	return nil
}

// grouped is a workspace with a group of cases in its lanes.
type grouped struct {
	*workspace
	members []stretch
	split   bool
}

// sign makes dst the signatures of the members' stretches, recovering words by a program of shuffles.
func (g grouped) sign(dst tensor, recovery program) error {
	if g.split {
		return g.signLong(dst, g.members[0])
	}
	err := g.advance(dst, g.members)
	g.run(recovery, dst, dst, dst, g.used())
	return err
}

// separately computes each window from its own steps.
func (g grouped) separately() error {
	for window := range g.windows {
		for lane := range g.members {
			s := &g.members[lane]
			s.first, s.last = g.recipe.Windows.Cut(window, s.steps)
			s.opening, s.based = s.first, g.recipe.Augment.Has(path.Basepoint)
			s.setClock(s.first, s.last)
		}
		if err := g.sign(g.out, g.shuffles.all); err != nil {
			return err
		}
		if err := g.emit(window); err != nil {
			return err
		}
	}
	return nil
}

// suffixes goes from the shortest window to the longest, putting the steps that each adds in front.
func (g grouped) suffixes() error {
	body := g.part(0)
	for window := g.windows - 1; window >= 0; window-- {
		shortest, front := window == g.windows-1, g.part(1)
		for lane := range g.members {
			s := &g.members[lane]
			if s.last = s.first; shortest {
				s.last, front = s.steps, body
			}
			s.first, _ = g.recipe.Windows.Cut(window, s.steps)
		}
		if err := g.sign(front, g.shuffles.lower); err != nil {
			return err
		}
		if !shortest {
			g.run(g.products().chen, body, front, body, g.used())
		}
		if err := g.finishNested(window, body); err != nil {
			return err
		}
	}
	return nil
}

// halves computes a dyadic window and all those within it, and leaves its body at a height of the stack.
func (g grouped) halves(window, height int) error {
	body := g.part(height)
	if window >= g.windows/2 {
		for lane := range g.members {
			s := &g.members[lane]
			s.first, s.last = g.recipe.Windows.Cut(window, s.steps)
		}
		if err := g.sign(body, g.shuffles.lower); err != nil {
			return err
		}
		return g.finishNested(window, body)
	}
	for half := range 2 {
		if err := g.halves(2*window+1+half, height+half); err != nil {
			return err
		}
	}
	g.run(g.products().chen, body, body, g.part(height+1), g.used())
	return g.finishNested(window, body)
}

func (g grouped) finishNested(window int, body tensor) error {
	inputs := g.batch.Channels
	for lane := range g.members {
		s := &g.members[lane]
		first, last := g.recipe.Windows.Cut(window, s.steps)
		g.setFrame(lane, 1, s.duration/s.elapsed(first, last), s.values[first*inputs:], s.origin)
	}
	return g.finish(window, body)
}

// part is the tensor at a height of the stack.
func (w *workspace) part(height int) tensor {
	for len(w.parts) <= height {
		w.parts = append(w.parts, w.newTensor(w.terms))
	}
	return w.parts[height]
}
