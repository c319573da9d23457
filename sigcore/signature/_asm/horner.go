package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These repeat the constants and the layout of op in ../horner.go.
const (
	streamSteps = 33
	maxDepth    = 16
	maxRows     = 4
	maxColumns  = 12

	opShape  = 0 // columns, then rows
	opStores = 2
	opWord   = 4
	opTarget = 8
	opParent = 12
	opLetter = 16
	opColumn = 20
	opBytes  = 24
)

// machine holds what all of the Horner kernel's operations share.
type machine struct {
	*generator
	op, state, pitch, streams reg.Register
	// ahead points into the list of addresses to fetch.
	ahead reg.Register
	// kept is a vector on the stack that masks the terms as they are loaded: zero for a fresh start.
	kept Mem
}

func (g *generator) horner() {
	g.function("horner", "ops []byte, state "+tensorType+", streams []float64, ahead []*float64, channels, steps int, fresh bool", func() {
		m := machine{generator: g, op: base("ops"), streams: base("streams"), ahead: base("ahead"), kept: AllocLocal(g.Bytes)}
		m.state, m.pitch = tensor("state")
		mask, lastAhead := GP64(), AllocLocal(8)
		XORQ(mask, mask)
		Load(Param("fresh"), mask.As8())
		DECQ(mask)
		VMOVUPD(g.spread(mask), m.kept)
		end := integer(Param("ahead").Len())
		LEAQ(element(m.ahead, end).Offset(-8), end)
		MOVQ(end, lastAhead)
		// The order of the shapes is that of their 16-bit codes.
		var shapes [][2]int
		for outputs := range maxDepth {
			shapes = append(shapes, [2]int{0, outputs})
		}
		for rows := 1; rows <= maxRows; rows++ {
			for columns := 1; columns <= maxColumns && rows*(columns+2)+3 <= g.Registers; columns++ {
				shapes = append(shapes, [2]int{rows, columns})
			}
		}
		g.repeat(integer(Param("ops").Len()), func() {
			code, next := GP32(), g.label()
			MOVWLZX(at(m.op, opShape), code)
			m.dispatch(code, shapes, next)
			Label(next)
			ADDQ(U32(opBytes), m.op)
			ADDQ(U32(8), m.ahead)
			CMPQ(m.ahead, lastAhead)
			CMOVQHI(lastAhead, m.ahead)
		})
	})
}

// dispatch finds the operation's shape by bisection.
func (m machine) dispatch(code reg.Register, shapes [][2]int, next string) {
	if half := len(shapes) / 2; half > 0 {
		upper := m.label()
		CMPL(code, U32(shapes[half][0]<<8|shapes[half][1]))
		JGE(LabelRef(upper))
		m.dispatch(code, shapes[:half], next)
		Label(upper)
		m.dispatch(code, shapes[half:], next)
		return
	}
	if rows, columns := shapes[0][0], shapes[0][1]; rows == 0 {
		m.branch(columns)
	} else {
		m.tile(rows, columns)
	}
	JMP(LabelRef(next))
}

// stream gives the present step of the streams from the one that a field of the operation names.
func (m machine) stream(field int, offset reg.Register) func(i int) Mem {
	address := GP64()
	IMUL3L(U32(streamSteps), at(m.op, field), address.As32())
	IMUL3Q(U32(m.Bytes), address, address)
	ADDQ(m.streams, address)
	return func(i int) Mem { return Mem{Base: address, Index: offset, Scale: 1, Disp: i * streamSteps * m.Bytes} }
}

// overSteps runs body for each step of the block.
func (m machine) overSteps(offset reg.Register, body func()) {
	ahead := GP64()
	MOVQ(at(m.ahead, 0), ahead)
	XORQ(offset, offset)
	m.repeat(integer(Param("steps")), func() {
		PREFETCHT1(Mem{Base: ahead, Index: offset, Scale: 1})
		body()
		ADDQ(U32(m.Bytes), offset)
	})
}

func (m machine) branch(outputs int) {
	offset := GP64()
	parent, letter, target := m.stream(opParent, offset), m.stream(opLetter, offset), m.stream(opTarget, offset)
	word := at(row(at(m.op, opWord), m.state, m.pitch), 0)
	term := m.load(m.kept)
	VANDPD(word, term, term)
	// Constants that no register can hold are on the stack.
	inverses := make([]Op, outputs+1)
	for n := 2; n <= outputs; n++ {
		if inverses[n] = m.constant(1 / float64(n)); n > m.Registers-4 {
			spill := AllocLocal(m.Bytes)
			VMOVUPD(inverses[n], spill)
			inverses[n] = spill
		}
	}
	m.overSteps(offset, func() {
		step := m.load(letter(0))
		for n := 1; n <= outputs; n++ {
			partial := m.load(parent(n))
			VFMADD213PD(term, step, partial)
			if n > 1 {
				VMULPD(inverses[n], partial, partial)
			}
			VMOVUPD(partial, target(n-1))
		}
		VFMADD231PD(parent(0), step, term)
	})
	VMOVUPD(term, word)
}

func (m machine) tile(rows, columns int) {
	terms, leaves := make([]reg.VecVirtual, rows), make([]reg.VecVirtual, rows*columns)
	eachTerm := func(do func(term *reg.VecVirtual, home Mem)) {
		address := row(at(m.op, opWord), m.state, m.pitch)
		for i := range terms {
			do(&terms[i], at(address, 0))
			ADDQ(m.pitch, address)
		}
	}
	eachLeaf := func(do func(leaf *reg.VecVirtual, home Mem)) {
		address, skip := row(at(m.op, opTarget), m.state, m.pitch), integer(Param("channels"))
		SUBQ(U32(columns), skip)
		IMULQ(m.pitch, skip)
		for i := range leaves {
			if i > 0 && i%columns == 0 {
				ADDQ(skip, address)
			}
			do(&leaves[i], at(address, 0))
			ADDQ(m.pitch, address)
		}
	}
	kept := m.load(m.kept)
	load := func(v *reg.VecVirtual, home Mem) {
		*v = m.Vector()
		VANDPD(home, kept, *v)
	}
	store := func(v *reg.VecVirtual, home Mem) { VMOVUPD(*v, home) }

	eachTerm(load)
	eachLeaf(load)
	offset := GP64()
	parent, letter, column := m.stream(opParent, offset), m.stream(opLetter, offset), m.stream(opColumn, offset)
	m.overSteps(offset, func() {
		own, above := m.load(parent(0)), m.load(parent(1))
		partials := make([]reg.VecVirtual, rows)
		for i, term := range terms {
			step := m.load(letter(i))
			partials[i] = m.load(term)
			VFMADD231PD(above, step, partials[i])
			VFMADD231PD(own, step, term)
		}
		for j := range columns {
			step := m.load(column(j))
			for i, partial := range partials {
				VFMADD231PD(partial, step, leaves[i*columns+j])
			}
		}
	})
	eachLeaf(store)
	done := m.label()
	CMPB(at(m.op, opStores), U8(0))
	JE(LabelRef(done))
	eachTerm(store)
	Label(done)
}
