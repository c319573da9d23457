package signature

import "siglab/sigcore/path"

// stretch is the steps that one lane takes: those between two points of a case.
type stretch struct {
	values, times, origin []float64
	// steps is the length of the whole case.
	steps       int
	first, last int
	// opening is the first point of the window, where Diff starts from 0.
	opening int
	// The clock advances by 1 in duration, measured by the time stamps or, if even, in steps.
	even     bool
	duration float64
	// based says that the basepoint's step comes first.
	based bool
	// next is the start of the values that this lane will read after these.
	next []float64
}

// setClock makes the clock run from 0 to 1 between two points.
func (s *stretch) setClock(first, last int) {
	s.even = s.times == nil || s.times[first] == s.times[last]
	s.duration = s.elapsed(first, last)
}

// elapsed is the time between two points. A lone point counts as one step, which it never takes.
func (s *stretch) elapsed(first, last int) float64 {
	if s.even {
		return float64(max(1, last-first))
	}
	return s.times[last] - s.times[first]
}

// feed turns stretches into the streams of increments that Horner's scheme reads, one vector and
// one block at a time. It takes differences of the raw values, and scales them afterwards.
type feed struct {
	*plan
	streams []float64
	// inputs is the case's channels, and states twice that with Diff. The lead's states begin at
	// channel lead, and the lag's follow. Each step of the case takes spacing steps of the streams.
	inputs, states, lead, spacing int
	// gains has a vector for each state, and paces one for the clock.
	gains, paces []float64
	// points holds a block of points with the lanes side by side, and ticks that of an even clock.
	points, ticks []float64
	// sources is where each lane's points are read, and staged is room for those that need a copy.
	sources, staged [][]float64
	// counting is the source of an even clock, and zeros that of a lane with no steps left.
	counting, zeros []float64
	ahead           []*float64
}

func newFeed(p *plan) feed {
	augment := p.recipe.Augment
	f := feed{plan: p, streams: p.tree.newStreams(p.lanes), inputs: p.batch.Channels, spacing: 1}
	f.states = (augment & path.Diff).Channels(f.inputs)
	if augment.Has(path.Time) {
		f.lead = 1
	}
	if augment.Has(path.LeadLag) {
		f.spacing = 2
	}
	f.gains, f.paces = aligned(f.states*p.lanes), aligned(p.lanes)
	fill(f.gains, 1)
	if p.batch.Gain != nil {
		for c := range f.states {
			fill(f.gains[c*p.lanes:][:p.lanes], p.batch.Gain[c%f.inputs])
		}
	}
	const points = blockSteps + 1
	f.points, f.ticks = aligned(points*f.states*p.lanes), aligned(points*p.lanes)
	for i := range points {
		f.counting = append(f.counting, float64(i))
		fill(f.ticks[i*p.lanes:][:p.lanes], float64(i))
	}
	f.sources, f.staged = make([][]float64, p.lanes), make([][]float64, p.lanes)
	f.zeros = make([]float64, points*f.states)
	for lane := range f.staged {
		f.staged[lane] = make([]float64, points*f.states)
	}
	return f
}

// advance makes dst the signatures of the stretches, or with Lyndon words alone the part of them
// that the tree holds. Lanes that run out of steps take steps of zero, which change nothing.
func (w *workspace) advance(dst tensor, stretches []stretch) error {
	f := &w.feed
	for lane := 0; lane < len(stretches); lane += w.lanes {
		vector := stretches[lane:min(lane+w.lanes, len(stretches))]
		steps, extra := 0, 0
		for i := range vector {
			steps = max(steps, vector[i].last-vector[i].first)
			f.paces[i] = 1 / (float64(f.spacing) * vector[i].duration)
		}
		if vector[0].based {
			extra = 1
		}
		// Even a lone point takes a step, since the first block is what clears dst.
		steps = max(1, steps)
		for done, blocks := 0, ceilDiv(steps, blockSteps/f.spacing); blocks > 0; blocks-- {
			if err := w.ctx.Err(); err != nil {
				return err
			}
			block := ceilDiv(steps-done, blocks)
			f.load(vector, done, block, extra)
			f.lookAhead(vector, block*f.spacing)
			w.horner(w.tree.ops, dst.from(lane), f.streams, f.ahead, w.channels, extra+block*f.spacing, done == 0)
			done, extra = done+block, 0
		}
	}
	return nil
}

// lookAhead picks what Horner's scheme fetches into the cache while it computes: a vector's worth
// of each lane's next case for each step.
func (f *feed) lookAhead(vector []stretch, steps int) {
	f.ahead = f.ahead[:0]
	for lane := range vector {
		if s := &vector[lane]; len(s.next) > 0 {
			f.ahead, s.next = append(f.ahead, &s.next[0]), s.next[min(len(s.next), steps*f.lanes):]
		}
	}
	f.ahead = append(f.ahead, &f.streams[0])
}

