package plot

import (
	"math"
	"slices"
	"strings"

	"siglab/themes"
)

// Stroke is how a series is drawn. Each has a glyph of its own, so that none depends on colour.
type Stroke uint8

const (
	// Line is a solid curve.
	Line Stroke = iota
	// Dots marks each value, and joins the marks with smaller dots.
	Dots
	// Dashes is a dashed curve.
	Dashes
	// Double is a curve of double dashes.
	Double
	// Crosses marks each value.
	Crosses
	// Diamonds marks each value.
	Diamonds
	// Cloud marks values that are in no order.
	Cloud
	// Columns rise from the bottom of the chart, each as far as its neighbour.
	Columns
	// Band shades from Y up to Upper.
	Band
)

// Glyph stands for the stroke in a legend.
func (s Stroke) Glyph() rune {
	return [...]rune{'─', '•', '┄', '═', '×', '◆', '·', '█', '░'}[s]
}

// Series is one set of values. X rises, except in a Cloud. NaN and ±Inf leave a gap.
type Series struct {
	// Name is its entry in the legend, if it has one.
	Name        string
	Stroke      Stroke
	Role        themes.Role
	X, Y, Upper []float64
	// Aside keeps the series from stretching the axes.
	Aside bool
}

// Chart is a set of series on common axes. Later series lie over earlier ones.
type Chart struct {
	X, Y   Axis
	Series []Series
	// Rules are vertical lines behind the series, each with its label beside it.
	Rules []Tick
}

// field is the part of a chart within its axes.
type field struct {
	Canvas
	x, y span
}

// column and row give places in cells, where whole numbers are the cells' centres.
func (f field) column(x float64) float64 { return f.x.share(x) * float64(f.W-1) }
func (f field) row(y float64) float64    { return (1 - f.y.share(y)) * float64(f.H-1) }

func nearest(v float64) int { return int(math.Floor(v + 0.5)) }

// Reach is the least and the largest value that the vertical axis covers.
func (ch Chart) Reach() (low, high float64) {
	_, y := Chart{Y: Axis{Include: ch.Y.Include}, Series: ch.Series}.spans()
	return y.low, y.high
}

func (ch Chart) spans() (x, y span) {
	x, y = newSpan(ch.X), newSpan(ch.Y)
	for _, s := range ch.Series {
		if !s.Aside {
			x.cover(s.X)
			y.cover(s.Y)
			y.cover(s.Upper)
		}
	}
	return x, y
}

// frame draws the axes, and reports whether there is anything to put within them.
func (ch Chart) frame(c Canvas) (f field, filled bool) {
	f.Canvas = c
	f.x, f.y = ch.spans()
	if filled = f.x.open() && f.y.open(); filled && c.W >= 20 && c.H >= 5 {
		f.drawAxes(ch.X)
	}
	return f, filled
}

// Draw fills c with the chart and its axes. It costs O(values + cells): see Thin for long series.
func (ch Chart) Draw(c Canvas) {
	f, filled := ch.frame(c)
	if !filled {
		c.Text(1, c.H/2, themes.Muted, "nothing to plot")
		return
	}
	if f.W < 2 || f.H < 1 {
		return
	}
	rules := slices.DeleteFunc(slices.Clone(ch.Rules), func(rule Tick) bool { return !(math.Abs(f.x.share(rule.At)-0.5) < 0.501) })
	for _, rule := range rules {
		f.Part(nearest(f.column(rule.At)), 0, 1, f.H).Fill('┊', themes.Border)
	}
	for _, s := range ch.Series {
		f.draw(s)
	}
	for _, s := range ch.Series {
		if s.Stroke == Dots {
			f.peek(s)
		}
	}
	for _, rule := range rules {
		f.label(rule)
	}
}

