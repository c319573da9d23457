package kernel

import (
	"math"

	"siglab/sigcore/kernel/internal/cell"
	"siglab/sigcore/path"
)

// trace is one augmented window. Its lengths are those of the space where the signature is taken.
type trace struct {
	path.Path
	raw []float64
	// steps holds the length of each step.
	steps []float64
	// chord joins the ends. out and back join them to the point that lies furthest from both.
	chord, out, back float64
}

// layout says how a trace becomes rows: scaled, and with each step cut into equal pieces that
// are no longer than piece was before scaling.
type layout struct {
	scale, piece float64
	rows         int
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
	t.steps = t.steps[:0]
	for p := 1; p < t.Len(); p++ {
		t.steps = append(t.steps, m.length(squaredDistance(t.Point(p-1), t.Point(p))))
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

// survey finds t's chord and its furthest point, and reports whether all its lengths are finite.
func (m *method) survey(t *trace) bool {
	start, end := t.Point(0), t.Point(t.Len()-1)
	var out, back, reach float64
	for p := range t.Len() {
		a, b := squaredDistance(start, t.Point(p)), squaredDistance(t.Point(p), end)
		if sum := math.Sqrt(a) + math.Sqrt(b); !(sum <= reach) {
			out, back, reach = a, b, sum
		}
	}
	t.chord, t.out, t.back = m.length(squaredDistance(start, end)), m.length(out), m.length(back)
	return finite(t.out + t.back + t.size())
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

func pieces(step, piece float64) int { return max(1, int(math.Ceil(step/piece))) }

// lay counts the rows of a layout.
func (m *method) lay(t *trace, scale, piece float64) layout {
	l := layout{scale: scale, piece: piece}
	if m.lifted {
		l.rows++
	}
	for _, step := range t.steps {
		l.rows += pieces(step, piece)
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
	for p, step := range t.steps {
		count, from, to := pieces(step, l.piece), t.Point(p), t.Point(p+1)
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
	for p, step := range t.steps {
		count := pieces(step, l.piece)
		put(p+1, l.scale/float64(count), 0)
		for range count - 1 {
			put(p+1, 0, 1)
		}
	}
	for row*m.channels < len(b.values) {
		put(len(t.steps), 0, 0)
	}
}
