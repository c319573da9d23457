package plot

import (
	"math"
	"slices"
	"strings"

	"github.com/guptarohit/asciigraph"

	"siglab/themes"
)

// profile is a curve, column by column, in rows. Columns that it does not reach hold NaN.
type profile struct {
	// middle is the curve at each column's centre, and top and bottom the extremes of the
	// values that fall in the column.
	middle, top, bottom []float64
}

// trace samples a curve at `per` columns a cell, shifted left by a share of a column.
func (f field) trace(xs, ys []float64, per int, shift float64) profile {
	n := f.W*per + 1
	all := slices.Repeat([]float64{math.NaN()}, 3*n)
	p := profile{all[:n], all[n : 2*n], all[2*n:]}
	lastX, lastY := math.NaN(), math.NaN()
	for i := range min(len(xs), len(ys)) {
		x, y := (f.column(xs[i])+0.5)*float64(per)-0.5+shift, f.row(ys[i])
		if math.IsNaN(x + y) {
			lastX = math.NaN()
			continue
		}
		if at := nearest(x - shift); at >= 0 && at < n {
			if math.IsNaN(p.middle[at]) {
				p.middle[at] = y
			}
			if !(y >= p.top[at]) {
				p.top[at] = y
			}
			if !(y <= p.bottom[at]) {
				p.bottom[at] = y
			}
		}
		if x > lastX {
			for at := max(int(math.Ceil(lastX)), 0); at < n && float64(at) <= x; at++ {
				p.middle[at] = lastY + (y-lastY)*(float64(at)-lastX)/(x-lastX)
			}
		}
		lastX, lastY = x, y
	}
	return p
}

// reach is the rows that the curve takes in one column, from the top down.
func (p profile) reach(x int) (top, bottom float64) {
	if math.IsNaN(p.top[x]) {
		return p.middle[x], p.middle[x]
	}
	return min(p.top[x], p.middle[x]), max(p.bottom[x], p.middle[x])
}

func (f field) draw(s Series) {
	braille := f.Glyphs() == themes.Braille
	switch {
	case s.Stroke == Band:
		f.band(s)
	case s.Stroke == Columns:
		f.columns(s)
	case s.Stroke == Line && braille:
		f.brailleLine(s)
	case s.Stroke == Line:
		f.line(s)
	case s.Stroke == Dots:
		f.dotted(s, '·')
		f.marks(s)
	case s.Stroke == Dashes || s.Stroke == Double:
		f.dotted(s, s.Stroke.Glyph())
	default:
		f.marks(s)
	}
}

func (f field) marks(s Series) {
	for i := range min(len(s.X), len(s.Y)) {
		x, y := f.column(s.X[i]), f.row(s.Y[i])
		switch {
		case math.IsNaN(x + y):
		case s.Stroke != Cloud:
			f.Set(nearest(x), nearest(y), s.Stroke.Glyph(), s.Role)
		case f.Glyphs() == themes.ASCII:
			f.Set(nearest(x), nearest(y), '•', s.Role)
		default:
			f.dot(nearest(2*x+0.5), nearest(4*y+1.5), s.Role)
		}
	}
}

// peek shows some of the marks that a line has covered, where it runs level and stays readable.
func (f field) peek(s Series) {
	const apart = 3
	free := 0
	for i := range min(len(s.X), len(s.Y)) {
		x, y := f.column(s.X[i]), f.row(s.Y[i])
		if math.IsNaN(x+y) || nearest(x) < free {
			continue
		}
		if under := f.at(nearest(x), nearest(y)); under != nil && (under.char == f.Glyphs().Cell('─') || under.braille()) {
			f.Set(nearest(x), nearest(y), s.Stroke.Glyph(), s.Role)
			free = nearest(x) + apart
		}
	}
}

func (f field) dotted(s Series, glyph rune) {
	for x, y := range f.trace(s.X, s.Y, 1, 0).middle {
		if !math.IsNaN(y) {
			f.Set(x, nearest(y), glyph, s.Role)
		}
	}
}

func (f field) band(s Series) {
	lower, upper := f.trace(s.X, s.Y, 1, 0), f.trace(s.X, s.Upper, 1, 0)
	for x := range f.W {
		top, _ := upper.reach(x)
		if _, bottom := lower.reach(x); !math.IsNaN(top + bottom) {
			f.Part(x, nearest(top), 1, nearest(bottom)-nearest(top)+1).Shade()
		}
	}
}

