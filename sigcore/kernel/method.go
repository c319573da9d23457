package kernel

import (
	"math"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/kernel/internal/cell"
	"siglab/sigcore/path"
)

//go:generate go run -C _asm . -out ../loops_amd64.s -stubs ../loops_amd64.go -pkg kernel -portable ../loops_portable.go

// loops are the inner loops for one instruction set. They need at least one row and one column,
// and may round both up to whole blocks.
type loops struct {
	// The tile is filled with inner products or squared distances. The rows come from one path
	// that all lanes share, or from a path in each lane.
	sharedProducts, sharedDistances fillFunc[float64]
	pairedProducts, pairedDistances fillFunc[vector]

	lift, spread, untruncated sweep
	// truncated starts at depth 1. Deeper programs are interpreted.
	truncated []sweep
	execute   func(code []instruction, slots []vector)
}

type fillFunc[T float64 | vector] func(tile []vector, x []T, y []vector, rows, cols, channels int)

// sweep is a cell.Program that is ready to run.
type sweep struct {
	cell.Shape
	run func(tile, row, column []vector, rows, cols int)
}

// method is a recipe with the loops that carry it out.
type method struct {
	path.Recipe
	channels int // after augmenting
	levels   int // that a grid gives
	lifted   bool
	// divides says that long steps are cut into pieces.
	divides    bool
	tileWidth  int
	operations int // in one cell

	loops      *loops
	shared     fillFunc[float64]
	paired     fillFunc[vector]
	lift, cell sweep
}

// tileValues bounds the vectors behind a tile's columns, so that they stay in the second-level cache.
const tileValues = 4096

// Above stableDepth, the top levels of one step that makes up most of a path are small differences
// of its Legendre terms, and would lose up to seven digits. Such a step is cut into pieces.
const stableDepth = 8

func newMethod(recipe path.Recipe, channels int, level simd.Level) *method {
	l := loopsFor(level)
	m := &method{
		Recipe: recipe, channels: recipe.Augment.Channels(channels), levels: max(1, int(recipe.Depth)),
		lifted: recipe.Bandwidth > 0, operations: operations(recipe, channels),
		loops: l, shared: l.sharedProducts, paired: l.pairedProducts, lift: l.lift,
	}
	m.tileWidth = min(cell.TileCols, roundUp(1+tileValues/max(1, m.channels), cell.BlockCols))
	if m.lifted {
		m.shared, m.paired = l.sharedDistances, l.pairedDistances
	}
	if m.divides = recipe.Depth == path.Untruncated || recipe.Depth > stableDepth; m.divides {
		m.lift = l.spread
	}
	switch {
	case recipe.Depth == path.Untruncated:
		m.cell = l.untruncated
	case m.levels <= len(l.truncated):
		m.cell = l.truncated[m.levels-1]
	default:
		m.cell = l.interpret(cell.Truncated(m.levels))
	}
	return m
}

// operations estimates the vector operations in one cell.
func operations(recipe path.Recipe, channels int) int {
	count := recipe.Augment.Channels(channels)
	if recipe.Bandwidth > 0 {
		count += count/2 + 10
	}
	switch depth := int(recipe.Depth); {
	case recipe.Depth == path.Untruncated:
		return count + 37
	case depth > cell.CompiledDepths:
		return count + 3*depth*(depth+1)*(depth+2)
	default:
		return count + 1 + depth*depth*depth/2
	}
}

// Cost estimates the time for one pair of cases, in nanoseconds on one core. It depends on sizes
// alone, so that a plan made from it is the same on every machine.
func Cost(batch path.Batch, recipe path.Recipe) float64 {
	const nanoseconds = 0.3 / lanes // for one operation on one pair
	points := 0.0
	for _, span := range batch.Spans {
		points += float64(span.Len)
	}
	steps := max(0, int(math.Round(points/float64(max(1, batch.Len()))))-1)
	total := float64(cell.BlockRows * recipe.Lags * batch.Channels)
	for w := range recipe.Windows.Count() {
		first, last := recipe.Windows.Cut(w, steps)
		side := float64(recipe.Augment.Points(last-first+1) + 1)
		total += side * side * float64(operations(recipe, batch.Channels))
	}
	return total * nanoseconds
}