// load fills the channels' streams with the steps of a block, after any extra one from the basepoint.
func (f *feed) load(vector []stretch, done, block, extra int) {
	pitch := streamSteps * f.lanes
	if f.spacing > 1 {
		clear(f.streams[:f.channels*pitch])
	}
	if extra > 0 {
		for c := range f.channels {
			clear(f.streams[c*pitch:][:f.lanes])
		}
		for lane := range vector {
			if s := &vector[lane]; s.based {
				f.writeBasepoints(tensor{f.streams[lane:], pitch}, s.values[s.first*f.inputs:][:f.inputs], s.origin)
			}
		}
	}
	if f.lead > 0 {
		clock := f.loadClock(vector, done, block)
		for half := range f.spacing {
			f.differences(f.streams[(extra+half)*f.lanes:], clock, f.paces, f.spacing, block)
		}
	}
	f.loadPoints(vector, done, block)
	for half := range f.spacing {
		f.differences(f.streams[(f.lead+half*f.states)*pitch+(extra+half)*f.lanes:], f.points, f.gains, f.spacing, block)
	}
}

// writeSteps writes the scaled steps from some points, where nil is zero, to as many others. They
// go to the first lanes of dst, in the rows of the lead's values (half 0) or of the lag's (half 1).
func (f *feed) writeSteps(dst tensor, half int, to, from []float64) {
	inputs := f.inputs
	for c := range inputs {
		row, gain := dst.data[(f.lead+half*f.states+c)*dst.pitch:], f.gains[c*f.lanes]
		for lane, at := 0, c; at < len(to); lane, at = lane+1, at+inputs {
			step := to[at]
			if from != nil {
				step -= from[at]
			}
			row[lane] = step * gain
		}
	}
}

// writeBasepoints is writeSteps from origins to first points, which the lead and the lag take together.
func (f *feed) writeBasepoints(dst tensor, points, origins []float64) {
	for half := range f.spacing {
		f.writeSteps(dst, half, points, origins)
	}
}

// loadClock gives the lanes' time stamps over a block.
func (f *feed) loadClock(vector []stretch, done, block int) []float64 {
	uniform := true
	for lane := range vector {
		s := &vector[lane]
		uniform = uniform && s.even && s.first+done+block <= s.last
	}
	if uniform {
		return f.ticks
	}
	return f.transpose(vector, done, block, 1, func(s *stretch, _, first, last int) []float64 {
		if s.even {
			return f.counting[:last-first+1]
		}
		return s.times[first : last+1]
	})
}

func (f *feed) loadPoints(vector []stretch, done, block int) {
	f.transpose(vector, done, block, f.states, func(s *stretch, lane, first, last int) []float64 {
		if f.states == f.inputs {
			return s.values[first*f.inputs : (last+1)*f.inputs]
		}
		states := f.staged[lane][:0]
		for i := first; i <= last; i++ {
			point, before := s.values[i*f.inputs:][:f.inputs], s.values[max(s.opening, i-1)*f.inputs:]
			states = append(states, point...)
			for c, value := range point {
				states = append(states, value-before[c])
			}
		}
		return states
	})
}

// transpose puts a block's points side by side, size numbers each, repeating a stretch's last
// point once it has ended. read gives a lane's points first..last.
func (f *feed) transpose(vector []stretch, done, block, size int, read func(s *stretch, lane, first, last int) []float64) []float64 {
	count := max((block+1)*size, f.lanes)
	for lane := range f.sources {
		if lane >= len(vector) || vector[lane].first+done >= vector[lane].last {
			f.sources[lane] = f.zeros
			continue
		}
		s := &vector[lane]
		source := read(s, lane, s.first+done, min(s.first+done+block, s.last))
		// What is read only to make up a vector is never used.
		if len(source) < (block+1)*size || cap(source) < count {
			staged := f.staged[lane][:count]
			for at := copy(staged, source); at < count; {
				at += copy(staged[at:], staged[len(source)-size:at])
			}
			source = staged
		}
		f.sources[lane] = source
	}
	f.gather(f.points, f.sources, count)
	return f.points
}

// gather interleaves the first count values of a source for each lane.
func gather(dst []float64, sources [][]float64, count int) { copy(dst, sources[0][:count]) }

// differences writes a stream for each vector of gains: the scaled increments of that channel of
// the points, spacing apart.
func differences(streams, points, gains []float64, spacing, steps int) {
	for c, gain := range gains {
		stream, before := streams[c*streamSteps:], points[c]
		for t := range steps {
			after := points[(t+1)*len(gains)+c]
			stream[t*spacing], before = (after-before)*gain, after
		}
	}
}
