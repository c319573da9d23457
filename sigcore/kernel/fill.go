package kernel

import "siglab/sigcore/kernel/internal/cell"

// The portable twins of the loops that fill a tile.

func sharedProductsPortable(tile []vector, x []float64, y []vector, rows, cols, channels int) {
	for j := range cols {
		column := y[j*channels:][:channels]
		for i := range roundUp(rows, cell.BlockRows) {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for c, a := range x[i*channels:][:channels] {
				b := &column[c]
				s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
				s4, s5, s6, s7 = s4+a*b[4], s5+a*b[5], s6+a*b[6], s7+a*b[7]
			}
			t := &tile[i*cell.TileCols+j]
			t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7] = s0, s1, s2, s3, s4, s5, s6, s7
		}
	}
}

func sharedDistancesPortable(tile []vector, x []float64, y []vector, rows, cols, channels int) {
	for j := range cols {
		column := y[j*channels:][:channels]
		for i := range roundUp(rows, cell.BlockRows) {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for c, a := range x[i*channels:][:channels] {
				b := &column[c]
				s0, s1, s2, s3 = s0+square(b[0]-a), s1+square(b[1]-a), s2+square(b[2]-a), s3+square(b[3]-a)
				s4, s5, s6, s7 = s4+square(b[4]-a), s5+square(b[5]-a), s6+square(b[6]-a), s7+square(b[7]-a)
			}
			t := &tile[i*cell.TileCols+j]
			t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7] = s0, s1, s2, s3, s4, s5, s6, s7
		}
	}
}

func pairedProductsPortable(tile, x, y []vector, rows, cols, channels int) {
	paired(tile, x, y, rows, cols, channels, func(sum, a, b *vector) {
		for lane := range lanes {
			sum[lane] += a[lane] * b[lane]
		}
	})
}

func pairedDistancesPortable(tile, x, y []vector, rows, cols, channels int) {
	paired(tile, x, y, rows, cols, channels, func(sum, a, b *vector) {
		for lane := range lanes {
			sum[lane] += square(b[lane] - a[lane])
		}
	})
}

// paired runs once a case, not once a pair, and so can afford a call for each channel.
func paired(tile, x, y []vector, rows, cols, channels int, add func(sum, a, b *vector)) {
	for i := range roundUp(rows, cell.BlockRows) {
		for j := range cols {
			sum := &tile[i*cell.TileCols+j]
			*sum = vector{}
			for c := range channels {
				add(sum, &x[i*channels+c], &y[j*channels+c])
			}
		}
	}
}

func square(x float64) float64 { return x * x }
