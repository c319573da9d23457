package plot

import (
	"image"
	"math"

	"siglab/themes"
)

// The sides by which a curve leaves a cell.
const (
	north = 1 << iota
	south
	west
	east
)

// Curve joins points that are in no order. They are given in cells, where whole numbers are the
// cells' centres, and the cost is the curve's length.
func (c Canvas) Curve(points [][2]float64, role themes.Role) {
	if c.Glyphs() == themes.Braille {
		walk(points, func(p [2]float64) image.Point { return image.Pt(nearest(2*p[0]+0.5), nearest(4*p[1]+1.5)) },
			func(from, to image.Point) { c.dot(from.X, from.Y, role); c.dot(to.X, to.Y, role) })
		return
	}
	sideOf := map[image.Point]int{{0, -1}: north, {0, 1}: south, {-1, 0}: west, {1, 0}: east}
	sides := map[image.Point]int{}
	walk(points, func(p [2]float64) image.Point { return image.Pt(nearest(p[0]), nearest(p[1])) }, func(from, to image.Point) {
		sides[from] |= sideOf[to.Sub(from)]
		sides[to] |= sideOf[from.Sub(to)]
	})
	glyphs := []rune(" │││─╯╮┤─╰╭├─┴┬┼")
	for at, open := range sides {
		c.Set(at.X, at.Y, glyphs[open], role)
	}
}

// walk follows a polygon over a grid, one step across or down at a time.
func walk(points [][2]float64, onGrid func([2]float64) image.Point, step func(from, to image.Point)) {
	for i := 1; i < len(points); i++ {
		start := onGrid(points[i-1])
		way := onGrid(points[i]).Sub(start)
		dx, dy := float64(way.X), float64(way.Y)
		at, steps := start, math.Abs(dx)+math.Abs(dy)
		for k := 1.0; k <= steps; k++ {
			across := math.Round(k * math.Abs(dx) / steps)
			next := start.Add(image.Pt(int(math.Copysign(across, dx)), int(math.Copysign(k-across, dy))))
			step(at, next)
			at = next
		}
	}
}

// Fixed keeps the vertical axis from low to high, whatever the series do.
func (ch Chart) Fixed(low, high float64) Chart {
	x, _ := ch.spans()
	ch.X.Include, ch.Y.Include = []float64{x.low, x.high}, []float64{low, high}
	series := make([]Series, len(ch.Series))
	for i, s := range ch.Series {
		series[i], series[i].Aside = s, true
	}
	ch.Series = series
	return ch
}

// ValueAt is the place on linear axes of a cell of the chart, drawn at the size of c.
func (ch Chart) ValueAt(c Canvas, cell image.Point) (x, y float64) {
	f, _ := ch.frame(New(c.W, c.H, c.Glyphs()))
	cell = cell.Sub(f.origin)
	along := func(s span, at, cells int) float64 {
		return s.low + (s.high-s.low)*min(max(float64(at)/float64(max(cells-1, 1)), 0), 1)
	}
	return along(f.x, cell.X, f.W), along(f.y, f.H-1-cell.Y, f.H)
}
