package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat the constants of ../normalise.go.
const (
	newtonRounds    = 64
	newtonTolerance = 0x1p-46
)

func sum(a, b reg.Register) reg.Register {
	total := clone(a)
	ADDQ(b, total)
	return total
}

// depthOf is one less than the length of a parameter that holds a number for each level.
func depthOf(perLevel string) reg.Register {
	depth := integer(Param(perLevel).Len())
	DECQ(depth)
	return depth
}

func (g *generator) squares() {
	g.function("squares", "dst, terms "+tensorType+", weights []float64, channels, width int", func() {
		dst, dstPitch := tensor("dst")
		terms, termPitch := tensor("terms")
		g.columns(func(offset reg.Register) {
			home, term, weight, size := sum(dst, offset), sum(terms, offset), base("weights"), GP64()
			total := g.Broadcast(at(weight, 0))
			MOVQ(U32(1), size)
			g.repeat(depthOf("weights"), func() {
				IMULQ(integer(Param("channels")), size)
				left, sums := clone(size), []reg.VecVirtual{g.Zero(), g.Zero(), g.Zero(), g.Zero()}
				for _, chains := range []int{4, 1} {
					g.while(left, chains, func() {
						for _, sum := range sums[:chains] {
							ADDQ(termPitch, term)
							v := g.load(at(term, 0))
							VFMADD231PD(v, v, sum)
						}
					})
				}
				VADDPD(sums[1], sums[0], sums[0])
				VADDPD(sums[3], sums[2], sums[2])
				VADDPD(sums[2], sums[0], sums[0])
				ADDQ(U32(8), weight)
				ADDQ(dstPitch, home)
				VMULPD(g.Broadcast(at(weight, 0)), sums[0], sums[0])
				VMOVUPD(sums[0], at(home, 0))
				VADDPD(sums[0], total, total)
			})
			VMOVUPD(total, at(sum(dst, offset), 0))
		})
	})
}

// dilate keeps x = θ² in the first row of factors. Each pass runs across all the vectors, so that
// their long chains of dependent instructions overlap.
func (g *generator) dilate() {
	g.function("dilate", "factors, squares "+tensorType+", scales []float64, width int", func() {
		factors, factorPitch := tensor("factors")
		squares, squarePitch := tensor("squares")
		one := g.constant(1)

		// With 2^52 in front, a float's top 52 bits read as a float: about 2^40 times its logarithm.
		front, lowest, bias := g.constant(0x1p52), g.constant(-1022*0x1p40), g.constant(0x1p52+1023*0x1p40)
		logarithm := func(address reg.Register) reg.VecVirtual {
			v := g.load(at(address, 0))
			VPSRLQ(U8(12), v, v)
			VORPD(front, v, v)
			return v
		}
		g.columns(func(offset reg.Register) {
			square := sum(squares, offset)
			room, level, least := logarithm(square), g.Zero(), g.Zero()
			g.repeat(depthOf("scales"), func() {
				ADDQ(squarePitch, square)
				VADDPD(one, level, level)
				bound := logarithm(square)
				VSUBPD(bound, room, bound)
				VDIVPD(level, bound, bound)
				VMINPD(bound, least, least)
			})
			VMAXPD(lowest, least, least)
			VADDPD(bias, least, least)
			VPSLLQ(U8(12), least, least)
			VMOVUPD(least, at(sum(factors, offset), 0))
		})

		tolerance, top, rounds, settled := g.constant(newtonTolerance), depthOf("scales"), GP64(), g.label()
		IMULQ(squarePitch, top)
		ADDQ(squares, top)
		MOVQ(U32(newtonRounds), rounds)
		g.repeat(rounds, func() {
			moved := GP32()
			XORL(moved, moved)
			g.columns(func(offset reg.Register) {
				home, square, below := at(sum(factors, offset), 0), sum(top, offset), depthOf("scales")
				x, value, slope := g.load(home), g.load(at(square, 0)), g.Zero()
				lower := func(horner func(...Op)) {
					SUBQ(squarePitch, square)
					VFMADD213PD(value, x, slope)
					horner(at(square, 0), x, value)
				}
				DECQ(below)
				g.while(below, 1, func() { lower(VFMADD213PD) })
				lower(VFMSUB213PD)
				next, up, down, limit := g.Vector(), g.Vector(), g.Vector(), g.Vector()
				VDIVPD(slope, value, next)
				VSUBPD(next, x, next)
				VMINPD(one, next, next)
				VSUBPD(x, next, up)
				VSUBPD(next, x, down)
				VMAXPD(up, down, up)
				VMULPD(tolerance, x, limit)
				ORL(g.takeWhereAbove(x, next, up, limit), moved)
				VMOVUPD(x, home)
			})
			TESTL(moved, moved)
			JZ(LabelRef(settled))
		})
		Label(settled)

		g.columns(func(offset reg.Register) {
			home, scale, theta, power := sum(factors, offset), base("scales"), g.Vector(), g.load(one)
			VSQRTPD(at(home, 0), theta)
			g.repeat(integer(Param("scales").Len()), func() {
				factor := g.Broadcast(at(scale, 0))
				VMULPD(power, factor, factor)
				VMOVUPD(factor, at(home, 0))
				VMULPD(theta, power, power)
				ADDQ(factorPitch, home)
				ADDQ(U32(8), scale)
			})
		})
	})
}

func (g *generator) equalise() {
	g.function("equalise", "factors, squares "+tensorType+", scales []float64, width int", func() {
		factors, factorPitch := tensor("factors")
		squares, squarePitch := tensor("squares")
		zero := g.Zero()
		g.columns(func(offset reg.Register) {
			home, square, scale := sum(factors, offset), sum(squares, offset), base("scales")
			g.repeat(depthOf("scales"), func() {
				ADDQ(factorPitch, home)
				ADDQ(squarePitch, square)
				ADDQ(U32(8), scale)
				factor, norm, quotient := g.Broadcast(at(scale, 0)), g.Vector(), g.Vector()
				VSQRTPD(at(square, 0), norm)
				VDIVPD(norm, factor, quotient)
				g.takeWhereAbove(factor, quotient, norm, zero)
				VMOVUPD(factor, at(home, 0))
			})
		})
	})
}
