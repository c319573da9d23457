package kernel

import (
	"context"
	"errors"

	"siglab/sigcore/dense"
	"siglab/sigcore/kernel/internal/cell"
	"siglab/sigcore/work"
)

// stretch is the number of groups that one task compares a case with: a tile's worth of lags.
const stretch = cell.TileCols

// Gram is the matrix of k(xᵢ, xⱼ). It is exactly symmetric.
func (s *Set) Gram(ctx context.Context) (dense.Matrix, error) {
	n := s.Len()
	gram := dense.New(n, n)
	// Each case meets those before it in the order. The diagonal is known already.
	if err := compare(ctx, s, s, gram, n*(n-1)/2, func(place int) int { return place }); err != nil {
		return dense.Matrix{}, err
	}
	const block = 32
	err := work.Each(ctx, (n+block-1)/block, func(_, band int) error {
		lo, hi := band*block, min(n, (band+1)*block)
		for j := range hi {
			for i := max(lo, j+1); i < hi; i++ {
				// One of the two is still zero.
				sum := gram.Data[i*n+j] + gram.Data[j*n+i]
				gram.Data[i*n+j], gram.Data[j*n+i] = sum, sum
			}
		}
		for i := lo; i < hi; i++ {
			gram.Data[i*n+i] = s.diagonal[i]
		}
		return nil
	})
	return gram, err
}

// Cross sets dst[i][j] to k(aᵢ, bⱼ). Both sets must come from the same recipe. It is fastest with
// the larger set as b.
func Cross(ctx context.Context, a, b *Set, dst dense.Matrix) error {
	if a.Len() == 0 || b.Len() == 0 {
		return nil
	}
	if a.Recipe != b.Recipe || a.channels != b.channels {
		return errors.New("the two sets of a kernel differ in their recipe or their channels")
	}
	return compare(ctx, a, b, dst, a.Len()*b.Len(), func(int) int { return b.Len() })
}

// compare fills in the kernel between the case at each place in a's order and the first
// partners(place) cases in b's. Those are pairs in all.
func compare(ctx context.Context, a, b *Set, dst dense.Matrix, pairs int, partners func(place int) int) error {
	ctx, meter := work.NewMeter(ctx, pairs)
	stretches := (b.groups() + stretch - 1) / stretch
	return work.Each(ctx, stretches*a.Len(), func(_, task int) error {
		// The same stretch serves many tasks in a row, and so stays in the cache.
		place, first := task%a.Len(), task/a.Len()*stretch
		cases := b.order[first*lanes : max(first*lanes, min((first+stretch)*lanes, partners(place)))]
		if len(cases) == 0 {
			return nil
		}
		s := solvers.Get().(*solver)
		defer solvers.Put(s)
		var lags, sums [stretch]vector
		groups := (len(cases) + lanes - 1) / lanes
		s.lagProducts(a, place, b, first, lags[:groups])
		if err := s.signatureProducts(ctx, a, place, b, first, sums[:groups]); err != nil {
			return err
		}
		row := dst.Row(a.order[place])
		for at, j := range cases {
			row[j] = 1 + sums[at/lanes][at%lanes]/float64(a.count) + lags[at/lanes][at%lanes]
		}
		meter.Add(len(cases))
		return nil
	})
}

// signatureProducts adds up, over the windows and the levels from 1 on, the kernel between one
// case of a and the groups of b from first on.
func (s *solver) signatureProducts(ctx context.Context, a *Set, place int, b *Set, first int, sums []vector) error {
	for w, window := range a.of(a.order[place]) {
		s.take(a.method, &a.bundles[place/lanes*a.count+w], place%lanes, window.rows)
		for g := range sums {
			other, sum := &b.bundles[(first+g)*b.count+w], &sums[g]
			levels, err := s.against(ctx, a.method, window.rows, other)
			if err != nil {
				return err
			}
			for k, weight := range window.weights {
				level, weights := &levels[k], &other.weights[k]
				for lane := range lanes {
					sum[lane] += weight * level[lane] * weights[lane]
				}
			}
		}
	}
	return nil
}

// lagProducts takes the lags as one step in many channels, and each group as a column.
func (s *solver) lagProducts(a *Set, place int, b *Set, first int, products []vector) {
	width := a.lagWidth
	if width == 0 {
		return
	}
	s.single = zeros(s.single, cell.BlockRows*width)
	for k := range width {
		s.single[k] = a.lags[place/lanes*width+k][place%lanes]
	}
	a.loops.sharedProducts(s.tile[:], s.single, b.lags[first*width:], 1, len(products), width)
	copy(products, s.tile[:])
}