func (f field) columns(s Series) {
	for i := range len(s.X) - 1 {
		left, right, share := f.column(s.X[i]), f.column(s.X[i+1]), f.y.share(s.Y[i])
		if math.IsNaN(left+right) || !(share > 0) {
			continue
		}
		bar := f.Part(nearest(left), 0, max(nearest(right)-nearest(left), 1), f.H)
		eighths := max(nearest(8*(share*float64(f.H-1)+0.5)), 1)
		bar.Part(0, f.H-eighths/8, bar.W, f.H).Fill('█', s.Role)
		if rest := eighths % 8; rest > 0 {
			bar.Row(f.H-1-eighths/8).Fill('▀'+rune(rest), s.Role)
		}
	}
}

// line is the one caller of asciigraph. That library gets whole rows, one at each edge of a column,
// so its resampling, its labels and its trouble with empty, constant and infinite data never arise.
func (f field) line(s Series) {
	p := f.trace(s.X, s.Y, 1, 0.5)
	edges := p.middle
	for x := range f.W {
		// The values within a column can spike between its edges.
		above, below := p.top[x] < min(edges[x], edges[x+1]), p.bottom[x] > max(edges[x], edges[x+1])
		switch {
		case math.IsNaN(p.top[x]):
		case above && below || math.IsNaN(edges[x]):
			for y := max(nearest(p.top[x]), 0); y <= min(nearest(p.bottom[x]), f.H); y++ {
				f.Set(x, y, '│', s.Role)
			}
		case above || (math.IsNaN(edges[x+1]) && p.top[x] < edges[x]):
			edges[x+1] = p.top[x]
		case below || math.IsNaN(edges[x+1]):
			edges[x+1] = p.bottom[x]
		}
	}
	heights, top, bottom := make([]float64, len(edges)), f.H, -1
	for x, y := range edges {
		heights[x] = math.NaN()
		if !math.IsNaN(y) {
			row := min(max(nearest(y), -1), f.H)
			heights[x], top, bottom = float64(-row), min(top, row), max(bottom, row)
		}
	}
	if top > bottom {
		return
	}
	drawn := asciigraph.Plot(heights, asciigraph.Height(max(bottom-top, 1)), asciigraph.Offset(2),
		asciigraph.YAxisValueFormatter(func(float64) string { return "" }), asciigraph.LineEnding("\n"))
	for y, text := range strings.Split(drawn, "\n") {
		_, curve, _ := strings.Cut(strings.Replace(text, "┼", "┤", 1), "┤")
		x := 0
		for _, glyph := range curve {
			// The last edge would put a cap in a column that the curve does not reach.
			if glyph != ' ' && (glyph != '╴' || !math.IsNaN(p.top[x])) {
				f.Set(x, top+y, glyph, s.Role)
			}
			x++
		}
	}
}

func (f field) brailleLine(s Series) {
	p := f.trace(s.X, s.Y, 2, 0)
	for x := range 2 * f.W {
		top, bottom := p.reach(x)
		if math.IsNaN(top) {
			continue
		}
		// Meet each neighbour half way.
		for _, other := range [...]float64{p.middle[max(x-1, 0)], p.middle[x+1]} {
			if half := (p.middle[x] + other) / 2; math.Abs(other-p.middle[x]) > 0.3 {
				top, bottom = min(top, half), max(bottom, half)
			}
		}
		for y := max(nearest(4*top+1.5), 0); y <= min(nearest(4*bottom+1.5), 4*f.H); y++ {
			f.dot(x, y, s.Role)
		}
	}
}

// noDots is the empty braille character. The low byte of the others has a bit for each dot.
const noDots = 0x2800

func (c cell) braille() bool { return c.char&^0xff == noDots }

// dot sets one of the 2 × 4 braille dots of a cell.
func (c Canvas) dot(x, y int, role themes.Role) {
	target := c.at(x>>1, y>>2)
	if target == nil {
		return
	}
	char := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}[y&3][x&1] | noDots
	if target.braille() && target.role == role {
		char |= target.char
	}
	c.put(x>>1, y>>2, char, role)
}
