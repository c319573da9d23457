package regress

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
)

// Problem is a regression of some outputs on a solver's features.
type Problem struct {
	*Solver
	fitted, observed Rows
	meeting          meeting
	// scores remembers each filter's out-of-sample error.
	scores map[Filter]float64
	// sizes is computed on first use.
	sizes *outputSizes
}

// Pose sets the outputs to regress, a row for each scored case. It reads the features once.
func (s *Solver) Pose(ctx context.Context, outputs Rows) (*Problem, error) {
	return s.PoseProxy(ctx, outputs, Rows{})
}

// PoseProxy is Pose for outputs that stand in for others: the fit is to fitted, and its errors
// are measured against observed. Algorithm I fits ⟨ℓ, S(Y)⟩ in place of f(Y).
func (s *Solver) PoseProxy(ctx context.Context, fitted, observed Rows) (*Problem, error) {
	n := s.rows.Len
	if fitted.Len < n || (observed.Len > 0 && (observed.Len < n || observed.Width != fitted.Width)) {
		return nil, fmt.Errorf("%d cases have %d rows of outputs", n, fitted.Len)
	}
	p := &Problem{Solver: s, fitted: fitted.Slice(0, n), scores: map[Filter]float64{}}
	if observed.Len > 0 {
		p.observed = observed.Slice(0, n)
	}
	var err error
	p.meeting, err = s.space.meet(ctx, p.fitted, p.observed)
	return p, err
}

// Bytes is the memory that the problem holds, beyond its solver's.
func (p *Problem) Bytes() int64 { return p.meeting.bytes() }

// Spectrum is the eigenvalues σ of A/N over the training cases, falling. It must not be changed.
func (p *Problem) Spectrum(ctx context.Context) ([]float64, error) {
	b, err := p.trainingBasis(ctx)
	if err != nil {
		return nil, err
	}
	return b.sigma, nil
}

// Fit is the model of the training cases under a filter.
func (p *Problem) Fit(ctx context.Context, filter Filter) (Model, error) {
	b, err := p.trainingBasis(ctx)
	if err != nil {
		return Model{}, err
	}
	model := p.fitIn(b, filter)
	if size := sumOfSquares(model.Weights); math.IsNaN(size) {
		return Model{}, ErrNotFinite
	}
	return model, nil
}

// fitIn has the weights C diag(g/n) V, for the outputs' coordinates C and the filter's inverses g.
func (p *Problem) fitIn(b *basis, filter Filter) Model {
	c, mean := p.meeting.coordinates(b)
	scaleColumns(c, c, scaled(1/float64(b.n), filter.inverses(b.sigma)))
	return p.space.overRows(b, b.model(product(blas.NoTrans, blas.NoTrans, c, b.vectors), mean))
}

// model has the given weights and, for a centred basis, maps the mean row to mean.
func (b *basis) model(weights dense.Matrix, mean []float64) Model {
	m := Model{Weights: weights}
	if b.mean != nil {
		m.Offset = make([]float64, weights.Rows)
		copy(m.Offset, mean)
		dense.Gemm(blas.NoTrans, blas.Trans, -1, asRow(b.mean), weights, 1, asRow(m.Offset))
	}
	return m
}

// scaleColumns sets dst to m·diag(factors).
func scaleColumns(dst, m dense.Matrix, factors []float64) {
	for i := range m.Rows {
		to := dst.Row(i)
		for j, value := range m.Row(i) {
			to[j] = value * factors[j]
		}
	}
}

// Scores gives each filter's mean squared error out of sample, over cases and outputs: by the
// layout's folds, or else by leave-one-out. A score that cannot be computed is NaN.
func (p *Problem) Scores(ctx context.Context, filters []Filter) ([]float64, error) {
	var unknown []Filter
	for _, filter := range filters {
		if _, known := p.scores[filter]; !known {
			unknown = append(unknown, filter)
		}
	}
	if len(unknown) > 0 {
		score := p.foldScores
		if p.options.Folds == nil {
			score = p.leaveOneOutScores
		}
		found, err := score(ctx, unknown)
		if err != nil {
			return nil, err
		}
		for i, filter := range unknown {
			if p.scores[filter] = found[i]; math.IsInf(found[i], 0) || !filter.resolvable(p.train.sigma) {
				p.scores[filter] = math.NaN()
			}
		}
	}
	scores := make([]float64, len(filters))
	for i, filter := range filters {
		scores[i] = p.scores[filter]
	}
	return scores, nil
}

// Choose is the filter with the best score. A single candidate is not scored.
func (p *Problem) Choose(ctx context.Context, candidates []Filter) (Filter, error) {
	switch len(candidates) {
	case 0:
		return Filter{}, errors.New("there is no filter to choose from")
	case 1:
		return candidates[0], nil
	}
	candidates, err := p.contenders(ctx, candidates)
	if err != nil {
		return Filter{}, err
	}
	scores, err := p.Scores(ctx, candidates)
	if err != nil {
		return Filter{}, err
	}
	return candidates[Best(scores)], nil
}

// OutOfSample is a prediction for each scored case from a fit that left it out.
type OutOfSample struct {
	// Predicted has a row for each case. It is NaN where no fit was left.
	Predicted dense.Matrix
	// Influence is (H²)_ii for each case, with H the hat matrix. It is nil for folds.
	Influence []float64
}

// OutOfSample predicts each scored case by the layout's folds, or else by leave-one-out.
func (p *Problem) OutOfSample(ctx context.Context, filter Filter) (OutOfSample, error) {
	if p.options.Folds == nil {
		return p.leaveOneOut(ctx, filter)
	}
	return p.outOfFold(ctx, filter)
}