// label writes a rule's label at whichever end and side of it hides no curve.
func (f field) label(rule Tick) {
	x, width := nearest(f.column(rule.At)), Width(f.Glyphs(), rule.Label)
	for _, place := range []Canvas{f.Part(x-width, 0, width, 1), f.Part(x-width, f.H-1, width, 1), f.Part(x+1, 0, width, 1), f.Part(x+1, f.H-1, width, 1)} {
		free := place.W == width
		place.each(func(c *cell) { free = free && (c.char == ' ' || c.role == themes.Band) })
		if free {
			place.Text(0, 0, themes.Muted, rule.Label)
			return
		}
	}
}

// drawAxes leaves f with the cells within the axes.
func (f *field) drawAxes(horizontal Axis) {
	c, glyphs := f.Canvas, f.Glyphs()
	ticks, margin := f.y.snap(c.H-2), min(4, c.W/10)
	for _, tick := range ticks {
		margin = max(margin, min(Width(glyphs, tick.Label), c.W/2))
	}
	f.Canvas = c.Part(margin+1, 0, c.W, c.H-2)
	c.Part(margin, 0, 1, f.H).Fill('│', themes.Border)
	for _, tick := range ticks {
		y := nearest(f.row(tick.At))
		c.Part(0, y, margin, 1).Fill(' ', themes.Plain)
		c.Right(margin, y, themes.Muted, tick.Label)
		c.Set(margin, y, '┤', themes.Border)
	}
	c.Part(margin, f.H, c.W, 1).Fill('─', themes.Border)
	c.Set(margin, f.H, '└', themes.Border)
	if ticks = horizontal.Ticks; ticks == nil {
		ticks = f.x.ticks(f.W / 9)
	}
	free := 0
	for _, tick := range ticks {
		x, width := margin+1+nearest(f.column(tick.At)), Width(glyphs, tick.Label)
		if start := max(min(x-width/2, c.W-width), 0); start >= free {
			c.Set(x, f.H, '┬', themes.Border)
			free = c.Text(start, f.H+1, themes.Muted, tick.Label) + 1
		}
	}
	if horizontal.Name != "" {
		c.Right(c.W, f.H, themes.Muted, " "+horizontal.Name)
	}
}

// Legend names the series on the first row of c. Where they do not all fit, the lowest are cut
// to their last word, or left out.
func (ch Chart) Legend(c Canvas) {
	x := 0
	for i := len(ch.Series) - 1; i >= 0; i-- {
		s := ch.Series[i]
		fits := func() bool { return x+Width(c.Glyphs(), s.Name)+3 <= c.W }
		if !fits() {
			s.Name = s.Name[strings.LastIndexByte(s.Name, ' ')+1:]
		}
		if s.Name == "" || !fits() {
			continue
		}
		c.Set(x, 0, ' ', themes.Plain)
		glyph := s.Stroke.Glyph()
		if s.Stroke == Line && c.Glyphs() == themes.Braille {
			glyph = '⠒'
		}
		c.Set(x+1, 0, glyph, s.Role)
		x = c.Text(x+2, 0, themes.Muted, " "+s.Name)
		c.Set(x, 0, ' ', themes.Plain)
	}
}

// Thin cuts a long series down to about 2,000 values, keeping the least and the largest of each
// stretch, so that spikes stay. A short one is returned as it is.
func (s Series) Thin() Series {
	const stretches = 1000
	if len(s.X) <= 2*stretches || len(s.Y) != len(s.X) {
		return s
	}
	thin, upper := s, s.Y
	thin.X, thin.Y, thin.Upper = nil, nil, nil
	if s.Stroke == Band {
		upper = s.Upper
	}
	for k := range stretches {
		start, end := k*len(s.X)/stretches, (k+1)*len(s.X)/stretches
		least, most := start, start
		for i := start; i < end; i++ {
			if s.Y[i] < s.Y[least] || math.IsNaN(s.Y[least]) {
				least = i
			}
			if upper[i] > upper[most] || math.IsNaN(upper[most]) {
				most = i
			}
		}
		for _, i := range [...]int{min(least, most), max(least, most)} {
			thin.X, thin.Y = append(thin.X, s.X[i]), append(thin.Y, s.Y[i])
			if s.Stroke == Band {
				thin.Upper = append(thin.Upper, upper[i])
			}
		}
	}
	return thin
}
