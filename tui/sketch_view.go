package tui

import (
	"image"
	"math"
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/sigcore"
	"siglab/sigcore/path"
	"siglab/sigcore/signature"
	"siglab/themes"
	"siglab/tui/plot"
)

func (m *model) openSketch() {
	if m.openStage(lessons.Sketch); m.sketch.points == nil {
		m.sketch = newSketchPad(nil)
	}
}

func (m *model) sketchPanes() []pane {
	s := m.sketch
	terms := pane{
		name: "terms", title: "its signature", text: func(me measure, _ outcome) []line { return s.termLines(me) },
		help:    "Levels 1 and 2, now and before your last change. Only a word with t in it can tell how fast the path was drawn.",
		formula: "S^x = ∫ dx, S^xy = ∫ (x − x₀) dy, and the signed area is (S^xy − S^yx) / 2. t runs from 0 to 1.",
	}
	if s.joint > 0 {
		terms.title, terms.text = "Chen: the whole is A⊗B", func(me measure, _ outcome) []line { return s.chenLines(me) }
		terms.help = "The signature of two paths, one after the other, is the tensor product of theirs. The whole is computed from the points, and A⊗B from A and B alone."
		terms.formula = "Chen's identity: S^x = A^x + B^x, and S^xy = A^xy + A^x B^y + B^xy."
	}
	return []pane{{
		name: "pad", title: dotted("sketch", s.pace.String()), draw: func(c plot.Canvas, _ outcome) { m.drawPad(c) },
		help: "Draw with h, j, k and l, or click and drag. The shading is the signed area between the path and its chord. " +
			"Arrows mark equal times, so they crowd where the pen is slow.",
	}, terms, {
		name: "level norms", title: "level norms, and normalised",
		help:    "The size of each level of the signature of (x, y), before and after robust normalising with C = 4. A small path is left alone.",
		formula: "Definition 3.18: level k is multiplied by θᵏ.",
		text: func(me measure, _ outcome) []line {
			norms := &experiment.Explanation{Windows: []string{""},
				Before: [][]float64{s.levelNorms(path.Norm{})}, After: [][]float64{s.levelNorms(sigcore.Standard(sketchDepth).Norm)}}
			// Level 0 is always 1.
			return slices.Delete(normLines(me, norms, 0), 1, 2)
		},
	}}
}

// shownWords are the rows of the pad's table, each with what it measures.
func shownWords() (names, meanings []string) {
	return []string{"x", "y", "x y", "y x", "area", "t x"},
		[]string{"way right", "way up", "right, then up", "up, then right", "(x y − y x)/2", "right, and late"}
}

func (t timedTerms) shown() []float64 {
	return []float64{t.single(alongX), t.single(alongY), t.pair(alongX, alongY), t.pair(alongY, alongX), t.area(), t.pair(alongT, alongX)}
}

func padFigure(role themes.Role, value float64) span {
	return styled(role, figure(experiment.Figure(roundedOff(value))))
}

func (d drawing) whole() timedTerms { return d.timed(0, len(d.points)-1) }

func (s sketchPad) termLines(me measure) []line {
	names, meanings := shownWords()
	rows := make([]line, len(names))
	for i, value := range s.whole().shown() {
		rows[i] = line{plain(names[i]), padFigure(themes.Title, value), {}, muted(meanings[i])}
	}
	if len(s.earlier) > 0 {
		for i, value := range s.earlier[len(s.earlier)-1].whole().shown() {
			if rows[i][2] = padFigure(themes.Plain, value); rows[i][2].text != rows[i][1].text {
				rows[i][1].role = themes.Accent
			}
		}
	}
	return me.table([]column{{name: "word", kind: words}, {name: "now"}, {name: "was"}, {kind: words, spare: true}}, rows)
}

func (s sketchPad) chenLines(me measure) []line {
	a, b := s.timed(0, s.joint), s.timed(s.joint, len(s.points)-1)
	product := timedTerms(signature.Concat(a, b, timedChannels, 2)).shown()
	names, _ := shownWords()
	var rows []line
	for i, whole := range s.whole().shown() {
		rows = append(rows, line{plain(names[i]), padFigure(themes.Predicted, a.shown()[i]), padFigure(themes.Realised, b.shown()[i]),
			padFigure(themes.Title, product[i]), padFigure(themes.Title, whole)})
	}
	return me.table([]column{{name: "word", kind: words}, {name: "A"}, {name: "B"}, {name: "A⊗B"}, {name: "whole"}}, rows)
}

