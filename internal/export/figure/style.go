package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Style is what a layer stands for. Any two that share a panel differ in more than their colour.
type Style uint8

// The styles.
const (
	Past Style = iota
	Realised
	Predicted
	Truth
	// Band fills from a layer's Y to its Upper.
	Band
	// guide is a line to compare with.
	guide
	// Dots are a cloud of cases, and Outcomes the values that were realised.
	Dots
	Outcomes
	// Bar and RivalBar reach from X = 0, at the height Y.
	Bar
	RivalBar
	// Rival is the first of four lines, and Mark the first of four marks that stand alone.
	Rival
	Mark = Rival + 4
)

// shape is a regular polygon, with its first corner so many turns round from the right.
type shape struct {
	sides  int
	turn   float64
	radius vg.Length
	hollow bool
}

// look is a style's line where it has a width, and its mark where it has a shape.
type look struct {
	colour color.NRGBA
	width  vg.Length
	dashes []vg.Length
	mark   shape
	// observed values decide which others are wild.
	observed bool
}

// The hues are those of Okabe and Ito, which readers with colour blindness tell apart.
func (s Style) look() look {
	blue, red := color.NRGBA{0x00, 0x72, 0xb2, 0xff}, color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	green, purple := color.NRGBA{0x00, 0x8f, 0x68, 0xff}, color.NRGBA{0xb8, 0x5c, 0x94, 0xff}
	grey := color.NRGBA{0x86, 0x8e, 0x9a, 0xff}
	square, diamond, triangle := shape{4, 0.125, 2.8, true}, shape{4, 0, 2.8, true}, shape{3, 0.25, 3, true}
	return [...]look{
		Past:      {colour: grey, width: 1.1, observed: true},
		Realised:  {colour: ink, width: 0.7, mark: shape{10, 0, 1.9, true}, observed: true},
		Predicted: {colour: blue, width: 1.8, mark: shape{10, 0, 2.1, false}},
		Truth:     {colour: red, width: 1.2, dashes: []vg.Length{4, 2.5}},
		Band:      {colour: color.NRGBA{0xc7, 0xe0, 0xf1, 0xff}},
		guide:     {colour: muted, width: 0.7, dashes: []vg.Length{3, 3}},
		Dots:      {colour: color.NRGBA{0x00, 0x72, 0xb2, 0xb0}, mark: shape{6, 0, 1.4, false}, observed: true},
		Outcomes:  {colour: ink, mark: shape{4, 0.125, 1.6, false}},
		Bar:       {colour: blue},
		RivalBar:  {colour: grey},
		Rival:     {colour: red, width: 1, dashes: []vg.Length{6, 2}, mark: square},
		Rival + 1: {colour: grey, width: 1.2, dashes: []vg.Length{1.2, 2}, mark: diamond},
		Rival + 2: {colour: green, width: 1, dashes: []vg.Length{3, 2}, mark: triangle},
		Rival + 3: {colour: purple, width: 1, dashes: []vg.Length{6, 2, 1.2, 2}, mark: shape{3, 0.75, 3, true}},
		Mark:      {colour: ink, mark: shape{4, 0.125, 4.5, false}},
		Mark + 1:  {colour: muted, mark: shape{4, 0.125, 6.5, true}},
		Mark + 2:  {colour: blue, mark: shape{4, 0, 4.5, false}},
		Mark + 3:  {colour: red, mark: shape{3, 0.25, 5.5, true}},
	}[s]
}

// outline joins points, to a tenth of a point, which keeps files small.
func outline(path *vg.Path, points ...vg.Point) {
	for i, p := range points {
		p = vg.Point{X: vg.Length(math.Round(10*p.X.Points()) / 10), Y: vg.Length(math.Round(10*p.Y.Points()) / 10)}
		if i == 0 {
			path.Move(p)
		} else {
			path.Line(p)
		}
	}
}

func fill(c draw.Canvas, colour color.Color, corners ...vg.Point) {
	var path vg.Path
	outline(&path, corners...)
	path.Close()
	c.SetColor(colour)
	c.Fill(path)
}

func fillBox(c draw.Canvas, colour color.Color, left, bottom, right, top vg.Length) {
	fill(c, colour, vg.Point{X: left, Y: bottom}, vg.Point{X: right, Y: bottom}, vg.Point{X: right, Y: top}, vg.Point{X: left, Y: top})
}

func (l look) drawLine(c draw.Canvas, points ...vg.Point) {
	if l.width == 0 || len(points) < 2 {
		return
	}
	c.SetLineStyle(draw.LineStyle{Color: l.colour, Width: l.width, Dashes: l.dashes})
	// The time to turn one path into pixels grows with the square of how often it crosses a row.
	const piece = 24
	for from := 0; from < len(points)-1; from += piece {
		var path vg.Path
		outline(&path, points[from:min(from+piece+1, len(points))]...)
		c.Stroke(path)
	}
}

func (l look) drawMarks(c draw.Canvas, points ...vg.Point) {
	if l.mark.sides == 0 || len(points) == 0 {
		return
	}
	var path vg.Path
	corners := make([]vg.Point, l.mark.sides)
	for _, centre := range points {
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * (l.mark.turn + float64(i)/float64(len(corners))))
			corners[i] = centre.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(l.mark.radius))
		}
		outline(&path, corners...)
		path.Close()
	}
	if c.SetLineStyle(draw.LineStyle{Color: l.colour, Width: 0.8}); l.mark.hollow {
		c.Stroke(path)
	} else {
		c.Fill(path)
	}
}

// drawKey draws the style's sample for a legend, rightwards from a point.
func (s Style) drawKey(c draw.Canvas, at vg.Point) {
	l := s.look()
	if s == Band {
		fillBox(c, l.colour, at.X, at.Y-4, at.X+keyWidth, at.Y+4)
	}
	l.drawLine(c, at, at.Add(vg.Point{X: keyWidth}))
	l.drawMarks(c, at.Add(vg.Point{X: keyWidth / 2}))
}
