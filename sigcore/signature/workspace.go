package signature

import (
	"context"

	"siglab/sigcore/dense"
	"siglab/sigcore/path"
)

// job is one call of Fill.
type job struct {
	ctx   context.Context
	lo    int
	dst   dense.Matrix
	peaks []float64
}

// workspace is one goroutine's scratch space. It works on a group of up to width cases at a time.
type workspace struct {
	*plan
	job
	feed feed

	// pending is the cases that wait to be put in groups.
	pending []entry
	// stretches holds what each lane of the group takes its steps from.
	stretches []stretch
	// starts holds where each lane's row begins in dst, and cases its case.
	starts, cases []int

	// out is the group's signatures of one window. parts is a stack of the bodies of windows: their
	// signatures without a basepoint and on another clock. frame is what turns a body into a window.
	out, frame tensor
	parts      []tensor
	// norms and factors have a row for each level.
	norms, factors tensor
	// slides is the latest tables of the sliding windows.
	slides [4]slide
}

func newWorkspace(p *plan) *workspace {
	w := &workspace{
		plan: p, feed: newFeed(p), stretches: make([]stretch, p.width),
		starts: make([]int, p.width), cases: make([]int, 0, p.width),
	}
	w.out, w.norms, w.factors = w.newTensor(p.terms), w.newTensor(p.depth+1), w.newTensor(p.depth+1)
	for level, scale := range p.scales {
		fill(w.factors.row(level, p.width), scale)
	}
	return w
}

// borrow takes a workspace from the pool for a job.
func (p *plan) borrow(j job) *workspace {
	w := p.workspaces.Get().(*workspace)
	w.job = j
	return w
}

func (w *workspace) release() {
	w.job = job{}
	w.workspaces.Put(w)
}

// newTensor is a tensor for a group. Its pitch is an odd number of vectors, so that the rows of
// one vector spread over the whole cache.
func (p *plan) newTensor(rows int) tensor { return newTensor(rows, (p.width/p.lanes|1)*p.lanes) }

// used is the number of lanes that the group's cases take, in whole vectors.
func (w *workspace) used() int { return roundUp(len(w.cases), w.lanes) }

// needFrame makes the frame on first use, since a single window has no need of one.
func (w *workspace) needFrame() {
	if w.frame.data == nil {
		w.frame = w.newTensor(w.terms)
	}
}

// setFrame says, for some lanes from the given one on, how much faster their window's clock runs
// than its body's, and from which origins the basepoint steps to which first points.
func (w *workspace) setFrame(lane, lanes int, rate float64, points, origins []float64) {
	level := w.frame.from(w.frame.pitch + lane)
	if w.recipe.Augment.Has(path.Time) {
		fill(level.data[:lanes], rate)
	}
	if w.recipe.Augment.Has(path.Basepoint) {
		w.feed.writeBasepoints(level, points[:lanes*w.batch.Channels], origins)
	}
}

// finish turns the bodies of one window into features, once every lane's frame is set.
func (w *workspace) finish(window int, body tensor) error {
	products, used := w.products(), w.used()
	w.run(products.powers, w.frame, w.frame, w.frame, used)
	w.run(products.retime, w.out, w.frame, body, used)
	if w.recipe.Augment.Has(path.Basepoint) {
		w.run(products.prepend, w.out, w.frame, w.out, used)
	}
	w.run(w.shuffles.all, w.out, w.out, w.out, used)
	return w.emit(window)
}

// emit normalises the signatures in out and writes them to one window of their cases' rows.
func (w *workspace) emit(window int) error {
	if err := w.normalise(); err != nil {
		return err
	}
	starts := w.starts[:w.used()]
	for lane, i := range w.cases {
		starts[lane] = (i-w.lo)*w.dst.Stride + window*w.terms
	}
	if w.terms < w.lanes {
		scatter(w.dst.Data, starts[:len(w.cases)], w.out, w.factors, w.levels)
		return nil
	}
	for lane := len(w.cases); lane < len(starts); lane++ {
		starts[lane] = starts[lane-1]
	}
	w.scatter(w.dst.Data, starts, w.out, w.factors, w.levels)
	return nil
}

// scatter writes each lane's terms, times the factor of their level, to dst from its start on.
// Where lanes of one vector share a start, the first of them is written last.
func scatter(dst []float64, starts []int, terms, factors tensor, levels []uint8) {
	for lane, start := range starts {
		row := dst[start:][:len(levels)]
		for term, level := range levels {
			row[term] = terms.data[term*terms.pitch+lane] * factors.data[int(level)*factors.pitch+lane]
		}
	}
}

// emitLags writes the end of each row of the group.
func (w *workspace) emitLags() {
	lags, first := w.recipe.Lags, w.windows*w.terms
	if lags == 0 {
		return
	}
	for _, i := range w.cases {
		dst := w.dst.Data[(i-w.lo)*w.dst.Stride+first:][:lags*w.batch.Channels]
		values := w.values(i)
		if w.batch.Channels > 1 || lags < w.lanes || lags > len(values) {
			w.batch.Lags(i, dst)
			continue
		}
		origin := 0.0
		if w.batch.Origins != nil {
			origin = w.batch.Origins[i]
		}
		w.place(dst, values[len(values)-lags:], origin, w.feed.gains[0])
	}
}

// place writes (value − origin) × gain.
func place(dst, values []float64, origin, gain float64) {
	for i, value := range values[:len(dst)] {
		dst[i] = (value - origin) * gain
	}
}
