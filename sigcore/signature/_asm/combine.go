package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
)

// These repeat the layouts of sum and pair in ../program.go.
const (
	sumRow       = 0
	sumMultiples = 4
	sumProducts  = 6
	sumScale     = 8
	sumBytes     = 16

	pairX     = 0
	pairY     = 4
	pairBytes = 8
)

func (g *generator) combine() {
	g.function("combine", "sums, pairs []byte, dst, x, y "+tensorType+", width int", func() {
		dst, dstPitch := tensor("dst")
		x, xPitch := tensor("x")
		y, yPitch := tensor("y")
		left := integer(Param("width"))
		// Four vectors at once share the cost of reading the program.
		for _, vectors := range []int{4, 1} {
			g.while(left, vectors*g.Lanes, func() {
				sum, pair := base("sums"), base("pairs")
				overPairs := func(field int, body func()) {
					count := GP64()
					MOVWQZX(at(sum, field), count)
					g.while(count, 1, func() {
						body()
						ADDQ(U32(pairBytes), pair)
					})
				}
				g.repeat(integer(Param("sums").Len()), func() {
					totals := make([]reg.VecVirtual, vectors)
					for i := range totals {
						totals[i] = g.Zero()
					}
					overPairs(sumMultiples, func() {
						multiple, right := g.wholeNumber(at(pair, pairX)), row(at(pair, pairY), y, yPitch)
						for i, total := range totals {
							VFMADD231PD(at(right, i*g.Bytes), multiple, total)
						}
					})
					overPairs(sumProducts, func() {
						left, right := row(at(pair, pairX), x, xPitch), row(at(pair, pairY), y, yPitch)
						for i, total := range totals {
							VFMADD231PD(at(right, i*g.Bytes), g.load(at(left, i*g.Bytes)), total)
						}
					})
					scale, home := g.Broadcast(at(sum, sumScale)), row(at(sum, sumRow), dst, dstPitch)
					for i, total := range totals {
						VMULPD(scale, total, total)
						VMOVUPD(total, at(home, i*g.Bytes))
					}
					ADDQ(U32(sumBytes), sum)
				})
				for _, data := range []reg.Register{dst, x, y} {
					ADDQ(U32(vectors*g.Bytes), data)
				}
			})
		}
	})
}

// wholeNumber is a new register with the int32 at source, as a float64, in every lane.
func (g *generator) wholeNumber(source Mem) reg.VecVirtual {
	half, v := XMM(), g.Vector()
	if g.Width == avogen.AVX512 {
		half = YMM()
	}
	VPBROADCASTD(source, half)
	VCVTDQ2PD(half, v)
	return v
}
