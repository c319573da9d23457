package main

import (
	"fmt"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"siglab/sigcore/internal/avogen"
	"siglab/sigcore/kernel/internal/cell"
)

// emitSweep compiles a program. Its loop goes along the columns, with as much of the rows' state
// in registers as leaves room to work.
func emitSweep(w avogen.Width, p *cell.Program) {
	name := p.Name + w.Suffix
	TEXT(name, 0, "func(tile, row, column [][8]float64, rows, cols int)")
	Pragma("noescape")
	tile, row, rows := base("tile"), base("row"), integer("rows")
	spills := GP64() // the frame, moved up to a cache line
	LEAQ(AllocLocal(vectorBytes).Offset(vectorBytes-1), spills)
	ANDQ(I8(-vectorBytes), spills)
	// AVX2 goes through the rows twice, once for each half of the lanes.
	half := GP64()
	XORQ(half, half)
	Label("rows")
	tileAt, rowAt, columnAt, cols := copyOf(tile), copyOf(row), base("column"), integer("cols")
	for _, pointer := range []reg.Register{tileAt, rowAt, columnAt} {
		ADDQ(half, pointer)
	}
	c := newCompiler(w, p, spills)
	for v, op := range p.Ops {
		switch op.Kind {
		case cell.Constant:
			c.home[v] = constant(op.Number)
		case cell.Tile:
			c.home[v] = Mem{Base: tileAt, Disp: op.Index * cell.TileCols * vectorBytes}
		case cell.Row:
			c.home[v] = Mem{Base: rowAt, Disp: op.Index * vectorBytes}
		case cell.Column:
			c.home[v] = Mem{Base: columnAt, Disp: op.Index * vectorBytes}
		}
	}
	kept := c.pin()
	Label("columns")
	c.body()
	ADDQ(U32(vectorBytes), tileAt)
	ADDQ(U32(p.ColumnState*vectorBytes), columnAt)
	DECQ(cols)
	JNZ(LabelRef("columns"))
	for _, v := range kept {
		VMOVUPD(c.pinned[v], c.home[v])
	}
	if w.Bytes < vectorBytes {
		XORQ(U32(w.Bytes), half)
		JNZ(LabelRef("rows"))
	}
	ADDQ(U32(p.Rows*cell.TileCols*vectorBytes), tile)
	ADDQ(U32(p.Rows*p.RowState*vectorBytes), row)
	SUBQ(U32(p.Rows), rows)
	JG(LabelRef("rows"))
	VZEROUPPER()
	RET()
}

var constants = map[float64]Mem{}

// constant is x in every lane, so that it can be an operand at either width.
func constant(x float64) Mem {
	if _, ok := constants[x]; !ok {
		constants[x] = GLOBL(fmt.Sprint("constant", len(constants)), RODATA|NOPTR)
		for lane := range cell.Lanes {
			DATA(8*lane, F64(x))
		}
	}
	return constants[x]
}

// compiler assigns the registers of a loop's body. avo's own allocator cannot spill.
type compiler struct {
	width   avogen.Width
	program *cell.Program
	order   []cell.Value
	// uses lists, for each value, the places in order that are still to read it.
	uses [][]int
	// A value is in a pinned register for the whole loop, in a register for now, or at home in memory.
	pinned, held map[cell.Value]reg.VecVirtual
	home         []Op
	free         []reg.VecVirtual
	spills       reg.Register
	spilled      int
}

func newCompiler(w avogen.Width, p *cell.Program, spills reg.Register) *compiler {
	c := &compiler{
		width: w, program: p, order: schedule(p, 2*w.Registers), spills: spills, uses: make([][]int, len(p.Ops)), home: make([]Op, len(p.Ops)),
		pinned: map[cell.Value]reg.VecVirtual{}, held: map[cell.Value]reg.VecVirtual{},
	}
	for at, v := range c.order {
		for _, arg := range p.Ops[v].Args {
			c.uses[arg] = append(c.uses[arg], at)
		}
	}
	for range w.Registers {
		c.free = append(c.free, w.Vector())
	}
	return c
}

func (c *compiler) pop() reg.VecVirtual {
	r := c.free[len(c.free)-1]
	c.free = c.free[:len(c.free)-1]
	return r
}

// pin loads the row state that stays in registers, and returns it.
func (c *compiler) pin() (kept []cell.Value) {
	room := c.width.Registers / 2
	if c.program.RowState > c.width.Registers/2+2 {
		room = 0 // a large cell has better uses for them
	}
	for _, op := range c.program.Ops {
		if v := op.Input; op.Kind == cell.Store && c.program.Ops[v].Kind == cell.Row && len(kept) < room {
			kept, c.pinned[v] = append(kept, v), c.pop()
			VMOVUPD(c.home[v], c.pinned[v])
		}
	}
	return kept
}

func (c *compiler) register(v cell.Value) reg.VecVirtual {
	if r, ok := c.pinned[v]; ok {
		return r
	}
	return c.held[v]
}

