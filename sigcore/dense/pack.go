package dense

import "gonum.org/v1/gonum/blas"

// operand is a matrix or its transpose: value (i, j) is data[i·down + j·across].
type operand struct {
	data         []float64
	rows, cols   int
	down, across int
}

// operandOf is op(m). It panics where the kernels would reach beyond m's storage.
func operandOf(t blas.Transpose, m Matrix) operand {
	if m.Rows > 0 && m.Cols > 0 && (m.Stride < m.Cols || len(m.Data) < (m.Rows-1)*m.Stride+m.Cols) {
		panic("dense: a matrix is larger than its storage")
	}
	if t == blas.NoTrans {
		return operand{m.Data, m.Rows, m.Cols, m.Stride, 1}
	}
	return operand{m.Data, m.Cols, m.Rows, 1, m.Stride}
}

func (o operand) transposed() operand { return operand{o.data, o.cols, o.rows, o.across, o.down} }

func (o operand) from(i, j int) []float64 { return o.data[i*o.down+j*o.across:] }

// pack copies the block at (i, j) into rows that lie stride apart, and pads each to a whole tile height.
func (o *operand) pack(dst []float64, stride, i, j, rows, cols int) {
	if cols%kernel.height != 0 {
		clear(dst[:rows*stride])
	}
	if o.across == 1 {
		kernel.copyRows(dst, stride, o.from(i, j), o.down, rows, cols)
	} else {
		transpose(dst, stride, o.from(i, j), o.across, cols, rows)
	}
}

// transpose writes the transpose of src, which is rows × cols.
func transpose(dst []float64, dstRow int, src []float64, srcRow, rows, cols int) {
	for i := range rows {
		done := 0
		if i < rows&^3 {
			done = cols &^ 3
		}
		if i%4 == 0 && done > 0 {
			kernel.transpose4(dst[i:], dstRow, src[i*srcRow:], srcRow, done)
		}
		for j := done; j < cols; j++ {
			dst[j*dstRow+i] = src[i*srcRow+j]
		}
	}
}

// Mirror copies the upper triangle of a square matrix into the lower.
func Mirror(m Matrix) {
	if op := operandOf(blas.NoTrans, m); op.rows != op.cols {
		panic(shapeMismatch)
	}
	const band = 2 * line
	for lo := 0; lo < m.Rows; lo += band {
		hi := min(lo+band, m.Rows)
		transpose(m.Data[lo*m.Stride:], m.Stride, m.Data[lo:], m.Stride, lo, hi-lo)
		for i := lo; i < hi; i++ {
			for j := lo; j < i; j++ {
				m.Data[i*m.Stride+j] = m.At(j, i)
			}
		}
	}
}
