package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Panel is one pair of axes.
type Panel struct {
	// Remark stands in small print by the title.
	Title, Remark string
	X, Y          Axis
	Layers        []Layer
	// Equal gives both axes one span, and draws the line on which they agree.
	Equal bool
	// Counts is a table to shade by each row's shares, with its first row on top.
	Counts [][]int
}

// Layer is a line, a band, some marks or some bars. A value that is not finite leaves a gap.
type Layer struct {
	// Name stands in the legend.
	Name        string
	Style       Style
	X, Y, Upper []float64
	// Labels stand beside the points.
	Labels []string
}

func (p Panel) spans() (x, y span) {
	var xs, ys, observedX, observedY [][]float64
	for _, l := range p.Layers {
		xs, ys = append(xs, l.X), append(ys, l.Y, l.Upper)
		if l.Style.look().observed {
			observedY = append(observedY, l.Y)
		}
		if l.Style == Dots {
			observedX = append(observedX, l.X)
		}
	}
	if p.Equal {
		y = p.Y.cover(slices.Concat(xs, ys), observedY)
		return y, y
	}
	return p.X.cover(xs, observedX), p.Y.cover(ys, observedY)
}

func (p Panel) draw(c draw.Canvas) {
	x, y := p.spans()
	top := vg.Point{X: c.Max.X, Y: c.Max.Y}
	if p.Title != "" {
		writeLine(&c, p.Title, bold(9.5), lineHeight+2)
	}
	if remark := cmp.Or(p.Remark, p.beyond(x, y)); remark != "" {
		// The remark takes a line of its own where the title leaves no room.
		style := small()
		if style.XAlign = text.XRight; p.Title == "" || bold(9.5).Width(p.Title)+style.Width(remark)+gutter > c.Size().X {
			top.Y, c.Max.Y = c.Max.Y, c.Max.Y-lineHeight
		}
		c.FillText(style, top, fitted(remark, style, c.Size().X))
	}
	frame := plot.New()
	frame.BackgroundColor = nil
	p.X.apply(&frame.X, x, c.Size().X-60, true)
	p.Y.apply(&frame.Y, y, c.Size().Y-30, false)
	// Panels one above another start at the same place, unless their labels are long.
	c.Min.X += max(0, 46-(frame.DataCanvas(c).Min.X-c.Min.X))
	frame.Add(field{Panel: p, x: x, y: y})
	frame.Draw(c)
}

// beyond tells of the values that lie off the axes.
func (p Panel) beyond(x, y span) string {
	farthest, distance := 0.0, 0.0
	for _, l := range p.Layers {
		for i, values := range [][]float64{l.X, l.Y} {
			s := [...]span{x, y}[i]
			for _, v := range values {
				if d := max(s.low-v, v-s.high); finite(v) && d > distance {
					farthest, distance = v, d
				}
			}
		}
	}
	if distance == 0 {
		return ""
	}
	return fmt.Sprintf("▲▼ off the scale, as far as %.4g", farthest)
}

