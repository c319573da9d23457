package dense

var portable = kernels{
	height: 4, tile: [...]tileFunc{tile1, tile2, tile3},
	copyRows: copyRows, transpose4: transpose4,
	dot: dot, axpy: axpy, dot4: dot4, axpy4: axpy4, dotAxpy4: dotAxpy4,
	poleSums: poleSums, poleProduct: poleProduct, poleQuotient: poleQuotient,
}

// tile1 takes two rows at a time: eight sums and their operands fit the registers of any machine.
func tile1(k int, a []float64, aRow, aStep int, b []float64, bStep int, c []float64, cRow int, alpha, beta float64, _ []float64, _ int) {
	for i := 0; i < 4; i += 2 {
		sums := twoRows(a[i*aRow:][:(k-1)*aStep+1], a[(i+1)*aRow:], aStep, b, bStep)
		for r := range sums {
			row := (*[4]float64)(c[(i+r)*cRow:])
			for j, sum := range &sums[r] {
				row[j] = alpha*sum + scaled(beta, row[j])
			}
		}
	}
}

func twoRows(a0, a1 []float64, aStep int, b []float64, bStep int) [2][4]float64 {
	var s00, s01, s02, s03, s10, s11, s12, s13 float64
	a1 = a1[:len(a0)]
	for i, j := uint(0), 0; i < uint(len(a0)); i, j = i+uint(aStep), j+bStep {
		x0, x1, y := a0[i], a1[i], b[j:j+4:j+4]
		s00, s01, s02, s03 = s00+x0*y[0], s01+x0*y[1], s02+x0*y[2], s03+x0*y[3]
		s10, s11, s12, s13 = s10+x1*y[0], s11+x1*y[1], s12+x1*y[2], s13+x1*y[3]
	}
	return [2][4]float64{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
}

func tile2(k int, a []float64, aRow, aStep int, b []float64, bStep int, c []float64, cRow int, alpha, beta float64, _ []float64, _ int) {
	tile1(k, a, aRow, aStep, b, bStep, c, cRow, alpha, beta, nil, 0)
	tile1(k, a, aRow, aStep, b[4:], bStep, c[4:], cRow, alpha, beta, nil, 0)
}

func tile3(k int, a []float64, aRow, aStep int, b []float64, bStep int, c []float64, cRow int, alpha, beta float64, _ []float64, _ int) {
	tile2(k, a, aRow, aStep, b, bStep, c, cRow, alpha, beta, nil, 0)
	tile1(k, a, aRow, aStep, b[8:], bStep, c[8:], cRow, alpha, beta, nil, 0)
}

func copyRows(dst []float64, dstRow int, src []float64, srcRow, rows, cols int) {
	for i := range rows {
		copy(dst[i*dstRow:], src[i*srcRow:][:cols])
	}
}

func fourRows(a []float64, aRow, cols int) (a0, a1, a2, a3 []float64) {
	return a[:cols], a[aRow:][:cols], a[2*aRow:][:cols], a[3*aRow:][:cols]
}

func transpose4(dst []float64, dstRow int, src []float64, srcRow, cols int) {
	a0, a1, a2, a3 := fourRows(src, srcRow, cols)
	for j := range a0 {
		row := dst[j*dstRow:][:4]
		row[0], row[1], row[2], row[3] = a0[j], a1[j], a2[j], a3[j]
	}
}

func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpy(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += alpha * v
	}
}

func dot4(a []float64, aRow, cols int, x, dots []float64) {
	a0, a1, a2, a3 := fourRows(a, aRow, cols)
	s0, s1, s2, s3 := dots[0], dots[1], dots[2], dots[3]
	for j, v := range x[:cols] {
		s0, s1, s2, s3 = s0+a0[j]*v, s1+a1[j]*v, s2+a2[j]*v, s3+a3[j]*v
	}
	dots[0], dots[1], dots[2], dots[3] = s0, s1, s2, s3
}

func axpy4(a []float64, aRow, cols int, weights, y []float64) {
	a0, a1, a2, a3 := fourRows(a, aRow, cols)
	w0, w1, w2, w3 := weights[0], weights[1], weights[2], weights[3]
	for j, v := range y[:cols] {
		y[j] = v + w0*a0[j] + w1*a1[j] + w2*a2[j] + w3*a3[j]
	}
}

func dotAxpy4(a []float64, aRow, cols int, x, dots, weights, y []float64) {
	axpy4(a, aRow, cols, weights, y)
	dot4(a, aRow, cols, x, dots)
}

func poleSums(poles, z []float64, origin, offset float64) (value, slope float64) {
	for i, pole := range poles {
		ratio := z[i] / (pole - origin - offset)
		value += ratio * z[i]
		slope += ratio * ratio
	}
	return value, slope
}

func poleProduct(poles, z []float64, origin, offset, other float64) {
	for i, pole := range poles {
		z[i] *= (pole - origin - offset) / (pole - other)
	}
}

func poleQuotient(poles, z []float64, origin, offset float64, dst []float64) {
	for i, pole := range poles {
		dst[i] = z[i] / (pole - origin - offset)
	}
}
