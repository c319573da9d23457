package regress

import (
	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/dense"
)

// product is op(a)·op(b), in a new matrix.
func product(ta, tb blas.Transpose, a, b dense.Matrix) dense.Matrix {
	rows, cols := a.Rows, b.Cols
	if ta == blas.Trans {
		rows = a.Cols
	}
	if tb == blas.Trans {
		cols = b.Rows
	}
	c := dense.New(rows, cols)
	dense.Gemm(ta, tb, 1, a, b, 0, c)
	return c
}

func asRow(values []float64) dense.Matrix { return dense.Over(values, 1, len(values)) }

// addToRows adds factor·values to every row. Nil values add nothing.
func addToRows(m dense.Matrix, factor float64, values []float64) {
	if values == nil {
		return
	}
	for i := range m.Rows {
		dense.Axpy(factor, values, m.Row(i))
	}
}

// addOuter adds factor·x yᵀ.
func addOuter(m dense.Matrix, factor float64, x, y []float64) {
	for i, value := range x {
		dense.Axpy(factor*value, y, m.Row(i))
	}
}

// addColumnSums adds each column's sum to sums.
func addColumnSums(m dense.Matrix, sums []float64) {
	for i := range m.Rows {
		dense.Axpy(1, m.Row(i), sums)
	}
}

func columnMeans(m dense.Matrix) []float64 {
	sums := make([]float64, m.Cols)
	addColumnSums(m, sums)
	return scaled(1/float64(m.Rows), sums)
}

func scaled(factor float64, values []float64) []float64 {
	result := make([]float64, len(values))
	dense.Axpy(factor, values, result)
	return result
}

func sumOfSquares(m dense.Matrix) float64 {
	sum := 0.0
	for i := range m.Rows {
		sum += dense.Dot(m.Row(i), m.Row(i))
	}
	return sum
}

// pick copies the listed rows, and of those the listed columns, or all where columns is nil.
func pick(m dense.Matrix, rows, columns []int) dense.Matrix {
	if columns == nil {
		picked := dense.New(len(rows), m.Cols)
		for i, row := range rows {
			copy(picked.Row(i), m.Row(row))
		}
		return picked
	}
	picked := dense.New(len(rows), len(columns))
	for i, row := range rows {
		from, to := m.Row(row), picked.Row(i)
		for j, column := range columns {
			to[j] = from[column]
		}
	}
	return picked
}
