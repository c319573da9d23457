package regress

import (
	"context"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
)

// caseSpace works from the Gram matrix of the scored cases.
type caseSpace struct {
	*Solver
	// features is empty for a kernel.
	gram, features dense.Matrix
}

type caseMeeting struct {
	*caseSpace
	fitted, observed dense.Matrix
}

func (s *caseSpace) meet(ctx context.Context, fitted, observed Rows) (meeting, error) {
	if s.gram.Rows == 0 {
		rows, err := s.rows.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		if s.gram = rows; s.options.Space == CaseSpace {
			s.features, s.gram = rows, dense.Gram(rows)
		}
	}
	m := &caseMeeting{caseSpace: s}
	var err error
	m.fitted, err = fitted.Matrix(ctx)
	if m.observed = m.fitted; err == nil && observed.Len > 0 {
		m.observed, err = observed.Matrix(ctx)
	}
	return m, err
}

func (s *caseSpace) decompose(ctx context.Context, fit subset) (*basis, error) {
	cases := members(s.groups, fit)
	b, gram := &basis{fit: fit, n: len(cases)}, pick(s.gram, cases, cases)
	if !s.options.Centre {
		return b, b.eigen(ctx, gram, 0)
	}
	// Centring makes the constant vector one of many with eigenvalue 0. Raised above all the
	// others it comes first, alone, and can be left out exactly.
	b.mean = columnMeans(gram)
	lift := columnMeans(dense.Over(b.mean, b.n, 1))[0]
	for i := range b.n {
		lift += 2 * gram.At(i, i) / float64(b.n)
	}
	for i, mean := range b.mean {
		row := gram.Row(i)
		for j := range row {
			row[j] += lift - mean - b.mean[j]
		}
	}
	return b, b.eigen(ctx, gram, 1)
}

func (s *caseSpace) holdOut(f *fold) {
	rows := pick(s.gram, members(s.groups, f.held), members(s.groups, f.fit))
	addToRows(rows, -1, f.mean)
	f.coordinates = product(blas.NoTrans, blas.Trans, rows, f.vectors)
	f.moment = product(blas.Trans, blas.NoTrans, f.coordinates, f.coordinates)
}

func (m *caseMeeting) coordinates(b *basis) (dense.Matrix, []float64) {
	outputs := pick(m.fitted, members(m.groups, b.fit), nil)
	var mean []float64
	if b.mean != nil {
		mean = columnMeans(outputs)
		addToRows(outputs, -1, mean)
	}
	return product(blas.Trans, blas.Trans, outputs, b.vectors), mean
}

func (m *caseMeeting) heldOut(f *fold, mean []float64) (dense.Matrix, float64) {
	outputs := pick(m.observed, members(m.groups, f.held), nil)
	addToRows(outputs, -1, mean)
	return product(blas.Trans, blas.NoTrans, outputs, f.coordinates), sumOfSquares(outputs)
}

// hat: I − H is Q diag(λ/(σ+λ)) Qᵀ, which keeps its digits where H is nearly I.
func (s *caseSpace) hat(_ context.Context, b *basis) (hat, error) {
	q := dense.New(b.n, b.vectors.Rows)
	for j := range q.Cols {
		for i, value := range b.vectors.Row(j) {
			q.Row(i)[j] = value
		}
	}
	return hat{rows: Held(q), weights: func(sigma, lambda float64) (float64, float64) {
		kept := sigma / (sigma + lambda)
		return lambda / (sigma + lambda), kept * kept
	}}, nil
}

// overRows spreads the weights α over all scored cases, and for features turns them into Φᵀα.
func (s *caseSpace) overRows(b *basis, m Model) Model {
	alpha := dense.New(m.Weights.Rows, s.gram.Cols)
	for j, index := range members(s.groups, b.fit) {
		for output := range alpha.Rows {
			alpha.Row(output)[index] = m.Weights.At(output, j)
		}
	}
	if m.Weights = alpha; s.options.Space == CaseSpace {
		return m.After(Model{Weights: s.features})
	}
	return m
}

func (s *caseSpace) bytes() int64 { return s.gram.Bytes() + max(0, s.features.Bytes()-s.rows.Bytes()) }

func (m *caseMeeting) bytes() int64 { return m.fitted.Bytes() + m.observed.Bytes() }