func (a Axis) apply(to *plot.Axis, s span, length vg.Length, horizontal bool) {
	to.Min, to.Max, to.Padding = s.low, s.high, 0
	to.LineStyle = draw.LineStyle{Color: muted, Width: 0.5}
	to.Tick.LineStyle, to.Tick.Length = to.LineStyle, 3
	to.Label.Text, to.Label.Padding = fitted(a.Name, small(), length), 3
	for _, style := range []*text.Style{&to.Label.TextStyle, &to.Tick.Label} {
		style.Font, style.Color = small().Font, muted
	}
	if a.Names == nil {
		apart := vg.Length(22)
		if a.Scale == Dates {
			apart = 36
		}
		to.Tick.Marker = a.ticks(s, length, apart, horizontal)
		return
	}
	each := length / vg.Length(len(a.Names))
	to.Tick.Label.Font.Size = min(to.Tick.Label.Font.Size, 0.9*each)
	var ticks plot.ConstantTicks
	for i, name := range a.Names {
		name = fitted(name, to.Tick.Label, 90)
		if horizontal && to.Tick.Label.Width(name) > each-6 {
			to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = math.Pi/2, text.XRight, text.YCenter
		}
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	if to.Tick.Marker = ticks; !horizontal {
		to.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	}
}

// field is the inside of a panel's axes.
type field struct {
	Panel
	draw.Canvas
	frame *plot.Plot
	x, y  span
}

// at is the place of a value. One that is off the scale lies on the edge.
func (f field) at(x, y float64) vg.Point {
	return vg.Point{
		X: f.Canvas.X(f.frame.X.Norm(min(max(x, f.x.low), f.x.high))),
		Y: f.Canvas.Y(f.frame.Y.Norm(min(max(y, f.y.low), f.y.high))),
	}
}

// Plot makes field a plot.Plotter.
func (f field) Plot(c draw.Canvas, frame *plot.Plot) {
	f.Canvas, f.frame = c, frame
	if f.drawCounts(); f.Panel.Y.Names == nil || f.Panel.X.Scale == Powers {
		for _, tick := range frame.Y.Tick.Marker.Ticks(f.y.low, f.y.high) {
			look{colour: faint, width: 0.5}.drawLine(c, f.at(f.x.low, tick.Value), f.at(f.x.high, tick.Value))
		}
	}
	for _, l := range f.Layers {
		switch l.Style {
		case Band:
			f.drawBand(l)
		case Bar, RivalBar:
			for i, x := range l.X {
				start, end := f.at(0, l.Y[i]-0.3), f.at(x, l.Y[i]+0.3)
				fillBox(c, l.Style.look().colour, start.X, start.Y, end.X, end.Y)
			}
		default:
			f.drawPoints(l)
		}
		f.drawLabels(l)
	}
	if f.Panel.Y.Zero && f.y.low < 0 {
		guide.look().drawLine(c, f.at(f.x.low, 0), f.at(f.x.high, 0))
	}
	if f.Equal {
		guide.look().drawLine(c, f.at(f.x.low, f.y.low), f.at(f.x.high, f.y.high))
	}
}

// drawLabels writes to the right of each point where there is room, and above the label before it.
func (f field) drawLabels(l Layer) {
	var before vg.Rectangle
	for i, label := range l.Labels {
		if !finite(l.X[i]) || !finite(l.Y[i]) {
			continue
		}
		style, at := small(), f.at(l.X[i], l.Y[i]).Add(vg.Point{X: 7, Y: 1.5})
		if style.YAlign = text.YCenter; at.X+style.Width(label) > f.Max.X {
			if at.X -= 14 + style.Width(label); l.Style == Bar || l.Style == RivalBar {
				style.Color = color.White
			}
		}
		if at.X < before.Max.X && at.Y > before.Min.Y && at.Y < before.Max.Y {
			if at.Y = before.Max.Y; at.Y > f.Max.Y {
				at.Y = before.Min.Y
			}
		}
		f.FillText(style, at, label)
		before = vg.Rectangle{Min: at.Sub(vg.Point{Y: 9}), Max: at.Add(vg.Point{X: style.Width(label) + 3, Y: 9})}
	}
}

func (f field) drawCounts() {
	for row, counts := range f.Counts {
		total := 0
		for _, n := range counts {
			total += n
		}
		for column, n := range counts {
			if n == 0 {
				continue
			}
			share, colour := float64(n)/float64(total), Predicted.look().colour
			for _, part := range []*uint8{&colour.R, &colour.G, &colour.B} {
				*part = 255 - uint8(float64(255-*part)*(0.08+0.92*share))
			}
			x, y := float64(column), float64(row)
			start, end := f.at(x-0.48, y+0.48), f.at(x+0.48, y-0.48)
			fillBox(f.Canvas, colour, start.X, start.Y, end.X, end.Y)
			style, label := small(), strconv.Itoa(n)
			if style.XAlign, style.YAlign, style.Color = text.XCenter, text.YCenter, ink; share > 0.7 {
				style.Color = color.White
			}
			style.Font.Size *= min(1.1, 0.9*(end.X-start.X)/style.Width(label), (end.Y-start.Y)/10)
			f.FillText(style, f.at(x, y).Add(vg.Point{Y: style.Font.Size / 6}), label)
		}
		// A frame marks the cell on the diagonal.
		lo, hi := float64(row)-0.48, float64(row)+0.48
		look{colour: ink, width: 0.6}.drawLine(f.Canvas, f.at(lo, lo), f.at(hi, lo), f.at(hi, hi), f.at(lo, hi), f.at(lo, lo))
	}
}
