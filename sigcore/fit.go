package sigcore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/readout"
	"siglab/sigcore/regress"
)

// Options describes the regression on the past.
type Options struct {
	// Past is what is taken of each past.
	Past Recipe
	// Lambda is the penalty λ₂. Zero chooses it by leave-one-out, which needs independent cases.
	Lambda float64
	// Centre takes the training means off the features and the outputs.
	Centre bool
	// Memory is the bytes that the fit may use. Zero is 2 GB.
	Memory float64
}

// Readout describes how Algorithm I reads the outputs off the signature of the future.
type Readout struct {
	// Future is what is taken of each future. Its depth is the m of the method.
	Future Recipe
	// Lambda is the penalty λ₁. Zero chooses it by leave-one-out.
	Lambda float64
	// Cut fits with the untruncated kernel and then drops the levels above m, as the paper does.
	Cut bool
}

// Model predicts the outputs of new pasts. It is safe for concurrent use, and may keep the
// training paths, which must then not be changed.
type Model struct {
	// Lambda1 and Lambda2 are the penalties that were used. Algorithm II has no Lambda1.
	Lambda1, Lambda2 float64
	// Method says how the regression was solved, and names any approximation.
	Method string

	channels int
	rows     design.Map
	weights  regress.Model
}

// FitDirect is Algorithm II (115): it regresses the outputs, a row for each case, on the pasts' features.
func FitDirect(ctx context.Context, pasts []Path, outputs mat.Matrix, o Options) (*Model, error) {
	z, err := outputRows(outputs, len(pasts))
	if err != nil {
		return nil, err
	}
	return o.fit(ctx, pasts, z, regress.Rows{})
}

// FitTwoStage is Algorithm I (107): it fits the outputs to the futures' signatures, and applies that
// readout to the conditional expected signature of the future given the past.
func FitTwoStage(ctx context.Context, pasts, futures []Path, outputs mat.Matrix, o Options, r Readout) (*Model, error) {
	z, err := outputRows(outputs, len(pasts))
	if err != nil {
		return nil, err
	}
	batch, err := batchOf(futures, r.Future)
	if err != nil {
		return nil, fmt.Errorf("futures: %w", err)
	} else if len(futures) != len(pasts) || r.Future.Depth == Untruncated || r.Future.Bandwidth > 0 {
		return nil, fmt.Errorf("%d pasts need as many futures, at a finite depth and without a lift", len(pasts))
	}
	filters, err := ridges(r.Lambda)
	if err != nil {
		return nil, err
	}
	sample, err := readout.NewSample(ctx, batch, readout.Recipe{Recipe: r.Future, Cut: r.Cut}, o.design(len(pasts)), nil)
	if err != nil {
		return nil, err
	}
	problem, err := sample.Solver.Pose(ctx, z)
	if err != nil {
		return nil, err
	}
	fitted, err := sample.Fit(ctx, problem, filters...)
	if err != nil {
		return nil, err
	}
	model, err := o.fit(ctx, pasts, fitted.Model.Outputs(sample.Signatures), z)
	if err == nil {
		model.Lambda1 = fitted.Filter.Lambda
	}
	return model, err
}

// Predict has a row of outputs for each past.
func (m *Model) Predict(ctx context.Context, pasts []Path) (*mat.Dense, error) {
	batch, err := batchOf(pasts, m.rows.Recipe)
	if err != nil {
		return nil, err
	} else if batch.Channels != m.channels {
		return nil, fmt.Errorf("the paths have %d channels, and the model was fitted on %d", batch.Channels, m.channels)
	}
	rows, err := m.rows.Rows(ctx, design.Cases{Batch: batch})
	if err != nil {
		return nil, err
	}
	return toGonum(m.weights.Predict(ctx, rows))
}

func outputRows(outputs mat.Matrix, cases int) (regress.Rows, error) {
	if outputs == nil {
		return regress.Rows{}, fmt.Errorf("%d cases have no outputs", cases)
	}
	if rows, columns := outputs.Dims(); rows != cases || columns == 0 {
		return regress.Rows{}, fmt.Errorf("%d cases have %d rows of outputs", cases, rows)
	}
	z := dense.Matrix(mat.DenseCopyOf(outputs).RawMatrix())
	if at := slices.IndexFunc(z.Data, notFinite); at >= 0 {
		return regress.Rows{}, fmt.Errorf("case %d has an output of %v", at/z.Cols, z.Data[at])
	}
	return regress.Held(z), nil
}

func ridges(lambda float64) ([]regress.Filter, error) {
	switch {
	case lambda == 0:
		return regress.RidgeGrid(), nil
	case lambda < 0 || notFinite(lambda):
		return nil, fmt.Errorf("the penalty %v is not a positive number", lambda)
	}
	return []regress.Filter{{Lambda: lambda}}, nil
}

func (o Options) design(cases int) design.Options {
	return design.Options{Train: cases, Scored: cases, Landmarks: design.AutoLandmarks, Memory: cmp.Or(o.Memory, defaultMemory)}
}

func (o Options) fit(ctx context.Context, pasts []Path, fitted, observed regress.Rows) (*Model, error) {
	batch, err := batchOf(pasts, o.Past)
	if err != nil {
		return nil, err
	}
	filters, err := ridges(o.Lambda)
	if err != nil {
		return nil, err
	}
	d, err := design.New(ctx, design.Cases{Batch: batch}, o.Past, o.design(len(pasts)))
	if err != nil {
		return nil, err
	}
	weights, filter, err := d.Fit(ctx, fitted, observed, o.Centre, filters...)
	if err != nil {
		return nil, err
	}
	return &Model{Lambda2: filter.Lambda, Method: d.Plan.String(), channels: batch.Channels, rows: d.Map, weights: weights}, nil
}
