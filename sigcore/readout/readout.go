// Package readout is the outer stage of Algorithm I (107): it fits the ℓ for which
// f(Y) ≈ ⟨ℓ, S(Y)⟩. The inner stage then regresses ⟨ℓ, S(Y)⟩ on the past, which gives the same
// predictions as applying ℓ to the conditional expected signature Υ.
package readout

import (
	"context"
	"errors"
	"math"

	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
	"siglab/sigcore/signature"
)

// Recipe says what is taken of a future: levels 0..Depth of its signature.
type Recipe struct {
	path.Recipe
	// Cut is the paper's form. The signature is normalised by its full norm, ℓ is fitted with the
	// untruncated kernel, and only then are both cut to Depth. Otherwise all is done within Depth.
	Cut bool
}

func (r Recipe) untruncated() path.Recipe {
	r.Depth = path.Untruncated
	return r.Recipe
}

// Signatures is the truncated signatures of some futures, computed at each reading.
func (r Recipe) Signatures(ctx context.Context, futures path.Batch) (regress.Rows, error) {
	if !r.Cut || r.Norm.Kind == path.NoNorm {
		return design.Map{Recipe: r.Recipe}.Rows(ctx, design.Cases{Batch: futures})
	}
	plain := r.Recipe
	plain.Norm = path.Norm{}
	features, err := signature.New(futures, plain)
	if err != nil {
		return regress.Rows{}, err
	}
	return regress.Replayed(futures.Len(), features.Width(), func(ctx context.Context, lo, hi int, dst dense.Matrix) error {
		set, err := kernel.Prepare(ctx, futures.Slice(lo, hi), r.untruncated())
		if err != nil {
			return err
		}
		if err := features.Fill(ctx, lo, hi, dst, nil); err != nil {
			return err
		}
		for i := range dst.Rows {
			EachLevel(dst.Row(i), plain, futures.Channels, func(window, level int, terms []float64) {
				factor := math.Pow(set.Dilation(i, window), float64(level))
				for j := range terms {
					terms[j] *= factor
				}
			})
		}
		return nil
	}), nil
}

// EachLevel visits the terms of a row of features, level by level within each window.
func EachLevel(row []float64, recipe path.Recipe, channels int, visit func(window, level int, terms []float64)) {
	for window := range recipe.Windows.Count() {
		for level, size := 0, 1; level <= int(recipe.Depth); level, size = level+1, size*recipe.Augment.Channels(channels) {
			visit(window, level, row[:size])
			row = row[size:]
		}
	}
}

// Sample is the futures that readouts are fitted on. It serves any f.
type Sample struct {
	Recipe Recipe
	Design *design.Design
	Solver *regress.Solver
	// Signatures has each future's truncated signature.
	Signatures regress.Rows

	// support has the truncated signatures of the kernel's cases, and gram their full inner products.
	support, gram dense.Matrix
	// tails caches Tails.
	tails []float64
}

// NewSample takes the signatures of the futures. Nil folds choose λ₁ by leave-one-out.
func NewSample(ctx context.Context, futures path.Batch, recipe Recipe, o design.Options, folds []regress.Fold) (*Sample, error) {
	s, fitted := &Sample{Recipe: recipe}, recipe.Recipe
	cases := design.Cases{Batch: futures.Slice(0, o.Scored)}
	if err := design.CheckFeatures(cases, fitted, o); err != nil {
		return nil, err
	}
	if recipe.Cut {
		fitted = recipe.untruncated()
	}
	var err error
	if s.Design, err = design.New(ctx, cases, fitted, o); err != nil {
		return nil, err
	}
	if s.Solver, err = s.Design.Solver(folds, false); err != nil {
		return nil, err
	}
	if s.Signatures = s.Design.Scored; recipe.Cut || s.Design.Plan.Landmarks > 0 {
		if s.Signatures, err = recipe.Signatures(ctx, cases.Batch); err != nil {
			return nil, err
		}
		if s.Signatures, err = s.Signatures.Hold(ctx, o.Memory/8); err != nil {
			return nil, err
		}
	}
	if recipe.Cut {
		err = s.measureSupport(ctx)
	}
	return s, err
}

func (s *Sample) measureSupport(ctx context.Context) error {
	signatures, gram := s.Signatures, s.Design.Scored
	var err error
	if support := s.Design.Map.Support; s.Design.Plan.Landmarks > 0 {
		if signatures, err = s.Recipe.Signatures(ctx, support.Batch); err != nil {
			return err
		}
		if gram, err = s.Design.Map.Rows(ctx, support); err != nil {
			return err
		}
	}
	if s.support, err = signatures.Matrix(ctx); err != nil {
		return err
	}
	s.gram, err = gram.Matrix(ctx)
	return err
}

// Bytes is the memory that the sample holds.
func (s *Sample) Bytes() int64 { return s.Design.Bytes() + s.Solver.Bytes() + s.Signatures.Bytes() }

// Readout is a fitted ℓ.
type Readout struct {
	// Model maps a truncated signature to the outputs.
	Model  regress.Model
	Filter regress.Filter
	// Norm is the Frobenius norm of ℓ's levels 0..m.
	Norm float64
	// Cutoffs has each output's rᴵᴵᴵ (100), the norm of ℓ's levels above m. They are 0 unless it is cut.
	Cutoffs []float64
	// Alpha is the largest ‖α‖₂ over the outputs, where ℓ = Σ α_l S(Y_l).
	// Times Sample.Tails it bounds every cut-off (158).
	Alpha float64
}

