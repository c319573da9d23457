package dense

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

// support says in which halves of a merge a vector is not zero. The products skip the zeros.
type support uint8

const (
	leftHalf support = iota
	bothHalves
	rightHalf
)

// eigenpair is one eigenvalue of a diagonal block.
type eigenpair struct {
	value   float64
	row     int     // of its vector
	z       float64 // during a merge, its part of the rank-one term
	support support
}

// divider solves a tridiagonal eigenproblem by divide and conquer (Cuppen, 1981): the matrix is
// two halves plus z·zᵀ. The block lo..hi-1 uses only that range of each field, so blocks can run in parallel.
type divider struct {
	tridiagonal
	tolerance       float64     // a change of this size to the matrix is as good as rounding
	pairs, kept     []eigenpair // pairs rise within a solved block
	vectors, copies Matrix
	secular         Matrix // a row for each array that a merge needs
}

// eigen returns the falling eigenvalues and writes their vectors to the rows of vectors.
// It spoils t and spare.
func (t tridiagonal) eigen(ctx context.Context, vectors, spare Matrix) ([]float64, error) {
	n := len(t.diagonal)
	if n == 0 {
		return nil, ctx.Err()
	}
	d := divider{
		tridiagonal: t,
		tolerance:   2 * epsilon * max(floats.Norm(t.diagonal, math.Inf(1)), floats.Norm(t.off, math.Inf(1))),
		pairs:       make([]eigenpair, n),
		kept:        make([]eigenpair, n),
		vectors:     spare,
		copies:      vectors,
		secular:     New(5, n),
	}
	clear(spare.Data)
	if err := cmp.Or(d.solve(ctx, 0, n), ctx.Err()); err != nil {
		return nil, err
	}
	for i, pair := range d.pairs {
		t.diagonal[n-1-i] = pair.value
		copy(vectors.Row(n-1-i), spare.Row(pair.row))
	}
	return t.diagonal, nil
}

func (d *divider) solve(ctx context.Context, lo, hi int) error {
	if hi-lo == 1 {
		d.pairs[lo] = eigenpair{value: d.diagonal[lo], row: lo}
		d.vectors.Row(lo)[lo] = 1
		return nil
	}
	mid := (lo + hi) / 2
	coupling := d.off[mid-1]
	if math.Abs(coupling) <= d.tolerance/2 {
		coupling = 0
	}
	d.diagonal[mid-1] -= math.Abs(coupling)
	d.diagonal[mid] -= math.Abs(coupling)
	cuts := [...]int{lo, mid, hi}
	err := eachIf(ctx, hi-lo >= sharedEigen, 2, func(half int) error { return d.solve(ctx, cuts[half], cuts[half+1]) })
	if err != nil {
		return err
	}

	pairs, root := d.pairs[lo:hi], math.Sqrt(math.Abs(coupling))
	for i := range pairs {
		if p := &pairs[i]; p.row < mid {
			p.z, p.support = root*d.vectors.At(p.row, mid-1), leftHalf
		} else {
			p.z, p.support = math.Copysign(root, coupling)*d.vectors.At(p.row, mid), rightHalf
		}
	}
	d.sort(lo, hi)
	if kept := d.deflate(lo, hi, math.Sqrt2*root); len(kept) > 0 {
		err = d.merge(ctx, lo, mid, hi, kept)
		d.sort(lo, hi)
	}
	return err
}

func (d *divider) sort(lo, hi int) {
	slices.SortFunc(d.pairs[lo:hi], func(a, b eigenpair) int { return cmp.Compare(a.value, b.value) })
}

// deflate moves to the front the pairs that z·zᵀ leaves as they are, and returns the others,
// whose values rise strictly. norm is ‖z‖.
func (d *divider) deflate(lo, hi int, norm float64) []eigenpair {
	done, kept := d.pairs[lo:lo], d.kept[lo:lo]
	for _, p := range d.pairs[lo:hi] {
		if math.Abs(p.z)*norm <= d.tolerance {
			done = append(done, p)
			continue
		}
		if len(kept) > 0 {
			// Between two close values, a rotation can hand all of z to one.
			last := kept[len(kept)-1]
			gap, square := p.value-last.value, p.z*p.z+last.z*last.z
			if gap*math.Abs(p.z*last.z) <= d.tolerance*square {
				z := math.Sqrt(square)
				cos, sin := p.z/z, -last.z/z
				gonum.Implementation{}.Drot(hi-lo, d.vectors.Row(last.row)[lo:], 1, d.vectors.Row(p.row)[lo:], 1, cos, sin)
				if p.support != last.support {
					p.support = bothHalves
				}
				p.z, p.value = z, max(last.value, p.value-sin*sin*gap)
				last.value += sin * sin * gap
				done, kept = append(done, last), kept[:len(kept)-1]
			}
		}
		kept = append(kept, p)
	}
	return kept
}

// merge replaces the kept pairs by those of diag(values) + z·zᵀ, in the block's first rows.
func (d *divider) merge(ctx context.Context, lo, mid, hi int, kept []eigenpair) error {
	k := len(kept)
	arrays := d.secular.Columns(lo, lo+k)
	s := secular{poles: arrays.Row(0), z: arrays.Row(1), origins: arrays.Row(2), offsets: arrays.Row(3)}
	for i, p := range kept {
		s.poles[i], s.z[i] = p.value, p.z
	}
	if err := s.solve(ctx, arrays.Row(4)); err != nil {
		return err
	}
	for i := range kept {
		kept[i].z = s.z[i]
		d.pairs[hi-k+i] = eigenpair{value: s.origins[i] + s.offsets[i], row: lo + i}
	}

	// Set the old vectors aside, grouped by their support.
	vectors, old := d.vectors.Columns(lo, hi), d.copies.Slice(lo, lo+k).Columns(lo, hi)
	var ends [rightHalf + 1]int
	next := 0
	for group := range ends {
		for _, p := range kept {
			if p.support == support(group) {
				s.poles[next], s.z[next] = p.value, p.z
				copy(old.Row(next), vectors.Row(p.row))
				next++
			}
		}
		ends[group] = next
	}
	// Deflated vectors that are in the way move to rows that have just come free.
	for i := lo; i < hi-k; i++ {
		if p := &d.pairs[i]; p.row < lo+k {
			for kept[0].row < lo+k {
				kept = kept[1:]
			}
			copy(vectors.Row(kept[0].row), vectors.Row(p.row))
			p.row, kept = kept[0].row, kept[1:]
		}
	}

	band := bandOf(k)
	return eachIf(ctx, k >= sharedEigen, ceilDiv(k, band), func(b int) error {
		rows := vectors.Slice(lo+b*band, lo+min(k, (b+1)*band))
		room := borrow(rows.Rows * k)
		defer room.release()
		mix := Over(room.values, rows.Rows, k)
		for i := range mix.Rows {
			s.vector(b*band+i, mix.Row(i))
		}
		half := func(first, end, left, right int) {
			Gemm(blas.NoTrans, blas.NoTrans, 1, mix.Columns(first, end), old.Slice(first, end).Columns(left, right), 0, rows.Columns(left, right))
		}
		half(0, ends[bothHalves], 0, mid-lo)
		half(ends[leftHalf], k, mid-lo, hi-lo)
		return nil
	})
}
