package dense

// strip is the part of a that one row of tiles reads, as a tileFunc takes it.
type strip struct {
	data, ahead          []float64
	row, step, aheadStep int
}

// block computes rows top..bottom-1 and columns left..right-1 of c.
//
// For each run of terms, b is packed into panels one tile wide. A strip of a then passes over
// all the panels. It is read where it lies, unless it is ragged or its values lie far apart.
func (p *product) block(top, bottom, left, right int) {
	if p.upper {
		bottom = min(bottom, right)
	}
	if top >= bottom {
		return
	}
	height, width := kernel.height, tileVectors*kernel.height
	padded := roundUp(right-left, width)
	room := borrow(height*width + p.depth*(padded+height))
	defer room.release()
	edge, panels := room.values[:height*width], room.values[height*width:]
	packedStrip := panels[p.depth*padded:]
	clear(edge)

	beta := p.beta
	for k := 0; k < p.a.cols; k, beta = k+p.depth, 1 {
		depth := min(p.depth, p.a.cols-k)
		panel := func(j int) []float64 { return panels[(j-left)/width*width*depth+(j-left)%width:] }
		for j := left; j < right; j += width {
			p.b.pack(panel(j), width, k, j, depth, min(width, right-j))
		}
		for i := top; i < bottom; i += height {
			rows := min(height, bottom-i)
			a := strip{data: p.a.from(i, k), row: p.a.down, step: p.a.across}
			// Meanwhile the next strip comes into the cache, a line at each step.
			a.ahead, a.aheadStep = p.a.from(min(i+2*height, bottom)-1, k), a.step
			if a.step == 1 && depth == p.a.cols {
				a.ahead, a.aheadStep = p.a.from(i+rows-1, depth-1), height
			}
			switch {
			case p.gram && i >= left:
				a = strip{data: panel(i), row: 1, step: width, ahead: edge}
			case rows < height || a.step != 1 && !p.skinny():
				at := p.a.transposed()
				at.pack(packedStrip, height, k, i, depth, rows)
				a.data, a.row, a.step = packedStrip, 1, height
			}
			for j := left; j < right; j += width {
				first, end := j, min(j+width, right)
				if p.upper {
					first = max(j, i)
				}
				if first < end {
					p.tile(&a, panel(first), depth, beta, i, first, rows, end-first, edge)
				}
			}
		}
	}
}

// tile updates the tile of c at (i, j). One that is ragged or on the diagonal goes through edge.
func (p *product) tile(a *strip, b []float64, depth int, beta float64, i, j, rows, cols int, edge []float64) {
	height, width := kernel.height, tileVectors*kernel.height
	vectors := ceilDiv(cols, height)
	multiply, c, diagonal := kernel.tile[vectors-1], p.c.from(i, j), p.upper && i == j
	if rows == height && cols == vectors*height && !diagonal {
		multiply(depth, a.data, a.row, a.step, b, width, c, p.c.down, p.alpha, beta, a.ahead, a.aheadStep)
		return
	}
	move := func(dst []float64, dstRow int, src []float64, srcRow int) {
		if !diagonal {
			kernel.copyRows(dst, dstRow, src, srcRow, rows, cols)
			return
		}
		for r := range rows {
			copy(dst[r*dstRow+r:], src[r*srcRow+r:r*srcRow+cols])
		}
	}
	if beta != 0 {
		move(edge, width, c, p.c.down)
	}
	multiply(depth, a.data, a.row, a.step, b, width, edge, width, p.alpha, beta, a.ahead, a.aheadStep)
	move(c, p.c.down, edge, width)
}
