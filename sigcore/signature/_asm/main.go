// This program generates the vector kernels of package signature. Each is described beside its
// portable twin, and declared in kernels_amd64.go, against which go vet checks the frames.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
)

const tensorType = "struct{ data []float64; pitch int }"

type generator struct {
	avogen.Width
	labels int
}

func main() {
	avogen.Generate(func(width avogen.Width) {
		g := &generator{Width: width}
		g.horner()
		g.combine()
		g.gather()
		g.differences()
		g.scatter()
		g.place()
		g.squares()
		g.dilate()
		g.equalise()
	})
}

// function emits one kernel.
func (g *generator) function(name, parameters string, body func()) {
	TEXT(name+g.Suffix, NOSPLIT, "func("+parameters+")")
	body()
	VZEROUPPER()
	RET()
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("l", g.labels)
}

// repeat runs body count times, which must be at least one, and uses the count up.
func (g *generator) repeat(count reg.Register, body func()) {
	top := g.label()
	Label(top)
	body()
	DECQ(count)
	JNZ(LabelRef(top))
}

// while runs body for as long as left holds at least step, taking step from it each time.
func (g *generator) while(left reg.Register, step int, body func()) {
	top, done := g.label(), g.label()
	CMPQ(left, U32(step))
	JL(LabelRef(done))
	Label(top)
	body()
	SUBQ(U32(step), left)
	CMPQ(left, U32(step))
	JGE(LabelRef(top))
	Label(done)
}

// cover runs body with at = 0, Lanes, 2 Lanes, … and last with at = count − Lanes, so that whole
// vectors cover any count of at least Lanes.
func (g *generator) cover(count reg.Register, body func(at reg.Register)) {
	at, top, done := GP64(), g.label(), g.label()
	XORQ(at, at)
	SUBQ(U32(g.Lanes), count)
	Label(top)
	body(at)
	CMPQ(at, count)
	JGE(LabelRef(done))
	ADDQ(U32(g.Lanes), at)
	CMPQ(at, count)
	CMOVQGT(count, at)
	JMP(LabelRef(top))
	Label(done)
}

// columns runs body for each vector across the parameter width, with its offset in bytes.
func (g *generator) columns(body func(offset reg.Register)) {
	offset, left := GP64(), integer(Param("width"))
	XORQ(offset, offset)
	g.while(left, g.Lanes, func() {
		body(offset)
		ADDQ(U32(g.Bytes), offset)
	})
}

func integer(c gotypes.Component) reg.Register { return Load(c, GP64()) }

func base(slice string) reg.Register { return integer(Param(slice).Base()) }

func clone(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

func at(r reg.Register, bytes int) Mem { return Mem{Base: r, Disp: bytes} }

// tensor loads a tensor's address, and its pitch in bytes.
func tensor(name string) (data, pitch reg.Register) {
	data, pitch = integer(Param(name).Field("data").Base()), integer(Param(name).Field("pitch"))
	SHLQ(U8(3), pitch)
	return data, pitch
}

// row is the address of the row whose 32-bit number is at index.
func row(index Mem, data reg.Register, pitch Op) reg.Register {
	address := GP64()
	MOVL(index, address.As32())
	IMULQ(pitch, address)
	ADDQ(data, address)
	return address
}

func (g *generator) load(source Op) reg.VecVirtual {
	v := g.Vector()
	VMOVUPD(source, v)
	return v
}

func (g *generator) constant(value float64) reg.VecVirtual {
	bits := GP64()
	MOVQ(U64(math.Float64bits(value)), bits)
	return g.spread(bits)
}

// spread is a new register with the same 64 bits in every lane.
func (g *generator) spread(bits reg.Register) reg.VecVirtual {
	low := XMM()
	VMOVQ(bits, low)
	return g.Broadcast(low)
}

// takeWhereAbove sets dst to value in the lanes where a > b, and gives those lanes as bits.
func (g *generator) takeWhereAbove(dst, value, a, b reg.VecVirtual) reg.GPVirtual {
	const greater = 0x1e // ordered and quiet: false for NaN
	lanes := GP32()
	if g.Width == avogen.AVX512 {
		mask := K()
		VCMPPD(U8(greater), b, a, mask)
		VMOVAPD(value, mask, dst)
		KMOVB(mask, lanes)
		return lanes
	}
	mask := g.Vector()
	VCMPPD(U8(greater), b, a, mask)
	VBLENDVPD(mask, value, dst, dst)
	VMOVMSKPD(mask, lanes)
	return lanes
}
