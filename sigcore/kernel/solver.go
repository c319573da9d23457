package kernel

import (
	"context"
	"sync"

	"siglab/sigcore/kernel/internal/cell"
)

const lanes = cell.Lanes

// vector holds one number for each of the pairs that are solved side by side.
type vector = [lanes]float64

func broadcast(x float64) vector { return vector{x, x, x, x, x, x, x, x} }

// bundle is one window of several cases, a case in each lane.
type bundle struct {
	// rows counts the steps of the longest lane, or under the lift its points. Shorter lanes
	// stand still at the end.
	rows int
	// values holds the channels of each row, for a whole number of blocks.
	values []vector
	// shares holds, for each row of an untruncated lift, its cell.Gain and cell.Hold.
	shares []vector
	// weights holds the factor on each level from 1 on. Without truncation they count as one level.
	weights []vector
}

// solver is the scratch space for one grid at a time.
type solver struct {
	tile                [cell.TileRows * cell.TileCols]vector
	row, column         []vector
	liftRow, liftColumn []vector
	// single and shares are the values and the shares of the one path that every lane meets.
	single []float64
	shares []vector
	// unchecked is the work done since the context was last looked at.
	unchecked int
}

var solvers = sync.Pool{New: func() any { return new(solver) }}

// checkEvery is the number of vector operations between two looks at the context: under 1 ms.
const checkEvery = 1 << 17

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// zeros returns n zeros, in buffer where that is large enough.
func zeros[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}

// take makes the first rows of one lane the path that against compares with.
func (s *solver) take(m *method, b *bundle, lane, rows int) {
	rows = roundUp(rows, cell.BlockRows)
	s.single = zeros(s.single, rows*m.channels)
	for i := range s.single {
		s.single[i] = b.values[i][lane]
	}
	s.shares = s.shares[:0]
	for _, share := range b.shares[:min(len(b.shares), 2*rows)] {
		s.shares = append(s.shares, broadcast(share[lane]))
	}
}

// against gives the unweighted levels of the kernel between the taken path and each lane of b.
func (s *solver) against(ctx context.Context, m *method, rows int, b *bundle) ([]vector, error) {
	return s.solve(ctx, m, rows, s.shares, b, func(row, height int, y []vector, width int) {
		m.shared(s.tile[:], s.single[row*m.channels:], y, height, width, m.channels)
	})
}

// itself gives the unweighted levels of each lane's squared norm.
func (s *solver) itself(ctx context.Context, m *method, b *bundle) ([]vector, error) {
	return s.solve(ctx, m, b.rows, b.shares, b, func(row, height int, y []vector, width int) {
		m.paired(s.tile[:], b.values[row*m.channels:], y, height, width, m.channels)
	})
}

// solve sweeps the grid tile by tile. A tile's inner products are used as soon as fill has made
// them, so memory is linear in the lengths. The result lasts until the next call.
func (s *solver) solve(ctx context.Context, m *method, rows int, shares []vector, b *bundle,
	fill func(row, height int, y []vector, width int)) ([]vector, error) {
	padded := roundUp(max(rows, 1), cell.BlockRows)
	s.row = zeros(s.row, padded*m.cell.RowState)
	s.column = zeros(s.column, b.rows*m.cell.ColumnState)
	if m.lifted {
		s.liftRow = withShares(zeros(s.liftRow, padded*m.lift.RowState), shares)
		s.liftColumn = withShares(zeros(s.liftColumn, b.rows*m.lift.ColumnState), b.shares)
	}
	for col := 0; col < b.rows; col += m.tileWidth {
		width := min(m.tileWidth, b.rows-col)
		for row := 0; row < rows; row += cell.TileRows {
			height := min(cell.TileRows, rows-row)
			fill(row, height, b.values[col*m.channels:], width)
			top, left := 0, 0
			if m.lifted {
				m.lift.run(s.tile[:], s.liftRow[row*m.lift.RowState:], s.liftColumn[col*m.lift.ColumnState:], height, width)
				// The first points end no step. A sweep of several rows has to keep to their blocks.
				if col == 0 {
					left = 1
				}
				if row == 0 && m.cell.Rows == 1 {
					top = 1
				} else if row == 0 {
					clear(s.tile[:width])
				}
			}
			if height > top && width > left {
				m.cell.run(s.tile[top*cell.TileCols+left:], s.row[(row+top)*m.cell.RowState:],
					s.column[(col+left)*m.cell.ColumnState:], height-top, width-left)
			}
			if s.unchecked += height * width * m.operations; s.unchecked > checkEvery {
				s.unchecked = 0
				if err := ctx.Err(); err != nil {
					return nil, err
				}
			}
		}
	}
	return s.row[max(rows-1, 0)*m.cell.RowState:][:m.levels], nil
}

// withShares writes shares into a state of cell.Spread. Without division there are none.
func withShares(state, shares []vector) []vector {
	const size = cell.Hold + 1
	for i := range min(len(shares)/2, len(state)/size) {
		state[i*size+cell.Gain], state[i*size+cell.Hold] = shares[2*i], shares[2*i+1]
	}
	return state
}
