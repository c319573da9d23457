package dense

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"
)

// Eigen decomposes the symmetric matrix whose upper triangle is in a, and may overwrite a.
// The values fall, and row j of vectors is the unit eigenvector of value j.
func Eigen(ctx context.Context, a Matrix) (values []float64, vectors Matrix, err error) {
	n := a.Rows
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, a.Clone().Data), true) {
		return nil, Matrix{}, errors.New("the eigenvalues did not converge")
	}
	var v mat.Dense
	e.VectorsTo(&v)
	values, vectors = make([]float64, n), New(n, n)
	for j, value := range e.Values(nil) {
		values[n-1-j] = value
		mat.Col(vectors.Row(n-1-j), j, &v)
	}
	return values, vectors, ctx.Err()
}
