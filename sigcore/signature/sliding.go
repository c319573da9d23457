package signature

import (
	"math/bits"
	"slices"

	"siglab/sigcore/path"
)

// In a run of cases one step apart, the lanes are starting points. The table for a length holds
// the body of the stretch of that length from each of them, and is the product of the tables for
// its two halves, one shifted against the other. Halving n steps gives at most two lengths at each
// stage, and among them are those of all the windows. A lane sees only the steps of its own stretch.

const (
	// slideCases is the number of cases that usually share tables.
	slideCases = 256
	// minRun is the length of run below which tables are never considered.
	minRun = 16
	// maxSlideValues bounds the size of a table: beyond the caches, tables lose.
	maxSlideValues = 1 << 19
)

// slide is the table for one length.
type slide struct {
	tensor
	steps int
}

// follows says whether case i is case i−1 moved on by one step.
func (p *plan) follows(i int) bool {
	span := p.batch.Spans[i-1]
	span.First++
	return p.batch.Spans[i] == span
}

// runFrom gives the end, at most hi, of the run that holds case lo, and whether that run repays
// tables. It looks beyond lo and hi, so that the answer does not depend on them.
func (p *plan) runFrom(lo, hi int) (end int, slides bool) {
	start, end := lo, lo+1
	for end < min(max(hi, lo+slideCases), p.batch.Len()) && p.follows(end) {
		end++
	}
	for start > 0 && end-start < slideCases && p.follows(start) {
		start--
	}
	return min(end, hi), p.slidePays(lo, min(end-start, slideCases))
}

// slidePays compares the cycles for the tables of case i's run with those for its cases one by one.
func (p *plan) slidePays(i, cases int) bool {
	steps := int(p.batch.Spans[i].Len) - 1
	if cases < minRun || steps < 2 || !p.shares || p.terms*(slideCases+steps) > maxSlideValues || p.times(i) != nil {
		return false
	}
	chen := 3 * len(p.products().chen.pairs)
	tables := 2 * (bits.Len(uint(steps)) - 1) * chen * (cases + steps)
	perStep := p.tree.cost + 8*p.channels
	return tables < cases*(p.recipe.Augment.Points(steps)*perStep+(p.windows-1)*(chen+4*perStep))
}

// slide computes cases lo..hi-1, which lie in one run.
func (w *workspace) slide(lo, hi int) error {
	span := w.batch.Spans[lo]
	steps := int(span.Len) - 1
	// Tasks are sized for the case that they start with, so a later run may need cutting.
	most := 2 * max(slideCases, 2*steps)
	if hi-lo > most+w.width {
		if err := w.slide(lo, lo+most); err != nil {
			return err
		}
		return w.slide(lo+most, hi)
	}
	total := hi - lo - 1 + steps
	points := w.batch.Paths[span.Path].Slice(int(span.First), int(span.First)+total+1)
	w.needFrame()
	w.sizeSlides(total)

	var buffer [2 * maxHalvings]int
	for at, length := range halvings(buffer[:0], steps) {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		table := &w.slides[at%len(w.slides)]
		if length == 1 {
			w.singleSteps(points)
		} else {
			left, right := w.slideOf(length/2), w.slideOf(length-length/2).from(length/2)
			w.run(w.products().chen, table.tensor, left, right, roundUp(total-length+1, 4*w.lanes))
		}
		table.steps = length
		for window := range w.windows {
			if first, last := w.recipe.Windows.Cut(window, steps); last-first == length {
				if err := w.finishSliding(lo, hi, window, table.from(first), points.Slice(first, total+1), length); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// halvings appends, in rising order, the lengths that halving steps again and again leads to.
func halvings(dst []int, steps int) []int {
	for short, long := steps, steps; long > 1; short, long = max(1, short/2), (long+1)/2 {
		dst = append(dst, long, short)
	}
	dst = append(dst, 1)
	slices.Sort(dst)
	return slices.Compact(dst)
}

// sizeSlides makes the tables wide enough for a run of total steps, and for the idle lanes of the
// last vectors. Four are enough, since a length's halves are at most three lengths back.
func (w *workspace) sizeSlides(total int) {
	pitch := (ceilDiv(total+4*w.lanes, lineValues) | 1) * lineValues
	for i := range w.slides {
		if w.slides[i].steps = 0; w.slides[i].pitch < pitch {
			w.slides[i].tensor = newTensor(w.terms, pitch)
		}
	}
}

func (w *workspace) slideOf(steps int) tensor {
	return w.slides[slices.IndexFunc(w.slides[:], func(s slide) bool { return s.steps == steps })].tensor
}

// singleSteps fills the first table. Its clock counts steps.
func (w *workspace) singleSteps(points path.Path) {
	steps, spacing := points.Len()-1, w.feed.spacing
	width := roundUp(steps, 4*w.lanes)
	for half := range spacing {
		table := w.slides[half].tensor
		clear(table.data[table.pitch:][:w.channels*table.pitch])
		if w.recipe.Augment.Has(path.Time) {
			fill(table.row(1, steps), 1/float64(spacing))
		}
		w.feed.writeSteps(table.from(table.pitch), half, points.Values[points.Channels:], points.Values)
		w.run(w.products().segment, table, table, table, width)
	}
	if lead := w.slides[0].tensor; spacing > 1 {
		w.run(w.products().chen, lead, lead, w.slides[1].tensor, width)
	}
}

// finishSliding writes one window of cases lo..hi-1, given its bodies and its first points.
func (w *workspace) finishSliding(lo, hi, window int, bodies tensor, points path.Path, steps int) error {
	rate := 1 / float64(steps)
	for first := lo; first < hi; first += w.width {
		last := min(first+w.width, hi)
		w.cases = w.cases[:last-first]
		for lane := range w.cases {
			w.cases[lane] = first + lane
		}
		w.setFrame(0, last-first, rate, points.Values[(first-lo)*points.Channels:], w.batch.Slice(first, last).Origins)
		if err := w.finish(window, bodies.from(first-lo)); err != nil {
			return err
		}
		if window == 0 {
			w.emitLags()
		}
	}
	return nil
}
