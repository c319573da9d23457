package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// overPoles gives body each pole, its z, and its gap to the root origin + offset.
func (g gen) overPoles(more []reg.Register, body func(s span, pole, gap reg.VecVirtual, z Mem)) {
	poles, z, origin, offset := base("poles"), base("z"), g.scalar("origin"), g.scalar("offset")
	g.sweep(length("poles"), 1, append(more, poles, z), func(s span) {
		pole, gap := s.load(Mem{Base: poles}), g.Vector()
		VSUBPD(origin, pole, gap)
		VSUBPD(offset, gap, gap)
		body(s, pole, gap, Mem{Base: z})
	})
}

func (g gen) poleSums() {
	g.begin("poleSums", "func(poles, z []float64, origin, offset float64) (value, slope float64)")
	value, slope := g.Zero(), g.Zero()
	g.overPoles(nil, func(s span, _, gap reg.VecVirtual, at Mem) {
		z := s.load(at)
		VDIVPD(gap, z, gap)
		s.trim(gap)
		VFMADD231PD(gap, z, value)
		VFMADD231PD(gap, gap, slope)
	})
	values, slopes := g.total(value), g.total(slope)
	VZEROUPPER()
	Store(values, Return("value"))
	Store(slopes, Return("slope"))
	RET()
}

func (g gen) poleProduct() {
	g.begin("poleProduct", "func(poles, z []float64, origin, offset, other float64)")
	other := g.scalar("other")
	g.overPoles(nil, func(s span, pole, gap reg.VecVirtual, z Mem) {
		VSUBPD(other, pole, pole)
		VDIVPD(pole, gap, gap)
		VMULPD(s.load(z), gap, gap)
		s.store(gap, z)
	})
	end()
}

func (g gen) poleQuotient() {
	g.begin("poleQuotient", "func(poles, z []float64, origin, offset float64, dst []float64)")
	dst := base("dst")
	g.overPoles([]reg.Register{dst}, func(s span, _, gap reg.VecVirtual, z Mem) {
		VDIVPD(gap, s.load(z), gap)
		s.store(gap, Mem{Base: dst})
	})
	end()
}
