// Package dense is the linear algebra under the regression: products, and the symmetric eigenproblem.
package dense

import "gonum.org/v1/gonum/blas/blas64"

// Matrix is a row-major matrix, or a view into one. It converts to and from blas64.General.
type Matrix blas64.General

// New is a matrix of zeros.
func New(rows, cols int) Matrix {
	data := make([]float64, rows*cols)
	preferHugePages(data)
	return Over(data, rows, cols)
}

// Over is the matrix whose rows lie one after another at the start of data.
func Over(data []float64, rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// Resize gives m a new shape, reusing its storage where that is large enough.
// The values are then arbitrary.
func (m *Matrix) Resize(rows, cols int) Matrix {
	if cap(m.Data) < rows*cols {
		m.Data = make([]float64, rows*cols)
	}
	*m = Over(m.Data, rows, cols)
	return *m
}

// Row is a view of row i.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride : i*m.Stride+m.Cols] }

// At is the value in row i and column j.
func (m Matrix) At(i, j int) float64 { return m.Data[i*m.Stride+j] }

// Slice is a view of rows lo..hi-1.
func (m Matrix) Slice(lo, hi int) Matrix {
	if lo == hi {
		return Matrix{Cols: m.Cols, Stride: m.Stride}
	}
	return Matrix{Rows: hi - lo, Cols: m.Cols, Stride: m.Stride, Data: m.Data[lo*m.Stride : (hi-1)*m.Stride+m.Cols]}
}

// Columns is a view of columns lo..hi-1.
func (m Matrix) Columns(lo, hi int) Matrix {
	if m.Rows > 0 {
		m.Data = m.Data[lo : (m.Rows-1)*m.Stride+hi]
	}
	m.Cols = hi - lo
	return m
}

// CopyFrom overwrites m with a matrix of the same shape.
func (m Matrix) CopyFrom(source Matrix) {
	for i := range m.Rows {
		copy(m.Row(i), source.Row(i))
	}
}

// Clone is a copy with storage of its own.
func (m Matrix) Clone() Matrix {
	clone := New(m.Rows, m.Cols)
	clone.CopyFrom(m)
	return clone
}

// Bytes is the size of the values.
func (m Matrix) Bytes() int64 { return 8 * int64(m.Rows) * int64(m.Cols) }
