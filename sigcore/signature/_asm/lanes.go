package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
)

const sliceBytes = 24

// transpose turns a square of registers over. Each round pairs registers that lie further apart.
func (g *generator) transpose(square []reg.VecVirtual) {
	for apart := 1; apart < g.Lanes; apart *= 2 {
		for i, a := range square {
			if i&apart != 0 {
				continue
			}
			b, even, odd := square[i+apart], g.Vector(), g.Vector()
			switch {
			case apart == 1:
				VUNPCKLPD(b, a, even)
				VUNPCKHPD(b, a, odd)
			case g.Width == avogen.AVX2:
				VPERM2F128(U8(0x20), b, a, even)
				VPERM2F128(U8(0x31), b, a, odd)
			default:
				VSHUFF64X2(U8(0x88), b, a, even)
				VSHUFF64X2(U8(0xdd), b, a, odd)
			}
			square[i], square[i+apart] = even, odd
		}
	}
}

func element(data, index reg.Register) Mem { return Mem{Base: data, Index: index, Scale: 8} }

func (g *generator) gather() {
	g.function("gather", "dst []float64, sources [][]float64, count int", func() {
		dst, headers := base("dst"), base("sources")
		sources := make([]reg.Register, g.Lanes)
		for lane := range sources {
			sources[lane] = GP64()
			MOVQ(at(headers, lane*sliceBytes), sources[lane])
		}
		g.cover(integer(Param("count")), func(index reg.Register) {
			square := make([]reg.VecVirtual, g.Lanes)
			for lane, source := range sources {
				square[lane] = g.load(element(source, index))
			}
			g.transpose(square)
			home := GP64()
			IMUL3Q(U32(g.Bytes), index, home)
			ADDQ(dst, home)
			for i, v := range square {
				VMOVUPD(v, at(home, i*g.Bytes))
			}
		})
	})
}

func (g *generator) differences() {
	g.function("differences", "streams, points, gains []float64, spacing, steps int", func() {
		streams, points, gains := base("streams"), base("points"), base("gains")
		left, spacing, pointBytes := integer(Param("gains").Len()), integer(Param("spacing")), integer(Param("gains").Len())
		IMUL3Q(U32(g.Bytes), spacing, spacing)
		SHLQ(U8(3), pointBytes)
		g.while(left, g.Lanes, func() {
			stream, point := clone(streams), clone(points)
			gain, before := g.load(at(gains, 0)), g.load(at(point, 0))
			g.repeat(integer(Param("steps")), func() {
				ADDQ(pointBytes, point)
				after := g.load(at(point, 0))
				VSUBPD(before, after, before)
				VMULPD(gain, before, before)
				VMOVUPD(before, at(stream, 0))
				VMOVUPD(after, before)
				ADDQ(spacing, stream)
			})
			ADDQ(U32(streamSteps*g.Bytes), streams)
			ADDQ(U32(g.Bytes), points)
			ADDQ(U32(g.Bytes), gains)
		})
	})
}

func (g *generator) scatter() {
	g.function("scatter", "dst []float64, starts []int, terms, factors "+tensorType+", levels []uint8", func() {
		starts, levels, left := base("starts"), base("levels"), integer(Param("starts").Len())
		terms, termPitch := tensor("terms")
		factors, factorPitch := tensor("factors")
		g.while(left, g.Lanes, func() {
			g.cover(integer(Param("levels").Len()), func(index reg.Register) {
				square, term := make([]reg.VecVirtual, g.Lanes), clone(index)
				IMULQ(termPitch, term)
				ADDQ(terms, term)
				for i := range square {
					level := GP64()
					MOVBQZX(Mem{Base: levels, Index: index, Scale: 1, Disp: i}, level)
					IMULQ(factorPitch, level)
					square[i] = g.load(at(term, 0))
					VMULPD(Mem{Base: factors, Index: level, Scale: 1}, square[i], square[i])
					ADDQ(termPitch, term)
				}
				g.transpose(square)
				dst := base("dst")
				LEAQ(element(dst, index), dst)
				for lane := g.Lanes - 1; lane >= 0; lane-- {
					start := GP64()
					MOVQ(at(starts, 8*lane), start)
					VMOVUPD(square[lane], element(dst, start))
				}
			})
			for _, data := range []reg.Register{starts, terms, factors} {
				ADDQ(U32(g.Bytes), data)
			}
		})
	})
}

func (g *generator) place() {
	g.function("place", "dst, values []float64, origin, gain float64", func() {
		dst, values := base("dst"), base("values")
		parameter := func(name string) reg.VecVirtual {
			address, _ := Param(name).Resolve()
			return g.Broadcast(address.Addr)
		}
		origin, gain := parameter("origin"), parameter("gain")
		g.cover(integer(Param("dst").Len()), func(index reg.Register) {
			v := g.load(element(values, index))
			VSUBPD(origin, v, v)
			VMULPD(gain, v, v)
			VMOVUPD(v, element(dst, index))
		})
	})
}
