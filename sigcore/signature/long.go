package signature

import "siglab/sigcore/work"

const (
	// A long stretch is cut into about `segments` tasks, within these bounds on their steps.
	segments        = 32
	minSegmentSteps = 4096
	maxSegmentSteps = 65536
)

// isLong says whether a case holds so much of the batch that the others cannot keep the lanes, or
// for the longest cases the threads, busy beside it.
func (p *plan) isLong(steps int) bool {
	return steps >= 256 && 3*steps > p.steps || steps >= 4*minSegmentSteps && 64*steps > p.steps
}

// signLong writes one stretch's whole signature to the first lane of dst. Threads take segments
// of it, lanes take shares of a segment, and Chen's identity joins them in order.
func (w *workspace) signLong(dst tensor, whole stretch) error {
	steps := whole.last - whole.first
	count := max(1, ceilDiv(steps, min(max(steps/segments, minSegmentSteps), maxSegmentSteps)))
	shares := count * w.lanes
	joined := make([][]float64, work.Workers())
	total := make([]float64, w.terms)
	total[0] = 1
	err := work.Ordered(w.ctx, count, func(worker, segment int) (err error) {
		helper := w.borrow(w.job)
		defer helper.release()
		vector := helper.stretches[:w.lanes]
		for lane := range vector {
			share := segment*w.lanes + lane
			vector[lane] = whole
			vector[lane].first, vector[lane].last = whole.first+share*steps/shares, whole.first+(share+1)*steps/shares
			vector[lane].based = whole.based && share == 0
		}
		joined[worker], err = helper.join(vector, joined[worker])
		return err
	}, func(worker, _ int) {
		appendPath(total, joined[worker], w.channels, w.depth)
	})
	for term, value := range total {
		dst.data[term*dst.pitch] = value
	}
	return err
}

// join is the signature of a vector of stretches, one after another. It reuses buffer.
func (w *workspace) join(vector []stretch, buffer []float64) ([]float64, error) {
	if err := w.advance(w.out, vector); err != nil {
		return nil, err
	}
	w.run(w.shuffles.all, w.out, w.out, w.out, w.lanes)
	for lane := range vector {
		buffer = buffer[:min(lane, 1)*w.terms]
		for term := range w.terms {
			buffer = append(buffer, w.out.data[term*w.out.pitch+lane])
		}
		if lane > 0 {
			appendPath(buffer[:w.terms], buffer[w.terms:], w.channels, w.depth)
		}
	}
	return buffer[:w.terms], nil
}