// Fit is the readout of a problem that was posed to the sample's solver, with the best of some filters.
func (s *Sample) Fit(ctx context.Context, problem *regress.Problem, filters ...regress.Filter) (*Readout, error) {
	filter, err := s.choose(ctx, problem, filters)
	if err != nil {
		return nil, err
	}
	model, err := problem.Fit(ctx, filter)
	if err != nil {
		return nil, err
	}
	model = s.Design.OverMap(model)
	r := &Readout{Model: model, Filter: filter, Cutoffs: make([]float64, model.Weights.Rows)}
	if s.Recipe.Cut {
		r.Model = s.cut(model)
		full := model.After(regress.Model{Weights: s.gram}).Weights
		for output := range r.Cutoffs {
			alpha, kept := model.Weights.Row(output), r.Model.Weights.Row(output)
			r.Cutoffs[output] = math.Sqrt(max(0, dense.Dot(alpha, full.Row(output))-dense.Dot(kept, kept)))
			r.Alpha = max(r.Alpha, math.Sqrt(dense.Dot(alpha, alpha)))
		}
	}
	r.Norm = math.Sqrt(dense.Dot(r.Model.Weights.Data, r.Model.Weights.Data))
	return r, nil
}

// probes is how many futures the loss from cutting is measured on.
const probes = 1024

// choose is the filter whose readout has the least error out of sample. For a cut readout that
// includes what the cut drops: a small λ₁ fits the futures best, but with levels that are then lost.
func (s *Sample) choose(ctx context.Context, problem *regress.Problem, filters []regress.Filter) (regress.Filter, error) {
	if !s.Recipe.Cut || len(filters) < 2 {
		return problem.Choose(ctx, filters)
	}
	scores, err := problem.Scores(ctx, filters)
	if err != nil {
		return regress.Filter{}, err
	}
	n := min(probes, s.Signatures.Len)
	rows, err := s.Design.Scored.Slice(0, n).Hold(ctx, math.Inf(1))
	if err != nil {
		return regress.Filter{}, err
	}
	signatures, err := s.Signatures.Slice(0, n).Hold(ctx, math.Inf(1))
	if err != nil {
		return regress.Filter{}, err
	}
	for i, filter := range filters {
		model, err := problem.Fit(ctx, filter)
		if err != nil {
			return filter, err
		}
		full, fullErr := model.Predict(ctx, rows)
		cut, cutErr := s.cut(s.Design.OverMap(model)).Predict(ctx, signatures)
		if err := errors.Join(fullErr, cutErr); err != nil {
			return filter, err
		}
		dense.Axpy(-1, cut.Data, full.Data)
		scores[i] += dense.Dot(full.Data, full.Data) / float64(len(full.Data))
	}
	return filters[regress.Best(scores)], nil
}

// cut turns the weights α of the kernel's cases into ℓ's levels 0..m.
func (s *Sample) cut(alpha regress.Model) regress.Model {
	return alpha.After(regress.Model{Weights: s.support})
}

// tailWork caps the terms, over all futures, of the deep signatures that Tails takes.
const tailWork = 4e6

// Tails gives, for m = 0, 1, ... as far as is cheap, √(Σ_l ‖levels above m of S(Y_l)‖²), the
// sequence of (158). It reaches at least the sample's own depth, and is nil unless that is cut.
func (s *Sample) Tails(ctx context.Context) ([]float64, error) {
	if s.tails != nil || !s.Recipe.Cut {
		return s.tails, nil
	}
	support, deep := s.Design.Map.Support.Batch, s.Recipe
	if s.Design.Plan.Landmarks == 0 {
		support = support.Slice(0, s.Solver.Layout().Train)
	}
	for deep.Depth < path.MaxDepth && deep.Features(support.Channels)*float64(deep.Augment.Channels(support.Channels)*support.Len()) < tailWork {
		deep.Depth++
	}
	rows, err := deep.Signatures(ctx, support)
	if err != nil {
		return nil, err
	}
	signatures, err := rows.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	levels, beyond := make([]float64, deep.Depth+1), 0.0
	for i := range signatures.Rows {
		EachLevel(signatures.Row(i), deep.Recipe, support.Channels, func(_, level int, terms []float64) {
			levels[level] += dense.Dot(terms, terms)
		})
		beyond += max(0, s.gram.At(i, i)-dense.Dot(signatures.Row(i), signatures.Row(i)))
	}
	s.tails = make([]float64, len(levels))
	for m := len(levels) - 1; m >= 0; m-- {
		s.tails[m] = math.Sqrt(beyond)
		beyond += levels[m]
	}
	return s.tails, nil
}

// Stabilise zeroes each prediction whose Υ(x) has a norm above 2√c, which no expected signature
// has (Lemma B.9). It returns how many it zeroed.
func Stabilise(predicted, expected dense.Matrix, c float64) (zeroed int) {
	for i := range predicted.Rows {
		if dense.Dot(expected.Row(i), expected.Row(i)) > 4*c {
			clear(predicted.Row(i))
			zeroed++
		}
	}
	return zeroed
}