// spare finds a register, if need be by evicting the value whose next use is furthest away.
func (c *compiler) spare(busy []cell.Value) reg.VecVirtual {
	if len(c.free) > 0 {
		return c.pop()
	}
	victim, furthest := cell.Value(0), -1
	for v := range cell.Value(len(c.uses)) {
		if c.held[v] == nil || slices.Contains(busy, v) {
			continue
		}
		distance := c.uses[v][0]
		if c.home[v] != nil {
			distance += len(c.order) // it needs no store
		}
		if distance > furthest {
			victim, furthest = v, distance
		}
	}
	r := c.held[victim]
	delete(c.held, victim)
	if c.home[victim] == nil {
		AllocLocal(c.width.Bytes)
		c.home[victim] = Mem{Base: c.spills, Disp: c.spilled}
		c.spilled += c.width.Bytes
		VMOVUPD(r, c.home[victim])
	}
	return r
}

func (c *compiler) load(v cell.Value, busy []cell.Value) reg.VecVirtual {
	if c.register(v) == nil {
		r := c.spare(busy)
		VMOVUPD(c.home[v], r)
		c.held[v] = r
	}
	return c.register(v)
}

// operand is v in a register if it is there or will be wanted again soon, and otherwise in memory.
func (c *compiler) operand(v cell.Value, busy []cell.Value) Op {
	if c.register(v) != nil || len(c.uses[v]) > 1 && len(c.free) > 1 {
		return c.load(v, busy)
	}
	return c.home[v]
}

// release notes that the current operation has read args, and frees those that are now dead.
func (c *compiler) release(args []cell.Value) {
	for _, v := range args {
		if c.uses[v] = c.uses[v][1:]; len(c.uses[v]) == 0 && c.held[v] != nil {
			c.free = append(c.free, c.held[v])
			delete(c.held, v)
		}
	}
}

func (c *compiler) body() {
	for _, v := range c.order {
		switch op := c.program.Ops[v]; op.Kind {
		case cell.Store:
			c.store(op.Args[0], op.Input)
		case cell.MulAdd:
			c.held[v] = c.mulAdd(op.Args)
		default:
			c.held[v] = c.binary(op.Kind, op.Args)
		}
	}
}

// store leaves v at the place of input, where later operations can read it too.
func (c *compiler) store(v, input cell.Value) {
	source := c.load(v, nil)
	c.release([]cell.Value{v})
	target, pinned := c.pinned[input]
	if !pinned {
		VMOVUPD(source, c.home[input])
		c.home[v] = c.home[input]
		return
	}
	VMOVAPD(source, target)
	if c.held[v] != nil {
		c.free = append(c.free, source)
		delete(c.held, v)
	}
	c.pinned[v] = target
}

func (c *compiler) binary(kind cell.Kind, args []cell.Value) reg.VecVirtual {
	first, second := args[0], args[1]
	if kind == cell.Scale {
		x, exponent := c.load(first, args), c.operand(second, args)
		result := c.spare(args)
		if IsMem(exponent) {
			VMOVUPD(exponent, result)
			exponent = result
		}
		VPSLLQ(U8(52), exponent, result)
		VPADDQ(x, result, result)
		c.release(args)
		return result
	}
	if kind != cell.Sub && c.register(first) == nil {
		first, second = second, first
	}
	x, y := c.load(first, args), c.operand(second, args)
	c.release(args)
	result := c.spare(nil)
	map[cell.Kind]func(...Op){cell.Add: VADDPD, cell.Sub: VSUBPD, cell.Mul: VMULPD, cell.Min: VMINPD}[kind](y, x, result)
	return result
}

// mulAdd overwrites one operand, for choice one that is dead afterwards or has to be loaded anyway.
func (c *compiler) mulAdd(args []cell.Value) reg.VecVirtual {
	cost := func(at int) int {
		switch v := args[at]; {
		case c.held[v] != nil && len(c.uses[v]) == 1:
			return 0
		case c.register(v) == nil && len(c.uses[v]) == 1:
			return 1
		case c.register(v) == nil:
			return 2
		}
		return 3
	}
	over := slices.MinFunc([]int{2, 0, 1}, func(i, j int) int { return cost(i) - cost(j) })
	var result reg.VecVirtual
	if v := args[over]; cost(over) == 0 {
		result = c.held[v]
		delete(c.held, v)
	} else {
		source := c.operand(v, args)
		result = c.spare(args)
		VMOVUPD(source, result)
	}
	// Only the first operand of an instruction may be in memory.
	others := slices.Delete(slices.Clone(args), over, over+1)
	swapped := c.register(others[0]) == nil
	if swapped {
		slices.Reverse(others)
	}
	x, y := c.load(others[0], args), c.operand(others[1], args)
	switch {
	case over == 2:
		VFMADD231PD(y, x, result)
	case swapped:
		VFMADD132PD(y, x, result)
	default:
		VFMADD213PD(y, x, result)
	}
	c.release(args)
	return result
}
