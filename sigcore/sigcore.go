// Package sigcore computes path signatures and signature kernels, and learns E[f(future) | past]
// from them by the two estimators of Schell and Alaifari.
//
// Paths are piecewise linear, and are taken as they stand. A signature's level k grows as the k-th
// power of the path's size, so bring the channels to a spread of about 0.5 first.
//
// For paths of n points in d channels, after augmenting:
//
//   - a signature of depth m has 1 + d + … + dᵐ terms, and takes O(n dᵐ) time;
//   - a kernel value takes O(n² d) time at any depth, and is accurate to 1e-6 when untruncated;
//   - a fit of N cases with p features takes O(Np² + p³) time and O(p²) memory where p ≤ N,
//     and otherwise O(N²p + N³) and O(N²). Choosing λ adds no factorisation. Where both exceed
//     2,500 it uses Nyström landmarks, and [Model.Method] says so.
//
// Work is spread over GOMAXPROCS cores, and the numbers do not depend on how many there are.
// Bad input gives an error, never a panic. The sub-packages hold the parts.
package sigcore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/signature"
)

type (
	// Path is the piecewise linear path through a list of points.
	Path = path.Path
	// Recipe says what is taken of a path: the depth, and any windows, augmentations, level
	// weights, normalisation, lags and lift.
	Recipe = path.Recipe
	// Depth is the highest level of a signature that is kept, from 1 to 16, or Untruncated.
	Depth = path.Depth
)

// Untruncated keeps every level, which only a kernel can do.
const Untruncated = path.Untruncated

// defaultMemory is the bytes that a call may use before it refuses.
const defaultMemory = 2e9

// Standard is a recipe that suits most paths: time and a basepoint are added, and the signature is
// normalised robustly with C = 4 and a = 1.
func Standard(depth Depth) Recipe {
	return Recipe{Depth: depth, Augment: path.Time | path.Basepoint, Norm: path.Norm{Kind: path.Robust, C: 4, A: 1}}
}

// NewPath is the path through the given points, evenly spaced in time.
func NewPath(points ...[]float64) (Path, error) {
	if len(points) == 0 {
		return Path{}, errors.New("a path needs at least one point")
	}
	if at := slices.IndexFunc(points, func(point []float64) bool { return len(point) != len(points[0]) }); at >= 0 {
		return Path{}, fmt.Errorf("point %d has %d values, and point 0 has %d", at, len(points[at]), len(points[0]))
	}
	p := Path{Values: slices.Concat(points...), Channels: len(points[0])}
	return p, checkPath(p)
}

func notFinite(value float64) bool { return value-value != 0 }

func checkPath(p Path) error {
	switch {
	case p.Channels < 1 || len(p.Values) == 0 || len(p.Values)%p.Channels != 0:
		return fmt.Errorf("%d values are not whole points of %d channels", len(p.Values), p.Channels)
	case notFinite(dense.Dot(p.Values, p.Values)):
		return errors.New("a value is NaN, infinite, or too large to square")
	case p.Times != nil && (len(p.Times) != p.Len() || !slices.IsSorted(p.Times) || slices.ContainsFunc(p.Times, notFinite)):
		return fmt.Errorf("the %d points need as many finite times, never falling", p.Len())
	}
	return nil
}

// batchOf checks some paths and a recipe for them.
func batchOf(paths []Path, recipe Recipe) (path.Batch, error) {
	if len(paths) == 0 {
		return path.Batch{}, errors.New("there are no paths")
	}
	for i, p := range paths {
		if err := checkPath(p); err != nil {
			return path.Batch{}, fmt.Errorf("path %d: %w", i, err)
		} else if p.Channels != paths[0].Channels {
			return path.Batch{}, fmt.Errorf("path %d has %d channels, and path 0 has %d", i, p.Channels, paths[0].Channels)
		}
	}
	batch := path.Whole(paths)
	return batch, recipe.Check(batch)
}

func toGonum(m dense.Matrix, err error) (*mat.Dense, error) {
	if err != nil {
		return nil, err
	}
	return mat.NewDense(m.Rows, m.Cols, m.Data), nil
}

// Signature is levels 0..depth of a path's signature: the 1 of level 0, and then the words in
// shortlex order. Many paths at once are far faster through Features.
func Signature(p Path, depth Depth) ([]float64, error) {
	features, err := Features(context.Background(), []Path{p}, Recipe{Depth: depth})
	if err != nil {
		return nil, err
	}
	return features.RawRowView(0), nil
}

// LogSignature is the logarithm of the signature, as the coefficients of the standard Lyndon
// brackets, in the order of [signature.LyndonWords].
func LogSignature(p Path, depth Depth) ([]float64, error) {
	terms, err := Signature(p, depth)
	if err != nil {
		return nil, err
	}
	log := signature.NewLog(p.Channels, depth)
	coefficients := make([]float64, log.Width())
	log.Apply(terms, coefficients)
	return coefficients, nil
}

// Features has a row for each path: its windows' signatures, and then its lags.
func Features(ctx context.Context, paths []Path, recipe Recipe) (*mat.Dense, error) {
	batch, err := batchOf(paths, recipe)
	if err != nil {
		return nil, err
	}
	return toGonum(design.Features(ctx, batch, recipe, defaultMemory))
}

// Gram is the inner product of each pair of paths' features. The depth may be Untruncated.
func Gram(ctx context.Context, paths []Path, recipe Recipe) (*mat.SymDense, error) {
	batch, err := batchOf(paths, recipe)
	if err != nil {
		return nil, err
	}
	gram, err := design.Gram(ctx, batch, recipe, defaultMemory)
	if err != nil {
		return nil, err
	}
	return mat.NewSymDense(gram.Rows, gram.Data), nil
}

// Kernel is the inner product of two paths' features.
func Kernel(a, b Path, recipe Recipe) (float64, error) {
	gram, err := Gram(context.Background(), []Path{a, b}, recipe)
	if err != nil {
		return 0, err
	}
	return gram.At(0, 1), nil
}
