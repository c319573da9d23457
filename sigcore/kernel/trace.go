package kernel

import (
	"math"
	"slices"

	"siglab/sigcore/kernel/internal/cell"
	"siglab/sigcore/path"
)

// trace is one augmented window. survey finds its lengths, in the space where the signature is taken.
type trace struct {
	path.Path
	raw []float64
	// steps holds the length of each step.
	steps []float64
	// out and back hold each point's distance from the first and from the last.
	out, back []float64
	// strain is scratch space, with a number for each step.
	strain []float64
}

// layout says how a trace becomes rows.
type layout struct {
	scale float64
	// pieces holds the number of equal pieces for each step. Nil means one.
	pieces []int32
	rows   int
}

func (l layout) count(step int) int {
	if l.pieces == nil {
		return 1
	}
	return int(l.pieces[step])
}

// cut makes t the window w of case i.
func (m *method) cut(t *trace, batch path.Batch, i, w int) {
	one := batch.Slice(i, i+1)
	span := one.Spans[0]
	first, last := m.Windows.Cut(w, int(span.Len)-1)
	one.Spans = []path.Span{{Path: span.Path, First: span.First + int32(first), Len: int32(last - first + 1)}}
	window := one.Case(0, t.raw)
	t.raw, t.Path = window.Values, m.Augment.Apply(window, t.Values)
	switch n := len(t.Values); {
	case m.lifted:
		unit := math.Sqrt(math.Log2E/2) / m.Bandwidth
		for at := range t.Values {
			t.Values[at] *= unit
		}
	case m.channels == 1 && n > 2:
		// On a line the signature knows only the ends, and summing the steps would cancel.
		t.Values = append(t.Values[:1], t.Values[n-1])
	}
}

func squaredDistance(x, y []float64) (sum float64) {
	for c, value := range x {
		sum += square(value - y[c])
	}
	return sum
}

// length is the distance between the images of two points that are √squared apart.
func (m *method) length(squared float64) float64 {
	if m.lifted {
		squared = -2 * math.Expm1(-math.Ln2*squared)
	}
	return math.Sqrt(squared)
}

// survey finds t's lengths, and reports whether they are finite.
func (m *method) survey(t *trace) bool {
	t.steps, t.out, t.back = t.steps[:0], t.out[:0], t.back[:0]
	distance := func(p, q int) float64 { return m.length(squaredDistance(t.Point(p), t.Point(q))) }
	for p := range t.Len() {
		if p > 0 {
			t.steps = append(t.steps, distance(p-1, p))
		}
		t.out, t.back = append(t.out, distance(0, p)), append(t.back, distance(p, t.Len()-1))
	}
	return finite(t.reach() + t.size())
}

// reach is the longest way from the first point to the last by way of one other.
func (t *trace) reach() (reach float64) {
	for p, out := range t.out {
		reach = max(reach, out+t.back[p])
	}
	return reach
}

// size is the root of the sum of the squared steps.
func (t *trace) size() float64 {
	sum := 0.0
	for _, step := range t.steps {
		sum += step * step
	}
	return math.Sqrt(sum)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// lay cuts each step into as many pieces as bring its length to piece or less.
func (m *method) lay(lengths []float64, scale, piece float64) layout {
	l := layout{scale: scale, rows: len(lengths)}
	for p, length := range lengths {
		if length > piece {
			if l.pieces == nil {
				l.pieces = slices.Repeat([]int32{1}, len(lengths))
			}
			l.pieces[p] = int32(min(math.Ceil(length/piece), 1<<30))
			l.rows += l.count(p) - 1
		}
	}
	if m.lifted {
		l.rows++
	}
	return l
}

// reset empties b, and makes room for the given number of rows.
func (m *method) reset(b *bundle, rows int) {
	b.rows, rows = rows, roundUp(rows, cell.BlockRows)
	b.values = zeros(b.values, rows*m.channels)
	if m.lifted && m.divides {
		b.shares = zeros(b.shares, 2*rows)
	}
}

// pack writes a trace into one lane of an empty bundle.
func (m *method) pack(b *bundle, lane int, t *trace, l layout) {
	if m.lifted {
		m.packPoints(b, lane, t, l)
		return
	}
	values := b.values
	for p := range t.Len() - 1 {
		count, from, to := l.count(p), t.Point(p), t.Point(p+1)
		share := l.scale / float64(count)
		for range count {
			for c := range to {
				values[c][lane] = (to[c] - from[c]) * share
			}
			values = values[m.channels:]
		}
	}
}

func (m *method) packPoints(b *bundle, lane int, t *trace, l layout) {
	row := 0
	put := func(point int, gain, hold float64) {
		for c, value := range t.Point(point) {
			b.values[row*m.channels+c][lane] = value
		}
		if b.shares != nil {
			b.shares[2*row][lane], b.shares[2*row+1][lane] = gain, hold
		}
		row++
	}
	put(0, 0, 0)
	for p := range t.Len() - 1 {
		count := l.count(p)
		put(p+1, l.scale/float64(count), 0)
		for range count - 1 {
			put(p+1, 0, 1)
		}
	}
	for row*m.channels < len(b.values) {
		put(t.Len()-1, 0, 0)
	}
}
