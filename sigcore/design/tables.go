package design

import (
	"context"

	"siglab/sigcore/dense"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
	"siglab/sigcore/signature"
)

// Features is the features of all cases at once. It refuses more than fit in the given bytes.
func Features(ctx context.Context, batch path.Batch, recipe path.Recipe, memory float64) (dense.Matrix, error) {
	sized := func(recipe path.Recipe) Plan {
		width := recipe.Features(batch.Channels) + float64(recipe.Lags)*float64(batch.Channels)
		return Plan{Features: width, Bytes: 8 * width * float64(batch.Len()+scratchRows)}
	}
	if err := refuse(recipe, memory, sized); err != nil {
		return dense.Matrix{}, err
	}
	features, err := signature.New(batch, recipe)
	if err != nil {
		return dense.Matrix{}, err
	}
	values := dense.New(batch.Len(), features.Width())
	return values, features.Fill(ctx, 0, batch.Len(), values, nil)
}

// termsPerNanosecond is roughly how many products of features one core sums.
const termsPerNanosecond = 20

// Gram is the exactly symmetric matrix of the cases' inner products. It goes through the features
// where they fit in the given bytes and that is cheaper, and otherwise through the kernel.
func Gram(ctx context.Context, batch path.Batch, recipe path.Recipe, memory float64) (dense.Matrix, error) {
	n := float64(batch.Len())
	if 8*n*n > memory {
		return dense.Matrix{}, &TooLargeError{Plan: Plan{Kernel: true, Bytes: 8 * n * n}}
	}
	if recipe.Depth != path.Untruncated && recipe.Bandwidth == 0 {
		width := recipe.Features(batch.Channels)
		perPair := width * (1 + 2*float64(batch.Raw(0).Len())/n) / termsPerNanosecond
		if 8*(n+scratchRows)*width <= memory && perPair < kernel.Cost(batch, recipe) {
			return featureGram(ctx, Cases{Batch: batch}, recipe)
		}
	}
	set, err := kernel.Prepare(ctx, batch, recipe)
	if err != nil {
		return dense.Matrix{}, err
	}
	return set.Gram(ctx)
}

func featureGram(ctx context.Context, cases Cases, recipe path.Recipe) (dense.Matrix, error) {
	features, err := Map{Recipe: recipe}.Matrix(ctx, cases)
	if err != nil {
		return dense.Matrix{}, err
	}
	gram := dense.Gram(features)
	for i := range gram.Rows {
		if value := gram.At(i, i); value-value != 0 {
			return dense.Matrix{}, regress.ErrNotFinite
		}
	}
	return gram, nil
}
