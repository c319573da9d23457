package kernel

import (
	"slices"

	"siglab/sigcore/kernel/internal/cell"
)

// instruction names four slots: the first becomes the second times the third, plus the fourth.
type instruction = [4]int32

func executePortable(code []instruction, slots []vector) {
	for _, in := range code {
		d, a, b, c := &slots[in[0]], &slots[in[1]], &slots[in[2]], &slots[in[3]]
		d[0], d[1], d[2], d[3] = a[0]*b[0]+c[0], a[1]*b[1]+c[1], a[2]*b[2]+c[2], a[3]*b[3]+c[3]
		d[4], d[5], d[6], d[7] = a[4]*b[4]+c[4], a[5]*b[5]+c[5], a[6]*b[6]+c[6], a[7]*b[7]+c[7]
	}
}

// interpret runs a cell.Truncated of one row that is too long to be worth compiling.
func (l *loops) interpret(p *cell.Program) sweep {
	code, initial := assemble(p)
	return sweep{p.Shape, func(tile, row, column []vector, rows, cols int) {
		slots := slices.Clone(initial)
		rowSlots, columnSlots := slots[1:][:p.RowState], slots[1+p.RowState:][:p.ColumnState]
		for i := range rows {
			copy(rowSlots, row[i*p.RowState:])
			for j := range cols {
				slots[0] = tile[i*cell.TileCols+j]
				copy(columnSlots, column[j*p.ColumnState:])
				l.execute(code, slots)
				copy(column[j*p.ColumnState:], columnSlots)
			}
			copy(row[i*p.RowState:], rowSlots)
		}
	}}
}

// assemble gives each value a slot: ρ, the row's state, the column's, and then constants and
// results. A result's slot is used again after its last reader, so that all stay in the cache.
func assemble(p *cell.Program) (code []instruction, slots []vector) {
	slots = make([]vector, 1+p.RowState+p.ColumnState)
	constant := func(x float64) int32 {
		slots = append(slots, broadcast(x))
		return int32(len(slots) - 1)
	}
	zero, one, minusOne := constant(0), constant(1), constant(-1)
	slot, readers := make([]int32, len(p.Ops)), make([]int, len(p.Ops))
	for v, op := range p.Ops {
		switch op.Kind {
		case cell.Constant:
			slot[v] = constant(op.Number)
		case cell.Row:
			slot[v] = int32(1 + op.Index)
		case cell.Column:
			slot[v] = int32(1 + p.RowState + op.Index)
		}
		for _, arg := range op.Args {
			readers[arg]++
		}
	}
	var free []int32
	for v, op := range p.Ops {
		if op.Args == nil {
			continue
		}
		var args [3]int32
		for at, arg := range op.Args {
			args[at] = slot[arg]
			if readers[arg]--; readers[arg] == 0 && p.Ops[arg].Args != nil {
				free = append(free, slot[arg])
			}
		}
		switch {
		case op.Kind == cell.Store:
			slot[v] = slot[op.Input]
		case len(free) > 0:
			slot[v], free = free[0], free[1:]
		default:
			slot[v] = constant(0)
		}
		x, y := args[0], args[1]
		code = append(code, [...]instruction{
			cell.Add: {slot[v], x, one, y}, cell.Sub: {slot[v], y, minusOne, x}, cell.Mul: {slot[v], x, y, zero},
			cell.MulAdd: {slot[v], x, y, args[2]}, cell.Store: {slot[v], x, one, zero},
		}[op.Kind])
	}
	return code, slots
}
