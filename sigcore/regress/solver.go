// Package regress is the one regression under both algorithms, the bands and the linear baseline.
// For outputs T and features with Gram matrix A over N cases, its weights are (A + NλI)⁻¹ T.
//
// A Solver holds what depends on the features alone: one eigendecomposition, and one more for
// each fold. A Problem adds outputs. Every filter, and its out-of-sample error, then follows without
// another factorisation. With p features and k outputs, feature space costs O(Np² + p³) time
// and O(p²) memory for any N, and case space O(N³) and O(N²). Each further filter costs O(p²k).
//
// Solvers and problems are not safe for concurrent use. They spread their own work over the cores.
package regress

import (
	"context"
	"errors"
	"fmt"
	"math"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// Space is where a regression is solved. Both give the same predictions.
type Space uint8

const (
	// FeatureSpace decomposes the p×p moments of the features.
	FeatureSpace Space = iota
	// CaseSpace decomposes the N×N Gram matrix of the features.
	CaseSpace
	// KernelSpace is CaseSpace for rows that already hold the kernel against each scored case.
	KernelSpace
)

// Options describes a regression.
type Options struct {
	Layout
	Space Space
	// Centre takes the training means off the features and the outputs (SM2.1).
	Centre bool
	// Keep is how many bytes may be spent on keeping what leave-one-out would otherwise recompute.
	Keep float64
}

// ErrNotFinite says that the features or the outputs are too large to square.
var ErrNotFinite = errors.New("the features overflow; lower --scale, or use --norm robust")

// basis is the eigendecomposition of one fit.
type basis struct {
	fit subset
	n   int
	// sigma holds the eigenvalues of A/n, falling and never negative, and vectors a row for each.
	sigma   []float64
	vectors dense.Matrix
	// mean is the mean row of the fit's cases where the fit is centred, and otherwise nil.
	mean []float64
}

// fold is a fit without some cases, and those cases in its coordinates.
type fold struct {
	*basis
	held subset
	n    int
	// moment is PᵀP, where P has the held cases' coordinates. Only case space keeps P itself.
	moment, coordinates dense.Matrix
}

// space is what differs between feature space and case space.
type space interface {
	// meet reads a set of outputs. The first meeting also reads the features.
	meet(ctx context.Context, fitted, observed Rows) (meeting, error)
	// decompose and holdOut follow the first meeting.
	decompose(ctx context.Context, fit subset) (*basis, error)
	holdOut(f *fold)
	// hat describes the hat matrix of the training fit.
	hat(ctx context.Context, b *basis) (hat, error)
	// overRows restates a model of the basis's vectors as a model of the solver's rows.
	overRows(b *basis, m Model) Model
	bytes() int64
}

// meeting is one set of outputs, as a space has read it.
type meeting interface {
	// coordinates gives the fitted outputs in a basis, a row for each output, and their mean if it is centred.
	coordinates(b *basis) (c dense.Matrix, mean []float64)
	// heldOut gives ZᵀP and ‖Z‖², for Z the fold's observed outputs less mean.
	heldOut(f *fold, mean []float64) (cross dense.Matrix, squares float64)
	bytes() int64
}

// Solver is a regression on fixed features.
type Solver struct {
	options Options
	rows    Rows
	groups  []*group
	space   space

	// These are computed on first use, and never changed.
	train *basis
	folds []*fold
	hat   *hat
}

// NewSolver prepares a regression on the first cases of rows. The work is done on first use.
func NewSolver(rows Rows, o Options) (*Solver, error) {
	if o.Train < 1 || o.Scored() > rows.Len || (o.Folds != nil && len(o.Folds) < o.Train) {
		return nil, fmt.Errorf("cannot fit %d and score %d of %d cases", o.Train, o.Scored(), rows.Len)
	}
	if o.Space == KernelSpace && rows.Width != o.Scored() {
		return nil, fmt.Errorf("the kernel has %d columns for %d cases", rows.Width, o.Scored())
	}
	s := &Solver{options: o, rows: rows.Slice(0, o.Scored()), groups: o.groups()}
	if o.Space == FeatureSpace {
		s.space = &featureSpace{Solver: s}
	} else {
		s.space = &caseSpace{Solver: s}
	}
	return s, nil
}

// Layout is the layout that the solver was made with.
func (s *Solver) Layout() Layout { return s.options.Layout }

// Bytes is the memory that the solver holds, beyond its rows.
func (s *Solver) Bytes() int64 {
	total := s.space.bytes()
	if s.train != nil {
		total += s.train.vectors.Bytes()
	}
	for _, f := range s.folds {
		total += f.vectors.Bytes() + f.moment.Bytes() + f.coordinates.Bytes()
	}
	if s.hat != nil {
		total += s.hat.rows.Bytes()
	}
	return total
}

func (s *Solver) trainingBasis(ctx context.Context) (*basis, error) {
	if s.train == nil {
		b, err := s.space.decompose(ctx, training)
		if err != nil {
			return nil, err
		}
		s.train = b
	}
	return s.train, nil
}

// foldBases decomposes each fold that has cases both to fit and to predict.
func (s *Solver) foldBases(ctx context.Context) ([]*fold, error) {
	if s.folds != nil {
		return s.folds, nil
	}
	folds := []*fold{}
	var fits []subset
	for f := range FoldCount {
		if n := count(s.groups, inFold(f)); n > 0 && count(s.groups, fittedForFold(f)) > 0 {
			folds, fits = append(folds, &fold{held: inFold(f), n: n}), append(fits, fittedForFold(f))
		}
	}
	ctx, meter := work.NewMeter(ctx, len(folds))
	// The training fit rides along, so that the cores share six decompositions evenly.
	err := work.Each(ctx, len(folds)+1, func(_, i int) (err error) {
		if i == len(folds) {
			_, err = s.trainingBasis(ctx)
			return err
		}
		if folds[i].basis, err = s.space.decompose(ctx, fits[i]); err == nil {
			s.space.holdOut(folds[i])
			meter.Add(1)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.folds = folds
	return folds, nil
}

// eigen decomposes the sum a over n cases into b, leaving out the first skip directions.
func (b *basis) eigen(ctx context.Context, a dense.Matrix, skip int) error {
	for i := range a.Rows {
		if value := a.At(i, i); value-value != 0 {
			return ErrNotFinite
		}
	}
	values, vectors, err := dense.Eigen(ctx, a)
	if err != nil {
		return err
	}
	b.sigma, b.vectors = values[skip:], vectors.Slice(skip, vectors.Rows)
	for j, value := range b.sigma {
		b.sigma[j] = max(0, value/float64(b.n))
	}
	return nil
}

// Whitening is the map from kernel values against some landmarks to features whose inner product
// is the Nyström approximation of the kernel. It overwrites gram, the landmarks' Gram matrix.
func Whitening(ctx context.Context, gram dense.Matrix) (Model, error) {
	b := basis{n: 1}
	if err := b.eigen(ctx, gram, 0); err != nil {
		return Model{}, err
	}
	rank := 0
	for j, inverse := range (Filter{Kind: Pseudoinverse}).inverses(b.sigma) {
		if inverse > 0 {
			copy(b.vectors.Row(j), scaled(math.Sqrt(inverse), b.vectors.Row(j)))
			rank++
		}
	}
	return Model{Weights: b.vectors.Slice(0, max(1, rank))}, nil
}
