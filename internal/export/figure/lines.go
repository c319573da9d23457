package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// slice is the points of a line that fall within one point of the page's width.
type slice struct {
	// least is the index of the least Y, and most that of the largest Y or Upper.
	least, most int
}

// runs cuts a layer at its gaps, and thins each piece to its extremes in each point of the page's
// width, so that spikes stay. A gap that is too narrow to see is none.
func (f field) runs(l Layer) (runs [][]slice) {
	upper := l.Y
	if l.Upper != nil {
		upper = l.Upper
	}
	perUnit := f.Size().X.Points() / (f.x.high - f.x.low)
	column, gap := math.Inf(-1), true
	for i, x := range l.X {
		if !finite(x) || !finite(l.Y[i]) || !finite(upper[i]) {
			gap = true
			continue
		}
		here := math.Floor((x - f.x.low) * perUnit)
		if gap && here > column+1 {
			runs = append(runs, nil)
		}
		run := &runs[len(runs)-1]
		if here != column {
			*run = append(*run, slice{i, i})
		}
		last := &(*run)[len(*run)-1]
		if l.Y[i] < l.Y[last.least] {
			last.least = i
		}
		if upper[i] > upper[last.most] {
			last.most = i
		}
		column, gap = here, false
	}
	return runs
}

func (f field) drawBand(l Layer) {
	for _, run := range f.runs(l) {
		var lower, upper []vg.Point
		for _, s := range run {
			lower, upper = append(lower, f.at(l.X[s.least], l.Y[s.least])), append(upper, f.at(l.X[s.most], l.Upper[s.most]))
		}
		if len(run) == 1 {
			fillBox(f.Canvas, Band.look().colour, lower[0].X-3, lower[0].Y, upper[0].X+3, upper[0].Y)
			continue
		}
		slices.Reverse(upper)
		fill(f.Canvas, Band.look().colour, append(lower, upper...)...)
	}
}

// drawPoints draws a layer's line, and its marks where they have room or the line cannot show them.
func (f field) drawPoints(l Layer) {
	look := l.Style.look()
	var marks, above, below []vg.Point
	place := func(i int) vg.Point {
		at := f.at(l.X[i], l.Y[i])
		switch {
		case l.Y[i] > f.y.high || l.X[i] > f.x.high:
			above = append(above, at)
		case l.Y[i] < f.y.low || l.X[i] < f.x.low:
			below = append(below, at)
		}
		return at
	}
	if look.width == 0 {
		taken := map[[2]int]bool{}
		for i, x := range l.X {
			if finite(x) && finite(l.Y[i]) {
				if at := f.at(x, l.Y[i]); !taken[[2]int{int(at.X), int(at.Y)}] {
					taken[[2]int{int(at.X), int(at.Y)}], marks = true, append(marks, place(i))
				}
			}
		}
	} else {
		roomy := len(l.X) < 2 || (f.at(l.X[len(l.X)-1], 0).X-f.at(l.X[0], 0).X)/vg.Length(len(l.X)-1) > 5
		if len(l.X) > int(f.Size().X) {
			look.width *= 0.55
		}
		for _, run := range f.runs(l) {
			var points []vg.Point
			for _, s := range run {
				if points = append(points, place(min(s.least, s.most))); s.least != s.most {
					points = append(points, place(max(s.least, s.most)))
				}
			}
			if look.drawLine(f.Canvas, points...); roomy || len(run) == 1 {
				marks = append(marks, points...)
			}
			if len(points) == 1 && look.mark.sides == 0 {
				look.drawLine(f.Canvas, points[0].Sub(vg.Point{X: 2}), points[0].Add(vg.Point{X: 2}))
			}
		}
	}
	look.drawMarks(f.Canvas, marks...)
	look.mark = shape{3, 0.25, 4, false}
	look.drawMarks(f.Canvas, above...)
	look.mark.turn = 0.75
	look.drawMarks(f.Canvas, below...)
}
