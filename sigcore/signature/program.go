package signature

// program is a list of assignments to the rows of a tensor, each of the form
//
//	dst[row] = scale (Σ n y[j] + Σ x[i] y[j]),
//
// made in order, in every lane. Chen's product, the shuffle identities and the exponential are
// all such lists, so one kernel runs them. Any of dst, x and y may be the same tensor.
type program struct {
	sums []sum
	// pairs holds each sum's multiples and then its products.
	pairs []pair
}

type sum struct {
	row                 int32
	multiples, products uint16
	scale               float64
}

// pair is two rows, or a whole number and a row of y.
type pair struct{ x, y int32 }

// assign starts a sum. Its multiples must be added before its products.
func (p *program) assign(row int, scale float64) {
	p.sums = append(p.sums, sum{row: int32(row), scale: scale})
}

func (p *program) addMultiple(n, y int) {
	p.sums[len(p.sums)-1].multiples++
	p.pairs = append(p.pairs, pair{int32(n), int32(y)})
}

func (p *program) addProduct(x, y int) {
	p.sums[len(p.sums)-1].products++
	p.pairs = append(p.pairs, pair{int32(x), int32(y)})
}

func (k *kernels) run(p program, dst, x, y tensor, width int) {
	if len(p.sums) > 0 {
		k.combine(p.sums, p.pairs, dst, x, y, width)
	}
}

// combine runs a program on the first width lanes.
func combine(sums []sum, pairs []pair, dst, x, y tensor, width int) {
	for _, s := range sums {
		multiples, products := pairs[:s.multiples], pairs[s.multiples:][:s.products]
		pairs = pairs[len(multiples)+len(products):]
		lane := 0
		for ; lane+4 <= width; lane += 4 {
			var a, b, c, d float64
			for _, p := range multiples {
				n, right := float64(p.x), y.four(p.y, lane)
				a, b, c, d = a+n*right[0], b+n*right[1], c+n*right[2], d+n*right[3]
			}
			for _, p := range products {
				left, right := x.four(p.x, lane), y.four(p.y, lane)
				a, b, c, d = a+left[0]*right[0], b+left[1]*right[1], c+left[2]*right[2], d+left[3]*right[3]
			}
			home := dst.four(s.row, lane)
			home[0], home[1], home[2], home[3] = a*s.scale, b*s.scale, c*s.scale, d*s.scale
		}
		for ; lane < width; lane++ {
			total := 0.0
			for _, p := range multiples {
				total += float64(p.x) * y.data[int(p.y)*y.pitch+lane]
			}
			for _, p := range products {
				total += x.data[int(p.x)*x.pitch+lane] * y.data[int(p.y)*y.pitch+lane]
			}
			dst.data[int(s.row)*dst.pitch+lane] = total * s.scale
		}
	}
}

func (t *tensor) four(row int32, lane int) *[4]float64 {
	at := int(row)*t.pitch + lane
	return (*[4]float64)(t.data[at : at+4])
}
