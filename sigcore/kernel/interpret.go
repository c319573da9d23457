package kernel

import "siglab/sigcore/kernel/internal/cell"

// interpret runs a program of one row that is too long to be worth compiling.
func interpret(p *cell.Program) sweep {
	return sweep{p.Shape, func(tile, row, column []vector, rows, cols int) {
		slots := make([]vector, len(p.Ops))
		for i := range rows {
			for j := range cols {
				inputs := [...][]vector{cell.Tile: tile[i*cell.TileCols+j:], cell.Row: row[i*p.RowState:], cell.Column: column[j*p.ColumnState:]}
				for at, op := range p.Ops {
					for lane := range lanes {
						arg := func(k int) float64 { return slots[op.Args[k]][lane] }
						switch op.Kind {
						case cell.Constant:
							slots[at][lane] = op.Number
						case cell.Add:
							slots[at][lane] = arg(0) + arg(1)
						case cell.Sub:
							slots[at][lane] = arg(0) - arg(1)
						case cell.Mul:
							slots[at][lane] = arg(0) * arg(1)
						case cell.MulAdd:
							slots[at][lane] = arg(0)*arg(1) + arg(2)
						case cell.Store:
							input := p.Ops[op.Input]
							inputs[input.Kind][input.Index][lane] = arg(0)
						default:
							slots[at][lane] = inputs[op.Kind][op.Index][lane]
						}
					}
				}
			}
		}
	}}
}
