// This program writes the vector kernels of package dense. What each one computes is stated on
// the kernels type there, and spelt out by its portable twin.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
)

// gen emits kernels of one width.
type gen struct {
	avogen.Width
	masks Mem // four lanes of ones, then four of zeros
}

func main() {
	masks := GLOBL("masks", RODATA|NOPTR)
	for i, bits := range []int64{-1, -1, -1, -1, 0, 0, 0, 0} {
		DATA(8*i, U64(bits))
	}
	avogen.Generate(func(w avogen.Width) {
		g := gen{w, masks}
		for vectors := 1; vectors <= 3; vectors++ {
			g.tile(vectors)
		}
		g.copyRows()
		g.dot()
		g.axpy()
		g.fourRows("dot4", "x, dots", true, false)
		g.fourRows("axpy4", "weights, y", false, true)
		g.fourRows("dotAxpy4", "x, dots, weights, y", true, true)
		g.poleSums()
		g.poleProduct()
		g.poleQuotient()
		if w == avogen.AVX2 {
			g.transpose4()
		}
	})
}

func (g gen) begin(name, signature string) {
	TEXT(name+g.Suffix, NOSPLIT, signature)
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func base(name string) reg.Register    { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register  { return Load(Param(name).Len(), GP64()) }
func integer(name string) reg.Register { return Load(Param(name), GP64()) }

// stride loads a count of values as a count of bytes.
func stride(name string) reg.Register {
	r := integer(name)
	SHLQ(Imm(3), r)
	return r
}

// scalar broadcasts straight from the frame, as Load cannot reach the upper sixteen registers.
func (g gen) scalar(name string) reg.VecVirtual {
	param, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return g.Broadcast(param.Addr)
}

// rows addresses n ≤ 8 rows that lie step bytes apart, and moves with first.
func rows(first, step reg.Register, n int) []Mem {
	times := func(from reg.Register, scale uint8) reg.Register {
		r := GP64()
		LEAQ(Mem{Base: from, Index: step, Scale: scale}, r)
		return r
	}
	three := times(step, 2)
	at := []Mem{{Base: first}, {Base: first, Index: step, Scale: 1}, {Base: first, Index: step, Scale: 2}, {Base: first, Index: three, Scale: 1}}
	if n > 4 {
		at = append(at, Mem{Base: first, Index: step, Scale: 4}, Mem{Base: first, Index: times(step, 4), Scale: 1},
			Mem{Base: first, Index: three, Scale: 2}, Mem{Base: first, Index: times(three, 4), Scale: 1})
	}
	return at[:n]
}

// total adds up the lanes of v, which it spoils.
func (g gen) total(v reg.VecVirtual) reg.Register {
	t := YMM()
	if g.Width == avogen.AVX512 {
		VEXTRACTF64X4(Imm(1), v, t)
		VADDPD(t, v.AsY(), v.AsY())
	}
	VEXTRACTF128(Imm(1), v.AsY(), t.AsX())
	VADDPD(t.AsX(), v.AsX(), v.AsX())
	VUNPCKHPD(v.AsX(), v.AsX(), t.AsX())
	VADDSD(t.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}
