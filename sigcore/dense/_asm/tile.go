package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile keeps Lanes rows of c in registers, each row the given number of vectors wide.
func (g gen) tile(vectors int) {
	g.begin(fmt.Sprint("tile", vectors),
		"func(k int, a []float64, aRow, aStep int, b []float64, bStep int, c []float64, cRow int, alpha, beta float64, ahead []float64, aheadStep int)")
	eachOfC := func(do func(i, j int, at Mem)) {
		for i, row := range rows(base("c"), stride("cRow"), g.Lanes) {
			for j := range vectors {
				do(i, j, row.Offset(j*g.Bytes))
			}
		}
	}
	sums := make([][3]reg.VecVirtual, g.Lanes)
	eachOfC(func(i, j int, at Mem) {
		sums[i][j] = g.Zero()
		PREFETCHT0(at.Offset(g.Bytes - 8))
	})

	k, a, aStep, b, bStep := integer("k"), base("a"), stride("aStep"), base("b"), stride("bStep")
	ahead, aheadStep := base("ahead"), stride("aheadStep")
	aRows := rows(a, stride("aRow"), g.Lanes)
	Label("step")
	var bRow [3]reg.VecVirtual
	for j := range vectors {
		bRow[j] = span{gen: g, slot: j}.load(Mem{Base: b})
	}
	PREFETCHT0(Mem{Base: ahead})
	for i, at := range aRows {
		x := g.Broadcast(at)
		for j := range vectors {
			VFMADD231PD(bRow[j], x, sums[i][j])
		}
	}
	ADDQ(aStep, a)
	ADDQ(bStep, b)
	ADDQ(aheadStep, ahead)
	DECQ(k)
	JNZ(LabelRef("step"))

	alpha, beta, bits := g.scalar("alpha"), g.scalar("beta"), GP64()
	for i := range sums {
		for _, sum := range sums[i][:vectors] {
			VMULPD(alpha, sum, sum)
		}
	}
	VMOVQ(beta.AsX(), bits)
	ADDQ(bits, bits) // drops the sign, so that -0 counts as 0
	JZ(LabelRef("store"))
	eachOfC(func(i, j int, at Mem) { VFMADD231PD(at, beta, sums[i][j]) })
	Label("store")
	eachOfC(func(i, j int, at Mem) { VMOVUPD(sums[i][j], at) })
	end()
}

func (g gen) copyRows() {
	g.begin("copyRows", "func(dst []float64, dstRow int, src []float64, srcRow, rows, cols int)")
	dst, dstRow, src, srcRow := base("dst"), stride("dstRow"), base("src"), stride("srcRow")
	left, to, from := integer("rows"), GP64(), GP64()
	Label("row")
	MOVQ(dst, to)
	MOVQ(src, from)
	g.sweep(integer("cols"), 3, []reg.Register{to, from}, func(s span) {
		s.store(s.load(Mem{Base: from}), Mem{Base: to})
	})
	ADDQ(dstRow, dst)
	ADDQ(srcRow, src)
	DECQ(left)
	JNZ(LabelRef("row"))
	end()
}

// transpose4 is bound by memory, so AVX-512 shares the AVX2 form.
func (g gen) transpose4() {
	g.begin("transpose4", "func(dst []float64, dstRow int, src []float64, srcRow, cols int)")
	dst, dstRow, src, left := base("dst"), stride("dstRow"), base("src"), integer("cols")
	from := rows(src, stride("srcRow"), 4)
	Label("square")
	for half := range 2 {
		pairs := [2]reg.VecVirtual{YMM(), YMM()}
		for i, pair := range pairs {
			VMOVUPD(from[i].Offset(16*half), pair.AsX())
			VINSERTF128(Imm(1), from[i+2].Offset(16*half), pair, pair)
		}
		for _, unpack := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
			column := YMM()
			unpack(pairs[1], pairs[0], column)
			VMOVUPD(column, Mem{Base: dst})
			ADDQ(dstRow, dst)
		}
	}
	ADDQ(Imm(32), src)
	SUBQ(Imm(4), left)
	JNZ(LabelRef("square"))
	end()
}