// padScale places the pad on a canvas. A cell is twice as high as it is wide.
type padScale struct {
	middle image.Point
	// rows is the rows to a unit.
	rows float64
}

func scaleOf(c plot.Canvas) padScale {
	rows := min(float64(c.H-1)/(2*lessons.PadHeight), float64(c.W-1)/(4*lessons.PadWidth))
	if even := math.Floor(rows*penStep) / penStep; even > 0 {
		// Every key then moves the pen by as many cells.
		rows = even
	}
	return padScale{image.Pt((c.W-1)/2, (c.H-1)/2), max(rows, 0.1)}
}

func (p padScale) cell(point [2]float64) [2]float64 {
	return [2]float64{float64(p.middle.X) + 2*p.rows*point[0], float64(p.middle.Y) - p.rows*point[1]}
}

func (p padScale) point(x, y int) [2]float64 {
	return [2]float64{float64(x-p.middle.X) / (2 * p.rows), float64(p.middle.Y-y) / p.rows}
}

func (m *model) drawPad(c plot.Canvas) {
	key := c.Row(c.H - 1)
	c = c.Part(0, 0, c.W, c.H-1)
	d, scale := m.sketch.drawing, scaleOf(c)
	m.onPen(c, func(at image.Point, dragged bool) {
		if to := scale.point(at.X, at.Y); len(m.sketch.points) == 1 && !dragged {
			// A new path starts where it is first clicked.
			m.sketch.points = [][2]float64{onPad(to)}
		} else {
			m.drawTo(to, dragged)
		}
	})
	mark := func(point [2]float64, char rune, role themes.Role) {
		cell := scale.cell(point)
		c.Set(int(math.Floor(cell[0]+0.5)), int(math.Floor(cell[1]+0.5)), char, role)
	}
	for x := -lessons.PadWidth; x <= lessons.PadWidth; x++ {
		for y := -lessons.PadHeight; y <= lessons.PadHeight; y++ {
			mark([2]float64{float64(x), float64(y)}, '·', themes.Muted)
		}
	}
	d.shade(c, scale)
	cells := make([][2]float64, len(d.points))
	for i, point := range d.points {
		cells[i] = scale.cell(point)
	}
	roleOf := func(line int) themes.Role {
		if d.joint > 0 && line > d.joint {
			return themes.Realised
		}
		return themes.Predicted
	}
	c.Curve(cells[:d.joint+1], themes.Predicted)
	c.Curve(cells[d.joint:], roleOf(d.joint+1))

	// More arrows than one in two units would hide the line.
	shares, length := d.covered()
	arrows := min(int(length/2)+1, 12)
	for k := range arrows {
		share := math.Pow((float64(k)+0.5)/float64(arrows), 1/d.pace.power())
		if i, _ := slices.BinarySearch(shares, share); i < len(shares) {
			a, b, within := d.points[i-1], d.points[i], (share-shares[i-1])/(shares[i]-shares[i-1])
			mark([2]float64{between(a[0], b[0], within), between(a[1], b[1], within)}, arrow(b[0]-a[0], b[1]-a[1]), roleOf(i))
		}
	}
	if mark(d.points[0], '○', themes.Title); d.joint > 0 {
		mark(d.points[d.joint], 'B', themes.Title)
	}
	mark(d.pen(), '●', themes.Title)
	line{glyph('○', themes.Title), muted(" start "), glyph('●', themes.Title), muted(" pen "),
		glyph(positiveArea, themes.Good), muted(" area + "), glyph(negativeArea, themes.Bad), muted(" area −")}.draw(key)
}

const positiveArea, negativeArea = '▒', '×'

func (d drawing) shade(c plot.Canvas, scale padScale) {
	xs := make([]float64, c.W)
	for x := range xs {
		xs[x] = scale.point(x, 0)[0]
	}
	for y := range c.H {
		for x, turns := range d.windings(scale.point(0, y)[1], xs) {
			if turns > 0 {
				c.Set(x, y, positiveArea, themes.Good)
			} else if turns < 0 {
				c.Set(x, y, negativeArea, themes.Bad)
			}
		}
	}
}

func arrow(right, up float64) rune {
	switch {
	case right >= math.Abs(up):
		return '▸'
	case -right >= math.Abs(up):
		return '◂'
	case up > 0:
		return '▴'
	}
	return '▾'
}
