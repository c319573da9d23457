package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (g gen) dot() {
	g.begin("dot", "func(a, b []float64) float64")
	a, b := base("a"), base("b")
	sums := []reg.VecVirtual{g.Zero(), g.Zero(), g.Zero(), g.Zero()}
	g.sweep(length("a"), len(sums), []reg.Register{a, b}, func(s span) {
		VFMADD231PD(s.load(Mem{Base: a}), s.load(Mem{Base: b}), sums[s.slot])
	})
	VADDPD(sums[1], sums[0], sums[0])
	VADDPD(sums[3], sums[2], sums[2])
	VADDPD(sums[2], sums[0], sums[0])
	sum := g.total(sums[0])
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

func (g gen) axpy() {
	g.begin("axpy", "func(alpha float64, x, y []float64)")
	alpha, x, y := g.scalar("alpha"), base("x"), base("y")
	g.sweep(length("x"), 4, []reg.Register{x, y}, func(s span) {
		sum := s.load(Mem{Base: y})
		VFMADD231PD(s.load(Mem{Base: x}), alpha, sum)
		s.store(sum, Mem{Base: y})
	})
	end()
}

// fourRows reads four rows once, for their products with x, their weighted sum, or both.
func (g gen) fourRows(name, slices string, dot, axpy bool) {
	g.begin(name, "func(a []float64, aRow, cols int, "+slices+" []float64)")
	var x, y reg.Register
	var sums, weights [4]reg.VecVirtual
	a := base("a")
	pointers := []reg.Register{a}
	if dot {
		x = base("x")
		pointers = append(pointers, x)
		for i := range sums {
			sums[i] = g.Zero()
		}
	}
	if axpy {
		y = base("y")
		pointers = append(pointers, y)
		first := Mem{Base: base("weights")}
		for i := range weights {
			weights[i] = g.Broadcast(first.Offset(8 * i))
		}
	}
	aRows := rows(a, stride("aRow"), 4)
	g.sweep(integer("cols"), 2, pointers, func(s span) {
		var xs, ys reg.VecVirtual
		if dot {
			xs = s.load(Mem{Base: x})
		}
		if axpy {
			ys = s.load(Mem{Base: y})
		}
		for i, at := range aRows {
			row := s.load(at)
			if dot {
				VFMADD231PD(row, xs, sums[i])
			}
			if axpy {
				VFMADD231PD(row, weights[i], ys)
			}
		}
		if axpy {
			s.store(ys, Mem{Base: y})
		}
	})
	if dot {
		first := Mem{Base: base("dots")}
		for i, sum := range sums {
			total := g.total(sum)
			VADDSD(first.Offset(8*i), total, total)
			VMOVSD(total, first.Offset(8*i))
		}
	}
	end()
}
