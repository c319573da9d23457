package regress

import (
	"context"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// featureSpace works from sums over the cases, so its memory does not grow with them.
type featureSpace struct {
	*Solver
	// moments has the features' own sums for each group.
	moments []sums
}

// sums holds Σ x φᵀ, Σ x and Σ ‖x‖² over some cases, for x the outputs or the features φ themselves.
// For the features, only the upper triangle is summed, and the squares are not.
type sums struct {
	cross   dense.Matrix
	total   []float64
	squares float64
}

func newSums(width, features int) sums {
	return sums{cross: dense.New(width, features), total: make([]float64, width)}
}

func (s *sums) add(other sums) {
	dense.Axpy(1, other.cross.Data, s.cross.Data)
	dense.Axpy(1, other.total, s.total)
	s.squares += other.squares
}

func (s *sums) reset() {
	clear(s.cross.Data)
	clear(s.total)
	s.squares = 0
}

// over adds up the groups of a subset.
func (s *featureSpace) over(byGroup []sums, in subset) sums {
	all := newSums(byGroup[0].cross.Rows, byGroup[0].cross.Cols)
	for i, g := range s.groups {
		if in(g) {
			all.add(byGroup[i])
		}
	}
	return all
}

// chunk is a share of one group's cases, which one worker sums by itself.
type chunk struct {
	group  int
	blocks []interval
	n      int
}

func (s *featureSpace) chunks() []chunk {
	size := blockRows(s.rows.Width)
	most := min(max(size, s.rows.Len/16), 16*size)
	var chunks []chunk
	for index, g := range s.groups {
		chunks = append(chunks, chunk{group: index})
		for _, span := range g.cases {
			for lo := span.lo; lo < span.hi; lo += size {
				if chunks[len(chunks)-1].n >= most {
					chunks = append(chunks, chunk{group: index})
				}
				last, hi := &chunks[len(chunks)-1], min(span.hi, lo+size)
				last.blocks, last.n = append(last.blocks, interval{lo, hi}), last.n+hi-lo
			}
		}
	}
	return chunks
}

// sum reads the features once, and gives the sums of each source for each group.
// A nil source stands for the features.
func (s *featureSpace) sum(ctx context.Context, sources []*Rows) ([][]sums, error) {
	fresh := func(source *Rows) sums {
		if source == nil {
			return newSums(s.rows.Width, s.rows.Width)
		}
		return newSums(source.Width, s.rows.Width)
	}
	totals := make([][]sums, len(sources))
	for i, source := range sources {
		for range s.groups {
			totals[i] = append(totals[i], fresh(source))
		}
	}
	type scratch struct {
		features, outputs dense.Matrix
		partial           []sums
	}
	workers, chunks := make([]scratch, work.Workers()), s.chunks()
	ctx, meter := work.NewMeter(ctx, s.rows.Len)
	return totals, work.Ordered(ctx, len(chunks), func(worker, at int) error {
		w := &workers[worker]
		for _, source := range sources[len(w.partial):] {
			w.partial = append(w.partial, fresh(source))
		}
		for _, block := range chunks[at].blocks {
			features, err := s.rows.Block(ctx, block.lo, block.hi, &w.features)
			if err != nil {
				return err
			}
			for i, source := range sources {
				partial := &w.partial[i]
				if source == nil {
					dense.Syrk(blas.Trans, 1, features, 1, partial.cross)
					if s.options.Centre {
						addColumnSums(features, partial.total)
					}
					continue
				}
				outputs, err := source.Block(ctx, block.lo, block.hi, &w.outputs)
				if err != nil {
					return err
				}
				dense.Gemm(blas.Trans, blas.NoTrans, 1, outputs, features, 1, partial.cross)
				if s.options.Centre {
					addColumnSums(outputs, partial.total)
				}
				partial.squares += sumOfSquares(outputs)
			}
		}
		return nil
	}, func(worker, at int) {
		for i := range sources {
			totals[i][chunks[at].group].add(workers[worker].partial[i])
			workers[worker].partial[i].reset()
		}
		meter.Add(chunks[at].n)
	})
}

type featureMeeting struct {
	*featureSpace
	fitted, observed []sums
}

func (s *featureSpace) meet(ctx context.Context, fitted, observed Rows) (meeting, error) {
	sources := []*Rows{&fitted}
	if observed.Len > 0 && s.options.Folds != nil {
		sources = append(sources, &observed)
	}
	outputs := len(sources)
	if s.moments == nil {
		sources = append(sources, nil)
	}
	totals, err := s.sum(ctx, sources)
	if err != nil {
		return nil, err
	}
	if s.moments == nil {
		s.moments = totals[outputs]
	}
	return &featureMeeting{s, totals[0], totals[outputs-1]}, nil
}

func (s *featureSpace) decompose(ctx context.Context, fit subset) (*basis, error) {
	b, all := &basis{fit: fit, n: count(s.groups, fit)}, s.over(s.moments, fit)
	if s.options.Centre {
		b.mean = scaled(1/float64(b.n), all.total)
		addOuter(all.cross, -1, all.total, b.mean)
	}
	if err := b.eigen(ctx, all.cross, 0); err != nil {
		return nil, err
	}
	// Signatures obey many linear identities. The directions that these leave empty cost time, and add only rounding.
	rank := 1
	for rank < len(b.sigma) && b.sigma[rank] > rounding*b.sigma[0] {
		rank++
	}
	b.sigma, b.vectors = b.sigma[:rank], b.vectors.Slice(0, rank)
	return b, nil
}

// about turns Σ x φᵀ over n cases into Σ (x − mean)(φ − μ)ᵀ, given Σ φ.
func (s sums) about(mean, mu, features []float64, n int) dense.Matrix {
	if mu != nil {
		addOuter(s.cross, -1, s.total, mu)
		addOuter(s.cross, -1, mean, features)
		addOuter(s.cross, float64(n), mean, mu)
	}
	return s.cross
}

func (s *featureSpace) featureTotal(in subset) []float64 {
	total := make([]float64, s.rows.Width)
	for i, g := range s.groups {
		if in(g) {
			dense.Axpy(1, s.moments[i].total, total)
		}
	}
	return total
}

func (s *featureSpace) holdOut(f *fold) {
	held := s.over(s.moments, f.held)
	dense.Mirror(held.cross)
	moment := held.about(f.mean, f.mean, held.total, f.n)
	f.moment = product(blas.NoTrans, blas.Trans, product(blas.NoTrans, blas.NoTrans, f.vectors, moment), f.vectors)
}

func (m *featureMeeting) coordinates(b *basis) (dense.Matrix, []float64) {
	all := m.over(m.fitted, b.fit)
	var mean []float64
	if b.mean != nil {
		mean = scaled(1/float64(b.n), all.total)
		addOuter(all.cross, -1, all.total, b.mean)
	}
	return product(blas.NoTrans, blas.Trans, all.cross, b.vectors), mean
}

func (m *featureMeeting) heldOut(f *fold, mean []float64) (dense.Matrix, float64) {
	held := m.over(m.observed, f.held)
	if mean != nil {
		held.squares += float64(f.n)*dense.Dot(mean, mean) - 2*dense.Dot(mean, held.total)
	}
	return product(blas.NoTrans, blas.Trans, held.about(mean, f.mean, m.featureTotal(f.held), f.n), f.vectors), held.squares
}

// hat: with M = ΦV, the hat matrix is M diag(1/(N(σ+λ))) Mᵀ, plus 1/N where centred.
func (s *featureSpace) hat(ctx context.Context, b *basis) (hat, error) {
	rows, err := b.model(b.vectors, nil).Outputs(s.rows).Hold(ctx, s.options.Keep)
	n := float64(b.n)
	return hat{rows: rows, identity: 1, weights: func(sigma, lambda float64) (float64, float64) {
		return -1 / (n * (sigma + lambda)), sigma / (n * (sigma + lambda) * (sigma + lambda))
	}}, err
}

func (s *featureSpace) overRows(_ *basis, m Model) Model { return m }

func (s *featureSpace) bytes() int64 { return sumsBytes(s.moments) }

func (m *featureMeeting) bytes() int64 { return 2 * sumsBytes(m.fitted) }

func sumsBytes(all []sums) (total int64) {
	for _, s := range all {
		total += s.cross.Bytes()
	}
	return total
}
