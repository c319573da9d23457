package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"

	"siglab/sigcore/internal/avogen"
)

// emitExecute writes the interpreter's loop, whose one instruction is a multiply-add on slots.
func emitExecute(w avogen.Width) {
	TEXT("execute"+w.Suffix, NOSPLIT, "func(code [][4]int32, slots [][8]float64)")
	Pragma("noescape")
	code, left, slots := base("code"), Load(Param("code").Len(), GP64()), base("slots")
	Label("instruction")
	var operands [4]Mem
	for at := range operands {
		offset := GP64()
		MOVLQZX(Mem{Base: code, Disp: 4 * at}, offset)
		SHLQ(U8(bits.TrailingZeros(vectorBytes)), offset)
		operands[at] = Mem{Base: slots, Index: offset, Scale: 1}
	}
	for half := 0; half < vectorBytes; half += w.Bytes {
		x, y := w.Vector(), w.Vector()
		VMOVUPD(operands[1].Offset(half), x)
		VMOVUPD(operands[2].Offset(half), y)
		VFMADD213PD(operands[3].Offset(half), y, x)
		VMOVUPD(x, operands[0].Offset(half))
	}
	ADDQ(U8(16), code)
	DECQ(left)
	JNZ(LabelRef("instruction"))
	VZEROUPPER()
	RET()
}
