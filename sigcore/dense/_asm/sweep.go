package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
)

// span is one register's worth of a sweep: whole, or cut short by a mask.
type span struct {
	gen
	slot int // its place in an unrolled step
	mask reg.Register
}

// load reads zeros beyond the mask.
func (s span) load(from Mem) reg.VecVirtual {
	v := s.Vector()
	switch from = from.Offset(s.slot * s.Bytes); {
	case s.mask == nil:
		VMOVUPD(from, v)
	case s.Width == avogen.AVX512:
		VMOVUPD_Z(from, s.mask, v)
	default:
		VMASKMOVPD(from, s.mask, v)
	}
	return v
}

func (s span) store(v reg.VecVirtual, to Mem) {
	switch to = to.Offset(s.slot * s.Bytes); {
	case s.mask == nil:
		VMOVUPD(v, to)
	case s.Width == avogen.AVX512:
		VMOVUPD(v, s.mask, to)
	default:
		VMASKMOVPD(v, s.mask, to)
	}
}

// trim zeroes v beyond the mask.
func (s span) trim(v reg.VecVirtual) {
	switch {
	case s.mask == nil:
	case s.Width == avogen.AVX512:
		VMOVAPD_Z(v, s.mask, v)
	default:
		VANDPD(s.mask, v, v)
	}
}

// firstLanes is the mask of the first n lanes.
func (g gen) firstLanes(n reg.Register) reg.Register {
	r := GP64()
	if g.Width == avogen.AVX512 {
		k := K()
		XORQ(r, r)
		BTSQ(n, r)
		DECQ(r)
		KMOVW(r.As32(), k)
		return k
	}
	v, back := YMM(), GP64()
	LEAQ(g.masks.Offset(g.Bytes), r)
	MOVQ(n, back)
	NEGQ(back)
	VMOVUPD(Mem{Base: r, Index: back, Scale: 8}, v)
	return v
}

// sweep runs body over n values, advancing the pointers and using n up. A kernel has one sweep.
func (g gen) sweep(n reg.Register, unroll int, pointers []reg.Register, body func(span)) {
	loop := func(name string, vectors int) {
		JMP(LabelRef(name + "Test"))
		Label(name)
		for slot := range vectors {
			body(span{gen: g, slot: slot})
		}
		for _, p := range pointers {
			ADDQ(U32(vectors*g.Bytes), p)
		}
		SUBQ(U32(vectors*g.Lanes), n)
		Label(name + "Test")
		CMPQ(n, U32(vectors*g.Lanes))
		JGE(LabelRef(name))
	}
	if unroll > 1 {
		loop("unrolled", unroll)
	}
	loop("single", 1)
	TESTQ(n, n)
	JZ(LabelRef("swept"))
	body(span{gen: g, mask: g.firstLanes(n)})
	Label("swept")
}
