// Package cell states the arithmetic of one cell of the kernel's grid, as straight-line programs.
// The generator turns them into AVX-512, AVX2 and Go, so each formula is written once.
//
// A grid has a row for each step of one path and a column for each step of the other. A program
// sweeps a tile of it from left to right and from the first row to the last. Each cell reads its
// own number from the tile, and updates the state of its row and the state of its column.
package cell

const (
	// Lanes is the number of pairs of paths that are solved side by side.
	Lanes = 8
	// TileRows and TileCols are the shape of a tile, which stays in the first-level cache.
	TileRows, TileCols = 8, 32
	// BlockRows and BlockCols are the shape that a tile is filled in, so paths are padded to them.
	BlockRows, BlockCols = 4, 2
	// CompiledDepths is the largest depth that has a loop of its own. The code grows as its fourth power.
	CompiledDepths = 6
)

// Kind is what an operation does.
type Kind uint8

// The first four kinds name an input; the others compute from Args.
const (
	Constant Kind = iota
	Tile
	Row
	Column
	Add
	Sub
	Mul
	MulAdd // Args[0]·Args[1] + Args[2]
	Min
	Scale // Args[0]·2ⁿ, for the n in the low bits of Args[1]
	Store // writes Args[0] over Input, after every use of that
)

// Value is the result of the operation with that index.
type Value int

// Op is one operation.
type Op struct {
	Kind   Kind
	Args   []Value
	Number float64 // of a Constant
	Index  int     // of any other input
	Input  Value   // of a Store
}

// Shape is what the caller of a program has to know.
type Shape struct {
	// Rows is the number of rows that one pass covers. Several hide each other's latency.
	Rows int
	// RowState and ColumnState count the numbers that each row and each column carries.
	// They start at zero.
	RowState, ColumnState int
}

// Program advances Rows rows by one column.
type Program struct {
	Name string
	Shape
	Ops  []Op
	rule rule
}

// rule is the arithmetic of one cell. It updates the states in place, and returns what the tile
// is to hold from now on.
type rule func(p *Program, tile Value, row, column []Value) Value

// Every program starts with these constants, which the arithmetic below folds away.
const zero, one Value = 0, 1

func build(name string, rowState, columnState int, advance rule) *Program {
	return (&Program{Name: name, Shape: Shape{RowState: rowState, ColumnState: columnState}, rule: advance}).Unroll(1)
}

// Unroll is the same program for several rows at once.
func (p *Program) Unroll(rows int) *Program {
	shape := Shape{rows, p.RowState, p.ColumnState}
	p = &Program{Name: p.Name, Shape: shape, rule: p.rule, Ops: []Op{{Number: 0}, {Number: 1}}}
	// with lends n inputs to update, and stores those that it changes.
	with := func(kind Kind, first, n int, update func([]Value)) {
		start, values := Value(len(p.Ops)), make([]Value, n)
		for i := range values {
			values[i] = p.push(Op{Kind: kind, Index: first + i})
		}
		update(values)
		for i, value := range values {
			if input := start + Value(i); value != input {
				p.push(Op{Kind: Store, Args: []Value{value}, Input: input})
			}
		}
	}
	with(Column, 0, shape.ColumnState, func(column []Value) {
		with(Tile, 0, shape.Rows, func(tile []Value) {
			for r := range tile {
				with(Row, r*shape.RowState, shape.RowState, func(row []Value) {
					tile[r] = p.rule(p, tile[r], row, column)
				})
			}
		})
	})
	return p
}

func (p *Program) push(op Op) Value {
	p.Ops = append(p.Ops, op)
	return Value(len(p.Ops) - 1)
}

func (p *Program) apply(kind Kind, args ...Value) Value { return p.push(Op{Kind: kind, Args: args}) }

func (p *Program) number(x float64) Value {
	for i, op := range p.Ops {
		if op.Kind == Constant && op.Number == x {
			return Value(i)
		}
	}
	return p.push(Op{Number: x})
}

func (p *Program) add(x, y Value) Value {
	switch zero {
	case x:
		return y
	case y:
		return x
	}
	return p.apply(Add, x, y)
}

func (p *Program) sub(x, y Value) Value { return p.apply(Sub, x, y) }

func (p *Program) mul(x, y Value) Value { return p.mulAdd(x, y, zero) }

func (p *Program) mulAdd(x, y, z Value) Value {
	switch {
	case y == zero:
		return z
	case y == one:
		return p.add(x, z)
	case z == zero:
		return p.apply(Mul, x, y)
	}
	return p.apply(MulAdd, x, y, z)
}

// axpy is a·x + y.
func (p *Program) axpy(a float64, x, y Value) Value { return p.mulAdd(p.number(a), x, y) }

// polynomial is Σ coefficients[n]·xⁿ.
func (p *Program) polynomial(x Value, coefficients ...float64) Value {
	sum := zero
	for n := len(coefficients) - 1; n >= 0; n-- {
		sum = p.mulAdd(x, sum, p.number(coefficients[n]))
	}
	return sum
}
