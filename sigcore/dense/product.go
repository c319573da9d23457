package dense

import (
	"gonum.org/v1/gonum/blas"

	"siglab/sigcore/work"
)

// Gemm sets c = alpha·op(a)·op(b) + beta·c. With beta = 0, c's old values are not read.
// c shares no value with a or b.
func Gemm(ta, tb blas.Transpose, alpha float64, a, b Matrix, beta float64, c Matrix) {
	p := product{a: operandOf(ta, a), b: operandOf(tb, b), c: operandOf(blas.NoTrans, c), alpha: alpha, beta: beta}
	p.run()
}

// Syrk sets the upper triangle of c to alpha·aᵀa + beta·c with blas.Trans, and to
// alpha·aaᵀ + beta·c with blas.NoTrans. It leaves the rest of c alone.
func Syrk(t blas.Transpose, alpha float64, a Matrix, beta float64, c Matrix) {
	op := operandOf(t, a)
	p := product{a: op, b: op.transposed(), c: operandOf(blas.NoTrans, c), alpha: alpha, beta: beta, upper: true, gram: true}
	p.run()
}

const shapeMismatch = "dense: the shapes do not match"

const (
	packedValues = 48 << 10 // the packed part of b, which should stay in the second-level cache
	usualDepth   = 384
	skinnyDepth  = 128
	skinnyCols   = 96
	tallestBlock = 512
	sharedWork   = 1 << 21 // multiplications that are worth waking another core for
)

// product is c = alpha·a·b + beta·c.
//
// Each value of c is summed in runs of depth terms, and depth follows from the shapes alone.
// So the way in which c is shared out among the cores does not change a bit of it.
type product struct {
	a, b, c     operand
	alpha, beta float64
	upper       bool // only c's upper triangle is touched
	gram        bool // b is aᵀ
	depth       int
}

func (p *product) run() {
	m, n, k := p.c.rows, p.c.cols, p.a.cols
	switch {
	case p.a.rows != m || p.b.cols != n || p.b.rows != k:
		panic(shapeMismatch)
	case m == 0 || n == 0:
	case k == 0 || p.alpha == 0:
		p.scale()
	case n == 1:
		p.column(p.a, p.b, p.c)
	case m == 1:
		p.column(p.b.transposed(), p.a.transposed(), p.c.transposed())
	default:
		p.tiled()
	}
}

func (p *product) scale() {
	for i := range p.c.rows {
		row := p.c.from(i, 0)[:p.c.cols]
		if p.upper {
			row = row[i:]
		}
		for j, x := range row {
			row[j] = scaled(p.beta, x)
		}
	}
}

// column is the product where b and c have one column.
func (p *product) column(a, b, c operand) {
	room := borrow(a.rows + a.cols)
	defer room.release()
	x, y := room.values[:a.cols], room.values[a.cols:][:a.rows]
	for i := range x {
		x[i] = b.data[i*b.down]
	}
	if a.across == 1 && a.down >= a.cols {
		MulVec(blas.NoTrans, Matrix{Rows: a.rows, Cols: a.cols, Stride: a.down, Data: a.data}, x, y)
	} else {
		MulVec(blas.Trans, Matrix{Rows: a.cols, Cols: a.rows, Stride: a.across, Data: a.data}, x, y)
	}
	for i, sum := range y {
		c.data[i*c.down] = p.alpha*sum + scaled(p.beta, c.data[i*c.down])
	}
}

// skinny says that each value of a is used too few times to repay packing it.
func (p *product) skinny() bool { return p.c.cols <= skinnyCols && !p.gram }

// tiled cuts c into blocks, and shares them out where that pays.
func (p *product) tiled() {
	m, n, k := p.c.rows, p.c.cols, p.a.cols
	width := tileVectors * kernel.height
	limit := usualDepth
	if p.skinny() {
		// The time goes in reading a, so keep close to the order in which it is stored.
		limit = skinnyDepth
		if p.a.across == 1 {
			limit = packedValues / roundUp(n, width)
		}
	}
	p.depth = evenly(k, limit, 1)
	cols := evenly(n, packedValues/max(p.depth, 64), width)
	multiplications := m * max(n, 2*line) * k
	if p.upper {
		multiplications /= 2
	}
	if multiplications < sharedWork {
		for j := 0; j < n; j += cols {
			p.block(0, m, j, min(n, j+cols))
		}
		return
	}
	p.share(cols)
}

// share makes a few blocks for each core. Every block packs its own columns of b, so tall ones are cheapest.
func (p product) share(cols int) {
	m, n, wanted := p.c.rows, p.c.cols, 2*work.Workers()
	if p.upper {
		cols = min(cols, roundUp(ceilDiv(n, wanted), tileVectors*kernel.height))
	}
	across := ceilDiv(n, cols)
	rows := evenly(m, max(ceilDiv(m, ceilDiv(wanted, across)), 8*line), line)
	if !p.upper {
		rows = min(rows, evenly(m, tallestBlock, line))
	}
	down := ceilDiv(m, rows)
	work.Must(across*down, func(_, task int) {
		// From the right, where a triangle has most of its work.
		i, j := task%down*rows, (across-1-task/down)*cols
		p.block(i, min(m, i+rows), j, min(n, j+cols))
	})
}

// Gram is aaᵀ, exactly symmetric, in a new matrix.
func Gram(a Matrix) Matrix {
	gram := New(a.Rows, a.Rows)
	Syrk(blas.NoTrans, 1, a, 0, gram)
	Mirror(gram)
	return gram
}
